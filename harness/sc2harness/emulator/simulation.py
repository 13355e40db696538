"""Hands each input to the rules that it concerns."""

from collections.abc import Callable, Sequence
from typing import Any

from sc2harness.clock import SAMPLE_LOOPS
from sc2harness.emulator import protocol
from sc2harness.emulator.bank import Price
from sc2harness.emulator.cancels import CANCELS, SlotClicks
from sc2harness.emulator.construction import Construction
from sc2harness.emulator.mining import Mining
from sc2harness.emulator.production import MORPHS_FROM, Production
from sc2harness.emulator.protoss import Protoss
from sc2harness.emulator.terran import Terran
from sc2harness.emulator.workers import Workers
from sc2harness.emulator.world import Building, Request, World
from sc2harness.emulator.zerg import Zerg
from sc2harness.model import TargetPoint, TargetUnit
from sc2harness.orders import Order
from sc2harness.unit_types import COUNTED, SALVAGEABLE, TOWN_HALLS, WORKERS, base_type

_RACES = {"Terran": Terran, "Protoss": Protoss, "Zerg": Zerg}
_RALLIES = ("Smart", "RallyWorkers")


class Simulation:
    """One player's economy and production, given orders that all took effect."""

    def __init__(self, setup: protocol.Setup) -> None:
        self._world = world = World(setup)
        world.bank.minerals.granted += setup.credit
        world.bank.gas.granted += setup.credit
        self._mining = Mining(world, setup.resources)
        self._workers = Workers(world, self._mining, setup)
        self._construction = Construction(world, self._mining, self._workers, setup.race)
        self._production = Production(world, self._trained)
        self._slot_clicks = SlotClicks()
        self._race = _RACES[setup.race](setup, world, self._mining, self._workers, self._production)
        self._handlers: dict[type, Callable[[Any], None]] = {
            Order: self._ordered,
            protocol.UnitsSeen: self._seen,
            protocol.SelectionChanged: self._selected,
            protocol.BuildingStarted: self._started,
            protocol.BuildingFinished: self._finished,
            protocol.BuildingChanged: self._changed,
            protocol.UnitLost: self._lost,
            protocol.UnitGained: self._gained,
            protocol.InterceptorLost: lambda _: self._race.interceptor_lost(),
            protocol.MoneyTraded: self._traded,
        }

    def advance(self, loop: int, inputs: Sequence[protocol.Input]) -> protocol.State:
        world, agenda, handlers = self._world, self._world.agenda, self._handlers
        sample = None
        for event in inputs:
            if (now := event.loop) == loop and sample is None:
                sample = self._sample(loop)
            agenda.run_to(now)
            handlers[type(event)](event)
        (minerals, gas), supply = sample or self._sample(loop)
        births, upgrades, world.births, world.upgrades = world.births, world.upgrades, [], []
        return protocol.State(
            dict(world.units),
            minerals,
            gas,
            *(supply or (world.supply_used, world.supply_cap)),
            births,
            upgrades,
            overdrafts=world.bank.overdrafts,
            larvae=self._race.larvae(),
        )

    def _sample(self, loop: int) -> tuple[Price, tuple[float, float] | None]:
        """Plays up to the loop's orders, before which the game reads the bank.

        A regular sample has the supply from earlier still, without that loop's births and deaths.
        """
        world, supply = self._world, None
        if (loop == 1 or loop % SAMPLE_LOOPS == 0) and world.agenda.now < loop:
            world.agenda.run_to(loop - 1)
            supply = world.supply_used, world.supply_cap
        world.agenda.run_to(loop)
        return world.bank.balances(), supply

    def _ordered(self, order: Order) -> None:
        if request := self._take(order):
            request.grant()

    def _take(self, order: Order) -> Request | None:
        """Carries out what the game never refuses, and returns anything else."""
        if ability := order.ability:
            kind = ability.kind
            if kind == "build" and ability.caster in WORKERS:
                return self._construction.request(order)
            if kind in ("train", "research") or (kind == "building_morph" and ability.product in MORPHS_FROM):
                return self._production.request(order)
        if (name := order.name) in CANCELS:
            if not self._slot_clicks.is_second(order):
                self._production.cancel(order, CANCELS[name])
        elif name:
            self._workers.ordered(order)
            if name in _RALLIES and not self._world.buildings.keys().isdisjoint(order.selection):
                self._rally(order)
        return self._race.ordered(order)

    def _rally(self, order: Order) -> None:
        target = order.target
        if not isinstance(target, TargetPoint | TargetUnit):
            return
        for hall in self._world.selected(order.selection):
            resource = isinstance(target, TargetUnit) and self._mining.site_at(target)
            # A Hatchery has a second rally point, for its army, which any other right-click sets.
            army = hall.family == "Hatchery" and order.name == "Smart" and not resource
            if hall.family in TOWN_HALLS and not army and (resource or not order.queued):
                hall.rally = target

    def _trained(self, product: str, building: Building) -> None:
        if product in WORKERS:
            self._workers.born(building, building.rally)
        self._race.trained(product)

    def _selected(self, event: protocol.SelectionChanged) -> None:
        """No rule depends on it."""

    def _seen(self, event: protocol.UnitsSeen) -> None:
        self._race.seen(event)

    def _started(self, event: protocol.BuildingStarted) -> None:
        building = Building(event.unit_tag, event.unit_type, event.x, event.y, finished=False)
        self._world.buildings[event.unit_tag] = building
        self._construction.started(building)
        self._race.started(building)
        self._mining.building_changed(building)

    def _finished(self, event: protocol.BuildingFinished) -> None:
        if building := self._world.buildings.get(event.unit_tag):
            building.finished = True
            self._construction.ended(building)
            self._race.finished(building)
            self._recount(building)

    def _changed(self, event: protocol.BuildingChanged) -> None:
        if building := self._world.buildings.get(event.unit_tag):
            old_type = building.unit_type
            building.become(event.unit_type)
            if MORPHS_FROM.get(event.unit_type) == old_type:
                self._production.morphed(building)
            self._race.changed(building, old_type)
            if building.family in TOWN_HALLS:
                self._mining.town_halls_changed()
            self._mining.building_changed(building)

    def _recount(self, building: Building) -> None:
        if building.family in TOWN_HALLS:
            self._mining.town_halls_changed()
        self._world.recount_supply()

    def _lost(self, event: protocol.UnitLost) -> None:
        world, name = self._world, base_type(event.unit_type)
        world.ended[event.unit_tag] = event.loop
        if building := world.buildings.pop(event.unit_tag, None):
            # It was cancelled, or salvaged.
            if not event.killed and (not event.finished or building.family in SALVAGEABLE):
                world.bank.refund(world.price_of(building.family), world.rules["building_refund"])
            self._production.clear(building)
            self._construction.ended(building, event.killed)
            self._race.building_lost(building, event.killed)
            self._recount(building)
            self._mining.building_changed(building)
        elif not self._race.unit_lost(event) and name in COUNTED:
            if name in WORKERS:
                self._workers.lost(event.unit_tag)
            # A Drone that dies by itself became a building, and gave up its supply as that began.
            if world.remove(name) and (event.killed or name != "Drone"):
                world.free_supply(world.supply_of(name))
        else:
            self._mining.field_ran_out(event.unit_tag)

    def _gained(self, event: protocol.UnitGained) -> None:
        name = base_type(event.unit_type)
        if name in COUNTED:
            self._world.units[name] += 1
            self._world.supply_used += self._world.supply_of(name)
            self._world.on_supply()  # It may be an Overlord.

    def _traded(self, event: protocol.MoneyTraded) -> None:
        self._world.bank.trade(event.minerals, event.gas)
