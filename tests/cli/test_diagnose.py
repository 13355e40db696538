import json

import pytest
from junitparser import JUnitXml
from typer.testing import CliRunner

from sc2harness.cli import app
from tests.support.clusters import local_cluster
from tests.support.corpus import REPLAYS, SCRIPTED
from tests.support.plugin import run_pytest

ROOT = REPLAYS.parent
SLOW = ("--emulator", "tests.support.broken:slow_workers")


def run(*arguments):
    return CliRunner().invoke(app, ["diagnose", "--jobs", "0", *map(str, arguments)])


def test_the_json_has_the_rule_with_both_values_and_an_example():
    result = run(SCRIPTED, *SLOW, "--players", "Protoss", "--format", "json")
    document = json.loads(result.stdout)
    (rule,) = [rule for rule in document["rules"] if rule["status"] == "wrong"]
    example = {"file": str(SCRIPTED / "protoss-zerg.SC2Replay"), "player_id": 1, "loop": 16}
    assert (result.exit_code, document["format"], document["verdict"]) == (1, 1, "failed")
    assert rule.items() >= {"kind": "time", "subject": "Probe", "race": "Protoss", "example": example}.items()
    assert (rule["true"], rule["emulated"], rule["true_from"]) == (272, 299, "replays")


def test_junit_is_red_for_exactly_the_wrong_rules():
    (suite,) = JUnitXml.fromstring(run(SCRIPTED, *SLOW, "--format", "junit").stdout_bytes)
    red = {case.name for case in suite if not case.is_passed and not case.is_skipped}
    assert red == {"Protoss time Probe", "Terran time SCV", "Zerg time Drone"}


@pytest.mark.parametrize("output", ["text", "json", "junit"])
def test_nothing_judged_exits_with_2(output):
    result = run(SCRIPTED / "protoss-zerg.SC2Replay", "--until", "0:05", "--format", output)
    assert (result.exit_code, "nothing checked" in result.stdout) == (2, True)


def test_an_unreadable_file_fails_the_run(tmp_path):
    (tmp_path / "bad.SC2Replay").write_bytes(b"MPQ")
    result = run(SCRIPTED, tmp_path)
    assert (result.exit_code, "bad.SC2Replay: unreadable" in result.stdout) == (1, True)


@pytest.mark.heavy
def test_workers_and_a_cluster_give_the_same_output():
    with local_cluster() as cluster:
        outputs = [
            CliRunner().invoke(app, ["diagnose", str(SCRIPTED), "--all", *how]).stdout
            for how in (["-j", "0"], ["-j", "2"], ["--scheduler", cluster.scheduler_address])
        ]
    assert (len(set(outputs)), "Verdict: passed" in outputs[0]) == (1, True)


def test_the_pytest_fixture(pytester):
    pytester.makepyfile(test_it="def test_rules(assert_sc2_rules): assert assert_sc2_rules().rules")
    games = f"--sc2-replays={SCRIPTED}"
    assert run_pytest(pytester, games).ret == 0
    broken = run_pytest(pytester, games, f"--sc2-emulator={SLOW[1]}")
    broken.assert_outcomes(failed=1)
    broken.stdout.fnmatch_lines(["*Probe takes 299 loops; the replays say 272*"])
    run_pytest(pytester, games, "--sc2-until=0:05").assert_outcomes(failed=1)
