"""Buildings that workers put up. The game takes the price when the order is given, not when work starts."""

from functools import partial

from sc2harness.emulator.mining import Mining, Site
from sc2harness.emulator.workers import Task, Worker, Workers
from sc2harness.emulator.world import Building, Place, Request, World, distance
from sc2harness.model import Race, TargetPoint, TargetUnit
from sc2harness.orders import Order
from sc2harness.unit_types import ADD_ONS, GAS_BUILDINGS, NO_WORKER_BUILDINGS

_SAME_PLACE_CELLS = 2
_DIAGONAL = 2**0.5


class Construction:
    def __init__(self, world: World, mining: Mining, workers: Workers, race: Race) -> None:
        self._world, self._mining, self._workers, self._race = world, mining, workers, race
        self._planned: list[tuple[Task, Worker]] = []

    def _plans_at(self, place: Place, rounding: float = 0) -> list[tuple[Task, Worker]]:
        self._planned = [(task, worker) for task, worker in self._planned if task.paid]
        near = _SAME_PLACE_CELLS + rounding
        return [plan for plan in self._planned if distance(plan[0].place, place) < near]

    def _nearest(self, workers: list[Worker], place: Place) -> Worker:
        free = [w for w in workers if not (w.constructing or (w.task and w.task.builds))]
        return min(free or workers, key=lambda w: (w.in_gas, distance(self._workers.position(w), place)))

    def _is_taken(self, place: Place) -> bool:
        """Unknown before patch 2.1, when the tracker may round a neighbour onto this place."""
        x = place.x
        standing = [b for b in self._world.buildings.values() if -1 < b.x - x < 1 and not b.flying]
        return self._world.position_step == 1 and any(distance(other, place) < 1 for other in standing)

    def _geyser(self, building: Building) -> Site | None:
        return self._mining.site_at(building) if building.unit_type in GAS_BUILDINGS else None

    def request(self, order: Order) -> Request | None:
        world, target, selected = self._world, order.target, self._workers.selected(order)
        if not order.product or not selected or not isinstance(target, TargetPoint | TargetUnit):
            return None
        price = world.price_of(order.product)

        def grant() -> bool:
            if self._is_taken(target) or (order.queued and self._plans_at(target)):
                return False
            task, worker = Task(target, builds=order.product, paid=True), self._nearest(selected, target)
            self._workers.give(worker, task, order.queued)
            world.bank.pay(price)
            self._planned.append((task, worker))
            self._watch(task, worker)
            return True

        return Request(order, grant, price)

    def _watch(self, task: Task, worker: Worker) -> None:
        """If nothing has started long after the worker should have arrived, the place was blocked."""
        agenda, patience = self._world.agenda, round(self._world.rules["building_patience_loops"])
        if task.paid and worker.task is task and agenda.now >= worker.arrives_at + patience:
            self._workers.abandon(task)
            self._workers.carry_on(worker)
        elif task.paid:
            agenda.at(max(worker.arrives_at, agenda.now) + patience, partial(self._watch, task, worker))

    def started(self, building: Building) -> None:
        if building.unit_type in ADD_ONS:
            return
        if geyser := self._geyser(building):
            geyser.building = building
        rounding = _DIAGONAL * (self._world.position_step - 1)
        if plans := [
            plan for plan in self._plans_at(building, rounding) if plan[0].builds == building.family
        ]:
            self._occupy(*plans[-1], building)
            return
        self._world.bank.pay(self._world.price_of(building.family))
        everyone = self._workers.everyone()
        if everyone and building.family not in NO_WORKER_BUILDINGS and self._race != "Protoss":
            self._occupy(Task(building, builds=building.family), self._nearest(everyone, building), building)

    def _occupy(self, task: Task, worker: Worker, building: Building) -> None:
        task.paid = False
        if worker.task is not task:
            if task in worker.later:
                worker.later.remove(task)
            if worker.task and worker.task.paid:
                worker.later.appendleft(worker.task)
            self._workers.begin(worker, task)
        worker.arrives_at = self._world.agenda.now
        if self._race == "Protoss":
            self._release(worker, self._geyser(building))
        else:
            worker.constructing = building

    def _release(self, worker: Worker, geyser: Site | None) -> None:
        """With nothing else to do, the builder of a gas building goes to work in it."""
        if geyser and not worker.later:
            worker.later.append(Task(geyser, geyser))
        self._workers.carry_on(worker)

    def ended(self, building: Building, killed: bool = False) -> None:
        """The building is finished or gone, which frees whoever was at work on it."""
        geyser, stands = self._geyser(building), building.unit_tag in self._world.buildings
        for worker in self._workers.everyone():
            if worker.constructing is building:
                if self._race == "Zerg" and (stands or killed):
                    self._workers.used_up.append(worker)
                self._release(worker, geyser if stands and self._race == "Terran" else None)
        if geyser:
            geyser.building = building if stands else None
            self._mining.update(geyser)
