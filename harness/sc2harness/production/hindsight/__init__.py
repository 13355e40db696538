"""Production as the tracker shows it, tied to presses. Nothing that predicts may import this."""

from collections import defaultdict

from sc2harness.model import Replay
from sc2harness.orders import Order
from sc2harness.production.hindsight.boosts import Boost
from sc2harness.production.hindsight.queues import queued_work
from sc2harness.production.hindsight.side import Side
from sc2harness.production.hindsight.timing import Timing
from sc2harness.production.hindsight.visible import visible_work
from sc2harness.production.rows import Cause, Press, write_rows
from sc2harness.tables.model import Constants
from sc2harness.truth import Truth

_TELLING = ("Cancel", "ChronoBoost", "SupplyDrop")


def look_back(
    replay: Replay, truth: Truth, orders: list[Order], constants: Constants
) -> tuple[list[Cause], list[Boost]]:
    presses: dict[int, list[Press]] = defaultdict(list)
    for index, order in enumerate(orders):
        if order.ability and (order.product or (order.name or "").startswith(_TELLING)):
            # Allies can share control, and then the owner of the selection pays.
            actor = truth.unit(order.selection[0], order.loop) if order.selection else None
            owner = actor.owner_at(order.loop) if actor else order.player_id
            presses[owner].append(Press(index, order, order.loop))
    causes, boosts = [], []
    for player in replay.players:
        side = Side(replay, player, truth, constants, presses[player.player_id])
        works = visible_work(side)
        timing = Timing(side, works)
        works += queued_work(side, timing, works)
        taken = [work.supply_taken(constants, player.race == "Zerg") for work in works]
        samples = [(sample.loop, sample.supply_used) for sample in side.samples]
        causes += write_rows(player.player_id, works, taken, samples, side.supply_freed, "tracker")
        boosts += timing.boosts.applied()
    return causes, boosts
