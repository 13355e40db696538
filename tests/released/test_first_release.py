"""What was written for the first release, or saved by it, still works. record.py made the files."""

import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from sc2harness.cli import app
from sc2harness.dataset.paired import NEGLIGIBLE
from tests.released import record
from tests.released.record import GAME, NAIVE, sc2harness

FIRST = Path(__file__).with_name("first")
THEN = {
    part: {key: words.split() for key, words in rows.items()}
    for part, rows in json.loads((FIRST / "interface.json").read_text(encoding="utf-8")).items()
}


@pytest.fixture(autouse=True)
def _project(tmp_path, monkeypatch):
    """The working folder is a user's project."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    shutil.copytree(FIRST, ".", dirs_exist_ok=True)
    record.lay_out_games()


def lost(then, now):
    return [(key, word) for key, words in then.items() for word in words if word not in now[key]]


def test_every_option_is_there_with_its_default():
    assert lost(THEN["options"], record.options()) == []


def test_every_call_still_binds():
    now = record.signatures()
    assert lost(THEN["signatures"], now) == []
    for name, then in THEN["signatures"].items():
        positional = [word for word in then if word[0] != "*"]
        assert now[name][: len(positional)] == positional, name
        assert [word for word in now[name] if word not in then and word[-1] != "="] == [], name


def test_every_output_field_is_there_and_no_column_has_moved():
    now = record.fields()
    assert lost(THEN["fields"], now) == []
    for command, then in THEN["fields"].items():
        if command.endswith("csv"):
            assert now[command][: len(then)] == then, command


def test_a_script_prints_the_same(capsys):
    runpy.run_path("program.py")
    assert capsys.readouterr().out == Path("program.txt").read_text(encoding="utf-8")


def test_importing_the_package_alone_reaches_its_public_modules():
    code = "import sc2harness as s; s.errors.HarnessError, s.dataset.run, s.model, s.emulator.protocol.State"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr == ""


def against_baseline(*arguments):
    result = CliRunner().invoke(app, ["validate", "games", "-j0", "--format=json", *arguments])
    games = json.loads(result.stdout)["games"]
    return result.exit_code, [(game["status"], game["baseline"]["verdict"]) for game in games]


def test_a_baseline_still_matches_its_games():
    """It scores our emulator, whose estimate of income has changed since. Nothing else may have moved."""
    run = sc2harness("validate games -j0 --format=json --baseline=baseline.json")
    games = json.loads(run.stdout)["games"]
    assert [(game["status"], game["baseline"]["verdict"] == "new") for game in games] == [
        ("passed", False)
    ] * 3
    changes = [change for game in games for change in game["baseline"]["changes"]]
    assert {change["measure"] for change in changes} <= {"mineral_error"}
    assert [
        change for change in changes if change["after"] > change["before"] + NEGLIGIBLE["mineral_error"]
    ] == []


def test_a_python_emulator_gets_the_scores_that_it_got():
    """It passed then. Now it fails a check of money that the baseline knows nothing of."""
    outcome = against_baseline("--baseline=naive.json", "--until=1:00", *NAIVE.split())
    assert outcome == (0, [("failed", "same")] * 3)


@pytest.mark.heavy
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_an_emulator_in_another_language_gets_them_too():
    command = "--emulator-cmd=node naive_emulator.js"
    assert against_baseline("--baseline=naive.json", "--until=1:00", command) == (
        0,
        [("failed", "same")] * 3,
    )


def test_a_baseline_still_guards():
    status, games = against_baseline("--baseline=baseline.json", "--emulator=naive_emulator:idle")
    assert (status, games) == (1, [("failed", "worse")] * 3)


def test_a_table_is_used():
    (table,) = Path("tables").iterdir()
    assert sc2harness("validate games -j0 --tables tables").exit_code == 0
    assert sc2harness("discover games -j0 --tables tables --check").exit_code == 0
    table.write_text(table.read_text(encoding="utf-8").replace("TrainProbe", "TrainMine"), encoding="utf-8")
    assert "TrainMine" in sc2harness(f"commands {GAME} --tables tables").stdout


def test_a_result_is_kept_and_opens_but_is_not_taken_for_todays():
    (old,) = Path("results").iterdir()
    command = f"validate {GAME} -j0 --out results"
    first = sc2harness(command)
    assert (first.exit_code, "reused" in first.stderr) == (0, False)
    (new,) = set(Path("results").iterdir()) - {old}
    old.replace(new)
    second = sc2harness(command)
    assert (second.stdout, "reused 1 of 1" in second.stderr) == (first.stdout, True)


@pytest.mark.heavy
def test_snapshots_are_found_and_pass(monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    # syrupy prints no report in what it takes for one of several workers.
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)
    Path("snapshots").rename("__snapshots__")
    run = subprocess.run([sys.executable, "-m", "pytest", *record.PLUGIN], capture_output=True, text=True)
    assert (run.returncode, "3 snapshots passed.\n" in run.stdout, " 6 passed" in run.stdout) == (
        0,
        True,
        True,
    )
