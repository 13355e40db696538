"""The games in one file on disk, through any archives, compression and JSON arrays.

A file is told by its first bytes. Its name only decides what it means that they show no game.
"""

import codecs
import re
import tarfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sc2harness.errors import DamagedError, NotAReplayError, TooLargeError, UnreadableError
from sc2harness.reading import limits
from sc2harness.reading.json_lists import listed_games
from sc2harness.reading.packing import COMPRESSIONS, Compressed, Part, Span, ZipMember, opened
from sc2harness.reading.source import EXPORT_START, LFS_POINTER, Location, Source, as_unreadable

_JSON_LINES = (".jsonl", ".ndjson")
_JSON = (".json", *_JSON_LINES)
_COMPRESSED = (".gz", ".bz2", ".xz")
_ARCHIVES = (".zip", ".tar", ".tgz", ".tbz2", ".txz", ".7z", ".rar")
_ONE_GAME = (".sc2replay", ".sc2replay.json")

_HEAD_BYTES = 65536
_GAME_KEY = re.compile(rb'"(elapsedGameLoops|ToonPlayerDescMap|gameEvents(Err)?|trackerEvents|evtTypeName)"')
_TAR = re.compile(rb".{257}ustar[\0 ]", re.DOTALL)
_UNPACK_WITH = {b"7z\xbc\xaf": "7z x FILE", b"Rar!\x1a": "unrar x FILE", b"\x28\xb5\x2f\xfd": "zstd -d FILE"}
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2)
_DEFLATE64 = 9
_ENCRYPTED_FLAG = 0x1

_Member = tuple[str, Part | str]
"""A file in an archive: its name, and where it lies or why it cannot be read."""


def is_clutter(name: str) -> bool:
    """What macOS adds beside each file of a zip or a foreign disk, and git's own copies."""
    folders = re.split(r"[/\\]", name)
    return "__MACOSX" in folders or ".git" in folders or folders[-1].startswith("._")


def is_note(name: str) -> bool:
    """A log or a note, which may quote a game. `a.json.txt`, as an editor saves it, is none."""
    stem, _, ending = _plain(name).rpartition(".")
    return ending in ("log", "txt") and not promises_games(stem)


def promises_games(name: str) -> bool:
    return _plain(name).endswith((".sc2replay", *_JSON, *_ARCHIVES))


def _plain(name: str) -> str:
    return name.lower().rpartition(".")[0] if name.lower().endswith(_COMPRESSED) else name.lower()


def _holds_no_game(name: str, head: bytes) -> bool:
    if head.startswith(b"MPQ\x1b") and b"StarCraft II replay" in head[:64]:
        return False
    # Without its zeros and its byte order mark, JSON in UTF-16 shows the same keys.
    text = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff").strip()
    is_json = text.startswith((b"{", b"["))
    if is_json and (_GAME_KEY.search(text) or text.startswith(EXPORT_START)):
        return False
    if is_json and _plain(name).endswith(_JSON) and not _plain(name).endswith(_ONE_GAME):
        return len(head) == _HEAD_BYTES or text.endswith((b"}", b"]"))
    return not promises_games(name)


class Listing:
    """Each file that clearly holds no game is added to `passed_over`."""

    def __init__(self, path: Path, passed_over: list[str]) -> None:
        self._may_unpack = max(limits.MAX_EXPANSION * path.stat().st_size, limits.MAX_GAME_BYTES)
        self._passed_over = passed_over

    def games(self, name: str, location: Location, named: bool = False) -> list[Source]:
        """A file that was `named` by the user is never passed over."""
        if not named and name.lower().endswith(".sc2replay"):
            return [Source(name, location)]
        if not named and is_note(name):
            self._passed_over.append(name)
            return []
        found: list[Source] = []
        try:
            with as_unreadable(name):
                found += self._by_content(name, location, named)
        except UnreadableError as error:
            found.append(Source(name, error))
        return found

    def _by_content(self, name: str, location: Location, named: bool) -> Iterator[Source]:
        head = location.head(_HEAD_BYTES)
        for magic, command in _UNPACK_WITH.items():
            if head.startswith(magic):
                cause = f"this kind of archive is not read; unpack it with 7-Zip or `{command}`"
                raise NotAReplayError(name, cause)
        is_zip = name.lower().endswith(".zip") and not head.startswith(LFS_POINTER)
        if magic := next(filter(head.startswith, COMPRESSIONS), b""):
            self._enter(name, location)
            yield from self._by_content(name, location.inside(Compressed(magic, self._may_unpack)), named)
        elif _TAR.match(head):
            self._enter(name, location)
            yield from self._in_archive(name, location, _tar_members(name, location))
        elif is_zip or head.startswith((b"PK\3\4", b"PK\5\6", b"PK\7\x08")):
            self._enter(name, location)
            yield from self._in_archive(name, location, _zip_members(name, location))
        elif not named and _holds_no_game(name, head):
            self._passed_over.append(name)
        elif _is_list(name, head.removeprefix(codecs.BOM_UTF8).lstrip()):
            self._charge(name, location)
            with opened(location.path, location.parts) as file:
                for label, span in listed_games(name, file):
                    yield Source(f"{name}:{label}", location.inside(span))
        else:
            yield Source(name, location)

    def _enter(self, name: str, location: Location) -> None:
        if len(location.parts) >= limits.MAX_ZIP_DEPTH:
            raise TooLargeError(name, f"archives may be nested {limits.MAX_ZIP_DEPTH} deep at most")
        self._charge(name, location)

    def _charge(self, name: str, location: Location) -> None:
        if location.parts:
            size = location.unpacked_size()
            if size > self._may_unpack:
                raise TooLargeError(name, f"it unpacks to over {limits.MAX_EXPANSION} times its size")
            self._may_unpack -= size

    def _in_archive(self, name: str, location: Location, members: Iterator[_Member]) -> Iterator[Source]:
        uses: Counter[str] = Counter()
        for member, part in members:
            if is_clutter(member):
                continue
            # An archive can hold several files of one name.
            uses[member] += 1
            inner = f"{name}/({uses[member]})/{member}" if uses[member] > 1 else f"{name}/{member}"
            if not isinstance(part, str):
                yield from self.games(inner, location.inside(part))
            elif promises_games(member) or not Path(_plain(member)).suffix:
                yield Source(inner, UnreadableError(inner, part))
            else:
                self._passed_over.append(inner)


def _is_list(name: str, text: bytes) -> bool:
    opening = (b"[", b"{") if _plain(name).endswith(_JSON_LINES) else (b"[",)
    return text.startswith(opening) and bool(_GAME_KEY.search(text))


def _zip_members(name: str, location: Location) -> Iterator[_Member]:
    try:
        with opened(location.path, location.parts) as file, zipfile.ZipFile(file) as archive:
            entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError) as error:
        raise DamagedError(name, f"the zip is cut short or corrupt ({error})") from None
    for entry in entries:
        member, method = entry.filename, entry.compress_type
        if member.endswith(("/", "\\")):
            continue
        if entry.flag_bits & _ENCRYPTED_FLAG:
            yield member, "the zip has a password; unpack it first"
        elif method not in _ZIP_METHODS:
            used = "a compression other than deflate or bzip2"
            used += " (Deflate64, Windows' choice for large folders)" if method == _DEFLATE64 else ""
            again = "pack the folder again with `python -m zipfile -c games.zip FOLDER`"
            yield member, f"the zip uses {used}; unpack it and give the folder, or {again}"
        else:
            sizes = entry.compress_size, entry.file_size
            yield member, ZipMember(entry.header_offset, *sizes, method, entry.CRC)


def _tar_members(name: str, location: Location) -> Iterator[_Member]:
    members: list[_Member] = []
    try:
        with opened(location.path, location.parts) as file, tarfile.TarFile(fileobj=file) as archive:
            for entry in archive:
                if entry.isreg():
                    members.append((entry.name.removeprefix("./"), Span(entry.offset_data, entry.size)))
                elif entry.issym():
                    members.append(
                        (entry.name.removeprefix("./"), "this is a link; unpack the archive first")
                    )
            # tarfile takes a missing or corrupt header for the end, which is really a block of zeros.
            file.seek(archive.offset)
            whole = file.read(tarfile.BLOCKSIZE) == bytes(tarfile.BLOCKSIZE)
    except (tarfile.TarError, ValueError, OverflowError):
        whole = False
    yield from sorted(members, key=lambda member: member[0])
    if not whole:
        raise DamagedError(name, "the archive is cut short or corrupt, so games may be missing")
