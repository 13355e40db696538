"""Decodes `replay.tracker.events` into the model's events."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from sc2harness import model
from sc2harness.reading.game_events import StreamError
from sc2harness.reading.schemas import EventShapes, Shape
from sc2harness.reading.versioned import read_value

_FOOD_SCALE = 4096


@dataclass(slots=True)
class PlayerSetup:
    """Joins a player to a user and a lobby slot."""

    player_id: int
    user_id: int | None
    slot_id: int | None


_Fields = Mapping[str, Any]


def _text(blob: bytes) -> str:
    return sys.intern(blob.decode(errors="replace"))


def _tag(f: _Fields) -> int:
    return model.pack_tag(f["unitTagIndex"], f["unitTagRecycle"])


def _born(loop: int, f: _Fields) -> model.UnitBorn:
    index, ability = f.get("creatorUnitTagIndex"), f.get("creatorAbilityName")
    creator = None if index is None else model.pack_tag(index, f["creatorUnitTagRecycle"])
    return model.UnitBorn(
        loop,
        _tag(f),
        _text(f["unitTypeName"]),
        f["upkeepPlayerId"],
        f["x"],
        f["y"],
        creator,
        _text(ability) if ability else None,
    )


_SPENDING = [
    [f"scoreValue{resource}{use}{part}" for part in ("Army", "Economy", "Technology")]
    for use in ("UsedInProgress", "UsedCurrent", "Lost")
    for resource in ("Minerals", "Vespene")
]


def _stats(loop: int, f: _Fields) -> model.PlayerStats:
    stats = f["stats"]
    return model.PlayerStats(
        loop,
        f["playerId"],
        stats["scoreValueMineralsCurrent"],
        stats["scoreValueVespeneCurrent"],
        stats["scoreValueMineralsCollectionRate"],
        stats["scoreValueVespeneCollectionRate"],
        stats["scoreValueWorkersActiveCount"],
        stats["scoreValueFoodUsed"] / _FOOD_SCALE,
        stats["scoreValueFoodMade"] / _FOOD_SCALE,
        *[stats[army] + stats[economy] + stats[technology] for army, economy, technology in _SPENDING],
    )


_BUILDERS: dict[str, Callable[[int, _Fields], model.TrackerEvent]] = {
    "SPlayerStatsEvent": _stats,
    "SUnitBornEvent": _born,
    "SUnitInitEvent": lambda loop, f: model.UnitStarted(
        loop, _tag(f), _text(f["unitTypeName"]), f["upkeepPlayerId"], f["x"], f["y"]
    ),
    "SUnitDoneEvent": lambda loop, f: model.UnitFinished(loop, _tag(f)),
    "SUnitDiedEvent": lambda loop, f: model.UnitDied(loop, _tag(f), f["killerPlayerId"], f["x"], f["y"]),
    "SUnitTypeChangeEvent": lambda loop, f: model.UnitTypeChanged(loop, _tag(f), _text(f["unitTypeName"])),
    "SUnitOwnerChangeEvent": lambda loop, f: model.UnitOwnerChanged(loop, _tag(f), f["upkeepPlayerId"]),
    "SUpgradeEvent": lambda loop, f: model.UpgradeFinished(
        loop, f["playerId"], _text(f["upgradeTypeName"]), f["count"]
    ),
}


def _field_names(shape: Shape) -> dict[int, str]:
    return {tag: name.removeprefix("m_") for name, tag, _ in shape[1]}


def decode_tracker_events(
    data: bytes, schema: EventShapes
) -> tuple[list[model.TrackerEvent], list[PlayerSetup]]:
    """All the events that the model has a type for. Only a stream that ends cleanly is accepted."""
    kinds = {event_id: (name, _field_names(shape)) for event_id, name, shape in schema}
    stats_names = next(
        _field_names(shape[1][1][2]) for _, name, shape in schema if name == "SPlayerStatsEvent"
    )
    events: list[model.TrackerEvent] = []
    setups: list[PlayerSetup] = []
    at = start = loop = 0
    try:
        while at < len(data):
            start = at
            gap, at = read_value(data, at)
            event_id, at = read_value(data, at)
            body, at = read_value(data, at)
            loop += sum(gap.values())
            name, names = kinds[event_id]
            fields = {names.get(tag, ""): value for tag, value in body.items()}
            if name == "SPlayerStatsEvent":
                fields["stats"] = {stats_names.get(tag): value for tag, value in fields["stats"].items()}
            if build := _BUILDERS.get(name):
                events.append(build(loop, fields))
            elif name == "SPlayerSetupEvent":
                setups.append(PlayerSetup(fields["playerId"], fields["userId"], fields["slotId"]))
    except IndexError:
        raise StreamError("the stream ends in the middle of an event", start) from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise StreamError(f"an event that does not follow the schema ({error})", start) from None
    return events, setups
