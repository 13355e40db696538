"""Eggs and morphs. One order makes one egg or one cocoon."""

from dataclasses import dataclass
from functools import partial

from sc2harness.emulator.larvae import Larvae
from sc2harness.emulator.protocol import UnitLost
from sc2harness.emulator.race import RaceRules
from sc2harness.emulator.world import Building, Request
from sc2harness.model import Target, TargetUnit
from sc2harness.orders import Order
from sc2harness.unit_types import COCOONS, NO_WORKER_BUILDINGS, base_type

PER_EGG = {"Zergling": 2}
_HATCHING_LOOPS = 32


@dataclass(slots=True, eq=False, kw_only=True)
class Morph(Request):
    """Its `supply` is what the product takes beyond its source."""

    product: str
    source: str
    loops: int
    laid: bool = False
    cancelled_at: int | None = None

    @property
    def from_larva(self) -> bool:
        return self.source == "Larva"


@dataclass(slots=True, eq=False)
class Egg:
    morph: Morph
    unit_tag: int
    hatchery: Building | None
    confirmed: bool = False
    """Whether the tag is known to be this egg's, and not that of another selected unit."""
    rally: Target | None = None


class Zerg(RaceRules):
    def begin(self) -> None:
        self.eggs: dict[int, Egg] = {}
        self._cancelled: set[int] = set()
        self._larvae = Larvae(self.world)
        larvae = sum(unit.unit_type == "Larva" for unit in self.setup.units)
        for building in self.world.buildings.values():
            if building.family == "Hatchery":
                self._larvae.add_hatchery(building, larvae)

    def larvae(self) -> int:
        return sum(self._larvae.stock.values())

    def started(self, building: Building) -> None:
        if building.family not in NO_WORKER_BUILDINGS:
            self.world.free_supply(self.world.supply_of("Drone"))

    def finished(self, building: Building) -> None:
        if building.family == "Hatchery":
            self._larvae.add_hatchery(building, 1)

    def building_lost(self, building: Building, killed: bool) -> None:
        self._larvae.stock.pop(building, None)
        if not (building.finished or killed or building.family in NO_WORKER_BUILDINGS):
            # It was cancelled, and the Drone comes back out.
            self.world.supply_used += self.world.supply_of("Drone")

    def ordered(self, order: Order) -> Request | None:
        ability, target = order.ability, order.target
        if ability and ability.kind in ("larva", "morph"):
            return self._morph(order)
        if (name := order.name) == "InjectLarva" and isinstance(target, TargetUnit):
            if hatchery := self.world.buildings.get(target.unit_tag):
                self._larvae.inject(hatchery)
        elif name in ("CancelEgg", "CancelEggSlot", "CancelMorph"):
            self._cancel(order)
        elif target and name == "Smart" and self.eggs:
            for egg in filter(None, map(self.eggs.get, order.selection)):
                if not order.queued or egg.rally is None or isinstance(target, TargetUnit):
                    egg.rally = target
        return None

    def arriving(self, unit_type: str) -> int:
        soon = self.world.agenda.now + _HATCHING_LOOPS
        morphs = (egg.morph for egg in self.eggs.values() if egg.morph.product == unit_type)
        return sum(morph.order.loop + morph.loops <= soon for morph in morphs) * PER_EGG.get(unit_type, 1)

    def free_units(self, order: Order) -> list[int]:
        """The selected units that are not, and were not, eggs."""
        return [tag for tag in order.selection if tag not in self.eggs and tag not in self._cancelled]

    def _morph(self, order: Order) -> Morph:
        assert order.ability and order.product
        world, product = self.world, order.product
        source = "Larva" if order.ability.kind == "larva" else order.ability.caster or ""
        supply = world.supply_of(product) * PER_EGG.get(product, 1) - world.supply_of(source)

        def grant() -> bool:
            if free := self.free_units(order):
                self.lay(morph, free[0])
            return morph.laid

        price, loops = world.price_of(product), world.loops_of(order)
        morph = Morph(order, grant, price, supply, product=product, source=source, loops=loops)
        return morph

    def lay(self, morph: Morph, unit_tag: int) -> Egg:
        world = self.world
        world.cocooned_overlords += world.remove(morph.source) and morph.source == "Overlord"
        morph.laid = True
        world.bank.pay(morph.price)
        world.supply_used += morph.supply
        self.eggs[unit_tag] = egg = Egg(morph, unit_tag, self._larvae.take() if morph.from_larva else None)
        world.agenda.at(morph.order.loop + morph.loops, partial(self._hatch, egg))
        return egg

    def _end(self, egg: Egg) -> None:
        del self.eggs[egg.unit_tag]
        if egg.morph.source == "Overlord":
            self.world.cocooned_overlords = max(0, self.world.cocooned_overlords - 1)

    def _refund(self, morph: Morph) -> None:
        """Cancelled or killed, an egg returns all of its price, and a cocoon as much as a building would."""
        self.world.bank.refund(morph.price, 1 if morph.from_larva else self.world.rules["building_refund"])

    def _undo(self, egg: Egg) -> None:
        world, morph = self.world, egg.morph
        self._end(egg)
        if not morph.from_larva and morph.source:
            world.units[morph.source] += 1
        world.free_supply(morph.supply)

    def take_back(self, egg: Egg) -> None:
        """It was never laid."""
        self.world.bank.refund(egg.morph.price)
        self._undo(egg)
        egg.morph.laid = False
        self._larvae.put_back(egg.hatchery)

    def retag(self, egg: Egg, unit_tag: int) -> None:
        del self.eggs[egg.unit_tag]
        egg.unit_tag, egg.confirmed, self.eggs[unit_tag] = unit_tag, True, egg

    def _hatch(self, egg: Egg) -> None:
        if self.eggs.get(egg.unit_tag) is not egg:
            return
        self._end(egg)
        product = egg.morph.product
        if egg.morph.from_larva:
            self.world.ended[egg.unit_tag] = self.world.agenda.now
        if base_type(product) == egg.morph.source:
            self.world.units[egg.morph.source] += 1
        else:
            self.world.born(product, PER_EGG.get(product, 1))
        if product == "Drone" and egg.hatchery:
            self.workers.born(egg.hatchery, egg.rally or egg.hatchery.rally)

    def _cancel(self, order: Order) -> None:
        """CancelMorph takes every selected cocoon. The others take the last egg, or else a Baneling."""
        selected = list(filter(None, map(self.eggs.get, order.selection)))
        if order.name == "CancelMorph":
            eggs = [egg for egg in selected if not egg.morph.from_larva]
        else:
            banelings = [egg for egg in selected if egg.morph.product == "Baneling"]
            eggs = ([egg for egg in selected if egg.morph.from_larva] or banelings)[-1:]
        for egg in eggs:
            self._refund(egg.morph)
            self._undo(egg)
            egg.morph.cancelled_at = order.loop
            if egg.morph.from_larva:
                self._cancelled.add(egg.unit_tag)

    def unit_lost(self, event: UnitLost) -> bool:
        if event.unit_type not in COCOONS:
            return False
        alike = (egg for egg in self.eggs.values() if egg.morph.from_larva == (event.unit_type == "Egg"))
        if egg := self.eggs.get(event.unit_tag) or next((egg for egg in alike if not egg.confirmed), None):
            self._end(egg)
            self._refund(egg.morph)
            self.world.free_supply(egg.morph.supply + self.world.supply_of(egg.morph.source))
        return True
