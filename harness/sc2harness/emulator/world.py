"""The state of one emulated player, which all the rules share."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from math import hypot
from typing import Protocol

from sc2harness.emulator.agenda import Agenda
from sc2harness.emulator.bank import Bank, Price
from sc2harness.emulator.protocol import Finished, Setup
from sc2harness.errors import EmulatorError
from sc2harness.model import Tags, TargetPoint, TargetUnit, position_step
from sc2harness.orders import Order
from sc2harness.tables.model import Kind
from sc2harness.unit_types import COUNTED, DEPOTS, TOWN_HALLS, base_type, family, is_building

_UNKNOWN_PRICE = (0, 0)
"""What no table prices is free, and so shows as a bank error."""


class Place(Protocol):
    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...


def distance(a: Place, b: Place) -> float:
    return hypot(a.x - b.x, a.y - b.y)


@dataclass(slots=True, eq=False)
class Request:
    """An order that the game may refuse, with what it needs. Nothing comes of it until it is granted."""

    order: Order
    grant: Callable[[], bool]
    """Carries it out, whatever the bank holds. False where nothing that is selected can."""
    price: Price = (0, 0)
    supply: float = 0
    """What must be free at once. An item in a queue waits for its supply instead."""
    ready: Callable[[], bool] | None = None
    """Whether a caster has the energy, or a Warp Gate has cooled down."""


@dataclass(slots=True, eq=False)
class Job:
    """One item in a building's queue."""

    kind: Kind
    product: str
    price: Price
    supply: float
    loops_left: float
    order: Order
    building_tag: int
    running_since: int | None = None
    started: int | None = None
    ended: int | None = None
    finished: bool = False
    cancelled: bool = False
    """By an order. An item also leaves its queue when the building can no longer make it."""
    boosted: bool = False
    on_finish: Callable[[], None] | None = None


@dataclass(slots=True, eq=False)
class Building:
    unit_tag: int
    unit_type: str
    x: float
    y: float
    finished: bool
    family: str = field(init=False)
    queue: list[Job] = field(default_factory=list)
    speed: float = 1
    plan: int = 0
    """Counts the changes to the queue, so that a finish that was planned before one is ignored."""
    add_on: "Building | None" = None
    rally: TargetPoint | TargetUnit | None = None
    """Where new workers go."""
    energy: float = 0
    energy_loop: int = 0
    extra_supply: float = 0

    def __post_init__(self) -> None:
        self.become(self.unit_type)

    def become(self, unit_type: str) -> None:
        self.unit_type, self.family = unit_type, family(unit_type)

    @property
    def flying(self) -> bool:
        return self.unit_type.endswith("Flying")

    @property
    def is_town_hall(self) -> bool:
        return self.finished and self.unit_type in TOWN_HALLS

    def has(self, add_on: str) -> bool:
        return self.add_on is not None and self.add_on.finished and self.add_on.unit_type.endswith(add_on)


class World:
    def __init__(self, setup: Setup) -> None:
        self.constants = setup.constants
        self.rules = setup.constants.rules
        self.position_step = position_step(setup.base_build)
        self.agenda = Agenda()
        self.bank = Bank(self.agenda, self.rules["starting_minerals"])
        self.buildings = {
            unit.unit_tag: Building(unit.unit_tag, unit.unit_type, unit.x, unit.y, finished=True)
            for unit in setup.units
            if is_building(unit.unit_type)
        }
        self.units = Counter(unit.unit_type for unit in setup.units if unit.unit_type in COUNTED)
        self.supply_used = sum(self.supply_of(name) * count for name, count in self.units.items())
        self.made: Counter[str] = Counter()
        self.births: list[Finished] = []
        self.upgrades: list[Finished] = []
        self.researched: set[str] = set()
        self.jobs: list[Job] = []
        """Everything that was ever put into a queue."""
        self.ended: dict[int, int] = {}
        """By tag, the loop at which a unit or building was lost, or an egg hatched."""
        self.cocooned_overlords = 0
        self.on_supply: Callable[[], None] = lambda: None
        """Called when there may be room for more."""
        self._building_supply = 0.0
        self.recount_supply()

    def price_of(self, product: str) -> Price:
        return self.constants.prices.get(product) or self.constants.prices.get(
            base_type(product), _UNKNOWN_PRICE
        )

    def supply_of(self, product: str) -> float:
        return self.constants.supply.get(base_type(product), 0)

    def loops_of(self, order: Order) -> int:
        loops = self.constants.loops.get(order.name or "") or (order.ability and order.ability.loops)
        if not loops:
            raise EmulatorError(f"no ability table says how long {order.name} takes")
        return loops

    def selected(self, selection: Tags) -> list[Building]:
        return [self.buildings[tag] for tag in selection if tag in self.buildings]

    def nearest(self, place: Place, buildings: Iterable[Building]) -> Building | None:
        return min(buildings, key=lambda building: distance(building, place), default=None)

    def nearest_town_hall(self, place: Place) -> Building | None:
        halls = [b for b in self.buildings.values() if b.unit_type in TOWN_HALLS and b.finished]
        return self.nearest(place, halls)

    def walk_loops(self, cells: float) -> float:
        """What a worker or a MULE needs, with the detours of a usual path."""
        return cells * self.rules["detour"] / self.rules["worker_speed"]

    def recount_supply(self) -> None:
        depot = self.rules["supply_per_depot"]
        total = 0.0
        for building in self.buildings.values():
            if building.finished and building.family in DEPOTS:
                total += depot + building.extra_supply
            elif building.finished and building.family in TOWN_HALLS:
                # A Zerg player's starting cap includes the Overlord.
                total += self.rules[f"starting_supply_cap.{building.family}"]
                total -= depot if building.family == "Hatchery" else 0
        self._building_supply = total
        self.on_supply()

    @property
    def supply_cap(self) -> float:
        overlords = self.units.get("Overlord", 0) + self.units.get("Overseer", 0) + self.cocooned_overlords
        made = self._building_supply + overlords * self.rules["supply_per_depot"]
        return made if made <= (limit := self.rules["max_supply"]) else limit

    def has_room(self, supply: float) -> bool:
        return supply <= 0 or self.supply_used + supply <= self.supply_cap

    def free_supply(self, supply: float) -> None:
        self.supply_used -= supply
        self.on_supply()

    def born(self, product: str, count: int = 1) -> None:
        name = base_type(product)
        if name in COUNTED:
            self.units[name] += count
            self.made[name] += count
            self.births += [Finished(self.agenda.now, name)] * count
            if name == "Overlord":
                self.on_supply()

    def remove(self, name: str) -> bool:
        """Takes one unit out of the count, if we have one."""
        present = self.units.get(name, 0) > 0
        if present:
            self.units[name] -= 1
        return present

    def cast(
        self, order: Order, casters: list[Building], cost: float, effect: Callable[[], None]
    ) -> Request | None:
        """An ability that costs energy. The caster that has the most pays."""
        now = self.agenda.now
        for caster in casters:
            gained = (now - caster.energy_loop) * self.rules["energy_per_loop"]
            caster.energy, caster.energy_loop = min(caster.energy + gained, self.rules["max_energy"]), now

        def grant() -> bool:
            richest = max(casters, key=lambda caster: caster.energy)
            richest.energy = max(0, richest.energy - cost)
            effect()
            return True

        return (
            Request(order, grant, ready=lambda: any(c.energy >= cost for c in casters)) if casters else None
        )
