"""The scores of movement, in a form that adds up over players and games."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate

MISSING_CELLS = 256
"""The error of a missing row, and the most that any row is charged: the width of the largest map."""
FEWEST_SAMPLES = 30
PARTS = 100
"""Errors are counted in hundredths of a cell."""


@dataclass(frozen=True, slots=True)
class Distances:
    """Errors in cells, by nearest rank."""

    samples: int
    median: float
    p90: float


@dataclass(frozen=True, slots=True)
class Errors:
    air: Distances | None
    ground: Distances | None


@dataclass(slots=True)
class MovementTally:
    errors: dict[str, dict[int, int]] = field(default_factory=dict)
    """How often each error was made, under names such as `emulated air`."""
    missing: int = 0
    fights_found: int = 0
    fights_invented: int = 0

    def count(self, name: str, error: int, times: int = 1) -> None:
        counts = self.errors.setdefault(name, {})
        counts[error] = counts.get(error, 0) + times

    def add(self, other: "MovementTally") -> None:
        for name, counts in other.errors.items():
            for error, times in counts.items():
                self.count(name, error, times)
        self.missing += other.missing
        self.fights_found += other.fights_found
        self.fights_invented += other.fights_invented

    def distances(self, names: Iterable[str]) -> Distances | None:
        counts: Counter[int] = sum((Counter(self.errors.get(name)) for name in names), Counter())
        errors, total = sorted(counts), counts.total()
        ranks = list(zip(errors, accumulate(map(counts.__getitem__, errors)), strict=True))

        def percentile(percent: int) -> float:
            return next(error for error, rank in ranks if 100 * rank >= percent * total) / PARTS

        return Distances(total, percentile(50), percentile(90)) if total else None

    def scores(self) -> "MovementScores | None":
        """None where the replay has no sample to compare with."""
        if not (both := self.distances(["emulated air", "emulated ground"])):
            return None
        emulated, birthplace, last_target = (
            Errors(self.distances([f"{name} air"]), self.distances([f"{name} ground"]))
            for name in ("emulated", "birthplace", "last_target")
        )
        found, claimed = self.fights_found, self.fights_found + self.fights_invented
        return MovementScores(
            samples=both.samples,
            missing=self.missing,
            median=both.median,
            p90=both.p90,
            air=emulated.air,
            ground=emulated.ground,
            precision=round(found / claimed, 4) if claimed else None,
            recall=round(found / both.samples, 4),
            f1=round(2 * found / (claimed + both.samples), 4),
            birthplace=birthplace,
            last_target=last_target,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class MovementScores:
    """`birthplace` and `last_target` are the errors of two baselines, which take no emulator at all."""

    samples: int
    missing: int
    median: float
    p90: float
    air: Distances | None
    ground: Distances | None
    precision: float | None
    """Of who fought. None where nobody is said to have."""
    recall: float
    f1: float
    birthplace: Errors
    last_target: Errors

    def lacking(self) -> list[str]:
        """A failure where so many rows are missing that they set the 90th percentile."""
        where = "a row needs the unit's packed tag, and a loop that is a multiple of 240"
        too_many = 10 * self.missing > self.samples
        return [f"{self.missing} of {self.samples} true positions have no row; {where}"] if too_many else []

    def measures(self) -> dict[str, float | None]:
        """What the tolerances apply to. One skirmish is too little to judge by, unless rows are missing."""
        enough = self.samples >= FEWEST_SAMPLES or self.missing
        return {"position_error": self.median, "fights_matched": self.f1} if enough else {}
