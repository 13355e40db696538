"""`discover --against`: another project's ability table, held against games."""

import csv
import json
from dataclasses import asdict

import pytest
from typer.testing import CliRunner

from sc2harness import judge_table, load
from sc2harness.cli import app
from sc2harness.discovery.evidence import Evidence
from sc2harness.discovery.other_table import corrected_names, judge_names
from sc2harness.errors import ConfigError
from sc2harness.fit.usage import Usage
from sc2harness.tables import Table, load_tables
from sc2harness.tables.history import by_hand
from tests.support.corpus import SCRIPTED

GAME = SCRIPTED / "terran-protoss.SC2Replay"
KNOWN = {
    (ability.name, ability.caster): ability
    for table in sorted(load_tables(), key=lambda table: table.games)
    for ability in table.abilities.values()
    if ability.name and ability.commands
}


def used(*abilities, commands=50, name="table"):
    """A derived table with these abilities on links 0, 1 and so on, each given by its own caster."""
    table, evidence = Table(name, (1,), {}), Evidence()
    for link, ability in enumerate(abilities):
        table.abilities[link, 0] = ability
        usage = evidence.usages[link, 0] = Usage(("game", 1), commands, commands, commands)
        usage.casters[ability.caster] = usage.targets[ability.target] = commands
    return table, evidence


def statuses(names, *abilities, commands=50):
    theirs = {(link, 0): name for link, name in enumerate(names)}
    return [entry.status for entry in judge_names(theirs, [used(*abilities, commands=commands)])]


@pytest.mark.parametrize(
    ("ours", "caster", "agree", "conflict", "unjudged"),
    [
        (
            "TrainMarine",
            "Barracks",
            "Marine trainmarine BuildMarine AbilityId.BARRACKSTRAIN_MARINE Train_Marine_quick",
            "Marauder TRAIN_REAPER ChronoBoost",
            "Soldier CancelMarine HallucinateProbe 560",
        ),
        ("TrainZealot", "Gateway", "Zealot", "WarpInZealot WARPGATETRAIN_ZEALOT", ""),
        ("WarpInZealot", "WarpGate", "Zealot TrainZealot", "GATEWAYTRAIN_ZEALOT", ""),
        ("TrainQueen", "Hatchery", "TRAINQUEEN_QUEEN", "MorphDrone", "CANCEL_QUEEN"),
        ("BuildBarracksReactor", "Barracks", "ReactorBarracks Reactor", "BuildBarracks FactoryReactor", ""),
        ("ResearchZerglingmovementspeed", "SpawningPool", "EvolveMetabolicBoost", "AdrenalGlands", "Speed"),
        ("ResearchZergGroundArmorsLevel2", "EvolutionChamber", "GroundCarapace2", "GroundArmor1", "Armor"),
        ("ResearchStimpack", "BarracksTechLab", "Stimpack", "CombatShield", ""),
        ("ChronoBoost", "Nexus", "EFFECT_CHRONOBOOSTENERGYCOST", "NexusMassRecall", "TimeWarp"),
        ("Lift", "Factory", "Lift LiftFactory", "LiftBarracks LandFactory", ""),
        ("Burrow", "Roach", "BurrowRoach", "UnburrowRoach", "BurrowZergling"),
        ("RallyWorkers", "Nexus", "SetWorkerRally", "Attack", "Rally"),
    ],
)
def test_names_are_matched_by_meaning(ours, caster, agree, conflict, unjudged):
    lists = {"agrees": agree, "conflict": conflict, "unjudged": unjudged}
    expected = {name: status for status, names in lists.items() for name in names.split()}
    assert {name: statuses([name], KNOWN[ours, caster])[0] for name in expected} == expected


def test_every_name_of_ours_agrees_with_itself_and_conflicts_when_swapped():
    abilities = sorted({name: ability for (name, _), ability in KNOWN.items()}.values(), key=lambda a: a.name)
    names = [ability.name for ability in abilities]
    assert set(statuses([f"SC2_{name.upper()}" for name in names], *abilities)) == {"agrees"}
    assert set(statuses(names[1:] + names[:1], *abilities)) == {"conflict"}


def test_every_alias_is_for_a_name_of_ours():
    names = {ability.name for table in load_tables() for ability in table.abilities.values()}
    assert set(by_hand("names")["aliases"]) - names == set()


def test_a_few_commands_that_fit_either_name_convict_neither():
    scan = KNOWN["ScannerSweep", "CommandCenter"]
    assert scan.known_by == "caster and target"
    assert [statuses(["Land"], scan, commands=commands)[0] for commands in (5, 50)] == [
        "unjudged",
        "conflict",
    ]
    assert statuses(["Blink"], scan, commands=5) == ["conflict"]


def test_games_whose_links_differ_have_no_one_corrected_table():
    derived = [used(KNOWN["TrainMarine", "Barracks"], name="old"), used(KNOWN["Lift", "Factory"], name="new")]
    entries = judge_names({(0, 0): "Marine"}, derived)
    assert [(entry.table, entry.status) for entry in entries] == [("old", "agrees"), ("new", "conflict")]
    with pytest.raises(ConfigError, match="new, old"):
        corrected_names(entries)


@pytest.fixture
def run(tmp_path):
    def run(rows, *options):
        with (tmp_path / "theirs.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("link", "index", "name"), *rows])
        arguments = ["discover", GAME, "-j", "0", "--against", tmp_path / "theirs.csv", *options]
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    return run


def test_two_swapped_entries_are_found_and_corrected(run, tmp_path):
    (table,) = (table for table in load_tables() if 75689 in table.base_builds)
    right = [(*pair, ability.name) for pair, ability in table.abilities.items() if ability.name]
    assert run(right).exit_code == 0
    swap = {"TrainMarine": "TrainSCV", "TrainSCV": "TrainMarine"}
    wrong = [(link, index, swap.get(name, name)) for link, index, name in right if name != "TrainProbe"]
    result = run(wrong, "--format", "json", "--corrected", tmp_path / "corrected.csv")
    entries = json.loads(result.stdout)["entries"]
    assert result.exit_code == 1
    assert {
        (e["status"], e["theirs"], e["ours"]) for e in entries if e["ours"] not in (None, e["theirs"])
    } == {
        ("conflict", "TrainMarine", "TrainSCV"),
        ("conflict", "TrainSCV", "TrainMarine"),
        ("missing", None, "TrainProbe"),
    }
    assert {entry["status"] for entry in entries if not entry["commands"]} == {"unjudged"}
    assert [asdict(entry) for entry in judge_table([load(GAME)], tmp_path / "theirs.csv")] == entries
    with (tmp_path / "corrected.csv").open(newline="") as file:
        assert {(int(link), int(index), name) for link, index, name in [*csv.reader(file)][1:]} == set(right)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "has no rows"),
        ([(9999, 0, "Marine")], "nothing was judged"),
        ([(link, 0, "Something") for link in range(800)], "nothing was judged"),
        ([(1, 0, "Marine"), (1, 0, "Probe")], "row 3, column name: an earlier row calls 1/0 'Marine'"),
        ([(1, "first", "Marine")], "row 2, column index"),
    ],
)
def test_a_table_that_cannot_be_judged_never_passes(run, tmp_path, rows, message):
    result = run(rows, "--corrected", tmp_path / "corrected.csv")
    assert (result.exit_code, (tmp_path / "corrected.csv").exists()) == (2, False)
    assert message in result.stderr


def test_an_unreadable_game_fails_a_table_that_the_others_bear_out(run, tmp_path):
    (tmp_path / "empty.SC2Replay").touch()
    result = run([(175, 0, "Probe")], tmp_path / "empty.SC2Replay", "--format", "json")
    assert (result.exit_code, json.loads(result.stdout)["entries"][0]["status"]) == (1, "agrees")


def test_the_table_is_not_overwritten(run, tmp_path):
    assert "a file of its own" in run([(1, 0, "Marine")], "--corrected", tmp_path / "theirs.csv").stderr
