"""What a user did, apart from what the client and the game did in the user's name."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, TypeAlias

from sc2harness.game import Game
from sc2harness.model import (
    ACTIVE_SELECTION,
    CameraMove,
    GroupAction,
    GroupUpdate,
    SelectionDelta,
    Tags,
    TargetPoint,
    TargetUnit,
    UserLeft,
)
from sc2harness.orders import Order
from sc2harness.selections.tracker import Step

Kind: TypeAlias = Literal["select", "set", "append", "steal", "recall", "held"]

HELD_KEY_LOOPS = 12
"""Just over the half second that a keyboard usually waits before it repeats a key."""

AUTO_REPEAT_LOOPS = 2
"""A held key repeats about 30 times a second. No finger taps again within 90 ms."""
TURN_LOOPS = 4
"""An online game gathers the presses of up to this many loops into one, which leaves gaps among repeats."""

_KINDS: dict[GroupAction, Kind] = {
    GroupAction.SET: "set",
    GroupAction.CLEAR: "set",
    GroupAction.APPEND: "append",
    GroupAction.RECALL: "recall",
    GroupAction.STEAL_SET: "steal",
    GroupAction.STEAL_APPEND: "steal",
}


@dataclass(slots=True)
class Press:
    """A selection or a hotkey, and the active selection after it. `held` repeats the recall before it."""

    loop: int
    kind: Kind
    group: int
    selection: Tags


@dataclass(slots=True)
class Activity:
    """One user's game, which ends at `end_loop`: when the user left, or else with the replay."""

    player_id: int
    user_id: int
    end_loop: int
    steps: list[Step]
    """Without the selections that the client passes through after a steal."""
    presses: list[Press]
    orders: list[Order]
    camera: list[tuple[int, float, float]]
    game_actions: int
    """The number behind the game's own APM figure."""


def read_activities(game: Game) -> list[Activity]:
    """One for each user who commands a player."""
    replay, steps, orders = game.replay, game.steps, game.unnamed_orders
    ends: dict[int, int] = {}
    cameras: dict[int, list[tuple[int, float, float]]] = defaultdict(list)
    for event in replay.game_events:
        if type(event) is CameraMove and event.x is not None and event.y is not None:
            cameras[event.user_id].append((event.loop, event.x, event.y))
        elif type(event) is UserLeft:
            ends[event.user_id] = event.loop
    activities = []
    for user_id, player_id in replay.player_ids.items():
        own_steps = [step for step in steps if step.event.user_id == user_id]
        own_orders = [order for order in orders if order.user_id == user_id]
        last_loops = [step.event.loop for step in own_steps[-1:]] + [order.loop for order in own_orders[-1:]]
        end = ends.get(user_id, replay.loops)
        if end < max(last_loops, default=0):  # The user came back, as when a game is resumed.
            end = max(replay.loops, *last_loops)
        seen, presses = _without_bookkeeping(own_steps, {order.loop for order in own_orders})
        counted = _count_as_the_game_does(own_steps, own_orders)
        activities.append(
            Activity(player_id, user_id, end, seen, presses, own_orders, cameras[user_id], counted)
        )
    return activities


def _count_as_the_game_does(steps: list[Step], orders: list[Order]) -> int:
    """Every selection event but a delta to a group, and every order."""
    selections = sum(type(step.event) is GroupUpdate or step.group == ACTIVE_SELECTION for step in steps)
    return selections + sum(map(game_actions_of, orders))


def game_actions_of(order: Order) -> int:
    """A key and then a click make two."""
    return 1 + (order.link is not None and isinstance(order.target, TargetPoint | TargetUnit))


def auto_repeats(activity: Activity) -> list[Press | Order]:
    """The hotkeys and orders that came of a key being held down. Clicks may come between them."""
    keys: list[Press | Order] = [press for press in activity.presses if press.kind != "select"]
    keys += [order for order in activity.orders if order.link is not None]
    repeats: list[Press | Order] = []
    for before, now in pairwise(sorted(keys, key=lambda key: key.loop)):
        gap = TURN_LOOPS if repeats and repeats[-1] is before else AUTO_REPEAT_LOOPS
        if now.loop - before.loop <= gap and _key(now) == _key(before):
            repeats.append(now)
    return repeats


def _key(pressed: Press | Order) -> tuple[object, object]:
    if isinstance(pressed, Order):
        return pressed.link, pressed.index
    return "recall" if pressed.kind == "held" else pressed.kind, pressed.group


def _without_bookkeeping(steps: list[Step], order_loops: set[int]) -> tuple[list[Step], list[Press]]:
    """The steps that changed what the user saw, and the presses among them."""
    seen: list[Step] = []
    presses: list[Press] = []
    selection: Tags = ()
    bookkeeping_until = 0
    for index, step in enumerate(steps):
        event = step.event
        if index < bookkeeping_until:
            if step.group != ACTIVE_SELECTION:
                seen.append(step)
            continue
        seen.append(step)
        before = selection
        if step.group == ACTIVE_SELECTION:
            selection = step.after
        if type(event) is GroupUpdate:
            kind = _KINDS[event.action]
            if kind == "recall" and presses and _is_held(presses[-1], event, order_loops):
                kind = "held"
            elif kind == "steal":
                bookkeeping_until = _end_of_bookkeeping(steps, index, selection)
            presses.append(Press(event.loop, kind, event.group, selection))
        # The game's own deltas, for deaths and morphs, look like the user's but add nothing new.
        elif not set(before).issuperset(selection):
            presses.append(Press(event.loop, "select", ACTIVE_SELECTION, selection))
    return seen, presses


def _is_held(last: Press, recall: GroupUpdate, order_loops: set[int]) -> bool:
    return (
        last.kind in ("recall", "held")
        and last.group == recall.group
        and recall.loop - last.loop <= HELD_KEY_LOOPS
        and order_loops.isdisjoint(range(last.loop, recall.loop + 1))
    )


def _end_of_bookkeeping(steps: list[Step], steal: int, stolen: Tags) -> int:
    """The index of the first step after a steal that is not the client's.

    Within the loop, the client recalls each other group once, takes the stolen units out and selects them
    again. The last of those deltas may come a few loops later; it adds nothing new, so it is no press.
    """
    visited = {steps[steal].group}
    for index in range(steal + 1, len(steps)):
        event = steps[index].event
        if event.loop != steps[steal].event.loop:
            return index
        if type(event) is SelectionDelta:
            restores = index > steal + 1 and type(steps[index - 1].event) is GroupUpdate
            if (
                event.group == ACTIVE_SELECTION
                and not restores
                and not set(stolen).issuperset(event.unit_tags)
            ):
                return index
        elif isinstance(event, GroupUpdate) and _KINDS[event.action] in ("steal", "recall"):
            if event.action is not GroupAction.RECALL or event.group in visited:
                return index
            visited.add(event.group)
    return len(steps)
