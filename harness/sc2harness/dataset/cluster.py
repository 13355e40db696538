"""The same jobs on a Dask cluster. Each game travels with its bytes, so no disk need be shared.

Dask is an optional extra, so it is imported only when a cluster is used.
"""

import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import TypeVar

from sc2harness.dataset.executors import Executor, Failure
from sc2harness.errors import ConfigError, HarnessError
from sc2harness.reading import Source

T = TypeVar("T")

_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 60


class Cluster(Executor):
    """The workers of the Dask scheduler at `address`. Dask reruns the games of a worker that is lost."""

    def __init__(self, address: str, time_limit: float | None = None) -> None:
        from distributed import Client
        from distributed.comm.addressing import resolve_address

        from sc2harness.dataset.hosting import Hosting

        self._plugin = f"sc2harness-{uuid.uuid4().hex}"
        try:
            # A Client that fails on a malformed address also holds up the exit for a minute.
            resolve_address(address)
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ConfigError(f"no Dask scheduler answers at {address}: {error}") from error
        try:
            self._client.wait_for_workers(1, _FIRST_WORKER_SECONDS)
            self._client.register_plugin(Hosting(time_limit), name=self._plugin)
            # One more game per thread is on its way while the first runs.
            self.slots = 2 * sum(self._client.nthreads().values())
        except Exception as error:
            self.close()
            raise ConfigError(f"the Dask cluster at {address} cannot run games: {error}") from error

    def call(self, job: Callable[[Source], T], source: Source) -> T | Failure:
        from distributed import KilledWorker
        from distributed.comm.core import CommClosedError

        from sc2harness.dataset.hosting import Task

        task = Task(self._plugin, job, source.detached())
        try:
            future = self._client.submit(task, pure=False)
            result: T | Failure = future.result()
        except KilledWorker:
            return Failure("worker lost", "every Dask worker that was given this game died")
        except Exception as error:
            # Dask's error depends on what it was doing when the scheduler went away.
            if isinstance(error, CancelledError | CommClosedError) or self._client.status != "running":
                raise HarnessError("the Dask scheduler was lost, or it cancelled the run") from error
            raise HarnessError(f"the Dask cluster failed: {type(error).__name__}: {error}") from error
        return result

    def close(self) -> None:
        # The scheduler may be gone, and then there is nothing left to tidy.
        with suppress(Exception):
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._plugin)
        self._client.close()
