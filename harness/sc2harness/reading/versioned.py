"""Reads the self-describing encoding of the header, the details and the tracker events."""

from typing import Any

from sc2harness.reading.schemas import Shape

_ARRAY, _BITS, _BLOB, _CHOICE, _OPTIONAL, _STRUCT, _BYTE, _FOUR_BYTES, _EIGHT_BYTES, _INT = range(10)
_ONE_BYTE_INTS = [-(byte >> 1) if byte & 1 else byte >> 1 for byte in range(128)]
_MAX_INT_BITS = 70
_MAX_DEPTH = 16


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
    number, at = _int(data, at + 1)
    if kind == _STRUCT:
        return _struct(data, at, number, depth + 1)
    if kind in (_BLOB, _BITS):
        return _bytes(data, at, number if kind == _BLOB else (number + 7) // 8)
    if kind == _CHOICE:
        value, at = read_value(data, at, depth + 1)
        return {number: value}, at
    if kind == _ARRAY:
        items = []
        for _ in range(number):
            value, at = read_value(data, at, depth + 1)
            items.append(value)
        return items, at
    raise ValueError(f"a value of unknown kind {kind}")


def named(value: Any, shape: Shape) -> Any:
    """`value` with its tags replaced by the schema's field names. Fields that it lacks stay absent."""
    if value is None:
        return None
    match shape:
        case ("struct", parts) | ("choice", _, parts):
            return {name: named(value[tag], part) for name, tag, part in parts if tag in value}
        case ("optional", part):
            return named(value, part)
        case ("array", _, part):
            return [named(item, part) for item in value]
    return value
