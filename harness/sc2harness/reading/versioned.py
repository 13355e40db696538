"""Reads the self-describing encoding of the header, the details and the tracker events."""

import re
from collections.abc import Sequence
from typing import Any

from sc2harness.reading.schemas import Shape, StreamError

_ARRAY, _BITS, _BLOB, _CHOICE, _OPTIONAL, _STRUCT, _BYTE, _FOUR_BYTES, _EIGHT_BYTES, _INT = range(10)
_ONE_BYTE_INTS = [-(byte >> 1) if byte & 1 else byte >> 1 for byte in range(128)]
_MAX_INT_BITS = 70
_MAX_DEPTH = 16
_PYTHON_TYPES: dict[str, Any] = {"int": int, "bool": bool, "array": list, "struct": dict, "choice": dict}

INT = rb"\x09[\x80-\xff]{0,4}[\x00-\x7f]"
"""A pattern for an integer of up to five bytes."""
_NATURAL = rb"\x09(?=[%b])[\x80-\xff]{0,4}[\x00-\x7f]" % re.escape(bytes(range(0, 256, 2)))
_SHORT_BLOB = rb"\x02(?:%b)" % b"|".join(rb"\x%02x.{%d}" % (2 * size, size) for size in range(64))


def _int(data: bytes, at: int) -> tuple[int, int]:
    byte = data[at]
    value, bits = byte & 127, 7
    while byte > 127:
        at += 1
        byte = data[at]
        value |= (byte & 127) << bits
        bits += 7
        if bits > _MAX_INT_BITS:
            raise ValueError("an integer that never ends")
    return -(value >> 1) if value & 1 else value >> 1, at + 1


def _bytes(data: bytes, at: int, size: int) -> tuple[bytes, int]:
    if not 0 <= size <= len(data) - at:
        raise IndexError
    return data[at : at + size], at + size


def _struct(data: bytes, at: int, size: int, depth: int) -> tuple[dict[int, Any], int]:
    fields: dict[int, Any] = {}
    for _ in range(size):
        tag = data[at]
        # Nearly every field is an integer under a one-byte tag.
        if tag < 128 and data[at + 1] == _INT:
            byte = data[at + 2]
            if byte < 128:
                fields[tag >> 1] = _ONE_BYTE_INTS[byte]
                at += 3
            else:
                fields[tag >> 1], at = _int(data, at + 2)
        else:
            tag, at = _int(data, at)
            fields[tag], at = read_value(data, at, depth)
    return fields, at


def read_value(data: bytes, at: int, depth: int = 0) -> tuple[Any, int]:
    """The value at byte `at`, and where the next begins. Structs and choices are dicts keyed by tag.

    Raises IndexError where the data ends early, and ValueError where it makes no sense.
    """
    kind = data[at]
    if kind == _INT:
        return _int(data, at + 1)
    if depth > _MAX_DEPTH:
        raise ValueError("values nested too deeply")
    if kind == _OPTIONAL:
        return read_value(data, at + 2, depth + 1) if data[at + 1] else (None, at + 2)
    if kind == _BYTE:
        return data[at + 1] != 0, at + 2
    if kind in (_FOUR_BYTES, _EIGHT_BYTES):
        return _bytes(data, at + 1, 4 if kind == _FOUR_BYTES else 8)
    if kind > _INT:
        raise ValueError(f"a value of unknown kind {kind}")
    number, at = _int(data, at + 1)
    if number < 0:
        raise ValueError("a negative length")
    if kind == _STRUCT:
        return _struct(data, at, number, depth + 1)
    if kind in (_BLOB, _BITS):
        return _bytes(data, at, number if kind == _BLOB else (number + 7) // 8)
    if kind == _CHOICE:
        value, at = read_value(data, at, depth + 1)
        return {number: value}, at
    items = []
    for _ in range(number):
        value, at = _int(data, at + 1) if data[at] == _INT else read_value(data, at, depth + 1)
        items.append(value)
    return items, at


def named(value: Any, shape: Shape) -> Any:
    """`value` with the schema's field names, less `m_`, for its tags. Fields that it lacks stay absent.

    Raises ValueError for a value that is not of the schema's type.
    """
    if shape[0] == "optional":
        return None if value is None else named(value, shape[1])
    if not isinstance(value, _PYTHON_TYPES.get(shape[0], bytes)) or (
        shape[0] == "int" and isinstance(value, bool)
    ):
        raise ValueError(f"a value of the wrong type where the schema has {shape[0]}")
    match shape:
        case ("struct", parts) | ("choice", _, parts):
            return {
                name.removeprefix("m_"): named(value[tag], part) for name, tag, part in parts if tag in value
            }
        case ("array", _, part):
            return [named(item, part) for item in value]
        case ("int", 0, _) if value < 0:
            raise ValueError("a negative number where the schema has none")
    return value


def read_whole(data: bytes, shape: Shape) -> Any:
    """The one value that `data` holds, named."""
    try:
        value, end = read_value(data, 0)
        if end == len(data):
            return named(value, shape)
    except IndexError:
        raise StreamError("it ends in the middle of a value", len(data)) from None
    except ValueError as error:
        raise StreamError(str(error), 0) from None
    raise StreamError("more follows its end", end)


def pattern(shape: Shape, fields: Sequence[str]) -> re.Pattern[bytes]:
    """Matches a value that is written exactly as `shape` says, with a group for each of `fields` in turn.

    `fields` are dotted paths, with `?` after those that may be absent. Where the shape has a required one
    missing or out of order, the pattern matches nothing.
    """
    waiting = list(fields)

    def source(shape: Shape, path: str, optional: bool = False) -> bytes:
        match shape:
            case ("struct", parts) if len(parts) < 64 and all(0 <= tag < 64 for _, tag, _ in parts):
                return rb"\x05\x%02x" % (2 * len(parts)) + b"".join(
                    rb"\x%02x" % (2 * tag) + source(part, f"{path}.{name.removeprefix('m_')}")
                    for name, tag, part in parts
                )
            case ("optional", part):
                return rb"\x04(?:\x00|\x01%b)" % source(part, path, optional=True)
            case ("array", _, ("int", *_)):
                value = rb"\x00[\x80-\xff]{0,4}[\x00-\x7f](?:%b){0,1024}(?!\x09)" % INT
            case ("int", low, _):
                value = INT if low < 0 else _NATURAL
            case ("blob", _):
                value = _SHORT_BLOB
            case _:
                return rb"(?!)"
        if waiting and waiting[0] in (f"{path[1:]}?", None if optional else path[1:]):
            waiting.pop(0)
            return b"(%b)" % value
        return value

    found = source(shape, "")
    absent = (rb"(?:(?!)())?" if field.endswith("?") else rb"(?!)" for field in waiting)
    return re.compile(found + b"".join(absent), re.DOTALL)
