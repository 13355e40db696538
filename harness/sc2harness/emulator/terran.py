"""Add-ons, lifting and landing, the Orbital Command's energy, and nukes."""

from functools import partial

from sc2harness.emulator.mules import DROP_LOOPS, Mules
from sc2harness.emulator.protocol import UnitLost, UnitsSeen
from sc2harness.emulator.race import RaceRules
from sc2harness.emulator.repairs import Repairs
from sc2harness.emulator.workers import GATHERS
from sc2harness.emulator.world import Building, Request, distance
from sc2harness.model import TargetPoint, TargetUnit
from sc2harness.orders import Order
from sc2harness.unit_types import ADD_ONS

_ADD_ON_OFFSET = 3
"""How many cells east of its building the tracker places an add-on."""

_ORBITAL_ABILITIES = ("MULE", "ScannerSweep", "SupplyDrop")
_FLIGHT = ("Land", "Smart", "Move", "Stop")


class Terran(RaceRules):
    def begin(self) -> None:
        self._landed: dict[Building, int] = {}
        self._mules = Mules(self.world, self.mining, self.setup.table.unit_links)
        self._landing: set[Building] = set()
        self._supplied: set[Building] = set()
        self._planned: dict[Building, Order] = {}
        self._arming_until: dict[Building, float] = {}
        self._repairs = Repairs(self.setup, self.world, self.workers)

    def seen(self, event: UnitsSeen) -> None:
        self._repairs.seen(event)
        self._mules.seen(event)

    def ordered(self, order: Order) -> Request | None:
        world, name, target = self.world, order.name, order.target
        self._repairs.ordered(order)
        if name in _ORBITAL_ABILITIES:
            orbitals = [b for b in world.selected(order.selection) if b.unit_type == "OrbitalCommand"]
            depot = world.buildings.get(target.unit_tag) if isinstance(target, TargetUnit) else None
            if name != "SupplyDrop" or (depot and depot not in self._supplied):
                return world.cast(
                    order, orbitals, world.rules["ability_energy"], partial(self._call_down, order, depot)
                )
        elif name == "ArmNuke":
            return Request(order, partial(self._arm, order), world.price_of("Nuke"))
        elif order.ability and order.ability.kind == "add_on":
            return Request(order, partial(self._plan_add_on, order), world.price_of(order.product or ""))
        elif name in _FLIGHT and not world.buildings.keys().isdisjoint(order.selection):
            self._fly(order)
        elif name in GATHERS and isinstance(target, TargetUnit):
            self._mules.gather(order.selection, target)
        return None

    def _arm(self, order: Order) -> bool:
        """One Academy for each press. No table names the launch, so one that has finished counts as empty."""
        world = self.world
        for academy in world.selected(order.selection):
            idle = academy.finished and self._arming_until.get(academy, 0) <= order.loop
            if idle and academy.family == "GhostAcademy":
                self._arming_until[academy] = order.loop + world.rules["nuke_loops"]
                world.bank.pay(world.price_of("Nuke"))
                return True
        return False

    def _fly(self, order: Order) -> None:
        fliers = [b for b in self.world.selected(order.selection) if b.flying]
        if order.name == "Land" and order.ability and isinstance(order.target, TargetPoint):
            fliers = self._send([b for b in fliers if b.family == order.ability.caster], order.target)
        if not order.queued:
            for flier in fliers:
                self._drop_plan(flier)

    def _send(self, fliers: list[Building], target: TargetPoint) -> list[Building]:
        """The tracker does not say where a building lands, so the order must."""
        flier = self.world.nearest(target, [b for b in fliers if b not in self._landing] or fliers)
        if flier is None:
            return []
        flier.x, flier.y = int(target.x), int(target.y)
        self._landing.add(flier)
        return [flier]

    def _plan_add_on(self, order: Order) -> bool:
        """An add-on is paid for at once, even if its building has yet to fly there."""
        assert order.ability and order.product
        world, target = self.world, order.target
        hosts = [
            b for b in world.selected(order.selection) if b.family == order.ability.caster and b.finished
        ]
        hosts = [b for b in hosts if not b.add_on and not b.queue]
        hosts = [b for b in hosts if b not in self._planned] or (hosts if not order.repeat else [])
        if not hosts:
            return False
        host = (world.nearest(target, hosts) if isinstance(target, TargetPoint) else None) or hosts[0]
        if host.flying and isinstance(target, TargetPoint):
            self._send([host], target)
        self._drop_plan(host)
        self._planned[host] = order
        world.bank.pay(world.price_of(order.product))
        world.agenda.after(
            world.rules["add_on_patience_loops"],
            lambda: self._drop_plan(host) if self._planned.get(host) is order else None,
        )
        return True

    def _drop_plan(self, host: Building) -> None:
        if order := self._planned.pop(host, None):
            self.world.bank.refund(self.world.price_of(order.product or ""))

    def _call_down(self, order: Order, depot: Building | None) -> None:
        if order.name == "SupplyDrop" and depot:
            self._supplied.add(depot)
            self.world.agenda.after(DROP_LOOPS, partial(self._supplies_land, depot))
        elif order.name == "MULE" and isinstance(order.target, TargetPoint | TargetUnit):
            self._mules.call(order.target)

    def _supplies_land(self, depot: Building) -> None:
        depot.extra_supply = self.world.rules["supply_per_drop"]
        self.world.recount_supply()

    def _attach(self, add_on: Building) -> None:
        """An add-on is named for its building. That is the one in its place, or the one that just landed."""
        world = self.world
        spot = TargetPoint(add_on.x - _ADD_ON_OFFSET, add_on.y)
        hosts = [
            b
            for b in world.buildings.values()
            if add_on.unit_type.startswith(b.family) and b.family not in ADD_ONS and not b.add_on
        ]
        host = min(
            hosts,
            key=lambda b: (distance(b, spot) > 1.5, b.flying, -self._landed.get(b, -1), distance(b, spot)),
            default=None,
        )
        if host:
            host.x, host.y, host.add_on = spot.x, spot.y, add_on
            self.production.plan(host)

    def _detach(self, add_on: Building) -> None:
        for host in self.world.buildings.values():
            if host.add_on is add_on:
                host.add_on = None
                self.production.add_on_lost(host)

    def started(self, building: Building) -> None:
        if building.unit_type in ADD_ONS:
            self._attach(building)
            hosts = (host for host, order in self._planned.items() if order.product == building.unit_type)
            if host := self.world.nearest(building, hosts):
                del self._planned[host]
            else:
                self.world.bank.pay(self.world.price_of(building.unit_type))

    def finished(self, building: Building) -> None:
        for host in self.world.buildings.values():
            if host.add_on is building:
                self.production.plan(host)

    def changed(self, building: Building, old_type: str) -> None:
        now = self.world.agenda.now
        if building.unit_type in ADD_ONS:
            self._detach(building)
            self._attach(building)
        elif building.flying:
            building.add_on = None
            self.production.clear(building)
        elif old_type.endswith("Flying"):
            self._landed[building] = now
            self._landing.discard(building)
        elif building.unit_type == "OrbitalCommand":
            building.energy, building.energy_loop = self.world.rules["starting_energy"], now

    def unit_lost(self, event: UnitLost) -> bool:
        if event.unit_type == "MULE":
            self._mules.lost(event)
        return False

    def building_lost(self, building: Building, killed: bool) -> None:
        if building.unit_type in ADD_ONS:
            self._detach(building)
