"""The checks have teeth: each plausible wrong way to track selections is caught, by real games too."""

from collections import defaultdict
from dataclasses import replace
from functools import cache

import pytest
from s2protocol.decoders import BitPackedBuffer

import sc2harness
from sc2harness.model import ACTIVE_SELECTION, GroupAction, GroupUpdate, Mask, SelectionDelta
from sc2harness.orders import read_orders
from sc2harness.selections.tracker import Step, apply_mask, track_selections
from sc2harness.truth import read_truth
from sc2harness.validation.selections import check_selections
from tests.support.corpus import public
from tests.support.selection_client import Client
from tests.support.wire import Bits

RULES = (
    "mask read in one piece",
    "mask bits taken as a plain integer",
    "clear ignored",
    "steal also empties other groups",
    "recall prunes the group",
    "ordered by subgroup",
    "ordered by insertion",
)
_STEALS = (GroupAction.STEAL_SET, GroupAction.STEAL_APPEND)


def _s2protocol_value(positions, offset):
    bits, length = Bits(offset), positions[-1] + 1
    bits.mask(length, positions)
    buffer = BitPackedBuffer(bytes(bits.data))
    buffer.read_bits(offset)
    return buffer.read_bits(length)


def _misread(event, rule):
    mask = event.mask
    if not mask or mask.kind != "Mask" or not rule.startswith("mask"):
        return mask
    length = mask.positions[-1] + 1
    value = _s2protocol_value(mask.positions, 4 if isinstance(event, SelectionDelta) else 6)

    def bit_of(position):
        byte_end = min(position // 8 * 8 + 8, length)
        return position if rule == "mask bits taken as a plain integer" else length - byte_end + position % 8

    return Mask("Mask", tuple(position for position in range(length) if value >> bit_of(position) & 1))


def track_with(rule, game_events):
    """A second tracker, which is right but for one rule."""
    users, links, steps = defaultdict(lambda: [()] * (ACTIVE_SELECTION + 1)), {}, []
    orders = {"ordered by insertion": lambda _: 0, "ordered by subgroup": lambda tag: (links[tag], tag)}

    def merge(*tags):
        return tuple(sorted(dict.fromkeys(tags), key=orders.get(rule)))

    for event in game_events:
        if not isinstance(event, SelectionDelta | GroupUpdate):
            continue
        event = replace(event, mask=_misread(event, rule))
        lists, group = users[event.user_id], event.group
        masked, selection = lists[group], lists[ACTIVE_SELECTION]
        kept = apply_mask(masked, event.mask)
        if isinstance(event, SelectionDelta):
            links.update(zip(event.unit_tags, event.unit_links, strict=True))
            after = merge(*kept, *event.unit_tags)
        elif event.action is GroupAction.RECALL:
            lists[group] = kept if rule == "recall prunes the group" else masked
            group, after = ACTIVE_SELECTION, kept
        elif event.action is GroupAction.CLEAR:
            after = masked if rule == "clear ignored" else ()
        else:
            appends = event.action in (GroupAction.APPEND, GroupAction.STEAL_APPEND)
            after = merge(*kept, *selection) if appends else selection
            if event.action in _STEALS and rule == "steal also empties other groups":
                lists[:ACTIVE_SELECTION] = [
                    tuple(t for t in tags if t not in selection) for tags in lists[:-1]
                ]
        steps.append(Step(event, masked, group, lists[group], after))
        lists[group] = after
    return steps


def _violations(replay, steps):
    results = check_selections(replay, steps, read_orders(replay, steps), read_truth(replay.tracker_events))
    return sum(result.violations for result in results.values())


@cache
def _scripted():
    client = Client(200)
    for turn in range(24):
        group = turn % 3
        for move, *arguments in [
            (client.select, client.some(70)),
            (client.append, group),
            (client.kill, client.some(4)),
            (client.recall, group),
            (client.hatch, 1),
            (client.recall, group),
            (client.steal, 3, False) if turn % 4 == 3 else (client.recall, 0),
        ]:
            move(*arguments)
            client.end_move()
    return client.replay()


@cache
def _tournament():
    return sc2harness.load(public("pro/75025-0cd9c475.SC2Replay"))


@pytest.fixture(
    params=[_scripted, pytest.param(_tournament, marks=pytest.mark.corpus)], ids=["scripted", "pro"]
)
def replay(request):
    return request.param()


def test_the_second_tracker_is_right_without_a_wrong_rule(replay):
    steps = track_with("none", replay.game_events)
    assert steps == track_selections(replay.game_events)
    assert _violations(replay, steps) == 0


@pytest.mark.parametrize("rule", RULES)
def test_a_wrong_rule_is_caught(replay, rule):
    assert _violations(replay, track_with(rule, replay.game_events)) > 0


@pytest.mark.parametrize(
    ("offset", "value", "positions"),
    [(6, 12, (2, 3)), (4, 449, (5, 6, 7, 8)), (6, 4899274816, (1, 4, 7, 9, 23, 32))],
)
def test_the_misreadings_start_from_what_s2protocol_gives_on_real_masks(offset, value, positions):
    assert _s2protocol_value(positions, offset) == value


def test_a_mask_of_one_piece_is_read_rightly_in_one_piece():
    event = GroupUpdate(0, 0, 1, GroupAction.RECALL, Mask("Mask", (6, 10, 13, 30)))
    assert _misread(event, "mask read in one piece") == event.mask
