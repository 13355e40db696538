"""Auto-engage: which enemy each unit closes on or fires at."""

from collections.abc import Collection

import numpy as np

from sc2harness.movement.units import Unit
from sc2harness.unit_types import WORKERS

_LEAST_SCAN_CELLS, _SCAN_BEYOND_RANGE = 6, 0.5
"""A unit notices an enemy a little beyond its range, or beyond this distance if its range is shorter."""
_FAR_CELLS = 12
"""No unit reacts to an enemy that is this far out of its range."""
_NOWHERE = 1e6
_ROUNDING = 0.01


class Sights:
    """Who could hit whom, and from how far. It holds until a unit comes, goes or changes."""

    def __init__(self, units: Collection[Unit]) -> None:
        self._targets = targets = [unit for unit in units if not unit.kind.hidden]
        self._armed = armed = [
            unit
            for unit in units
            if (unit.kind.ground or unit.kind.air) and unit.ready and unit.unit_type not in WORKERS
        ]
        rows = [(unit.kind.ground, unit.kind.air, unit.kind.radius, unit.team) for unit in armed]
        ground, air, radius, team = np.hsplit(np.array(rows, "f").reshape(-1, 4), 4)
        cells = np.where([unit.kind.flies for unit in targets], air, ground)
        hostile = (team != np.array([unit.team for unit in targets], "f")) & (cells > 0)
        radii = radius + np.array([unit.kind.radius for unit in targets], "f")
        self._ranges = np.where(hostile, cells + radii, -np.inf)

    def engage(self, loops: int) -> None:
        """Gives each armed unit its foe, or none, for the next `loops`."""
        if not self._ranges.size:
            return
        armed = np.array([unit.place for unit in self._armed], np.complex64)
        targets = np.array([_NOWHERE if unit.carrier else unit.place for unit in self._targets], np.complex64)
        gaps = np.abs(armed[:, None] - targets) - self._ranges
        nearest = zip(self._armed, gaps.argmin(axis=1).tolist(), gaps.min(axis=1).tolist(), strict=True)
        for unit, index, gap in nearest:
            unit.foe = None
            if gap < _FAR_CELLS and not unit.carrier:
                _react(unit, self._targets[index], gap, loops)


def _react(unit: Unit, enemy: Unit, gap: float, loops: int) -> None:
    """`gap` is how far the nearest enemy that it can hit is out of range."""
    task = unit.tasks[0] if unit.tasks and unit.kind.speed else None
    if task and task.target and task.verb == "attack":
        enemy, gap = task.target, abs(task.target.place - unit.place) - task.reach
    elif not task or task.verb in ("attack", "patrol"):
        # One that is under way looks as far ahead as it will get before it looks again.
        notice = max(0, _LEAST_SCAN_CELLS - unit.range_to(enemy)) + _SCAN_BEYOND_RANGE
        if gap <= notice + (unit.stride(loops) if task else 0):
            unit.foe = enemy
    elif task.verb != "hold":
        return
    if gap <= _ROUNDING:
        unit.fighting = enemy.fighting = True
