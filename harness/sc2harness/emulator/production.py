"""The queues of buildings: training, research and a building's own morph."""

from collections.abc import Callable
from functools import partial
from math import ceil
from operator import attrgetter

from sc2harness.emulator.bank import Price
from sc2harness.emulator.protocol import Finished
from sc2harness.emulator.world import Building, Job, Request, World
from sc2harness.orders import Order
from sc2harness.unit_types import family

_ONE_AT_A_TIME = frozenset({"Mothership", "MothershipCore"})
MORPHS_FROM = {
    "OrbitalCommand": "CommandCenter",
    "PlanetaryFortress": "CommandCenter",
    "Lair": "Hatchery",
    "Hive": "Lair",
    "GreaterSpire": "Spire",
}
_SUBGROUPS = (
    *("OrbitalCommand", "CommandCenter", "PlanetaryFortress", "Barracks", "Factory", "Starport"),
    *("EngineeringBay", "Armory", "Nexus", "WarpGate", "Gateway", "RoboticsFacility", "Stargate", "Forge"),
)
"""The order in which Tab visits them, as the orders given to mixed selections show. Others come later."""


def _slots(building: Building) -> int:
    return 2 if building.has("Reactor") else 1


def _adding_on(building: Building) -> bool:
    return building.add_on is not None and not building.add_on.finished


def _active_family(selected: list[Building], order: Order) -> str | None:
    """None where we cannot count the subgroups, as when units are selected too."""
    tabs = [name for name in _SUBGROUPS if any(building.unit_type == name for building in selected)]
    known = len(selected) == len(order.selection) and order.subgroup < len(tabs)
    return family(tabs[order.subgroup]) if known else None


class Production:
    def __init__(self, world: World, on_birth: Callable[[str, Building], None]) -> None:
        self._world, self._on_birth = world, on_birth
        self._blocked: dict[Building, None] = {}
        world.on_supply = self._unblock

    def _can_take(self, building: Building, order: Order) -> bool:
        assert order.ability
        if order.ability.kind == "building_morph":
            return (
                building.finished
                and building.unit_type == MORPHS_FROM[order.product or ""]
                and not building.queue
            )
        return (
            order.ability.caster in (building.family, None)
            and building.finished
            and not (building.flying or _adding_on(building))
            and building.unit_type != "WarpGate"
            and self._room(building) > 0
            and not (building.queue and building.queue[0].kind == "building_morph")
            and self._equipped(building, order.product)
        )

    def _room(self, building: Building) -> float:
        length = self._world.rules["reactor_queue_length" if building.has("Reactor") else "queue_length"]
        return length - len(building.queue)

    def free_places(self, order: Order) -> float:
        """In the emptiest of the queues that could take this order."""
        selected = self._world.selected(order.selection)
        return max((self._room(b) for b in selected if self._can_take(b, order)), default=0)

    def _equipped(self, building: Building, product: str | None) -> bool:
        return not self._world.rules.get(f"tech_lab.{product}") or building.has("TechLab")

    def _wait(self, building: Building, ahead: list[Job]) -> tuple[float, int, bool, int]:
        """The game picks the building with the least work ahead of a slot, boost aside.

        Among equals it prefers a Reactor, leaves a Tech Lab for last, and then takes the shortest queue.
        """
        self._settle(building)
        ends = [0.0] * _slots(building)
        for job in ahead:
            ends[ends.index(min(ends))] += job.loops_left
        return min(ends), -len(ends), building.has("TechLab"), len(ahead)

    def loops_to_wait(self, building: Building) -> float:
        """Until one more item could begin, boost aside."""
        return self._wait(building, building.queue)[0]

    def loops_left(self, building: Building) -> float:
        """The work in its queue, boost aside."""
        self._settle(building)
        return sum(job.loops_left for job in building.queue)

    def request(self, order: Order) -> Request | None:
        world = self._world
        if order.ability and order.ability.kind == "research" and order.name not in world.constants.loops:
            return None  # No game has shown how long it takes, so it stays an unmatched upgrade.
        price = world.price_of(order.product or "")
        return Request(order, partial(self._grant, order, price), price)

    def _has_or_makes(self, product: str) -> bool:
        world = self._world
        queued = (job.product for building in world.buildings.values() for job in building.queue)
        return product in world.researched or world.units[product] > 0 or product in queued

    def _grant(self, order: Order, price: Price) -> bool:
        if job := self.enqueue(order, price):
            self._world.jobs.append(job)
        return job is not None

    def enqueue(self, order: Order, price: Price) -> Job | None:
        """None where no selected building can take it."""
        world, product = self._world, order.product
        assert order.ability and product
        kind = order.ability.kind
        able = [building for building in world.selected(order.selection) if self._can_take(building, order)]
        if not able or ((kind == "research" or product in _ONE_AT_A_TIME) and self._has_or_makes(product)):
            return None
        building = min(able, key=lambda b: self._wait(b, b.queue)) if len(able) > 1 else able[0]
        world.bank.pay(price)
        supply = world.supply_of(product) if kind == "train" else 0
        loops = world.loops_of(order)
        if kind == "building_morph":
            # The tracker ends a building's morph. If it has not a little after it is due, we missed a cancel.
            loops += round(world.rules["morph_patience_loops"])
        if building.unit_type == "Gateway" and "WarpGateResearch" in world.researched:
            loops = round(loops / world.rules["gateway_speed_after_research"])
        building.queue.append(job := Job(kind, product, price, supply, loops, order, building.unit_tag))
        self.plan(building)
        return job

    def cancel(self, order: Order, kinds: tuple[str, ...]) -> None:
        """Of the last items in the active subgroup, takes the one whose place the game would choose last."""
        selected = self._world.selected(order.selection)
        active = _active_family(selected, order)
        busy = [b for b in selected if active in (b.family, None) and b.queue and b.queue[-1].kind in kinds]
        if busy:
            building = max(busy, key=lambda b: (self._wait(b, b.queue[:-1]), b.unit_tag))
            job = self._clicked(building) if order.name == "CancelSlot" else building.queue[-1]
            job.cancelled = True
            self.drop(building, job)

    def _clicked(self, building: Building) -> Job:
        """A replay does not tell which was clicked. Players click to get something else out of the way."""
        last = building.queue[-1]
        job = next((job for job in reversed(building.queue) if job.product != last.product), last)
        precious = job.kind == "research" and job.loops_left < self._world.loops_of(job.order) / 2
        return last if precious else job

    def find(self, order: Order) -> tuple[Building, Job] | None:
        """The order's item, while it is in a queue."""
        for building in self._world.selected(order.selection):
            for job in building.queue:
                if job.order is order:
                    return building, job
        return None

    def backdate(self, building: Building, job: Job) -> None:
        """For an item that we queued late. If it could start at once, it has been running since its order."""
        if job.running_since is not None:
            missed = (self._world.agenda.now - job.order.loop) * building.speed
            job.started, job.loops_left = job.order.loop, max(1, job.loops_left - missed)
            self.plan(building)

    def drop(self, building: Building, job: Job) -> None:
        building.queue.remove(job)
        self._release(job)
        self.plan(building)

    def add_on_lost(self, building: Building) -> None:
        """What has started is finished, but what waits and needs a Tech Lab is cancelled."""
        for job in list(building.queue):
            if job.running_since is None and not self._equipped(building, job.product):
                building.queue.remove(job)
                self._release(job)
        self.plan(building)

    def clear(self, building: Building) -> None:
        """The building can no longer work, and the game gives back what was queued there."""
        jobs, building.queue = building.queue, []
        for job in jobs:
            self._release(job)

    def _release(self, job: Job) -> None:
        world = self._world
        job.ended = world.agenda.now
        world.bank.refund(job.price, world.rules["building_refund"] if job.kind == "building_morph" else 1)
        if job.running_since is not None:
            world.free_supply(job.supply)

    def morphed(self, building: Building) -> None:
        """The tracker says that the building has its new type."""
        if building.queue and building.queue[0].product == building.unit_type:
            del building.queue[0]
        else:
            self._world.bank.pay(self._world.price_of(building.unit_type))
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
                job.boosted |= building.speed > 1 and now > job.running_since
                job.running_since = now

    def plan(self, building: Building, head_start: int = 0) -> None:
        """Start what can start, and put the next finish on the agenda. Supply is taken at the start."""
        world = self._world
        self._settle(building)
        building.plan += 1
        slots = 0 if _adding_on(building) else _slots(building)
        for job in list(building.queue):
            if job.running_since is not None or job not in building.queue[:slots]:
                continue
            if job.supply and world.supply_used + job.supply > world.rules["max_supply"]:
                # An item waits for a depot, but at the limit the game drops it.
                building.queue.remove(job)
                self._release(job)
            elif not world.has_room(job.supply):
                self._blocked[building] = None
            else:
                world.supply_used += job.supply
                job.running_since = world.agenda.now
                job.started = world.agenda.now - head_start
                job.loops_left -= head_start
        running = [job.loops_left for job in building.queue if job.running_since is not None]
        if running and building.speed:
            finish = partial(self._finish, building, building.plan)
            world.agenda.after(ceil(min(running) / building.speed), finish)

    def _unblock(self) -> None:
        if self._blocked:
            blocked, self._blocked = self._blocked, {}
            for building in sorted(blocked, key=attrgetter("unit_tag"), reverse=True):
                self.plan(building)

    def _finish(self, building: Building, plan: int) -> None:
        if plan != building.plan:
            return
        world = self._world
        self._settle(building)
        for job in [job for job in building.queue if job.running_since is not None and job.loops_left < 0.5]:
            building.queue.remove(job)
            job.ended, job.finished = world.agenda.now, True
            if job.kind == "train":
                world.born(job.product)
                self._on_birth(job.product, building)
            elif job.kind == "research":
                world.researched.add(job.product)
                world.upgrades.append(Finished(world.agenda.now, job.product))
            else:
                self._release(job)
            if job.on_finish:
                job.on_finish()
        # The next item begins within the loop in which this one ends.
        self.plan(building, head_start=1)
