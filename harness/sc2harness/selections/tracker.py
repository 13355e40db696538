"""Every user's active selection and ten control groups, from game events alone.

Each of the eleven lists is sorted by tag and has no duplicates, and masks index into that order. Nothing
here knows of deaths: the game itself sends every removal. `docs/selections.md` has the rules.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import compress

from msgspec import Struct

from sc2harness.model import (
    ACTIVE_SELECTION,
    GameEvent,
    GroupAction,
    GroupUpdate,
    Mask,
    SelectionDelta,
    Tags,
)

_RECALL, _CLEAR = GroupAction.RECALL, GroupAction.CLEAR
_SETS = (GroupAction.SET, GroupAction.STEAL_SET)


class Step(Struct, gc=False):
    """What one selection event did: `masked` is the list that its mask indexes, `group` the list it wrote."""

    event: SelectionDelta | GroupUpdate
    masked: Tags
    group: int
    before: Tags
    after: Tags


def apply_mask(tags: Tags, mask: Mask | None) -> Tags:
    """What is left of `tags`. A position past the end names nothing."""
    if mask is None:
        return tags
    keep = mask.kind == "ZeroIndices"
    if not mask.positions:
        return () if keep else tags
    flags = [not keep] * len(tags)
    for position in mask.positions:
        if 0 <= position < len(flags):
            flags[position] = keep
    return tuple(compress(tags, flags))


def _merge(tags: Tags, added: Tags) -> Tags:
    if not added:
        return tags
    if not tags and len(added) == 1:
        return added
    merged = tuple(sorted({*tags, *added}))
    return added if merged == added else merged


def track_selections(game_events: Iterable[GameEvent]) -> list[Step]:
    """One step for each selection delta and control group update, in order."""
    users: dict[int, list[Tags]] = defaultdict(lambda: [()] * (ACTIVE_SELECTION + 1))
    steps = []
    for event in game_events:
        if type(event) is SelectionDelta:
            lists, group = users[event.user_id], event.group
            masked = lists[group]
            after = _merge(apply_mask(masked, event.mask), event.unit_tags)
        elif type(event) is GroupUpdate:
            lists, group = users[event.user_id], event.group
            masked = lists[group]
            if event.action is _RECALL:
                group, after = ACTIVE_SELECTION, apply_mask(masked, event.mask) if event.mask else masked
            elif event.action in _SETS:
                after = lists[ACTIVE_SELECTION]
            elif event.action is _CLEAR:
                after = ()
            else:
                after = _merge(apply_mask(masked, event.mask), lists[ACTIVE_SELECTION])
        else:
            continue
        steps.append(Step(event, masked, group, lists[group], after))
        lists[group] = after
    return steps
