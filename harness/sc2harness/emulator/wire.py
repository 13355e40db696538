"""The emulator protocol as lines of JSON. docs/your-emulator.md describes each message."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Literal

import msgspec

from sc2harness.emulator.protocol import Finished, Input, Setup, State
from sc2harness.orders import Order

PROTOCOL = 1


class _Ready(msgspec.Struct):
    protocol: Literal[1]


class _Reply(msgspec.Struct, forbid_unknown_fields=True):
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


def _fields(value: object) -> dict[str, object]:
    assert dataclasses.is_dataclass(value)
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def _tagged(value: object) -> dict[str, object]:
    return {"type": type(value).__name__, **_fields(value)}


def _input(event: Input) -> dict[str, object]:
    message = _tagged(event)
    if isinstance(event, Order):
        message |= {
            "name": event.name,
            "product": event.product,
            "target": event.target and _tagged(event.target),
        }
    return message


def _line(message: Mapping[str, object]) -> bytes:
    return msgspec.json.encode(message) + b"\n"


def setup_line(setup: Setup) -> bytes:
    table = {
        "name": setup.table.name,
        "abilities": list(setup.table.abilities.values()),
        "unit_links": setup.table.unit_links,
    }
    return _line({"type": "setup", "protocol": PROTOCOL, **_fields(setup), "table": table})


def advance_line(loop: int, inputs: Sequence[Input]) -> bytes:
    return _line({"type": "advance", "loop": loop, "inputs": [_input(event) for event in inputs]})


def check_ready(line: bytes) -> None:
    """Raises ValueError unless the line accepts our version of the protocol."""
    msgspec.json.decode(line, type=_Ready)


def read_state(line: bytes, loop: int) -> State:
    """Raises ValueError unless the line is a state at `loop`."""
    fields = msgspec.structs.asdict(msgspec.json.decode(line, type=_Reply))
    if (answered := fields.pop("loop")) != loop:
        raise ValueError(f"it is for loop {answered}")
    return State(**fields)
