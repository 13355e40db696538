"""The speeds of flying units, as a replay shows them.

Now and then a unit's place is known: it is born, is sampled, is the target of an order, or dies. Where it
only obeyed plain moves between two such moments, one speed alone may take it from the first to the second.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from operator import attrgetter

import numpy as np

from sc2harness.game import Game
from sc2harness.model import TargetPoint, TargetUnit, position_step
from sc2harness.movement.commands import VERBS
from sc2harness.movement.kinds import unit_data
from sc2harness.orders import RIGHT_CLICK, Order
from sc2harness.truth import Unit
from sc2harness.unit_types import base_type
from sc2harness.validation.movement import has_row, read_samples

_SPEEDS = np.geomspace(0.02, 0.5, 325)
"""Those that are tried, in cells a loop and 1% apart."""
_MISS_CELLS = 1.2
"""The best speed must bring the unit this near."""
_SHARPNESS = 0.6
"""The speeds that do almost as well may differ by this share at most."""
_IN_PASSING = ("PulsarBeamOn", "PulsarBeamOff", "SpawnChangeling")
_BOOST_LOOPS = 240
_CELL_CENTRE = 0.5 + 0.5j
_LOOP = attrgetter("loop")


@dataclass(frozen=True, slots=True)
class Flight:
    unit: Unit
    start: int
    end: int
    cells_a_loop: float


def _known_places(game: Game, fliers: dict[int, Unit]) -> dict[int, dict[int, complex]]:
    """By tag and loop. The tracker rounds down to a cell, while an order's target is exact."""
    places: dict[int, dict[int, complex]] = defaultdict(dict)
    if position_step(game.replay.base_build) == 1:
        for tag, unit in fliers.items():
            places[tag][unit.first_loop] = complex(unit.x, unit.y) + _CELL_CENTRE
            if unit.died_loop and unit.died_at:
                places[tag][unit.died_loop] = complex(*unit.died_at) + _CELL_CENTRE
        for sample in read_samples(game):
            places[sample.unit.unit_tag][sample.loop] = sample.place + _CELL_CENTRE
    for order in game.orders:
        if isinstance(target := order.target, TargetUnit):
            places[target.unit_tag][order.loop] = complex(target.x, target.y)
    return places


def _fitted(place: complex, start: int, moves: list[Order], goal: complex, end: int) -> float | None:
    """The one speed at which the moves lead from `place` to `goal`, if there is one."""
    places = np.full(len(_SPEEDS), place)
    clocks = np.full(len(_SPEEDS), float(start))
    for number, move in enumerate(moves):
        assert isinstance(move.target, TargetPoint | TargetUnit)
        last = next((later.loop for later in moves[number + 1 :] if not later.queued), end)
        clocks = np.maximum(clocks, move.loop)
        ways = complex(move.target.x, move.target.y) - places
        needed = np.maximum(np.abs(ways), 1e-9) / _SPEEDS
        flown = np.clip(last - clocks, 0, needed)
        places, clocks = places + ways * flown / needed, clocks + flown
    misses = np.abs(places - goal)
    close = _SPEEDS[misses <= misses.min() + _MISS_CELLS]
    sharp = close[-1] <= close[0] * (1 + _SHARPNESS) and _SPEEDS[0] < close[0] and close[-1] < _SPEEDS[-1]
    return float(_SPEEDS[misses.argmin()]) if sharp and misses.min() <= _MISS_CELLS else None


def _is_move(order: Order) -> bool:
    return order.name in (RIGHT_CLICK, "Move", "Rally") and isinstance(order.target, TargetPoint)


def _concerns(order: Order, unit: Unit) -> bool:
    """An ability of another type in the same selection does not, nor one that is used in passing."""
    caster = order.ability and order.ability.caster
    own = caster in (None, base_type(unit.type_at(order.loop))) and order.name not in _IN_PASSING
    return own or order.name in VERBS


def _moves(orders: list[Order], start: int, end: int, newborn: bool) -> list[Order]:
    """The orders in force from `start` to `end`; none unless all are moves, and the first is known."""
    before = bisect_right(orders, start, key=_LOOP)
    first = max(0, before - 1)
    while newborn and first and orders[first].queued:
        first -= 1
    moves = orders[first : bisect_right(orders, end - 1, key=_LOOP)]
    boosted = any(start - _BOOST_LOOPS < o.loop <= start and o.name in unit_data().boosts for o in orders)
    plain = moves and not (before and moves[0].queued) and not boosted and all(map(_is_move, moves))
    return moves if plain else []


def read_flights(game: Game) -> Iterator[Flight]:
    assert game.truth
    flies = cache(unit_data().flies)
    fliers = {unit.unit_tag: unit for unit in game.truth.units if flies(unit.types[-1][1])}
    watched = fliers.keys() | {unit.creator_tag for unit in fliers.values()}
    given: dict[int | None, list[Order]] = defaultdict(list)
    for order in game.orders:
        for selected in watched.intersection(order.selection):
            given[selected].append(order)
    places = _known_places(game, fliers)
    for tag, unit in fliers.items():
        orders = [o for o in given[unit.creator_tag] if o.name in VERBS and o.loop <= unit.first_loop]
        orders += [order for order in given[tag] if _concerns(order, unit)]
        for (start, place), (end, goal) in pairwise(sorted(places[tag].items())):
            changed = any(start < loop <= end for loop, _ in [*unit.types, *unit.owners])
            if not changed and has_row(unit, start) and flies(unit.type_at(start)):
                moves = _moves(orders, start, end, newborn=start == unit.first_loop)
                if moves and (speed := _fitted(place, start, moves, goal, end)):
                    yield Flight(unit, start, end, speed)
