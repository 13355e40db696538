"""How old the state is that a player's client sees, measured by how soon its selections echo the game."""

from collections import deque
from collections.abc import Mapping
from operator import neg
from statistics import median_grouped

from sc2harness.emulator.agenda import Agenda
from sc2harness.emulator.protocol import SelectionChanged, UnitsSeen
from sc2harness.model import Race, Tags
from sc2harness.orders import Order


class Client:
    def __init__(self, agenda: Agenda, rules: Mapping[str, float], race: Race) -> None:
        self._agenda, self._rules = agenda, rules
        self._jitter_loops = rules.get(f"jitter_loops.{race}", rules["jitter_loops"])
        self._echoes: deque[int] = deque(maxlen=round(rules["echoes"]))
        self._unshown: dict[int, int] = {}
        """Selected units that died or changed, with the loop, until the client shows it."""
        self.selection: Tags = ()
        self._selected_at = self._ordered_at = self._both_at = -1
        self._selecting = self._ordering = self._both = 0
        """In how many loops the player has selected, ordered, and ordered what was just selected."""
        self._lockstep_share = rules["lockstep_share"]
        self.delay = round(rules["unmeasured_delay"])
        """The most loops by which the client lags behind the game, but for a rare jitter."""
        self.jitter = 0
        """By how many loops more it lags now and then. That is 0 where `delay` was rounded well up."""

    def echoed(self, loop: int) -> None:
        """The client has just shown, in a selection delta, something that happened at `loop`."""
        if (echo := self._agenda.now - loop) <= self._rules["longest_echo"]:
            self._echoes.append(echo)
            # Negated, so that of two middle values that lie apart the lower counts: a false echo is late.
            delay = self._rules["echo_margin"] - median_grouped(map(neg, self._echoes))
            self.delay = round(delay)
            self.jitter = round(delay + self._jitter_loops) - self.delay

    def overlooked(self, loop: int) -> None:
        """The client has just sent an order that it would have withheld, had it seen the purchase at `loop`.

        That is only the least that its delay can be, so echoes go first. But a Protoss has none for minutes.
        """
        if not self._echoes and (age := self._agenda.now - loop) <= self._rules["longest_echo"]:
            self.delay = max(self.delay, age + round(self._rules["echo_margin"]))

    def changed(self, unit_tag: int) -> None:
        if unit_tag in self.selection:
            self._unshown[unit_tag] = self._agenda.now

    def seen(self, event: UnitsSeen) -> None:
        if event.again and event.again[0] in self._unshown:
            self.echoed(self._unshown.pop(event.again[0]))

    def selected(self, event: SelectionChanged) -> None:
        if self._unshown:
            gone = set(self.selection).difference(event.unit_tags)
            if gone and event.unit_tags and gone <= self._unshown.keys():
                self.echoed(self._unshown[min(gone)])
            self._unshown = {tag: loop for tag, loop in self._unshown.items() if tag in event.unit_tags}
        self.selection = event.unit_tags
        if event.loop != self._selected_at:
            self._selected_at, self._selecting = event.loop, self._selecting + 1

    def ordered(self, order: Order) -> None:
        if order.loop != self._ordered_at:
            self._ordered_at, self._ordering = order.loop, self._ordering + 1
        if order.loop == self._selected_at != self._both_at:
            self._both_at, self._both = order.loop, self._both + 1

    @property
    def lockstep(self) -> bool:
        """A bot selects and orders in one loop, and the game waits for it, so its view is hardly old.

        Either can come alone, too: a Zerg's selection changes with every larva that becomes an egg.
        """
        fewer = self._selecting if self._selecting < self._ordering else self._ordering
        return self._both > self._lockstep_share * fewer + 1

    def saw_until(self, order: Order) -> int:
        """The last loop that the client had surely seen when it sent the order."""
        return order.loop - (round(self._rules["lockstep_delay"]) if self.lockstep else self.delay)
