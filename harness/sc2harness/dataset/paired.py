"""Whether a run as a whole is worse than its baseline. docs/ci.md describes the test.

Any change to an emulator moves some measure of most games, one way or the other. A fault moves it one way.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean

from sc2harness.validation.tolerances import Measure

FEWEST_GAMES = 10
"""With fewer, even a measure that is worse in nearly every game could be chance."""

NEGLIGIBLE: dict[Measure, float] = {
    "unit_error": 0.05,
    "type_error": 0.05,
    "births_matched": 0.005,
    "upgrades_matched": 0.01,
    "mineral_error": 5,
    "gas_error": 5,
    "supply_error": 0.1,
    "supply_cap_error": 0.1,
    "minerals_given": 0.01,
    "gas_given": 0.01,
    "position_error": 0.1,
    "fights_matched": 0.01,
}
"""The measures tested, each with a change of its mean that nobody would care about."""

_CHANCE = 0.05 / len(NEGLIGIBLE)
_LEAST_GROWTH = 0.1


@dataclass(frozen=True, slots=True)
class Shift:
    """One measure, as its mean over the games that both runs scored."""

    measure: Measure
    before: float
    after: float
    games_worse: int
    games_better: int
    p_value: float
    worse: bool


def _chance_of(losses: Sequence[float]) -> float:
    """Wilcoxon's signed-rank test, one-sided, by the normal approximation. No loss may be zero."""
    sizes = sorted(map(abs, losses))
    ranks = [(bisect_left(sizes, abs(loss)) + bisect_right(sizes, abs(loss)) + 1) / 2 for loss in losses]
    excess = sum(rank for rank, loss in zip(ranks, losses, strict=True) if loss > 0) - sum(ranks) / 2
    return NormalDist().cdf((0.5 - excess) / sqrt(sum(rank * rank for rank in ranks) / 4)) if losses else 1


def shift(measure: Measure, games: Sequence[tuple[float, float]], slack: float) -> Shift:
    """`games` has each game's figure before and after."""
    before, after = map(fmean, zip(*games, strict=True))
    sign, error = (-1, 1 - before) if measure.endswith("_matched") else (1, before)
    losses = [sign * (now - was) for was, now in games if now != was]
    matters = sign * (after - before) > max(NEGLIGIBLE[measure], error * max(slack, _LEAST_GROWTH))
    worse, chance = sum(loss > 0 for loss in losses), _chance_of(losses)
    figures = (round(before, 4), round(after, 4), worse, len(losses) - worse, round(chance, 6))
    return Shift(measure, *figures, worse=matters and chance < _CHANCE)
