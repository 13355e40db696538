"""Results in input order, from jobs that finish in any order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from pathlib import Path
from typing import TypeVar

from sc2harness.dataset.executors import Executor, Failure
from sc2harness.errors import ConfigError
from sc2harness.reading import Source, find_games

T = TypeVar("T")

_HELD_PER_SLOT = 32
"""Bounds the finished results that wait in memory behind one slow game."""

_WAKE_SECONDS = 0.25
"""On Windows, Ctrl-C does not interrupt a wait."""


def require_games(paths: Sequence[Path]) -> list[Source]:
    """`find_games`, but a path without any game raises ConfigError, so that none passes by being empty."""
    sources = find_games(paths)
    names = {source.name for source in sources}
    for path in paths:
        inside = os.path.join(path, "")  # noqa: PTH118 - a Path drops the last separator
        named = str(path) in names or any(name.startswith(inside) for name in names)
        # Its games may be listed under another path that leads to them.
        if not named and not find_games([path]):
            raise ConfigError(f"no games found in {path}: looked for replays, SC2EGSet JSON and zips")
    return sources


def run(
    job: Callable[[Source], T],
    sources: Iterable[Source],
    executor: Executor,
    on_done: Callable[[Source, T | Failure], object] = lambda source, result: None,
) -> Iterator[tuple[Source, T | Failure]]:
    """Each source with `job(source)`, or with the Failure that came of it, in input order.

    The job and its result must be picklable: a module's function, or a `functools.partial` of one.
    `on_done` is called in the caller's thread as each game finishes, in whatever order.
    """
    if not executor.slots:
        for source in sources:
            result = executor.call(job, source)
            on_done(source, result)
            yield source, result
        return

    waiting = iter(sources)
    in_order: deque[tuple[Source, Future[T | Failure]]] = deque()
    running: dict[Future[T | Failure], Source] = {}
    threads = ThreadPoolExecutor(executor.slots)
    try:
        while True:
            # Twice the slots, so that a worker has its next game while the caller is busy.
            room = min(2 * executor.slots - len(running), _HELD_PER_SLOT * executor.slots - len(in_order))
            for source in islice(waiting, room):
                future = threads.submit(executor.call, job, source)
                running[future] = source
                in_order.append((source, future))
            if not in_order:
                return
            head_is_ready = in_order[0][1] not in running
            for future in wait(running, 0 if head_is_ready else _WAKE_SECONDS, FIRST_COMPLETED).done:
                on_done(running.pop(future), future.result())
            if head_is_ready:
                source, future = in_order.popleft()
                yield source, future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
