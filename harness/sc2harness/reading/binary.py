"""Turns the bytes of a `.SC2Replay` into a Replay."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any, TypeVar

import msgspec

from sc2harness import model
from sc2harness.errors import DamagedError, NotAReplayError, UnsupportedBuildError
from sc2harness.reading import lobby, schemas, seats, versioned
from sc2harness.reading.archive import Archive
from sc2harness.reading.details import decode_details
from sc2harness.reading.game_events import decode_game_events
from sc2harness.reading.limits import MAX_SEATS
from sc2harness.reading.schemas import StreamError
from sc2harness.reading.tracker_events import decode_tracker_events, scale_to_cells

T = TypeVar("T")

_SCHEMA_NAMES = {
    "replay.details": "game_details_typeid",
    "replay.initData": "replay_initdata_typeid",
    "replay.game.events": "game_event_types",
    "replay.tracker.events": "tracker_event_types",
}
_METADATA = "replay.gamemetadata.json"


def _read_header(data: bytes, file: str) -> tuple[int, str, int]:
    """The base build, the version and the length in loops."""
    try:
        header = versioned.read_whole(data, schemas.schema(schemas.OLDEST_BUILD, "replay_header_typeid"))
        if not header["signature"].startswith(b"StarCraft II replay"):
            raise NotAReplayError(
                file, "this is not a StarCraft II replay; perhaps one of Heroes of the Storm"
            )
        version = header["version"]
        return (
            version["baseBuild"],
            "{major}.{minor}.{revision}".format(**version),
            header["elapsedGameLoops"],
        )
    except StreamError as error:
        raise DamagedError(file, error.cause, "header", error.offset) from None
    except KeyError as error:
        raise DamagedError(file, f"it lacks the field {error}", "header") from None


class _Streams:
    def __init__(self, archive: Archive, base_build: int, file: str) -> None:
        self.archive, self.base_build, self.file = archive, base_build, file
        self.schemas: dict[str, int] = {}

    def decode(self, stream: str, decoder: Callable[[bytes, Any], T], data: bytes) -> T:
        """The stream by the first schema that decodes all of it."""
        failures = []
        for build, schema in schemas.candidates(self.base_build, _SCHEMA_NAMES[stream]):
            try:
                decoded = decoder(data, schema)
            except StreamError as error:
                failures.append((error.offset, error.cause))
            else:
                self.schemas[stream] = build
                return decoded
        offset, cause = max(failures, key=lambda failure: failure[0])
        if self.base_build in schemas.published_builds():
            cause = f"the replay is damaged, or its map records events that no published schema has ({cause})"
            raise DamagedError(self.file, cause, stream, offset)
        cause = f"no published schema decodes build {self.base_build}, or the replay is damaged ({cause})"
        raise UnsupportedBuildError(self.file, cause, stream, offset)

    def content(self, stream: str) -> bytes:
        """Blizzard's anonymised replays hold only the backups of the details and the lobby."""
        return self.archive.read(stream) or self.archive.read(f"{stream}.backup")

    def required(self, stream: str, decoder: Callable[[bytes, Any], T]) -> T:
        if not (data := self.content(stream)):
            raise DamagedError(self.file, "the stream is missing", stream)
        return self.decode(stream, decoder, data)


def read_binary(data: bytes, file: str, events: bool = True, observers: bool = True) -> model.Replay:
    archive = Archive(data, file)
    base_build, version, loops = _read_header(archive.header, file)
    if base_build < schemas.OLDEST_BUILD:
        raise UnsupportedBuildError(file, f"patch {version} is too old: replays are read from patch 2.0.4 on")
    streams = _Streams(archive, base_build, file)
    details = streams.required("replay.details", decode_details)
    listed = details.listed

    tracker_events: list[model.TrackerEvent] = []
    positions: list[model.UnitPositions] = []
    announced: list[seats.Seat] = []
    if events and (content := archive.read("replay.tracker.events")):
        tracker_events, positions, announced = streams.decode(
            "replay.tracker.events", decode_tracker_events, content
        )
        scale_to_cells(chain(tracker_events, positions), base_build)
    if max(len(listed), len(announced)) > MAX_SEATS:
        raise DamagedError(file, f"it lists over {MAX_SEATS} players", "replay.details")

    # The lobby of some builds fits no published schema. The tracker names their players all the same.
    slots: list[lobby.Slot] = []
    content = streams.content("replay.initData")
    with suppress(DamagedError, UnsupportedBuildError):
        slots = streams.decode("replay.initData", lobby.decode_slots, content)
    seated = announced or lobby.lobby_seats(listed, slots, tracker_events)
    try:
        seated = lobby.described_seats(seated, details, slots, archive.read(_METADATA))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise DamagedError(file, str(error), _METADATA) from None
    if not slots:
        lobby.add_picked_races(seated, archive.read("replay.attributes.events"))

    players = seats.players(seated, tracker_events)
    users = None if observers else {user_id for player in players for user_id in player.user_ids}
    game_events, trades, resumed_at = (
        streams.required("replay.game.events", partial(decode_game_events, camera_users=users))
        if events
        else ([], [], None)
    )
    return model.Replay(
        file,
        base_build,
        version,
        loops,
        details.map_name,
        seats.mode(players, tracker_events, has_commanders=any(slot.commander for slot in slots)),
        players,
        game_events,
        tracker_events or None,
        streams.schemas,
        resumed_at,
        unit_positions=positions,
        trades=trades,
        played_at=details.played_at,
        region=seats.region(players, details.server),
        map_hash=details.map_hash,
        speed=details.speed,
        expansion=details.expansion,
    )
