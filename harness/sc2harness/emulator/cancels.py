"""The orders that take an item out of a building's queue."""

from sc2harness.model import TargetData
from sc2harness.orders import Order

CANCELS = {
    "CancelLast": ("train", "research"),
    "CancelSlot": ("train", "research"),
    "CancelResearch": ("research",),
    "CancelMorph": ("building_morph",),
}
"""The kinds of item that each can take."""


class SlotClicks:
    """A click on an item names it by a number that no other has, so a double click cancels one item."""

    def __init__(self) -> None:
        self._clicked: set[int] = set()

    def is_second(self, cancel: Order) -> bool:
        """Call this once for each of a player's cancels, in order."""
        if cancel.name != "CancelSlot" or not isinstance(cancel.target, TargetData):
            return False
        second = cancel.target.value in self._clicked
        self._clicked.add(cancel.target.value)
        return second
