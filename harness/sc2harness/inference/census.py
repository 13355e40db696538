"""Second thoughts on training orders that were refused for lack of money.

A unit that is selected, or dies, exists. When more units of a type have shown themselves than we can
have made, one such order took effect after all. Without a refused order nothing is ever added.

This suits Terran only. Protoss hallucinations are selected like real units, and Zerg eggs say more.
"""

from collections import Counter, defaultdict, deque

from sc2harness.emulator.protocol import Setup, UnitsSeen
from sc2harness.emulator.world import Request, World
from sc2harness.inference.referee import Reason, Referee
from sc2harness.orders import Order
from sc2harness.unit_types import COUNTED, base_type


class Census:
    def __init__(self, setup: Setup, world: World, referee: Referee) -> None:
        self._world, self._referee = world, referee
        self._unpaid: dict[str, deque[Request]] = defaultdict(deque)
        self._types = {link: name for link, name in setup.table.unit_links.items() if name in COUNTED}
        self._known = {unit.unit_tag for unit in setup.units}
        self._shown: Counter[str] = Counter()

    def _earliest(self, order: Order) -> int:
        """Before this loop it cannot be finished, even with no queue ahead of it and a boost."""
        return order.loop + round(self._world.loops_of(order) / self._world.rules["chrono_speed"])

    def refused(self, request: Request) -> None:
        ability = request.order.ability
        if ability and ability.kind == "train" and not self._referee.affords(request):
            self._unpaid[base_type(ability.product or "")].append(request)

    def seen(self, event: UnitsSeen) -> None:
        # A unit that is selected alone may be the enemy's.
        if len(event.unit_tags) > 1 and not self._known.issuperset(event.unit_tags):
            for tag, link in zip(event.unit_tags, event.unit_links, strict=True):
                if link in self._types:
                    self.met(tag, self._types[link])

    def met(self, unit_tag: int, unit_type: str) -> None:
        if unit_tag in self._known:
            return
        world, name = self._world, base_type(unit_type)
        self._known.add(unit_tag)
        self._shown[name] += 1
        unpaid, now = self._unpaid[name], world.agenda.now
        if not unpaid or self._earliest(unpaid[0].order) > now:
            return
        jobs = (job for building in world.buildings.values() for job in building.queue)
        late = sum(base_type(job.product) == name and self._earliest(job.order) <= now for job in jobs)
        if self._shown[name] > world.made[name] + late:
            self._referee.rule(unpaid.popleft(), Reason.SHOWED_ITSELF)
            world.bank.pay_late(world.price_of(name))
            world.supply_used += world.supply_of(name)
            world.born(name)
