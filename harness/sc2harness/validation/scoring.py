"""Plays an emulator through one player's game, and holds its answers to the tolerances."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from itertools import islice
from operator import attrgetter

from sc2harness.clock import format_time
from sc2harness.emulator.protocol import EmulatorFactory, Input, Setup
from sc2harness.errors import EmulatorError, RaceNotPlayedError
from sc2harness.orders import Order
from sc2harness.unit_types import base_type
from sc2harness.validation.audit import GAS, MINERALS, Audit, dealings
from sc2harness.validation.measures import Actual, Comparison, Difference
from sc2harness.validation.movement_scores import MovementTally
from sc2harness.validation.playing import Prediction, play
from sc2harness.validation.results import Divergence, PlayerResult, RecentOrder, Scores
from sc2harness.validation.tolerances import Tolerance, breaches, in_force

_WINDOWS = (4032, 8064)
"""3:00 and 6:00."""
_RECENT_ORDERS = 5
_LASTING_LOOPS = 220

_MEASURES_OF = {
    "minerals": ("mineral_error", "minerals_given"),
    "minerals_given": ("minerals_given",),
    "gas": ("gas_error", "gas_given"),
    "gas_given": ("gas_given",),
    "supply_used": ("supply_error",),
    "supply_cap": ("supply_cap_error",),
    "births": ("births_matched",),
    "upgrades": ("upgrades_matched",),
    "positions": ("position_error", "fights_matched"),
}
"""The measures that fall away with each thing that is not checked."""


@dataclass(frozen=True, slots=True)
class Exam:
    """One player's game: what an emulator is told, and the true answers."""

    setup: Setup
    inputs: list[Input]
    actual: Actual
    movement: Callable[[int], MovementTally] | None = None
    """Where movement is to be checked: plays it, once for the game, and tallies it up to a loop."""


def _not_checked(prediction: Prediction, tolerances: list[Tolerance], births: int) -> Iterator[str]:
    """What the emulator's declaration leaves out, or else the optional fields that it never reported."""
    models, banks = prediction.declaration.models, prediction.banks.values()
    if models is not None:
        yield from (name for name in ("minerals", "gas", "upgrades") if name not in models)
        yield from () if "supply" in models else ("supply_used", "supply_cap")
    else:
        yield from (
            name for name in ("supply_used", "supply_cap") if not any(getattr(b, name) for b in banks)
        )
        yield from () if prediction.upgrades else ("upgrades",)
    # A bank that never moves is given all that it spends, unless its error is let off or nothing is bought.
    limited = {tolerance.measure for tolerance in tolerances} if births else set()
    for name, error in (("minerals", "mineral_error"), ("gas", "gas_error")):
        still = len(set(map(attrgetter(name), banks))) == 1
        if still and error not in limited and (models is None or name in models):
            yield f"{name}_given"
    # An emulator that makes no unit has no birth to report, and misses every one.
    first, *later = prediction.units.values()
    if not prediction.births and any(n > first.get(name, 0) for units in later for name, n in units.items()):
        yield "births"


def _divergence(difference: Difference | None, inputs: list[Input]) -> Divergence | None:
    if difference is None:
        return None
    loop, unit_type = difference[:2]
    told = inputs[: bisect_right(inputs, loop, key=attrgetter("loop"))]

    def latest(wanted: Callable[[Order], object]) -> list[Order]:
        orders = (order for order in reversed(told) if type(order) is Order and wanted(order))
        return list(islice(orders, _RECENT_ORDERS))[::-1]

    making = latest(lambda order: order.product and base_type(order.product) == unit_type)
    recent = making or latest(lambda order: order.link is not None)
    return Divergence(
        *difference, tuple(RecentOrder(o.loop, o.name, o.repeat, len(o.selection)) for o in recent)
    )


def scored(
    result: PlayerResult, exam: Exam, emulator: EmulatorFactory, limits: tuple[Tolerance, ...], ticks: bool
) -> PlayerResult:
    """`result` with the emulator's scores, or with the reason why there are none."""
    setup, inputs, actual = exam.setup, exam.inputs, exam.actual
    books = dealings(inputs)
    try:
        prediction = play(emulator, setup, inputs, actual.ticks, actual.banks)
        moves = exam.movement if "positions" in (prediction.declaration.models or ()) else None
        tally = moves(actual.last_loop) if moves else None
    except RaceNotPlayedError:
        return replace(result, not_checked=(setup.race,))
    except EmulatorError as error:
        return replace(result, failures=(*result.failures, str(error)))
    comparison = Comparison(actual, prediction)
    minerals, gas = (Audit(kind, setup, books, prediction, list(actual.ticks)) for kind in (MINERALS, GAS))
    tolerances, births = in_force(limits, setup.race), comparison.scores(actual.last_loop).births
    not_checked = tuple(sorted(_not_checked(prediction, tolerances, births), key=list(_MEASURES_OF).index))
    movement = tally.scores() if tally else None
    not_checked += ("positions",) if exam.movement and not (movement and movement.measures()) else ()
    left_out = dict.fromkeys(measure for name in not_checked for measure in _MEASURES_OF[name])

    def scores_to(end: int) -> Scores:
        given = {"minerals_given": minerals.share_given(end), "gas_given": gas.share_given(end)}
        if moves and (moved := moves(end).scores()):
            given |= moved.measures()
        return replace(comparison.scores(end), **given | left_out)  # type: ignore[arg-type]

    ends = sorted({*_WINDOWS, *(tolerance.until for tolerance in tolerances if tolerance.until is not None)})
    scores = {end: scores_to(actual.last_loop if end is None else end) for end in (None, *ends)}
    lasting = comparison.first_difference(_LASTING_LOOPS + prediction.declaration.step - 1)
    return replace(
        result,
        **{field.name: getattr(scores[None], field.name) for field in fields(Scores)},
        refusals=prediction.refusals,
        overdrafts=prediction.overdrafts,
        first_divergence=_divergence(comparison.first_difference(), inputs),
        lasting_divergence=_divergence(lasting, inputs),
        not_checked=not_checked,
        windows={format_time(end): scores[end] for end in ends},
        failures=(
            *result.failures,
            *(movement.lacking() if movement else ()),
            *breaches(tolerances, scores, actual.last_loop),
        ),
        movement=movement,
        movement_tally=tally,
        ticks=comparison.ticks() if ticks else None,
        samples=comparison.samples if ticks else None,
    )


def shows_anything(player: PlayerResult) -> bool:
    """Whether the player was scored, on a stretch that an emulator which does nothing could have failed."""
    idle = {"minerals", "minerals_given"}.intersection(player.not_checked) and not player.births
    return player.unit_error is not None and not idle
