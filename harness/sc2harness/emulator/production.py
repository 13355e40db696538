"""The queues of buildings: training, research and a building's own morph."""

from collections.abc import Callable
from functools import partial
from math import ceil

from sc2harness.commands import Order
from sc2harness.emulator.protocol import Finished
from sc2harness.emulator.world import Building, Job, World
from sc2harness.model import TargetData

_NEEDS_TECH_LAB = frozenset({"Marauder", "Ghost", "SiegeTank", "Thor", "Raven", "Banshee", "Battlecruiser"})
_ONE_AT_A_TIME = frozenset({"Mothership", "MothershipCore"})


def _slots(building: Building) -> int:
    return 2 if building.has("Reactor") else 1


class Production:
    def __init__(self, world: World, on_birth: Callable[[str, Building], None]) -> None:
        self._world, self._on_birth = world, on_birth
        self._blocked: dict[Building, None] = {}
        world.on_supply = self._unblock

    def _can_take(self, building: Building, order: Order) -> bool:
        assert order.ability
        rules = self._world.rules
        room = rules["reactor_queue_length" if building.has("Reactor") else "queue_length"]
        return (
            building.family == order.ability.caster
            and building.finished
            and not building.flying
            and building.unit_type != "WarpGate"
            and len(building.queue) < room
            and not (building.add_on and not building.add_on.finished and rules["p1"])
            and not (building.queue and building.queue[0].kind == "building_morph")
            and (order.product not in _NEEDS_TECH_LAB or building.has("TechLab"))
        )

    def _wait(self, building: Building) -> tuple[float, ...]:
        now = self._world.agenda.now
        ends = [0.0] * _slots(building)
        for job in building.queue:
            left = job.loops_left - (0 if job.running_since is None else (now - job.running_since) * building.speed)
            ends[ends.index(min(ends))] += left
        return CHOOSE[0](building, ends, now)

    def ordered(self, order: Order) -> None:
        world, product = self._world, order.product
        assert order.ability and product
        kind, price = order.ability.kind, world.price_of(product)
        able = [b for b in world.selected(order.selection) if self._can_take(b, order)]
        if kind == "building_morph":
            able = [b for b in able if b.unit_type == _MORPHS_FROM.get(product) and not b.queue]
        unique = kind == "research" or product in _ONE_AT_A_TIME
        had = product in world.researched or world.units.get(product)
        if unique and (had or any(job.product == product for b in world.buildings.values() for job in b.queue)):
            able = []
        supply = world.supply_of(product) if kind == "train" else 0
        if not able or not world.affords(order, price) or (world.rules["p2"] and order.repeat and not world.has_room(supply)):
            world.refusals += 1
            return
        building = min(able, key=self._wait)
        world.bank.pay(price)
        self._settle(building)
        building.queue.append(Job(kind, product, price, supply, world.loops_of(order)))
        self.plan(building)

    def cancel(self, order: Order, kinds: tuple[str, ...]) -> None:
        """Takes the last item off the longest of the selected queues."""
        busy = [b for b in self._world.selected(order.selection) if b.queue and b.queue[-1].kind in kinds]
        if order.ability and order.name == "CancelLast":
            busy = [b for b in busy if CANCEL(b, order)] or busy
        if busy:
            building = max(busy, key=lambda b: len(b.queue))
            self._settle(building)
            self._remove(building, building.queue[-1], refund=True)
            self.plan(building)

    def clear(self, building: Building, refund: bool = True) -> None:
        """The building can no longer work, and the game gives back what was queued there."""
        building.plan += 1
        self._blocked.pop(building, None)
        jobs, building.queue = building.queue, []
        for job in jobs:
            self._release(job, refund)

    def _remove(self, building: Building, job: Job, refund: bool) -> None:
        building.queue.remove(job)
        self._release(job, refund)

    def _release(self, job: Job, refund: bool) -> None:
        world = self._world
        if refund:
            world.bank.refund(job.price, world.rules["building_refund"] if job.kind == "building_morph" else 1)
        if job.running_since is not None:
            world.free_supply(job.supply)

    def morphed(self, building: Building) -> None:
        """The tracker says that the building has its new type."""
        ordered = [job for job in building.queue if job.product == building.unit_type]
        if not ordered and building.unit_type in _MORPHS_FROM:
            self._world.bank.pay(self._world.price_of(building.unit_type))
        self._settle(building)
        building.queue = [job for job in building.queue if job not in ordered]
        self.plan(building)

    def set_speed(self, building: Building, speed: float) -> None:
        self._settle(building)
        building.speed = speed
        self.plan(building)

    def _settle(self, building: Building) -> None:
        now = self._world.agenda.now
        for job in building.queue:
            if job.running_since is not None:
                job.loops_left -= (now - job.running_since) * building.speed
                job.running_since = now

    def plan(self, building: Building, head_start: int = 0) -> None:
        """Start what can start, and put the next finish on the agenda."""
        world = self._world
        self._settle(building)
        building.plan += 1
        if building.add_on and not building.add_on.finished:
            return
        for job in building.queue[: _slots(building)]:
            if job.running_since is None and not world.has_room(job.supply):
                self._blocked[building] = None
            elif job.running_since is None:
                world.supply_used += job.supply
                job.running_since = world.agenda.now
                job.loops_left -= head_start
        running = [job.loops_left for job in building.queue if job.running_since is not None]
        if running and building.speed:
            world.agenda.after(ceil(min(running) / building.speed), partial(self._finish, building, building.plan))

    def _unblock(self) -> None:
        blocked, self._blocked = self._blocked, {}
        for building in blocked:
            self.plan(building)

    def _finish(self, building: Building, plan: int) -> None:
        if plan != building.plan:
            return
        world = self._world
        self._settle(building)
        for job in [job for job in building.queue if job.running_since is not None and job.loops_left < 0.5]:
            if job.kind == "building_morph":
                # The tracker ends a morph. Should it not, we missed a cancel.
                job.kind, job.loops_left = "overdue", 8
                continue
            building.queue.remove(job)
            if job.kind == "train":
                world.born(job.product)
                self._on_birth(job.product, building)
            elif job.kind == "research":
                world.researched.add(job.product)
                world.upgrades.append(Finished(world.agenda.now, job.product))
            else:
                world.bank.refund(job.price, world.rules["building_refund"])
        # The next item begins within the loop in which this one ends.
        self.plan(building, head_start=1)


_MORPHS_FROM = {
    "OrbitalCommand": "CommandCenter",
    "PlanetaryFortress": "CommandCenter",
    "Lair": "Hatchery",
    "Hive": "Lair",
    "GreaterSpire": "Spire",
}
CHOOSE=[lambda b,ends,now:(min(ends),-len(ends))]
def CANCEL(b,o):return True
