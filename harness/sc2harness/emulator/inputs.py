"""Puts what a player pressed, and news of buildings and deaths, into the order in which it is told."""

from collections.abc import Iterator
from operator import attrgetter

from sc2harness.emulator import protocol
from sc2harness.model import (
    ACTIVE_SELECTION,
    CameraMove,
    Command,
    CommandRepeat,
    GroupUpdate,
    Player,
    Replay,
    SelectionDelta,
    Trade,
)
from sc2harness.orders import Order
from sc2harness.selections.tracker import Step


def pressed(replay: Replay, steps: list[Step], orders: list[Order]) -> dict[int, list[protocol.Input]]:
    """By player id: the selections and orders, woven back into the order of the game events."""
    by_player: dict[int, list[protocol.Input]] = {player.player_id: [] for player in replay.players}
    by_user = {user_id: by_player[player_id] for user_id, player_id in replay.player_ids.items()}
    steps_left, orders_left = iter(steps), iter(orders)
    cameras: dict[int, CameraMove] = {}
    commanding: set[int] = set()
    for event in replay.game_events:
        if type(event) is CameraMove:
            if event.x is not None:
                cameras[event.user_id] = event
        elif type(event) is GroupUpdate or type(event) is SelectionDelta:
            step, user_id = next(steps_left), event.user_id
            if (told := by_user.get(user_id)) is None:
                continue
            if type(event) is SelectionDelta and (tags := event.unit_tags):
                again = tuple(filter(set(step.masked).__contains__, tags)) if step.masked else ()
                view = cameras.get(user_id)
                camera = (view.x or 0, view.y or 0) if view else None
                told.append(protocol.UnitsSeen(event.loop, tags, event.unit_links, again, camera))
            if step.group == ACTIVE_SELECTION and step.after != step.before:
                told.append(protocol.SelectionChanged(event.loop, user_id, step.after))
        elif type(event) is CommandRepeat:
            if event.user_id in commanding:
                by_user[event.user_id].append(next(orders_left))
        elif type(event) is Command and event.user_id in by_user:
            commanding.add(event.user_id)
            by_user[event.user_id].append(next(orders_left))
    return by_player


def _traded(player: Player, trades: list[Trade]) -> Iterator[protocol.MoneyTraded]:
    for trade in trades:
        if sign := (trade.recipient_id == player.player_id) - (trade.user_id in player.user_ids):
            yield protocol.MoneyTraded(trade.loop, sign * trade.minerals, sign * trade.gas)


def weave(
    player: Player, replay: Replay, presses: list[protocol.Input], news: list[protocol.Input]
) -> list[protocol.Input]:
    """In order of loops. Within a loop: buildings that finish or change, what was pressed, other news."""
    ready = (protocol.BuildingFinished, protocol.BuildingChanged)
    told: list[protocol.Input] = [event for event in news if isinstance(event, ready)]
    told += presses
    told += _traded(player, replay.trades)
    told += [event for event in news if not isinstance(event, ready)]
    told.sort(key=attrgetter("loop"))
    return told
