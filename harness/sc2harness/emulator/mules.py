"""The MULEs that are at work, each until its time is up or it is killed.

A load is half a Marine, and MULEs that were called together deliver together. So each load arrives in its own
time, and not as a steady income.
"""

from dataclasses import dataclass
from functools import partial

from sc2harness.emulator.mining import Site, cells_to_field
from sc2harness.emulator.world import Place, World, distance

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
    base: Site
    field: Place
    ends_at: int
    loads: int = 0
    killed: bool = False


class Mules:
    def __init__(self, world: World) -> None:
        self._world, self._agenda, self._rules = world, world.agenda, world.rules
        self._called: list[_Mule] = []
        """Those whose death has not been told, the oldest first."""

    def call(self, base: Site, field: Place) -> None:
        ends_at = self._agenda.now + DROP_LOOPS + round(self._rules["mule_loops"])
        self._called.append(mule := _Mule(base, field, ends_at))
        self._load(mule, DROP_LOOPS)

    def lost(self, place: Place) -> None:
        """The tracker tells a MULE whose time is up as killed too, a few loops after that."""
        now = self._agenda.now
        self._called = [mule for mule in self._called if now <= mule.ends_at + _DYING_LOOPS]
        if self._called and self._called[0].ends_at <= now:
            del self._called[0]
        elif mule := next((mule for mule in self._called if distance(mule.base, place) < _BASE_CELLS), None):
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
        agenda, rules, walk = self._agenda, self._rules, self._walk_loops(mule.field)
        if walk is None or not mule.base.fields or agenda.now + walk >= mule.ends_at:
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
