"""The MULEs that have been called down, each until its time is up or it is killed.

A load is half a Marine, and MULEs that were called together deliver together. So each load arrives in its own
time, and not as a steady income.
"""

from collections.abc import Container
from dataclasses import dataclass
from functools import partial

from sc2harness.emulator.mining import Mining, Site, cells_to_field
from sc2harness.emulator.protocol import UnitsSeen
from sc2harness.emulator.world import Place, World, distance
from sc2harness.model import Tags, TargetPoint, TargetUnit

DROP_LOOPS = 64
"""How long anything that an Orbital Command calls down takes to land."""

_LOADS = 9
"""What it brings from a near field. From a far one, its time is up before it has delivered the last."""
_THIRDS = (-1, 0, 1)
"""The loop of a load is only roughly known, so a third of it comes early and a third late."""
_DYING_LOOPS = 8
_BASE_CELLS = 12
_REACH_CELLS = 3.2
"""A MULE delivers this far from the middle of a town hall."""
_USUAL_WALK_CELLS = 2.5


@dataclass(slots=True, eq=False)
class _Mule:
    place: Place
    """Its field, or where it stands idle."""
    ends_at: int
    base: Site | None = None
    loads: int = 0
    killed: bool = False


class Mules:
    def __init__(self, world: World, mining: Mining, named_links: Container[int]) -> None:
        self._world, self._agenda, self._rules = world, world.agenda, world.rules
        self._mining, self._named_links = mining, named_links
        self._called: list[_Mule] = []
        """Those whose death has not been told, the oldest first."""
        self._unnamed: set[int] = set()
        """No table has a MULE's number, so any unit of an unnamed type that is selected may be one."""

    def _base(self, target: TargetPoint | TargetUnit) -> Site | None:
        site = self._mining.site_at(target) if isinstance(target, TargetUnit) else None
        return site if site and site.gas_left is None else None

    def call(self, target: TargetPoint | TargetUnit) -> None:
        """One that misses the fields stands idle."""
        ends_at = self._agenda.now + DROP_LOOPS + round(self._rules["mule_loops"])
        self._called.append(mule := _Mule(target, ends_at, self._base(target)))
        if mule.base:
            self._load(mule, DROP_LOOPS)

    def _idle(self) -> list[_Mule]:
        left = self._rules["mule_loops"]
        return [m for m in self._called if not m.base and 0 < m.ends_at - self._agenda.now <= left]

    def seen(self, event: UnitsSeen) -> None:
        if self._called and self._idle():
            links = zip(event.unit_tags, event.unit_links, strict=True)
            self._unnamed.update(tag for tag, link in links if link not in self._named_links)

    def gather(self, selection: Tags, target: TargetUnit) -> None:
        """Of the idle ones, the nearest go to work, as many as may be selected."""
        if self._unnamed and (base := self._base(target)):
            picked = self._unnamed.intersection(selection).difference(self._world.buildings)
            self._unnamed -= picked
            for mule in sorted(self._idle(), key=lambda mule: distance(mule.place, target))[: len(picked)]:
                self._load(mule, self._world.walk_loops(distance(mule.place, target)))
                mule.place, mule.base = target, base

    def lost(self, place: Place) -> None:
        """The tracker tells a MULE whose time is up as killed too, a few loops after that."""
        now = self._agenda.now
        self._called = [mule for mule in self._called if now <= mule.ends_at + _DYING_LOOPS]
        near = (mule for mule in self._called if distance(mule.base or mule.place, place) < _BASE_CELLS)
        if self._called and self._called[0].ends_at <= now:
            del self._called[0]
        elif mule := next(near, None):
            self._called.remove(mule)
            mule.killed = True

    def _walk_loops(self, field: Place) -> float | None:
        """From the field to the nearest town hall, if there is one."""
        world = self._world
        hall = world.nearest_town_hall(field)
        if hall is None:
            return None
        cells = max(0, cells_to_field(hall, field) - _REACH_CELLS)
        if world.position_step > 1:
            cells = max(_USUAL_WALK_CELLS, cells - world.position_step)
        return world.walk_loops(cells)

    def _load(self, mule: _Mule, arrives_in: float) -> None:
        self._agenda.after(arrives_in + self._rules["mule_loading_loops"], partial(self._loaded, mule))

    def _loaded(self, mule: _Mule) -> None:
        agenda, rules, walk = self._agenda, self._rules, self._walk_loops(mule.place)
        if walk is None or not (mule.base and mule.base.fields) or agenda.now + walk >= mule.ends_at:
            return
        spread = rules["mule_spread_loops"] + mule.loads * rules["mule_spread_per_load"]
        for third in _THIRDS:
            agenda.after(walk + third * spread, partial(self._deliver, mule))
        mule.loads += 1
        if mule.loads < _LOADS:
            self._load(mule, 2 * round(walk))

    def _deliver(self, mule: _Mule) -> None:
        if not mule.killed:
            minerals = self._rules["mule_minerals"] / _LOADS / len(_THIRDS)
            self._world.bank.minerals.deliver(self._agenda.now, minerals)
