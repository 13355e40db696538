"""What runs on a Dask worker.

A Dask task cannot be stopped, so each Dask worker hands its games to worker processes of its own. That
also gives a cluster the time limit, and the use of every thread's core.
"""

import multiprocessing
from collections.abc import Callable
from typing import Any

from distributed import WorkerPlugin, get_worker

from sc2harness.dataset import fingerprints
from sc2harness.dataset.processes import Processes
from sc2harness.errors import ConfigError
from sc2harness.reading import Source


class Hosting(WorkerPlugin):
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


class Task:
    """Opaque to Dask, which would otherwise take the arguments apart in search of futures."""

    def __init__(self, plugin: str, job: Callable[[Source], object], source: Source) -> None:
        self.plugin, self.job, self.source = plugin, job, source

    def __call__(self) -> Any:
        hosting = get_worker().plugins[self.plugin]
        assert isinstance(hosting, Hosting)
        return hosting.processes.call(self.job, self.source)
