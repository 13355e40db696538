import csv
import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from sc2harness.cli import app
from tests.support.script import Script
from tests.support.writers import write


@pytest.fixture
def info(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = Script(map_name="=1+1")
    script.player("Zerg", user_ids=(6,), name="\x1b[2J<script>").camera(1, 50, 50)
    script.player("Terran", user_ids=())
    write(script.replay(1344), "a.SC2Replay")
    write(replace(script.replay(1344), tracker_events=None), "b.SC2Replay.json")
    (tmp_path / "c.SC2Replay").touch()
    return lambda *arguments: CliRunner().invoke(app, ["info", "--jobs", "0", *arguments])


def test_one_bad_file_is_one_row(info):
    result = info(".", "--format", "json")
    first, second, third = json.loads(result.stdout)["games"]
    assert result.exit_code == 1
    assert [game["status"] for game in (first, second, third)] == ["ok", "partial", "unreadable"]
    assert [(p["player_id"], p["user_ids"], p["race"]) for p in first["players"]] == [
        (1, [6], "Zerg"),
        (2, [], "Terran"),
    ]
    assert (first["base_build"], first["mode"], first["schemas"]["replay.game.events"]) == (
        75689,
        "melee",
        75689,
    )
    assert (second["file_format"], second["streams"]) == ("SC2EGSet", ["game"])
    assert third["reason"] == "the file is empty"


def test_text_stays_text(info):
    result = info("a.SC2Replay", "b.SC2Replay.json")
    assert result.exit_code == 0
    assert r"1:00  1: \x1b[2J<script> (Zerg, user 6); 2: Scripted Terran (Terran, computer)" in result.stdout
    (row,) = csv.DictReader(info("a.SC2Replay", "--format", "csv").stdout.splitlines())
    assert (row["map_name"], row["game_schema"], row["streams"]) == ("'=1+1", "75689", "game tracker")


def test_quick_gives_the_same_rows_less_what_only_events_tell(info):
    full, quick = (
        json.loads(info(".", "--format", "json", *more).stdout)["games"] for more in ([], ["--quick"])
    )
    assert [game["status"] for game in quick] == ["ok", "ok", "unreadable"]
    assert {name for name, value in full[0].items() if quick[0][name] != value} == {
        "mode",
        "streams",
        "schemas",
    }
    assert (quick[0]["mode"], quick[0]["streams"]) == (None, [])
