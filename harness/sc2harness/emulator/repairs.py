"""What SCVs spend on repairs. One mends a whole unit in its build time, for a share of its price."""

from sc2harness.emulator.production import MORPHS_FROM
from sc2harness.emulator.protocol import Setup, UnitsSeen
from sc2harness.emulator.workers import Worker
from sc2harness.emulator.world import World
from sc2harness.model import TargetUnit
from sc2harness.unit_types import base_type


class Repairs:
    def __init__(self, setup: Setup, world: World) -> None:
        self._world, self._names = world, setup.table.unit_links
        self._first_links: dict[int, int] = {}
        """A table has no number for a mode, such as sieged, so a unit is known by how it was first seen."""
        self._paid_until: dict[Worker, float] = {}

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

    def pay(self, workers: list[Worker], patient: TargetUnit) -> None:
        """The damage is unknown, so each order is charged for the same time."""
        world, parts = self._world, self._parts(patient)
        rules, times, now = world.rules, world.constants.loops, world.agenda.now
        loops = sum(times.get(verb + part, 0) for part in parts for verb in ("Train", "Build", "Morph"))
        if not loops:
            return
        until, work = now + rules["repair_loops"], 0.0
        for worker in workers:
            work += until - max(now, self._paid_until.get(worker, 0))
            self._paid_until[worker] = until
        share = rules["repair_price"] * min(1, work / loops)
        minerals, gas = map(sum, zip(*map(world.price_of, parts), strict=True))
        held_minerals, held_gas = world.bank.balances()
        world.bank.pay_late((min(minerals * share, held_minerals), min(gas * share, held_gas)))
