"""The same jobs on a Dask cluster. Each game travels with its bytes, so no disk need be shared.

A Dask task cannot be stopped, so each Dask worker hands its games to worker processes of its own. That
also gives a cluster the time limit, and the use of every thread's core.
"""

import multiprocessing
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any, TypeVar

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.comm.addressing import resolve_address

from sc2harness.dataset import fingerprints
from sc2harness.dataset.executors import Executor, Failure
from sc2harness.dataset.processes import Processes
from sc2harness.errors import ConfigError, HarnessError
from sc2harness.reading import Source

T = TypeVar("T")

_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 60


class _Hosting(WorkerPlugin):
    """Lives on every Dask worker, late joiners included, for the length of one run."""

    def __init__(self, time_limit: float | None) -> None:
        self.time_limit = time_limit
        self.version = fingerprints.of_harness()

    def setup(self, worker: Any) -> None:
        if (theirs := fingerprints.of_harness()) != self.version:
            raise ConfigError(f"a worker has sc2harness {theirs}, and this is {self.version}")
        # A daemon may not have children, lest they outlive it. Ours end with their parent.
        multiprocessing.current_process().daemon = False
        self.processes = Processes(worker.state.nthreads, self.time_limit)

    def teardown(self, worker: Any) -> None:
        if hasattr(self, "processes"):
            self.processes.close()


def _call_on_worker(plugin: str, job: Callable[[Source], T], source: Source) -> T | Failure:
    hosting = get_worker().plugins[plugin]
    assert isinstance(hosting, _Hosting)
    return hosting.processes.call(job, source)


class Cluster(Executor):
    """The workers of the Dask scheduler at `address`. Dask reruns the games of a worker that is lost."""

    def __init__(self, address: str, time_limit: float | None = None) -> None:
        self._plugin = f"sc2harness-{uuid.uuid4().hex}"
        try:
            # A Client that fails on a malformed address also holds up the exit for a minute.
            resolve_address(address)
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ConfigError(f"no Dask scheduler answers at {address}: {error}") from error
        try:
            self._client.wait_for_workers(1, _FIRST_WORKER_SECONDS)
            self._client.register_plugin(_Hosting(time_limit), name=self._plugin)
            # One more game per thread is on its way while the first runs.
            self.slots = 2 * sum(self._client.nthreads().values())
        except Exception as error:
            self.close()
            raise ConfigError(f"the Dask cluster at {address} cannot run games: {error}") from error

    def call(self, job: Callable[[Source], T], source: Source) -> T | Failure:
        task = _Task(self._plugin, job, source.detached())
        try:
            future = self._client.submit(task, pure=False)
            result: T | Failure = future.result()
        except KilledWorker:
            return Failure("worker lost", "every Dask worker that was given this game died")
        except CancelledError as error:
            raise HarnessError("the Dask scheduler was lost, or it cancelled the run") from error
        except Exception as error:
            raise HarnessError(f"the Dask cluster failed: {type(error).__name__}: {error}") from error
        return result

    def close(self) -> None:
        # The scheduler may be gone, and then there is nothing left to tidy.
        with suppress(Exception):
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._plugin)
        self._client.close()


class _Task:
    """Opaque to Dask, which would otherwise take the arguments apart in search of futures."""

    def __init__(self, plugin: str, job: Callable[[Source], object], source: Source) -> None:
        self.arguments = plugin, job, source

    def __call__(self) -> Any:
        return _call_on_worker(*self.arguments)
