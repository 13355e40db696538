"""Eggs and morphs. One order makes one egg or one cocoon.

A selected unit that turns into either shows in a selection delta a few loops later. So each order is
judged at once, like any other, and that guess is put right by what is then seen.
"""

from dataclasses import dataclass
from functools import partial

from sc2harness.emulator.larvae import Larvae
from sc2harness.emulator.protocol import SelectionChanged, UnitLost, UnitsSeen
from sc2harness.emulator.race import RaceRules
from sc2harness.emulator.world import Building
from sc2harness.model import Target, TargetUnit
from sc2harness.orders import Order
from sc2harness.unit_types import COCOONS, NO_WORKER_BUILDINGS, base_type

_PER_EGG = {"Zergling": 2}
_MORPH_AT_ONCE = ("Larva", "Zergling")
_MORPH_START_LOOPS = 20
"""Other units take up to this long to stop and turn into a cocoon."""

_EVIDENCE_LOOPS = 48
"""How long after an order a new egg can still be put down to it."""

_REFUSED_WITH_MONEY = 0.02
"""How likely a unit is to stay unchanged although the money was there."""

_SUPPLY_DOUBT = 2
"""With less than this to spare, a refusal may have been for supply and says nothing about the bank."""


@dataclass(slots=True, eq=False)
class _Attempt:
    order: Order
    product: str
    source: str
    loops: int
    supply: float
    """What the product takes beyond its source."""
    laid: bool = False

    @property
    def from_larva(self) -> bool:
        return self.source == "Larva"


@dataclass(slots=True, eq=False)
class _Egg:
    attempt: _Attempt
    unit_tag: int
    hatchery: Building | None
    confirmed: bool = False
    watched: bool = True
    """Whether it has been selected ever since the order."""
    rally: Target | None = None


class Zerg(RaceRules):
    def begin(self) -> None:
        self._seen_as: dict[int, int] = {}
        """The type number that each tag was last seen with."""
        self._links_seen: set[int] = set()
        self._link_of = {name: link for link, name in self.setup.table.unit_links.items()}
        self._starting = {unit.unit_tag: unit.unit_type for unit in self.setup.units}
        self._eggs: dict[int, _Egg] = {}
        self._unreviewed: list[_Egg] = []
        self._attempts: list[_Attempt] = []
        self._cancelled: set[int] = set()
        self._larvae = Larvae(self.world)
        for building in self.world.buildings.values():
            if building.family == "Hatchery":
                self._larvae.add_hatchery(building, list(self._starting.values()).count("Larva"))

    def started(self, building: Building) -> None:
        if building.family not in NO_WORKER_BUILDINGS:
            self.world.free_supply(self.world.supply_of("Drone"))

    def finished(self, building: Building) -> None:
        if building.family == "Hatchery":
            self._larvae.add_hatchery(building, 1)

    def building_lost(self, building: Building) -> None:
        self._larvae.stock.pop(building, None)
        if not building.finished and building.family not in NO_WORKER_BUILDINGS:
            # The Drone comes back out, or dies next.
            self.world.supply_used += self.world.supply_of("Drone")

    def ordered(self, order: Order) -> None:
        ability, target = order.ability, order.target
        if ability and ability.kind in ("larva", "morph"):
            self._attempt(order)
        elif order.name == "InjectLarva" and isinstance(target, TargetUnit):
            if hatchery := self.world.buildings.get(target.unit_tag):
                self._larvae.inject(hatchery)
        elif order.name in ("CancelEgg", "CancelMorph"):
            self._cancel(order)
        elif target and order.name == "Smart" and self._eggs:
            for egg in filter(None, map(self._eggs.get, order.selection)):
                if not order.queued or egg.rally is None or isinstance(target, TargetUnit):
                    egg.rally = target

    def _free_source(self, attempt: _Attempt) -> int | None:
        """The first selected unit that could take the order."""
        free = [
            tag for tag in attempt.order.selection if tag not in self._eggs and tag not in self._cancelled
        ]
        link = self._link_of.get(attempt.source)
        known = link is not None and (attempt.from_larva or link in self._links_seen)
        return next((tag for tag in free if not known or self._seen_as.get(tag) == link), None)

    def _attempt(self, order: Order) -> None:
        assert order.ability and order.product
        world, product = self.world, order.product
        source = "Larva" if order.ability.kind == "larva" else order.ability.caster or ""
        supply = world.supply_of(product) * _PER_EGG.get(product, 1) - world.supply_of(source)
        attempt = _Attempt(order, product, source, world.loops_of(order), supply)
        self._attempts = [a for a in self._attempts if order.loop - a.order.loop <= _EVIDENCE_LOOPS] + [
            attempt
        ]

        def carry_out() -> bool:
            if not attempt.laid and (unit_tag := self._free_source(attempt)) is not None:
                self._unreviewed.append(egg := self._lay(attempt, unit_tag))
                world.agenda.at(self._shown_by(attempt), partial(self._review, egg))
            return attempt.laid

        world.referee.judge(order, partial(world.affords, order, world.price_of(product), supply), carry_out)

    def _shown_by(self, attempt: _Attempt) -> int:
        start = 1 if attempt.source in _MORPH_AT_ONCE else _MORPH_START_LOOPS
        return attempt.order.loop + self.world.referee.delay + start

    def _lay(self, attempt: _Attempt, unit_tag: int) -> _Egg:
        world = self.world
        world.cocooned_overlords += world.remove(attempt.source) and attempt.source == "Overlord"
        attempt.laid = True
        world.bank.pay(world.price_of(attempt.product))
        world.supply_used += attempt.supply
        self._eggs[unit_tag] = egg = _Egg(
            attempt, unit_tag, self._larvae.take() if attempt.from_larva else None
        )
        world.agenda.at(attempt.order.loop + attempt.loops, partial(self._hatch, egg))
        return egg

    def _end(self, egg: _Egg) -> None:
        del self._eggs[egg.unit_tag]
        if egg.attempt.source == "Overlord":
            self.world.cocooned_overlords = max(0, self.world.cocooned_overlords - 1)

    def _undo(self, egg: _Egg, refund: float = 1) -> None:
        world, attempt = self.world, egg.attempt
        self._end(egg)
        world.bank.refund(world.price_of(attempt.product), refund)
        if not attempt.from_larva and attempt.source:
            world.units[attempt.source] += 1
        world.free_supply(attempt.supply)

    def _revoke(self, egg: _Egg) -> None:
        self._undo(egg)
        egg.attempt.laid = False
        self.world.referee.refusals += 1
        self._larvae.put_back(egg.hatchery)

    def _review(self, egg: _Egg) -> None:
        """A unit that stayed selected and did not change was never morphed."""
        self._unreviewed.remove(egg)
        if egg.watched and not egg.confirmed and self._eggs.get(egg.unit_tag) is egg:
            self._revoke(egg)
            world, attempt = self.world, egg.attempt
            if world.has_room(attempt.supply and attempt.supply + _SUPPLY_DOUBT):
                since = world.agenda.now - attempt.order.loop
                world.bank.weigh(world.price_of(attempt.product), _REFUSED_WITH_MONEY, since)

    def selected(self, event: SelectionChanged) -> None:
        for egg in self._unreviewed:
            egg.watched = egg.watched and egg.unit_tag in event.unit_tags

    def seen(self, event: UnitsSeen) -> None:
        self._links_seen.update(event.unit_links)
        for tag, link in zip(event.unit_tags, event.unit_links, strict=True):
            before, self._seen_as[tag] = self._seen_as.get(tag), link
            egg = self._eggs.get(tag)
            if before is None and self._starting.get(tag) == "Larva" and not self._attempts:
                self._link_of["Larva"] = link  # Surer than the table.
            elif egg is None:
                if before is not None and before != link:
                    self._explain(tag, before)
            elif link != self._link_of.get(egg.attempt.source):
                if not egg.confirmed and egg.attempt.from_larva and tag in event.again:
                    self.world.referee.echoed(egg.attempt.order.loop)
                egg.confirmed = True
            elif event.loop >= self._shown_by(egg.attempt):
                self._revoke(egg)

    def _explain(self, unit_tag: int, old_link: int) -> None:
        """A unit that we did not think morphed has: in place of one that we did, or as well."""
        world = self.world
        recent = (a for a in self._attempts if world.agenda.now - a.order.loop <= _EVIDENCE_LOOPS)
        attempts = [
            a
            for a in recent
            if unit_tag in a.order.selection and self._link_of.get(a.source, old_link) == old_link
        ]
        refused = [attempt for attempt in attempts if not attempt.laid]
        for egg in self._eggs.values() if attempts else ():
            if not egg.confirmed and egg.attempt in attempts and (egg.watched or not refused):
                del self._eggs[egg.unit_tag]
                egg.unit_tag, egg.confirmed, self._eggs[unit_tag] = unit_tag, True, egg
                return
        if refused:
            shown_now = world.agenda.now - world.referee.delay + 2
            self._lay(min(refused, key=lambda a: abs(a.order.loop - shown_now)), unit_tag).confirmed = True
            world.referee.refusals -= 1

    def _hatch(self, egg: _Egg) -> None:
        if self._eggs.get(egg.unit_tag) is not egg:
            return
        self._end(egg)
        product = egg.attempt.product
        if base_type(product) == egg.attempt.source:
            self.world.units[egg.attempt.source] += 1
        else:
            self.world.born(product, _PER_EGG.get(product, 1))
        if product == "Drone" and egg.hatchery:
            self.workers.born(egg.hatchery, egg.rally or egg.hatchery.rally)

    def _cancel(self, order: Order) -> None:
        """One egg at a time, but every selected cocoon at once."""
        from_larva = order.name == "CancelEgg"
        eggs = [
            egg
            for tag in order.selection
            if (egg := self._eggs.get(tag)) and egg.attempt.from_larva == from_larva
        ]
        for egg in eggs[:1] if from_larva else eggs:
            self._undo(egg)
            if from_larva:
                self._cancelled.add(egg.unit_tag)

    def unit_lost(self, event: UnitLost) -> bool:
        if event.unit_type not in COCOONS:
            return False
        alike = (egg for egg in self._eggs.values() if egg.attempt.from_larva == (event.unit_type == "Egg"))
        if egg := self._eggs.get(event.unit_tag) or next((egg for egg in alike if not egg.confirmed), None):
            self._end(egg)
            self.world.free_supply(egg.attempt.supply + self.world.supply_of(egg.attempt.source))
        return True
