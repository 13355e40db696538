"""Turns one game of SC2EGSet's JSON into a Replay."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct, field

from sc2harness import model
from sc2harness.errors import DamagedError, NotAReplayError, TooLargeError
from sc2harness.reading import schemas, seats, tracker_events
from sc2harness.reading.details import SPEEDS, plausible
from sc2harness.reading.json_events import GAME_RECORDS, Whole, tracker_reader
from sc2harness.reading.json_players import Described, described_seats
from sc2harness.reading.seats import Seat

T = TypeVar("T")

_BASE_BUILD = re.compile(rb'"baseBuildNum"\s*:\s*([1-9]\d{0,8})\b')
_SCHEMAS = {"gameEvents": "game_event_types", "trackerEvents": "tracker_event_types"}


class _Kind(Struct, gc=False):
    name: str = field(name="evtTypeName")
    loop: Annotated[int, Meta(ge=0)]


class _Streams(Struct, Generic[T], rename="camel"):
    game_events: list[T] | None
    tracker_events: list[T] | None = None


class _Header(Struct, rename="camel"):
    elapsed_game_loops: Whole
    version: str


class _Metadata(Struct, rename="camel"):
    base_build: str = ""
    map_name: str = ""


class _Details(Struct, rename="camel"):
    game_speed: str = ""
    time: Annotated[datetime, Meta(tz=True)] | None = field(name="timeUTC", default=None)
    offset_nanoseconds: int = field(name="timeLocalOffset", default=0)


class _Game(Struct, rename="camel"):
    game_events: Raw
    header: _Header
    details: _Details = field(default_factory=_Details)
    metadata: _Metadata = field(default_factory=_Metadata)
    described: dict[str, Described] | None = field(name="ToonPlayerDescMap", default=None)
    game_events_err: bool = False
    tracker_evts_err: bool = False


def _parse(data: bytes, file: str, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(data, type=kind, strict=False)
    except RecursionError:
        raise TooLargeError(file, "the JSON is nested too deeply") from None
    except msgspec.ValidationError as error:
        if "$." not in str(error):
            raise NotAReplayError(file, f"this JSON is not an SC2EGSet game: {error}") from None
        raise DamagedError(file, f"the JSON is not as SC2EGSet writes it: {error}") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        if "trailing characters" in str(error):
            cause = "more follows the first game; several games must be a JSON array, or a file named .jsonl"
            raise DamagedError(file, cause) from None
        raise DamagedError(file, f"the JSON is cut short or corrupt: {error}") from None


def _events(
    kinds: list[_Kind] | None, texts: list[Raw] | None, base_build: int, file: str, stream: str
) -> Iterator[Any]:
    read = tracker_events.RECIPES.keys() if stream == "trackerEvents" else GAME_RECORDS.keys()
    unknown = {kind.name for kind in kinds or ()} - read
    if unknown := schemas.unknown_events(unknown, base_build, _SCHEMAS[stream]):
        cause = f"no build has events named {min(unknown)[:60]!r}, so what they say would be lost"
        raise DamagedError(file, cause, stream)
    for number, (kind, text) in enumerate(zip(kinds or (), texts or (), strict=True)):
        try:
            if stream == "trackerEvents":
                if kind.name in tracker_events.RECIPES:
                    yield tracker_reader(kind.name)(kind.loop & tracker_events.LOOP_MASK, text)
            elif kind.name in GAME_RECORDS:
                yield GAME_RECORDS[kind.name].decode(text).event(base_build)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise DamagedError(file, f"event {number} at loop {kind.loop}: {error}", stream) from None


def _rescale(places: Sequence[Any], limit: int, up_to_limit: float, beyond: float) -> None:
    """Multiplies `x` and `y` by one factor or the other, by whether any of them is beyond `limit`."""
    factor = beyond if any(place.x > limit or place.y > limit for place in places) else up_to_limit
    for place in places:
        place.x *= factor
        place.y *= factor


def _to_cells(events: Sequence[model.GameEvent]) -> None:
    """The file does not name its extractor, and each version divides these positions differently.

    A target is raw, 4096 to a cell, or was divided by 8192 and so is at most 128. The camera is in cells, or
    its 256 to a cell were divided by 8192, which gives at most 8. No game stays so near the map's corner
    that one could be taken for the other.
    """
    for kind in (model.Command, model.Retarget):
        targets = [event.target for event in events if isinstance(event, kind)]
        places = [target for target in targets if isinstance(target, model.TargetPoint | model.TargetUnit)]
        _rescale(places, 128, up_to_limit=2, beyond=1 / 4096)
    moves = [event for event in events if isinstance(event, model.CameraMove) and event.x is not None]
    _rescale(moves, 8, up_to_limit=32, beyond=1)


def _to_supply(events: Sequence[model.TrackerEvent]) -> None:
    """Supply was read as raw, 4096 to one. If it then never reaches one, it was whole already."""
    samples = [event for event in events if isinstance(event, model.PlayerStats)]
    if all(sample.supply_used < 1 and sample.supply_made < 1 for sample in samples):
        for sample in samples:
            sample.supply_used *= tracker_events.FOOD_SCALE
            sample.supply_made *= tracker_events.FOOD_SCALE


def _played_at(details: _Details) -> datetime | None:
    """The extractor subtracts the recorder's offset from a time that was UTC already.

    Only its first versions kept the offset, with which that can be undone.
    """
    try:
        time = details.time and details.time + timedelta(microseconds=details.offset_nanoseconds // 1000)
        return time and plausible(time.astimezone(UTC).replace(microsecond=0))
    except OverflowError:
        return None


def read_json(data: bytes, file: str, events: bool = True) -> model.Replay:
    game = _parse(data, file, _Game)
    # First every event's kind, then its text, which is parsed only for the kinds that the model has.
    kinds = _parse(data, file, _Streams[_Kind]) if events else _Streams[_Kind](None)
    texts = _parse(data, file, _Streams[Raw]) if events else _Streams[Raw](None)
    for stream, broke in (("gameEvents", game.game_events_err), ("trackerEvents", game.tracker_evts_err)):
        if broke:
            raise DamagedError(file, "SC2EGSet's extractor marked this stream as broken", stream)
    version = re.fullmatch(r"(\d{1,3}\.\d{1,3}\.\d{1,3})\.(\d{1,9})", game.header.version)
    base = re.fullmatch(r"(?:Base(\d{1,9}))?", game.metadata.base_build)
    if not version or not base:
        raise DamagedError(file, "the version or the base build is not a number", "header")
    # Older games have no metadata, but each user's options name the base build too.
    options = None if base[1] else _BASE_BUILD.search(data)
    base_build = int(base[1] or (options[1] if options else version[2]))

    game_events = list(_events(kinds.game_events, texts.game_events, base_build, file, "gameEvents"))
    trades = [event for event in game_events if isinstance(event, model.Trade)]
    game_events = [event for event in game_events if not isinstance(event, model.Trade)]
    tracked = list(_events(kinds.tracker_events, texts.tracker_events, base_build, file, "trackerEvents"))
    announced = seats.first_announced(event for event in tracked if isinstance(event, Seat))
    tracker_events.scale_to_cells(tracked, base_build)
    positions = [event for event in tracked if isinstance(event, model.UnitPositions)]
    tracked = [event for event in tracked if event and not isinstance(event, Seat | model.UnitPositions)]
    _to_cells(game_events)
    _to_supply(tracked)
    players = seats.players(described_seats(announced, game.described or {}, game_events, tracked), tracked)
    resumes = [kind.loop for kind in kinds.game_events or () if kind.name == "HijackReplayGame"]
    return model.Replay(
        file,
        base_build,
        version[1],
        game.header.elapsed_game_loops,
        game.metadata.map_name,
        seats.mode(players, tracked, has_commanders=False),
        players,
        game_events,
        tracked or None,
        {},
        max(resumes, default=None),
        unit_positions=positions,
        trades=trades,
        played_at=_played_at(game.details),
        region=seats.region(players),
        speed=next((speed for speed in SPEEDS if speed == game.details.game_speed), None),
    )
