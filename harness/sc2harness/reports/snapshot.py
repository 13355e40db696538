"""A game's selections as text that stays the same from run to run, for comparing with a stored copy."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator

from sc2harness.clock import LOOPS_PER_MINUTE, format_time
from sc2harness.game import read_selections
from sc2harness.model import ACTIVE_SELECTION, GroupUpdate, Replay, SelectionDelta
from sc2harness.reports.terminal import safe
from sc2harness.selections.history import SelectionChange, SelectionHistory, describe_state

_FORMAT = 1
_DIGEST_LENGTH = 12


def selection_snapshot(replay: Replay) -> str:
    """For each user: events by kind, then the lists and a digest of the changes, minute by minute.

    It holds no name of a player, map or file.
    """
    history = read_selections(replay)
    lines = [
        f"sc2harness selections, format {_FORMAT}",
        f"base build {replay.base_build}, {replay.mode}, {replay.loops} loops",
    ]
    for player in replay.players:
        for user_id in player.user_ids:
            lines += ["", f"player {player.player_id}, user {user_id}, {player.race or 'race unknown'}"]
            lines += _event_counts(replay, user_id)
            lines += _minutes(history, player.player_id, user_id, replay.loops)
    return "".join(f"{safe(line)}\n" for line in lines)


def _event_counts(replay: Replay, user_id: int) -> Iterator[str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for event in replay.game_events:
        if event.user_id == user_id and isinstance(event, GroupUpdate | SelectionDelta):
            if isinstance(event, GroupUpdate):
                kind = event.action.name.lower().replace("_", " and ")
            else:
                kind = "delta" if event.group == ACTIVE_SELECTION else "delta to a group"
            counts[kind][event.mask.kind if event.mask else "no mask"] += 1
    for kind, masks in sorted(counts.items()):
        yield f"{kind}: " + ", ".join(f"{count} {mask}" for mask, count in sorted(masks.items()))


def _minutes(history: SelectionHistory, player_id: int, user_id: int, loops: int) -> Iterator[str]:
    by_minute: dict[int, list[SelectionChange]] = defaultdict(list)
    for change in history.changes(player_id):
        if change.user_id == user_id:
            by_minute[_minute_of(min(change.loop, loops))].append(change)
    shown = None
    for minute in range(1, _minute_of(loops) + 1):
        loop, changes = min(minute * LOOPS_PER_MINUTE, loops), by_minute[minute]
        lists = describe_state(history.at(player_id, loop, user_id=user_id))
        if changes or lists != shown:
            yield f"to {format_time(loop)}, {len(changes)} changes, digest {_digest(changes)}"
            yield from (f"  {line}" for line in lists)
        shown = lists


def _minute_of(loop: int) -> int:
    """The minute that ends at or after `loop`, counted from 1."""
    return max(1, -(-loop // LOOPS_PER_MINUTE))


def _digest(changes: list[SelectionChange]) -> str:
    text = "".join(f"{change.loop} {change.group} {list(change.unit_tags)}\n" for change in changes)
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_LENGTH]
