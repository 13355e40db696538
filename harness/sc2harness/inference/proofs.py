"""What an order that the client checked proves of the guesses before it.

The client saw a free Warp Gate, enough supply, an idle building or research that had not begun. Where we see
none, a doubtful order had no effect.
"""

from sc2harness.emulator.production import MORPHS_FROM, Production
from sc2harness.emulator.world import Building, Request, World
from sc2harness.inference.census import Census
from sc2harness.inference.referee import Reason, Referee
from sc2harness.orders import Order


def _could_if_idle(building: Building, order: Order) -> bool:
    assert order.ability
    if order.ability.kind == "building_morph":
        return building.unit_type == MORPHS_FROM.get(order.product or "")
    return building.family == order.ability.caster and not (
        order.ability.kind == "add_on" and building.add_on
    )


class Proofs:
    def __init__(self, world: World, production: Production, referee: Referee, census: Census) -> None:
        self._world, self._production, self._referee, self._census = world, production, referee, census

    def ordered(self, order: Order, request: Request | None) -> None:
        """Call this before the order is judged."""
        ability = order.ability
        if not ability or not (ability.product or ability.name == "Lift") or not self._referee.checked(order):
            return
        world, kind = self._world, ability.kind
        if request and kind == "warp_in":
            self._free_gate(request)
            self._free_supply(request.supply)
        elif kind == "train" and world.supply_cap == world.rules["max_supply"]:
            # Below the limit, an item is sent without supply and waits for it.
            self._free_supply(world.supply_of(order.product or ""))
        elif kind == "research" and not order.repeat:
            self._free_research(order)
        elif kind in ("add_on", "building_morph") or order.name == "Lift":
            self._free_building(order)

    def _free_gate(self, warp_in: Request) -> None:
        if warp_in.ready and not warp_in.ready():
            self._census.withdraw(
                press
                for press in self._census.unproven()
                if press.kind == "warp_in"
                and warp_in.order.loop < press.earliest + self._world.rules[f"warp_cooldown.{press.name}"]
            )

    def _free_supply(self, supply: float) -> None:
        while not self._world.has_room(supply) and self._census.withdraw(self._census.unproven()):
            pass

    def _free_research(self, order: Order) -> None:
        """The client does not send an order for research that is under way."""
        for building in self._world.buildings.values():
            for job in building.queue:
                if job.product == order.product and self._referee.disprove(job.order):
                    self._production.drop(building, job)
                    return

    def _free_building(self, order: Order) -> None:
        """One item too many, anywhere in its queue, keeps a building busy for one item's time at the end."""
        world = self._world
        hosts = [b for b in world.selected(order.selection) if b.finished and _could_if_idle(b, order)]
        host = min(hosts, key=lambda building: len(building.queue), default=None)
        if host is None or len(host.queue) != 1 or host.queue[0].kind != "train":
            return
        if self._production.loops_left(host) <= world.rules["nearly_done_loops"]:
            return
        since = order.loop - world.rules["queue_memory_loops"]
        if press := self._census.weakest(host.queue[0].product, since):
            self._referee.rule(press.request, Reason.DISPROVED)
            self._production.clear(host)
