"""Refuses a decoded game whose parts contradict each other, whichever format it came from."""

from sc2harness import model
from sc2harness.errors import DamagedError, TooLargeError
from sc2harness.reading.limits import MAX_LOOPS, MAX_SEATS


def check(replay: model.Replay) -> None:
    """Raises UnreadableError. Afterwards events are in order and within the game; a user has one player."""
    file, loops = replay.file, replay.loops
    if loops > MAX_LOOPS:
        raise TooLargeError(file, f"the game claims {loops:,} loops; the limit is {MAX_LOOPS:,}", "header")
    # A binary stream gives each game event's time as a gap since the one before, so those are in order.
    for stream, events in (
        ("game events", replay.game_events[-1:] if replay.schemas else replay.game_events),
        ("game events", replay.trades),
        ("tracker events", replay.tracker_events),
        ("tracker events", replay.unit_positions),
    ):
        times = [event.loop for event in events or ()]
        if times != sorted(times):
            raise DamagedError(file, "the events are not in the order of time", stream)
        if times and times[-1] > loops:
            cause = f"the game ends at loop {loops}, but there is an event at loop {times[-1]}"
            raise DamagedError(file, cause, stream)
    if (replay.resumed_at or 0) > loops:
        raise DamagedError(file, "the game is resumed after its end", "game events")
    user_ids = [user_id for player in replay.players for user_id in player.user_ids]
    if len(user_ids) != len(set(user_ids)):
        raise DamagedError(file, "one user is seated twice")
    if max(len(replay.players), len(user_ids)) > MAX_SEATS:
        raise DamagedError(file, f"it lists over {MAX_SEATS} players")
