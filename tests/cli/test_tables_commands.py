"""`commands`, `constants` and `discover`."""

import csv
import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from sc2harness import find_games, load, read_balance
from sc2harness.cli import app
from sc2harness.tables import load_tables, write_tables
from tests.support.broken import with_links
from tests.support.corpus import SCRIPTED
from tests.support.writers import write

GAME = SCRIPTED / "terran-protoss.SC2Replay"


def cli(*arguments):
    jobs = [] if arguments[0] in ("commands", "constants") else ["--jobs", "0"]
    return CliRunner().invoke(app, [*map(str, arguments), *jobs])


@pytest.fixture
def patched(tmp_path):
    """The scripted games as a new patch might record them."""
    (tmp_path / "games").mkdir()
    for number, source in enumerate(find_games([SCRIPTED])):
        replay = replace(with_links(source.load(), lambda link: link + 40), base_build=75700)
        write(replay, tmp_path / "games" / f"{number}.SC2Replay")
    return tmp_path / "games"


def test_commands_in_every_format():
    rows = [
        json.loads(line)
        for line in cli("commands", GAME, "--player", 2, "--format", "jsonl").stdout.splitlines()
    ]
    assert {row["player_id"] for row in rows} == {2}
    pylon = next(row for row in rows if row["product"] == "Pylon")
    assert (pylon["link"], pylon["index"], pylon["name"], len(pylon["selection"])) == (
        170,
        1,
        "BuildPylon",
        1,
    )
    assert sorted(pylon["target"]) == ["x", "y"]
    assert {row["name"] for row in rows if row["link"] is None} == {"Smart"}
    table = list(csv.DictReader(cli("commands", GAME, "--player", 2, "--format", "csv").stdout.splitlines()))
    assert [list(table[0]), len(table)] == [list(pylon), len(rows)]
    assert "170/1  BuildPylon" in cli("commands", GAME).stdout


def test_commands_for_a_player_who_is_not_there():
    result = cli("commands", GAME, "--player", 7)
    assert (result.exit_code, "no player 7" in result.stderr) == (2, True)


def test_commands_without_a_fitting_table_are_unnamed_and_fail(patched):
    result = cli("commands", patched / "0.SC2Replay", "--format", "jsonl")
    assert {json.loads(line)["name"] for line in result.stdout.splitlines()} == {None, "Smart"}
    assert (result.exit_code, "no ability table fits" in result.stderr) == (1, True)


def test_discover_lists_pairs_by_frequency():
    (table,) = json.loads(cli("discover", SCRIPTED, "--from-scratch", "--format", "json").stdout)["tables"]
    counts = [ability["commands"] for ability in table["abilities"]]
    assert (table["base_build"], counts) == (75689, sorted(counts, reverse=True))
    probe = next(ability for ability in table["abilities"] if ability["product"] == "Probe")
    assert (probe["link"], probe["loops"], probe["support"] > 5, list(probe["casters"])) == (
        175,
        272,
        True,
        ["Nexus"],
    )
    assert "TrainProbe" in cli("discover", SCRIPTED).stdout


def test_patch_day(patched, tmp_path):
    assert cli("validate", patched).exit_code == 1
    check = cli("discover", patched, "--check", "--format", "json")
    moved = next(item for item in json.loads(check.stdout)["differences"] if item["link"] == 215)
    assert (check.exit_code, moved["kind"], moved["detail"]) == (1, "moved", "TrainProbe was 175/0")
    assert moved["file"].endswith(".SC2Replay") and moved["loop"] > 0
    assert cli("discover", patched, "--write", tmp_path / "tables").exit_code == 0
    assert cli("validate", patched, "--tables", tmp_path / "tables").exit_code == 0
    check = cli("discover", patched, "--check", "--tables", tmp_path / "tables")
    assert (check.exit_code, check.stdout.splitlines()[-1]) == (
        0,
        "0 in conflict with the tables in use, 0 new",
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--from-scratch", "--rebuild"], "does not go with --rebuild"),
        (["--against", "theirs.csv", "--check"], "does not go with --check or --write"),
        (["--against", "theirs.csv", "--write", "tables"], "does not go with --check or --write"),
    ],
)
def test_discover_ignores_no_option(options, message):
    result = cli("discover", GAME, *options)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_discover_with_nothing_to_learn_from(tmp_path):
    write(replace(find_games([GAME])[0].load(), tracker_events=None), tmp_path / "a.SC2Replay")
    result = cli("discover", tmp_path)
    assert (result.exit_code, "no tracker events" in result.stderr) == (2, True)
    (tmp_path / "b.SC2Replay").touch()
    assert cli("discover", tmp_path, GAME).exit_code == 1


def test_constants_gives_what_the_function_gives():
    shown = json.loads(cli("constants", GAME, "--format", "json").stdout)
    balance = read_balance(load(GAME))
    assert (shown["patch"], shown["chosen_by"]) == (balance.patch, balance.chosen_by)
    assert [(c["subject"], tuple(c["values"]), c["source"]) for c in shown["constants"]] == [
        (c.subject, c.values, c.source) for c in balance.constants
    ]


def test_a_failure_is_laid_on_a_table_that_lacks_a_product(tmp_path):
    table = next(table for table in load_tables() if table.name == "75689")
    moved = dict(table.abilities)
    moved[999, 0] = replace(moved.pop((172, 0)), link=999)
    write_tables([replace(table, name="mine", abilities=moved)], tmp_path)
    result = cli("validate", GAME, "--tables", tmp_path, "--unit-error-max", 1, "--format", "json")
    (game,) = json.loads(result.stdout)["games"]
    assert game["reason"].startswith("ability table mine is at fault: it has no link for Zealot; player 2")
