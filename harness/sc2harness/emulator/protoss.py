"""Chrono boost, power, Warp Gates, Archons and the Mothership."""

from dataclasses import dataclass
from functools import partial

from sc2harness.emulator.hangars import Hangars
from sc2harness.emulator.placement import nearest_free
from sc2harness.emulator.protocol import Finished, UnitLost
from sc2harness.emulator.race import RaceRules
from sc2harness.emulator.world import Building, Place, Request, distance
from sc2harness.model import TargetPoint, TargetUnit
from sc2harness.orders import Order

_TEMPLARS = ("HighTemplar", "DarkTemplar")
_NEXUS_SPELLS = ("StrategicRecall", "BatteryOvercharge", "EnergyRecharge")
_SPEEDS_UP = {"WarpGate": 0, "Nexus": 0.5}
"""How far beyond a Pylon's field each may stand. A Nexus counts at 6.96 cells, and not at 7.11."""

_NEEDS_NO_POWER = ("Nexus", "Pylon", "Assimilator")


@dataclass(slots=True, eq=False)
class _WarpIn:
    product: str
    x: float
    y: float
    order: Order
    gate: Building | None


class Protoss(RaceRules):
    def begin(self) -> None:
        self._boosts: dict[Building, int] = {}
        """For each boosted building, the loop at which the boost ends."""
        self._boosted_by: dict[Building, Building] = {}
        """Where a boost lasts until it is moved: each Nexus's target."""
        self._rests_until: dict[Building, float] = {}
        self._unpowered: set[Building] = set()
        self._cooling: dict[Building, tuple[float, int]] = {}
        """For each Warp Gate, the cooldown that was left at a loop."""
        self._paid_gates: list[Building] = []
        """Gateways on their way to being Warp Gates."""
        self._warping: list[_WarpIn] = []
        self._merged = 0
        self._hangars = Hangars(self.world)
        for building in self.world.buildings.values():
            self.finished(building)

    def ordered(self, order: Order) -> Request | None:
        if order.ability is None:
            return None
        name, target = order.ability.name, order.target
        if name == "ChronoBoost" and isinstance(target, TargetUnit):
            return self._boost(order, target)
        if order.ability.kind == "warp_in" and isinstance(target, TargetPoint | TargetUnit):
            return self._warp_in(order, target)
        if name == "MorphWarpGate" and any(price := self.world.price_of("WarpGate")):
            return Request(order, partial(self._pay_for_gate, order), price)
        if name in _NEXUS_SPELLS:
            nexuses = [b for b in self.world.selected(order.selection) if b.family == "Nexus" and b.finished]
            if not order.repeat:
                return self.world.cast(order, nexuses, self.world.rules["ability_energy"], lambda: None)
        elif name == "MorphMothership" and not order.repeat:
            self._morph_core(order)
        return None

    def _pay_for_gate(self, order: Order) -> bool:
        """Where a Warp Gate has a price, each press pays it for one idle Gateway."""
        for gate in self.world.selected(order.selection):
            if gate.unit_type == "Gateway" and gate.finished and not (gate.queue or gate in self._paid_gates):
                self._paid_gates.append(gate)
                self.world.bank.pay(self.world.price_of("WarpGate"))
                return True
        return False

    def _morph_core(self, order: Order) -> None:
        world = self.world

        def finish() -> None:
            if world.remove("MothershipCore"):
                world.supply_used += world.supply_of("Mothership") - world.supply_of("MothershipCore")
                world.born("Mothership")

        world.bank.pay(world.price_of("Mothership"))
        world.agenda.after(world.loops_of(order), finish)

    def _cooldown(self, gate: Building) -> float:
        left, since = self._cooling.get(gate, (0, 0))
        return left - (self.world.agenda.now - since) * gate.speed

    def _pace(self, building: Building) -> None:
        world = self.world
        boosted = self._boosts.get(building, 0) > world.agenda.now or building in self._boosted_by.values()
        speed = 0 if building in self._unpowered else world.rules["chrono_speed"] if boosted else 1
        if speed != building.speed:
            self._cooling[building] = self._cooldown(building), world.agenda.now
            self.production.set_speed(building, speed)

    def _boost(self, order: Order, target: TargetUnit) -> Request | None:
        world = self.world
        building = world.buildings.get(target.unit_tag)
        nexuses = [b for b in world.selected(order.selection) if b.family == "Nexus" and b.finished]
        if building is None or not nexuses:
            return None
        if loops := round(world.rules["chrono_loops"]):

            def boost() -> None:
                self._boosts[building] = world.agenda.now + loops
                world.agenda.after(loops, partial(self._pace, building))
                self._pace(building)

            self._pace(building)
            return world.cast(order, nexuses, world.rules["chrono_energy"], boost)
        if building not in self._boosted_by.values():
            # The nearest Nexus whose cooldown is over moves its boost.
            nexus = min(
                nexuses, key=lambda n: (self._rests_until.get(n, 0) > order.loop, distance(n, building))
            )
            self._rests_until[nexus] = order.loop + world.rules["chrono_cooldown"]
            left = self._boosted_by.get(nexus, nexus)
            self._boosted_by[nexus] = building
            self._pace(left)
        self._pace(building)
        return None

    def _warp_in(self, order: Order, place: TargetPoint | TargetUnit) -> Request:
        world, product = self.world, order.product or ""
        rules, price, supply = world.rules, world.price_of(product), world.supply_of(product)
        gates = [
            b
            for b in world.selected(order.selection)
            if b.unit_type == "WarpGate" and b not in self._unpowered
        ]

        def grant() -> bool:
            if gate := min(gates, key=lambda gate: max(0, self._cooldown(gate)), default=None):
                self._cooling[gate] = rules[f"warp_cooldown.{product}"], order.loop
            world.bank.pay(price)
            world.supply_used += supply
            at = self._fit(product, place, self._warping) or complex(place.x, place.y)
            self._warping.append(unit := _WarpIn(product, at.real, at.imag, order, gate))
            loops = rules["slow_warp_in_loops" if self._is_slow(place) else "warp_in_loops"]
            world.agenda.at(order.loop + round(loops), partial(self._arrive, unit))
            return True

        return Request(order, grant, price, supply, lambda: any(self._cooldown(gate) <= 0 for gate in gates))

    def _radius(self, product: str) -> float:
        rules = self.world.rules
        return rules.get(f"warp_in_spacing.{product}", rules["warp_in_spacing"])

    def _fit(self, product: str, place: Place, units: list[_WarpIn]) -> complex | None:
        """The game moves a warp-in off the units that it would overlap, by up to about its radius."""
        others = [(complex(unit.x, unit.y), self._radius(unit.product)) for unit in units]
        return nearest_free(complex(place.x, place.y), self._radius(product), others)

    def in_the_way(self, product: str, place: Place, since: int) -> bool:
        """Whether a warp-in that began after `since` leaves no room for the product at this place."""
        if self._fit(product, place, self._warping) is not None:
            return False
        return (
            self._fit(product, place, [unit for unit in self._warping if unit.order.loop <= since])
            is not None
        )

    def withdraw(self, order: Order) -> bool:
        unit = next((unit for unit in self._warping if unit.order is order), None)
        if unit:
            self._end_warp_in(unit, refund=True)
        return unit is not None

    def _end_warp_in(self, unit: _WarpIn, refund: bool) -> None:
        """One that is refunded, as when its power field goes, also leaves its gate ready."""
        world = self.world
        self._warping.remove(unit)
        world.free_supply(world.supply_of(unit.product))
        if refund:
            world.bank.refund(world.price_of(unit.product))
            if unit.gate:
                self._cooling.pop(unit.gate, None)

    def arriving(self, unit_type: str) -> int:
        return sum(unit.product == unit_type for unit in self._warping)

    def _is_slow(self, place: Place) -> bool:
        """A Pylon is slow unless its field covers a Nexus, even an unfinished one, or a Warp Gate.

        Outside every Pylon's field there is a Warp Prism's, which is fast. Players seldom open one over a
        slow Pylon, and we cannot tell when they do.
        """
        if not self.world.rules["slow_pylons"]:
            return False
        buildings, reach = self.world.buildings.values(), self.world.rules["pylon_radius"]
        pylons = [b for b in buildings if b.family == "Pylon" and b.finished and distance(b, place) <= reach]
        # These stand on the middle of a cell, and the tracker rounds down.
        return bool(pylons) and all(
            distance(pylon, TargetPoint(b.x + 0.5, b.y + 0.5)) > reach + _SPEEDS_UP[b.unit_type]
            for b in buildings
            if b.unit_type in _SPEEDS_UP
            for pylon in pylons
        )

    def _arrive(self, unit: _WarpIn) -> None:
        if unit in self._warping:
            self._warping.remove(unit)
            self.world.born(unit.product)

    def _check_power(self) -> None:
        buildings = self.world.buildings.values()
        pylons = [b for b in buildings if b.family == "Pylon" and b.finished]
        reach = self.world.rules["pylon_radius"] + 1
        self._unpowered = {
            b
            for b in buildings
            if b.family not in _NEEDS_NO_POWER and not any(distance(b, p) <= reach for p in pylons)
        }
        for building in buildings:
            self._pace(building)

    def trained(self, product: str) -> None:
        if product == "Carrier":
            self._hangars.carrier_born()

    def interceptor_lost(self) -> None:
        self._hangars.interceptor_lost()

    def finished(self, building: Building) -> None:
        world = self.world
        if building.family == "Nexus":
            building.energy, building.energy_loop = world.rules["starting_energy"], world.agenda.now
            if not world.rules["chrono_loops"]:
                self._boosted_by[building] = building
                self._pace(building)
        elif building.family == "Pylon" and self._unpowered:
            self._check_power()

    def changed(self, building: Building, old_type: str) -> None:
        if building.unit_type == "WarpGate":
            self.production.clear(building)
            if self._paid_gates:
                # We may have paid for another of those that were selected.
                self._paid_gates.remove(building if building in self._paid_gates else self._paid_gates[0])
            else:
                self.world.bank.pay(self.world.price_of("WarpGate"))

    def building_lost(self, building: Building, killed: bool) -> None:
        if building.family == "Pylon":
            self._check_power()
        elif left := self._boosted_by.pop(building, None):
            self._pace(left)

    def unit_lost(self, event: UnitLost) -> bool:
        world = self.world
        if not event.finished and event.unit_type == "Archon":
            self._unmerge()
            return True
        if not event.finished:
            warping = [unit for unit in self._warping if unit.product == event.unit_type]
            if warping:
                self._end_warp_in(min(warping, key=lambda unit: distance(unit, event)), not event.killed)
            return True
        if event.unit_type == "Carrier":
            self._hangars.carrier_lost()
        elif event.unit_type in _TEMPLARS and not event.killed:
            # How long templars walk before they merge cannot be known, but they die as their Archon appears.
            self._merged += 1
            if self._merged % 2 == 0:
                world.supply_used += world.supply_of("Archon")
                world.born("Archon")
        return False

    def _unmerge(self) -> None:
        """The templars of an Archon that is killed as it forms die too, and are told of first."""
        world, birth = self.world, Finished(self.world.agenda.now, "Archon")
        if birth in world.births:
            world.births.remove(birth)
            world.remove("Archon")
            world.made["Archon"] -= 1
            world.free_supply(world.supply_of("Archon"))
