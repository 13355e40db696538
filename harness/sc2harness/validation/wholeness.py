"""Whether a replay holds the whole game: every player, and both streams to the end.

A score over what is left of a game would look as good as one over all of it.
"""

from collections import Counter
from itertools import pairwise

from sc2harness import model
from sc2harness.clock import SAMPLE_LOOPS, format_time
from sc2harness.game import Game
from sc2harness.model import Player, Replay
from sc2harness.truth import Unit
from sc2harness.unit_types import COUNTED

_LONGEST_GAP = 2 * SAMPLE_LOOPS + 32
_WALK_LOOPS = 224
"""A building may start this long after the last order without a sign that events are missing."""
_UNEXPLAINED = 3
"""Buildings queued before a player looked away can start later still, but hardly this many."""
AT_ONCE_LOOPS = 672
"""0:30."""


def left_at(replay: Replay, player: Player) -> int | None:
    """When the last of the player's users left for good. A leave that orders follow is none."""
    waiting, loop = set(player.user_ids), None
    for event in reversed(replay.game_events):
        if event.user_id in waiting:
            if type(event) is model.Command:
                return None
            if type(event) is model.UserLeft:
                waiting.remove(event.user_id)
                loop = loop or event.loop
                if not waiting:
                    return loop
    return None


def ally_left(replay: Replay, player: Player, until: int) -> str | None:
    """Why the player's bank cannot be known up to `until`, if that is because an ally left."""
    allies = (
        other for other in replay.players if other != player and player.team and other.team == player.team
    )
    leaves = [loop for ally in allies if (loop := left_at(replay, ally)) is not None and loop < until]
    if not leaves:
        return None
    time = format_time(min(leaves))
    return f"an ally left at {time}, and no emulator is told of the money that passed on: try --until {time}"


def why_idle(game: Game, player: Player) -> str | None:
    """Why a player has no orders, where that is the player's doing and no sign of lost events."""
    replay, who = game.replay, f"player {player.player_id}"
    if any(order.player_id == player.player_id for order in game.unnamed_orders):
        return None
    left = left_at(replay, player)
    born = [unit.first_loop for unit in _units(game, player) if unit.types[0][1] in COUNTED]
    if any(0 < loop <= (replay.loops if left is None else left) for loop in (*born, *_begun(game, player))):
        return None
    if replay.loops <= AT_ONCE_LOOPS and any(type(event) is model.UserLeft for event in replay.game_events):
        return "the game was left at once, before every player had given an order"
    # Without the tracker, nothing shows that a player who stayed for long did nothing.
    if left is not None and (game.truth or left <= AT_ONCE_LOOPS):
        return f"{who} left at {format_time(left)} without an order"
    return f"{who} only watched" if game.truth and replay.mode not in model.STANDARD_MODES else None


def _units(game: Game, player: Player) -> list[Unit]:
    return [unit for unit in game.truth.units if unit.owners[0][1] == player.player_id] if game.truth else []


def _begun(game: Game, player: Player) -> list[int]:
    """The loops at which the player's buildings, warp-ins and eggs began, which never wait in a queue."""
    units = _units(game, player)
    started = [unit.first_loop for unit in units if unit.finished_loop != unit.first_loop]
    return started + [loop for unit in units for loop, unit_type in unit.types[1:] if unit_type == "Egg"]


def missing_parts(game: Game, until: int) -> list[str]:
    """A sentence for each player or stretch, up to loop `until`, that the replay lacks."""
    replay, users = game.replay, game.replay.player_ids
    if replay.mode not in model.STANDARD_MODES:
        return []
    samples: dict[int, list[model.PlayerStats]] = {player.player_id: [] for player in replay.players}
    for event in replay.tracker_events or ():
        if type(event) is model.PlayerStats:
            samples.setdefault(event.player_id, []).append(event)
    seated = {player.player_id for player in replay.players if player.user_ids or player.is_computer}
    missing = [f"player {number} is matched to no user" for number in sorted(samples.keys() - seated)]
    commanding = Counter([command.user_id for command in game.commands])
    missing += [
        f"{count} orders of user {user_id} belong to no player"
        for user_id, count in commanding.items()
        if user_id not in users
    ]
    gaps: dict[str, list[int]] = {}
    for player in replay.players:
        if player.user_ids and (own := samples[player.player_id]) and replay.resumed_at is None:
            left = left_at(replay, player)
            end = until if left is None else min(left, until)
            for gap in filter(None, (_tracker_gap(replay, own, end), _events_gap(game, player, own, end))):
                gaps.setdefault(gap, []).append(player.player_id)
    return missing + [gap if ids[1:] else f"player {ids[0]}: {gap}" for gap, ids in gaps.items()]


def _tracker_gap(replay: Replay, samples: list[model.PlayerStats], end: int) -> str | None:
    for before, after in pairwise([0, *(sample.loop for sample in samples)]):
        if min(after, end) - before > _LONGEST_GAP:
            return f"the tracker has no samples from {format_time(before)} to {format_time(after)}"
    last, events = samples[-1].loop, replay.game_events
    # A winner may stay on after the last sample. That one is out of step, or comes with someone's leave.
    if (
        end - last <= _LONGEST_GAP
        or (last > 1 and last % SAMPLE_LOOPS)
        or any(type(event) is model.UserLeft and abs(event.loop - last) < SAMPLE_LOOPS for event in events)
    ):
        return None
    if events and abs(events[-1].loop - last) <= _LONGEST_GAP:
        return f"the streams end at {format_time(max(last, events[-1].loop))} of {format_time(replay.loops)}"
    return f"the tracker's samples end at {format_time(last)} of {format_time(replay.loops)}"


def _events_gap(game: Game, player: Player, samples: list[model.PlayerStats], end: int) -> str | None:
    own = (event for event in reversed(game.replay.game_events) if event.user_id in player.user_ids)
    if (last := next((event.loop for event in own if type(event) is not model.UserLeft), None)) is None:
        return None
    if last + _WALK_LOOPS >= end:
        return None
    spent = [before.loop for before, after in pairwise(samples) if after.minerals < before.minerals]
    if sum(last + _WALK_LOOPS < loop <= end for loop in (*spent, *_begun(game, player))) < _UNEXPLAINED:
        return None
    when = f"{format_time(last)} of {format_time(game.replay.loops)}"
    return f"the game events stop at {when}, though the tracker shows that play went on"
