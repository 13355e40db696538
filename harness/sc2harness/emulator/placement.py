"""Where a unit fits among others, each of which is a circle."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import sqrt
from typing import TypeAlias

Circle: TypeAlias = tuple[complex, float]
"""A middle, as x + yi, and a radius."""

_TOUCHING = 1e-6
_FURTHEST = 1.125
"""In a unit's radii. In tournament games a Zealot is moved by up to 0.56 cells, and a Stalker by 0.70."""


def _crossings(one: Circle, other: Circle) -> Iterator[complex]:
    (middle, radius), (other_middle, other_radius) = one, other
    apart = abs(other_middle - middle)
    if abs(radius - other_radius) < apart < radius + other_radius:
        along = (radius**2 - other_radius**2 + apart**2) / (2 * apart)
        across = sqrt(max(0, radius**2 - along**2))
        for side in (across, -across):
            yield middle + (other_middle - middle) / apart * complex(along, side)


def nearest_free(place: complex, radius: float, others: Sequence[Circle]) -> complex | None:
    """The nearest place at which a unit overlaps no other. None if that is too far away."""
    furthest = _FURTHEST * radius
    barred = [(at, radius + size) for at, size in others if abs(at - place) < furthest + radius + size]
    places = [place]
    places += [at + (place - at) * reach / abs(place - at) for at, reach in barred if at != place]
    places += [crossing for pair in combinations(barred, 2) for crossing in _crossings(*pair)]
    for free in sorted(places, key=lambda free: abs(free - place)):
        if abs(free - place) > furthest:
            break
        if all(abs(free - at) > reach - _TOUCHING for at, reach in barred):
            return free
    return None
