"""Everything that an emulator is told, and so the one place to check that it is told nothing more.

From the tracker: the state at loop 0, buildings, deaths and changes of owner. From the game events:
orders, selections, the units that selection deltas show, and the money that allies trade.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from sc2harness.emulator import protocol
from sc2harness.emulator.inputs import weave
from sc2harness.game import Game
from sc2harness.model import Player
from sc2harness.orders import Order
from sc2harness.truth import Truth, Unit
from sc2harness.unit_types import (
    COCOONS,
    COUNTED,
    SALVAGEABLE,
    base_type,
    is_building,
    is_geyser,
    is_mineral_field,
)

_SALVAGE_LOOPS = 96
"""A little more than a Bunker takes, which is 80."""


def starting_units(truth: Truth, player_id: int) -> tuple[protocol.StartingUnit, ...]:
    return tuple(
        protocol.StartingUnit(unit.unit_tag, unit.types[0][1], unit.x, unit.y)
        for unit in truth.owned_at(player_id, 0)
    )


def resources(truth: Truth) -> tuple[protocol.StartingUnit, ...]:
    neutral = starting_units(truth, 0)
    return tuple(unit for unit in neutral if is_mineral_field(unit.unit_type) or is_geyser(unit.unit_type))


def _lost(unit: Unit, loop: int, killed: bool) -> protocol.UnitLost:
    finished = unit.finished_loop is not None and unit.finished_loop <= loop
    # A change of owner has no place, and where the unit was born is not for the emulator to know.
    x, y = unit.died_at if unit.died_at and loop == unit.died_loop else (0, 0)
    return protocol.UnitLost(loop, unit.unit_tag, unit.type_at(loop - 1), x, y, killed, finished)


def _building_news(unit: Unit) -> Iterator[protocol.Input]:
    if unit.first_loop:
        yield protocol.BuildingStarted(unit.first_loop, unit.unit_tag, unit.types[0][1], unit.x, unit.y)
        if unit.finished_loop:
            yield protocol.BuildingFinished(unit.finished_loop, unit.unit_tag)
    for loop, name in unit.types[1:]:
        yield protocol.BuildingChanged(loop, unit.unit_tag, name)


def _given_up(unit: Unit, loop: int, orders: Sequence[Order]) -> bool:
    """Whether a building that its owner is said to have killed was cancelled or salvaged.

    The tracker says the same of one that burns down. No table names Salvage, so any order without a target
    is taken for it, if it comes shortly before the end.
    """
    if unit.finished_loop is None:
        return True
    if unit.types[0][1] not in SALVAGEABLE:
        return False
    first, end = (bisect_left(orders, at, key=attrgetter("loop")) for at in (loop - _SALVAGE_LOOPS, loop))
    return any(order.target is None and unit.unit_tag in order.selection for order in orders[first:end])


def _unit_news(unit: Unit, player_id: int, orders: Sequence[Order]) -> Iterator[protocol.Input]:
    if unit.owners[0][1] == player_id and is_building(unit.types[0][1]):
        yield from _building_news(unit)
    for (_, old), (loop, new) in pairwise(unit.owners):
        if old == player_id != new:
            yield _lost(unit, loop, killed=False)
        elif new == player_id != old:
            yield protocol.UnitGained(loop, unit.unit_tag, unit.type_at(loop))
    if unit.died_loop and unit.owners[-1][1] == player_id:
        given_up = unit.killer_player_id == player_id and _given_up(unit, unit.died_loop, orders)
        lost = _lost(unit, unit.died_loop, killed=unit.killer_player_id is not None and not given_up)
        name = base_type(lost.unit_type)
        # The tracker has a cocoon die as it hatches. That is a birth, which the emulator may not see.
        if name in COUNTED or name == "MULE" or is_building(name) or (name in COCOONS and lost.killed):
            yield lost
        elif name == "Interceptor":
            yield protocol.InterceptorLost(lost.loop)


def tracker_news(truth: Truth, player_id: int, orders: Sequence[Order]) -> Iterator[protocol.Input]:
    for unit in truth.units:
        if not unit.owners[0][1] and unit.died_loop and is_mineral_field(unit.types[0][1]):
            yield _lost(unit, unit.died_loop, killed=False)
        elif not unit.hallucinated and (unit.owners[0][1] == player_id or len(unit.owners) > 1):
            yield from _unit_news(unit, player_id, orders)


def setup(game: Game, player: Player) -> protocol.Setup:
    assert game.truth and player.race
    return protocol.Setup(
        game.replay.base_build,
        player.player_id,
        player.race,
        starting_units(game.truth, player.player_id),
        resources(game.truth),
        game.choice.table,
        game.constants,
    )


def inputs(game: Game, player: Player) -> list[protocol.Input]:
    assert game.truth
    news = list(tracker_news(game.truth, player.player_id, game.unnamed_orders))
    return weave(player, game.replay, game.pressed[player.player_id], news)
