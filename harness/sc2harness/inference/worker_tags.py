"""Which of the emulated workers the player has picked. Nothing but a selection shows a new worker's tag."""

from functools import partial

from sc2harness.clock import LOOPS_PER_MINUTE
from sc2harness.emulator.protocol import BuildingStarted, Setup, UnitLost, UnitsSeen
from sc2harness.emulator.workers import Worker, Workers
from sc2harness.emulator.world import Place, distance
from sc2harness.inference.tag_dates import Date, TagDates
from sc2harness.model import TargetPoint, TargetUnit
from sc2harness.orders import Order
from sc2harness.unit_types import WORKERS


class WorkerTags:
    def __init__(self, setup: Setup, workers: Workers) -> None:
        self._workers, self._rules = workers, setup.constants.rules
        self._dates = TagDates(setup)
        self._starting = {unit.unit_tag for unit in setup.units if unit.unit_type in WORKERS}
        links = setup.table.unit_links
        self._link = next((link for link, name in links.items() if WORKERS.get(name) == setup.race), None)
        self._alone: dict[int, Place | None] = {}
        """Workers that were selected on their own. They may be the enemy's until they take an order."""
        self._builders: dict[Worker, Order] = {}
        """Those that we chose from several, with the order. Any of the others may be the real one."""
        self._candidates: set[int] = set()
        """All the workers of those orders."""

    def started(self, event: BuildingStarted) -> None:
        self._dates.started(event)

    def lost(self, event: UnitLost) -> None:
        """Call this before the loss is carried out."""
        if event.unit_type in WORKERS and self._workers.untagged and not self._workers.knows(event.unit_tag):
            self._tag(event.unit_tag, event, event.loop)

    def seen(self, event: UnitsSeen) -> None:
        if event.loop >= LOOPS_PER_MINUTE and self._link not in event.unit_links:
            return
        for tag, link in zip(event.unit_tags, event.unit_links, strict=True):
            if tag in self._starting and event.loop < LOOPS_PER_MINUTE:
                self._link = link  # Surer than the table, and too early for a Drone to be burrowed.
            elif link == self._link and not self._workers.knows(tag):
                self._alone[tag] = TargetPoint(*event.camera) if event.camera else None
                if len(event.unit_tags) > 1:
                    self._pick(tag, event.loop)

    def ordered(self, order: Order) -> None:
        """Call this before the order is carried out."""
        if self._alone and not self._alone.keys().isdisjoint(order.selection):
            for tag in filter(self._alone.__contains__, order.selection):
                self._pick(tag, order.loop)
        if self._candidates and not self._candidates.isdisjoint(order.selection):
            for builder, given in list(self._builders.items()):
                if not set(given.selection).isdisjoint(order.selection):
                    self._reconsider(builder, given, order)
            self._candidates = {tag for given in self._builders.values() for tag in given.selection}

    def sent_to_build(self, order: Order) -> None:
        """Call this after the order is carried out."""
        if len(order.selection) > 1:
            for worker in self._workers.selected(order):
                if worker.task and worker.task.builds and worker.left_at == order.loop:
                    self._builders[worker] = order
                    self._candidates.update(order.selection)

    def _reconsider(self, builder: Worker, given: Order, order: Order) -> None:
        """Players leave a busy builder alone, and send an idle one back to work."""
        workers, idle = self._workers, builder.task is None
        peers = [worker for worker in workers.selected(given) if worker.on_minerals]
        selected = workers.selected(order)
        if builder.on_minerals or not peers or builder not in workers.selected(given):
            del self._builders[builder]
            return
        if builder.constructing and len(order.selection) == 1 and isinstance(order.target, TargetUnit):
            return  # Or they tell it where to gather afterwards.
        misfit = (builder in selected) != idle and not (idle and order.product)
        if misfit and (other := next((worker for worker in peers if (worker in selected) == idle), None)):
            workers.swap(builder, other)
            if idle:
                del self._builders[builder]

    def _pick(self, unit_tag: int, now: int) -> None:
        workers, camera = self._workers, self._alone.pop(unit_tag)
        if workers.knows(unit_tag):
            return
        if camera and not workers.untagged:
            # We missed this worker's birth, which is no reason to miss what it does.
            workers.born(camera, None)
        if workers.untagged:
            self._tag(unit_tag, camera, now)

    def _tag(self, unit_tag: int, near: Place | None, now: int) -> None:
        unlikeliness = partial(self._unlikeliness, self._dates.of(unit_tag, now), near)
        self._workers.tag(min(reversed(self._workers.untagged), key=unlikeliness), unit_tag)

    def _unlikeliness(self, date: Date, near: Place | None, worker: Worker) -> tuple[bool, bool, int, float]:
        """Players pick from the screen: an idle worker first, and one in gas last."""
        far = distance(self._workers.position(worker), near) if near else 0
        off = abs(worker.born_at - date.likeliest) + far * self._rules["loops_per_cell_away"]
        needed = bool(worker.task) + worker.in_gas
        return date.rules_out(worker.born_at), far > self._rules["screen_cells"], needed, off
