"""The MULEs that are at work, each until its time is up or it is killed."""

from dataclasses import dataclass
from functools import partial

from sc2harness.emulator.mining import Mining, Site
from sc2harness.emulator.world import Place, World, distance

DROP_LOOPS = 64
"""How long anything that an Orbital Command calls down takes to land."""

_BASE_CELLS = 12


@dataclass(slots=True, eq=False)
class _Mule:
    base: Site
    called_at: int
    yielding: bool = False


class Mules:
    def __init__(self, world: World, mining: Mining) -> None:
        self._agenda, self._rules, self._mining = world.agenda, world.rules, mining
        self._alive: list[_Mule] = []

    def call(self, base: Site) -> None:
        self._alive.append(mule := _Mule(base, self._agenda.now))
        first_load = DROP_LOOPS + self._rules["first_trip_loops"]
        self._agenda.after(first_load, partial(self._start, mule))
        self._agenda.after(first_load + self._rules["mule_loops"], partial(self._end, mule))

    def lost(self, place: Place) -> None:
        """The tracker tells a MULE whose time is up as killed too. That one's last load is still to count."""
        if any(self._agenda.now - mule.called_at > self._rules["mule_loops"] for mule in self._alive):
            return
        if mule := next((mule for mule in self._alive if distance(mule.base, place) < _BASE_CELLS), None):
            self._end(mule)

    def _start(self, mule: _Mule) -> None:
        if mule in self._alive:
            mule.yielding = True
            self._mining.update(mule.base, mules=1)

    def _end(self, mule: _Mule) -> None:
        if mule in self._alive:
            self._alive.remove(mule)
            self._mining.update(mule.base, mules=-mule.yielding)
