"""Results in input order, from jobs that finish in any order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from sc2harness.dataset.executors import Executor, Failure
from sc2harness.errors import ConfigError
from sc2harness.reading import Source
from sc2harness.reading.finding import Search

K = TypeVar("K")
T = TypeVar("T")

_HELD_PER_SLOT = 32
"""Bounds the finished results that wait in memory behind one slow game."""

_WAKE_SECONDS = 0.25
"""On Windows, Ctrl-C does not interrupt a wait."""


def require_games(paths: Sequence[Path]) -> list[Source]:
    """`find_games`, but a path without any game raises ConfigError, so that none passes by being empty."""
    return searched(paths).games


def searched(paths: Sequence[Path]) -> Search:
    search = Search(paths)
    if search.empty:
        raise ConfigError(
            f"no games found in {search.empty[0]}: looked for replays, SC2EGSet JSON and archives"
        )
    return search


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
    return in_order(partial(executor.call, job), sources, executor.slots, on_done)


def in_order(
    call: Callable[[K], T], items: Iterable[K], slots: int, on_done: Callable[[K, T], object]
) -> Iterator[tuple[K, T]]:
    """`run` for any blocking call, on `slots` threads; with none, on the caller's."""
    if not slots:
        for item in items:
            result = call(item)
            on_done(item, result)
            yield item, result
        return

    waiting = iter(items)
    held: deque[tuple[K, Future[T]]] = deque()
    running: dict[Future[T], K] = {}
    threads = ThreadPoolExecutor(slots)
    try:
        while True:
            # Twice the slots, so that a worker has its next game while the caller is busy.
            for item in islice(waiting, min(2 * slots - len(running), _HELD_PER_SLOT * slots - len(held))):
                future = threads.submit(call, item)
                running[future] = item
                held.append((item, future))
            if not held:
                return
            head_is_ready = held[0][1] not in running
            for future in wait(running, 0 if head_is_ready else _WAKE_SECONDS, FIRST_COMPLETED).done:
                on_done(running.pop(future), future.result())
            if head_is_ready:
                item, future = held.popleft()
                yield item, future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
