"""Drives our emulator directly, with orders by name, for tests of one rule."""

from functools import cache
from itertools import count
from math import inf

from sc2harness.emulator import Emulation, protocol
from sc2harness.model import TargetPoint, TargetUnit
from sc2harness.orders import Order
from sc2harness.tables import constants_for, load_tables

HOME = (50, 50)
BASE = (57, 49.5)
"""The middle of the eight mineral fields."""
MINUTE = 1344
_STARTS = {"Terran": ("CommandCenter", "SCV"), "Protoss": ("Nexus", "Probe"), "Zerg": ("Hatchery", "Drone")}
_EGG_LINK = 9999
_PLAIN = {"unmeasured_delay": 7, "sure_spreads": inf, "pace_per_cell.minerals": 0, "pace_per_cell.gas": 0}


@cache
def _shipped(base_build):
    tables = load_tables()
    table = next(table for table in tables if base_build in table.base_builds)
    return table, constants_for(base_build, table, tables)


@cache
def _named(table, name):
    return [ability for ability in table.abilities.values() if ability.name == name]


class Bench:
    """One player at one base. Steps must come in the order of time; `state` is the latest answer.

    `more` lists further resources, each as a type and a place. `links` has the game's numbers for types,
    where they are not the table's. `rules` replace those of the build. Until an echo, the
    client's delay is 7 loops. Every base yields as if it were laid out as usual.
    """

    def __init__(
        self, race, base_build=76052, workers=12, more=(), links=(), credit=0, took_effect=False, **rules
    ):
        self.table, known = _shipped(base_build)
        self.constants = known.copy()
        self.rules = self.constants.rules
        self.rules.update(_PLAIN | rules)
        self._link_of = {name: link for link, name in self.table.unit_links.items()} | dict(links)
        self._tags, self.places, self.types = count(1), {}, {}
        hall, worker = _STARTS[race]
        self.hall, self.workers = self.new(hall, HOME), [self.new(worker, HOME) for _ in range(workers)]
        self.larvae = [self.new("Larva", HOME) for _ in range(3 * (race == "Zerg"))]
        self.overlords = [self.new("Overlord", HOME)] if race == "Zerg" else []
        units = self._starting(self.types)
        self.fields = [self.new("MineralField", (57, 46 + row)) for row in range(8)]
        self.geyser = self.new("VespeneGeyser", (50, 57))
        self.more = [self.new(*resource) for resource in more]
        resources = self._starting([*self.fields, self.geyser, *self.more])
        self.emulation = Emulation(
            protocol.Setup(
                base_build, 1, race, units, resources, self.table, self.constants, credit, took_effect
            )
        )
        self.loop, self.births, self.upgrades = 0, [], []
        self.see(0, *self.workers, *self.larvae, *self.overlords)
        self._first_bank = self.bank()

    def new(self, unit_type, place=HOME):
        """A tag, of which the emulator is told nothing yet."""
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

    def bank(self, loop=None):
        """Minerals and gas after all that was told, at `loop` or else now."""
        state = self.at(self.loop if loop is None else loop)
        return state.minerals, state.gas

    def spent(self, loop=None):
        """By how much the bank has fallen since the start."""
        return tuple(
            round(first - now, 2) for first, now in zip(self._first_bank, self.bank(loop), strict=True)
        )

    def income(self, start, loops=MINUTE):
        before, after = self.bank(start), self.bank(start + loops)
        return round(after[0] - before[0], 6), round(after[1] - before[1], 6)

    @property
    def reasons(self):
        return [verdict.reason.name for verdict in self.emulation.verdicts]

    def order(self, loop, name, *selection, target=None, repeat=False, queued=False, **more):
        """`target` is a tag, a place or a `TargetData`."""
        named = _named(self.table, name)
        casters = {self.types[tag] for tag in selection}
        ability = next((a for a in named if a.caster in casters), named[0]) if name != "Smart" else None
        if isinstance(target, int):
            target = TargetUnit(target, 0, None, *self.places[target])
        elif isinstance(target, tuple):
            target = TargetPoint(*target)
        pair = ability.pair if ability else (None, None)
        tags = tuple(sorted(selection))
        self.at(loop, Order(loop, 1, 0, *pair, ability, repeat, queued, target, tags, None, **more))

    def see(self, loop, *tags, again=(), camera=None):
        links = tuple(self._link_of[self.types[tag]] for tag in tags)
        self.at(loop, protocol.UnitsSeen(loop, tags, links, again, camera))

    def see_new(self, loop, unit_type, count, camera=None):
        tags = [self.new(unit_type) for _ in range(count)]
        self.see(loop, *tags, camera=camera)
        return tags

    def see_egg(self, loop, tag):
        self.at(loop, protocol.UnitsSeen(loop, (tag,), (_EGG_LINK,), (tag,)))

    def select(self, loop, *tags):
        self.at(loop, protocol.SelectionChanged(loop, 0, tags))

    def deselect(self, loop):
        self.select(loop)

    def gain(self, loop, unit_type):
        tag = self.new(unit_type)
        self.at(loop, protocol.UnitGained(loop, tag, unit_type))
        self.see(loop, tag)
        return tag

    def start(self, loop, unit_type, place):
        tag = self.new(unit_type, place)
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


def _at_rate(per_minute):
    places = ("first", "second", "third")
    return {f"{kind}_per_minute.{place}": per_minute for kind in ("minerals", "gas") for place in places}


def exact(race, **options):
    """The rules alone: every order took effect, there is plenty of both resources, and nothing is mined."""
    return Bench(race, **{"credit": 10_000, "took_effect": True} | _at_rate(0) | options)


def counting(race, **options):
    """The rules alone, where each worker mines 1 in each loop, so that the income counts those at work."""
    return exact(race, **_at_rate(MINUTE) | {"near_field_gain": 0, "opening_trip_loops": 100} | options)


def as_bot(bench):
    """Selects and orders in one loop often enough to be taken for a bot."""
    for loop in range(3):
        bench.select(loop, bench.hall)
        bench.order(loop, "Stop", bench.hall)
    return bench


def miners(bench, *loops):
    """For a `counting` bench, how many are on minerals at each loop."""
    return [bench.income(loop, 1)[0] for loop in loops]


def in_gas(bench, *loops):
    return [bench.income(loop, 1)[1] for loop in loops]


def walk(cells):
    """The loops that a worker needs, with the detours of a usual path."""
    return round(cells * 1.2 / 0.1758)


def has_delay(bench, delay):
    """Whether this is the least gap after which an order is trusted."""

    def trusted(gap):
        for wait in (100, gap):
            bench.order(bench.loop + wait, "BuildRefinery", bench.workers[-1], target=(bench.loop, 9))
        return bench.reasons[-1] == "CLIENT_CHECKED"

    return [trusted(delay - 1), trusted(delay)] == [False, True]
