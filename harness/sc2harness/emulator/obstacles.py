"""The way from a town hall to a field, and how far the workers go round the buildings that stand in it."""

from collections.abc import Iterable, Sequence

from sc2harness.emulator.world import Building, Place
from sc2harness.unit_types import ADD_ONS, BUILDINGS, GAS_BUILDINGS, TOWN_HALLS

_SMALL = """SupplyDepot MissileTurret SensorTower Pylon PhotonCannon ShieldBattery DarkShrine SpineCrawler
    SporeCrawler Spire GreaterSpire CreepTumor CreepTumorQueen"""
LARGE = BUILDINGS - TOWN_HALLS - GAS_BUILDINGS - ADD_ONS - set(_SMALL.split())
"""Those of 3 cells by 3. One that is lifted has another type."""

_RADIUS = 1.5 + 0.375
"""That of such a building, and a worker's."""
_MINERAL_LINE_CELLS = 8


def way_to_field(hall: Building, field: Place) -> complex:
    """From the middle of a town hall to the nearest point of a mineral field."""
    # A field is 2 cells by 1. A town hall stands on the middle of a cell, and the tracker rounds down.
    x, y = hall.x + 0.5, hall.y + 0.5
    across = max(field.x - 1, min(x, field.x + 1)) - x
    down = max(field.y - 0.5, min(y, field.y + 0.5)) - y
    return complex(across, down)


def is_beside(building: Building, hall_at: tuple[float, float]) -> bool:
    return max(abs(building.x - hall_at[0]), abs(building.y - hall_at[1])) <= _MINERAL_LINE_CELLS


def sidestep(hall: Building, fields: Sequence[Place], buildings: Iterable[Building]) -> float:
    """The square of the cells by which a worker has to leave the straight way, for the mean field.

    A way round grows with that square. Each large building counts as a circle.
    """
    obstacles = [
        complex(building.x - hall.x, building.y - hall.y)
        for building in buildings
        if building.unit_type in LARGE and is_beside(building, (hall.x, hall.y))
    ]
    total = 0.0
    for field in fields if obstacles else ():
        way = way_to_field(hall, field)
        for obstacle in obstacles if way else ():
            # In lengths of the way, its real part is how far along the building stands, and the other aside.
            seen = obstacle / way
            if 0 < seen.real < 1:
                total += max(0, _RADIUS - abs(seen.imag * way)) ** 2
    return total / len(fields)
