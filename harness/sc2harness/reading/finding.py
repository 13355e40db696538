"""Lists the games in files, folders, zips and JSON arrays, without decoding any."""

import codecs
import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from sc2harness.errors import ConfigError, DamagedError, NotAReplayError, TooLargeError, UnreadableError
from sc2harness.reading import limits
from sc2harness.reading.packing import Line, ZipMember, opened
from sc2harness.reading.source import Location, Source, as_unreadable

_GAME_ENDINGS = (".sc2replay", ".sc2replay.json")
_ENDINGS = (".sc2replay", ".json", ".zip")
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2)
_ENCRYPTED_FLAG = 0x1
_HEAD_BYTES = 4096
_GAME_KEY = re.compile(rb'"(elapsedGameLoops|ToonPlayerDescMap|gameEvents(Err)?|trackerEvents|evtTypeName)"')
_BETWEEN_GAMES = b"[], \t\r\n"


def find_games(paths: Iterable[str | os.PathLike[str]]) -> list[Source]:
    """Every game under `paths`, in the order given and by name within a folder or zip.

    A file that is reached twice is listed once. A bad file or zip is a Source that fails to load.
    Raises ConfigError for a path that does not exist.
    """
    names = [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(p) for p in paths]
    for name in names:
        if not os.path.exists(name):  # noqa: PTH110 - unlike Path's, this takes any string, and "" is not "."
            raise ConfigError(f"{name}: no such file or folder")
    seen: set[str] = set()
    return [source for name in names for source in _on_disk(name, seen, named=True)]


def _is_clutter(name: str) -> bool:
    """What macOS adds beside each file of a zip or a foreign disk."""
    folders = re.split(r"[/\\]", name)
    return "__MACOSX" in folders or folders[-1].startswith("._")


def _on_disk(name: str, seen: set[str], named: bool) -> Iterator[Source]:
    real = os.path.realpath(name)
    if real in seen:
        return
    try:
        with as_unreadable(name):
            if Path(real).is_dir():
                seen.add(real)
                for entry in sorted(path.name for path in Path(real).iterdir()):
                    if not _is_clutter(entry):
                        yield from _on_disk(str(Path(name, entry)), seen, named=False)
            elif named or name.lower().endswith(_ENDINGS):
                if not Path(real).is_file():
                    raise NotAReplayError(name, "this is not a regular file")
                for source in _Listing(Path(real)).games(name, Location(Path(real)), named):
                    seen.add(real)
                    yield source
    except UnreadableError as error:
        yield Source(name, error)


class _Listing:
    """The games in one file on disk."""

    def __init__(self, path: Path) -> None:
        self.may_unpack = max(limits.MAX_EXPANSION * path.stat().st_size, limits.MAX_GAME_BYTES)

    def games(self, name: str, location: Location, named: bool = False) -> list[Source]:
        """A file that was `named` by the user is told by its content, and is never passed over."""
        if not named and name.lower().endswith(_GAME_ENDINGS):
            return [Source(name, location)]
        try:
            with as_unreadable(name):
                head = location.head(_HEAD_BYTES).removeprefix(codecs.BOM_UTF8).lstrip()
                if head.startswith(b"PK") or name.lower().endswith(".zip"):
                    return list(self.in_zip(name, location))
                if not named and not _GAME_KEY.search(head):
                    return []
                if head.startswith(b"["):
                    self.charge(name, location)
                    with opened(location.path, location.parts) as file:
                        return list(_in_array(name, location, file))
                return [Source(name, location)]
        except UnreadableError as error:
            return [Source(name, error)]

    def charge(self, name: str, location: Location) -> None:
        if location.parts:
            if location.size() > self.may_unpack:
                raise TooLargeError(name, f"the zip unpacks to over {limits.MAX_EXPANSION} times its size")
            self.may_unpack -= location.size()

    def in_zip(self, name: str, location: Location) -> Iterator[Source]:
        if len(location.parts) >= limits.MAX_ZIP_DEPTH:
            raise TooLargeError(name, f"zips may be nested {limits.MAX_ZIP_DEPTH} deep at most")
        self.charge(name, location)
        try:
            with opened(location.path, location.parts) as file, zipfile.ZipFile(file) as archive:
                entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError) as error:
            raise DamagedError(name, f"the zip is cut short or corrupt ({error})") from None
        uses: Counter[str] = Counter()
        for entry in entries:
            if _is_clutter(entry.filename) or not entry.filename.lower().endswith(_ENDINGS):
                continue
            # A zip can hold several files of one name.
            uses[entry.filename] += 1
            copy = f"({uses[entry.filename]})/" if uses[entry.filename] > 1 else ""
            inner = f"{name}/{copy}{entry.filename}"
            if entry.flag_bits & _ENCRYPTED_FLAG:
                yield Source(inner, UnreadableError(inner, "the zip has a password; unpack it first"))
            elif entry.compress_type not in _METHODS:
                cause = "the zip uses a compression other than deflate or bzip2; unpack it first"
                yield Source(inner, UnreadableError(inner, cause))
            else:
                member = ZipMember(
                    entry.header_offset, entry.compress_size, entry.file_size, entry.compress_type, entry.CRC
                )
                yield from self.games(inner, location.inside(member))


def _lines(file: IO[bytes]) -> Iterator[tuple[int, bytes, int, bytes]]:
    """Each line's offset, first bytes, end and last bytes. No line is held whole."""
    file.seek(0)
    offset = len(codecs.BOM_UTF8) if file.read(3) == codecs.BOM_UTF8 else 0
    file.seek(offset)
    while head := file.readline(_HEAD_BYTES):
        tail = head
        while not tail.endswith(b"\n") and (more := file.readline(limits.MEGABYTE)):
            tail = (tail + more)[-_HEAD_BYTES:]
        end = file.tell()
        yield offset, head, end, tail
        offset = end


def _in_array(name: str, location: Location, file: IO[bytes]) -> Iterator[Source]:
    closed, first = False, True
    for number, (offset, head, end, tail) in enumerate(_lines(file), 1):
        if number > limits.MAX_ARRAY_GAMES:
            raise TooLargeError(name, f"a JSON array may have {limits.MAX_ARRAY_GAMES:,} lines at most")
        if tail.strip():
            closed = tail.rstrip().endswith(b"]")
        if not head.strip(_BETWEEN_GAMES):
            continue
        if first and not (_GAME_KEY.search(head) and head.lstrip(_BETWEEN_GAMES).startswith(b"{")):
            raise NotAReplayError(name, "a JSON array must hold one whole SC2EGSet game on each line")
        first = False
        offset += len(head) - len(head.lstrip(_BETWEEN_GAMES))
        end -= len(tail) - len(tail.rstrip(_BETWEEN_GAMES))
        yield Source(f"{name}:{number}", location.inside(Line(offset, end - offset)))
    if not closed:
        yield Source(name, DamagedError(name, "the JSON array is cut short, so games may be missing"))
