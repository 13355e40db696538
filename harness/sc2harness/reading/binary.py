"""Turns the bytes of a `.SC2Replay` into a Replay."""

import io
from collections.abc import Callable
from typing import Any, TypeVar

import mpyq

from sc2harness import model
from sc2harness.errors import UnsupportedBuildError
from sc2harness.reading import schemas
from sc2harness.reading.game_events import StreamError, decode_game_events
from sc2harness.reading.tracker_events import decode_tracker_events
from sc2harness.reading.versioned import named, read_value

T = TypeVar("T")

_RACE_OF_WORKER: dict[str, model.Race] = {"SCV": "Terran", "Probe": "Protoss", "Drone": "Zerg"}


def read_binary(data: bytes, file: str) -> model.Replay:
    archive = mpyq.MPQArchive(io.BytesIO(data), listfile=False)
    newest = schemas.published_builds()[-1]
    content = archive.header["user_data_header"]["content"]
    header = named(read_value(content, 0)[0], schemas.schema(newest, "replay_header_typeid"))
    version = header["m_version"]
    used: dict[str, int] = {}

    def decode(stream: str, name: str, decoder: Callable[[bytes, Any], T]) -> T:
        content = archive.read_file(stream) or b""
        for build, schema in schemas.candidates(version["m_baseBuild"], name):
            try:
                decoded = decoder(content, schema)
            except StreamError:
                continue
            used[stream] = build
            return decoded
        raise UnsupportedBuildError(file, "no published schema decodes it", stream)

    game_events = decode("replay.game.events", "game_event_types", decode_game_events)
    tracker_events, setups = decode("replay.tracker.events", "tracker_event_types", decode_tracker_events)
    races = {
        event.player_id: _RACE_OF_WORKER[event.unit_type]
        for event in tracker_events
        if event.loop == 0 and isinstance(event, model.UnitBorn) and event.unit_type in _RACE_OF_WORKER
    }
    players = tuple(
        model.Player(
            setup.player_id,
            () if setup.user_id is None else (setup.user_id,),
            races.get(setup.player_id),
            is_computer=setup.user_id is None,
        )
        for setup in setups
    )
    return model.Replay(
        file,
        version["m_baseBuild"],
        f"{version['m_major']}.{version['m_minor']}.{version['m_revision']}",
        header["m_elapsedGameLoops"],
        "",
        "melee",
        players,
        game_events,
        tracker_events or None,
        used,
    )
