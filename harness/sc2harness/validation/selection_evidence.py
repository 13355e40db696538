"""What a replay says of its own selections: one function for each kind of evidence.

A function is given one player's steps or orders. It returns how many checks it made, and what failed them.
None needs an ability table, so they all work on a build that no table knows. `deltas` are the steps of the
selection deltas alone.
"""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from sc2harness.model import (
    ACTIVE_SELECTION,
    GroupUpdate,
    SelectionDelta,
    Tags,
)
from sc2harness.orders import Order
from sc2harness.selections.tracker import Step, apply_mask
from sc2harness.truth import Truth, Unit

LATENCY_LOOPS = 32
"""How far a client's view may trail the game, since its events travel before they take effect."""
STALL_LOOPS = 224
"""The same after a silence: a client whose connection stalls sends all that it did meanwhile in one burst."""

_RECYCLE_BITS = 18
_CONSUMED = ("Drone", "HighTemplar", "DarkTemplar")
"""These leave their lists when a building or Archon starts; the tracker ends them when it is finished."""


class Failure(NamedTuple):
    """`user_id` is None where the tracker names only the player."""

    loop: int
    user_id: int | None
    group: int
    unit_tags: Tags


Outcome: TypeAlias = tuple[int, list[Failure]]
_Pair: TypeAlias = tuple[int | None, int | None]


def _failure(step: Step, unit_tags: Iterable[int]) -> Failure:
    return Failure(step.event.loop, step.event.user_id, step.event.group, tuple(sorted(unit_tags)))


def _seen_until(steps: list[Step], event: SelectionDelta | GroupUpdate) -> int:
    """The loop up to which the client had surely seen the game when it sent `event`."""
    index = bisect_left(steps, event.loop, key=lambda step: step.event.loop)
    earlier = (steps[before].event for before in reversed(range(index)))
    last_heard = next((other.loop for other in earlier if other.user_id == event.user_id), 0)
    return max(last_heard - LATENCY_LOOPS, event.loop - STALL_LOOPS)


def masks_fit(steps: list[Step]) -> Outcome:
    """No mask names a position past the end of its list."""
    named = [(step, mask.positions[-1]) for step in steps if (mask := step.event.mask) and mask.positions]
    return len(named), [_failure(step, step.masked) for step, last in named if last >= len(step.masked)]


def additions_are_new(deltas: list[Step]) -> Outcome:
    """No delta adds a unit that its list still holds. A morph is removed first, so its mask must hit it."""
    checks, failures = 0, []
    for step in deltas:
        event = step.event
        if type(event) is SelectionDelta and event.unit_tags:
            checks += 1
            added, kept = event.unit_tags, apply_mask(step.masked, event.mask)
            if len(step.after) < len(kept) + len(added):
                twice = {tag for tag in added if tag in kept or added.count(tag) > 1}
                failures += [_failure(step, twice)] if twice else []
    return checks, failures


def orders_have_actors(orders: list[Order]) -> Outcome:
    """No order is given with nothing selected."""
    return len(orders), [
        Failure(order.loop, order.user_id, ACTIVE_SELECTION, ()) for order in orders if not order.selection
    ]


def units_exist(deltas: list[Step], truth: Truth) -> Outcome:
    """Every unit that enters a list, and so every actor of an order, is one that the tracker has seen."""
    known: set[int] = set()
    checks, failures = 0, []
    for step in deltas:
        event = step.event
        if type(event) is SelectionDelta and event.unit_tags:
            checks += 1
            if known.issuperset(event.unit_tags):
                continue
            for tag in event.unit_tags:
                if tag in truth.lives and truth.lives[tag][0].first_loop <= event.loop:
                    known.add(tag)
            if unknown := [tag for tag in event.unit_tags if tag not in known]:
                failures.append(_failure(step, unknown))
    return checks, failures


def announced(steps: list[Step], truth: Truth) -> list[Step]:
    """Without those that add a unit that the tracker never names, as a co-op or arcade map may have."""
    return [
        step
        for step in steps
        if type(step.event) is not SelectionDelta or all(tag in truth.lives for tag in step.event.unit_tags)
    ]


def end_loops(truth: Truth, can_revive: bool) -> dict[int, int]:
    """For each tag, the loop from which its unit is gone for good.

    The tracker reports no revival. Where there can be one, only the reuse of the tag's index is proof.
    """
    if not can_revive:
        return {tag: died for tag, lives in truth.lives.items() if (died := lives[-1].died_loop) is not None}
    ends: dict[int, int] = {}
    holders: dict[int, int] = {}
    for unit in truth.units:
        index = unit.unit_tag >> _RECYCLE_BITS
        if holders.get(index, unit.unit_tag) != unit.unit_tag:
            ends[holders[index]] = unit.first_loop
        holders[index] = unit.unit_tag
    return ends


def selected_are_alive(steps: list[Step], ends: dict[int, int]) -> Outcome:
    """No recall or delta leaves a long-dead unit in the active selection. `ends` is from `end_loops`."""
    end_of = defaultdict[int, float](lambda: math.inf, ends).__getitem__
    # Players recall the same few groups thousands of times, and each recall gives the very same tuple.
    first_ends: dict[int, float] = {}
    checks, failures = 0, []
    for step in steps:
        if step.group == ACTIVE_SELECTION and step.after:
            checks += 1
            if (first_end := first_ends.get(id(step.after))) is None:
                first_end = first_ends[id(step.after)] = min(map(end_of, step.after))
            if first_end < step.event.loop - LATENCY_LOOPS:
                seen = _seen_until(steps, step.event)
                if dead := [tag for tag in step.after if end_of(tag) < seen]:
                    failures.append(_failure(step, dead))
    return checks, failures


def removals_are_morphs(deltas: list[Step], steps: list[Step], truth: Truth) -> Outcome:
    """Only the game edits a group with a delta, and it removes only units that have just changed."""
    starts = [unit.first_loop for unit in truth.units if unit.finished_loop != unit.first_loop]

    def changed(unit: Unit, since: int, loop: int) -> bool:
        return (
            not unit.alive_at(loop)
            or any(since <= at <= loop for at, _ in (*unit.types[1:], *unit.owners[1:]))
            or (unit.type_at(loop) in _CONSUMED and bisect_left(starts, since) < bisect_right(starts, loop))
        )

    checks, failures = 0, []
    for step in deltas:
        if step.group != ACTIVE_SELECTION and (event := step.event).mask:
            checks += 1
            removed = set(step.masked).difference(apply_mask(step.masked, event.mask))
            units = [unit for tag in removed if (unit := truth.unit(tag, event.loop))]
            seen = _seen_until(steps, event)
            if unchanged := [unit.unit_tag for unit in units if not changed(unit, seen, event.loop)]:
                failures.append(_failure(step, unchanged))
    return checks, failures


def larvae_were_selected(units: list[Unit], orders: list[Order], until: int) -> Outcome:
    """A larva becomes an egg on the very loop of an order that had it selected."""
    eggs = [
        (loop, unit.unit_tag)
        for unit in units
        for (_, old), (loop, new) in pairwise(unit.types)
        if old == "Larva" and new == "Egg" and loop <= until
    ]
    selected: dict[int, list[Tags]] = {loop: [] for loop, _ in eggs}
    for order in orders if eggs else ():
        if order.loop in selected and order.link is not None:
            selected[order.loop].append(order.selection)
    return len(eggs), [
        Failure(loop, None, ACTIVE_SELECTION, (tag,))
        for loop, tag in eggs
        if not any(tag in selection for selection in selected[loop])
    ]


def creators_were_selected(units: list[Unit], orders: list[Order], until: int) -> Outcome:
    """For each unit that a building trained, an earlier order to train that type had the building selected.

    The order that trains a type is taken to be the (link, index) that accounts for most of its births.
    """
    births: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    for unit in units:
        ability = unit.creator_ability or ""
        if "Train" in ability and ability != "LarvaTrain" and unit.creator_tag and unit.first_loop <= until:
            births[ability, unit.types[0][1]].append((unit.first_loop, unit.creator_tag))
    creators = {creator for born in births.values() for _, creator in born}
    given: dict[_Pair, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for order in orders:
        if order.target is None:
            for creator in creators.intersection(order.selection):
                given[order.link, order.index][creator].append(order.loop)
    failures = []
    for born in births.values():
        own = {creator for _, creator in born}
        pairs = [loops for loops in given.values() if not own.isdisjoint(loops)]
        best = min((_unordered(born, loops) for loops in [{}, *pairs]), key=len)
        failures += [Failure(loop, None, ACTIVE_SELECTION, (creator,)) for loop, creator in best]
    return sum(map(len, births.values())), failures


def _unordered(births: list[tuple[int, int]], order_loops: dict[int, list[int]]) -> list[tuple[int, int]]:
    """The births left over when each takes up one earlier order that its creator was selected for."""
    taken: dict[int, int] = defaultdict(int)
    left = []
    for loop, creator in births:
        if creator in order_loops and taken[creator] < bisect_right(order_loops[creator], loop):
            taken[creator] += 1
        else:
            left.append((loop, creator))
    return left
