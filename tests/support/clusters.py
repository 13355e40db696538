"""A Dask cluster on this machine alone, whose scheduler runs in the test's own process."""

import pytest


def local_cluster(workers=1, **environment):
    return pytest.importorskip("distributed").LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        env=environment,
    )
