"""Every command over many games takes the same filters."""

import csv
import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from typer.testing import CliRunner

from sc2harness.cli import app
from tests.support import mpq
from tests.support.samples import sample
from tests.support.writers import header, streams, write


def game(races, name, toon, mmr, map_name, played_at):
    replay = sample(*races)
    first = replace(replay.players[0], name=name, toon=toon, mmr=mmr)
    return replace(
        replay, players=(first, replay.players[1]), map_name=map_name, played_at=played_at, speed="Faster"
    )


A = game(
    ("Zerg", "Terran"), "Ann", "2-S2-1-7", 3000, "Acropolis LE", datetime(2019, 8, 31, 23, 59, tzinfo=UTC)
)
B = game(("Protoss", "Zerg"), "Straße", "1-S2-1-8", 5000, "Triton LE", datetime(2020, 1, 1, tzinfo=UTC))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    write(A, folder / "a.SC2Replay")
    write(B, folder / "b.SC2Replay.json")
    write(sample("Terran", "Protoss"), folder / "c.SC2Replay")
    return folder


def run(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments), "--jobs", "0"], catch_exceptions=False)


def kept(result):
    return "".join(game["file"].rpartition(".SC2")[0][-1] for game in json.loads(result.stdout)["games"])


@pytest.mark.parametrize(
    ("options", "games"),
    [
        ("--name ann", "a"),
        ("--name STRASSE --toon 2-S2-1-7", "ab"),
        ("--map triton", "b"),
        ("--date 2019-08", "a"),
        ("--date 2019-09..", "b"),
        ("--date ..2020-01-01", "ab"),
        ("--mmr 3000-4999", "a"),
        ("--mmr 3001-", "b"),
        ("--mmr -9000", "ab"),
        ("--map LE --race Protoss", "b"),
        ("--matchup TvP", "c"),
    ],
)
def test_each_filter(folder, options, games):
    assert kept(run("info", folder, "--quick", "--format", "json", *options.split())) == games


@pytest.mark.parametrize("command", ["info", "multitask", "validate"])
def test_the_events_of_a_game_that_is_left_out_are_not_read(command, tmp_path):
    write(A, tmp_path / "a.SC2Replay")
    (tmp_path / "b.SC2Replay").write_bytes(
        mpq.archive(header(B), streams(B) | {"replay.game.events": b"\xff"})
    )
    assert run(command, tmp_path).exit_code == 1
    for options in (["--name", "Ann"], ["--matchup", "TvZ"]):
        result = run(command, tmp_path, "--format", "json", *options)
        assert (result.exit_code, kept(result)) == (0, "a")


@pytest.mark.parametrize("command", ["info", "multitask", "validate", "discover"])
def test_no_game_left_is_no_success(command, folder):
    result = run(command, folder, "--name", "An")
    assert (result.exit_code, "no game meets the filters" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "option",
    [
        "--date=2019-13",
        "--date=2020..2019",
        "--date=..",
        "--date=1.8.2019",
        "--mmr=4000",
        "--mmr=5-4",
        "--map= ",
    ],
)
def test_a_bad_filter_says_what_to_write(option, folder):
    result = run("info", folder, option)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "write " in result.stderr or "cannot be empty" in result.stderr


@pytest.mark.parametrize("command", ["info", "multitask"])
def test_rows_say_who_when_and_where(command, folder):
    row = next(csv.DictReader(run(command, folder, "--format", "csv").stdout.splitlines()))
    (first, *_) = json.loads(run(command, folder, "--format", "json").stdout)["games"]
    for cells in (row, first):
        assert (cells["map_name"], cells["played_at"]) == ("Acropolis LE", "2019-08-31T23:59:00Z")
    assert [first["players"][0][name] for name in ("name", "toon", "mmr")] == ["Ann", "2-S2-1-7", 3000]
    expected = {"mmrs": "3000 ?"} if command == "info" else {"name": "Ann", "toon": "2-S2-1-7", "mmr": "3000"}
    assert row.items() >= expected.items()
