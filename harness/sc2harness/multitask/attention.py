"""Camera fixations, and the perception-action cycles among them."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

from sc2harness.multitask.actions import Activity

MAX_DISPERSION = 6
"""Cells: the range of x plus the range of y within one fixation."""
MIN_FIXATION_LOOPS = 5
SCREEN_CHANGE_CELLS = 12


@dataclass(frozen=True, slots=True)
class Fixation:
    """The camera rests from `start_loop` until just before `end_loop`; `place` is where it began."""

    start_loop: int
    end_loop: int
    place: tuple[float, float]


@dataclass(frozen=True, slots=True)
class Cycle:
    latency_loops: int
    actions: int


def find_fixations(activity: Activity) -> list[Fixation]:
    """By dispersion threshold: each is the longest stretch, from its start, that stays within the limit."""
    camera, fixations, first = activity.camera, [], 0
    while first < len(camera):
        start, x, y = camera[first]
        left, right, bottom, top = x, x, y, y
        after, end = len(camera), activity.end_loop
        for index in range(first + 1, len(camera)):
            loop, next_x, next_y = camera[index]
            left, right = min(left, next_x), max(right, next_x)
            bottom, top = min(bottom, next_y), max(top, next_y)
            if right - left + top - bottom > MAX_DISPERSION:
                after, end = index, min(loop, end)
                break
        if end - start >= MIN_FIXATION_LOOPS:
            fixations.append(Fixation(start, end, (x, y)))
            first = after
        else:
            first += 1
    return fixations


def find_cycles(activity: Activity, fixations: list[Fixation]) -> list[Cycle]:
    """The fixations that hold an action. A recall is not one: it is a way of looking."""
    loops = [press.loop for press in activity.presses if press.kind not in ("recall", "held")]
    loops = sorted(loops + [order.loop for order in activity.orders])
    cycles = []
    for fixation in fixations:
        first, after = bisect_left(loops, fixation.start_loop), bisect_left(loops, fixation.end_loop)
        if first < after:
            cycles.append(Cycle(loops[first] - fixation.start_loop, after - first))
    return cycles


def count_screen_changes(fixations: list[Fixation]) -> int:
    return sum(math.dist(old.place, new.place) > SCREEN_CHANGE_CELLS for old, new in pairwise(fixations))
