"""The model's events as s2protocol decodes them, by code that shares nothing with the package's decoder."""

from functools import lru_cache

from s2protocol.decoders import BitPackedBuffer

from sc2harness import model
from sc2harness.reading import schemas
from tests.support.wire import Bits


def mask_positions(length, value, offset):
    """s2protocol reads a mask in one piece. This puts the bits back, and reads them 32 at a time."""
    bits = Bits(offset)
    bits.write(value, length)
    buffer = BitPackedBuffer(bytes(bits.data))
    buffer.read_bits(offset)
    digits = ""
    for start in range(0, length, 32):
        width = min(32, length - start)
        piece = format(buffer.read_bits(width), f"0{width}b")
        digits += "".join(piece[first : first + 8][::-1] for first in range(0, width, 8))
    return tuple(position for position, digit in enumerate(digits) if digit == "1")


def _mask(choice, offset):
    ((kind, value),) = choice.items()
    if kind == "None":
        return None
    return model.Mask(kind, mask_positions(*value, offset) if kind == "Mask" else tuple(sorted(value)))


def _target(kind, value):
    if kind == "TargetPoint":
        return model.TargetPoint(value["x"] / 4096, value["y"] / 4096)
    if kind == "TargetUnit":
        point = _target("TargetPoint", value["m_snapshotPoint"])
        owner = value["m_snapshotUpkeepPlayerId"]
        return model.TargetUnit(value["m_tag"], value["m_snapshotUnitLink"], owner, point.x, point.y)
    return model.TargetData(value) if kind == "Data" else None


def _game_event(e, group_offset):
    who = e["_gameloop"], e["_userid"]["m_userId"]
    match name := e["_event"].removeprefix("NNet.Game.S").removesuffix("Event"):
        case "SelectionDelta":
            delta = e["m_delta"]
            links = tuple(run["m_unitLink"] for run in delta["m_addSubgroups"] for _ in range(run["m_count"]))
            mask, tags = _mask(delta["m_removeMask"], 4), tuple(delta["m_addUnitTags"])
            return model.SelectionDelta(
                *who, e["m_controlGroupId"], mask, tags, links, delta["m_subgroupIndex"]
            )
        case "ControlGroupUpdate":
            action = model.GroupAction(e["m_controlGroupUpdate"])
            return model.GroupUpdate(*who, e["m_controlGroupIndex"], action, _mask(e["m_mask"], group_offset))
        case "Cmd":
            ability = [(e["m_abil"] or {}).get(key) for key in ("m_abilLink", "m_abilCmdIndex")]
            target = _target(*e["m_data"].popitem())
            return model.Command(
                *who, e["m_cmdFlags"], *ability, target, e["m_otherUnit"], e.get("m_sequence")
            )
        case "CommandManagerState":
            return model.CommandRepeat(*who, e["m_state"], e.get("m_sequence"))
        case "CmdUpdateTargetPoint" | "CmdUpdateTargetUnit":
            return model.Retarget(*who, _target(name.removeprefix("CmdUpdate"), e["m_target"]))
        case "CameraUpdate":
            return model.CameraMove(*who, *(e["m_target"] and e["m_target"][axis] / 256 for axis in "xy"))
        case "GameUserLeave":
            return model.UserLeft(*who)
        case "ResourceTrade":
            return model.Trade(*who, e["m_recipientId"], *[*e["m_resources"], 0, 0][:2])


def game_events(data, build):
    """With the trades last."""
    decoded = schemas.protocol(build).decode_replay_game_events(data)
    events = filter(None, (_game_event(event, 6 if build >= 51702 else 5) for event in decoded))
    return sorted(events, key=lambda event: isinstance(event, model.Trade))


def _stats(loop, player_id, stats):
    score = {key.removeprefix("m_scoreValue"): value for key, value in stats.items()}

    def total(prefix):
        return sum(score[prefix + part] for part in ("Army", "Economy", "Technology"))

    return model.PlayerStats(
        loop,
        player_id,
        minerals=score["MineralsCurrent"],
        gas=score["VespeneCurrent"],
        mineral_rate=score["MineralsCollectionRate"],
        gas_rate=score["VespeneCollectionRate"],
        workers=score["WorkersActiveCount"],
        supply_used=score["FoodUsed"] / 4096,
        supply_made=score["FoodMade"] / 4096,
        minerals_in_progress=total("MineralsUsedInProgress"),
        gas_in_progress=total("VespeneUsedInProgress"),
        minerals_in_use=total("MineralsUsedCurrent"),
        gas_in_use=total("VespeneUsedCurrent"),
        minerals_lost=total("MineralsLost"),
        gas_lost=total("VespeneLost"),
    )


def _tracker_event(e):
    loop, tag = e["_gameloop"] % 2**32, e.get("m_unitTagIndex", 0) << 18 | e.get("m_unitTagRecycle", 0)
    text = {key: value.decode(errors="replace") for key, value in e.items() if isinstance(value, bytes)}
    placed = text.get("m_unitTypeName"), e.get("m_upkeepPlayerId"), e.get("m_x"), e.get("m_y")
    match e["_event"].removeprefix("NNet.Replay.Tracker.S").removesuffix("Event"):
        case "PlayerStats":
            return _stats(loop, e["m_playerId"], e["m_stats"])
        case "UnitBorn":
            index = e.get("m_creatorUnitTagIndex")
            creator = None if index is None else index << 18 | (e["m_creatorUnitTagRecycle"] or 0)
            return model.UnitBorn(loop, tag, *placed, creator, text.get("m_creatorAbilityName") or None)
        case "UnitInit":
            return model.UnitStarted(loop, tag, *placed)
        case "UnitDone":
            return model.UnitFinished(loop, tag)
        case "UnitDied":
            return model.UnitDied(loop, tag, e["m_killerPlayerId"], e["m_x"], e["m_y"])
        case "UnitTypeChange":
            return model.UnitTypeChanged(loop, tag, text["m_unitTypeName"])
        case "UnitOwnerChange":
            return model.UnitOwnerChanged(loop, tag, e["m_upkeepPlayerId"])
        case "Upgrade":
            return model.UpgradeFinished(loop, e["m_playerId"], text["m_upgradeTypeName"], e["m_count"])


@lru_cache(maxsize=1)
def _tracker_stream(data, build):
    return list(schemas.protocol(build).decode_replay_tracker_events(data))


def unit_positions(data, build):
    found = []
    for e in _tracker_stream(data, build):
        if e["_event"].endswith("SUnitPositionsEvent"):
            index, items, places = e["m_firstUnitIndex"], e["m_items"], []
            for at in range(0, len(items), 3):
                index += items[at]
                places.append((index, items[at + 1], items[at + 2]))
            found.append(model.UnitPositions(e["_gameloop"] % 2**32, places))
    return found


def tracker_events(data, build):
    return list(filter(None, map(_tracker_event, _tracker_stream(data, build))))
