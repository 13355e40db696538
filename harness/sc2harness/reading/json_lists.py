"""Where each game lies in a JSON array or in JSON Lines, however it is spaced. One game is held at a time."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO

import msgspec

from sc2harness.errors import DamagedError, TooLargeError
from sc2harness.reading import limits
from sc2harness.reading.packing import Span

_FIRST_READ = 4096
_LONGEST_TOKEN = 64
_BETWEEN_GAMES = b"[], \t\r\n"
_OPENING = re.compile(rb'\{\s*"\w+"')


def listed_games(name: str, file: IO[bytes]) -> Iterator[tuple[str, Span]]:
    """Each game with the number of its first line: `3`, and `3(2)` for the second game on that line."""
    offset = len(codecs.BOM_UTF8) if file.read(3) == codecs.BOM_UTF8 else 0
    line, open_arrays, games, size = 1, 0, 0, _FIRST_READ
    on_line: Counter[int] = Counter()
    file.seek(offset)
    while ahead := file.read(_FIRST_READ):
        if text := ahead[: len(ahead) - len(ahead.lstrip(_BETWEEN_GAMES))]:
            open_arrays += text.count(b"[") - text.count(b"]")
        else:
            if (games := games + 1) > limits.MAX_ARRAY_GAMES:
                raise TooLargeError(name, f"a JSON file may list {limits.MAX_ARRAY_GAMES:,} games at most")
            text = _game_at(name, file, offset, size)
            size = len(text) + _FIRST_READ
            on_line[line] += 1
            yield f"{line}({on_line[line]})" if on_line[line] > 1 else str(line), Span(offset, len(text))
        line += text.count(b"\n")
        offset = file.seek(offset + len(text))
    if open_arrays:
        raise DamagedError(name, "the JSON array is cut short, so games may be missing")


def _game_at(name: str, file: IO[bytes], offset: int, size: int) -> bytes:
    """The JSON value at `offset`. A damaged one reaches to where another game opens like it."""
    while True:
        file.seek(offset)
        text = file.read(size)
        is_last = len(text) < size
        try:
            msgspec.json.decode(text, type=msgspec.Raw)
            fault = "" if is_last else "more may follow"
        except (msgspec.DecodeError, RecursionError) as error:
            fault = str(error)
        # msgspec has no call for the end of a value, but names the first byte after it.
        if after := re.search(r"trailing characters \(byte (\d+)\)", fault):
            return text[: int(after[1]) - 1].rstrip()
        at = re.search(r"\(byte (\d+)\)", fault)
        if fault and (is_last or (at and int(at[1]) < size - _LONGEST_TOKEN)):
            opening = _OPENING.match(text)
            if (following := text.find(opening[0] if opening else b"\n{", 1)) > 0:
                return text[:following].rstrip(b", \t\r\n")
        if is_last:
            return text.rstrip().removesuffix(b"]").rstrip()
        if size > limits.MAX_GAME_BYTES:
            raise TooLargeError(name, f"a game may be {limits.MAX_GAME_BYTES // limits.MEGABYTE} MB at most")
        size = min(2 * size, limits.MAX_GAME_BYTES + 1)
