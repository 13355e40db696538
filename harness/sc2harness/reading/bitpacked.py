"""Compiles a bit-packed shape into a Python function that reads only the wanted fields.

A field takes the unread low bits of each byte in turn, and the first bits taken are its highest.
In the generated code `d` is the data and `p` the position in bits. Where `p % 8` is known when
compiling, a read is a constant expression; elsewhere it is looked up among the eight possible ones.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeAlias

from sc2harness.reading.schemas import Shape

Reader: TypeAlias = Callable[[bytes, int, int, int, Callable[[Any], None]], int]
"""Takes data, bit position, loop, user id and a sink for the built value; returns the next bit position."""


def _expression(bits: int, offset: int) -> str:
    """Source that reads `bits` bits, starting `offset` bits into byte `i`."""
    terms, byte = [], 0
    while bits:
        taken = min(bits, 8 - offset)
        bits -= taken
        term = f"d[i+{byte}]" if byte else "d[i]"
        if offset:
            term = f"({term}>>{offset})"
        if offset + taken < 8:
            term = f"({term}&{(1 << taken) - 1})"
        terms.append(f"{term}<<{bits}" if bits else term)
        byte, offset = byte + 1, 0
    return "|".join(terms) or "0"


@cache
def int_readers(bits: int) -> tuple[Callable[[bytes, int], int], ...]:
    """For each bit offset, a function of the data and a byte index that reads `bits` bits."""
    return tuple(eval(f"lambda d, i: {_expression(bits, offset)}") for offset in range(8))


def read_positions(data: bytes, position: int, length: int) -> tuple[int, ...]:
    """The set positions of a bit mask.

    The game writes pieces of 32 bits. In a piece the top 8 bits are the first 8 positions, lowest
    bit first, and a short remainder comes last.
    """
    found: list[int] = []
    for start in range(0, length, 32):
        left = min(32, length - start)
        piece = int_readers(left)[position & 7](data, position + start >> 3)
        for first in range(start, start + left, 8):
            width = min(8, left)
            left -= width
            byte = piece >> left
            found += [first + bit for bit in range(width) if byte >> bit & 1]
    return tuple(found)


class _Compiler:
    def __init__(self, offset: int) -> None:
        self.lines: list[str] = []
        self.names: dict[str, Any] = {"read_positions": read_positions}
        self.offset: int | None = offset
        self.depth = 1

    def emit(self, line: str) -> None:
        self.lines.append(" " * self.depth + line)

    @contextmanager
    def block(self, opening: str) -> Iterator[None]:
        self.emit(opening)
        self.depth += 1
        self.emit("pass")
        yield
        self.depth -= 1

    def fresh(self) -> str:
        name = f"v{len(self.names)}"
        self.names[name] = None
        return name

    def integer(self, shape: Shape, into: str | None) -> None:
        _, low, bits = shape
        if into:
            if self.offset is not None:
                self.emit("i = p>>3")
                value = _expression(bits, self.offset)
            elif bits == 1:
                value = "d[p>>3]>>(p&7)&1"
            else:
                self.names[f"read{bits}"] = int_readers(bits)
                value = f"read{bits}[p&7](d, p>>3)"
            self.emit(f"{into} = ({value}){low:+}" if low else f"{into} = {value}")
        self.emit(f"p += {bits}")
        if self.offset is not None:
            self.offset = (self.offset + bits) % 8

    def count(self, shape: Shape) -> str:
        name = self.fresh()
        self.integer(shape, name)
        return name

    def value(self, shape: Shape, wanted: dict[str, str]) -> None:
        """Read one value. `wanted` maps paths below it to variables; the empty path is the value itself."""
        into = wanted.get("")
        match shape:
            case ("int", *_):
                self.integer(shape, into)
            case ("bool",):
                self.integer(("int", 0, 1), into)
            case ("fourcc",):
                self.integer(("int", 0, 32), into)
            case ("blob", length):
                size = self.count(length)
                self.emit(f"i = p+7>>3; p = i+{size}<<3" + (f"; {into} = d[i:p>>3]" if into else ""))
                self.offset = 0
            case ("bitarray", length):
                size = self.count(length)
                self.emit((f"{into} = read_positions(d, p, {size}); " if into else "") + f"p += {size}")
                self.offset = None
            case ("optional", part):
                self.branches(("int", 0, 1), [(0, ("null",), {}), (1, part, wanted)])
            case ("choice", selector, parts):
                self.branches(selector, [(tag, part, _below(wanted, name)) for name, tag, part in parts])
            case ("struct", parts):
                for name, _, part in parts:
                    self.value(part, wanted if name == "__parent" else _below(wanted, name))
            case ("array", length, part):
                self.array(self.count(length), part, wanted)
            case _:
                assert shape == ("null",), shape

    def branches(self, selector: Shape, parts: list[tuple[int, Shape, dict[str, str]]]) -> None:
        chosen, start, ends = self.count(selector), self.offset, set()
        for number, (tag, part, wanted) in enumerate(parts):
            self.offset = start
            with self.block(f"{'elif' if number else 'if'} {chosen} == {tag}:"):
                self.value(part, wanted)
            ends.add(self.offset)
        self.emit("else: raise ValueError('a choice that the schema does not have')")
        self.offset = ends.pop() if len(ends) == 1 else None

    def array(self, size: str, part: Shape, wanted: dict[str, str]) -> None:
        """Each wanted path below an array gives a list, with one entry per element."""
        if part[0] == "int" and not wanted:
            self.emit(f"p += {size}*{part[2]}")
            self.offset = None
            return
        items = {path: self.fresh() for path in wanted}
        for name in wanted.values():
            self.emit(f"{name} = []")
        self.offset = None
        with self.block(f"for _ in range({size}):"):
            for item in items.values():
                self.emit(f"{item} = None")
            self.value(part, items)
            for path, name in wanted.items():
                self.emit(f"{name}.append({items[path]})")
        self.offset = None


def _below(wanted: dict[str, str], field: str) -> dict[str, str]:
    split = ((path.partition("."), name) for path, name in wanted.items())
    return {rest: name for (first, _, rest), name in split if first == field}


@cache
def compile_reader(
    shape: Shape, offset: int, build: Callable[..., Any] | None, paths: Sequence[str] = ()
) -> Reader:
    """A reader for a value that starts `offset` bits into a byte; without `build` it only skips.

    `build` gets the loop, the user id and the value at each dotted path, or None where it is absent.
    """
    compiler = _Compiler(offset)
    wanted = {path: compiler.fresh() for path in paths}
    compiler.emit(" = ".join([*wanted.values(), "None"]))
    compiler.value(shape, wanted)
    if build:
        compiler.emit(f"keep(build({', '.join(['loop', 'user_id', *wanted.values()])}))")
    scope = {**compiler.names, "build": build}
    exec("\n".join(["def read(d, p, loop, user_id, keep):", *compiler.lines, " return p"]), scope)
    reader: Reader = scope["read"]
    return reader
