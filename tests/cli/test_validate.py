import csv
import io
import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import get_args
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

import sc2harness
from sc2harness.cli import app
from sc2harness.cli.groups import limit_options
from sc2harness.tables import table_files
from sc2harness.validation.tolerances import Measure
from tests.support.corpus import SCRIPTED
from tests.support.samples import opening
from tests.support.writers import write

PVZ, PVT = ("Protoss", "Zerg"), ("Terran", "Protoss")
IDLE = ("--emulator", "tests.support.jobs:Idle")
NO_BANK = ("--mineral-error", "off", "--gas-error", "off")
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch):
    """The working folder, with two games in `games/`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("games").mkdir()
    Path("games/a.SC2Replay").write_bytes(opening(*PVZ))
    Path("games/b.SC2Replay").write_bytes(opening(*PVT))


def validate(*arguments, status=0):
    result = CliRunner().invoke(
        app, ["validate", "--jobs", "0", *map(str, arguments)], catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result


def document(*arguments, status=0):
    return json.loads(validate(*arguments, "--format", "json", status=status).stdout)


def statuses(report):
    return {Path(game["file"]).stem: game["status"] for game in report["games"]}


def without_tracker(path):
    write(replace(sc2harness.load("games/a.SC2Replay"), tracker_events=None), Path(path))


def test_text_has_a_row_for_each_player_and_a_verdict():
    header, *rows, _, verdict = validate("games").stdout.splitlines()
    columns = "game player race selection violations unit error lasting divergence verdict"
    assert header.split() == columns.split()
    assert [(row.split()[1:4], row.split()[-1]) for row in rows] == [
        ([player, race, "0"], "passed")
        for player, race in [("1", "Protoss"), ("2", "Zerg"), ("1", "Terran"), ("2", "Protoss")]
    ]
    assert verdict == "2 games: 2 passed. Verdict: passed."


def test_on_a_narrow_terminal_each_name_has_its_own_line(monkeypatch):
    monkeypatch.setattr("sc2harness.reports.validation_text.would_wrap", lambda line: True)
    Path("games/a.SC2Replay").write_bytes(b"")
    lines = validate("games", status=1).stdout.splitlines()
    firsts = [Path(line.split()[0]).stem for line in lines[:6]]
    assert firsts == ["player", "a", "-", "b", "1", "2"]


def test_a_failure_says_why_when_what_and_after_which_orders():
    result = validate("games/a.SC2Replay", *IDLE, status=1)
    for expected in ("births_matched is 0, below", "Probe, true 13, emulated 12", "TrainProbe, 1 selected"):
        assert expected in result.stdout
    assert "emulators may print" in result.stderr
    assert "emulators may print" not in result.stdout


def test_json_has_ticks_only_on_request():
    report = document("games")
    assert (report["format"], report["verdict"]) == (1, "passed")
    player = report["games"][0]["players"][0]
    assert "ticks" not in player
    assert (player["player_id"], player["user_ids"], player["race"]) == (1, [0], "Protoss")
    ticks = document("games", "--ticks", "--until", "0:10")["games"][0]["players"][0]["ticks"]
    assert ticks[0] == {"loop": 22, "true": {"Probe": 12}, "emulated": {"Probe": 12}}
    assert ticks[-1]["loop"] == 220


def test_every_format_tells_the_same_story():
    Path("games/c.SC2Replay").write_bytes(opening(*PVZ)[:900])
    without_tracker("games/d.SC2Replay")
    arguments = ("games", *IDLE, *NO_BANK, "--births-matched", "off", "--type-error", "off")
    arguments += ("--unit-error", "99", "--unit-error", "0@Terran")
    report = document(*arguments, status=1)
    assert statuses(report) == {"a": "passed", "b": "failed", "c": "unreadable", "d": "skipped"}

    rows = list(csv.DictReader(io.StringIO(validate(*arguments, "--format", "csv", status=1).stdout)))
    assert [row["status"] for row in rows] == ["passed"] * 2 + ["failed"] * 2 + ["unreadable"] + [
        "skipped"
    ] * 2
    terran = report["games"][1]["players"][0]
    assert float(rows[2]["unit_error"]) == terran["unit_error"]["mean"] > 0
    assert rows[2]["divergence_unit_type"] == terran["first_divergence"]["unit_type"] == "SCV"

    root = ElementTree.fromstring(validate(*arguments, "--format", "junit", status=1).stdout_bytes)
    outcomes = [[child.tag for child in case] for case in root.iter("testcase")]
    assert outcomes == [[], ["failure"], ["error"], ["skipped"]]
    assert [root.get(count) for count in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]


@pytest.mark.parametrize("output_format", ["text", "json", "csv", "junit"])
def test_a_hostile_name_stays_text(output_format):
    with zipfile.ZipFile("=pack.zip", "w") as pack:
        pack.writestr("<b>[red]\x1b[2J저그.SC2Replay", b"junk")
    output = validate("=pack.zip", "--format", output_format, status=1).stdout
    assert "\x1b" not in output
    if output_format == "csv":
        assert output.splitlines()[1].startswith("'=pack.zip/")
    elif output_format == "junit":
        name = next(ElementTree.fromstring(output.encode()).iter("testcase")).get("name")
        assert name == r"=pack.zip/<b>[red]\x1b[2J저그.SC2Replay"
    else:
        assert "<b>[red]" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "no such file"),
        (["empty"], "no games found in empty"),
        (["games", "empty"], "no games found in empty"),
        (["skipped.SC2Replay"], "nothing was checked: no player could be scored"),
        (["games", "--matchup", "ZvZ"], "nothing was checked: no game meets the filters"),
        (["games", "--matchup", "PvX"], "not a matchup"),
        (["games", "--build", "9-1"], "not a base build"),
        (["games", "--until", "3"], "not a time"),
        (["games", "--unit-error", "-1"], "a number from 0 up"),
        (["games", "--config", "missing.toml"], "missing.toml: No such file"),
        (["games", "--tables", "empty"], "holds no ability table"),
        (["games", "--emulator", "nowhere:f"], "cannot be loaded"),
        (["games", "--out", "skipped.SC2Replay"], "cannot hold results"),
        (["games", "--scheduler", "tcp://127.0.0.1:1"], "--jobs does not go with --scheduler"),
    ],
)
def test_wrong_usage_or_nothing_checked_is_one_line_and_status_2(arguments, message):
    Path("empty").mkdir()
    without_tracker("skipped.SC2Replay")
    (line,) = validate(*arguments, status=2).stderr.splitlines()
    assert line.startswith("sc2harness: error: ")
    assert message in line


def test_junit_is_not_green_when_nothing_was_checked():
    output = validate("games", "--build", "1", "--format", "junit", status=2).stdout_bytes
    assert ElementTree.fromstring(output).get("errors") == "1"


@pytest.mark.parametrize(
    ("arguments", "kept"),
    [
        (["--race", "zerg"], "a"),
        (["--race", "Z", "--race", "T"], "ab"),
        (["--matchup", "tvp"], "b"),
        (["--build", "75689", "--race", "T"], "b"),
        (["--build", "75000-76000"], "ab"),
    ],
)
def test_filters(arguments, kept):
    report = document("games", *arguments)
    assert "".join(statuses(report)) == kept
    assert report["summary"]["filtered_out"] == 2 - len(kept)


def test_pyproject_sets_tolerances_and_options_override_them():
    Path("pyproject.toml").write_text(
        "[tool.sc2harness.tolerances]\nunit_error = 99\ntype_error = 99\nbirths_matched = 0\n"
    )
    validate("games", *IDLE, *NO_BANK)
    validate("games", *IDLE, *NO_BANK, "--type-error-max", "0@0:05")
    assert (
        "type_error_max" in validate("games", *IDLE, *NO_BANK, "--type-error-max", "0@1:00", status=1).stdout
    )


def test_each_measure_has_an_option_that_limits_it_alone():
    for measure in get_args(Measure):
        assert [tolerance.measure for tolerance in limit_options(**{measure: ["0.5"]})] == [measure]


def test_duplicates_are_pointed_out_across_formats_and_counted_once():
    shutil.copy("games/b.SC2Replay", "games/c.SC2Replay")
    write(sc2harness.load("games/a.SC2Replay"), Path("games/d.SC2Replay.json"))
    report = document("games")
    originals = [game["duplicate_of"] and Path(game["duplicate_of"]).stem for game in report["games"]]
    assert originals == [None, None, "b", "a"]
    assert (report["summary"]["duplicates"], report["summary"]["overall"]["games"]) == (2, 2)
    assert f"the same game as {Path('games/b.SC2Replay')}" in validate("games").stdout


def test_a_rerun_reuses_results_by_content_and_gives_the_same_output():
    first = validate("games", "--out", "out", "--format", "json", "--ticks")
    again = validate("games", "--out", "out", "--format", "json", "--ticks")
    assert ("reused" in first.stderr, "reused 2 of 2" in again.stderr) == (False, True)
    assert again.stdout == first.stdout

    Path("games/a.SC2Replay").rename("games/z.SC2Replay")
    shutil.copy(SCRIPTED / "zerg-terran.SC2Replay.json", "games/b.SC2Replay")
    moved = validate("games", "--out", "out", "--format", "json", "--ticks")
    assert "reused 1 of 2" in moved.stderr
    assert moved.stdout == validate("games", "--format", "json", "--ticks").stdout


def test_a_damaged_stored_result_is_computed_again():
    first = validate("games", "--out", "out")
    next(Path("out").iterdir()).write_text('{"format": 1, "resu')
    again = validate("games", "--out", "out")
    assert "reused 1 of 2" in again.stderr
    assert again.stdout == first.stdout


def test_other_options_reuse_nothing():
    validate("games", "--out", "out")
    for other in (["--until", "0:40"], ["--unit-error", "3"], ["--race", "P"]):
        assert "reused" not in validate("games", "--out", "out", *other).stderr, other


def test_changed_tables_or_emulator_code_reuse_nothing():
    Path("tables").mkdir()
    table = Path(shutil.copy(table_files()[0], "tables"))
    code = Path("changing_sim.py")
    code.write_text("from tests.support.jobs import Idle\n")
    arguments = ("games", "--out", "out", "--tables", "tables", "--emulator", "changing_sim:Idle")
    validate(*arguments, status=1)
    for changed in (table, code):
        assert "reused 2 of 2" in validate(*arguments, status=1).stderr
        changed.write_bytes(changed.read_bytes() + b"\n")
        assert "reused" not in validate(*arguments, status=1).stderr


def test_a_game_on_which_an_emulator_crashed_is_tried_again():
    arguments = ("games", "--out", "out", "--emulator", "builtins:int")
    assert "TypeError" in validate(*arguments, status=1).stdout
    assert "reused" not in validate(*arguments, status=1).stderr


def test_a_baseline_forgives_old_failures_and_shows_both_kinds_of_change():
    validate("games", *IDLE, "--save-baseline", "bad.json", status=1)
    validate("games", "--save-baseline", "good.json")
    Path("games").rename("moved")

    assert "0 worse, 0 better, 2 same, 0 new" in validate("moved", *IDLE, "--baseline", "bad.json").stdout
    assert "better: status failed -> passed" in validate("moved", "--baseline", "bad.json").stdout
    worse = validate("moved", *IDLE, "--baseline", "good.json", status=1).stdout
    assert "worse: player 1 births_matched 1 -> 0" in worse
    one = validate("moved/a.SC2Replay", "--baseline", "good.json").stdout
    assert "In the baseline but not in this run: 1 (games/b.SC2Replay)" in one


def test_a_game_that_is_not_in_the_baseline_is_held_to_the_tolerances():
    validate("games/a.SC2Replay", *IDLE, "--save-baseline", "b.json", status=1)
    report = document("games", *IDLE, "--baseline", "b.json", status=1)
    assert [game["baseline"]["verdict"] for game in report["games"]] == ["same", "new"]


def test_saving_a_baseline_destroys_no_other_file():
    assert "left as it is" in validate("games", "--save-baseline", "games/a.SC2Replay", status=2).stderr
    assert Path("games/a.SC2Replay").read_bytes() == opening(*PVZ)


def scores(report):
    return [player for game in report["games"] for player in game["players"]]


def test_the_python_example_passes_the_scripted_games():
    report = document(SCRIPTED, "--emulator", "examples.naive_emulator:NaiveEmulator", *NO_BANK)
    assert {player["births_matched"] for player in scores(report)} == {1}


@pytest.mark.heavy
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_javascript_example_scores_the_same_as_the_python_one():
    program = document(SCRIPTED, "--emulator-cmd", f'node "{EXAMPLES / "naive_emulator.js"}"', *NO_BANK)
    factory = document(SCRIPTED, "--emulator", "examples.naive_emulator:NaiveEmulator", *NO_BANK)
    assert scores(program) == scores(factory)
