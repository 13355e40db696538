"""SC2EGSet's events, checked for type and range and turned into the model's.

Positions and supply come out as the file has them; `sc2egset` then puts them on the model's scale.
"""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Annotated, Any, TypeAlias

import msgspec
from msgspec import Meta, Struct, field

from sc2harness import model
from sc2harness.reading import game_events, tracker_events
from sc2harness.reading.bitpacked import read_positions

Whole: TypeAlias = Annotated[int, Meta(ge=0, lt=1 << 32)]
_Signed: TypeAlias = Annotated[int, Meta(ge=-(1 << 31), lt=1 << 31)]
_MAX_SELECTED = 512
_Position: TypeAlias = Annotated[int, Meta(ge=0, lt=_MAX_SELECTED)]
_Coordinate: TypeAlias = Annotated[float, Meta(ge=0, lt=1 << 20)]

_FLAG_NAMES = """Alternate Queued Preempt SmartClick SmartRally Subgroup SetAutoCastOff SetAutoCastOn User
    DataA DataB AI AIIgnoreOnFinish Order Script HomogenousInterruption Minimap Repeat DispatchToOtherUnit
    TargetSelf"""
_FLAGS = {name: 1 << bit for bit, name in enumerate(_FLAG_NAMES.split())}

_DELTA_MASK_OFFSET = 4
_FIRST_BUILD_WITH_STEAL = 38215
"""Patch 3.0, from which a control group update's action takes 3 bits instead of 2."""


class _Bits(Struct, rename="pascal"):
    count: _Position
    data: str


class _Mask(Struct, rename="pascal"):
    mask: _Bits | None = None
    one_indices: list[_Position] | None = None
    zero_indices: list[_Position] | None = None

    def parts(self, offset: int) -> tuple[tuple[int, ...] | None, list[int] | None, list[int] | None]:
        bits = mask_positions(self.mask.count, self.mask.data, offset) if self.mask else None
        return bits, self.one_indices, self.zero_indices


def mask_positions(length: int, shown: str, offset: int) -> tuple[int, ...]:
    """The set positions of a mask that began `offset` bits into a byte.

    The extractor read the mask 8 bits at a time. This puts those bits back, and reads them as the game does.
    """
    data = bytes.fromhex(shown.removeprefix("0x"))
    if len(data) != (length + 7) // 8:
        raise ValueError(f"a mask of {length} bits with {len(data)} bytes")
    stream = 0
    for number, byte in enumerate(data):
        width = min(8, length - 8 * number)
        if byte >> width:
            raise ValueError("a mask with bits beyond its length")
        low = max(width - (8 - offset), 0)
        stream |= (byte >> low | (byte & (1 << low) - 1) << width - low) << 8 * number
    return read_positions((stream << offset).to_bytes(len(data) + 1, "little"), offset, length)


class _Point(Struct):
    x: _Coordinate
    y: _Coordinate

    def target(self) -> model.TargetPoint:
        return model.TargetPoint(self.x, self.y)


class _Unit(Struct, rename="camel"):
    tag: Whole
    snapshot_unit_link: Whole
    snapshot_point: _Point
    snapshot_upkeep_player_id: Whole | None = None

    def target(self) -> model.TargetUnit:
        point, player_id = self.snapshot_point, self.snapshot_upkeep_player_id
        return model.TargetUnit(self.tag, self.snapshot_unit_link, player_id, point.x, point.y)


class _User(Struct, rename="camel"):
    user_id: Annotated[int, Meta(ge=0, lt=32)]


class GameRecord(Struct, rename="camel"):
    loop: Whole
    userid: _User

    def event(self, base_build: int) -> model.GameEvent | model.Trade:
        raise NotImplementedError


class _Subgroup(Struct, rename="camel"):
    unit_link: Whole
    count: _Position


class _Change(Struct, rename="camel"):
    remove_mask: _Mask
    add_subgroups: list[_Subgroup] | None
    add_unit_tags: Annotated[list[Whole], Meta(max_length=_MAX_SELECTED)] | None
    subgroup_index: _Position = 0


class _SelectionDelta(GameRecord):
    control_group_id: Whole
    delta: _Change

    def event(self, base_build: int) -> model.GameEvent:
        subgroups = self.delta.add_subgroups or []
        return game_events.selection_delta(
            self.loop,
            self.userid.user_id,
            self.control_group_id,
            *self.delta.remove_mask.parts(_DELTA_MASK_OFFSET),
            [subgroup.unit_link for subgroup in subgroups],
            [subgroup.count for subgroup in subgroups],
            self.delta.add_unit_tags or [],
            self.delta.subgroup_index,
        )


class _GroupUpdate(GameRecord):
    control_group_index: Whole
    control_group_update: Whole
    mask: _Mask

    def event(self, base_build: int) -> model.GameEvent:
        mask = self.mask.parts(6 if base_build >= _FIRST_BUILD_WITH_STEAL else 5)
        group, action = self.control_group_index, self.control_group_update
        return game_events.group_update(self.loop, self.userid.user_id, group, action, *mask)


class _Ability(Struct):
    link: Whole = field(name="abilLink")
    index: Whole = field(name="abilCmdIndex")


class _Target(Struct, rename="pascal"):
    target_point: _Point | None = None
    target_unit: _Unit | None = None
    data: Whole | None = None

    def target(self) -> model.Target | None:
        if place := self.target_point or self.target_unit:
            return place.target()
        return None if self.data is None else model.TargetData(self.data)


class _Command(GameRecord):
    cmd_flags: Whole | list[str] | None
    abil: _Ability | None
    data: _Target
    other_unit: Whole | None = None
    sequence: Whole | None = None

    def event(self, base_build: int) -> model.GameEvent:
        flags = self.cmd_flags or 0
        if isinstance(flags, list):
            if unknown := set(flags) - _FLAGS.keys():
                raise ValueError(f"a command flag of unknown name {min(unknown)[:40]!r}")
            flags = sum(_FLAGS[name] for name in set(flags))
        link, index = (self.abil.link, self.abil.index) if self.abil else (None, None)
        target = self.data.target()
        return model.Command(
            self.loop, self.userid.user_id, flags, link, index, target, self.other_unit, self.sequence
        )


class _Repeat(GameRecord):
    state: Whole
    sequence: Whole | None = None

    def event(self, base_build: int) -> model.GameEvent:
        return model.CommandRepeat(self.loop, self.userid.user_id, self.state, self.sequence)


class _RetargetPoint(GameRecord):
    target: _Point

    def event(self, base_build: int) -> model.GameEvent:
        return model.Retarget(self.loop, self.userid.user_id, self.target.target())


class _RetargetUnit(GameRecord):
    target: _Unit

    def event(self, base_build: int) -> model.GameEvent:
        return model.Retarget(self.loop, self.userid.user_id, self.target.target())


class _Camera(GameRecord):
    target: _Point | None

    def event(self, base_build: int) -> model.GameEvent:
        x, y = (self.target.x, self.target.y) if self.target else (None, None)
        return model.CameraMove(self.loop, self.userid.user_id, x, y)


class _Leave(GameRecord):
    def event(self, base_build: int) -> model.GameEvent:
        return model.UserLeft(self.loop, self.userid.user_id)


class _Trade(GameRecord):
    recipient_id: Whole
    resources: list[_Signed] | None

    def event(self, base_build: int) -> model.Trade:
        return game_events.trade(self.loop, self.userid.user_id, self.recipient_id, self.resources or [])


def _decoder(kind: type[Struct]) -> msgspec.json.Decoder[Any]:
    """Not strict, because a game that has been through a data frame has 12.0 for 12."""
    return msgspec.json.Decoder(kind, strict=False)


GAME_RECORDS: dict[str, msgspec.json.Decoder[Any]] = {
    "SelectionDelta": _decoder(_SelectionDelta),
    "ControlGroupUpdate": _decoder(_GroupUpdate),
    "Cmd": _decoder(_Command),
    "CommandManagerState": _decoder(_Repeat),
    "CmdUpdateTargetPoint": _decoder(_RetargetPoint),
    "CmdUpdateTargetUnit": _decoder(_RetargetUnit),
    "CameraUpdate": _decoder(_Camera),
    "GameUserLeave": _decoder(_Leave),
    "ResourceTrade": _decoder(_Trade),
}
"""Each gives a GameRecord."""


def _tracker_record(name: str, paths: list[str]) -> type[Struct]:
    """The JSON's keys are the binary fields' names, so the recipes of the binary reader serve here too."""
    fields: list[Any] = []
    for key in dict.fromkeys(path.partition(".")[0] for path in paths):
        below = [path.partition(".")[2] for path in paths if path.startswith(f"{key}.")]
        kind: Any = _Signed if key.startswith(("scoreValue", "count")) else Whole
        if key == "items":
            kind = list[Whole]
        elif below or "Name" in key:
            kind = _tracker_record(key, below) if below else str
        fields.append((key[:-1], kind | None, None) if key.endswith("?") else (key, kind))
    return msgspec.defstruct(name, fields, kw_only=True)


@cache
def tracker_reader(name: str) -> Callable[[int, msgspec.Raw], tracker_events.Record]:
    build, listed = tracker_events.RECIPES[name]
    paths = listed.split()
    decode = _decoder(_tracker_record(name, paths)).decode
    values = attrgetter(*(path.rstrip("?") for path in paths))
    return lambda loop, raw: build(loop, *values(decode(raw)))
