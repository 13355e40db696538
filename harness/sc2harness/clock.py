"""Game loops to and from the `M:SS` of the in-game clock."""

import re

from sc2harness.errors import ConfigError

LOOPS_PER_SECOND = 22.4
LOOPS_PER_MINUTE = 1344
SAMPLE_LOOPS = 160
"""The tracker samples each player at loop 1, this often, and when the game is decided for that player."""


def format_time(loop: int) -> str:
    """The time that has been reached by the end of `loop`, so that it undoes `parse_time`."""
    minutes, seconds = divmod((loop * 60 + 59) // LOOPS_PER_MINUTE, 60)
    return f"{minutes}:{seconds:02}"


def format_seconds(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))


def parse_time(text: str) -> int:
    """The last loop at or before the time `M:SS`."""
    match = re.fullmatch(r"(\d{1,5}):([0-5]\d)", text.strip(), re.ASCII)
    if not match:
        raise ConfigError(f"{text!r} is not a time; write minutes and seconds, as in 5:00")
    return (int(match[1]) * 60 + int(match[2])) * LOOPS_PER_MINUTE // 60
