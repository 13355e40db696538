"""Writes the MPQ archive that a `.SC2Replay` is."""

import bz2
import struct
from functools import cache

import mpyq

_TABLES = mpyq.MPQArchive.__new__(mpyq.MPQArchive)
_hash = cache(_TABLES._hash)
_WORD = 0xFFFFFFFF
_START, _HEADER_SIZE, _HASH_SLOTS = 1024, 32, 16
_SECTOR_SHIFT = 0
SECTOR_SIZE = 512 << _SECTOR_SHIFT


def _encrypted(data, name):
    key, seed, words = _hash(name, "TABLE"), 0xEEEEEEEE, []
    for (word,) in struct.iter_unpack("<I", data):
        seed = seed + _TABLES.encryption_table[0x400 + (key & 0xFF)] & _WORD
        words.append(word ^ (key + seed) & _WORD)
        key = ((~key << 21) + 0x11111111 | key >> 11) & _WORD
        seed = word + seed * 33 + 3 & _WORD
    return struct.pack(f"<{len(words)}I", *words)


@cache
def _packed(data):
    # bzip2 gives the same bytes everywhere, which zlib and zlib-ng do not.
    return min(data, b"\x10" + bz2.compress(data), key=len)


def _in_sectors(data):
    sectors = [_packed(data[at : at + SECTOR_SIZE]) for at in range(0, len(data), SECTOR_SIZE)]
    sectors.append(bytes(4 * len(sectors)))  # Checksums, which 0 turns off.
    offsets = [4 * (len(sectors) + 1)]
    for sector in sectors:
        offsets.append(offsets[-1] + len(sector))
    return struct.pack(f"<{len(offsets)}I", *offsets) + b"".join(sectors)


def archive(header, streams, sectors=False, sizes=None, listed=None, pack=_packed):
    """`streams` maps names to content. `sizes` and `listed` override what the archive says of them.

    `pack` compresses a stream that is not in sectors.
    """
    streams = {**streams, "(listfile)": "\r\n".join(listed or streams).encode()}
    body, blocks, slots = b"", b"", [None] * _HASH_SLOTS
    flags = mpyq.MPQ_FILE_EXISTS | mpyq.MPQ_FILE_COMPRESS
    flags |= mpyq.MPQ_FILE_SECTOR_CRC if sectors else mpyq.MPQ_FILE_SINGLE_UNIT
    for number, (name, data) in enumerate(streams.items()):
        stored = _in_sectors(data) if sectors and data else pack(data)
        size = (sizes or {}).get(name, len(data))
        blocks += struct.pack("<4I", _HEADER_SIZE + len(body), len(stored), size, flags)
        body += stored
        slot = _hash(name, "TABLE_OFFSET") % _HASH_SLOTS
        while slots[slot]:
            slot = (slot + 1) % _HASH_SLOTS
        slots[slot] = struct.pack("<4I", _hash(name, "HASH_A"), _hash(name, "HASH_B"), 0, number)
    hashes = b"".join(slot or b"\xff" * 16 for slot in slots)
    hashes_at = _HEADER_SIZE + len(body)
    blocks_at = hashes_at + len(hashes)
    layout = (blocks_at + len(blocks), 0, _SECTOR_SHIFT, hashes_at, blocks_at, _HASH_SLOTS, len(streams))
    return b"".join(
        [
            (struct.pack("<4s3I", b"MPQ\x1b", 512, _START, len(header)) + header).ljust(_START, b"\0"),
            struct.pack("<4s2I2H4I", b"MPQ\x1a", _HEADER_SIZE, *layout),
            body,
            _encrypted(hashes, "(hash table)"),
            _encrypted(blocks, "(block table)"),
        ]
    )
