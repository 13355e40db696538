import csv
import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from sc2harness.cli import app
from tests.support.script import Script
from tests.support.writers import write


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def terran():
    seat = Script().player("Terran", result="win", apm=3.0, name="=1+1 <script>")
    seat.script.player("Zerg", user_ids=())
    seat.select(0, seat.town_hall)
    seat.set_group(10, 4)
    seat.recall(20, 4)
    return seat


def run(*arguments, status=0):
    result = CliRunner().invoke(
        app, ["multitask", "--jobs", "0", *map(str, arguments)], catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result


def test_every_format_has_one_row_for_the_one_player_with_a_user(terran):
    path = write(terran.script.replay(1344), "=game.SC2Replay")
    document = json.loads(run(path, "--format", "json").stdout)
    (game,) = document["games"]
    (player,) = game.pop("players")
    assert (document["format"], game) == (
        1,
        {"file": path.name, "status": "ok", "reason": None, "base_build": 75689}
        | {"map_name": "Scripted", "played_at": None},
    )
    expected = {
        "user_ids": [0],
        "race": "Terran",
        "result": "win",
        "selection_violations": 0,
        "stated_apm": 3,
    }
    assert player.items() >= (expected | {"apm": 3, "recalls": 1, "pacs_per_minute": None}).items()

    (row,) = csv.DictReader(run(path, "--format", "csv").stdout.splitlines())
    cells = {"file": "'=game.SC2Replay", "time_share_town_halls": "1.0", "group_4_holds": "town_halls"}
    assert row.items() >= (cells | {"group_4_sets": "1", "pacs_per_minute": "", "apm": "3.0"}).items()
    assert run(path).stdout.splitlines()[1].split()[:7] == [
        path.name,
        "75689",
        "1",
        "Terran",
        "win",
        "3",
        "-",
    ]


def test_a_game_without_tracker_events_is_partial(terran):
    path = write(replace(terran.script.replay(1344), tracker_events=None), "game.json")
    (game,) = json.loads(run(path, "--format", "json").stdout)["games"]
    (whole,) = json.loads(run(write(terran.script.replay(1344), "whole.json"), "--format", "json").stdout)[
        "games"
    ]
    assert (game["status"], "estimated" in game["reason"]) == ("partial", True)
    assert run(path, path).stderr.count("estimated") == 1
    assert game["players"][0]["time_share"] == whole["players"][0]["time_share"] is not None
    assert game["players"][0]["groups"] == whole["players"][0]["groups"]


def test_an_unreadable_file_has_a_row_and_fails_the_run(terran, tmp_path):
    write(terran.script.replay(), "a.SC2Replay")
    (tmp_path / "b.SC2Replay").write_bytes(b"")
    result = run(".", "--format", "csv", status=1)
    assert [row["status"] for row in csv.DictReader(result.stdout.splitlines())] == ["ok", "unreadable"]
    assert "b.SC2Replay: the file is empty" in result.stderr


def test_a_violation_is_counted_and_fails_the_run(terran):
    terran.change_selection(30, add=[terran.town_hall])
    result = run(write(terran.script.replay(), "a.SC2Replay"), "--format", "json", status=1)
    assert json.loads(result.stdout)["games"][0]["players"][0]["selection_violations"] == 1
    assert "the measures may be wrong" in result.stderr


def test_nobody_to_measure_is_no_success():
    seat = Script().player("Zerg", user_ids=())
    assert "nobody to measure" in run(write(seat.script.replay(100), "a.SC2Replay"), status=2).stderr
