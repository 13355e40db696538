"""How each (link, index) is used: how often, by what, and at what."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache

from sc2harness.model import SelectionDelta, TargetData, TargetPoint
from sc2harness.orders import Order
from sc2harness.selections.tracker import Step
from sc2harness.tables.history import by_hand
from sc2harness.tables.model import Ability, Aim, Pair
from sc2harness.truth import Truth
from sc2harness.unit_types import (
    ADD_ONS,
    BUILDINGS,
    COUNTED,
    PRODUCTION_BUILDINGS,
    family,
    is_building,
    is_geyser,
    is_mineral_field,
)

NEARLY_ALL = 0.9
_FEW, _MANY = 3, 20
_STRAY = 0.5
_CLASSES = ("any unit", "any building", "any producer", "any add-on")


@dataclass(slots=True)
class Usage:
    """`casters` and `targets` count labels over the `sampled` commands; one command can have several."""

    example: tuple[str, int]
    """A game and a loop at which the pair was given."""
    commands: int = 0
    first_commands: int = 0
    sampled: int = 0
    games: int = 1
    casters: Counter[str] = field(default_factory=Counter)
    targets: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Usage") -> None:
        self.commands += other.commands
        self.first_commands += other.first_commands
        self.sampled += other.sampled
        self.games += other.games
        self.casters += other.casters
        self.targets += other.targets

    def caster_share(self, label: str) -> float:
        return self.casters[label] / self.sampled if self.sampled else 0

    def target_share(self, *labels: str) -> float:
        return sum(self.targets[label] for label in labels) / self.sampled if self.sampled else 0

    def main_casters(self) -> list[tuple[str, int]]:
        """The three families that were most often selected, and how often."""
        families = [(name, count) for name, count in self.casters.items() if name not in _CLASSES]
        return sorted(families, key=lambda entry: (-entry[1], entry[0]))[:3]

    @property
    def caster(self) -> str | None:
        """The one family that is nearly always selected."""
        return next(
            (name for name, _ in self.main_casters()[:1] if self.caster_share(name) >= NEARLY_ALL), None
        )

    @property
    def aim(self) -> Aim | None:
        if self.sampled >= _FEW and self.target_share("own building") >= NEARLY_ALL:
            return "own building"
        aims: tuple[Aim, ...] = ("none", "data", "point", "unit")
        sole = next((aim for aim in aims if self.targets[aim] == self.sampled), None)
        if self.sampled and sole:
            return sole
        return "point or unit" if self.target_share("point", "unit") >= NEARLY_ALL else None

    def contradicts(self, ability: Ability) -> bool:
        """Whether the pair is mostly given without the entry's caster, or with another sort of target."""
        if not self.sampled:
            return False
        known = by_hand("signatures")
        exclusive = ability.caster and ability.name not in known["shared"]
        casters = (ability.caster or "", *known["stands_in"].get(ability.caster, ()))
        if exclusive and sum(map(self.caster_share, casters)) < _STRAY:
            return True
        # Bots give add-ons no target; people do.
        if ability.target is None or ability.kind == "add_on" or ability.name in known["autocast"]:
            return False
        if ability.name in known["point_or_unit"]:
            return self.target_share("point", "unit") < _STRAY
        if self.aim == "own building" and ability.target in ("point", "point or unit"):
            return True
        # Only many commands show that an ability takes a point but never a unit, or the reverse.
        exact = ability.target in ("none", "data") or (ability.support >= _MANY and not ability.product)
        labels = (ability.target,) if exact and ability.target != "point or unit" else ("point", "unit")
        return self.target_share(*labels) < _STRAY


def made_at(section: str, product: str) -> str | None:
    """The building that `section` of the signatures gives for a unit or an upgrade."""
    places: dict[str, list[str]] = by_hand("signatures")[section]
    return next((at for at, names in places.items() if any(fnmatchcase(product, n) for n in names)), None)


@cache
def _caster_labels(unit_type: str) -> tuple[str, ...]:
    name = family(unit_type)
    if not is_building(unit_type):
        return name, "any unit"
    if name in ADD_ONS:
        return name, "any building", "any add-on"
    return (name, "any building", "any producer") if name in PRODUCTION_BUILDINGS else (name, "any building")


def _target_labels(order: Order, truth: Truth) -> tuple[str, ...]:
    """Empty for a unit of one's own that the tracker lacks, as it may in a resumed game."""
    target = order.target
    if target is None:
        return ("none",)
    if isinstance(target, TargetPoint | TargetData):
        return ("point",) if isinstance(target, TargetPoint) else ("data",)
    unit = truth.unit(target.unit_tag, order.loop)
    name = unit.type_at(order.loop) if unit else ""
    if not target.player_id:
        return "unit", "minerals" if is_mineral_field(name) else "geyser" if is_geyser(name) else "neutral"
    if target.player_id != order.player_id:
        return "unit", "enemy"
    if not unit:
        return ()
    return "unit", "own building" if is_building(name) else "own unit", f"own {family(name)}"


def orders_by_pair(orders: list[Order]) -> dict[Pair, list[Order]]:
    grouped = defaultdict(list)
    for order in orders:
        if order.link is not None and order.index is not None:
            grouped[order.link, order.index].append(order)
    return grouped


def read_usage(file: str, grouped: dict[Pair, list[Order]], truth: Truth, sample: int) -> dict[Pair, Usage]:
    """Looks at about `sample` first commands of each pair, spread over the game."""
    usages = {}
    for pair, orders in grouped.items():
        # A repeat goes to whatever is selected by then, so only first commands show the caster.
        first = [order for order in orders if not order.repeat]
        usages[pair] = usage = Usage((file, orders[0].loop), len(orders), len(first))
        for order in first[:: len(first) // sample + 1]:
            before = order.loop - 1
            types = {unit.type_at(before) for tag in order.selection if (unit := truth.unit(tag, before))}
            if types and (targets := _target_labels(order, truth)):
                usage.sampled += 1
                usage.casters.update({label for name in types for label in _caster_labels(name)})
                usage.targets.update(targets)
    return usages


def read_unit_links(steps: list[Step], truth: Truth) -> dict[int, str]:
    """The game's number for each type of unit or building, learnt from those that never changed type."""
    unit_links = {}
    for step in steps:
        event = step.event
        if type(event) is SelectionDelta and event.unit_links and event.unit_links[0] not in unit_links:
            unit = truth.unit(event.unit_tags[0], event.loop)
            if unit and len(unit.types) == 1 and len(set(event.unit_links)) == 1:
                unit_links[event.unit_links[0]] = unit.types[0][1]
    return {
        link: name
        for link, name in unit_links.items()
        if name in COUNTED or name in BUILDINGS or name == "Larva"
    }
