"""How far an emulator may be off, by measure, time window and race."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from sc2harness.clock import format_time
from sc2harness.model import Race
from sc2harness.validation.results import PlayerResult, Scores

Measure: TypeAlias = Literal[
    "unit_error",
    "unit_error_max",
    "type_error",
    "type_error_max",
    "births_matched",
    "upgrades_matched",
    "mineral_error",
    "gas_error",
    "supply_error",
    "supply_cap_error",
    "minerals_given",
    "gas_given",
    "position_error",
    "fights_matched",
]
"""An error is a mean unless it ends in `_max`; that of positions is a median. Shares matched are minima."""


@dataclass(frozen=True, slots=True)
class Tolerance:
    """Applies from loop 0 to `until` (None: the whole game), and to `race` (None: all races)."""

    measure: Measure
    limit: float
    until: int | None = None
    race: Race | None = None


MOVEMENT_TOLERANCES = (Tolerance("position_error", 7), Tolerance("fights_matched", 0.3))
DEFAULT_TOLERANCES = (
    Tolerance("unit_error", 7),
    Tolerance("type_error", 8),
    Tolerance("type_error", 2, until=8064),
    Tolerance("births_matched", 0.65),
    Tolerance("births_matched", 0.85, race="Zerg"),
    Tolerance("births_matched", 0.6, until=8064),
    Tolerance("upgrades_matched", 0.2),
    Tolerance("mineral_error", 300, until=8064),
    Tolerance("gas_error", 200, until=8064),
    Tolerance("supply_error", 15),
    Tolerance("supply_error", 4, until=8064),
    Tolerance("supply_cap_error", 10),
    Tolerance("supply_cap_error", 2, until=8064),
    Tolerance("minerals_given", 0.2),
    Tolerance("minerals_given", 0.12, until=8064),
    Tolerance("gas_given", 0.3),
    *MOVEMENT_TOLERANCES,
)

_GIVEN = ": income is too low, or prices are wrong"


def is_of_movement(tolerance: Tolerance) -> bool:
    return any(tolerance.measure == default.measure for default in MOVEMENT_TOLERANCES)


def is_share(measure: Measure) -> bool:
    return measure.endswith(("_matched", "_given"))


def measured(scores: Scores, measure: Measure) -> float | None:
    if is_share(measure) or measure == "position_error":
        share: float | None = getattr(scores, measure)
        return share
    spread = getattr(scores, measure.removesuffix("_max"))
    return None if spread is None else float(spread.max if measure.endswith("_max") else spread.mean)


def in_force(tolerances: tuple[Tolerance, ...], race: Race | None) -> list[Tolerance]:
    """For each measure and window, the last tolerance that applies to the race."""
    return list({(t.measure, t.until): t for t in tolerances if t.race in (None, race)}.values())


def unmeasured(asked: Iterable[Tolerance], players: Iterable[PlayerResult]) -> list[Tolerance]:
    """Those that applied to some player who was scored, but had nothing to measure for any."""
    anything: dict[Tolerance, bool | None] = dict.fromkeys(asked)
    for player in players if anything else ():
        for limit in anything:
            scores = player if limit.until is None else player.windows.get(format_time(limit.until))
            if scores and player.unit_error and limit.race in (None, player.race):
                anything[limit] = anything[limit] or measured(scores, limit.measure) is not None
    return [limit for limit, found in anything.items() if found is False]


def breaches(tolerances: list[Tolerance], scores: dict[int | None, Scores], end: int) -> Iterator[str]:
    """A sentence for each tolerance exceeded. `scores` has every window that the tolerances name.

    `end` is the last loop that was checked, and no sentence claims a later one.
    """
    for tolerance in tolerances:
        value = measured(scores[tolerance.until], tolerance.measure)
        at_least = tolerance.measure.endswith("_matched")
        if value is not None and (value < tolerance.limit if at_least else value > tolerance.limit):
            window = "" if tolerance.until is None else f" to {format_time(min(tolerance.until, end))}"
            side = "below" if at_least else "above"
            breach = f"{tolerance.measure}{window} is {value:g}, {side} the tolerance of {tolerance.limit:g}"
            yield breach + (_GIVEN if tolerance.measure.endswith("_given") else "")
