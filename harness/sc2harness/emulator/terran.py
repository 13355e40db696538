"""Add-ons, lifting and landing, and the Orbital Command's energy."""

from functools import partial

from sc2harness.commands import Order
from sc2harness.emulator.mining import Site
from sc2harness.emulator.race import RaceRules
from sc2harness.emulator.world import Building, distance
from sc2harness.model import TargetPoint, TargetUnit
from sc2harness.unit_types import ADD_ONS

_ADD_ON_OFFSET = 3
"""How many cells east of its building the tracker places an add-on."""

_ORBITAL_ABILITIES = ("MULE", "ScannerSweep", "SupplyDrop")
_DROP_LOOPS = 64


class Terran(RaceRules):
    def begin(self) -> None:
        self._landed: dict[Building, int] = {}

    def ordered(self, order: Order) -> None:
        world, target = self.world, order.target
        if order.name in _ORBITAL_ABILITIES:
            orbitals = [b for b in world.selected(order.selection) if b.unit_type == "OrbitalCommand"]
            depot = world.buildings.get(target.unit_tag) if isinstance(target, TargetUnit) else None
            if order.name == "SupplyDrop" and (depot is None or depot.extra_supply):
                return
            if not world.spend_energy(order, orbitals, world.rules["ability_energy"]):
                world.refusals += 1
            elif order.name == "SupplyDrop" and depot:
                depot.extra_supply = world.rules["supply_per_drop"]
                world.agenda.after(_DROP_LOOPS, world.recount_supply)
            elif order.name == "MULE" and isinstance(target, TargetUnit):
                self._drop_mule(self.mining.site_at(target))
        elif order.name == "ArmNuke" and world.affords(order, world.price_of("Nuke")):
            world.bank.pay(world.price_of("Nuke"))
        elif isinstance(target, TargetPoint) and order.ability:
            if order.name == "Land" or order.ability.kind == "add_on":
                # The tracker does not say where a building lands.
                fliers = (b for b in world.selected(order.selection) if b.flying)
                if flier := world.nearest(target, (b for b in fliers if b.family == order.ability.caster)):
                    flier.x, flier.y = int(target.x), int(target.y)

    def _drop_mule(self, base: Site | None) -> None:
        if base and base.gas_left is None:
            agenda, lands = self.world.agenda, _DROP_LOOPS + self.world.rules["first_trip_loops"]
            agenda.after(lands, partial(self.mining.update, base, mules=1))
            agenda.after(lands + self.world.rules["mule_loops"], partial(self.mining.update, base, mules=-1))

    def _attach(self, add_on: Building) -> None:
        """An add-on is named for its building. That is the one in its place, or the one that just landed."""
        world = self.world
        spot = TargetPoint(add_on.x - _ADD_ON_OFFSET, add_on.y)
        hosts = [
            b for b in world.buildings.values() if add_on.unit_type.startswith(b.family) and b.family not in ADD_ONS and not b.add_on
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
                self.production.plan(host)

    def started(self, building: Building) -> None:
        if building.unit_type in ADD_ONS:
            self._attach(building)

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
        elif building.unit_type == "OrbitalCommand":
            building.energy, building.energy_loop = self.world.rules["starting_energy"], now

    def building_lost(self, building: Building) -> None:
        if building.unit_type in ADD_ONS:
            self._detach(building)
