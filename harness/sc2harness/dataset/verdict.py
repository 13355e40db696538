"""One verdict for a run, with all that its report shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sc2harness.dataset.baseline import Comparer, Comparison
from sc2harness.dataset.results import Results, Row
from sc2harness.dataset.summary import Summary, summarise
from sc2harness.validation.tolerances import Tolerance

Verdict = Literal["passed", "failed", "nothing checked", "interrupted"]


@dataclass(frozen=True, slots=True)
class Judged:
    row: Row
    comparison: Comparison | None

    @property
    def fails(self) -> bool:
        """Whether this game fails the run. Against a baseline, an old failure does not."""
        if self.comparison and self.comparison.verdict != "new":
            return self.comparison.verdict == "worse"
        return self.row.result.status in ("failed", "unreadable")


@dataclass(frozen=True, slots=True)
class BaselineSummary:
    verdicts: dict[str, int]
    missing: list[str]


class Run:
    """Iterating gives each game in input order."""

    def __init__(
        self, results: Results, tolerances: tuple[Tolerance, ...], comparer: Comparer | None = None
    ) -> None:
        self._results = results
        self._comparer = comparer
        self.tolerances = tolerances
        self.summary: Summary = summarise(results)

        verdicts = dict.fromkeys(("worse", "better", "same", "new"), 0)
        fails = scored = False
        for game in self:
            fails = fails or game.fails
            scored = scored or any(player.unit_error for player in game.row.result.players)
            if game.comparison:
                verdicts[game.comparison.verdict] += 1
        self.baseline = BaselineSummary(verdicts, comparer.missing(results)) if comparer else None

        self.verdict: Verdict
        if results.not_run:
            self.verdict = "interrupted"
        elif fails:
            self.verdict = "failed"
        else:
            self.verdict = "passed" if scored else "nothing checked"

    def __iter__(self) -> Iterator[Judged]:
        for row in self._results:
            yield Judged(row, self._comparer.compare(row) if self._comparer else None)
