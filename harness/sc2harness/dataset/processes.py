"""Worker processes on this machine, with a time limit for each game.

Each worker is a standard process pool of one. Workers of a larger pool share queues and locks, so one
that is killed at the wrong moment takes the others' games with it.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from typing import TypeVar

import psutil

from sc2harness._system.collector import collector_paused, sweep
from sc2harness._system.process_tree import kill_tree
from sc2harness.dataset.executors import Executor, Failure, attempt
from sc2harness.errors import HarnessError
from sc2harness.reading import Source

T = TypeVar("T")

_STARTS = 3
_LOST = Failure("worker lost", "its worker process died: it crashed, or was killed, perhaps for memory")


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        kill_tree(psutil.Process())


@contextmanager
def _holding_back_ctrl_c() -> Iterator[None]:
    """A process started meanwhile does not see Ctrl-C while it imports. Windows has no such mask."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Standard output is for results, so what a job prints goes to standard error.
    sys.stdout = sys.stderr
    with suppress(OSError):
        os.dup2(2, 1)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _attempt_and_sweep(job: Callable[[Source], T], source: Source) -> T | Failure:
    # The pause outlasts that of `attempt`, or Python would collect by itself just before the sweep.
    with collector_paused():
        result = attempt(job, source)
        sweep()
    return result


class _Worker:
    def __init__(self) -> None:
        self.pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare_worker)
        try:
            with _holding_back_ctrl_c():
                pid = self.pool.submit(os.getpid)
            self.process = psutil.Process(pid.result())
        except BaseException:
            self.pool.shutdown()
            raise

    def responds(self) -> bool:
        try:
            self.pool.submit(os.getpid).result()
        except BrokenProcessPool:
            return False
        return True

    def kill(self) -> None:
        kill_tree(self.process)
        self.pool.shutdown()


def _started_worker() -> _Worker:
    """One that is killed while it starts, perhaps for memory, has cost no game and is replaced."""
    for _ in range(_STARTS):
        with suppress(BrokenProcessPool, psutil.Error, OSError):
            return _Worker()
    raise HarnessError(
        f"a worker process did not start in {_STARTS} tries; memory may be short, and a script that runs "
        "games in parallel must do so under `if __name__ == '__main__':`"
    )


class Processes(Executor):
    """Up to `jobs` workers (default: one per core), started as needed. `time_limit` is in seconds."""

    def __init__(self, jobs: int | None = None, time_limit: float | None = None) -> None:
        self.slots = jobs or usable_cores()
        self._time_limit = time_limit
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False

    def call(self, job: Callable[[Source], T], source: Source) -> T | Failure:
        worker = self._take()
        reusable = False
        try:
            future = worker.pool.submit(_attempt_and_sweep, job, source)
            if not wait([future], self._time_limit).done:
                return Failure("time limit", f"it passed the time limit of {self._time_limit:g} s")
            result = future.result()
            reusable = True
            return result
        except BrokenProcessPool:
            return _LOST
        except Exception as error:  # The job or its result could not be pickled.
            return Failure.of(error)
        finally:
            with self._lock:
                self._busy.discard(worker)
                reusable = reusable and not self._closed
                if reusable:
                    self._idle.append(worker)
            if not reusable:
                worker.kill()

    def _take(self) -> _Worker:
        with self._lock:
            worker = self._idle.pop() if self._idle else None
        # A worker that died between two games is no fault of the next one.
        if worker and not worker.responds():
            worker.kill()
            worker = None
        worker = worker or _started_worker()
        with self._lock:
            if not self._closed:
                self._busy.add(worker)
                return worker
        worker.kill()
        raise HarnessError("the executor is closed")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            idle, self._idle = self._idle, []
            busy = list(self._busy)
        for worker in busy:
            kill_tree(worker.process)
        for worker in idle:
            worker.kill()
