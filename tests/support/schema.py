"""Builds docs/protocol.schema.json from the code. Refresh it with `python -m tests.support.schema`."""

import dataclasses
import json
import operator
from functools import cache, reduce
from pathlib import Path
from types import UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

import msgspec

from sc2harness.emulator import protocol, wire
from sc2harness.model import Target
from sc2harness.tables.model import Ability, Table
from sc2harness.unit_types import COUNTED
from sc2harness.validation import exports

PATH = Path(__file__).parents[2] / "docs" / "protocol.schema.json"

_TAGS = {kind: kind.__name__ for kind in (*get_args(protocol.Input), *get_args(Target))}
_TAGS[protocol.Setup] = "setup"
_AS_SENT = {Table: {"abilities": list[Ability]}, protocol.Setup: {"protocol": Literal[wire.PROTOCOL]}}


def _sent(hint):
    """The hint, with each of our dataclasses as it is on the wire."""
    if hint in wire.FIELDS:
        return _struct(hint)
    if get_origin(hint) in (Union, UnionType):
        return reduce(operator.or_, map(_sent, get_args(hint)))
    return get_origin(hint)[*map(_sent, get_args(hint))] if get_origin(hint) in (tuple, list) else hint


@cache
def _struct(kind):
    properties = {name: found.fget for name, found in vars(kind).items() if isinstance(found, property)}
    hints = {name: get_type_hints(getter)["return"] for name, getter in properties.items()}
    hints |= get_type_hints(kind)
    fields = {name: hints[name] for name in wire.FIELDS[kind]} | _AS_SENT.get(kind, {})
    # A field with a default may be missing from what an earlier release wrote.
    defaults = {f.name: [f.default] for f in dataclasses.fields(kind) if f.default is not dataclasses.MISSING}
    members = [(name, _sent(hint), *defaults.get(name, ())) for name, hint in fields.items()]
    return msgspec.defstruct(kind.__name__, members, kw_only=True, tag=_TAGS.get(kind))


def _without_prose(node):
    if isinstance(node, dict):
        return {
            k: _without_prose(v)
            for k, v in node.items()
            if k not in ("title", "description", "discriminator")
        }
    return [_without_prose(item) for item in node] if isinstance(node, list | tuple) else node


def schema():
    advance = msgspec.defstruct(
        "Advance", [("loop", int), ("inputs", list[_sent(protocol.Input)])], tag="advance"
    )
    messages = {
        _struct(protocol.Setup): "The first message to an emulator.",
        wire.Ready: "Its reply to the setup.",
        advance: "Every later message. An emulator ignores fields and inputs that it does not know.",
        wire.Reply: "Its reply to an advance.",
        exports.Opening: "The second line of an export.",
        exports.Answer: "The true answer to an advance, in an export.",
    }
    references, definitions = map(_without_prose, msgspec.json.schema_components(messages))
    for kind, description in messages.items():
        definitions[kind.__name__] = {"description": description} | definitions[kind.__name__]
    definitions["Reply"]["properties"]["units"] |= {
        "propertyNames": {"enum": sorted(COUNTED)},
        "additionalProperties": {"type": "integer", "minimum": 0},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A line of sc2harness's emulator protocol {wire.PROTOCOL}",
        "anyOf": references,
        "$defs": definitions,
    }


def text():
    return json.dumps(schema(), indent=1) + "\n"


if __name__ == "__main__":
    PATH.write_text(text(), encoding="utf-8", newline="\n")
