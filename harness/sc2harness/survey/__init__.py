"""Buildings and deaths from game events alone, for games that have no tracker events."""

from collections.abc import Iterator, Mapping

from sc2harness.emulator import protocol
from sc2harness.emulator.inputs import pressed, weave
from sc2harness.model import Replay
from sc2harness.orders import Order
from sc2harness.selections.tracker import Step
from sc2harness.survey import units
from sc2harness.survey.buildings import raise_buildings
from sc2harness.survey.changes import follow_buildings
from sc2harness.survey.lives import Holdings, Life
from sc2harness.survey.sightings import Sighting
from sc2harness.survey.walking import plan_buildings
from sc2harness.tables.model import Constants, Table
from sc2harness.unit_types import COUNTED, base_type, is_building


def _news(life: Life) -> Iterator[protocol.Input]:
    tag, x, y, end = life.unit_tag, int(life.x), int(life.y), life.died or float("inf")
    if is_building(life.name):
        if life.start:
            yield protocol.BuildingStarted(life.start, tag, life.name, x, y)
            if life.finished <= end:
                yield protocol.BuildingFinished(life.finished, tag)
        yield from (protocol.BuildingChanged(at, tag, name) for at, name in life.types[1:] if at <= end)
    if life.died and (is_building(name := life.type_at(life.died)) or base_type(name) in COUNTED):
        yield protocol.UnitLost(life.died, tag, name, x, y, life.killed, life.finished <= end)


class Survey:
    """`holdings` has an entry for each player who has a user and a race."""

    def __init__(
        self,
        replay: Replay,
        steps: list[Step],
        orders: list[Order],
        seen: Mapping[int, Sighting],
        table: Table,
        constants: Constants,
    ) -> None:
        """`table` is the game's, with unit links for all that could be named."""
        self.replay, self.orders, self._table = replay, orders, table
        self._pressed = pressed(replay, steps, orders)
        self.holdings: dict[int, Holdings] = {}
        for player in replay.players:
            if player.user_ids and player.race:
                given = [order for order in orders if order.player_id == player.player_id]
                # A bot selects and orders in one loop.
                selecting = {step.event.loop for step in steps if step.event.user_id in player.user_ids}
                ordering = {order.loop for order in given}
                fewer = min(len(selecting), len(ordering))
                is_bot = len(selecting & ordering) > constants.rules["lockstep_share"] * fewer
                own = Holdings(player, given, seen, table.unit_links, constants, is_bot)
                self.holdings[player.player_id] = own
                units.start(own, replay)
                raise_buildings(own, plan_buildings(own, own.lives[0]))
                follow_buildings(own)
                units.meet_units(own, replay.loops)

    def briefing(self, player_id: int) -> tuple[protocol.Setup, list[protocol.Input]]:
        """What an emulator is told in place of what the tracker would tell."""
        own, replay = self.holdings[player_id], self.replay
        assert own.player.race
        first = [
            protocol.StartingUnit(u.unit_tag, u.name, int(u.x), int(u.y)) for u in own.lives if not u.start
        ]
        resources = tuple(units.resources(own, replay))
        setup = protocol.Setup(
            replay.base_build, player_id, own.player.race, tuple(first), resources, self._table, own.constants
        )
        news = [event for life in own.lives for event in _news(life) if event.loop <= replay.loops]
        return setup, weave(own.player, replay, self._pressed[player_id], news)
