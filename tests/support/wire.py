"""Encodes values by s2protocol's schemas. Field names have no `m_`; a bit mask is `(length, positions)`."""

from functools import cache

_KEYED = {}


def _keyed(parts):
    """Each part's key, tag and shape. Cached by identity, as to hash a shape is slower than the work."""
    if id(parts) not in _KEYED:
        _KEYED[id(parts)] = [(name.removeprefix("m_"), tag, part) for name, tag, part in parts], parts
    return _KEYED[id(parts)][0]


def complete(shape, value=None):
    """`value` with a zero, an empty list or None for every field that it leaves out."""
    if shape[0] == "int":
        return max(shape[1], 0) if value is None else value
    match shape:
        case ("struct", parts):
            fields, given = {}, value or {}
            for key, _, part in _keyed(parts):
                if key == "__parent":
                    fields |= complete(part, value)
                elif type(field := given.get(key)) is int:
                    fields[key] = field
                else:
                    fields[key] = complete(part, field)
            return fields
        case ("optional", part):
            return None if value is None else complete(part, value)
        case ("choice", _, parts):
            options = {key: part for key, _, part in _keyed(parts)}
            ((key, chosen),) = (value or {next(iter(options)): None}).items()
            return {key: complete(options[key], chosen)}
        case ("array", (_, least, _), part):
            return [complete(part, item) for item in value or [None] * least]
        case ("blob", (_, least, _)):
            return value.encode() if isinstance(value, str) else value or bytes(least)
    return value or {"bool": False, "fourcc": bytes(4), "bitarray": (0, ()), "null": None}[shape[0]]


def _chosen(parts, value):
    return next((tag, part, value[key]) for key, tag, part in _keyed(parts) if key in value)


def _fields(parts, value):
    return [(tag, part, value if key == "__parent" else value[key]) for key, tag, part in _keyed(parts)]


class Bits:
    """A bit-packed stream: a value's highest bits go first, into the unused low bits of each byte."""

    def __init__(self, offset=0):
        self.data = bytearray(1 if offset else 0)
        self.position = offset

    def write(self, value, bits):
        assert 0 <= value < 1 << bits, f"{value} does not fit {bits} bits"
        used = self.position % 8
        self.position += bits
        if used:
            taken = min(bits, 8 - used)
            bits -= taken
            self.data[-1] |= value >> bits << used
        if bits:
            whole, rest = divmod(bits, 8)
            self.data += ((value & (1 << bits) - 1) >> rest).to_bytes(whole)
            if rest:
                self.data.append(value & (1 << rest) - 1)

    def align(self):
        self.position = len(self.data) * 8

    def mask(self, length, positions):
        flags = sum(1 << position for position in positions)
        for start in range(0, length, 32):
            end, piece = min(start + 32, length), 0
            for first in range(start, end, 8):
                width = min(8, end - first)
                piece = piece << width | flags >> first & (1 << width) - 1
            self.write(piece, end - start)

    def value(self, shape, value):
        if shape[0] == "int":
            self.write(value - shape[1], shape[2])
            return
        match shape:
            case ("struct", parts):
                for _, part, field in _fields(parts, value):
                    self.value(part, field)
            case ("bool",):
                self.write(value, 1)
            case ("fourcc",):
                self.write(int.from_bytes(value), 32)
            case ("blob", length):
                self.value(length, len(value))
                self.data += value
                self.align()
            case ("bitarray", length):
                self.value(length, value[0])
                self.mask(*value)
            case ("optional", part):
                self.write(value is not None, 1)
                if value is not None:
                    self.value(part, value)
            case ("array", length, part):
                self.value(length, len(value))
                for item in value:
                    self.value(part, item)
            case ("choice", selector, parts):
                tag, part, chosen = _chosen(parts, value)
                self.value(selector, tag)
                self.value(part, chosen)


@cache
def varint(number):
    rest, data = abs(number) << 1 | (number < 0), bytearray()
    while rest > 127:
        data.append(rest & 127 | 128)
        rest >>= 7
    return bytes([*data, rest])


def versioned(shape, value):
    """The self-describing encoding, in which a byte before each value gives its kind."""
    if shape[0] == "int":
        return b"\x09" + varint(value)
    match shape:
        case ("array", _, part):
            return b"\0" + varint(len(value)) + b"".join(versioned(part, item) for item in value)
        case ("blob", _):
            return b"\2" + varint(len(value)) + value
        case ("choice", _, parts):
            tag, part, chosen = _chosen(parts, value)
            return b"\3" + varint(tag) + versioned(part, chosen)
        case ("optional", part):
            return b"\4\0" if value is None else b"\4\1" + versioned(part, value)
        case ("struct", parts):
            fields = [varint(tag) + versioned(part, field) for tag, part, field in _fields(parts, value)]
            return b"\5" + varint(len(fields)) + b"".join(fields)
        case ("bool",):
            return bytes([6, value])
        case ("fourcc",):
            return b"\7" + value
    raise ValueError(f"{shape[0]} has no such encoding")
