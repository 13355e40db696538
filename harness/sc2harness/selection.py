"""Every user's active selection and ten control groups, from game events alone."""

from collections import defaultdict
from dataclasses import dataclass

from sc2harness.model import (
    ACTIVE_SELECTION,
    GameEvent,
    GroupAction,
    GroupUpdate,
    Mask,
    SelectionDelta,
    Tags,
)


@dataclass(slots=True)
class Step:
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
    positions = set(mask.positions)
    keep = mask.kind == "ZeroIndices"
    return tuple([tag for position, tag in enumerate(tags) if (position in positions) is keep])


def _merge(tags: Tags, added: Tags) -> Tags:
    return tuple(sorted({*tags, *added})) if added else tags


def track_selections(game_events: list[GameEvent]) -> list[Step]:
    """One step for each selection delta and control group update, in order."""
    users: dict[int, list[Tags]] = defaultdict(lambda: [()] * (ACTIVE_SELECTION + 1))
    steps = []
    for event in game_events:
        if type(event) is GroupUpdate:
            lists, group = users[event.user_id], event.group
            masked = lists[group]
            if event.action is GroupAction.RECALL:
                group, after = ACTIVE_SELECTION, apply_mask(masked, event.mask)
            elif event.action in (GroupAction.SET, GroupAction.STEAL_SET):
                after = lists[ACTIVE_SELECTION]
            elif event.action is GroupAction.CLEAR:
                after = ()
            else:
                after = _merge(apply_mask(masked, event.mask), lists[ACTIVE_SELECTION])
        elif type(event) is SelectionDelta:
            lists, group = users[event.user_id], event.group
            masked = lists[group]
            after = _merge(apply_mask(masked, event.mask), event.unit_tags)
        else:
            continue
        steps.append(Step(event, masked, group, lists[group], after))
        lists[group] = after
    return steps
