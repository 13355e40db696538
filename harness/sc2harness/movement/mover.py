"""Our emulator of movement. It plays every player's units, and implements `protocol.Emulator`."""

from collections import defaultdict
from collections.abc import Sequence

from sc2harness.emulator import protocol
from sc2harness.movement.combat import Sights
from sc2harness.movement.commands import obey
from sc2harness.movement.kinds import Kind, UnitData, unit_data
from sc2harness.movement.units import Task, Unit
from sc2harness.orders import Order
from sc2harness.unit_types import COCOONS, WORKERS, family

_STEP_LOOPS = 8
"""Units look for enemies this often. An order takes effect on its own loop."""
_CREEP_LOOPS, _CREEP_CELLS = 64, 10
_CREEP_SOURCES = ("Hatchery", "CreepTumor", "NydusCanal")
_SPAWN_CELLS = 7
_SHADE, _SHADE_LOOPS = "AdeptPhaseShift", 155
"""An Adept takes the place of a shade that has lasted this long."""


class Mover:
    declaration = protocol.Declaration(models=("positions",))

    def __init__(self, setup: protocol.Setup, data: UnitData | None = None) -> None:
        self._base_build, self._teams, self._data = setup.base_build, setup.teams or {}, data or unit_data()
        self._units: dict[int, Unit] = {}
        self._upgrades: dict[int, set[str]] = defaultdict(set)
        self._kinds: dict[tuple[int, str], Kind] = {}
        self._shades: dict[Unit, tuple[Unit, int]] = {}
        self._sights: Sights | None = None
        self._loop = 0

    def advance(self, loop: int, inputs: Sequence[protocol.Input]) -> protocol.State:
        for event in inputs:
            self._play(event.loop)
            self._take(event)
        self._play(loop)
        positions = []
        for unit_tag, unit in self._units.items():
            unit.walk(loop)
            place = (unit.carrier or unit).place
            positions.append(protocol.Position(unit_tag, place.real, place.imag, unit.fighting))
            unit.fighting = False
        return protocol.State({}, 0, 0, positions=positions)

    def _play(self, until: int) -> None:
        units = self._units.values()
        for loop in range(self._loop + _STEP_LOOPS, until + 1, _STEP_LOOPS):
            self._loop = loop
            for unit in units:
                if unit.tasks or unit.foe or unit.carrier:
                    unit.walk(loop)
                elif unit.loop < loop:
                    unit.loop = loop
            if loop % _CREEP_LOOPS == 0:
                self._spread_creep()
            self._sights = self._sights or Sights(units)
            self._sights.engage(_STEP_LOOPS)

    def _spread_creep(self) -> None:
        units = self._units.values()
        if runners := [unit for unit in units if unit.kind.creep != 1]:
            sources = [u.place for u in units if u.ready and family(u.unit_type) in _CREEP_SOURCES]
            for unit in runners:
                unit.on_creep = any(abs(unit.place - source) < _CREEP_CELLS for source in sources)

    def _kind(self, player_id: int, unit_type: str) -> Kind:
        if (key := (player_id, unit_type)) not in self._kinds:
            self._kinds[key] = self._data.kind(unit_type, self._base_build, self._upgrades[player_id])
        return self._kinds[key]

    def _take(self, event: protocol.Input) -> None:
        match event:
            case Order():
                obey(event, self._units, self._data)
            case protocol.UnitAppeared():
                self._units[event.unit_tag] = self._noted(self._born(event))
            case protocol.UpgradeDone() if any(event.upgrade == c.upgrade for c in self._data.changes):
                self._upgrades[event.player_id].add(event.upgrade)
                self._kinds.clear()
                for each in self._units.values():
                    each.walk(event.loop)
                    each.kind = self._kind(each.player_id, each.unit_type)
                self._sights = None
            case protocol.UnitChanged() if unit := self._units.get(event.unit_tag):
                self._noted(unit).walk(event.loop)
                if event.unit_type in COCOONS or event.player_id != unit.player_id:
                    unit.stop()
                unit.unit_type, unit.player_id, unit.ready = event.unit_type, event.player_id, event.ready
                unit.team = self._teams.get(unit.player_id, 0)
                unit.kind, unit.foe = self._kind(unit.player_id, unit.unit_type), None
                self._noted(unit)
            case protocol.UnitGone() if unit := self._units.pop(event.unit_tag, None):
                self._remove(self._noted(unit), event.loop)
            case protocol.UnitAnchored() if unit := self._units.get(event.unit_tag):
                unit.place = complex(event.x, event.y)

    def _noted(self, unit: Unit) -> Unit:
        """Has the sights drawn anew, unless the unit is in nobody's, as a larva is."""
        if not unit.kind.hidden or unit.kind.ground or unit.kind.air:
            self._sights = None
        return unit

    def _born(self, event: protocol.UnitAppeared) -> Unit:
        name, player_id, place = event.unit_type, event.player_id, complex(event.x, event.y)
        kind, team = self._kind(player_id, name), self._teams.get(player_id, 0)
        unit = Unit(name, player_id, team, kind, event.ready, place, event.loop)
        creator = self._units.get(event.creator_tag or 0)
        if creator and name == _SHADE:
            creator.walk(event.loop)
            creator.place, self._shades[unit] = place, (creator, event.loop + _SHADE_LOOPS)
        if kind.speed and event.ready and name not in WORKERS:
            if creator and creator.unit_type in ("Egg", "Larva"):
                unit.tasks = creator.tasks[:] or self._rally_near(unit)
            else:
                unit.tasks = creator.rally[:] if creator else self._rally_near(unit)
        return unit

    def _rally_near(self, unit: Unit) -> list[Task]:
        """That of the nearest building, for a unit from an egg or of a build that names no creator."""
        own = [other for other in self._units.values() if other.rally and other.player_id == unit.player_id]
        nearest = min(own, key=lambda other: abs(other.place - unit.place), default=None)
        return nearest.rally[:] if nearest and abs(nearest.place - unit.place) < _SPAWN_CELLS else []

    def _remove(self, unit: Unit, loop: int) -> None:
        unit.walk(loop)
        for other in self._units.values():
            if other.foe is unit or (other.tasks and other.tasks[0].target is unit):
                other.walk(loop)
                other.foe = None
        unit.alive = False
        unit.alight()
        unit.unload()
        adept, due = self._shades.pop(unit, (None, 0))
        if adept and loop >= due:
            adept.walk(loop)
            adept.jump(unit.place)
            adept.tasks = unit.tasks
