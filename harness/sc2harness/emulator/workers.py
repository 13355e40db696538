"""Where each worker is and what it is doing, as far as the orders tell.

A new worker has no tag, and so takes no orders, until it is given one.
"""

from collections import deque
from dataclasses import dataclass, field
from functools import partial

from sc2harness.emulator.mining import Mining, Site
from sc2harness.emulator.protocol import Setup
from sc2harness.emulator.world import Building, Place, World, distance
from sc2harness.model import Target, TargetPoint, TargetUnit
from sc2harness.orders import Order
from sc2harness.unit_types import WORKERS

GATHERS = frozenset({"Smart", "Gather"})
_BUSY = frozenset({"Attack", "Patrol", "Repair"})
_MOVES = GATHERS | _BUSY | {"Move", "ScanMove"}
_STOPS = frozenset({"Stop", "HoldPosition", "Halt"})
NEW_TASKS = _MOVES | _STOPS
_REACH_CELLS = 3
"""A worker reaches a site this far from its middle."""

_BASE_CELLS = 9
_TURN_LOOPS = 32
"""A worker turns twice on each trip, so never more often than this."""


@dataclass(slots=True, eq=False)
class Task:
    """Go to `place`, and there gather from `site` or put up a building."""

    place: Place
    site: Site | None = None
    builds: str | None = None
    paid: bool = False
    busy: bool = False
    """It will be occupied there, so that this is no mere step."""
    ordered: bool = False
    """The worker itself was told so. It did not follow a rally point, or stay on after building."""


@dataclass(slots=True, eq=False)
class _Shift:
    """A worker's time at one site, which yields from its first load on."""

    site: Site
    yielding: bool = False


@dataclass(slots=True, eq=False)
class Worker:
    x: float
    y: float
    born_at: int = 0
    task: Task | None = None
    later: deque[Task] = field(default_factory=deque)
    left_at: int = 0
    arrives_at: int = 0
    shift: _Shift | None = None
    last_site: Site | None = None
    turned_at: int = 0
    constructing: Building | None = None

    @property
    def in_gas(self) -> bool:
        return self.shift is not None and self.shift.site.gas_left is not None

    @property
    def on_minerals(self) -> bool:
        return self.shift is not None and self.shift.site.gas_left is None


class Workers:
    def __init__(self, world: World, mining: Mining, setup: Setup) -> None:
        self._world, self._mining = world, mining
        self._saved_loops = world.rules.get(f"quick_turn_loops.{setup.race}", world.rules["quick_turn_loops"])
        self._by_tag: dict[int, Worker] = {}
        self.untagged: list[Worker] = []
        self.used_up: list[Worker] = []
        """Drones whose building has just ended, and which are about to die."""
        self._gone: set[int] = set()
        for unit in setup.units:
            if unit.unit_type in WORKERS:
                self._by_tag[unit.unit_tag] = worker = Worker(unit.x, unit.y)
                if base := mining.base_near(unit):
                    worker.task = Task(base, base)
                    self._start_shift(worker, base, round(world.rules["opening_trip_loops"]))

    def everyone(self) -> list[Worker]:
        return [*self._by_tag.values(), *self.untagged]

    def selected(self, order: Order) -> list[Worker]:
        return [self._by_tag[tag] for tag in order.selection if tag in self._by_tag]

    def born(self, at: Place, rally: Target | None) -> None:
        self.untagged.append(worker := Worker(at.x, at.y, self._world.agenda.now))
        base = self._mining.base_near(at)
        usual = Task(base, base) if base else None
        self.assign(worker, self._task(rally, gathers=True) if rally else usual)

    def never_born(self) -> None:
        """Takes away the one on minerals that has gone the longest without showing its tag."""
        if worker := next((worker for worker in self.untagged if worker.on_minerals), None):
            self.untagged.remove(worker)
            self.assign(worker, None)

    def knows(self, unit_tag: int) -> bool:
        return unit_tag in self._by_tag or unit_tag in self._gone

    def of(self, unit_tag: int) -> Worker:
        return self._by_tag[unit_tag]

    def tag(self, worker: Worker, unit_tag: int) -> None:
        self.untagged.remove(worker)
        self._by_tag[unit_tag] = worker

    def swap(self, one: Worker, other: Worker) -> None:
        """Each takes the other's tag, or its lack of one."""
        twin = {one: other, other: one}
        self._by_tag = {tag: twin.get(worker, worker) for tag, worker in self._by_tag.items()}
        self.untagged = [twin.get(worker, worker) for worker in self.untagged]

    def place(self, worker: Worker, site: Site) -> None:
        """The worker has been gathering there, and not where we thought."""
        self._end_shift(worker)
        worker.task = Task(site, site)
        worker.left_at = worker.arrives_at = now = self._world.agenda.now
        self._start_shift(worker, site, now)

    def lost(self, unit_tag: int) -> None:
        if self.used_up and unit_tag in self._by_tag:
            # Only its death shows which of the selected Drones became the building.
            dead = self._by_tag[unit_tag]
            builder = dead if dead in self.used_up else self.used_up[0]
            self.used_up.remove(builder)
            self.swap(dead, builder)
        self._gone.add(unit_tag)
        if worker := self._by_tag.pop(unit_tag, None):
            self.assign(worker, None)

    def position(self, worker: Worker) -> Place:
        now, task = self._world.agenda.now, worker.task
        if task is None:
            return worker
        if now >= worker.arrives_at:
            return task.place
        done = (now - worker.left_at) / (worker.arrives_at - worker.left_at)
        to = task.place
        return TargetPoint(worker.x + (to.x - worker.x) * done, worker.y + (to.y - worker.y) * done)

    def _task(self, target: Target | None, gathers: bool) -> Task | None:
        if not isinstance(target, TargetPoint | TargetUnit):
            return None
        site = self._mining.site_at(target) if gathers and isinstance(target, TargetUnit) else None
        return Task(site, site) if site else Task(target)

    def ordered(self, order: Order) -> None:
        """Any order but one to build."""
        if self._by_tag.keys().isdisjoint(order.selection):
            return
        workers, name, target = self.selected(order), order.name, order.target
        hall = self._world.buildings.get(target.unit_tag) if isinstance(target, TargetUnit) else None
        if name == "ReturnCargo" or (name == "Smart" and hall and hall.is_town_hall):
            # Having handed in its cargo, a worker goes back to where that came from.
            for worker in workers:
                if worker.last_site and not any(task and task.site for task in (worker.task, *worker.later)):
                    self.give(worker, Task(worker.last_site, worker.last_site), order.queued)
        elif name in _STOPS and not order.queued:
            for worker in workers:
                if name == "Halt" or not worker.constructing:
                    self.assign(worker, None)
        elif name in _MOVES and (task := self._task(target, gathers=name in GATHERS)):
            task.busy, task.ordered = name in _BUSY, True
            for worker in workers:
                self.give(worker, task, order.queued)

    def give(self, worker: Worker, task: Task, queued: bool) -> None:
        current, shift = worker.task, worker.shift
        if shift and shift.site is task.site and not worker.later:
            if current and not current.site:
                self._quick_turn(worker, shift.site)
            worker.task, worker.arrives_at = task, min(worker.arrives_at, self._world.agenda.now)
        elif worker.constructing and not queued:
            # Only Halt takes a worker away from its building. Any other order is for afterwards.
            self._forget(worker.later)
            worker.later.append(task)
        elif queued and current and not current.site:
            # A queued order waits for a walk or a building, but gathering gives way to it.
            worker.later.append(task)
        else:
            self.assign(worker, task)

    def _quick_turn(self, worker: Worker, site: Site) -> None:
        """A worker that is moved up to its field or town hall does not brake, which shortens its trip."""
        now = self._world.agenda.now
        if now - worker.turned_at >= _TURN_LOOPS and site.gas_left is None and site.workers:
            worker.turned_at = now
            self._world.bank.minerals.granted += (
                self._mining.gathered(site) / site.workers * self._saved_loops
            )

    def abandon(self, task: Task) -> None:
        """The game gives back the price of a building that will now never be started."""
        if task.builds and task.paid:
            task.paid = False
            self._world.bank.refund(self._world.price_of(task.builds))

    def assign(self, worker: Worker, task: Task | None) -> None:
        """Replace all that the worker was told."""
        if worker.task:
            self.abandon(worker.task)
        self._forget(worker.later)
        self.begin(worker, task)

    def _forget(self, tasks: deque[Task]) -> None:
        while tasks:
            self.abandon(tasks.popleft())

    def carry_on(self, worker: Worker) -> None:
        self.begin(worker, worker.later.popleft() if worker.later else None)

    def begin(self, worker: Worker, task: Task | None) -> None:
        rules, now, here = self._world.rules, self._world.agenda.now, self.position(worker)
        # A step that cuts a walk short gains no time, or a worker that flees about its base would mine on.
        step_ends = worker.arrives_at if now < worker.arrives_at else now + round(rules["step_loops"])
        worker.x, worker.y, worker.task, worker.constructing = here.x, here.y, task, None
        worker.left_at = worker.arrives_at = now
        site = worker.shift and worker.shift.site
        if site and task and task.site is site:
            return
        if (
            site
            and task
            and not (task.site or task.builds or task.busy)
            and distance(site, task.place) < _BASE_CELLS
        ):
            worker.arrives_at = step_ends
        else:
            self._end_shift(worker)
            if task is None:
                return
            cells = max(0, distance(worker, task.place) - (_REACH_CELLS if task.site else 0))
            worker.arrives_at += round(self._world.walk_loops(cells))
        if task.site:
            new_here = task.site.gas_left is None and task.site is not worker.last_site
            trip = rules["first_trip_loops"] + new_here * rules["find_field_loops"]
            self._start_shift(worker, task.site, worker.arrives_at + round(trip))
        elif not task.builds:
            self._world.agenda.at(worker.arrives_at, partial(self._arrive, worker, task, now))

    def _arrive(self, worker: Worker, task: Task, left_at: int) -> None:
        if worker.task is task and worker.left_at == left_at:
            self.carry_on(worker)

    def _start_shift(self, worker: Worker, site: Site, first_load_at: int) -> None:
        def first_load() -> None:
            if worker.shift is shift:
                shift.yielding = True
                self._mining.update(site, workers=1)

        worker.shift = shift = _Shift(site)
        worker.last_site = site
        self._world.agenda.at(first_load_at, first_load)

    def _end_shift(self, worker: Worker) -> None:
        if worker.shift and worker.shift.yielding:
            self._mining.update(worker.shift.site, workers=-1)
        worker.shift = None
