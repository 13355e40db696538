"""Writes a `model.Replay` as a real `.SC2Replay` or as SC2EGSet JSON."""

import json
from functools import cache
from pathlib import Path

from sc2harness.reading import schemas
from sc2harness.reading.details import SPEEDS
from tests.support import mpq, records
from tests.support.wire import Bits, complete, varint, versioned

EXTRACTORS = ("1.2.2", "2.0.0", "2.1.0", "2.1.3")
"""The versions of SC2EGSet's extractor at which its output changed."""

_RESULTS = {None: "Undecided", "win": "Win", "loss": "Loss", "tie": "Tie"}
_LOBBY_RACES = {"Terran": 0, "Zerg": 1, "Protoss": 2}
_FLAGS = """Alternate Queued Preempt SmartClick SmartRally Subgroup SetAutoCastOff SetAutoCastOn User
    DataA DataB AI AIIgnoreOnFinish Order Script HomogenousInterruption Minimap Repeat DispatchToOtherUnit
    TargetSelf"""


def write(replay, path):
    """Writes JSON where the name ends in `.json`, and a binary replay otherwise. Returns the path."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(json_bytes(replay) if path.suffix.lower() == ".json" else replay_bytes(replay))
    return path


@cache
def _schema(build, name):
    return next(schemas.candidates(build, name))[1]


@cache
def _kinds(build, name):
    return {event[1:-5]: (event_id, shape) for event_id, event, shape in _schema(build, name)}


def _completed(events, build, name):
    """Each record with its event id, its shape and all its fields."""
    kinds = _kinds(build, name)
    for loop, user_id, event, fields in events:
        event_id, shape = kinds[event]
        yield loop, user_id, event, event_id, shape, complete(shape, fields)


def game_stream(events, build):
    bits, last = Bits(), 0
    for loop, user_id, _, event_id, shape, fields in _completed(events, build, "game_event_types"):
        size = next(size for size in range(4) if loop - last < 1 << (6, 14, 22, 32)[size])
        for value, width in ((size, 2), (loop - last, (6, 14, 22, 32)[size]), (user_id, 5), (event_id, 7)):
            bits.write(value, width)
        bits.value(shape, fields)
        bits.align()
        last = loop
    return bytes(bits.data)


def tracker_stream(events, build):
    data, last = bytearray(), 0
    for loop, _, _, event_id, shape, fields in _completed(events, build, "tracker_event_types"):
        size = sum(loop - last >= 1 << bits for bits in (6, 14, 22))
        data += b"\3" + varint(size) + b"\x09" + varint(loop - last) + b"\x09" + varint(event_id)
        data += versioned(shape, fields)
        last = loop
    return bytes(data)


def _encoded(build, name, value):
    shape = _schema(build, name)
    return versioned(shape, complete(shape, value))


def header(replay):
    version = dict(zip(("major", "minor", "revision"), map(int, replay.version.split(".")), strict=True))
    version |= {"build": replay.base_build, "baseBuild": replay.base_build}
    fields = {"signature": "StarCraft II replay\x1b11", "version": version, "elapsedGameLoops": replay.loops}
    return _encoded(replay.base_build, "replay_header_typeid", fields)


def _lobby(replay):
    slots = [
        {
            "control": 3 if player.is_computer else 2,
            "userId": user_id,
            "workingSetSlotId": slot,
            "racePref": {"race": _LOBBY_RACES.get(player.picked_race or player.race)},
            "tandemLeaderId": None if user_id in (None, *player.user_ids[:1]) else slot - 1,
            "commander": "Raynor" if replay.mode == "coop" and user_id is not None else "",
        }
        for slot, (player, user_id) in enumerate(records.seats(replay))
    ]
    shape, bits = _schema(replay.base_build, "replay_initdata_typeid"), Bits()
    bits.value(shape, complete(shape, {"syncLobbyState": {"lobbyState": {"slots": slots}}}))
    return bytes(bits.data)


def _name(player, user_id):
    """An archon player's name is that of the two users, joined by ` & `."""
    names = player.name.split(" & ") if len(player.user_ids) > 1 else [player.name]
    return dict(zip(player.user_ids or [None], names, strict=False)).get(user_id, "")


def _toon(handle):
    region, _, realm, number = handle.split("-")
    return {"region": int(region), "realm": int(realm), "id": int(number)}


def _when(replay):
    """As recorded two hours east of Greenwich."""
    if not replay.played_at:
        return {}
    return {
        "timeUTC": (int(replay.played_at.timestamp()) + 11_644_473_600) * 10**7,
        "timeLocalOffset": 2 * 3600 * 10**7,
        "gameSpeed": SPEEDS.index(replay.speed),
    }


def streams(replay):
    """The members of the archive by name, for tests that damage or drop one before `mpq.archive`."""
    listed = [
        {
            "name": _name(player, user_id).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"),
            "race": player.race or "",
            "control": 3 if player.is_computer else 2,
            "result": list(_RESULTS).index(player.result),
            "workingSetSlotId": slot,
            "teamId": (player.team or 1) - 1,
            "toon": _toon(player.toon or "0-S2-0-0"),
        }
        for slot, (player, user_id) in enumerate(records.seats(replay))
    ]
    stated = [
        {"PlayerID": player.player_id, "APM": player.apm, "AssignedRace": (player.race or "")[:4]}
        | ({"MMR": player.mmr} if player.mmr else {})
        for player in replay.players
    ]
    build = replay.base_build
    return {
        "replay.details": _encoded(
            build, "game_details_typeid", {"playerList": listed, "title": replay.map_name, **_when(replay)}
        ),
        "replay.initData": _lobby(replay),
        "replay.gamemetadata.json": json.dumps({"Title": replay.map_name, "Players": stated}).encode(),
        "replay.game.events": game_stream(records.game_records(replay), build),
        "replay.tracker.events": tracker_stream(records.tracker_records(replay), build),
    }


def replay_bytes(replay):
    return mpq.archive(header(replay), streams(replay))


def json_mask(length, positions, offset):
    """The mask as the extractor shows it: the game's bits, read back 8 at a time."""
    bits = Bits(offset)
    bits.mask(length, positions)
    stream, shown = int.from_bytes(bits.data, "little") >> offset, bytearray()
    for first in range(0, length, 8):
        width = min(8, length - first)
        high = min(width, 8 - offset)
        byte = stream >> first & (1 << width) - 1
        shown.append((byte & (1 << high) - 1) << width - high | byte >> high)
    return {"Count": length, "Data": f"0x{shown.hex()}"}


def _divide(point, divisor):
    for axis in point or ():
        quotient = point[axis] / divisor
        point[axis] = int(quotient) if quotient.is_integer() else quotient  # Go writes 15.0 as 15.


def _as_extracted(event, fields, shape, extractor):
    if event == "Cmd" and extractor >= "2.1.0":
        data = fields["data"]
        _divide(data.get("TargetPoint") or data.get("TargetUnit", {}).get("snapshotPoint"), 8192)
        names = [name for bit, name in enumerate(_FLAGS.split()) if fields["cmdFlags"] >> bit & 1]
        fields["cmdFlags"] = names or None
    elif event.startswith("CmdUpdateTarget") and extractor != "2.1.0":
        _divide(fields["target"].get("snapshotPoint", fields["target"]), 8192)
    elif event == "CameraUpdate":
        _divide(fields["target"], 256 if extractor >= "2.1.0" else 8192)
    elif event == "PlayerStats" and extractor >= "2.0.0":
        for food in ("scoreValueFoodUsed", "scoreValueFoodMade"):
            fields["stats"][food] //= 4096
    elif event == "SelectionDelta" and "Mask" in (mask := fields["delta"]["removeMask"]):
        mask["Mask"] = json_mask(*mask["Mask"], offset=4)
    elif event == "ControlGroupUpdate" and "Mask" in (mask := fields["mask"]):
        action_bits = shape[1][1][2][2]
        mask["Mask"] = json_mask(*mask["Mask"], offset=3 + action_bits)


def _json_events(events, build, name, extractor):
    for loop, user_id, event, event_id, shape, fields in _completed(events, build, name):
        _as_extracted(event, fields, shape, extractor)
        fields |= {"evtTypeName": event, "id": event_id, "loop": loop}
        yield dict(sorted((fields if user_id is None else {**fields, "userid": {"userId": user_id}}).items()))


def _document(replay, extractor):
    build, version = replay.base_build, f"{replay.version}.{replay.base_build}"
    game = _json_events(records.game_records(replay), build, "game_event_types", extractor)
    tracker = _json_events(records.tracker_records(replay), build, "tracker_event_types", extractor)
    players = {
        (player.toon if user_id in player.user_ids[:1] else None) or f"0-S2-0-{slot + 1}": {
            "nickname": _name(player, user_id),
            "playerID": player.player_id,
            "userID": user_id,
            "race": (player.race or "")[:4],
            "APM": player.apm,
            "result": _RESULTS[player.result],
        }
        | (
            {"MMR": player.mmr or 0, "selectedRace": (player.picked_race or "")[:4]}
            if replay.played_at
            else {}
        )
        for slot, (player, user_id) in enumerate(records.seats(replay))
    }
    document = {
        "header": {"elapsedGameLoops": replay.loops, "version": version},
        "metadata": {"baseBuild": f"Base{build}", "gameVersion": version, "mapName": replay.map_name},
        "messageEvents": None,
        "gameEvents": list(game),
        "trackerEvents": list(tracker) or None,
        "ToonPlayerDescMap": players,
        "gameEventsErr": False,
        "messageEventsErr": False,
        "trackerEvtsErr": False,
    }
    if replay.played_at:
        document["details"] = {"gameSpeed": replay.speed, "timeUTC": replay.played_at.isoformat()}
    return document


def json_game(replay, extractor="1.2.2"):
    """The document as a dict. From extractor 2.0.0 on it loses half supply, and from 2.1.0 the high flags."""
    return json.loads(json_bytes(replay, extractor))


def json_bytes(replay, extractor="1.2.2"):
    """One line."""
    return (
        json.dumps(_document(replay, extractor), separators=(",", ":"), default=bytes.decode).encode() + b"\n"
    )
