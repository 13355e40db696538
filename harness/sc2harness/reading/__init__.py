"""Every supported file format, read into the same Replay."""

import io
import os
from typing import IO

from sc2harness.errors import ConfigError, NotAReplayError, TooLargeError
from sc2harness.model import Replay
from sc2harness.reading.finding import find_games
from sc2harness.reading.limits import MAX_GAME_BYTES, MEGABYTE
from sc2harness.reading.source import Source, as_unreadable

__all__ = ["Source", "find_games", "load"]


def load(path: str | os.PathLike[str] | bytes | IO[bytes]) -> Replay:
    """One game, fully decoded, from its path, its bytes or a file opened with "rb". Raises UnreadableError.

    For a folder or a pack of several games, use `find_games`.
    """
    if not isinstance(path, str | os.PathLike):
        return _in_memory(path).load()
    name = os.fspath(path)
    try:
        sources = find_games([name])
    except ConfigError:
        raise NotAReplayError(name, "no such file or folder") from None
    if len(sources) != 1:
        raise NotAReplayError(name, f"one game was expected, but it holds {len(sources)}")
    return sources[0].load()


def _in_memory(given: bytes | IO[bytes]) -> Source:
    if isinstance(given, bytes | bytearray | memoryview):
        name, content = "<bytes>", bytes(given)
    elif hasattr(given, "read") and not isinstance(given, io.TextIOBase):
        name = own if isinstance(own := getattr(given, "name", None), str) else "<file>"
        with as_unreadable(name):
            content = given.read(MAX_GAME_BYTES + 1)
    else:
        expected = 'a path, the bytes of a game, or a file opened with "rb"'
        raise TypeError(f"load takes {expected}, not {type(given).__name__}")
    if len(content) > MAX_GAME_BYTES:
        raise TooLargeError(name, f"a game may be {MAX_GAME_BYTES // MEGABYTE} MB at most")
    return Source(name, content)
