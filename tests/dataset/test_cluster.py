"""A lost scheduler is named whenever it is lost, and no other fault is put down to it."""

import pytest

from sc2harness.dataset.cluster import Cluster
from sc2harness.errors import HarnessError
from tests.support.clusters import local_cluster
from tests.support.jobs import act, sources

pytestmark = pytest.mark.heavy

(GAME,) = sources("a")


@pytest.fixture(scope="module")
def scheduler():
    with local_cluster() as cluster:
        yield cluster.scheduler


def hang_up(comm, **_):
    comm.abort()


def run_out_of_files(**_):
    raise OSError("Too many open files")


@pytest.mark.parametrize(
    ("fault", "message"),
    [(hang_up, "scheduler was lost"), (run_out_of_files, "cluster failed: OSError: Too many open files")],
)
def test_a_fault_while_a_result_is_fetched(scheduler, monkeypatch, fault, message):
    monkeypatch.setitem(scheduler.handlers, "gather", fault)
    with Cluster(scheduler.address) as executor, pytest.raises(HarnessError, match=message):
        executor.call(act, GAME)


def test_a_game_that_is_sent_after_dask_gave_up_on_the_scheduler(scheduler):
    with Cluster(scheduler.address) as executor:
        assert executor.call(act, GAME) == "A"
        # Dask does this itself when it cannot connect again, but only after ten seconds.
        executor._client.close()
        with pytest.raises(HarnessError, match="scheduler was lost"):
            executor.call(act, GAME)
