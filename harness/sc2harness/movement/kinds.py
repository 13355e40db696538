"""How each type of unit moves and what it can hit, from `units.toml`."""

from collections.abc import Collection
from functools import cache
from importlib.resources import files
from typing import Any, Literal, TypeAlias

import msgspec

from sc2harness.unit_types import TOWN_HALLS, base_type, is_building

_Values: TypeAlias = dict[str, dict[str, Any]]
SPEED_LOOPS = 16
"""A speed is in cells per this many loops."""


class Kind(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    speed: float = 0
    creep: float = 1
    flies: bool = False
    ground: float = 0
    air: float = 0
    radius: float = 0.5
    seats: int = 0
    pickup: float = 0
    hidden: bool = False


class Change(msgspec.Struct, forbid_unknown_fields=True):
    units: _Values
    since: int = 0
    upgrade: str | None = None


class Boost(msgspec.Struct):
    types: frozenset[str]
    factor: float
    loops: int


class Jump(msgspec.Struct):
    unit_type: str
    cells: float
    loops: int
    cooldown: int


class UnitData(msgspec.Struct):
    format: Literal[1]
    units: _Values
    changes: list[Change]
    boosts: dict[str, Boost]
    jumps: dict[str, Jump]
    cast_ranges: dict[str, float]

    def kind(self, unit_type: str, base_build: int, upgrades: Collection[str] = ()) -> Kind:
        values: dict[str, Any] = {}
        if is_building(unit_type):
            values["radius"] = 2.5 if base_type(unit_type) in TOWN_HALLS else 1.25
        if (base := base_type(unit_type)) != unit_type:
            values = msgspec.structs.asdict(self.kind(base, base_build, upgrades)) | {"speed": 0}
            if unit_type.endswith("Flying"):
                values |= {"flies": True, "speed": 0.9375}
            elif "Burrowed" in unit_type:
                values |= {"hidden": True, "ground": 0, "air": 0}
        values |= self.units.get(unit_type, {})
        for change in self.changes:
            if change.since <= base_build and (change.upgrade is None or change.upgrade in upgrades):
                values |= change.units.get(unit_type, {})
        return Kind(**values)

    def speed_upgrade(self, unit_type: str) -> str | None:
        faster = (change.upgrade for change in self.changes if "speed" in change.units.get(unit_type, ()))
        return next(filter(None, faster), None)

    def flies(self, unit_type: str) -> bool:
        values = self.units.get(base_type(unit_type), {}) | self.units.get(unit_type, {})
        return bool(values.get("flies"))


@cache
def unit_data() -> UnitData:
    return msgspec.toml.decode(files(__package__).joinpath("units.toml").read_bytes(), type=UnitData)
