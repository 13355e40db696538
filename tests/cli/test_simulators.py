"""Partial emulators, fixtures, the log and the schema, through the command line."""

import codecs
import json
import shutil
import sys
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from typer.testing import CliRunner

from sc2harness import Options, export_players, load, validate_export
from sc2harness.cli import app
from sc2harness.errors import DamagedError
from tests.support import schema
from tests.support.broken import with_links
from tests.support.corpus import SCRIPTED
from tests.support.writers import write

PVZ = SCRIPTED / "protoss-zerg.SC2Replay"
NAIVE = (
    "--emulator",
    "examples.naive_emulator:NaiveEmulator",
    "--mineral-error",
    "off",
    "--gas-error",
    "off",
)
PROGRAM = """
import json, sys
input(); print(json.dumps({"protocol": 1, "declaration": json.load(open("declaration"))}), flush=True)
for line in sys.stdin:
    loop = json.loads(line)["loop"]
    reply = {"loop": loop, "units": {"Probe": 12}, "minerals": "lots" if loop > 99 else 0, "gas": 0}
    print(json.dumps(reply), flush=True)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, status=0):
    result = CliRunner().invoke(app, [*map(str, arguments), "--jobs", "0"], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def players(*arguments, status=0):
    games = json.loads(run("validate", *arguments, "--format", "json", status=status).stdout)["games"]
    return [player | {"selection": None, "orders": None} for game in games for player in game["players"]]


def program(**declaration):
    Path("sim.py").write_text(PROGRAM)
    Path("declaration").write_text(json.dumps(declaration))
    return "--emulator-cmd", f'"{sys.executable}" -S sim.py'


def lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def test_players_keeps_one_race_in_any_matchup():
    assert [player["race"] for player in players(SCRIPTED, "--players", "protoss")] == ["Protoss"] * 2
    assert "2 passed; 1 left out" in run("validate", SCRIPTED, "--players", "P").stdout
    run("validate", PVZ, "--players", "Terran", status=2)
    run("report", PVZ, "--players", "Zerg", "--out", "pages", "--until", "0:30")
    assert sorted(page.name for page in Path("pages").glob("game-*")) == ["game-1-player-2.html"]


@pytest.mark.parametrize(
    ("output_format", "shown"),
    [
        (
            "text",
            "Not checked: gas_given, minerals_given, supply_cap, supply_used, upgrades. Verdict: passed.",
        ),
        ("json", '"not_checked": ["minerals_given", "gas_given", "supply_used", "supply_cap", "upgrades"]'),
        ("csv", "minerals_given gas_given supply_used supply_cap upgrades"),
        ("junit", 'name="not checked" value="gas_given, minerals_given, supply_cap, supply_used, upgrades"'),
    ],
)
def test_every_format_says_what_was_not_checked(output_format, shown):
    assert shown in run("validate", PVZ, *NAIVE, "--format", output_format).stdout


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        (["--upgrades-matched", "1", "--until", "1:00"], "upgrades_matched >= 1"),
        (["--births-matched", "1@0:05"], "births_matched >= 1 to 0:05"),
        ([*NAIVE, "--supply-error", "1"], "supply_error <= 1"),
    ],
)
def test_a_limit_with_nothing_to_measure_is_no_pass(arguments, limit):
    assert f"nothing to measure for the limit {limit}\n" in run("validate", PVZ, *arguments, status=2).stderr


def test_a_limit_that_is_off_or_for_an_absent_race_needs_nothing_to_measure():
    run("validate", PVZ, "--upgrades-matched", "off", "--upgrades-matched", "1@Terran")


def test_a_program_declares_in_its_first_reply():
    report = run("validate", PVZ, *program(races=["Terran"]), status=2).stdout
    assert "1 skipped. Not checked: Protoss, Zerg." in report
    assert "unknown field `race`" in run("validate", PVZ, *program(race="Terran"), status=1).stdout


def test_an_export_plays_back_with_the_same_scores():
    assert len(run("export", SCRIPTED, "--out", "out").stdout.splitlines()) == 6
    for options in ((), (*NAIVE, "--until", "1:10", "--players", "Zerg")):
        assert players("out", "--ticks", *options) == players(SCRIPTED, "--ticks", *options), options


def test_an_export_has_the_messages_that_are_sent_and_the_true_answers():
    run("export", PVZ, "--out", "out")
    run("validate", PVZ, "--log", "log")
    exported, logged = lines("out/protoss-zerg.player-1.jsonl"), lines("log/player-1.jsonl")
    assert exported[::2] == logged[::2]
    assert exported[5] == {"loop": 22, "units": {"Probe": 12}}
    for true, ours in zip(exported[3::2], logged[3::2], strict=True):
        assert (true["units"], true.get("births", [])) == (ours["units"], ours["births"])
    assert "line 2 is not as `export` writes it" in run("validate", "log", status=1).stdout


def test_games_of_one_name_get_their_own_files_and_one_that_fails_gets_none():
    Path("games/more").mkdir(parents=True)
    shutil.copy(PVZ, "games/a.SC2Replay")
    shutil.copy(PVZ, "games/more/A.SC2Replay")
    write(with_links(load(PVZ), lambda link: link + 1), Path("games/b.SC2Replay"))
    result = run("export", "games", "--out", "out", "--players", "Z", status=1)
    assert sorted(path.name for path in Path("out").iterdir()) == ["A-2.player-2.jsonl", "a.player-2.jsonl"]
    assert "b.SC2Replay is not exported: no ability table fits" in result.stderr


def test_an_unreadable_game_fails_an_export():
    Path("empty.SC2Replay").touch()
    assert "the file is empty" in run("export", "empty.SC2Replay", "--out", "out", status=1).stderr


@pytest.fixture(scope="module")
def exported():
    return export_players(load(PVZ))[1]


def test_an_export_has_no_movement_to_check(exported):
    assert validate_export(exported, Options(movement=True)).players[0].not_checked == ("positions",)


def with_rules(exported, change):
    first, rest = exported.split(b"\n", 1)
    setup = json.loads(first)
    setup["constants"]["rules"] = change(setup["constants"]["rules"])
    return json.dumps(setup).encode() + b"\n" + rest


def test_an_export_from_before_a_rule_existed_plays_back_with_that_rule(exported):
    assert validate_export(with_rules(exported, lambda rules: {})) == validate_export(exported)


def test_an_export_keeps_its_own_value_of_a_rule(exported):
    richer = with_rules(exported, lambda rules: rules | {"starting_minerals": 5000})
    assert validate_export(richer).players[0].mineral_error.max > 4900


def test_an_export_survives_a_checkout_on_windows(exported):
    assert validate_export(codecs.BOM_UTF8 + exported.replace(b"\n", b"\r\n")) == validate_export(exported)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda lines: [], "line 1"),
        (lambda lines: lines[:1], "line 2"),
        (lambda lines: lines[:-2], "it ends at loop"),
        (lambda lines: lines[:-1], "it ends at loop"),
        (lambda lines: lines[:6] + lines[8:], "line 8 .* does not follow loop 22"),
        (lambda lines: [lines[0].replace(b'"race"', b'"rice"'), *lines[1:]], "line 1 .*`race`"),
        (lambda lines: [line.replace(b'"format":1', b'"format":2') for line in lines], "line 2 .*format"),
        (lambda lines: [line.replace(b'"Order"', b'"Odor"') for line in lines], "line 5 .*'Odor'"),
        (lambda lines: [line.replace(b'"repeat"', b'"r"') for line in lines], "line 5 .*repeat"),
    ],
)
def test_a_damaged_export_is_refused_with_its_line(exported, spoil, message):
    with pytest.raises(DamagedError, match=message):
        validate_export(b"\n".join(spoil(exported.splitlines())))


def test_the_log_ends_with_the_message_that_got_a_bad_reply():
    run("validate", PVZ, *program(races=["Protoss"]), "--log", "log", status=1)
    *_, message, reply = lines("log/player-1.jsonl")
    assert (message["loop"], '"minerals": "lots"' in reply["error"]) == (110, True)
    assert "--log takes one game" in run("validate", SCRIPTED, "--log", "log", status=2).stderr


def test_the_published_schema_is_that_of_the_code():
    assert schema.PATH.read_text(encoding="utf-8") == schema.text(), "run `python -m tests.support.schema`"


def test_real_messages_meet_the_schema_and_wrong_ones_do_not():
    def meets(name, *messages):
        listed = {"$defs": published["$defs"], "items": published["$defs"][name]}
        return Draft202012Validator(listed).is_valid(list(messages))

    published = json.loads(schema.PATH.read_text(encoding="utf-8"))
    Draft202012Validator.check_schema(published)
    run("export", PVZ, "--out", "out", "--until", "1:30")
    run("validate", PVZ, "--log", "log", "--until", "1:30")
    setup, opening, *rest = lines("out/protoss-zerg.player-2.jsonl")
    ready, *replies = lines("log/player-2.jsonl")[1::2]
    real = {"Setup": [setup], "Opening": [opening], "Ready": [ready], "Reply": replies}
    for name, messages in (real | {"Advance": rest[::2], "Answer": rest[1::2]}).items():
        assert messages and meets(name, *messages), name
    assert not meets("Reply", replies[0] | {"units": {"Nexus": 1}})
    assert not meets("Reply", replies[0] | {"birth": []})
    assert not meets("Advance", rest[0] | {"inputs": [{"type": "Order", "loop": 1}]})
