"""Decodes `replay.tracker.events` into the model's events.

An event that is laid out just as its schema says is read by one regular expression. Any other, such as
one with a field more or less, is read value by value. Both ways check every value's type.
"""

import re
import sys
from collections.abc import Callable, Iterable
from functools import cache
from itertools import accumulate
from typing import Any, TypeAlias

from sc2harness import model
from sc2harness.reading import versioned
from sc2harness.reading.schemas import EventShapes, Shape, StreamError
from sc2harness.reading.seats import Seat, first_announced

FOOD_SCALE = 4096
LOOP_MASK = (1 << 32) - 1
"""A resumed game can announce its players again at loop 0, by a gap that overflows 32 bits."""
_HUMAN, _COMPUTER = 1, 2

_OPENING = re.compile(rb"\x03[\x00\x02\x04\x06](%b)(%b)" % (versioned.INT, versioned.INT))
"""The gap since the last event, then the event's id."""


def _born(
    loop: int,
    index: int,
    recycle: int,
    unit_type: str,
    player_id: int,
    x: int,
    y: int,
    creator_index: int | None,
    creator_recycle: int | None,
    ability: str | None,
) -> model.UnitBorn:
    creator = None if creator_index is None else creator_index << 18 | (creator_recycle or 0)
    return model.UnitBorn(loop, index << 18 | recycle, unit_type, player_id, x, y, creator, ability or None)


def _stats(loop: int, player_id: int, *score: int) -> model.PlayerStats:
    minerals, gas, mineral_rate, gas_rate, workers = score[:5]
    spent = [score[first] + score[first + 1] + score[first + 2] for first in range(5, 23, 3)]
    supply = score[23] / FOOD_SCALE, score[24] / FOOD_SCALE
    return model.PlayerStats(loop, player_id, minerals, gas, mineral_rate, gas_rate, workers, *supply, *spent)


def _of_unit(kind: Callable[..., model.TrackerEvent]) -> Callable[..., model.TrackerEvent]:
    return lambda loop, index, recycle, *rest: kind(loop, index << 18 | recycle, *rest)


def _positions(loop: int, first_index: int, items: list[int]) -> model.UnitPositions:
    """`items` has three numbers for each unit: the gap from the index before, `x` and `y`."""
    if len(items) % 3 or min(items, default=0) < 0:
        raise ValueError("unit positions that are not three whole numbers each")
    indexes = [first_index + gap for gap in accumulate(items[::3])]
    return model.UnitPositions(loop, list(zip(indexes, items[1::3], items[2::3], strict=True)))


def _seat(loop: int, player_id: int, kind: int, user_id: int | None) -> Seat | None:
    """Some builds also announce the neutral and the hostile player, who have no seat."""
    if kind == _COMPUTER:
        return Seat(player_id, None, is_computer=True)
    return Seat(player_id, user_id) if kind == _HUMAN else None


_SCORES = [
    *"MineralsCurrent VespeneCurrent MineralsCollectionRate VespeneCollectionRate WorkersActiveCount".split(),  # noqa: SIM905
    *(
        f"{resource}{use}{part}"
        for use in ("UsedInProgress", "UsedCurrent", "Lost")
        for resource in ("Minerals", "Vespene")
        for part in ("Army", "Economy", "Technology")
    ),
    "FoodUsed",
    "FoodMade",
]
_TAG = "unitTagIndex unitTagRecycle"
_PLACED = f"{_TAG} unitTypeName upkeepPlayerId x y"

Record: TypeAlias = model.TrackerEvent | model.UnitPositions | Seat | None

RECIPES: dict[str, tuple[Callable[..., Record], str]] = {
    "PlayerStats": (_stats, " ".join(["playerId", *(f"stats.scoreValue{name}" for name in _SCORES)])),
    "UnitBorn": (_born, f"{_PLACED} creatorUnitTagIndex? creatorUnitTagRecycle? creatorAbilityName?"),
    "UnitInit": (_of_unit(model.UnitStarted), _PLACED),
    "UnitDone": (_of_unit(model.UnitFinished), _TAG),
    "UnitDied": (_of_unit(model.UnitDied), f"{_TAG} killerPlayerId? x y"),
    "UnitTypeChange": (_of_unit(model.UnitTypeChanged), f"{_TAG} unitTypeName"),
    "UnitOwnerChange": (_of_unit(model.UnitOwnerChanged), f"{_TAG} upkeepPlayerId"),
    "Upgrade": (model.UpgradeFinished, "playerId upgradeTypeName count"),
    "UnitPositions": (_positions, "firstUnitIndex items"),
    "PlayerSetup": (_seat, "playerId type userId?"),
}
"""By event: what builds it from the loop and the listed fields. A field with `?` may be absent."""


class _Values(dict[bytes | None, Any]):
    """Decoded integers and texts by their bytes, most of which recur."""

    def __missing__(self, encoded: bytes) -> Any:
        value = versioned.read_value(encoded, 0)[0]
        self[encoded] = value = _text(value)
        return value


def _text(value: Any) -> Any:
    return sys.intern(value.decode(errors="replace")) if isinstance(value, bytes) else value


def _pick(body: dict[str, Any], field: str) -> Any:
    value: Any = body
    for name in field.rstrip("?").split("."):
        value = (value or {}).get(name)
    if value is None and not field.endswith("?"):
        raise ValueError(f"an event without its {field}")
    return _text(value)


_Kind: TypeAlias = tuple[Callable[..., Any], Callable[..., Any] | None, Shape, list[str]]


@cache
def _kinds(schema: EventShapes) -> dict[int, _Kind]:
    kinds: dict[int, _Kind] = {}
    for event_id, name, shape in schema:
        build, listed = RECIPES.get(name.removeprefix("S").removesuffix("Event"), (None, ""))
        fields = listed.split()
        kinds[event_id] = versioned.pattern(shape, fields).match, build, shape, fields
    return kinds


def decode_tracker_events(
    data: bytes, schema: EventShapes
) -> tuple[list[model.TrackerEvent], list[model.UnitPositions], list[Seat]]:
    """All the events that the model has a type for. Only a stream that ends cleanly is accepted."""
    kinds, value_of = _kinds(schema), _Values({None: None}).__getitem__
    events: list[model.TrackerEvent] = []
    positions: list[model.UnitPositions] = []
    seats: list[Seat | None] = []
    at = start = loop = 0
    try:
        while at < len(data):
            start, opening = at, _OPENING.match(data, at)
            if not opening or (gap := value_of(opening[1])) < 0:
                raise ValueError("bytes that do not begin an event")
            loop = loop + gap & LOOP_MASK
            kind = kinds.get(value_of(opening[2]))
            if kind is None:
                # A newer build's event: it says itself where it ends.
                at = versioned.read_value(data, opening.end())[1]
                continue
            match, build, shape, fields = kind
            if found := match(data, opening.end()):
                at, values = found.end(), map(value_of, found.groups())
            else:
                raw, at = versioned.read_value(data, opening.end())
                body = versioned.named(raw, shape)
                values = map(_pick, [body] * len(fields), fields)
            if build:
                kept = seats if build is _seat else positions if build is _positions else events
                kept.append(build(loop, *values))
    except IndexError:
        raise StreamError("the stream ends in the middle of an event", start) from None
    except ValueError as error:
        raise StreamError(str(error), start) from None
    return events, positions, first_announced(seats)


def scale_to_cells(events: Iterable[object], base_build: int) -> None:
    if (step := model.position_step(base_build)) > 1:
        for event in events:
            if isinstance(event, model.UnitBorn | model.UnitStarted | model.UnitDied):
                event.x, event.y = step * event.x, step * event.y
            elif isinstance(event, model.UnitPositions):
                event.places = [(index, step * x, step * y) for index, x, y in event.places]
