"""Income, from how many workers are at each base and geyser."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import partial
from math import hypot
from operator import attrgetter
from statistics import fmean

from sc2harness.clock import LOOPS_PER_MINUTE
from sc2harness.emulator.obstacles import LARGE, is_beside, sidestep, way_to_field
from sc2harness.emulator.protocol import StartingUnit
from sc2harness.emulator.world import Building, Place, World, distance
from sc2harness.model import TargetPoint, TargetUnit
from sc2harness.unit_types import is_mineral_field

_BASE_CELLS = 6
"""Each field of a group lies within this distance of another."""

_HALF_FIELDS, _HALVES_CELLS = 4, 12
"""Some maps part a base in two. Groups of up to so many fields, up to so far apart, are one base."""

_HOME_CELLS = 9
"""A town hall nearer than this to a base's fields, or to a geyser, is in its usual place."""

_UNUSUAL_CELLS = 1
"""Maps differ by less than this in the way from a town hall to its resources."""

_PLACES = ("first", "second", "third")


@dataclass(slots=True, eq=False)
class Site:
    """The mineral fields of one base, or one geyser."""

    x: float
    y: float
    richness: float
    fields: int = 1
    places: tuple[Place, ...] = ()
    """The middle of each field that it began with."""
    gas_left: float | None = None
    building: Building | None = None
    workers: int = 0
    hall_at: tuple[float, float] | None = None
    haul: float = 0
    """The share of the usual yield that is left after the way to the nearest town hall."""
    pace: float = 1
    """How much quicker a worker's trip is than usual, by the map's layout and what stands in the way."""
    per_loop: float = 0
    since: int = 0

    @property
    def has_gas(self) -> bool:
        """Whether a worker can gather gas here now."""
        return bool(self.building and self.building.finished and self.gas_left and self.gas_left > 0)


def cells_to_field(hall: Building, field: Place) -> float:
    way = way_to_field(hall, field)
    return hypot(way.real, way.imag)


def _groups(fields: list[StartingUnit]) -> list[list[StartingUnit]]:
    left = {unit.unit_tag: unit for unit in fields}
    by_x = sorted(fields, key=attrgetter("x"))
    xs = [unit.x for unit in by_x]
    groups = []
    while left:
        group = [left.popitem()[1]]
        for unit in group:
            for other in by_x[bisect_left(xs, unit.x - _BASE_CELLS) : bisect_right(xs, unit.x + _BASE_CELLS)]:
                if other.unit_tag in left and distance(unit, other) <= _BASE_CELLS:
                    group.append(left.pop(other.unit_tag))
        groups.append(group)
    return groups[::-1]


def _are_halves(one: list[StartingUnit], other: list[StartingUnit]) -> bool:
    small = max(len(one), len(other)) <= _HALF_FIELDS
    return small and any(distance(a, b) <= _HALVES_CELLS for a in one for b in other)


def _bases(fields: list[StartingUnit]) -> list[list[StartingUnit]]:
    bases: list[list[StartingUnit]] = []
    for group in _groups(fields):
        if half := next((base for base in bases if _are_halves(base, group)), None):
            half += group
        else:
            bases.append(group)
    return bases


class Mining:
    def __init__(self, world: World, resources: tuple[StartingUnit, ...]) -> None:
        self._world = world
        rules = world.rules
        self._mineral_rates = [rules[f"minerals_per_minute.{place}"] for place in _PLACES]
        self._gas_rates = [rules[f"gas_per_minute.{place}"] for place in _PLACES]
        self._fields: dict[tuple[int, int], Site] = {}
        self._geysers: dict[tuple[int, int], Site] = {}
        self._by_tag: dict[int, Site] = {}
        self.bases: list[Site] = []
        self._near: dict[tuple[float, float], Site | None] = {}
        self._worked: dict[Site, None] = {}
        for fields in _bases([unit for unit in resources if is_mineral_field(unit.unit_type)]):
            richness = fmean(rules["rich_minerals"] if "Rich" in unit.unit_type else 1 for unit in fields)
            base = Site(fmean(u.x for u in fields), fmean(u.y for u in fields), richness, len(fields))
            base.places = tuple(TargetPoint(unit.x, unit.y + 0.5) for unit in fields)
            self.bases.append(base)
            for unit in fields:
                self._fields[unit.x, unit.y] = self._by_tag[unit.unit_tag] = base
        for unit in resources:
            if not is_mineral_field(unit.unit_type):
                richness = rules["rich_gas"] if "Rich" in unit.unit_type else 1
                self._geysers[unit.x, unit.y] = Site(
                    unit.x, unit.y, richness, gas_left=rules["gas_per_geyser"]
                )
        self.geysers = list(self._geysers.values())

    def site_at(self, place: Place) -> Site | None:
        step = self._world.position_step
        cell = int(place.x) // step * step, int(place.y) // step * step
        field, geyser = self._fields.get(cell), self._geysers.get(cell)
        # A coarse cell can hold both. A field is 2 wide and a geyser 3, so their middles differ.
        return (field or geyser) if isinstance(place, TargetUnit) and place.x % 1 == 0 else (geyser or field)

    def base_near(self, place: Place) -> Site | None:
        if (point := (place.x, place.y)) not in self._near:
            left = (base for base in self.bases if base.fields)
            self._near[point] = min(left, key=lambda base: distance(base, place), default=None)
        return self._near[point]

    def field_ran_out(self, unit_tag: int) -> None:
        if base := self._by_tag.pop(unit_tag, None):
            base.fields -= 1
            self._near.clear()
            self.update(base)

    def town_halls_changed(self) -> None:
        for site in self._worked:
            self._measure(site)
            self.update(site)

    def building_changed(self, building: Building) -> None:
        """One that has come or gone may stand in a mineral line."""
        if building.family not in LARGE:
            return
        for site in self._worked:
            if site.places and site.hall_at and is_beside(building, site.hall_at):
                hall = self._world.nearest_town_hall(site)
                if hall and (pace := self._pace(site, hall)) != site.pace:
                    site.pace = pace
                    self.update(site)

    def _measure(self, site: Site) -> None:
        hall = self._world.nearest_town_hall(site)
        if (place := (hall.x, hall.y) if hall else None) == site.hall_at:
            return
        site.hall_at, site.haul = place, self._haul(site, hall) if hall else 0
        if hall:
            site.pace = self._pace(site, hall)

    def _pace(self, site: Site, hall: Building) -> float:
        if self._world.position_step > 1:
            return 1
        if site.gas_left is None:
            resource, cells = "minerals", fmean([cells_to_field(hall, field) for field in site.places])
        else:
            resource, cells = "gas", distance(hall, site)
        rules = self._world.rules
        further = max(-_UNUSUAL_CELLS, min(cells - rules[f"usual_cells.{resource}"], _UNUSUAL_CELLS))
        per_cell = rules[f"pace_per_cell.{resource}"]
        # A long haul is timed with the detours of a usual path.
        in_line = site.places and site.haul == 1
        aside = sidestep(hall, site.places, self._world.buildings.values()) if in_line else 0
        return (1 - further * per_cell) / (1 + aside * rules["way_round_cells"] * per_cell)

    def _haul(self, site: Site, hall: Building) -> float:
        world = self._world
        further = distance(hall, site) - _HOME_CELLS - (world.position_step - 1)
        if further <= 0:
            return 1
        trips_per_loop = self._mineral_rates[0] / (5 * LOOPS_PER_MINUTE)
        return 1 / (1 + trips_per_loop * 2 * world.walk_loops(further))

    def gathered(self, site: Site) -> float:
        """What its workers bring in per loop."""
        rules = self._world.rules
        if site.gas_left is None:
            first, second, third = self._mineral_rates
        elif site.has_gas:
            first, second, third = self._gas_rates
        else:
            return 0
        # A source serves one worker at a time, so the third takes up what the first two leave.
        third += (first + second) * (1 - site.pace)
        first, second = first * site.pace, second * site.pace
        # Workers on a long haul spend less of their time at the source, so more of them fit.
        workers = site.workers * site.haul
        per_minute, waiting = 0.0, workers
        for rate in (first, second, min(second, third)):
            if waiting > 0:
                per_minute += rate * min(waiting, site.fields)
                waiting -= site.fields
        if site.gas_left is None and site.haul == 1 and workers < 2 * site.fields:
            # Workers go to the near fields first, and those yield more than the far ones.
            pairing, taken = divmod(workers, site.fields)
            gain = rules["near_field_gain"] * (second if pairing else first)
            per_minute += gain * taken * (1 - taken / site.fields)
        return per_minute * site.richness / LOOPS_PER_MINUTE

    def update(self, site: Site, workers: int = 0) -> None:
        """Take note of workers that come or go, or of any other change at the site."""
        world, now = self._world, self._world.agenda.now
        if site not in self._worked:
            self._worked[site] = None
            self._measure(site)
        site.workers += workers
        if site.gas_left is not None:
            site.gas_left -= site.per_loop * (now - site.since)
        account = world.bank.minerals if site.gas_left is None else world.bank.gas
        before, site.per_loop, site.since = site.per_loop, self.gathered(site), now
        account.earn(now, max(0, account.per_loop + site.per_loop - before))
        if site.gas_left and site.per_loop != before and site.per_loop:
            world.agenda.after(site.gas_left / site.per_loop + 1, partial(self.update, site))
