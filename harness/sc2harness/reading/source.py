"""One game that has been found but not yet read."""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from sc2harness._system.collector import collector_paused
from sc2harness.errors import DamagedError, NotAReplayError, TooLargeError, UnreadableError
from sc2harness.model import Replay
from sc2harness.reading import consistency
from sc2harness.reading.binary import read_binary
from sc2harness.reading.limits import MAX_GAME_BYTES, MEGABYTE
from sc2harness.reading.packing import Compressed, ExpansionError, PackingError, Part, opened
from sc2harness.reading.sc2egset import read_json

LFS_POINTER = b"version https://git-lfs"
EXPORT_START = b'{"type":"setup"'


@contextmanager
def as_unreadable(name: str) -> Iterator[None]:
    """Turns a failure to get at the bytes of `name` into one of our errors."""
    try:
        yield
    except ExpansionError as error:
        raise TooLargeError(name, str(error)) from None
    except PackingError as error:
        raise DamagedError(name, str(error)) from None
    except OSError as error:
        cause = f"the file cannot be read: {error.strerror}" if error.strerror else str(error)
        raise UnreadableError(name, cause) from None


@dataclass(frozen=True, slots=True)
class Location:
    """A file, and the parts that lead to a game or a container inside it."""

    path: Path
    parts: tuple[Part, ...] = ()

    def inside(self, part: Part) -> "Location":
        return Location(self.path, (*self.parts, part))

    def unpacked_size(self) -> int:
        """A compressed file does not state it, and so is unpacked."""
        if self.parts and not isinstance(self.parts[-1], Compressed):
            return self.parts[-1].size
        with opened(self.path, self.parts) as file:
            return file.seek(0, os.SEEK_END)

    def head(self, size: int) -> bytes:
        with opened(self.path, self.parts[:-1]) as file:
            return next(self.parts[-1].pieces(file), b"")[:size] if self.parts else file.read(size)

    def read(self) -> bytes:
        if not self.parts or isinstance(self.parts[-1], Compressed):
            with opened(self.path, self.parts) as file:
                return file.read()
        with opened(self.path, self.parts[:-1]) as file:
            return b"".join(self.parts[-1].pieces(file))


@dataclass(frozen=True, slots=True)
class Source:
    """One game that `find_games` found. It is small, and can be pickled and loaded in another process."""

    name: str
    """The path as it was given, then the names inside an archive, or `:N` for line N of a list of games."""
    _content: Location | bytes | UnreadableError = field(repr=False)

    def read_bytes(self) -> bytes:
        """This one game's file. Raises UnreadableError."""
        content = self._content
        if isinstance(content, UnreadableError):
            raise type(content)(*content.args)
        if isinstance(content, bytes):
            return content
        with as_unreadable(self.name):
            if content.unpacked_size() > MAX_GAME_BYTES:
                raise TooLargeError(self.name, f"a game may be {MAX_GAME_BYTES // MEGABYTE} MB at most")
            return content.read()

    def detached(self) -> "Source":
        """The same game with its bytes, or the reason why there are none, for a machine without this disk."""
        try:
            return Source(self.name, self.read_bytes())
        except UnreadableError as error:
            return Source(self.name, type(error)(*error.args))

    def load(self, *, observers: bool = True) -> Replay:
        """The game, fully decoded. Raises UnreadableError.

        Without `observers` their camera moves may be left out. Those are half of a tournament game's events.
        """
        data = self.read_bytes()
        with collector_paused():
            replay = _decode(data, self.name, observers=observers)
        consistency.check(replay)
        return replay

    def outline(self) -> Replay:
        """What the game says of itself before its events, which are not read. Raises UnreadableError.

        The lists of events are empty, so nothing may be checked on it.
        """
        return _decode(self.read_bytes(), self.name, events=False)


def _decode(data: bytes, name: str, events: bool = True, observers: bool = True) -> Replay:
    if data.startswith(b"MPQ"):
        return read_binary(data, name, events, observers)
    data = data.removeprefix(codecs.BOM_UTF8)
    if data.startswith(EXPORT_START):
        raise NotAReplayError(name, "this is an export, which only `validate` reads: as .jsonl, unfiltered")
    if re.match(rb"\s*\{[^\0]", data):
        return read_json(data, name, events)
    if not data:
        raise NotAReplayError(name, "the file is empty")
    if data.startswith(LFS_POINTER):
        raise NotAReplayError(name, "this is only Git LFS's pointer to the file; run `git lfs pull`")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise NotAReplayError(name, "the file is in UTF-16, as PowerShell's `>` writes; save it as UTF-8")
    raise NotAReplayError(name, "this is neither a StarCraft II replay nor SC2EGSet JSON in UTF-8")
