"""Everything that an emulator of movement is told, and so the one place to check that it is told no more.

From the tracker: where each unit and building appears, its changes, when it is gone, and upgrades. Never
where a unit died, nor who killed it. From the game events: every player's orders.
"""

from collections.abc import Iterator
from dataclasses import replace

from sc2harness.emulator import protocol
from sc2harness.game import Game
from sc2harness.model import Player
from sc2harness.movement.kinds import unit_data
from sc2harness.truth import Unit
from sc2harness.unit_types import COUNTED, base_type, is_building
from sc2harness.validation import briefing


def setup(game: Game, player: Player) -> protocol.Setup:
    """Where a replay names no teams, each player is one."""
    players = game.replay.players
    named = all(one.team for one in players) and len({one.team for one in players}) > 1
    teams = {one.player_id: (named and one.team) or one.player_id for one in players}
    return replace(briefing.setup(game, player), teams=teams)


def _news(unit: Unit) -> Iterator[protocol.Input]:
    tag, born, finished = unit.unit_tag, unit.first_loop, unit.finished_loop

    def state(loop: int) -> tuple[str, int, bool]:
        return unit.type_at(loop), unit.owner_at(loop), finished is not None and finished <= loop

    yield protocol.UnitAppeared(born, tag, *state(born), unit.x, unit.y, unit.creator_tag)
    changes = {finished or born, *(loop for loop, _ in unit.types), *(loop for loop, _ in unit.owners)}
    for loop in sorted(changes - {born, unit.died_loop}):
        yield protocol.UnitChanged(loop, tag, *state(loop))
    if unit.died_loop is not None:
        killed = unit.killer_player_id not in (None, unit.owners[-1][1])
        yield protocol.UnitGone(unit.died_loop, tag, killed)


def inputs(game: Game) -> list[protocol.Input]:
    """In order of loops. Within a loop: what appears or changes, upgrades, orders, what is gone."""
    assert game.truth
    players = {player.player_id for player in game.replay.players}
    known = COUNTED.keys() | unit_data().units.keys()
    told: list[protocol.Input] = []
    for unit in game.truth.units:
        name = base_type(unit.types[0][1])
        if unit.owners[0][1] in players and not unit.hallucinated and (name in known or is_building(name)):
            told += _news(unit)
    told += [protocol.UpgradeDone(done.loop, done.player_id, done.upgrade) for done in game.truth.upgrades]
    told += game.orders
    told.sort(key=lambda event: (event.loop, type(event) is protocol.UnitGone))
    return told
