"""When a unit was born, as far as its tag tells.

A tag is a slot's index and how often that slot has been used. The game opens new slots in rising order, so
the player's buildings, whose tags and starts are told, date the slots between theirs.
"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from math import inf

from sc2harness.emulator.protocol import BuildingStarted, Setup
from sc2harness.model import pack_tag


def _slot(unit_tag: int) -> tuple[int, int]:
    """Its index, and how often it has been used."""
    return divmod(unit_tag, pack_tag(1, 0))


@dataclass(frozen=True, slots=True)
class Date:
    earliest: float
    likeliest: float
    latest: float

    def rules_out(self, loop: int) -> bool:
        return not self.earliest <= loop <= self.latest


class TagDates:
    def __init__(self, setup: Setup) -> None:
        self._rules = setup.constants.rules
        slots = (_slot(unit.unit_tag) for unit in (*setup.units, *setup.resources))
        # A tag that was made up for a game without tracker events has never been used.
        self._indexes, self._loops = [max((index for index, uses in slots if uses), default=0)], [0]
        """Slots that a building opened, and when. Both rise."""

    def started(self, event: BuildingStarted) -> None:
        index, uses = _slot(event.unit_tag)
        if uses == 1 and index > self._indexes[-1]:
            self._indexes.append(index)
            self._loops.append(event.loop)

    def of(self, unit_tag: int, now: int) -> Date:
        """A slot that was used before has no latest date. Most were opened by a shot, and soon free."""
        index, uses = _slot(unit_tag)
        indexes, loops = self._indexes, self._loops
        before = max(0, bisect_left(indexes, index) - 1)
        after = bisect_right(indexes, index)
        if after < len(indexes):
            one, other, latest = before, after, loops[after] if uses == 1 else inf
        else:
            one = max(0, bisect_left(loops, loops[before] - self._rules["slot_pace_loops"]) - 1)
            other, latest = before, inf
        slots = indexes[other] - indexes[one]
        pace = (loops[other] - loops[one]) / slots if slots else self._rules["loops_per_slot"]
        return Date(loops[before], min(now, loops[before] + pace * (index - indexes[before])), latest)
