"""Where each worker is and what it is doing, as far as the orders tell.

An emulated worker has no tag until the player selects one that we have not met. The worker that is
nearest to the camera then takes that tag.
"""

from collections import deque
from dataclasses import dataclass, field
from functools import partial

from sc2harness.commands import Order
from sc2harness.emulator.mining import Mining, Site
from sc2harness.emulator.protocol import Setup, UnitsSeen
from sc2harness.emulator.world import Building, Place, World, distance
from sc2harness.model import Target, TargetPoint, TargetUnit
from sc2harness.unit_types import WORKERS

_MOVES = frozenset({"Smart", "Gather", "Move", "ScanMove", "Patrol", "Attack", "Repair"})
_STOPS = frozenset({"Stop", "HoldPosition", "Halt"})
_REACH_CELLS = 3


@dataclass(slots=True, eq=False)
class Task:
    """Go to `place`, and there gather from `site` or put up a building."""

    place: Place
    site: Site | None = None
    builds: str | None = None
    paid: bool = False
    loop: int = 0


@dataclass(slots=True, eq=False)
class Worker:
    x: float
    y: float
    unit_tag: int | None = None
    task: Task | None = None
    later: deque[Task] = field(default_factory=deque)
    left_at: int = 0
    arrives_at: int = 0
    gathering: Site | None = None
    constructing: Building | None = None


class Workers:
    def __init__(self, world: World, mining: Mining, setup: Setup) -> None:
        self._world, self._mining = world, mining
        self.by_tag: dict[int, Worker] = {}
        self._untagged: list[Worker] = []
        self._gone: set[int] = set()
        self._link: int | None = None
        for unit in setup.units:
            if unit.unit_type in WORKERS:
                self.by_tag[unit.unit_tag] = worker = Worker(unit.x, unit.y, unit.unit_tag)
                if base := mining.base_near(unit):
                    self.assign(worker, Task(base, base))
        self._link = next((link for link, name in setup.table.unit_links.items() if name in WORKERS and WORKERS[name] == setup.race), None)

    def everyone(self) -> list[Worker]:
        return [*self.by_tag.values(), *self._untagged]

    def born(self, at: Building, rally: Target | None) -> None:
        self._untagged.append(worker := Worker(at.x, at.y))
        base = self._mining.base_near(at)
        task = self._task(rally) if rally else base and Task(base, base)
        self.assign(worker, task)

    def seen(self, event: UnitsSeen) -> None:
        for tag, link in zip(event.unit_tags, event.unit_links, strict=True):
            if tag in self.by_tag:
                self._link = link if self.by_tag[tag].gathering else self._link
            elif link == self._link and tag not in self._gone and self._untagged:
                camera = TargetPoint(*event.camera) if event.camera else None
                self._tag(self._likeliest(camera), tag)

    def _likeliest(self, near: Place | None) -> Worker:
        def rank(worker: Worker) -> tuple[bool, bool, float]:
            far = distance(self.position(worker), near) if near else 0
            in_gas = bool(worker.task and worker.task.site and worker.task.site.gas_left is not None)
            return far > 16, bool(worker.task) + in_gas, far

        return min(reversed(self._untagged), key=rank)

    def _tag(self, worker: Worker, unit_tag: int) -> None:
        self._untagged.remove(worker)
        worker.unit_tag = unit_tag
        self.by_tag[unit_tag] = worker

    def lost(self, unit_tag: int, place: Place) -> None:
        if unit_tag not in self.by_tag and unit_tag not in self._gone and self._untagged:
            self._tag(min(self._untagged, key=lambda w: distance(self.position(w), place)), unit_tag)
        self._gone.add(unit_tag)
        if worker := self.by_tag.pop(unit_tag, None):
            self.assign(worker, None)

    def position(self, worker: Worker) -> Place:
        now, task = self._world.agenda.now, worker.task
        if task is None:
            return worker
        if now >= worker.arrives_at:
            return task.place
        done = (now - worker.left_at) / (worker.arrives_at - worker.left_at)
        return TargetPoint(worker.x + (task.place.x - worker.x) * done, worker.y + (task.place.y - worker.y) * done)

    def _task(self, target: Target | None) -> Task | None:
        if not isinstance(target, TargetPoint | TargetUnit):
            return None
        site = self._mining.site_at(target) if isinstance(target, TargetUnit) else None
        return Task(site, site) if site else Task(target)

    def ordered(self, order: Order) -> None:
        """Any order but one to build."""
        workers = [self.by_tag[tag] for tag in order.selection if tag in self.by_tag]
        if not workers:
            return
        name, task = order.name, self._task(order.target)
        hall = self._world.buildings.get(order.target.unit_tag) if isinstance(order.target, TargetUnit) else None
        if name == "ReturnCargo" or (name == "Smart" and hall and hall.is_town_hall):
            for worker in workers:
                base = self._mining.base_near(hall or self.position(worker))
                if base and not order.queued and not (worker.task and worker.task.site):
                    self.assign(worker, Task(base, base))
        elif name in _STOPS and not order.queued:
            for worker in workers:
                self.assign(worker, None)
        elif name in _MOVES and task:
            if name not in ("Smart", "Gather"):
                task.site = None
            for worker in workers:
                self.give(worker, task, order.queued)

    def give(self, worker: Worker, task: Task, queued: bool) -> None:
        current = worker.task
        # A queued order waits for a walk or a building, but gathering gives way to it.
        if queued and current and not current.site:
            worker.later.append(task)
        elif not (current and task.site and current.site is task.site):
            self.assign(worker, task)
        elif not queued:
            self._drop(worker.later)

    def _drop(self, tasks: deque[Task]) -> None:
        """The game gives back the price of a building that will now never be started."""
        while tasks:
            task = tasks.pop()
            if task.builds and task.paid:
                task.paid = False
                self._world.bank.refund(self._world.price_of(task.builds))

    def assign(self, worker: Worker, task: Task | None) -> None:
        """Replace all that the worker was told."""
        if worker.task:
            worker.later.append(worker.task)
        self._drop(worker.later)
        self._begin(worker, task)

    def carry_on(self, worker: Worker) -> None:
        self._begin(worker, worker.later.popleft() if worker.later else None)

    def _begin(self, worker: Worker, task: Task | None) -> None:
        world, here = self._world, self.position(worker)
        worker.x, worker.y, worker.task, worker.constructing = here.x, here.y, task, None
        if worker.gathering:
            self._mining.update(worker.gathering, workers=-1)
            worker.gathering = None
        if task is None:
            return
        cells = max(0, distance(worker, task.place) - _REACH_CELLS * bool(task.site)) * world.rules["detour"]
        worker.left_at = world.agenda.now
        worker.arrives_at = worker.left_at + round(cells / world.rules["worker_speed"])
        if not task.builds:
            wait = round(world.rules["first_trip_loops"]) if task.site else 0
            world.agenda.at(worker.arrives_at + wait, partial(self._arrive, worker, task, worker.left_at))

    def _arrive(self, worker: Worker, task: Task, left_at: int) -> None:
        if worker.task is not task or worker.left_at != left_at or worker.gathering:
            return
        if task.site:
            worker.gathering = task.site
            self._mining.update(task.site, workers=1)
        else:
            self.carry_on(worker)
