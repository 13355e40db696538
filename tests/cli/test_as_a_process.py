"""What only a real process shows: signals, pipes, encodings, workers and clusters."""

import json
import os
import shutil
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import psutil
import pytest

from sc2harness.tables import table_files
from tests.support.clusters import local_cluster
from tests.support.corpus import SCRIPTED
from tests.support.jobs import announced, eventually, has_ended

pytestmark = pytest.mark.heavy
posix_only = pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")

ROOT = Path(__file__).parents[2]
PVT, PVZ = SCRIPTED / "terran-protoss.SC2Replay", SCRIPTED / "protoss-zerg.SC2Replay"
STALLING = ("validate", PVT, PVZ, "--emulator", "tests.support.jobs:stalls_on_zerg", "--format", "json")


def start(*arguments, **environment):
    command = [sys.executable, "-m", "sc2harness", *map(str, arguments)]
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    return subprocess.Popen(
        command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )


def finish(process):
    out, err = process.communicate(timeout=100)
    assert b"Traceback" not in err
    return process.returncode, out.decode(), err.decode()


def test_version():
    assert finish(start("--version")) == (0, f"sc2harness {version('sc2harness')}\n", "")


def test_help_loads_nothing_heavy():
    status, out, imports = finish(start("--help", PYTHONPROFILEIMPORTTIME=1))
    assert (status, "validate" in out) == (0, True)
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"distributed", "jinja2", "requests", "junitparser", "psutil", "pytest"}


def test_validate_and_its_workers_load_only_what_they_need():
    status, _, imports = finish(start("validate", SCRIPTED, "--jobs", "1", PYTHONPROFILEIMPORTTIME=1))
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert (status, "sc2harness.inference" in loaded) == (0, True)
    assert not loaded & {"numpy", "jinja2", "sc2harness.diagnosis", "sc2harness.discovery"}


def test_help_is_not_garbled():
    out = finish(start("fetch", "--help"))[1]
    assert ("[default: replays]" in out, "Only these sets" in out, "\\" in out, "[[" in out) == (
        True,
        True,
        False,
        False,
    )


def test_output_is_the_same_for_any_number_of_jobs():
    runs = {finish(start("validate", SCRIPTED, "--format", "json", "--jobs", jobs)) for jobs in (0, 3)}
    ((status, out, err),) = runs
    assert (status, len(json.loads(out)["games"]), err) == (0, 3, "")


def test_a_closed_pipe_ends_the_command_quietly():
    process = start("validate", PVT, "--jobs", 0)
    process.stdout.close()
    with process.stderr:
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_piped_output_is_utf8_whatever_the_console(tmp_path):
    shutil.copy(PVT, tmp_path / "저그.SC2Replay")
    status, out, _ = finish(start("validate", tmp_path, "--jobs", 0, PYTHONIOENCODING="ascii"))
    assert (status, "저그" in out) == (0, True)


def test_a_lost_worker_is_one_failed_row_and_no_baseline_is_saved(tmp_path):
    emulator = ("--emulator", "tests.support.jobs:dies_on_zerg")
    saving = ("--save-baseline", tmp_path / "b.json")
    status, out, err = finish(start("validate", PVZ, PVT, *emulator, *saving, "-j", 1, "--format", "json"))
    lost, after = json.loads(out)["games"]
    assert (lost["status"], lost["players"], len(after["players"])) == ("failed", [], 2)
    assert "worker process died" in lost["reason"]
    assert (status, "no baseline is saved" in err, list(tmp_path.iterdir())) == (2, True, [])


@posix_only
def test_ctrl_c_keeps_what_was_finished_and_a_rerun_goes_on(tmp_path):
    arguments = (*STALLING, "--out", tmp_path / "out", "--jobs", 1)
    # A shell that runs the tests in the background has them ignore the signal, and children inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = start(*arguments, STALLED=tmp_path / "pid")
    signal.signal(signal.SIGINT, before)
    worker = announced(tmp_path / "pid")
    process.send_signal(signal.SIGINT)
    status, out, err = finish(process)
    report = json.loads(out)
    assert (status, report["verdict"], len(report["games"])) == (130, "interrupted", 1)
    assert "run the same command to go on" in err
    assert has_ended(worker)

    status, out, err = finish(start(*arguments, STALLED=tmp_path / "pid"))
    assert (status, len(json.loads(out)["games"])) == (1, 2)
    assert "reused 1 of 2" in err


def test_workers_do_not_outlive_a_killed_run(tmp_path):
    process = start(*STALLING, "--jobs", 1, STALLED=tmp_path / "pid")
    worker = announced(tmp_path / "pid")
    process.kill()
    finish(process)
    assert eventually(lambda: has_ended(worker))


def test_a_malformed_scheduler_address_is_one_line():
    pytest.importorskip("distributed")
    status, _, err = finish(start("validate", PVT, "--scheduler", "127.0.0.1"))
    assert (status, len(err.splitlines()), "missing port" in err) == (2, 1, True)


def test_a_cluster_gives_the_same_output_without_a_shared_disk_and_despite_a_lost_worker(tmp_path):
    (tmp_path / "tables").mkdir()
    shutil.copy(table_files()[0], tmp_path / "tables")
    shutil.copytree(SCRIPTED, tmp_path / "games")
    stalled = tmp_path / "pid"
    arguments = ("validate", tmp_path / "games" / PVZ.name, "--tables", tmp_path / "tables", *STALLING[3:])
    with local_cluster(workers=2, STALLED=str(stalled)) as cluster:
        process = start(*arguments, "--scheduler", cluster.scheduler_address)
        child = announced(stalled)
        # The game is run again only after its file and the tables have gone.
        for folder in ("games", "tables"):
            (tmp_path / folder).rename(tmp_path / f"{folder}-away")
        psutil.Process(child).parent().kill()
        status, out, _ = finish(process)
    for folder in ("games", "tables"):
        (tmp_path / f"{folder}-away").rename(tmp_path / folder)
    assert (status, out) == finish(start(*arguments, "--jobs", 0, STALLED=stalled))[:2]
    assert len(json.loads(out)["games"][0]["players"]) == 2
    assert eventually(lambda: has_ended(child))
