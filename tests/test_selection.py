"""The worked examples of docs/selections.md."""

import pytest

from sc2harness.model import ACTIVE_SELECTION, CameraMove, GroupAction, GroupUpdate, Mask, SelectionDelta
from sc2harness.selections.tracker import apply_mask, track_selections

A, B, C, D = 10, 20, 30, 40


def delta(mask, *tags, group=ACTIVE_SELECTION, user_id=0):
    return SelectionDelta(0, user_id, group, mask, tags, (0,) * len(tags))


def update(action, group, mask=None):
    return GroupUpdate(0, 0, group, action, mask)


@pytest.mark.parametrize(
    ("mask", "left"),
    [
        (None, (A, B, C, D)),
        (Mask("Mask", (0, 2)), (B, D)),
        (Mask("OneIndices", (0, 2)), (B, D)),
        (Mask("OneIndices", ()), (A, B, C, D)),
        (Mask("ZeroIndices", (0, 2)), (A, C)),
        (Mask("ZeroIndices", ()), ()),
        (Mask("OneIndices", (3, 4)), (A, B, C)),
    ],
)
def test_masks(mask, left):
    assert apply_mask((A, B, C, D), mask) == left


def test_a_group_keeps_its_dead_until_an_append():
    second = Mask("OneIndices", (1,))
    steps = track_selections(
        [
            delta(None, C, A, B),
            update(GroupAction.SET, 1),
            delta(second),
            update(GroupAction.RECALL, 1, second),
            delta(Mask("ZeroIndices", ()), D),
            update(GroupAction.APPEND, 1, second),
        ]
    )
    assert [(step.group, step.after) for step in steps] == [
        (10, (A, B, C)),
        (1, (A, B, C)),
        (10, (A, C)),
        (10, (A, C)),
        (10, (D,)),
        (1, (A, C, D)),
    ]
    assert steps[3].masked == steps[5].masked == (A, B, C)


def test_a_steal_changes_no_other_group_by_itself():
    events = [delta(None, A, B), update(GroupAction.SET, 1), update(GroupAction.STEAL_SET, 2)]
    assert track_selections([*events, update(GroupAction.RECALL, 1)])[-1].after == (A, B)


def test_each_user_has_lists_of_their_own():
    steps = track_selections([delta(None, A), CameraMove(0, 0, 1, 1), delta(None, B, user_id=1)])
    assert [step.after for step in steps] == [(A,), (B,)]
