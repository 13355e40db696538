"""The released home of `read_selections`."""

from sc2harness.game import read_selections
from sc2harness.selections.history import SelectedUnit, SelectionChange, SelectionHistory, SelectionState

__all__ = ["SelectedUnit", "SelectionChange", "SelectionHistory", "SelectionState", "read_selections"]
