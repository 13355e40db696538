import gc
import sys
from itertools import count

import psutil
import pytest

from sc2harness._system import collector
from sc2harness.dataset import Failure, InProcess, Processes, require_games, run
from sc2harness.errors import ConfigError
from tests.support.corpus import SCRIPTED
from tests.support.jobs import act, announced, eventually, has_ended, sources


def results(executor, *names):
    with executor:
        return [result for _, result in run(act, sources(*names), executor)]


@pytest.fixture(scope="module")
def workers():
    with Processes(2) as executor:
        yield executor


@pytest.mark.parametrize("here", [True, False], ids=["here", "worker"])
def test_a_bad_game_or_a_failing_job_is_one_result(here, workers):
    done = run(act, sources("a", "load", "raise", "exit", "b"), InProcess() if here else workers)
    first, unreadable, raised, exited, last = (result for _, result in done)
    assert (first, last) == ("A", "B")
    assert unreadable.kind == "unreadable"
    assert "replay" in unreadable.reason
    assert not unreadable.reason.startswith("load")
    assert raised.kind == exited.kind == "error"
    assert raised.reason.startswith("unexpected KeyError: 'oops' (jobs.py, line ")
    assert gc.isenabled()


def test_a_worker_frees_a_games_cycles_before_the_next(workers):
    knots = [workers.call(act, source) for source in sources(*["knot"] * 5)]
    assert knots == [1] * 5


def test_sweeps_freeze_ever_more_rarely(monkeypatch):
    """Or an emulator that holds on to its last game would leak every game."""
    sweeps, frozen_at, filled_at = [], [], []
    monkeypatch.setattr(collector, "_sweeps", count(1))
    monkeypatch.setattr(gc, "collect", lambda: sweeps.append(None))
    monkeypatch.setattr(gc, "freeze", lambda: frozen_at.append(len(sweeps)))
    monkeypatch.setattr(collector, "_fill_gaps", lambda: filled_at.append(len(sweeps)))
    for _ in range(100):
        collector.sweep()
    assert (len(sweeps), frozen_at, filled_at) == (100, [1, 2, 4, 8, 16, 32, 64], [4, 8, 16, 32, 64])


def test_filling_the_gaps_again_takes_no_more_memory(monkeypatch):
    monkeypatch.setattr(collector, "_fillers", [])
    before = sys.getallocatedblocks()
    collector._fill_gaps()
    once = sys.getallocatedblocks() - before
    collector._fill_gaps()
    assert once > 100_000
    assert sys.getallocatedblocks() - before < 1.1 * once


def test_results_keep_the_input_order_and_are_announced_as_they_finish(tmp_path, workers):
    names = [f"await {tmp_path / 'go'}", "b", "c"]
    finished = []

    def on_done(source, result):
        finished.append(source.name)
        if len(finished) == 2:
            (tmp_path / "go").touch()

    assert [source.name for source, _ in run(act, sources(*names), workers, on_done)] == names
    assert finished[-1] == names[0]


def test_input_is_taken_only_as_results_are(workers):
    many = iter(sources(*map(str, range(1000))))
    assert next(run(act, many, workers))[1] == "0"
    assert len(list(many)) > 900


@pytest.mark.heavy
def test_a_worker_that_dies_costs_only_its_own_game():
    found = results(Processes(2), "a", "die", "b", "unpicklable", "c")
    assert [getattr(result, "kind", result) for result in found] == ["A", "worker lost", "B", "error", "C"]


@pytest.mark.heavy
def test_a_worker_that_dies_between_games_costs_none():
    with Processes(1) as executor:
        pid = executor.call(act, *sources("pid"))
        psutil.Process(pid).kill()
        eventually(lambda: has_ended(pid))
        assert executor.call(act, *sources("a")) == "A"


@pytest.mark.heavy
def test_the_time_limit_ends_the_job_and_what_it_started(tmp_path):
    hung, after = results(Processes(1, time_limit=3), f"hang {tmp_path / 'pid'}", "a")
    assert hung == Failure("time limit", "it passed the time limit of 3 s")
    assert after == "A"
    assert eventually(lambda: has_ended(announced(tmp_path / "pid")))


@pytest.mark.heavy
def test_leaving_early_ends_the_running_jobs(tmp_path):
    with Processes(2) as executor:
        stream = run(act, sources("a", f"hang {tmp_path / 'pid'}"), executor)
        assert next(stream)[1] == "A"
        child = announced(tmp_path / "pid")
    assert eventually(lambda: has_ended(child))


def test_every_path_must_hold_a_game(tmp_path):
    with pytest.raises(ConfigError, match="no games found in"):
        require_games([SCRIPTED, tmp_path])
    assert len(require_games([SCRIPTED, SCRIPTED / "protoss-zerg.SC2Replay"])) == len(
        require_games([SCRIPTED])
    )
