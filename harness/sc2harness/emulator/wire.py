"""The emulator protocol as lines of JSON. docs/your-emulator.md describes each message."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, get_args, get_type_hints

import msgspec

from sc2harness import model
from sc2harness.emulator import protocol
from sc2harness.emulator.protocol import Declaration, Finished, Input, Setup, State
from sc2harness.orders import Order
from sc2harness.tables.model import Ability, Constants, Table

PROTOCOL = 1


class Declared(msgspec.Struct, forbid_unknown_fields=True):
    races: tuple[model.Race, ...] = Declaration().races
    models: tuple[protocol.Aspect, ...] | None = None
    step: Annotated[int, msgspec.Meta(ge=1, le=protocol.MAX_STEP)] = 1


class Ready(msgspec.Struct):
    protocol: Literal[1]
    declaration: Declared = msgspec.field(default_factory=Declared)


class Reply(msgspec.Struct, forbid_unknown_fields=True):
    """A misspelt field is an error, not a field left at its default."""

    loop: int
    units: dict[str, int]
    minerals: float
    gas: float
    supply_used: float = 0
    supply_cap: float = 0
    births: tuple[Finished, ...] = ()
    upgrades: tuple[Finished, ...] = ()
    refusals: int = 0
    overdrafts: int = 0
    larvae: int | None = None
    positions: tuple[protocol.Position, ...] = ()


_PLACED = ("unit_tag", "unit_type", "x", "y")
FIELDS: dict[type, tuple[str, ...]] = {
    Setup: (
        "base_build",
        "player_id",
        "race",
        "units",
        "resources",
        "table",
        "constants",
        "credit",
        "took_effect",
        "teams",
    ),
    protocol.StartingUnit: _PLACED,
    Table: ("name", "abilities", "unit_links"),
    Ability: (
        *("link", "index", "name", "kind", "product", "caster", "target", "loops"),
        *("commands", "support", "contradictions", "known_by"),
    ),
    Constants: ("prices", "supply", "loops", "rules"),
    Order: (
        *("loop", "player_id", "user_id", "link", "index", "ability", "repeat", "queued", "target"),
        *("selection", "other_unit_tag", "subgroup", "withheld", "name", "product"),
    ),
    model.TargetPoint: ("x", "y"),
    model.TargetUnit: ("unit_tag", "unit_link", "player_id", "x", "y"),
    model.TargetData: ("value",),
    protocol.UnitsSeen: ("loop", "unit_tags", "unit_links", "again", "camera"),
    protocol.SelectionChanged: ("loop", "user_id", "unit_tags"),
    protocol.BuildingStarted: ("loop", *_PLACED),
    protocol.BuildingFinished: ("loop", "unit_tag"),
    protocol.BuildingChanged: ("loop", "unit_tag", "unit_type"),
    protocol.UnitLost: ("loop", *_PLACED, "killed", "finished"),
    protocol.UnitGained: ("loop", "unit_tag", "unit_type"),
    protocol.InterceptorLost: ("loop",),
    protocol.MoneyTraded: ("loop", "minerals", "gas"),
    protocol.UnitAppeared: ("loop", *_PLACED, "player_id", "ready", "creator_tag"),
    protocol.UnitChanged: ("loop", "unit_tag", "unit_type", "player_id", "ready"),
    protocol.UnitGone: ("loop", "unit_tag", "killed"),
    protocol.UpgradeDone: ("loop", "player_id", "upgrade"),
    protocol.UnitAnchored: ("loop", "unit_tag", "x", "y"),
}
"""All that is sent. A field that a dataclass gains stays at home until it is listed here."""


_TYPES = {kind.__name__: kind for kind in (*get_args(Input), *get_args(model.Target))}


class _Advance(msgspec.Struct):
    loop: int
    inputs: list[dict[str, Any]]


_ORDER: dict[str, Any] = get_type_hints(Order) | {"target": dict[str, Any] | None}
"""msgspec cannot tell the kinds of target apart by itself."""


def _fields(value: object) -> dict[str, object]:
    return {name: getattr(value, name) for name in FIELDS[type(value)]}


def _tagged(value: object) -> dict[str, object]:
    return {"type": type(value).__name__, **_fields(value)}


def _input(event: Input) -> dict[str, object]:
    message = _tagged(event)
    if isinstance(event, Order):
        message["ability"] = event.ability and _fields(event.ability)
        message["target"] = event.target and _tagged(event.target)
    return message


def _line(message: Mapping[str, object]) -> bytes:
    return msgspec.json.encode(message) + b"\n"


def setup_line(setup: Setup) -> bytes:
    abilities = [_fields(ability) for ability in setup.table.abilities.values()]
    parts = {
        "units": [_fields(unit) for unit in setup.units],
        "resources": [_fields(unit) for unit in setup.resources],
        "table": _fields(setup.table) | {"abilities": abilities},
        "constants": _fields(setup.constants),
    }
    return _line({"type": "setup", "protocol": PROTOCOL} | _fields(setup) | parts)


def advance_line(loop: int, inputs: Sequence[Input]) -> bytes:
    return _line({"type": "advance", "loop": loop, "inputs": [_input(event) for event in inputs]})


def _untagged(message: Mapping[str, Any]) -> Any:
    kind = _TYPES.get(str(message.get("type")))
    if kind is None:
        raise ValueError(f"{message.get('type')!r} is not a type of this protocol")
    if kind is not Order:
        return msgspec.convert(message, kind)
    fields = {name: msgspec.convert(message[name], hint) for name, hint in _ORDER.items() if name in message}
    target = fields.pop("target", None)
    try:
        return Order(**fields, target=target and _untagged(target))
    except TypeError as error:
        raise ValueError(error) from None


def read_setup(line: bytes) -> Setup:
    """The reverse of `setup_line`. Raises ValueError."""
    message = msgspec.json.decode(line, type=dict[str, Any])
    table = msgspec.convert(message.get("table"), dict[str, Any])
    abilities = msgspec.convert(table.get("abilities"), list[Ability])
    table |= {"abilities": {}, "base_builds": [message.get("base_build")]}
    setup = msgspec.convert(message | {"table": table}, Setup, str_keys=True)
    setup.table.abilities.update((ability.pair, ability) for ability in abilities)
    # Whole numbers stay whole, as they were sent.
    setup.constants.rules.update(message["constants"]["rules"])
    return setup


def read_advance(line: bytes) -> tuple[int, list[Input]]:
    """The reverse of `advance_line`. Raises ValueError."""
    message = msgspec.json.decode(line, type=_Advance)
    return message.loop, [_untagged(event) for event in message.inputs]


def read_ready(line: bytes) -> Declaration:
    """Raises ValueError unless the line accepts our version of the protocol."""
    return Declaration(**msgspec.structs.asdict(msgspec.json.decode(line, type=Ready).declaration))


def read_state(line: bytes, loop: int) -> State:
    """Raises ValueError unless the line is a state at `loop`."""
    fields = msgspec.structs.asdict(msgspec.json.decode(line, type=Reply))
    if (answered := fields.pop("loop")) != loop:
        raise ValueError(f"it is for loop {answered}")
    return State(**fields)
