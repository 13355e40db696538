import shutil
from dataclasses import replace

import pytest

import sc2harness
from sc2harness.reading import Source
from tests.support.corpus import SCRIPTED
from tests.support.plugin import ONLY_OURS, run_pytest
from tests.support.samples import opening
from tests.support.writers import write

PVZ, PVT = SCRIPTED / "protoss-zerg.SC2Replay", SCRIPTED / "terran-protoss.SC2Replay"
VALID = "def test_game(sc2_replay, assert_sc2_valid): assert_sc2_valid(sc2_replay{})"
SNAPSHOT = "def test_game(sc2_replay, assert_sc2_selections): assert_sc2_selections(sc2_replay)"
GAMES = "--sc2-replays=games"


@pytest.fixture(autouse=True)
def project(pytester):
    (pytester.path / "games" / "day 1").mkdir(parents=True)
    (pytester.path / "games/a.SC2Replay").write_bytes(opening("Protoss", "Zerg"))
    (pytester.path / "games/day 1/b.SC2Replay").write_bytes(opening("Terran", "Protoss"))


def run(pytester, test, *arguments):
    pytester.makepyfile(test_it=test)
    return run_pytest(pytester, *arguments)


def test_each_game_is_a_test_with_a_stable_id_and_collection_loads_none(pytester, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(Source, "load")
        for games in (GAMES, f"--sc2-replays={pytester.path / 'games'}"):
            listed = run(pytester, VALID.format(""), games, "--collect-only", "-q")
            assert (listed.ret, listed.outlines[:2]) == (
                0,
                ["test_it.py::test_game[a.SC2Replay]", "test_it.py::test_game[day 1/b.SC2Replay]"],
            )
    run(pytester, VALID.format(""), GAMES).assert_outcomes(passed=2)


def test_a_failure_explains_itself(pytester):
    result = run(pytester, VALID.format(""), GAMES, "--sc2-emulator=tests.support.jobs:Idle")
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(
        [
            "*player 1, Protoss:",
            "*births_matched is 0, below*",
            "*Probe, true 13, emulated 12",
            "*TrainProbe*",
        ]
    )


def test_tolerances_come_from_the_project_and_the_call_overrides_them(pytester):
    measures = ("unit_error", "type_error", "births_matched", "mineral_error", "gas_error")
    pytester.makepyprojecttoml("[tool.sc2harness.tolerances]\n" + "".join(f"{m} = 'off'\n" for m in measures))
    idle = "from tests.support.jobs import Idle\n"
    run(pytester, idle + VALID.format(", emulator=Idle"), GAMES).assert_outcomes(passed=2)
    strict = idle + VALID.format(", emulator=Idle, type_error='0@Zerg'")
    run(pytester, strict, GAMES).assert_outcomes(passed=1, failed=1)
    run(pytester, strict, GAMES, "--sc2-until=0:05").assert_outcomes(skipped=2)
    run(pytester, strict, GAMES, "--sc2-players=P", "--sc2-players=T").assert_outcomes(passed=2)
    run(pytester, VALID.format(", upgrades_matched=1"), GAMES).assert_outcomes(skipped=2)
    misspelt = run(pytester, VALID.format(", unit_eror=1"), GAMES)
    misspelt.assert_outcomes(failed=2)
    misspelt.stdout.fnmatch_lines(["*unknown measure 'unit_eror'*"])


def test_an_unreadable_game_is_an_error_of_its_own_test(pytester):
    pytester.makefile(".SC2Replay", **{"games/c": "junk"})
    result = run(pytester, VALID.format(""), GAMES)
    result.assert_outcomes(passed=2, errors=1)
    result.stdout.fnmatch_lines(["unreadable: *c.SC2Replay*"])


def test_nothing_passes_by_being_empty(pytester):
    pytester.mkdir("empty")
    assert run(pytester, VALID.format(""), "--sc2-replays=empty").ret == pytest.ExitCode.USAGE_ERROR
    assert run(pytester, "def test_other(): pass", GAMES).ret == pytest.ExitCode.NO_TESTS_COLLECTED
    write(replace(sc2harness.load(PVZ), tracker_events=None), pytester.path / "empty" / "a.SC2Replay")
    skipped = run(pytester, VALID.format(""), "--sc2-replays=empty")
    assert skipped.ret == pytest.ExitCode.NO_TESTS_COLLECTED
    skipped.stdout.fnmatch_lines(["*nothing was checked: every game was skipped"])


def test_games_can_be_configured_and_without_any_the_test_is_skipped(pytester):
    run(pytester, VALID.format(""), "-rs").stdout.fnmatch_lines(["SKIPPED*pass --sc2-replays=PATH*"])
    pytester.makeini("[pytest]\nsc2_replays = games")
    run(pytester, VALID.format("")).assert_outcomes(passed=2)


def test_a_users_own_fixture_of_the_same_name_is_left_alone(pytester):
    own = (
        "import pytest\n@pytest.fixture\ndef sc2_replay(): return 1\ndef test(sc2_replay): assert sc2_replay"
    )
    run(pytester, own).assert_outcomes(passed=1)


@pytest.mark.parametrize("option", ["-pno:setuponly", "--setup-only", "--fixtures", "--fixtures-per-test"])
def test_pytests_own_options_do_not_upset_the_plugin(pytester, option):
    assert run(pytester, VALID.format(""), GAMES, option).ret == pytest.ExitCode.OK


def test_the_snapshot_assertion_says_that_it_needs_syrupy(pytester):
    run(pytester, SNAPSHOT, GAMES).stdout.fnmatch_lines(["*needs syrupy*"])


@pytest.mark.heavy
def test_snapshots_under_xdist(pytester):
    pytester.makepyfile(test_it=SNAPSHOT)
    shutil.copy(PVZ, "games/a.SC2Replay")
    pytester.runpytest_subprocess(GAMES, "-n", "2", "--snapshot-update").assert_outcomes(passed=2)
    shutil.copy(PVT, "games/a.SC2Replay")
    shutil.copy(PVT, "games/new.SC2Replay")
    result = pytester.runpytest_subprocess(GAMES, "-n", "2")
    result.assert_outcomes(passed=1, failed=2)
    result.stdout.fnmatch_lines(["*differ from their snapshot*", "E * -*Zergling*"])
    result.stdout.fnmatch_lines(["*no snapshot yet*"])


@pytest.mark.heavy
def test_it_is_idle_unless_used(pytester):
    pytester.makepyfile(
        """
        import sys

        def test_idle():
            assert "sc2harness.pytest_plugin" in sys.modules
            assert not sys.modules.keys() & {"sc2harness.validation", "typer", "rich", "psutil", "syrupy"}
        """
    )
    pytester.runpytest_subprocess(*ONLY_OURS).assert_outcomes(passed=1)


def test_other_tests_do_not_hide_that_every_validation_was_skipped(pytester):
    write(replace(sc2harness.load(PVZ), tracker_events=None), pytester.path / "bare.SC2Replay")
    tests = VALID.format("") + "\ndef test_other(sc2_replay): assert sc2_replay.players"
    result = run(pytester, tests, "--sc2-replays=bare.SC2Replay")
    assert result.ret == pytest.ExitCode.NO_TESTS_COLLECTED
    result.stdout.fnmatch_lines(["*nothing was checked: every validation was skipped"])
    assert run(pytester, tests, "--sc2-replays=bare.SC2Replay", GAMES).ret == 0


def test_without_games_a_run_passes_only_by_its_other_tests(pytester):
    assert run(pytester, VALID.format("")).ret == pytest.ExitCode.NO_TESTS_COLLECTED
    assert run(pytester, VALID.format("") + "\ndef test_other(): pass").ret == 0


def test_a_pattern_that_the_shell_left_alone(pytester):
    run(pytester, VALID.format(""), "--sc2-replays=games/**/*.SC2Replay").assert_outcomes(passed=2)
