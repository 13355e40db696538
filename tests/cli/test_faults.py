"""What goes wrong around a run gives one plain line, on Windows too."""

import errno
import io
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest
from typer.testing import CliRunner

from sc2harness._system import process_tree
from sc2harness._system.files import write_whole
from sc2harness.cli import app, main
from sc2harness.dataset import Processes, require_games
from sc2harness.reading import finding
from tests.cli.test_as_a_process import PVT, PVZ, ROOT, STALLING, finish, posix_only, start
from tests.support.corpus import SCRIPTED
from tests.support.jobs import act, announced, eventually, has_ended, sources

# Holds up the first Python that imports the module, until the file that it makes is gone.
SLOW_START = """
import os, sys, time
class Slow:
    def find_spec(self, name, *_):
        if name == {module!r} and {condition} and not os.path.exists({pid!r} + ".once"):
            with open({pid!r} + ".draft", "w") as file:
                file.write(str(os.getpid()))
            open({pid!r} + ".once", "w").close()
            os.replace({pid!r} + ".draft", {pid!r})
            while os.path.exists({pid!r}):
                time.sleep(0.01)
sys.meta_path.insert(0, Slow())
"""
IN_WORKER = "'--multiprocessing-fork' in sys.orig_argv"


@pytest.fixture
def slow_start(tmp_path, monkeypatch):
    def hold_up(module, condition="True"):
        code = SLOW_START.format(module=module, condition=condition, pid=str(tmp_path / "pid"))
        (tmp_path / "sitecustomize.py").write_text(code)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
        return tmp_path / "pid"

    return hold_up


@pytest.mark.heavy
def test_a_worker_that_is_killed_while_it_starts_is_replaced(slow_start):
    pid = slow_start("psutil", IN_WORKER)
    process = start("validate", PVT, "--jobs", 1)
    psutil.Process(announced(pid)).kill()
    status, out, _ = finish(process)
    assert (status, "1 passed" in out) == (0, True)


@posix_only
@pytest.mark.heavy
@pytest.mark.parametrize(("module", "condition"), [("typer", "True"), ("psutil", IN_WORKER)])
def test_ctrl_c_during_start_up(slow_start, module, condition):
    pid = slow_start(module, condition)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = start("validate", PVT, "--jobs", 1)
    signal.signal(signal.SIGINT, before)
    # A terminal sends it to the workers too.
    for target in {process.pid, announced(pid)}:
        os.kill(target, signal.SIGINT)
    pid.unlink()
    status, _, err = finish(process)
    assert (status, len(err.splitlines()), "interrupted" in err) == (130, 1, True)


def test_a_scheduler_without_dask_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = CliRunner().invoke(app, ["validate", str(PVZ), "--scheduler", "tcp://127.0.0.1:1"])
    assert "--scheduler needs the extra `dask`" in str(result.exception) + result.output


@pytest.mark.heavy
def test_a_lost_scheduler_is_one_line(tmp_path):
    pytest.importorskip("distributed")
    dask, known = [sys.executable, "-m", "dask"], ["--scheduler-file", tmp_path / "scheduler.json"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    quiet = {
        "stderr": subprocess.DEVNULL,
        "cwd": ROOT,
        "env": os.environ | {"STALLED": str(tmp_path / "pid")},
    }
    scheduler = psutil.Popen([*dask, "scheduler", "--port", "0", *local, *known], **quiet)
    worker = psutil.Popen([*dask, "worker", "--no-nanny", "--nthreads", "1", *local, *known], **quiet)
    try:
        address = eventually(lambda: known[1].exists() and known[1].read_text().partition("tcp://")[2])
        process = start(*STALLING, "--scheduler", address.partition('"')[0])
        announced(tmp_path / "pid")
        scheduler.kill()
        status, _, err = finish(process)
    finally:
        for member in (scheduler, worker):
            process_tree.kill_tree(member)
            member.wait()
    assert (status, len(err.splitlines()), "scheduler was lost" in err) == (1, 1, True)


def test_a_full_temporary_folder_is_named(monkeypatch):
    class Full(io.BytesIO):
        def flush(self):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", Full)
    result = CliRunner().invoke(app, ["validate", str(PVT), "--jobs", "0"])
    assert (result.exit_code, "the temporary folder" in result.stderr, "TMPDIR" in result.stderr) == (
        2,
        True,
        True,
    )


def test_each_path_is_searched_once_however_many_there_are(monkeypatch):
    searches = []
    monkeypatch.setattr(finding, "matching", lambda path: searches.append(path) or [str(path)])
    paths = [SCRIPTED, SCRIPTED / ".." / "scripted", PVZ]
    assert len(require_games(paths)) == 3
    assert searches == paths


def test_files_without_a_game_are_counted_in_one_line(tmp_path):
    for name in ("a.log", "b.png"):
        (tmp_path / name).touch()
    (tmp_path / PVT.name).write_bytes(PVT.read_bytes())
    result = CliRunner().invoke(app, ["info", str(tmp_path), "--jobs", "0"])
    assert result.stderr == f"sc2harness: passed over 2 files that hold no game: {tmp_path / 'a.log'}, ...\n"


def test_a_pattern_as_windows_passes_it():
    result = CliRunner().invoke(app, ["validate", str(SCRIPTED / "*.SC2Replay"), "--jobs", "0"])
    assert (result.exit_code, "2 games: 2 passed" in result.stdout) == (0, True)


@pytest.mark.parametrize("failing", ["write", "flush"])
def test_a_closed_pipe_as_windows_reports_it(tmp_path, monkeypatch, capsys, failing):
    def closed(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    with (tmp_path / "out").open("w") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", type("Pipe", (io.StringIO,), {failing: closed, "fileno": file.fileno})())
        patch.setattr(sys, "argv", ["sc2harness", "validate", str(PVT), "--jobs", "0"])
        with pytest.raises(SystemExit) as caught:
            main()
    assert (caught.value.code, capsys.readouterr().err) == (141, "")


def test_a_file_that_windows_holds_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(errno.EACCES, "Access is denied")] * 2, Path.replace

    def held(draft, path):
        if refusals:
            raise refusals.pop()
        return replace(draft, path)

    waits = []
    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr("time.sleep", waits.append)
    write_whole(tmp_path / "a", "new")
    assert 0 < waits[0] < waits[1]
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "new")]


@pytest.mark.heavy
def test_workers_start_without_the_calls_that_windows_lacks(monkeypatch):
    # multiprocessing has noted on import whether there is a mask, so its helper starts first.
    multiprocessing.get_context("spawn").Lock()
    for module, name in ((signal, "pthread_sigmask"), (os, "killpg"), (os, "sched_getaffinity")):
        monkeypatch.delattr(module, name, raising=False)
    with Processes() as executor:
        pid = executor.call(act, *sources("pid"))
    assert eventually(lambda: has_ended(pid))


def test_on_windows_orphans_are_known_by_their_parents_id(monkeypatch):
    class Listed:
        def __init__(self, pid, parent, started):
            self.pid, self.ppid, self.create_time = pid, lambda: parent, lambda: started

    orphan, older, stranger, killed = Listed(8, 5, 11), Listed(9, 5, 9), Listed(7, 1, 12), []
    monkeypatch.delattr(os, "killpg", raising=False)
    monkeypatch.setattr(psutil, "process_iter", lambda: [orphan, older, stranger])
    monkeypatch.setattr(process_tree, "kill_tree", killed.append)
    process_tree.kill_orphans(Listed(5, 1, 10))
    assert killed == [orphan]


@pytest.mark.heavy
def test_a_stored_result_is_stale_once_a_module_that_the_emulator_imports_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    (tmp_path / "my_sim.py").write_text(
        "def make(setup):\n    import my_rules\n    return my_rules.Idle(setup)\n"
    )
    rules = tmp_path / "my_rules.py"
    rules.write_text("from tests.support.jobs import Idle\n")

    def reuses():
        arguments = ("validate", PVT, "--emulator", "my_sim:make", "--out", tmp_path / "out", "--jobs", 1)
        return "reused 1 of 1" in finish(start(*arguments))[2]

    assert (reuses(), reuses()) == (False, True)
    rules.write_text(rules.read_text() + "PRICE = 75\n")
    assert not reuses()
