"""Drives our emulator directly, with orders by name, for tests of one rule."""

from itertools import count

from sc2harness.emulator import Emulation, protocol
from sc2harness.model import TargetPoint, TargetUnit
from sc2harness.orders import Order
from sc2harness.tables import constants_for, load_tables

HOME = (50, 50)
_STARTS = {"Terran": ("CommandCenter", "SCV"), "Protoss": ("Nexus", "Probe"), "Zerg": ("Hatchery", "Drone")}
_EGG_LINK = 9999


class Bench:
    """One player at one base. Steps must come in the order of time; `state` is the latest answer."""

    def __init__(self, race, base_build=76052, **rules):
        tables = load_tables()
        self.table = next(table for table in tables if base_build in table.base_builds)
        known = constants_for(base_build, self.table, tables)
        self.constants = type(known)(known.prices, known.supply, known.loops, known.rules | rules)
        self._tags, self.places, self.types = count(1), {}, {}
        hall, worker = _STARTS[race]
        self.hall, self.workers = self._new(hall, HOME), [self._new(worker, HOME) for _ in range(12)]
        self.larvae = [self._new("Larva", HOME) for _ in range(3 * (race == "Zerg"))]
        self.overlords = [self._new("Overlord", HOME)] if race == "Zerg" else []
        units = self._starting(self.types)
        self.fields = [self._new("MineralField", (57, 46 + row)) for row in range(8)]
        self.geyser = self._new("VespeneGeyser", (50, 57))
        resources = self._starting([*self.fields, self.geyser])
        self.emulation = Emulation(
            protocol.Setup(base_build, 1, race, units, resources, self.table, self.constants)
        )
        self.loop, self.births, self.upgrades = 0, [], []
        self.see(0, *self.workers, *self.larvae, *self.overlords)

    def _new(self, unit_type, place):
        tag = next(self._tags)
        self.types[tag], self.places[tag] = unit_type, place
        return tag

    def _starting(self, tags):
        return tuple(protocol.StartingUnit(tag, self.types[tag], *self.places[tag]) for tag in tags)

    def at(self, loop, *inputs):
        assert loop >= self.loop
        self.loop, self.state = loop, self.emulation.advance(loop, inputs)
        self.births += [(birth.loop, birth.name) for birth in self.state.births]
        self.upgrades += [(done.loop, done.name) for done in self.state.upgrades]
        return self.state

    def born(self, loop, name):
        """Plays to `loop`; the loops at which units of this type have been born."""
        self.at(loop)
        return [at for at, born in self.births if born == name]

    def order(self, loop, name, *selection, target=None, repeat=False, queued=False, **more):
        """`target` is a tag or a place."""
        named = [ability for ability in self.table.abilities.values() if ability.name == name]
        casters = {self.types[tag] for tag in selection}
        ability = next((a for a in named if a.caster in casters), named[0]) if name != "Smart" else None
        if isinstance(target, int):
            target = TargetUnit(target, 0, None, *self.places[target])
        elif target:
            target = TargetPoint(*target)
        pair = ability.pair if ability else (None, None)
        tags = tuple(sorted(selection))
        self.at(loop, Order(loop, 1, 0, *pair, ability, repeat, queued, target, tags, None, **more))

    def see(self, loop, *tags):
        links = {name: link for link, name in self.table.unit_links.items()}
        self.at(loop, protocol.UnitsSeen(loop, tags, tuple(links[self.types[tag]] for tag in tags), ()))

    def see_new(self, loop, unit_type, count):
        self.see(loop, *(self._new(unit_type, HOME) for _ in range(count)))

    def see_egg(self, loop, tag):
        self.at(loop, protocol.UnitsSeen(loop, (tag,), (_EGG_LINK,), (tag,)))

    def deselect(self, loop):
        self.at(loop, protocol.SelectionChanged(loop, 0, ()))

    def gain(self, loop, unit_type):
        tag = self._new(unit_type, HOME)
        self.at(loop, protocol.UnitGained(loop, tag, unit_type))
        self.see(loop, tag)
        return tag

    def start(self, loop, unit_type, place):
        tag = self._new(unit_type, place)
        self.at(loop, protocol.BuildingStarted(loop, tag, unit_type, *place))
        return tag

    def finish(self, loop, tag):
        self.at(loop, protocol.BuildingFinished(loop, tag))

    def building(self, unit_type, place=(44, 44)):
        """A building that stands at once."""
        tag = self.start(self.loop, unit_type, place)
        self.finish(self.loop, tag)
        return tag

    def change(self, loop, tag, unit_type):
        self.at(loop, protocol.BuildingChanged(loop, tag, unit_type))

    def lose(self, loop, tag, unit_type=None, killed=True, finished=True):
        place = self.places.get(tag, HOME)
        self.at(loop, protocol.UnitLost(loop, tag, unit_type or self.types[tag], *place, killed, finished))


def rich(race, **options):
    """With money to spare and no income, so that the bank shows prices exactly."""
    rates = {f"minerals_per_minute.{place}": 0 for place in ("second", "third")}
    return Bench(race, starting_minerals=10_000, **rates, **{"minerals_per_minute.first": 1e-9}, **options)
