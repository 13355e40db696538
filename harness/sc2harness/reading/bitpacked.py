"""Compiles a bit-packed shape into a Python function that reads only the wanted fields.

A field takes the unread low bits of each byte in turn, and the first bits taken are its highest.
In the generated code `d` is the data. While the place within a byte is known when compiling, reads are
constant expressions that count from the byte `i`. After that they count from the bit `p`, and are looked up
among the eight possible ones. What a byte adds to a number comes from a table, which is quicker than shifts.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import repeat
from typing import Any, TypeAlias

from sc2harness.reading.schemas import Shape

Reader: TypeAlias = Callable[[bytes, int, int, int, Callable[[Any], None]], int]
"""Takes data, a byte index, loop, user id and a sink for the built value; returns the next unread byte."""

_SET_BITS = [[bit for bit in range(8) if byte >> bit & 1] for byte in range(256)]
_TABLES: dict[str, tuple[int, ...]] = {}
"""By their names in the generated code."""


def _byte(ahead: int) -> str:
    return f"d[i+{ahead}]" if ahead else "d[i]"


def _term(byte: int, offset: int, taken: int, shift: int) -> str:
    """Source for `taken` bits from `offset` of a byte, moved up by `shift`."""
    if taken == 8 and not shift:
        return _byte(byte)
    if (name := f"t{offset}_{taken}_{shift}") not in _TABLES:
        values = [value << shift for value in range(1 << taken)]
        _TABLES[name] = tuple(values[(whole >> offset) % len(values)] for whole in range(256))
    return f"{name}[{_byte(byte)}]"


def _expression(bits: int, offset: int) -> str:
    """Source that reads `bits` bits, starting `offset` bits into byte `i`."""
    terms = []
    byte, offset = divmod(offset, 8)
    while bits:
        taken = min(bits, 8 - offset)
        bits -= taken
        terms.append(_term(byte, offset, taken, bits))
        byte, offset = byte + 1, 0
    return "+".join(terms) or "0"


@cache
def int_readers(bits: int) -> tuple[Callable[[bytes, int], int], ...]:
    """For each bit offset, a function of the data and a byte index that reads `bits` bits."""
    sources = [f"lambda d, i: {_expression(bits, offset)}" for offset in range(8)]
    return tuple(eval(source, dict(_TABLES)) for source in sources)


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
            for bit in _SET_BITS[piece >> left & (1 << width) - 1]:
                found.append(first + bit)
    return tuple(found)


_shared = lru_cache(4096)(int)
"""One object for equal numbers. A set or a tuple then compares them without fetching them from memory."""


@lru_cache(512)
def read_tags(data: bytes, offset: int, count: int) -> tuple[int, ...]:
    """Numbers of 32 bits, from `offset` bits into the data. Players select the same units again and again."""
    return tuple(map(_shared, map(int_readers(32)[offset], repeat(data), range(0, 4 * count, 4))))


def forget_tags() -> None:
    """Call this after a stream. What is kept of it would lie scattered among the next game's objects."""
    read_tags.cache_clear()
    _shared.cache_clear()


class _Compiler:
    def __init__(self, offset: int) -> None:
        self.lines: list[str] = []
        self.names: dict[str, Any] = {"read_positions": read_positions, "read_tags": read_tags}
        self.in_bytes = True
        """Whether the generated code counts from `i`, and not from `p`."""
        self.ahead = offset
        """The bits that have been read beyond that."""
        self.depth = 1

    def emit(self, line: str) -> None:
        self.lines.append(" " * self.depth + line)

    @contextmanager
    def block(self, opening: str) -> Iterator[None]:
        self.emit(opening)
        self.depth += 1
        opened = len(self.lines)
        yield
        if len(self.lines) == opened:
            self.emit("pass")
        self.depth -= 1

    def fresh(self) -> str:
        name = f"v{len(self.names)}"
        self.names[name] = None
        return name

    def position(self) -> str:
        return f"{'(i<<3)' if self.in_bytes else 'p'}+{self.ahead}"

    def count_in_bits(self) -> None:
        if self.in_bytes or self.ahead:
            self.emit(f"p = {self.position()}")
        self.in_bytes, self.ahead = False, 0

    def reader(self, bits: int) -> str:
        """Source that looks up the function for an integer at the next bit."""
        self.count_in_bits()
        self.names[f"read{bits}"] = int_readers(bits)
        return f"read{bits}[p&7]"

    def integer(self, shape: Shape, into: str | None) -> None:
        _, low, bits = shape
        if into:
            value = _expression(bits, self.ahead) if self.in_bytes else f"{self.reader(bits)}(d, p>>3)"
            value = f"({value}){low:+}" if low else value
            name, _, divisor = into.partition("/")
            self.emit(f"{name} = ({value})/{divisor}" if divisor else f"{name} = {value}")
        self.ahead += bits

    def flag(self) -> str:
        """Source that tests the next bit."""
        if not self.in_bytes:
            self.count_in_bits()
        byte, bit = divmod(self.ahead, 8)
        self.ahead += 1
        return _term(byte, bit, 1, 0) if self.in_bytes else "d[p>>3]>>(p&7)&1"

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
                self.emit(f"i = ({self.position()}+7>>3)+{size}")
                self.emit(f"{into} = d[i-{size}:i]" if into else "")
                self.in_bytes, self.ahead = True, 0
            case ("bitarray", length):
                size = self.count(length)
                self.count_in_bits()
                self.emit((f"{into} = read_positions(d, p, {size}); " if into else "") + f"p += {size}")
            case ("optional", part):
                self.branches([(f"if {self.flag()}:", part, wanted), ("else:", ("null",), {})])
            case ("choice", selector, parts):
                chosen = self.count(selector)
                self.branches(
                    (f"{'elif' if number else 'if'} {chosen} == {tag}:", part, _below(wanted, name))
                    for number, (name, tag, part) in enumerate(parts)
                )
                self.emit("else: raise ValueError('a choice that the schema does not have')")
            case ("struct", parts):
                for name, _, part in parts:
                    self.value(part, wanted if name == "__parent" else _below(wanted, name))
            case ("array", length, part):
                self.array(self.count(length), part, wanted)
            case _:
                assert shape == ("null",), shape

    def branches(self, parts: Iterable[tuple[str, Shape, dict[str, str]]]) -> None:
        """Each part comes with the line that opens its branch."""
        start, ends = (self.in_bytes, self.ahead), []
        for opening, part, wanted in parts:
            self.in_bytes, self.ahead = start
            with self.block(opening):
                self.value(part, wanted)
                ends.append((len(self.lines), self.in_bytes, self.ahead, self.position()))
                self.emit("")
        # Each branch's last line brings it to where the code after them all counts from.
        least = min(ahead for _, _, ahead, _ in ends)
        self.in_bytes = all(in_bytes and (ahead - least) % 8 == 0 for _, in_bytes, ahead, _ in ends)
        self.ahead = least if self.in_bytes else 0
        for line, _, ahead, position in ends:
            if self.in_bytes:
                self.lines[line] += f"i += {(ahead - least) // 8}" if ahead > least else "pass"
            else:
                self.lines[line] += f"p = {position}" if position != "p+0" else "pass"

    def array(self, size: str, part: Shape, wanted: dict[str, str]) -> None:
        """Each wanted path below an array gives a list, with one entry per element."""
        self.count_in_bits()
        if part[0] == "int" and not wanted:
            self.emit(f"p += {size}*{part[2]}")
            return
        if part == ("int", 0, 32):
            self.emit(f"i = p>>3; p += {size}*32")
            self.emit(f"{wanted['']} = read_tags(d[i:p+7>>3], p&7, {size})")
            return
        items = {path: self.fresh() for path in wanted}
        for name in wanted.values():
            self.emit(f"{name} = []")
        with self.block(f"for _ in range({size}):"):
            for item in items.values():
                self.emit(f"{item} = None")
            self.value(part, items)
            for path, name in wanted.items():
                self.emit(f"{name}.append({items[path]})")
            self.count_in_bits()


def _below(wanted: dict[str, str], field: str) -> dict[str, str]:
    split = ((path.partition("."), name) for path, name in wanted.items())
    return {rest: name for (first, _, rest), name in split if first == field}


@cache
def compile_reader(
    shape: Shape, offset: int, build: Callable[..., Any] | None, paths: Sequence[str] = ()
) -> Reader:
    """A reader for a value that starts `offset` bits into a byte; without `build` it only skips.

    `build` gets the loop, the user id and the value at each dotted path, or None where it is absent.
    A path that ends in `/256` gives its number divided by that.
    """
    compiler = _Compiler(offset)
    variables, wanted = [compiler.fresh() for _ in paths], {}
    for variable, listed in zip(variables, paths, strict=True):
        path, slash, divisor = listed.partition("/")
        wanted[path] = variable + slash + divisor
    compiler.emit(" = ".join([*variables, "None"]))
    compiler.value(shape, wanted)
    if build:
        compiler.emit(f"keep(build({', '.join(['loop', 'user_id', *variables])}))")
    compiler.emit(
        f"return i+{compiler.ahead + 7 >> 3}" if compiler.in_bytes else f"return p+{compiler.ahead + 7}>>3"
    )
    scope = {**_TABLES, **compiler.names, "build": build}
    exec("\n".join(["def read(d, i, loop, user_id, keep):", *compiler.lines]), scope)
    reader: Reader = scope["read"]
    return reader
