"""Buildings that workers put up. The game takes the price when the order is given, not when work starts."""

from functools import partial

from sc2harness.commands import Order
from sc2harness.emulator.mining import Mining
from sc2harness.emulator.workers import Task, Worker, Workers
from sc2harness.emulator.world import Building, World, distance
from sc2harness.model import Race, TargetPoint, TargetUnit
from sc2harness.unit_types import ADD_ONS, GAS_BUILDINGS

_SAME_PLACE_CELLS = 2
_NO_WORKER = ("CreepTumor", "NydusCanal", *ADD_ONS)


class Construction:
    def __init__(self, world: World, mining: Mining, workers: Workers, race: Race) -> None:
        self._world, self._mining, self._workers, self._race = world, mining, workers, race
        self._planned: list[tuple[Task, Worker]] = []

    def _open_plans(self) -> list[tuple[Task, Worker]]:
        self._planned = [(task, worker) for task, worker in self._planned if task.paid]
        return self._planned

    def ordered(self, order: Order) -> None:
        world, workers, target = self._world, self._workers, order.target
        selected = [workers.by_tag[tag] for tag in order.selection if tag in workers.by_tag]
        if not order.product or not selected or not isinstance(target, TargetPoint | TargetUnit):
            return
        free = [w for w in selected if not (w.constructing or (w.task and w.task.builds))]
        worker = min(free or selected, key=lambda w: distance(workers.position(w), target))
        plans = self._open_plans()
        taken = any(distance(b, target) < 1 for b in world.buildings.values() if not b.flying)
        planned = any(distance(task.place, target) < _SAME_PLACE_CELLS for task, _ in plans)
        price = world.price_of(order.product)
        if taken or (order.repeat and planned) or not world.affords(order, price):
            world.refusals += 1
            return
        task = Task(target, builds=order.product, paid=True, loop=order.loop)
        workers.give(worker, task, order.queued)
        world.bank.pay(price)
        plans.append((task, worker))
        self._expire_later(task, worker)

    def _expire_later(self, task: Task, worker: Worker) -> None:
        self._world.agenda.at(max(worker.arrives_at, self._world.agenda.now) + round(self._world.rules["patience"]), partial(self._expire, task, worker))

    def _expire(self, task: Task, worker: Worker) -> None:
        """The worker must have arrived, and nothing was started: the place was blocked."""
        if task.paid and worker.task is task and worker.arrives_at + self._world.rules["patience"] <= self._world.agenda.now:
            task.paid = False
            self._world.bank.refund(self._world.price_of(task.builds or ""))
            self._workers.carry_on(worker)
        elif task.paid:
            self._expire_later(task, worker)

    def started(self, building: Building) -> None:
        world = self._world
        if building.unit_type in GAS_BUILDINGS and (geyser := self._mining.site_at(building)):
            geyser.building = building
        plans = [
            (task, worker)
            for task, worker in self._open_plans()
            if task.builds == building.family and distance(task.place, building) < _SAME_PLACE_CELLS
        ]
        if not plans:
            world.bank.pay(world.price_of(building.family))
            near = min(self._workers.everyone(), key=lambda w: distance(self._workers.position(w), building), default=None)
            if building.family in _NO_WORKER or near is None or self._race == "Protoss":
                return
            plans = [(Task(building, builds=building.family), near)]
        task, worker = plans[-1]
        task.paid = False
        if task in worker.later:
            worker.later.remove(task)
        if worker.task is not task:
            later = [worker.task, *worker.later] if worker.task and worker.task.builds else list(worker.later)
            worker.task = None
            worker.later.clear()
            self._workers.assign(worker, task)
            worker.later.extend(later)
        worker.arrives_at = world.agenda.now
        if self._race == "Protoss":
            self._workers.carry_on(worker)
        else:
            worker.constructing = building

    def ended(self, building: Building) -> None:
        """The building is finished or gone, which frees whoever was at work on it."""
        geyser = self._mining.site_at(building) if building.unit_type in GAS_BUILDINGS else None
        for worker in self._workers.everyone():
            if worker.constructing is building:
                if self._race == "Terran" and geyser and building.finished and not worker.later:
                    worker.later.append(Task(geyser, geyser))
                self._workers.carry_on(worker)
        if geyser:
            geyser.building = building if building.unit_tag in self._world.buildings else None
            self._mining.update(geyser)
