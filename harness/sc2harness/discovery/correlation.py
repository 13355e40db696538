"""Which commands came before which effects, at the right place and with the right unit selected."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from operator import attrgetter
from typing import TypeAlias

from sc2harness.fit.effects import Effect
from sc2harness.model import TargetPoint, TargetUnit
from sc2harness.orders import Order
from sc2harness.tables.model import Pair
from sc2harness.truth import Truth
from sc2harness.unit_types import family, is_building

Outcome: TypeAlias = tuple[str, str]
"""An effect's kind and product."""

LAGS = {
    "larva": (0, 1),
    "warp_in": (0, 1),
    "cancel": (0, 1),
    "morph": (0, 24),
    "mode": (0, 80),
    "spawn": (0, 80),
    "build": (0, 1600),
    "add_on": (0, 800),
    "train": (160, 3200),
    "building_morph": (100, 2400),
    "research": (400, 6000),
}
"""The least and the most loops from a command to its effect."""

DELAYED = ("train", "building_morph", "research")
"""The kinds whose start the tracker does not show, so that the lag is their duration."""

_WALK_LOOPS = 1200
_BOOST_LOOPS = 480
_UNORDERED = ("Larva", "InvisibleTargetDummy", "Broodling", "BroodlingEscort", "Interceptor")
_GATEWAY_UNITS = ("Zealot", "Stalker", "Sentry", "Adept", "HighTemplar", "DarkTemplar")
_LOOP = attrgetter("loop")


@dataclass(slots=True)
class Correlation:
    """Between one pair and one outcome."""

    commands: int = 0
    """First commands that the outcome followed."""
    effects: int = 0
    """Effects that the pair preceded."""
    lags: Counter[int] = field(default_factory=Counter)
    plain_lags: Counter[int] = field(default_factory=Counter)
    """Those of `lags` during which nothing was cast on the building, as a chrono boost is."""
    actors: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Correlation") -> None:
        self.commands += other.commands
        self.effects += other.effects
        self.lags.update(other.lags)
        self.plain_lags.update(other.plain_lags)
        self.actors += other.actors


class _Orders:
    """One player's linked orders, indexed by what could tie them to an effect."""

    def __init__(self, orders: list[Order], actor_tags: set[int], building_tags: set[int]) -> None:
        self.all = orders
        self.by_actor: dict[int, list[Order]] = defaultdict(list)
        self.by_cell: dict[tuple[int, int], list[Order]] = defaultdict(list)
        self.to_buildings: list[Order] = []
        self.cast_on: dict[int, list[int]] = defaultdict(list)
        for order in orders:
            if isinstance(order.target, TargetUnit) and not building_tags.isdisjoint(order.selection):
                self.cast_on[order.target.unit_tag].append(order.loop)
            for tag in actor_tags.intersection(order.selection):
                self.by_actor[tag].append(order)
            if isinstance(order.target, TargetPoint | TargetUnit):
                self.by_cell[int(order.target.x), int(order.target.y)].append(order)
            elif order.target is None and not building_tags.isdisjoint(order.selection):
                self.to_buildings.append(order)

    def before(self, effect: Effect, slack: int) -> Iterator[Order]:
        least, most = LAGS[effect.kind]
        lands = effect.kind == "mode" and ("Flying to" in effect.product or "Uprooted to" in effect.product)
        if lands or effect.product == "Archon":
            most = _WALK_LOOPS

        def within(orders: list[Order], most: int = most) -> list[Order]:
            start = bisect_left(orders, effect.loop - most, key=_LOOP)
            return orders[start : bisect_right(orders, effect.loop - least, key=_LOOP)]

        def around(x: int, y: int, cells: int) -> Iterator[Order]:
            above = cells + slack + 1
            for cell in product(range(x - cells, x + above), range(y - cells, y + above)):
                yield from within(self.by_cell.get(cell, []))

        if effect.kind == "research":
            yield from within(self.to_buildings)
        elif effect.kind == "spawn":
            # A caster may have to walk into range of a target; without one it casts at once.
            yield from (order for order in within(self.all) if order.target or effect.loop - order.loop <= 2)
        elif effect.kind == "add_on":
            yield from around(effect.x - 3, effect.y, 1)
            yield from within(self.to_buildings, 1)
        elif effect.kind in ("build", "warp_in"):
            yield from around(effect.x, effect.y, 1 if effect.kind == "build" else 2)
        for tag in effect.actor_tags:
            orders = within(self.by_actor.get(tag, []))
            aimed = lands or effect.product.endswith("LiberatorAG")
            yield from (order for order in orders if (order.target is not None) == aimed)

    def undisturbed(self, order: Order, effect: Effect) -> bool:
        casts = (loop for tag in effect.actor_tags or order.selection for loop in self.cast_on.get(tag, ()))
        return not any(order.loop - _BOOST_LOOPS <= loop <= effect.loop for loop in casts)


def correlate(
    orders: list[Order], effects: list[Effect], truth: Truth, slack: int
) -> dict[tuple[Pair, Outcome], Correlation]:
    actor_tags = {tag for effect in effects for tag in effect.actor_tags}
    building_tags = {unit.unit_tag for unit in truth.units if is_building(unit.types[0][1])}
    linked = [order for order in orders if order.link is not None]
    indexes = {
        player_id: _Orders([o for o in linked if o.player_id == player_id], actor_tags, building_tags)
        for player_id in {order.player_id for order in linked}
    }
    # In some patches this research also speeds up Gateways.
    warp_gates = {done.player_id: done.loop for done in truth.upgrades if done.upgrade == "WarpGateResearch"}
    found: dict[tuple[Pair, Outcome], Correlation] = defaultdict(Correlation)
    followed: dict[tuple[Pair, Outcome], set[int]] = defaultdict(set)
    for effect in effects:
        if effect.player_id not in indexes or effect.product in _UNORDERED:
            continue
        lags: dict[tuple[Pair, Outcome], set[int]] = defaultdict(set)
        plain: set[tuple[tuple[Pair, Outcome], int]] = set()
        researched = effect.loop > warp_gates.get(effect.player_id, effect.loop)
        timed = effect.kind in DELAYED and not (researched and effect.product in _GATEWAY_UNITS)
        for order in indexes[effect.player_id].before(effect, slack):
            key = (order.link or 0, order.index or 0), (effect.kind, effect.product)
            lags[key].add(effect.loop - order.loop)
            if timed and indexes[effect.player_id].undisturbed(order, effect):
                plain.add((key, effect.loop - order.loop))
            if not order.repeat:
                followed[key].add(id(order))
        actors = [unit for tag in effect.actor_tags if (unit := truth.unit(tag, effect.loop))]
        for key, seen in lags.items():
            found[key].effects += 1
            found[key].actors.update({family(unit.type_at(effect.loop - 1)) for unit in actors})
            if effect.kind in DELAYED:
                found[key].lags.update(seen)
        for key, lag in plain:
            found[key].plain_lags[lag] += 1
    for key, commands in followed.items():
        found[key].commands = len(commands)
    return dict(found)
