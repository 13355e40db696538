"""Keeps the cyclic garbage collector out of a game, and runs it between games."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, repeat


@contextmanager
def collector_paused() -> Iterator[None]:
    """A game is a great many small objects without cycles, and passes over them can double the time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


_sweeps = count(1)
_fillers: list[object] = []

_WORTH_FILLING = 4
"""After so many games more are likely to follow. Two of them win back the time that filling takes."""
_FILLER_FLOATS = 48_000
_FILLER_BYTES = {8: 16_000, 24: 64_000, 40: 16_000, 56: 16_000}
"""How many of each length. With the floats they are of the five sizes that events have, and take 10 MB."""


def _fill_gaps() -> None:
    """Tables and readers are made in the middle of a game, and so lie among gaps once that game is gone.

    Python uses up such gaps first, in no order. A game whose events are strewn over them takes 4% longer.
    """
    _fillers.clear()
    _fillers.extend(map(float, range(_FILLER_FLOATS)))
    for length, number in _FILLER_BYTES.items():
        _fillers.extend(map(bytes, repeat(length, number)))


def sweep() -> None:
    """For a process of our own, between games. The next game's objects then lie closer together.

    A full collection also empties Python's spare lists, which would pin scraps of the last game's memory.
    It is quick once the modules and tables are frozen. That is done ever more rarely, because a frozen
    cycle is never freed.
    """
    gc.collect()
    if (games := next(_sweeps)).bit_count() == 1:
        if games >= _WORTH_FILLING:
            _fill_gaps()
        gc.freeze()
