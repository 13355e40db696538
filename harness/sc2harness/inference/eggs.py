"""Second thoughts on orders to morph.

A selected unit that turns into an egg or a cocoon shows in a selection delta a few loops later. So each
order is judged at once, like any other, and that guess is put right by what is then seen.
"""

from functools import partial

from sc2harness.emulator.protocol import SelectionChanged, Setup, UnitsSeen
from sc2harness.emulator.zerg import Egg, Morph, Zerg
from sc2harness.inference.client import Client
from sc2harness.inference.estimate import Estimate
from sc2harness.inference.referee import Reason, Referee

_MORPH_AT_ONCE = ("Larva", "Zergling")
"""Other units first stop."""


class EggWatch:
    def __init__(self, setup: Setup, zerg: Zerg, client: Client, referee: Referee, bank: Estimate) -> None:
        self._zerg, self._client, self._referee, self._bank = zerg, client, referee, bank
        self._world, self._rules = zerg.world, zerg.world.rules
        self._seen_as: dict[int, int] = {}
        """The type number that each tag was last seen with."""
        self._links_seen: set[int] = set()
        self._link_of = {name: link for link, name in setup.table.unit_links.items()}
        self._first_larvae = {unit.unit_tag for unit in setup.units if unit.unit_type == "Larva"}
        self._morphs: list[Morph] = []
        self._unreviewed: list[Egg] = []
        self._unwatched: set[Egg] = set()
        """The eggs that have been neither selected nor in a control group ever since their order."""
        self._revoked: dict[int, Morph] = {}
        """By larva, the order that we took back because no egg showed in time."""
        self._seen_at = -1
        self._grouped: set[int] = set()
        """Units that have joined the selection without being seen, and so from a control group."""

    def _recent(self) -> list[Morph]:
        since = self._world.agenda.now - self._rules["egg_evidence_loops"]
        return [morph for morph in self._morphs if morph.order.loop >= since]

    def judge(self, morph: Morph) -> None:
        self._morphs = [*self._recent(), morph]
        self._referee.judge(morph, partial(self._lay, morph))

    def _lay(self, morph: Morph) -> bool:
        if not morph.laid and (unit_tag := self._free_source(morph)) is not None:
            self._unreviewed.append(egg := self._zerg.lay(morph, unit_tag))
            self._world.agenda.at(self._shown_by(morph), partial(self._review, egg))
        return morph.laid

    def _free_source(self, morph: Morph) -> int | None:
        """The first selected unit that could take the order."""
        link, free = self._link_of.get(morph.source), self._zerg.free_units(morph.order)
        known = link is not None and (morph.from_larva or link in self._links_seen)
        able = [tag for tag in free if not known or self._seen_as.get(tag) == link]
        if not able and not morph.from_larva:
            # A mode that the table has no number for, such as an Overlord that carries units.
            able = [tag for tag in free if self._seen_as.get(tag) not in self._link_of.values()]
        return able[0] if able else None

    def _shown_by(self, morph: Morph) -> int:
        start = 1 if morph.source in _MORPH_AT_ONCE else round(self._rules["morph_start_loops"])
        return morph.order.loop + self._client.delay + start

    def _revoke(self, egg: Egg) -> None:
        self._zerg.take_back(egg)
        if egg.morph.from_larva:
            self._revoked[egg.unit_tag] = egg.morph
        self._referee.rule(egg.morph, Reason.STAYED_UNCHANGED)

    def _review(self, egg: Egg) -> None:
        """A unit that stayed selected and did not change was never morphed."""
        self._unreviewed.remove(egg)
        if egg not in self._unwatched and not egg.confirmed and self._zerg.eggs.get(egg.unit_tag) is egg:
            self._revoke(egg)
            world, morph = self._world, egg.morph
            if world.has_room(morph.supply and morph.supply + self._rules["supply_doubt"]):
                since = world.agenda.now - morph.order.loop
                self._bank.weigh(morph.price, self._rules["refused_with_money"], since)

    def selected(self, event: SelectionChanged) -> None:
        """Call this before the client is told."""
        if event.loop != self._seen_at and not self._grouped.issuperset(event.unit_tags):
            self._grouped |= set(event.unit_tags).difference(self._client.selection)
        for egg in self._unreviewed:
            # Larvae enter groups with their eggs, and such groups are soon overwritten.
            grouped = egg.unit_tag in self._grouped and not egg.morph.from_larva
            if not grouped and egg.unit_tag not in event.unit_tags:
                self._unwatched.add(egg)

    def seen(self, event: UnitsSeen) -> None:
        self._links_seen.update(event.unit_links)
        self._seen_at = event.loop
        seen_as, eggs = self._seen_as, self._zerg.eggs
        for tag, link in zip(event.unit_tags, event.unit_links, strict=True):
            before, seen_as[tag], egg = seen_as.get(tag), link, eggs.get(tag)
            if before is None and tag in self._first_larvae and not self._morphs:
                self._link_of["Larva"] = link  # Surer than the table.
            elif egg is None:
                if before is not None and before != link:
                    if (late := self._revoked.pop(tag, None)) and tag in event.again:
                        # Or a client that lags more than we think would never be measured.
                        self._client.echoed(late.order.loop)
                    self._explain(tag, before)
            elif link != self._link_of.get(egg.morph.source):
                if not egg.confirmed and egg.morph.from_larva and tag in event.again:
                    self._client.echoed(egg.morph.order.loop)
                egg.confirmed = True
                self._referee.rule(egg.morph, Reason.SHOWED_ITSELF)
            elif event.loop >= self._shown_by(egg.morph):
                self._revoke(egg)

    def _explain(self, unit_tag: int, old_link: int) -> None:
        """A unit that we did not think morphed has: in place of one that we did, or as well."""
        morphs = [
            morph
            for morph in self._recent()
            if unit_tag in morph.order.selection and self._link_of.get(morph.source, old_link) == old_link
        ]
        refused = [morph for morph in morphs if not morph.laid]
        for egg in self._zerg.eggs.values() if morphs else ():
            if not egg.confirmed and egg.morph in morphs and (egg not in self._unwatched or not refused):
                self._zerg.retag(egg, unit_tag)
                self._referee.rule(egg.morph, Reason.SHOWED_ITSELF)
                return
        if refused:
            shown_now = self._world.agenda.now - self._client.delay + 2
            morph = min(refused, key=lambda morph: abs(morph.order.loop - shown_now))
            self._zerg.lay(morph, unit_tag).confirmed = True
            self._referee.rule(morph, Reason.SHOWED_ITSELF)
