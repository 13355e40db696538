"""Larvae, eggs and morphs.

A selected unit that turns into an egg or a cocoon shows in a selection delta a few loops later. So
each order is judged at once from the bank and supply, and that guess is put right by what is seen.
"""

from dataclasses import dataclass
from functools import partial

from sc2harness.commands import Order
from sc2harness.emulator.protocol import SelectionChanged, UnitLost, UnitsSeen
from sc2harness.emulator.race import RaceRules
from sc2harness.emulator.world import Building
from sc2harness.model import Tags, Target, TargetUnit
from sc2harness.unit_types import COCOONS, base_type

_GROWN_WITHOUT_DRONE = ("CreepTumor", "NydusCanal")
_PAIRS = {"Zergling": 2}
_EVIDENCE_LOOPS = 48
"""How long after an order a new egg can still be put down to it."""


@dataclass(slots=True, eq=False)
class _Attempt:
    order: Order
    product: str
    source: str
    loops: int
    tags: list[int]
    """The selected units that could have taken the order."""
    eggs: int = 0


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
        self._links: dict[int, int] = {}
        """The type number that each tag was last seen with."""
        self._link_of = {name: link for link, name in self.setup.table.unit_links.items()}
        self._larvae = {unit.unit_tag for unit in self.setup.units if unit.unit_type == "Larva"}
        self._eggs: dict[int, _Egg] = {}
        self._fresh: list[_Egg] = []
        self._attempts: list[_Attempt] = []
        self._spent: set[int] = set()
        self._latency = 4
        self._stock: dict[Building, int] = {}
        self._injected: set[Building] = set()
        for building in self.world.buildings.values():
            self.finished(building)
            self._stock[building] = len(self._larvae)

    def finished(self, building: Building) -> None:
        if building.family == "Hatchery":
            self._stock[building] = 0
            self._spawn_larva(building)

    def started(self, building: Building) -> None:
        if building.family not in _GROWN_WITHOUT_DRONE:
            self.world.free_supply(self.world.supply_of("Drone"))

    def building_lost(self, building: Building) -> None:
        if not building.finished and building.family not in _GROWN_WITHOUT_DRONE:
            # The Drone comes back out, or dies next.
            self.world.supply_used += self.world.supply_of("Drone")
        self._stock.pop(building, None)

    def _spawn_larva(self, hatchery: Building) -> None:
        if hatchery in self._stock:
            self._stock[hatchery] += self._stock[hatchery] < self.world.rules["larva_limit"]
            self.world.agenda.after(self.world.rules["larva_loops"], partial(self._spawn_larva, hatchery))

    def _inject(self, hatchery: Building) -> None:
        def pop() -> None:
            self._injected.discard(hatchery)
            if hatchery in self._stock:
                self._stock[hatchery] += round(self.world.rules["inject_larvae"])

        if hatchery not in self._injected:
            self._injected.add(hatchery)
            self.world.agenda.after(self.world.rules["inject_loops"], pop)

    def ordered(self, order: Order) -> None:
        ability, target = order.ability, order.target
        if ability and ability.kind in ("larva", "morph"):
            self._attempt(order)
        elif order.name == "InjectLarva" and isinstance(target, TargetUnit):
            if hatchery := self.world.buildings.get(target.unit_tag):
                self._inject(hatchery)
        elif order.name in ("CancelEgg", "CancelMorph"):
            self._cancel(order)
        elif target and order.name == "Smart" and self._eggs:
            for tag in order.selection:
                if tag in self._eggs and (not order.queued or self._eggs[tag].rally is None or isinstance(target, TargetUnit)):
                    self._eggs[tag].rally = target

    def _sources(self, selection: Tags, source: str) -> list[int]:
        free = [tag for tag in selection if tag not in self._eggs and tag not in self._spent]
        link = self._link_of.get(source)
        return [tag for tag in free if self._links.get(tag) == link or link is None]

    def _attempt(self, order: Order) -> None:
        assert order.ability and order.product
        world, source = self.world, order.ability.caster or "Larva"
        attempt = _Attempt(order, order.product, source, world.loops_of(order), self._sources(order.selection, source))
        self._attempts = [a for a in self._attempts if order.loop - a.order.loop <= _EVIDENCE_LOOPS] + [attempt]
        world.refusals += 1
        # One order makes one egg, but morphs as many of the selected units as can be paid for.
        for tag in attempt.tags[:1] if source == "Larva" or attempt.product in ONE else attempt.tags:
            trusted = not order.repeat and not attempt.eggs
            affordable = world.bank.covers(world.price_of(attempt.product), world.rules["repeat_slack"])
            if not trusted and not (affordable and world.has_room(self._supply(attempt))):
                break
            self._fresh.append(self._lay(attempt, tag))
        world.agenda.after(self._latency + 3, partial(self._review, attempt))

    def _supply(self, attempt: _Attempt) -> float:
        supply_of = self.world.supply_of
        return supply_of(attempt.product) * _PAIRS.get(attempt.product, 1) - supply_of(attempt.source)

    def _lay(self, attempt: _Attempt, unit_tag: int) -> _Egg:
        world = self.world
        hatchery = None
        if attempt.source == "Larva":
            hatchery = max(self._stock, key=self._stock.__getitem__, default=None)
            if hatchery:
                self._stock[hatchery] = max(0, self._stock[hatchery] - 1)
        else:
            world.remove(attempt.source)
        world.refusals -= not attempt.eggs
        attempt.eggs += 1
        world.bank.pay(world.price_of(attempt.product))
        world.supply_used += self._supply(attempt)
        self._eggs[unit_tag] = egg = _Egg(attempt, unit_tag, hatchery)
        world.agenda.at(attempt.order.loop + attempt.loops, partial(self._hatch, egg))
        return egg

    def _undo(self, egg: _Egg, refund: float = 1) -> None:
        world, attempt = self.world, egg.attempt
        del self._eggs[egg.unit_tag]
        world.bank.refund(world.price_of(attempt.product), refund)
        if attempt.source != "Larva":
            world.units[attempt.source] += 1
        world.free_supply(self._supply(attempt))

    def _revoke(self, egg: _Egg) -> None:
        self._undo(egg)
        egg.attempt.eggs -= 1
        self.world.refusals += not egg.attempt.eggs
        if egg.hatchery in self._stock:
            self._stock[egg.hatchery] += 1

    def _review(self, attempt: _Attempt) -> None:
        """A unit that stayed selected and did not change was never morphed."""
        world = self.world
        due = [egg for egg in self._fresh if egg.attempt is attempt]
        self._fresh = [egg for egg in self._fresh if egg.attempt is not attempt]
        wrong = [egg for egg in due if egg.watched and not egg.confirmed and self._eggs.get(egg.unit_tag) is egg]
        if wrong and attempt.source != "Larva" and world.agenda.now - attempt.order.loop < 24:
            self._fresh += due
            world.agenda.at(attempt.order.loop + 24, partial(self._review, attempt))
            return
        for egg in wrong:
            self._revoke(egg)
        if wrong and world.has_room(self._supply(attempt) + 2):
            world.bank.fell_short(world.price_of(attempt.product))

    def selected(self, event: SelectionChanged) -> None:
        for egg in self._fresh:
            egg.watched = egg.watched and egg.unit_tag in event.unit_tags

    def seen(self, event: UnitsSeen) -> None:
        for tag, link in zip(event.unit_tags, event.unit_links, strict=True):
            before, self._links[tag] = self._links.get(tag), link
            if tag in self._larvae and before is None and event.loop < 200 and "Larva" not in self._link_of:
                self._link_of["Larva"] = link
            egg = self._eggs.get(tag)
            if egg and link == self._link_of.get(egg.attempt.source):
                if egg.attempt.order.loop + self._latency + (3 if egg.attempt.source == "Larva" else 24) < event.loop < egg.attempt.order.loop + egg.attempt.loops:
                    self._revoke(egg)
            elif egg:
                if not egg.confirmed and tag in event.again and egg.attempt.source == "Larva" and event.loop - egg.attempt.order.loop < 24:
                    self._latency = max(self._latency - 1, event.loop - egg.attempt.order.loop)
                egg.confirmed = True
            elif before is not None and before != link:
                self._explain(tag, event.loop)

    def _explain(self, tag: int, loop: int) -> None:
        """A unit that we did not think morphed has: in place of one that we did, or as well."""
        attempts = [a for a in self._attempts if tag in a.tags and 0 <= loop - a.order.loop <= _EVIDENCE_LOOPS]
        for egg in self._eggs.values():
            if not egg.confirmed and egg.attempt in attempts and (egg.attempt.source == "Larva" or not egg.watched):
                del self._eggs[egg.unit_tag]
                egg.unit_tag, egg.confirmed, self._eggs[tag] = tag, True, egg
                return
        able = [a for a in attempts if not a.eggs or (a.source != "Larva" and a.product not in ONE)]
        if able:
            attempt = min(able, key=lambda a: abs(loop - self._latency - a.order.loop))
            self._lay(attempt, tag).confirmed = True

    def _hatch(self, egg: _Egg) -> None:
        if self._eggs.get(egg.unit_tag) is not egg:
            return
        del self._eggs[egg.unit_tag]
        product = egg.attempt.product
        if base_type(product) == egg.attempt.source:
            self.world.units[egg.attempt.source] += 1
        else:
            self.world.born(product, _PAIRS.get(product, 1))
        if product == "Drone" and egg.hatchery:
            self.workers.born(egg.hatchery, egg.rally or egg.hatchery.rally)

    def _cancel(self, order: Order) -> None:
        larva = order.name == "CancelEgg"
        eggs = [self._eggs[tag] for tag in order.selection if tag in self._eggs]
        eggs = [egg for egg in eggs if (egg.attempt.source == "Larva") == larva]
        for egg in eggs[:1] if (larva and CE[0]) or (not larva and CE[1]) else eggs:
            self._undo(egg, 1 if larva else CE[2])
            if larva:
                self._spent.add(egg.unit_tag)

    def unit_lost(self, event: UnitLost) -> bool:
        if event.unit_type not in COCOONS:
            return False
        alike = (egg for egg in self._eggs.values() if (egg.attempt.source == "Larva") == (event.unit_type == "Egg"))
        egg = self._eggs.get(event.unit_tag) or next((egg for egg in alike if not egg.confirmed), None)
        if egg:
            del self._eggs[egg.unit_tag]
            self.world.free_supply(self._supply(egg.attempt) + self.world.supply_of(egg.attempt.source))
        return True
ONE=set();CE=[1,0,1]
