"""Which of the emulated workers the player has picked. Nothing but a selection shows a new worker's tag."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log1p

from sc2harness.clock import LOOPS_PER_MINUTE
from sc2harness.emulator.protocol import BuildingStarted, Setup, UnitLost, UnitsSeen
from sc2harness.emulator.workers import Worker, Workers
from sc2harness.emulator.world import Place, distance
from sc2harness.inference.tag_dates import Date, TagDates
from sc2harness.model import TargetPoint
from sc2harness.orders import Order
from sc2harness.unit_types import WORKERS

_NEWBORN_LOOPS = 20
_FURTHEST_SCREENS = 2
"""Beyond this a worker was picked with a key, and the camera says nothing."""


@dataclass(frozen=True, slots=True)
class _Sighting:
    loop: int
    """When the tag first showed itself."""
    date: Date
    near: Place | None


class WorkerTags:
    def __init__(self, setup: Setup, workers: Workers, ended: dict[int, int]) -> None:
        rules = setup.constants.rules
        self._workers, self._screen_cells = workers, rules["screen_cells"]
        self._weights = [rules[f"misfit.{name}"] for name in ("ruled_out", "age", "screen", "busy", "gas")]
        self._dates = TagDates(setup, ended)
        self._starting = {unit.unit_tag for unit in setup.units if unit.unit_type in WORKERS}
        links = setup.table.unit_links
        self._link = next((link for link, name in links.items() if WORKERS.get(name) == setup.race), None)
        self._alone: dict[int, _Sighting] = {}
        """Workers that were selected on their own. They may be the enemy's until they take an order."""
        self._loose: dict[int, _Sighting] = {}
        """Tags that have a worker and have taken no order, so that another worker would do as well."""

    def started(self, event: BuildingStarted) -> None:
        self._dates.started(event)

    def lost(self, event: UnitLost) -> None:
        """Call this before the loss is carried out."""
        tag = event.unit_tag
        self._dates.showed(tag, event.loop)
        if event.unit_type in WORKERS and not self._workers.knows(tag):
            self._tag(tag, self._sighting(tag, event.loop, event))
        self._alone.pop(tag, None)
        self._loose.pop(tag, None)

    def seen(self, event: UnitsSeen) -> None:
        if event.unit_tags:
            self._dates.showed(max(event.unit_tags), event.loop)
        if event.loop >= LOOPS_PER_MINUTE and self._link not in event.unit_links:
            return
        new = []
        for tag, link in zip(event.unit_tags, event.unit_links, strict=True):
            if tag in self._starting and event.loop < LOOPS_PER_MINUTE:
                self._link = link  # Surer than the table, and too early for a Drone to be burrowed.
            elif link == self._link and not self._workers.knows(tag):
                camera = TargetPoint(*event.camera) if event.camera else None
                self._alone[tag] = self._sighting(tag, event.loop, camera)
                new.append(tag)
        if new and len(event.unit_tags) > 1:
            self._pick(new)

    def ordered(self, order: Order) -> None:
        """Call this before the order is carried out."""
        if self._alone and not self._alone.keys().isdisjoint(order.selection):
            self._pick([tag for tag in order.selection if tag in self._alone])
        if self._loose and not self._loose.keys().isdisjoint(order.selection):
            for tag in order.selection:
                self._loose.pop(tag, None)

    def _sighting(self, unit_tag: int, now: int, near: Place | None) -> _Sighting:
        first = self._alone[unit_tag].loop if unit_tag in self._alone else now
        return _Sighting(first, self._dates.of(unit_tag, first), near)

    def _pick(self, unit_tags: list[int]) -> None:
        for tag in dict.fromkeys(unit_tags):
            sighting = self._alone.pop(tag)
            if sighting.near and not self._workers.untagged:
                # We missed this worker's birth, which is no reason to miss what it does.
                self._workers.born(sighting.near, None)
            self._tag(tag, sighting)

    def _tag(self, unit_tag: int, sighting: _Sighting) -> None:
        workers, misfit = self._workers, self._misfit(sighting)
        if not workers.untagged:
            return
        worker = min(reversed(workers.untagged), key=misfit)
        if self._loose:
            # An earlier tag gives up its worker if the two then fit better together.
            rival = min(self._loose, key=lambda tag: misfit(workers.of(tag)))
            held, rivals_misfit = workers.of(rival), self._misfit(self._loose[rival])
            if (gain := misfit(worker) - misfit(held)) > 0:
                instead = min(workers.untagged, key=rivals_misfit)
                if rivals_misfit(instead) - rivals_misfit(held) < gain:
                    workers.swap(held, instead)
                    worker = held
        workers.tag(worker, unit_tag)
        self._loose[unit_tag] = sighting

    def _misfit(self, sighting: _Sighting) -> Callable[[Worker], float]:
        """Players pick from the screen, and rather a new or idle worker than one that gathers gas."""
        date, near, position = sighting.date, sighting.near, self._workers.position
        screen_cells, (ruled_out, age, screen, busy, gas) = self._screen_cells, self._weights

        def misfit(worker: Worker) -> float:
            born, screens = worker.born_at, distance(position(worker), near) / screen_cells if near else 0
            return (
                log1p(abs(born - date.likeliest) / date.spread)
                + (0 if date.earliest <= born <= date.latest else ruled_out)
                + age * log1p(abs(sighting.loop - born) / _NEWBORN_LOOPS)
                + screen * (screens if screens < _FURTHEST_SCREENS else _FURTHEST_SCREENS)
                + (busy if worker.task else 0)
                + (gas if worker.shift and worker.shift.site.has_gas else 0)
            )

        return misfit
