"""What SCVs spend on repairs. One mends a whole unit in its build time, for a share of its price."""

from dataclasses import dataclass

from sc2harness.emulator.bank import Price
from sc2harness.emulator.production import MORPHS_FROM
from sc2harness.emulator.protocol import Setup, UnitsSeen
from sc2harness.emulator.workers import NEW_TASKS, Worker, Workers
from sc2harness.emulator.world import World
from sc2harness.model import TargetUnit
from sc2harness.orders import Order
from sc2harness.unit_types import base_type


@dataclass(frozen=True, slots=True)
class _Paid:
    """What was charged in advance for one SCV's work, which starts when it arrives."""

    price: Price
    start: int
    loops: float


class Repairs:
    def __init__(self, setup: Setup, world: World, workers: Workers) -> None:
        self._world, self._workers, self._names = world, workers, setup.table.unit_links
        self._first_links: dict[int, int] = {}
        """A table has no number for a mode, such as sieged, so a unit is known by how it was first seen."""
        self._paid: dict[Worker, _Paid] = {}

    def seen(self, event: UnitsSeen) -> None:
        for tag, link in zip(event.unit_tags, event.unit_links, strict=True):
            if link in self._names:
                self._first_links.setdefault(tag, link)

    def _parts(self, patient: TargetUnit) -> list[str]:
        """What was paid for to make it: an Orbital Command is also a Command Center."""
        if building := self._world.buildings.get(patient.unit_tag):
            name = base_type(building.unit_type)
        else:
            name = base_type(self._names.get(self._first_links.get(patient.unit_tag, patient.unit_link), ""))
        return [name, MORPHS_FROM[name]] if name in MORPHS_FROM else [name]

    def ordered(self, order: Order) -> None:
        if self._paid and order.name in NEW_TASKS and not order.queued:
            for worker in self._workers.selected(order):
                self._stop(worker)
        if order.name == "Repair" and isinstance(order.target, TargetUnit):
            self._pay(self._workers.selected(order), order.target)

    def _pay(self, workers: list[Worker], patient: TargetUnit) -> None:
        """The damage is unknown, so each order is charged for the same time, or for a whole repair."""
        world, parts = self._world, self._parts(patient)
        rules, times = world.rules, world.constants.loops
        loops = sum(times.get(verb + part, 0) for part in parts for verb in ("Train", "Build", "Morph"))
        if not (loops and workers):
            return
        lasts = min(rules["repair_loops"], loops / len(workers))
        share = rules["repair_price"] * lasts / loops
        minerals, gas = map(sum, zip(*map(world.price_of, parts), strict=True))
        for worker in workers:
            held_minerals, held_gas = world.bank.balances()
            price = min(minerals * share, held_minerals), min(gas * share, held_gas)
            world.bank.pay_late(price)
            self._paid[worker] = _Paid(price, max(worker.arrives_at, world.agenda.now), lasts)

    def _stop(self, worker: Worker) -> None:
        """Gives back the price of the work that it has yet to do."""
        if paid := self._paid.pop(worker, None):
            done = (self._world.agenda.now - paid.start) / paid.loops
            self._world.bank.refund(paid.price, 1 - max(0, min(done, 1)))
