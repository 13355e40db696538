"""Keeps the cyclic garbage collector out of a game, and runs it between games."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count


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


def sweep() -> None:
    """For a process of our own, between games. The next game's objects then lie closer together.

    A full collection also empties Python's spare lists, which would pin scraps of the last game's memory.
    It is quick once the modules and tables are frozen. That is done ever more rarely, because a frozen
    cycle is never freed.
    """
    gc.collect()
    if next(_sweeps).bit_count() == 1:
        gc.freeze()
