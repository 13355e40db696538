"""A Replay's events as the records that the game writes: `(loop, user id, event name, fields)`."""

from itertools import groupby

from sc2harness import model


def _mask(mask):
    if mask is None:
        return {"None": None}
    if mask.kind == "Mask":
        return {"Mask": (max(mask.positions, default=-1) + 1, mask.positions)}
    return {mask.kind: list(mask.positions)}


def _point(target, scale=4096):
    return {"x": round(target.x * scale), "y": round(target.y * scale)}


def _target(target):
    match target:
        case model.TargetPoint():
            return "TargetPoint", _point(target)
        case model.TargetUnit(tag, link, player_id):
            owner = {"snapshotControlPlayerId": player_id, "snapshotUpkeepPlayerId": player_id}
            return "TargetUnit", {
                "tag": tag,
                "snapshotUnitLink": link,
                "snapshotPoint": _point(target),
            } | owner
        case model.TargetData(value):
            return "Data", value
    return "None", None


def _game_record(event):
    match event:
        case model.SelectionDelta(_, _, group, mask, tags, links, subgroup):
            runs = [{"unitLink": link, "count": len(list(run))} for link, run in groupby(links)]
            delta = {"removeMask": _mask(mask), "addSubgroups": runs, "addUnitTags": list(tags)}
            return "SelectionDelta", {"controlGroupId": group, "delta": delta | {"subgroupIndex": subgroup}}
        case model.GroupUpdate(_, _, group, action, mask):
            fields = {"controlGroupIndex": group, "controlGroupUpdate": int(action), "mask": _mask(mask)}
            return "ControlGroupUpdate", fields
        case model.Command(_, _, flags, link, index, target, other, sequence):
            ability = None if link is None else {"abilLink": link, "abilCmdIndex": index}
            return "Cmd", {
                "cmdFlags": flags,
                "abil": ability,
                "data": dict([_target(target)]),
                "otherUnit": other,
                "sequence": sequence or 1,
            }
        case model.CommandRepeat(_, _, state, sequence):
            return "CommandManagerState", {"state": state, "sequence": sequence}
        case model.Retarget(_, _, target):
            kind, fields = _target(target)
            return f"CmdUpdate{kind}", {"target": fields}
        case model.CameraMove(_, _, x):
            return "CameraUpdate", {"target": None if x is None else _point(event, 256)}
        case model.Trade(_, _, recipient, minerals, gas):
            return "ResourceTrade", {"recipientId": recipient, "resources": [minerals, gas, 0, 0]}
    assert isinstance(event, model.UserLeft), event
    return "GameUserLeave", {}


def game_records(replay):
    records = [
        (event.loop, event.user_id, *_game_record(event)) for event in replay.game_events + replay.trades
    ]
    if replay.resumed_at is not None:
        records.append((replay.resumed_at, 0, "HijackReplayGame", {}))
    # Every real game opens with the users' options, so its stream is never empty.
    return sorted([(0, 0, "UserOptions", {}), *records], key=lambda record: record[0])


def _tag(tag, prefix="unitTag"):
    return {} if tag is None else {f"{prefix}Index": tag >> 18, f"{prefix}Recycle": tag & (1 << 18) - 1}


def _owner(event):
    return {"controlPlayerId": event.player_id, "upkeepPlayerId": event.player_id}


def _placed(event):
    return {
        **_tag(event.unit_tag),
        "unitTypeName": event.unit_type,
        **_owner(event),
        "x": event.x,
        "y": event.y,
    }


def _stats(event):
    stats = {
        "WorkersActiveCount": event.workers,
        "FoodUsed": round(event.supply_used * 4096),
        "FoodMade": round(event.supply_made * 4096),
    }
    for name, ours, rate in (
        ("Minerals", "minerals", event.mineral_rate),
        ("Vespene", "gas", event.gas_rate),
    ):
        stats |= {f"{name}Current": getattr(event, ours), f"{name}CollectionRate": rate}
        for use, suffix in (("UsedInProgress", "in_progress"), ("UsedCurrent", "in_use"), ("Lost", "lost")):
            stats[f"{name}{use}Economy"] = getattr(event, f"{ours}_{suffix}")
    return {f"scoreValue{name}": value for name, value in stats.items()}


def _tracker_record(event):
    match event:
        case model.UnitBorn():
            creator = {
                **_tag(event.creator_tag, "creatorUnitTag"),
                "creatorAbilityName": event.creator_ability,
            }
            return "UnitBorn", _placed(event) | creator
        case model.UnitStarted():
            return "UnitInit", _placed(event)
        case model.UnitFinished(_, tag):
            return "UnitDone", _tag(tag)
        case model.UnitDied(_, tag, killer, x, y):
            return "UnitDied", {**_tag(tag), "killerPlayerId": killer, "x": x, "y": y}
        case model.UnitTypeChanged(_, tag, unit_type):
            return "UnitTypeChange", {**_tag(tag), "unitTypeName": unit_type}
        case model.UnitOwnerChanged(_, tag):
            return "UnitOwnerChange", _tag(tag) | _owner(event)
        case model.UpgradeFinished(_, player_id, upgrade, count):
            return "Upgrade", {"playerId": player_id, "upgradeTypeName": upgrade, "count": count}
        case model.UnitPositions(_, places):
            indexes = [places[0][0], *(place[0] for place in places)]
            rows = [(index - before, x, y) for before, (index, x, y) in zip(indexes, places, strict=False)]
            return "UnitPositions", {"firstUnitIndex": indexes[0], "items": [n for row in rows for n in row]}
    return "PlayerStats", {"playerId": event.player_id, "stats": _stats(event)}


def seats(replay):
    """Each occupied lobby slot as `(player, user id)`. The computer has no user."""
    return [(player, user_id) for player in replay.players for user_id in player.user_ids or [None]]


def tracker_records(replay):
    if replay.tracker_events is None:
        return []
    setups = [
        {
            "playerId": player.player_id,
            "type": 2 if player.is_computer else 1,
            "userId": user_id,
            "slotId": slot,
        }
        for slot, (player, user_id) in enumerate(seats(replay))
    ]
    events = sorted(replay.tracker_events + replay.unit_positions, key=lambda event: event.loop)
    records = [(event.loop, None, *_tracker_record(event)) for event in events]
    return [*((0, None, "PlayerSetup", setup) for setup in setups), *records]
