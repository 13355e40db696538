"""A simple model of a player: eleven sets of units, and the events that the game would record for them."""

import random
from dataclasses import replace

from sc2harness import model
from sc2harness.model import ACTIVE_SELECTION, GroupAction, Mask
from tests.support.script import UNIT_LINKS, Script

MAX_SELECTION = 500
MASK_KINDS = ("Mask", "OneIndices", "ZeroIndices")
_TYPES = ("Zergling", "Roach", "Queen", "Egg")
_LOOPS_PER_MOVE = 50


class Client:
    """Each move takes place on a loop of its own. `states` has the sets as they stood after each."""

    def __init__(self, unit_count, seed=0):
        self.script = Script()
        self.seat = self.script.player("Zerg")
        self.lists = [set() for _ in range(ACTIVE_SELECTION + 1)]
        self.loop, self.mask_kind, self.states, self.dead = 1, "Mask", {}, set()
        self.random = random.Random(seed)
        self.units = [self.seat.birth(0, self.random.choice(_TYPES)) for _ in range(unit_count)]

    @property
    def selection(self):
        return self.lists[ACTIVE_SELECTION]

    def _mask(self, group, removed):
        tags = sorted(self.lists[group])
        if removed.isdisjoint(tags):
            return None
        names_removed = self.mask_kind != "ZeroIndices"
        return Mask(
            self.mask_kind, tuple(at for at, tag in enumerate(tags) if (tag in removed) == names_removed)
        )

    def _delta(self, group, removed, added):
        # The game lists the additions by type, not by tag.
        links = sorted((UNIT_LINKS[self.script.types[tag]], tag) for tag in added)
        tags, types = tuple(tag for _, tag in links), tuple(link for link, _ in links)
        self.script.game_events.append(
            model.SelectionDelta(self.loop, 0, group, self._mask(group, removed), tags, types)
        )
        self.lists[group] = self.lists[group] - removed | added

    def _update(self, group, action, masks_dead=False):
        mask = self._mask(group, self.dead) if masks_dead else None
        self.script.game_events.append(model.GroupUpdate(self.loop, 0, group, action, mask))

    def end_move(self):
        self.states[self.loop] = [set(units) for units in self.lists], set(self.dead)
        self.loop += _LOOPS_PER_MOVE

    def select(self, tags):
        self._delta(ACTIVE_SELECTION, self.selection - tags, tags - self.selection)

    def add(self, tags):
        if len(self.selection | tags) <= MAX_SELECTION:
            self._delta(ACTIVE_SELECTION, set(), tags - self.selection)

    def deselect(self, tags):
        self._delta(ACTIVE_SELECTION, tags, set())

    def set(self, group, action=GroupAction.SET):
        self._update(group, action)
        self.lists[group] = set(self.selection)

    def append(self, group, action=GroupAction.APPEND):
        joined = self.lists[group] - self.dead | self.selection
        if len(joined) <= MAX_SELECTION:
            self._update(group, action, masks_dead=True)
            self.lists[group] = joined
        return len(joined) <= MAX_SELECTION

    def steal(self, group, appending):
        stolen = set(self.selection)
        if not appending:
            self.set(group, GroupAction.STEAL_SET)
        elif not self.append(group, GroupAction.STEAL_APPEND):
            return
        for other in range(ACTIVE_SELECTION):
            if other != group and self.lists[other]:
                self.recall(other)
                if self.selection <= stolen:
                    self.clear(other)
                elif self.selection & stolen:
                    self.deselect(stolen)
                    self.set(other)
                self.select(stolen)

    def clear(self, group):
        self._update(group, GroupAction.CLEAR)
        self.lists[group] = set()

    def recall(self, group):
        self._update(group, GroupAction.RECALL, masks_dead=True)
        self.lists[ACTIVE_SELECTION] = self.lists[group] - self.dead

    def _bury(self, tags):
        for tag in sorted(tags):
            self.seat.death(self.loop, tag)
        self.dead |= tags
        self.units = [tag for tag in self.units if tag not in tags]

    def kill(self, tags):
        self._bury(tags)
        if tags & self.selection:
            self.deselect(tags)

    def hatch(self, count):
        """Eggs that a list holds are replaced there by what hatches from them."""
        held = set().union(*self.lists)
        for egg in [tag for tag in self.units if tag in held and self.script.types[tag] == "Egg"][:count]:
            holders = [group for group, units in enumerate(self.lists) if egg in units]
            twins = all(len(self.lists[group]) < MAX_SELECTION for group in holders)
            born = [self.seat.birth(self.loop, "Zergling", egg, "LarvaTrain") for _ in range(1 + twins)]
            self._bury({egg})
            self.units += born
            for group in holders:
                self._delta(group, {egg}, set(born))

    def some(self, count, among=None):
        among = sorted(self.units if among is None else among)
        return set(self.random.sample(among, min(count, len(among))))

    def replay(self):
        return replace(self.script.replay(self.loop), file="client")
