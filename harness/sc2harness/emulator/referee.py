"""Decides which orders took effect.

The client sends an order only if it is possible in the state that the player sees, and that state is
a few loops old. So an order can fail only when another one got in first within that delay, as happens
while a key is held. And each order, even one that fails, proves that the first order after the state
that the player saw was possible.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median_low

from sc2harness.emulator.agenda import Agenda
from sc2harness.emulator.protocol import SelectionChanged, UnitsSeen
from sc2harness.model import Tags
from sc2harness.orders import Order

_ECHOES = 9
_LONGEST_ECHO = 24
_ECHO_MARGIN = 3
"""Orders this many loops beyond the median echo succeed 97 to 100% of the time."""

_UNCHECKED = (0.005, 0.04, 0.3, 1)
"""The delay jitters. This is how often the client has yet to see an order that is 0, 1, 2 or more loops
younger than the delay."""

_UNMEASURED_DELAY = 7
_LOCKSTEP_DELAY = 2
_LOCKSTEP_SHARE = 0.6


@dataclass(slots=True)
class _Doubt:
    order: Order
    carry_out: Callable[[], bool]


class Referee:
    def __init__(self, agenda: Agenda) -> None:
        self._agenda = agenda
        self._echoes: deque[int] = deque(maxlen=_ECHOES)
        self._unshown: dict[int, int] = {}
        """Selected units that died or changed, with the loop, until the client shows it."""
        self._selection: Tags = ()
        self._selected_at: int | None = None
        self._selections = self._instant_orders = 0
        self._doubts: list[_Doubt] = []
        self.last_taken = -2 * _LONGEST_ECHO
        """The loop of the last order that took effect."""
        self.delay = _UNMEASURED_DELAY
        """The most loops by which the client lags behind the game."""
        self.refusals = 0

    def echoed(self, loop: int) -> None:
        """The client has just shown, in a selection delta, something that happened at `loop`."""
        if (echo := self._agenda.now - loop) <= _LONGEST_ECHO:
            self._echoes.append(echo)
            self.delay = median_low(self._echoes) + _ECHO_MARGIN

    def changed(self, unit_tag: int) -> None:
        if unit_tag in self._selection:
            self._unshown[unit_tag] = self._agenda.now

    def seen(self, event: UnitsSeen) -> None:
        if event.again and event.again[0] in self._unshown:
            self.echoed(self._unshown.pop(event.again[0]))

    def selected(self, event: SelectionChanged) -> None:
        if self._unshown:
            gone = set(self._selection).difference(event.unit_tags)
            if gone and event.unit_tags and gone <= self._unshown.keys():
                self.echoed(self._unshown[min(gone)])
            self._unshown = {tag: loop for tag, loop in self._unshown.items() if tag in event.unit_tags}
        self._selection, self._selected_at = event.unit_tags, event.loop
        self._selections += 1

    def ordered(self, order: Order) -> None:
        if self._selected_at == order.loop:
            self._instant_orders += 1
            self._selected_at = None

    @property
    def lockstep(self) -> bool:
        """A bot selects and orders in one loop, and the game waits for it, so its view is hardly old."""
        return self._instant_orders > _LOCKSTEP_SHARE * self._selections + 1

    def chance_unchecked(self, order: Order) -> float:
        """How likely it is that the client sent this order without having seen the last one take effect."""
        early = self.last_taken + self.delay - order.loop
        return _UNCHECKED[min(max(early, 0), len(_UNCHECKED) - 1)]

    def judge(self, order: Order, likely: Callable[[], bool], carry_out: Callable[[], bool]) -> bool:
        """Carry the order out if it must have been possible, or else if it is `likely` in our state.

        `carry_out` returns False where it cannot be done at all. A refused order may be tried again.
        Returns whether this one was carried out.
        """
        seen = order.loop - (_LOCKSTEP_DELAY if self.lockstep else self.delay)
        self._doubts = [doubt for doubt in self._doubts if doubt.order.loop > seen]
        for doubt in self._doubts:
            if self.last_taken <= seen and doubt.order.name == order.name and doubt.carry_out():
                self.refusals -= 1
                self.last_taken = doubt.order.loop
                self._doubts.remove(doubt)
                break
        if (self.last_taken <= seen or likely()) and carry_out():
            self.last_taken = order.loop
            return True
        self.refusals += 1
        self._doubts.append(_Doubt(order, carry_out))
        return False
