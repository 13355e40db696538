"""Puts what a player pressed, and news of buildings and deaths, into the order in which it is told."""

from collections.abc import Iterator
from operator import attrgetter

from sc2harness.emulator import protocol
from sc2harness.model import (
    ACTIVE_SELECTION,
    CameraMove,
    Command,
    CommandRepeat,
    GameEvent,
    GroupUpdate,
    Player,
    Replay,
    SelectionDelta,
    Trade,
)
from sc2harness.orders import Order
from sc2harness.selections.tracker import Step


def _pressed(
    player: Player, game_events: list[GameEvent], steps: list[Step], orders: list[Order]
) -> list[protocol.Input]:
    """The player's selections and orders, woven back into the order of the game events."""
    users = player.user_ids
    own_steps = (step for step in steps if step.event.user_id in users)
    own_orders = (order for order in orders if order.user_id in users)
    cameras: dict[int, CameraMove] = {}
    commanding: set[int] = set()
    told: list[protocol.Input] = []
    for event in game_events:
        if (user_id := event.user_id) not in users:
            continue
        if type(event) is CameraMove:
            if event.x is not None:
                cameras[user_id] = event
        elif type(event) is GroupUpdate or type(event) is SelectionDelta:
            step = next(own_steps)
            if type(event) is SelectionDelta and (tags := event.unit_tags):
                again = tuple(filter(set(step.masked).__contains__, tags)) if step.masked else ()
                view = cameras.get(user_id)
                camera = (view.x or 0, view.y or 0) if view else None
                told.append(protocol.UnitsSeen(event.loop, tags, event.unit_links, again, camera))
            if step.group == ACTIVE_SELECTION and step.after != step.before:
                told.append(protocol.SelectionChanged(event.loop, user_id, step.after))
        elif type(event) is Command or (type(event) is CommandRepeat and user_id in commanding):
            commanding.add(user_id)
            told.append(next(own_orders))
    return told


def _traded(player: Player, trades: list[Trade]) -> Iterator[protocol.MoneyTraded]:
    for trade in trades:
        if sign := (trade.recipient_id == player.player_id) - (trade.user_id in player.user_ids):
            yield protocol.MoneyTraded(trade.loop, sign * trade.minerals, sign * trade.gas)


def weave(
    player: Player, replay: Replay, steps: list[Step], orders: list[Order], news: list[protocol.Input]
) -> list[protocol.Input]:
    """In order of loops. Within a loop: buildings that finish or change, what was pressed, other news."""
    ready = (protocol.BuildingFinished, protocol.BuildingChanged)
    told: list[protocol.Input] = [event for event in news if isinstance(event, ready)]
    told += _pressed(player, replay.game_events, steps, orders)
    told += _traded(player, replay.trades)
    told += [event for event in news if not isinstance(event, ready)]
    told.sort(key=attrgetter("loop"))
    return told
