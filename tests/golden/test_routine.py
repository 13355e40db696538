"""The promises of docs/goldens.md, kept by the real golden tests in a throw-away project."""

import shutil
from pathlib import Path

import pytest

from sc2harness.model import Mask
from sc2harness.reports.snapshot import selection_snapshot
from tests.support.script import Script
from tests.support.writers import write

_TESTS = Path(__file__).parents[1]
_COPIED = ("support/corpus.py", "support/golden.py", "golden/conftest.py", "golden/test_selections.py")
_MANIFEST = (
    "file,base_build\npro/absent.SC2Replay,100\npro/unsampled.SC2Replay,100\npro/patch.SC2Replay,101\n"
)
_CHOICES = """
format = 1
sampled = { sets = ["pro"], up_to_build = 100, games = ["pro/absent.SC2Replay"] }
left_out = {}
[exceptions]
"own/excused.SC2Replay" = { violations = 1, why = "scripted so" }
"own/worse.SC2Replay" = { violations = 1, why = "scripted so" }
"""
_OLD = b"recorded earlier\n"


def _game(violations=0):
    script = Script()
    seat = script.player("Protoss")
    seat.select(10, seat.town_hall)
    seat.set_group(12, 1)
    for number in range(violations):
        seat.recall(20 + number, 1)
        script.game_events[-1].mask = Mask("OneIndices", (5,))
    return script.replay(100)


class Project:
    def __init__(self, pytester, options):
        self.pytester, self.root, self.options = pytester, pytester.path, options

    def put(self, name, data):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)

    def snapshots(self):
        folder = self.root / "golden/selections"
        files = (path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix().partition(".")[0]: path.read_bytes() for path in files}

    def failures(self, *options):
        result = self.pytester.runpytest_subprocess("tests/golden", "-rfE", *self.options, *options)
        lines = [line for line in result.outlines if line.startswith(("FAILED", "ERROR"))]
        assert result.ret == bool(lines)
        assert not result.parseoutcomes().get("warnings")
        return {line.split()[1].partition("::")[2] for line in lines}


@pytest.fixture(params=[(), ("-n", "2")], ids=["serial", "xdist"])
def project(request, pytester, monkeypatch):
    for name in ("SC2HARNESS_CORPUS", "SC2HARNESS_REQUIRE_CORPUS"):
        monkeypatch.delenv(name, raising=False)
    project = Project(pytester, request.param)
    for name in _COPIED:
        project.put(f"tests/{name}", (_TESTS / name).read_bytes())
    options = "--import-mode=importlib -p no:hypothesispytest -p no:cacheprovider --assert=plain"
    pytester.makeini(f"[pytest]\npythonpath = .\nmarkers = corpus\naddopts = {options}")
    project.put("replays/MANIFEST.csv", _MANIFEST.encode())
    project.put("golden/games.toml", _CHOICES.encode())
    return project


@pytest.mark.heavy
def test_patch_day(project):
    games = {
        "replays/pro/patch": 0,
        "replays/pro/unsampled": 0,
        "replays/scripted/changed": 0,
        "golden/replays/dropped": 0,
        "golden/replays/excused": 1,
        "golden/replays/worse": 2,
        "golden/replays/broken": 1,
        "golden/replays/newly-broken": 1,
    }
    for name, violations in games.items():
        write(_game(violations), project.root / f"{name}.SC2Replay")
    before = dict.fromkeys(["pro/absent", "scripted/changed", "own/newly-broken", "own/orphan"], _OLD)
    for name, data in before.items():
        project.put(f"golden/selections/{name}.SC2Replay.txt", data)

    def tests(*names):
        return {f"test_selections[{name}.SC2Replay]" for name in names}

    refused = tests("own/worse", "own/broken", "own/newly-broken") | {"test_every_snapshot_has_a_game"}
    unrecorded = tests("pro/patch", "scripted/changed", "own/dropped", "own/excused")
    missing = {"test_every_game_has_a_snapshot_even_where_its_replay_is_absent"}
    assert project.failures() == refused | unrecorded | missing
    assert project.snapshots() == before

    assert project.failures("--snapshot-update") == refused
    sound, excused = (selection_snapshot(_game(violations)).encode() for violations in (0, 1))
    recorded = dict.fromkeys(["pro/patch", "scripted/changed", "own/dropped"], sound)
    assert project.snapshots() == before | recorded | {"own/excused": excused}
    assert b"\r" not in sound

    # With the faults put right and the corpus gone, a refresh passes and touches nothing, CRLF or not.
    for name in ("worse", "broken", "newly-broken"):
        (project.root / f"golden/replays/{name}.SC2Replay").unlink()
    for name in ("newly-broken", "orphan"):
        (project.root / f"golden/selections/own/{name}.SC2Replay.txt").unlink()
    project.put("golden/games.toml", _CHOICES.rpartition('"own/worse')[0].encode())
    project.put("golden/selections/own/dropped.SC2Replay.txt", sound.replace(b"\n", b"\r\n"))
    shutil.rmtree(project.root / "replays/pro")
    kept = project.snapshots()
    assert project.failures("--snapshot-update") == set()
    assert project.snapshots() == kept
