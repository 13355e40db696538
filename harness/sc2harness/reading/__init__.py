"""Every supported file format, read into the same Replay."""

import os

from sc2harness.errors import ConfigError, NotAReplayError
from sc2harness.model import Replay
from sc2harness.reading.finding import find_games
from sc2harness.reading.source import Source

__all__ = ["Source", "find_games", "load"]


def load(path: str | os.PathLike[str]) -> Replay:
    """The one game at `path`, fully decoded. For a folder or a pack of several, use `find_games`.

    Raises UnreadableError.
    """
    name = os.fspath(path)
    try:
        sources = find_games([name])
    except ConfigError:
        raise NotAReplayError(name, "no such file or folder") from None
    if len(sources) != 1:
        raise NotAReplayError(name, f"one game was expected, but it holds {len(sources)}")
    return sources[0].load()
