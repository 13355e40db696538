"""Which of the emulated workers the player has picked. Nothing but a selection shows a new worker's tag."""

from functools import partial

from sc2harness.clock import LOOPS_PER_MINUTE
from sc2harness.emulator.protocol import Setup, UnitsSeen
from sc2harness.emulator.workers import Worker, Workers
from sc2harness.emulator.world import Place, distance
from sc2harness.model import TargetPoint
from sc2harness.unit_types import WORKERS


class WorkerTags:
    def __init__(self, setup: Setup, workers: Workers) -> None:
        self._workers, self._screen = workers, setup.constants.rules["screen_cells"]
        self._starting = {unit.unit_tag for unit in setup.units if unit.unit_type in WORKERS}
        links = setup.table.unit_links
        self._link = next((link for link, name in links.items() if WORKERS.get(name) == setup.race), None)

    def seen(self, event: UnitsSeen) -> None:
        workers = self._workers
        for tag, link in zip(event.unit_tags, event.unit_links, strict=True):
            if tag in self._starting and event.loop < LOOPS_PER_MINUTE:
                self._link = link  # Surer than the table, and too early for a Drone to be burrowed.
            elif link == self._link and not workers.knows(tag):
                camera = TargetPoint(*event.camera) if event.camera else None
                if camera and not workers.untagged:
                    # We missed this worker's birth, which is no reason to miss what it does.
                    workers.born(camera, None)
                if workers.untagged:
                    workers.tag(min(reversed(workers.untagged), key=partial(self._unlikeliness, camera)), tag)

    def _unlikeliness(self, camera: Place | None, worker: Worker) -> tuple[bool, int, float]:
        """Players pick from the screen: an idle worker first, and one in gas last."""
        far = distance(self._workers.position(worker), camera) if camera else 0
        in_gas = worker.shift is not None and worker.shift.site.gas_left is not None
        return far > self._screen, bool(worker.task) + in_gas, far
