"""What a game is and how it was read, without checking anything in it."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from sc2harness.errors import UnreadableError
from sc2harness.model import Expansion, Mode, Player, Replay, Speed
from sc2harness.reading import Source


@dataclass(frozen=True, slots=True)
class GameInfo:
    """The field names are those of the JSON output."""

    file: str
    status: Literal["ok", "partial", "unreadable"]
    reason: str | None = None
    base_build: int | None = None
    version: str | None = None
    file_format: Literal["SC2Replay", "SC2EGSet"] | None = None
    loops: int | None = None
    map_name: str | None = None
    mode: Mode | None = None
    resumed_at: int | None = None
    streams: tuple[Literal["game", "tracker"], ...] = ()
    """The event streams that the game has."""
    schemas: dict[str, int] = field(default_factory=dict)
    players: tuple[Player, ...] = ()
    played_at: datetime | None = None
    region: str | None = None
    map_hash: str | None = None
    speed: Speed | None = None
    expansion: Expansion | None = None
    seconds: float | None = None


def game_info(source: Source, quick: bool = False) -> GameInfo:
    """Reads the whole game, so that `ok` means that every stream decodes.

    With `quick` it reads no events, and what only they can tell is left empty.
    """
    if not isinstance(source, Source):
        raise TypeError(f"expected a Source, as find_games(paths) lists, not {type(source).__name__}")
    try:
        replay = source.outline() if quick else source.load()
    except UnreadableError as error:
        return GameInfo(source.name, "unreadable", str(error).removeprefix(error.file).lstrip(",: "))
    streams: list[Literal["game", "tracker"]] = ["game"] if replay.game_events else []
    if replay.tracker_events:
        streams.append("tracker")
    lacks = [] if quick else _lacks(replay)
    return GameInfo(
        source.name,
        "partial" if lacks else "ok",
        "; ".join(lacks) or None,
        replay.base_build,
        replay.version,
        "SC2Replay" if replay.schemas else "SC2EGSet",
        replay.loops,
        replay.map_name,
        # Only the starting units tell a melee game from an arcade map.
        None if quick and replay.mode == "melee" else replay.mode,
        replay.resumed_at,
        tuple(streams),
        replay.schemas,
        replay.players,
        replay.played_at,
        replay.region,
        replay.map_hash,
        replay.speed,
        replay.expansion,
        round(replay.seconds, 2),
    )


def _lacks(replay: Replay) -> list[str]:
    lacks = []
    if not replay.game_events:
        lacks.append("no game events, so there are no selections or commands")
    if not replay.tracker_events:
        lacks.append("no tracker events, so there is nothing to validate against")
    if not replay.players or not all(player.user_ids or player.is_computer for player in replay.players):
        lacks.append("neither the tracker nor the lobby says which user played")
    return lacks
