"""What a game is and how it was read, without checking anything in it."""

from dataclasses import dataclass, field
from typing import Literal

from sc2harness.errors import UnreadableError
from sc2harness.model import Mode, Player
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


def game_info(source: Source) -> GameInfo:
    """Reads the whole game, so that `ok` means that every stream decodes."""
    try:
        replay = source.load()
    except UnreadableError as error:
        return GameInfo(source.name, "unreadable", str(error).removeprefix(error.file).lstrip(",: "))
    streams: list[Literal["game", "tracker"]] = []
    lacks = []
    if replay.game_events:
        streams.append("game")
    else:
        lacks.append("no game events, so there are no selections or commands")
    if replay.tracker_events:
        streams.append("tracker")
    else:
        lacks.append("no tracker events, so there is nothing to validate against")
    if not replay.players or not all(player.user_ids or player.is_computer for player in replay.players):
        lacks.append("neither the tracker nor the lobby says which user played")
    return GameInfo(
        source.name,
        "partial" if lacks else "ok",
        "; ".join(lacks) or None,
        replay.base_build,
        replay.version,
        "SC2Replay" if replay.schemas else "SC2EGSet",
        replay.loops,
        replay.map_name,
        replay.mode,
        replay.resumed_at,
        tuple(streams),
        replay.schemas,
        replay.players,
    )
