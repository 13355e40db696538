"""The emulator's clock: things to do at later loops, in order."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count


class Agenda:
    def __init__(self) -> None:
        self.now = 0
        self._due: list[tuple[int, int, Callable[[], None]]] = []
        self._order = count()

    def at(self, loop: int, action: Callable[[], None]) -> None:
        heappush(self._due, (loop if loop > self.now else self.now, next(self._order), action))

    def after(self, loops: float, action: Callable[[], None]) -> None:
        self.at(self.now + round(loops), action)

    def run_to(self, loop: int) -> None:
        due = self._due
        while due and due[0][0] <= loop:
            self.now, _, action = heappop(due)
            action()
        self.now = loop
