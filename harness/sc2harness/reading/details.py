"""When and where a game was played, from the details of a binary replay."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, get_args

from sc2harness.model import Expansion, Speed
from sc2harness.reading import versioned
from sc2harness.reading.schemas import Shape

SPEEDS: tuple[Speed, ...] = get_args(Speed)

_FILE_TIME_START = datetime(1601, 1, 1, tzinfo=UTC)
_FILE_TIME_TICKS_PER_SECOND = 10**7
_MODS: dict[Expansion, str] = {"LotV": "Void", "HotS": "Swarm", "WoL": "Liberty"}
"""The latest first, since each expansion also loads the earlier ones."""


@dataclass(frozen=True, slots=True)
class Details:
    map_name: str
    listed: list[dict[str, Any]]
    """An entry for each seat."""
    played_at: datetime | None
    server: str | None
    """The one from which the map came."""
    map_hash: str | None
    speed: Speed | None
    expansion: Expansion | None


def decode_details(data: bytes, shape: Shape) -> Details:
    details = versioned.read_whole(data, shape)
    # A handle is a file type, a server and a SHA-256. The mods come first, and the map is last.
    handles: list[bytes] = details.get("cacheHandles") or []
    ticks, speed = details.get("timeUTC", 0), details.get("gameSpeed", 0)
    return Details(
        details.get("title", b"").decode(errors="replace"),
        [entry for entry in details.get("playerList") or () if not entry.get("observe")],
        _time(ticks),
        handles[0][4:8].strip(b"\0").decode(errors="replace") if handles else None,
        handles[-1][8:].hex() or None if handles else None,
        # The game always writes a time. Without one, a speed of 0 is a blank and not `Slower`.
        SPEEDS[speed] if (ticks or speed) and speed < len(SPEEDS) else None,
        _expansion({handle[8:] for handle in handles}, details.get("modPaths") or []),
    )


def _time(ticks: int) -> datetime | None:
    """`timeUTC` is what its name says. The offset beside it leads from there to the recorder's clock."""
    try:
        return plausible(_FILE_TIME_START + timedelta(seconds=ticks // _FILE_TIME_TICKS_PER_SECOND))
    except OverflowError:
        return None


def plausible(time: datetime) -> datetime | None:
    """None for a time before the game existed, which is a blank or a clock that was never set."""
    return time if time.year >= 2010 else None


def _expansion(digests: set[bytes], mod_paths: list[bytes]) -> Expansion | None:
    """Battle.net lists a standard mod by the digest of its name, and an offline game lists its path."""
    for expansion, mod in _MODS.items():
        digest = hashlib.sha256(f"Standard Data: {mod}.SC2Mod".encode()).digest()
        if digest in digests or f"Mods/{mod}.SC2Mod".encode() in mod_paths:
            return expansion
    return None
