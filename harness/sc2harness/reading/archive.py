"""Opens the MPQ archive of a `.SC2Replay`.

mpyq reads the tables. Members are read here, since mpyq does not bound their size, does not check it, and
misreads some that are stored in sectors.
"""

import io
import struct
import zlib
from itertools import pairwise
from typing import Any

import mpyq
from indexed_bzip2 import IndexedBzip2FileRaw

from sc2harness.errors import DamagedError, NotAReplayError, TooLargeError
from sc2harness.reading import limits
from sc2harness.reading.packing import PackingError, inflate

_MAGIC = b"MPQ\x1b"
_ZLIB, _BZIP2 = b"\x02", b"\x10"


class _Tables(mpyq.MPQArchive):  # type: ignore[misc]
    def read_table(self, table_type: str) -> Any:
        if self.header["magic"] != b"MPQ\x1a":
            raise ValueError("its second header is missing")
        if self.header[f"{table_type}_table_entries"] > limits.MAX_ARCHIVE_MEMBERS:
            raise ValueError(f"it claims over {limits.MAX_ARCHIVE_MEMBERS} members")
        return super().read_table(table_type)


class Archive:
    def __init__(self, data: bytes, file: str) -> None:
        self._data, self._file = data, file
        if not data.startswith(_MAGIC):
            raise NotAReplayError(file, "this is a map, a mod or another game's archive, not a replay")
        try:
            self._tables = _Tables(io.BytesIO(data), listfile=False)
        except struct.error:
            raise DamagedError(file, "the file is cut short", "archive", len(data)) from None
        except ValueError as error:
            raise DamagedError(file, f"the archive is corrupt: {error}", "archive") from None
        self.header: bytes = self._tables.header["user_data_header"]["content"]

    def read(self, stream: str) -> bytes:
        """A member's content, which is empty where there is no such member."""
        entry = self._tables.get_hash_table_entry(stream)
        if entry is None:
            # The archive's own list of names tells a lost member from one that was never there.
            if stream != "(listfile)" and stream.encode() in self.read("(listfile)").split():
                raise DamagedError(self._file, "the archive's index has lost this stream", stream)
            return b""
        try:
            block = self._tables.block_table[entry.block_table_index]
        except IndexError:
            raise DamagedError(self._file, "the archive's index is corrupt", stream) from None
        if block.size > limits.MAX_STREAM_BYTES:
            cause = f"it claims {block.size:,} bytes; the limit is {limits.MAX_STREAM_BYTES >> 20} MB"
            raise TooLargeError(self._file, cause, stream)
        if block.size > max(limits.LARGE_STREAM_BYTES, limits.MAX_EXPANSION * len(self._data)):
            cause = f"it unpacks to over {limits.MAX_EXPANSION} times the size of the file"
            raise TooLargeError(self._file, cause, stream)
        try:
            return self._content(block)
        except PackingError as error:
            raise DamagedError(self._file, str(error), stream) from None

    def _content(self, block: Any) -> bytes:
        if not block.size and not block.archived_size:
            return b""
        if not block.flags & mpyq.MPQ_FILE_EXISTS or block.flags & mpyq.MPQ_FILE_ENCRYPTED:
            raise PackingError("the archive's index marks it as deleted or encrypted")
        start = self._tables.header["offset"] + block.offset
        stored = self._data[start : start + block.archived_size]
        if len(stored) != block.archived_size:
            raise PackingError("it runs past the end of the file")
        if block.flags & mpyq.MPQ_FILE_SINGLE_UNIT or not block.flags & mpyq.MPQ_FILE_COMPRESS:
            return _unpacked(stored, block.size)
        sector_size = 512 << min(self._tables.header["sector_size_shift"], 32)
        starts = range(0, block.size, sector_size)
        if len(stored) < 4 * (len(starts) + 1):
            raise PackingError("its table of sectors is cut short")
        offsets = struct.unpack_from(f"<{len(starts) + 1}I", stored)
        if list(offsets) != sorted(offsets):
            raise PackingError("its table of sectors is corrupt")
        return b"".join(
            _unpacked(stored[first:end], min(sector_size, block.size - start))
            for start, (first, end) in zip(starts, pairwise(offsets), strict=True)
        )


def _unpacked(stored: bytes, size: int) -> bytes:
    """Data is compressed only where that makes it smaller; its first byte then names the method."""
    if len(stored) == size:
        return stored
    if stored[:1] == _BZIP2:
        return _from_bzip2(stored[1:], size)
    if stored[:1] == _ZLIB:
        return b"".join(inflate([stored[1:]], zlib.decompressobj(), size))
    raise PackingError("the compressed data is corrupt (unknown method)")


def _from_bzip2(packed: bytes, size: int) -> bytes:
    """Python's own `bz2` takes several times as long, which would be a twelfth of a whole validation."""
    try:
        # The library's own buffered file sets up a megabyte, even for the smallest stream.
        with io.BufferedReader(IndexedBzip2FileRaw(io.BytesIO(packed), parallelization=1)) as file:
            content = file.read(size + 1)
    except (RuntimeError, ValueError):
        # The library's message can quote bytes of the file.
        raise PackingError("the compressed data is cut short or corrupt") from None
    if len(content) > size:
        raise PackingError("the compressed data is longer than it claims")
    if len(content) < size:
        raise PackingError("the compressed data is cut short")
    return content
