"""One verdict for a run, with all that its report shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from sc2harness.dataset.baseline import Comparer, Comparison, RunComparison
from sc2harness.dataset.paired import FEWEST_GAMES
from sc2harness.dataset.results import Results, Row
from sc2harness.dataset.summary import Summary, summarise
from sc2harness.validation.config import describe
from sc2harness.validation.scoring import shows_anything
from sc2harness.validation.tolerances import Tolerance, unmeasured

Verdict = Literal["passed", "failed", "nothing checked", "interrupted"]


@dataclass(frozen=True, slots=True)
class Judged:
    row: Row
    comparison: Comparison | None
    by_run: bool = False

    @property
    def fails(self) -> bool:
        """Whether this game fails the run. Against a baseline, an old failure does not."""
        if self.comparison and self.comparison.verdict != "new":
            return any(c.beyond_chance if self.by_run else c.worse for c in self.comparison.changes)
        return self.row.result.status in ("failed", "unreadable")


@dataclass(frozen=True, slots=True)
class BaselineSummary:
    verdicts: dict[str, int]
    missing: list[str]
    run: RunComparison | None = None


class Run:
    """Iterating gives each game in input order. `asked` are the limits that the user set."""

    def __init__(
        self,
        results: Results,
        tolerances: tuple[Tolerance, ...],
        comparer: Comparer | None = None,
        asked: Sequence[Tolerance] = (),
        by_run: bool = False,
    ) -> None:
        self._results = results
        self._comparer = comparer
        self._by_run = by_run
        self.tolerances = tolerances
        self.summary: Summary = summarise(results)

        verdicts = dict.fromkeys(("worse", "better", "same", "new"), 0)
        fails = scored = False
        for game in self:
            fails = fails or game.fails
            scored = scored or any(map(shows_anything, game.row.result.players))
            if game.comparison:
                verdicts[game.comparison.verdict] += 1
        whole = comparer.compare_run(results) if comparer and by_run else None
        self.baseline = BaselineSummary(verdicts, comparer.missing(results), whole) if comparer else None
        self.failures = whole.failures if whole else ()
        """Those of the run as a whole."""
        self.unchecked = self._why_unchecked(scored, asked, whole)
        """Why the run cannot pass, even if nothing fails."""

        self.verdict: Verdict
        if results.not_run:
            self.verdict = "interrupted"
        elif fails or self.failures:
            self.verdict = "failed"
        else:
            self.verdict = "nothing checked" if self.unchecked else "passed"

    def _why_unchecked(
        self, scored: bool, asked: Sequence[Tolerance], whole: RunComparison | None
    ) -> str | None:
        if not scored:
            cause = "no player could be scored" if self.summary.overall.games else "no game meets the filters"
            return f"nothing was checked: {cause}"
        if self.baseline and self.baseline.verdicts["new"] == sum(self.baseline.verdicts.values()):
            return "nothing was compared: the baseline has none of these games"
        if "positions" in self.summary.not_checked and not self.summary.movement:
            return "no position was checked: the emulator does not declare `positions`, or no army fought"
        in_force = {(tolerance.measure, tolerance.until, tolerance.limit) for tolerance in self.tolerances}
        asked = [limit for limit in asked if (limit.measure, limit.until, limit.limit) in in_force]
        if idle := unmeasured(asked, (player for row in self._results for player in row.result.players)):
            return f"there was nothing to measure for the limit {', '.join(map(describe, idle))}"
        if whole and whole.games < FEWEST_GAMES:
            return f"--baseline-by run needs {FEWEST_GAMES} games scored in both runs, not {whole.games}"
        return None

    def __iter__(self) -> Iterator[Judged]:
        for row in self._results:
            yield Judged(row, self._comparer.compare(row) if self._comparer else None, self._by_run)
