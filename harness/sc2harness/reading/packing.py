"""Reads one part of a larger file, such as a zip member, in bounded memory.

`zipfile` lists members but does not read them here: it puts no bound on what bzip2 data expands to, and
it would parse the whole directory again for every game.
"""

import atexit
import bz2
import importlib
import os
import struct
import threading
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeAlias

from sc2harness._system import temporary
from sc2harness.reading.limits import MAX_EXPANSION, MAX_ZIP_DEPTH, MEGABYTE

_LOCAL_HEADER = struct.Struct("<4s22xHH")
_PIECE = MEGABYTE // 4

Decompressor: TypeAlias = "bz2.BZ2Decompressor | zlib._Decompress"

COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ\0": "lzma"}
"""The module for a file's first bytes. It is imported when needed: many a Python is built without lzma."""


class PackingError(Exception):
    """Compressed data is cut short, corrupt, or not of the size that it claims."""


class ExpansionError(PackingError):
    """Compressed data is past the limit."""


def inflate(pieces: Iterable[bytes], decompressor: Decompressor, size: int) -> Iterator[bytes]:
    """The `size` bytes that `pieces` expand to, a little at a time."""
    try:
        for piece in pieces:
            while not decompressor.eof and (output := decompressor.decompress(piece, _PIECE)):
                size -= len(output)
                if size < 0:
                    raise PackingError("the compressed data is longer than it claims")
                yield output
                piece = getattr(decompressor, "unconsumed_tail", b"")
    except (OSError, zlib.error) as error:
        raise PackingError(f"the compressed data is corrupt ({error})") from None
    if size or not decompressor.eof:
        raise PackingError("the compressed data is cut short")


def _span(file: IO[bytes], offset: int, size: int) -> Iterator[bytes]:
    file.seek(offset)
    while size:
        piece = file.read(min(size, _PIECE))
        if not piece:
            raise PackingError("the file is cut short")
        size -= len(piece)
        yield piece


@dataclass(frozen=True, slots=True)
class Span:
    offset: int
    size: int

    def pieces(self, file: IO[bytes]) -> Iterator[bytes]:
        return _span(file, self.offset, self.size)


@dataclass(frozen=True, slots=True)
class ZipMember:
    header_offset: int
    stored_size: int
    size: int
    method: int
    checksum: int

    def pieces(self, file: IO[bytes]) -> Iterator[bytes]:
        if not 0 <= self.header_offset < file.seek(0, os.SEEK_END):
            raise PackingError("the zip's directory points outside the file")
        header = b"".join(_span(file, self.header_offset, _LOCAL_HEADER.size))
        magic, name_size, extra_size = _LOCAL_HEADER.unpack(header)
        if magic != b"PK\x03\x04":
            raise PackingError("the zip's directory does not match its content")
        pieces = _span(file, file.tell() + name_size + extra_size, self.stored_size)
        if self.method == zipfile.ZIP_BZIP2:
            pieces = inflate(pieces, bz2.BZ2Decompressor(), self.size)
        elif self.method == zipfile.ZIP_DEFLATED:
            pieces = inflate(pieces, zlib.decompressobj(-zlib.MAX_WBITS), self.size)
        elif self.stored_size != self.size:
            raise PackingError("the zip's directory gives two sizes for one file")
        checksum = 0
        for piece in pieces:
            checksum = zlib.crc32(piece, checksum)
            yield piece
        if checksum != self.checksum:
            raise PackingError("the zip's checksum for this file is wrong")


@dataclass(frozen=True, slots=True)
class Compressed:
    """All of a gzip, bzip2 or xz file, which does not state its size."""

    magic: bytes
    limit: int

    def pieces(self, file: IO[bytes]) -> Iterator[bytes]:
        try:
            module = importlib.import_module(COMPRESSIONS[self.magic])
        except ImportError as error:
            raise PackingError(f"this Python cannot unpack it ({error}); unpack it first") from None
        try:
            with module.open(file) as content:
                while piece := content.read(_PIECE):
                    if content.tell() > self.limit:
                        raise ExpansionError(f"it unpacks to over {MAX_EXPANSION} times its size")
                    yield piece
        except (OSError, EOFError, getattr(module, "LZMAError", zlib.error)) as error:
            raise PackingError(f"the compressed data is cut short or corrupt ({error})") from None


Part: TypeAlias = Span | ZipMember | Compressed


class _Unpacked:
    """The inner containers that this process used last, each in a temporary file."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.files: dict[tuple[Path, int, int, tuple[Part, ...]], IO[bytes]] = {}

    def after_fork(self) -> None:
        """A child shares each file's position with its parent. Even closing the buffer would move it."""
        self.lock = threading.RLock()
        while self.files:
            getattr(self.files.popitem()[1], "raw").close()  # noqa: B009

    def close(self, keep: int = 0) -> None:
        while len(self.files) > keep:
            self.files.pop(next(iter(self.files))).close()

    def get(self, path: Path, parts: tuple[Part, ...]) -> IO[bytes]:
        # A pack that was rewritten is unpacked anew.
        stat = path.stat()
        key = path, stat.st_mtime_ns, stat.st_size, parts
        file = self.files.pop(key, None)
        if file is None:
            with opened(path, parts[:-1]) as outer:
                file = _temporary_copy(parts[-1].pieces(outer))
        self.files[key] = file
        self.close(keep=MAX_ZIP_DEPTH)
        file.seek(0)
        return file


def _temporary_copy(pieces: Iterable[bytes]) -> IO[bytes]:
    file = temporary.temporary_file()
    try:
        for piece in pieces:
            temporary.append(file, piece)
    except BaseException:
        file.close()
        raise
    return file


_unpacked = _Unpacked()
atexit.register(_unpacked.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unpacked.after_fork)


@contextmanager
def opened(path: Path, parts: tuple[Part, ...]) -> Iterator[IO[bytes]]:
    """The file at `path`, or the container that `parts` lead to inside it, ready for seeking."""
    if parts:
        with _unpacked.lock:
            yield _unpacked.get(path, parts)
    else:
        with path.open("rb") as file:
            yield file
