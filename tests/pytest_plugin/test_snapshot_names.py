"""Every game has a snapshot of its own, and one under syrupy's plain name is still found."""

import shutil
from pathlib import Path

import pytest

from sc2harness import load
from sc2harness.reports.snapshot import selection_snapshot
from tests.support.corpus import SCRIPTED

pytestmark = pytest.mark.heavy

GAMES = SCRIPTED / "protoss-zerg.SC2Replay", SCRIPTED / "terran-protoss.SC2Replay"
FOLDER = Path("__snapshots__/test_it")


@pytest.fixture
def run(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makepyfile(
        test_it="def test(sc2_replay, assert_sc2_selections): assert_sc2_selections(sc2_replay)"
    )
    options = ("-p", "sc2harness", "-p", "syrupy", "--sc2-replays=games")
    return lambda *more: pytester.runpytest_subprocess(*options, *more)


def put(*names):
    for name, game in zip(names, GAMES, strict=False):
        Path("games", name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(game, f"games/{name}.SC2Replay")


@pytest.mark.parametrize(
    "names", [("1/12", "11/2"), ("결승" * 30 + "1", "결승" * 30 + "2")], ids=["slash", "long"]
)
def test_names_that_syrupy_would_merge(run, names):
    put(*names)
    run("--snapshot-update").assert_outcomes(passed=2)
    assert len(list(FOLDER.iterdir())) == 2
    assert run().ret == 0


def test_a_snapshot_under_the_plain_name_is_found_and_never_written_over(run):
    plain = FOLDER / "test[112.SC2Replay].txt"
    FOLDER.mkdir(parents=True)
    plain.write_bytes(recorded := selection_snapshot(load(GAMES[0])).encode())
    put("1/12")
    assert run().ret == 0
    put("1/12", "11/2")
    run("--snapshot-update").assert_outcomes(passed=2)
    assert (plain.read_bytes(), len(list(FOLDER.iterdir()))) == (recorded, 2)
    assert run().ret == 0
