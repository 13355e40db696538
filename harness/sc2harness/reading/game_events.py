"""Decodes `replay.game.events` into the model's events."""

from collections.abc import Callable, Container, Sequence
from functools import cache
from typing import Any

from sc2harness import model
from sc2harness.reading.bitpacked import Reader, compile_reader, forget_tags
from sc2harness.reading.schemas import EventShapes, StreamError

_BODY_OFFSET = 4
_RESUME, _CAMERA, _TRADE = "SHijackReplayGameEvent", "SCameraUpdateEvent", "SResourceTradeEvent"
_SKIP = (None, ())
_ACTIONS = tuple(model.GroupAction)
_SHORT_GAPS = tuple(None if byte & 3 else byte >> 2 for byte in range(256))
_USER_IDS = tuple(byte & 31 for byte in range(256))

_Ints = list[int] | None


def _mask(bits: tuple[int, ...] | None, ones: _Ints, zeros: _Ints) -> model.Mask | None:
    if bits is not None:
        return model.Mask("Mask", bits)
    if ones is not None:
        return model.Mask("OneIndices", tuple(sorted(ones)))
    return None if zeros is None else model.Mask("ZeroIndices", tuple(sorted(zeros)) if zeros else ())


def selection_delta(
    loop: int,
    user_id: int,
    group: int,
    bits: tuple[int, ...] | None,
    ones: _Ints,
    zeros: _Ints,
    links: list[int],
    counts: list[int],
    tags: Sequence[int],
    subgroup: int,
) -> model.SelectionDelta:
    if group > model.ACTIVE_SELECTION or sum(counts) != len(tags):
        raise ValueError("an impossible selection change")
    unit_links: tuple[int, ...] = ()
    for place, link in enumerate(links):
        unit_links += (link,) * counts[place]
    return model.SelectionDelta(
        loop, user_id, group, _mask(bits, ones, zeros), tuple(tags), unit_links, subgroup
    )


def group_update(
    loop: int, user_id: int, group: int, action: int, bits: tuple[int, ...] | None, ones: _Ints, zeros: _Ints
) -> model.GroupUpdate:
    if group >= model.ACTIVE_SELECTION or action >= len(_ACTIONS):
        raise ValueError("an impossible control group update")
    return model.GroupUpdate(loop, user_id, group, _ACTIONS[action], _mask(bits, ones, zeros))


def _command(
    loop: int,
    user_id: int,
    flags: int,
    link: int | None,
    index: int | None,
    other_tag: int | None,
    sequence: int | None,
    data: int | None,
    x: float | None,
    y: float,
    *unit: Any,
) -> model.Command:
    target: model.Target | None = None
    if x is not None:
        target = model.TargetPoint(x, y)
    elif unit[0] is not None:
        target = model.TargetUnit(*unit)
    elif data is not None:
        target = model.TargetData(data)
    return model.Command(loop, user_id, flags, link, index, target, other_tag, sequence)


def _retarget_point(loop: int, user_id: int, x: float, y: float) -> model.Retarget:
    return model.Retarget(loop, user_id, model.TargetPoint(x, y))


def _retarget_unit(loop: int, user_id: int, *unit: Any) -> model.Retarget:
    return model.Retarget(loop, user_id, model.TargetUnit(*unit))


def trade(loop: int, user_id: int, recipient_id: int, amounts: list[int]) -> model.Trade:
    """After minerals and gas come two more resources, which we leave out."""
    minerals, gas, *_ = *amounts, 0, 0
    return model.Trade(loop, user_id, recipient_id, minerals, gas)


def _under(prefix: str, fields: str) -> tuple[str, ...]:
    return tuple(f"{prefix}.{field}" for field in fields.split())


_MASK = "Mask OneIndices ZeroIndices"
_UNIT = "m_tag m_snapshotUnitLink m_snapshotUpkeepPlayerId m_snapshotPoint.x/4096 m_snapshotPoint.y/4096"

_RECIPES: dict[str, tuple[Callable[..., Any], tuple[str, ...]]] = {
    "SSelectionDeltaEvent": (
        selection_delta,
        (
            "m_controlGroupId",
            *_under("m_delta.m_removeMask", _MASK),
            *_under(
                "m_delta", "m_addSubgroups.m_unitLink m_addSubgroups.m_count m_addUnitTags m_subgroupIndex"
            ),
        ),
    ),
    "SControlGroupUpdateEvent": (
        group_update,
        ("m_controlGroupIndex", "m_controlGroupUpdate", *_under("m_mask", _MASK)),
    ),
    "SCmdEvent": (
        _command,
        (
            "m_cmdFlags",
            *_under("m_abil", "m_abilLink m_abilCmdIndex"),
            "m_otherUnit",
            "m_sequence",
            *_under("m_data", "Data TargetPoint.x/4096 TargetPoint.y/4096"),
            *_under("m_data.TargetUnit", _UNIT),
        ),
    ),
    "SCommandManagerStateEvent": (model.CommandRepeat, ("m_state", "m_sequence")),
    "SCmdUpdateTargetPointEvent": (_retarget_point, _under("m_target", "x/4096 y/4096")),
    "SCmdUpdateTargetUnitEvent": (_retarget_unit, _under("m_target", _UNIT)),
    _CAMERA: (model.CameraMove, _under("m_target", "x/256 y/256")),
    "SGameUserLeaveEvent": (model.UserLeft, ()),
    _TRADE: (trade, ("m_recipientId", "m_resources")),
    _RESUME: (lambda loop, user_id: loop, ()),
}


def _diverted(reader: Reader, sink: Callable[[Any], None]) -> Reader:
    return lambda data, at, loop, user_id, _: reader(data, at, loop, user_id, sink)


def decode_game_events(
    data: bytes, schema: EventShapes, camera_users: Container[int] | None = None
) -> tuple[list[model.GameEvent], list[model.Trade], int | None]:
    """The events that the model has a type for, the trades, and the loop at which the game was last resumed.

    With `camera_users`, the camera moves of anyone else are left out. Only a stream that ends cleanly is
    accepted.
    """
    resumes: list[int] = []
    trades: list[model.Trade] = []
    apart: dict[str, list[Any]] = {_RESUME: resumes, _TRADE: trades}
    shapes = {event_id: (name, shape) for event_id, name, shape in schema}

    @cache
    def reader_for(event_id: int, user_id: int) -> Reader:
        if event_id not in shapes:
            raise ValueError(f"an event of unknown type {event_id}")
        name, shape = shapes[event_id]
        unwanted = name == _CAMERA and camera_users is not None and user_id not in camera_users
        reader = compile_reader(shape, _BODY_OFFSET, *(_SKIP if unwanted else _RECIPES.get(name, _SKIP)))
        return _diverted(reader, apart[name].append) if name in apart else reader

    # By the two bytes that hold the user and event id. A row is shared until it is written to.
    readers: list[list[Reader | None]] = [[None] * 256] * 256
    events: list[model.GameEvent] = []
    keep, size = events.append, len(data)
    at = start = loop = 0
    try:
        while at < size:
            # Each event opens with a gap of 6, 14 or 22 bits, 5 bits of user id and 7 of event id.
            start, byte = at, data[at]
            if byte:  # Else the event shares its loop, and that very object, with the one before.
                if gap := _SHORT_GAPS[byte]:
                    loop += gap
                elif byte & 3 == 3:
                    raise ValueError("a gap of days between two events")
                else:
                    at += byte & 3
                    loop += byte >> 2 << 8 * (byte & 3) | int.from_bytes(data[start + 1 : at + 1])
            byte = data[at + 1]
            at += 2
            if (reader := readers[byte][data[at]]) is None:
                readers[byte] = readers[byte].copy()
                reader = readers[byte][data[at]] = reader_for(byte >> 5 << 4 | data[at] & 15, byte & 31)
            at = reader(data, at, loop, _USER_IDS[byte], keep)
        if at > size:
            raise IndexError
    except IndexError:
        raise StreamError("the stream ends in the middle of an event", start) from None
    except ValueError as error:
        raise StreamError(str(error), start) from None
    finally:
        forget_tags()
    return events, trades, max(resumes, default=None)
