import csv
import json

import pytest
from typer.testing import CliRunner

from sc2harness.cli import app
from tests.support.script import Script
from tests.support.writers import write


@pytest.fixture
def zerg():
    seat = Script().player("Zerg", user_ids=[2])
    seat.script.player("Terran", user_ids=[0])
    seat.army = [seat.birth(0, unit_type) for unit_type in ["Roach"] * 7 + ["Zergling"] * 24]
    seat.select(10, *seat.army)
    seat.set_group(20, 1)
    seat.select(30, seat.town_hall)
    seat.death(40, seat.army[0])
    return seat


@pytest.fixture
def run(zerg, tmp_path):
    def run(*options, status=0):
        path = write(zerg.script.replay(1344), tmp_path / "game.SC2Replay")
        result = CliRunner().invoke(app, ["selections", str(path), *options], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stderr if status else result.stdout

    return run


def test_one_moment(run):
    assert run("--at", "1:00").splitlines() == [
        "player 1, user 2, at 1:00",
        "selected: 1 Hatchery",
        "1: 24 Zergling, 6 Roach (+1 dead)",
        "",
        "player 2, user 0, at 1:00",
        "selected: nothing",
    ]
    assert run("--at", "1:00", "--player", "1", "--living").endswith("\n1: 24 Zergling, 6 Roach\n")


def test_the_heading_has_the_time_that_was_asked_for(run):
    assert [run("--at", at).partition("\n")[0][-4:] for at in ("0:01", "0:05", "0:59")] == [
        "0:01",
        "0:05",
        "0:59",
    ]


def test_one_moment_as_data_has_all_eleven_lists(run, zerg):
    rows = [
        json.loads(line) for line in run("--at", "1:00", "--player", "1", "--format", "jsonl").splitlines()
    ]
    assert [row["group"] for row in rows] == list(range(11))
    assert (rows[1]["unit_tags"], rows[1]["dead_tags"]) == (zerg.army, zerg.army[:1])


def test_one_row_for_each_change(run, zerg):
    rows = [json.loads(line) for line in run("--format", "jsonl").splitlines()]
    assert [(row["loop"], row["group"]) for row in rows] == [(10, 10), (20, 1), (30, 10)]
    last = {"loop": 30, "player_id": 1, "user_id": 2, "group": 10, "unit_tags": [zerg.town_hall]}
    assert rows[2] == last | {"unit_types": ["Hatchery"], "dead_tags": []}
    cells = list(csv.DictReader(run("--format", "csv").splitlines()))
    assert [[int(tag) for tag in row["unit_tags"].split()] for row in cells] == [
        row["unit_tags"] for row in rows
    ]
    assert run().splitlines()[2].split() == ["0:00", "20", "1", "2", "1", "24", "Zergling,", "7", "Roach"]


def test_a_unit_type_stays_text(run, zerg):
    zerg.select(50, zerg.birth(0, "=1+1\x1b[2J"))
    assert "1 =1+1\\x1b[2J" in run("--at", "1:00")
    assert "1 =1+1\\x1b[2J" in run()
    assert ",'=1+1\\x1b[2J," in run("--format", "csv")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--at", "1:01"], "after the end of the game, 1:00"),
        (["--at", "soon"], "is not a time"),
        (["--player", "3"], "no player 3"),
        (["--player", "2"], "no selection to show"),
    ],
)
def test_wrong_usage(run, options, message):
    assert message in run(*options, status=2)
