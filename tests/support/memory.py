"""A bound on the memory that a part of a test may take."""

import tracemalloc
from contextlib import contextmanager


@contextmanager
def memory_below(limit):
    tracemalloc.start()
    try:
        yield
        peak = tracemalloc.get_traced_memory()[1]
        assert peak < limit, f"{peak:,} bytes were in use, of {limit:,} allowed"
    finally:
        tracemalloc.stop()
