"""Each kind of wrong rule is planted, and must be the only one named."""

import shutil
from collections import Counter
from dataclasses import replace
from functools import cache, partial

import pytest

from benchmarks.planted_rules import Plant, planted, trials
from sc2harness import Options, diagnose, load, model
from sc2harness.diagnosis import Examined, GameNote, conclude
from sc2harness.diagnosis.examining import prepare
from sc2harness.emulator import Emulation
from sc2harness.emulator.external import CommandEmulator
from sc2harness.game import Game
from tests.support.broken import answering
from tests.support.corpus import REPLAYS, SCRIPTED, public_files
from tests.support.script import Script

EXAMPLE = REPLAYS.parent / "examples" / "stepped_protoss.js"


@cache
def players(glob=None):
    paths = public_files(glob) if glob else sorted(SCRIPTED.iterdir())
    return [player for path in paths for player in prepare(Game(load(path)), Options())]


def as_scripted(emulator, setup):
    """The scripter gives the first and the second worker at a field the same yield."""
    setup.constants.rules.update({"minerals_per_minute.first": 56, "minerals_per_minute.second": 56})
    return emulator(setup)


def diagnosed(emulator, glob=None, race=None):
    """A scripted game has too few cases for most rules, so the emulator plays it three times."""
    evidence = []
    for player in players(glob):
        if race in (None, player.case.setup.race):
            evidence.append(player.try_out(emulator if glob else partial(as_scripted, emulator)))
            again = {
                rule: tally if rule.kind == "income" else replace(tally, true=Counter())
                for rule, tally in evidence[-1].items()
            }
            evidence += [] if glob else [again, again]
    return conclude(Examined(GameNote("a game", "used"), each) for each in evidence)


def wrong(diagnosis):
    return {(rule.kind, rule.subject): (rule.true, rule.emulated) for rule in diagnosis.wrong}


def with_rules(**rules):
    return lambda setup: setup.constants.rules.update(rules) or Emulation(setup)


def test_a_pylon_that_finishes_in_a_samples_loop_shows_in_the_next_sample():
    script = Script()
    protoss = script.player("Protoss")
    protoss.select(4, protoss.workers[0])
    protoss.build(800 - 400 - 24, "Pylon", (30, 90))
    replay = script.replay(1200)
    for event in replay.tracker_events:
        if isinstance(event, model.PlayerStats) and event.loop == 800:
            event.supply_made -= 8  # The scripter counts it at once, which the game does not.
    game = Game(replay)
    assert game.truth.units[-1].finished_loop == 800
    (player,) = prepare(game, Options())
    votes = {rule.kind: tally.true for rule, tally in player.try_out(Emulation).items()}
    assert votes["supply_cap"] == {8: 1}


def test_our_emulator_has_right_rules_of_each_kind_and_no_wrong_one():
    diagnosis = diagnosed(Emulation)
    right = {rule.kind for rule in diagnosis.rules if rule.status == "right"}
    assert (diagnosis.verdict, wrong(diagnosis)) == ("passed", {})
    assert right >= {"time", "mineral_price", "gas_price", "supply", "supply_cap", "income"}


@pytest.mark.parametrize(
    ("plant", "values"),
    [
        (Plant("time", "Probe", "Protoss", 0.08), (272, 294)),
        (Plant("time", "Zergling", "Zerg", -0.08), (384, 353)),
        (Plant("time", "Marine", "Terran", 1), (400, 800)),
        (Plant("mineral_price", "SCV", "Terran", 25), (50, 75)),
        (Plant("mineral_price", "Pylon", "Protoss", -25), (100, 75)),
        (Plant("gas_price", "Zealot", "Protoss", 25), (0, 25)),
        (Plant("supply", "Zergling", "Zerg", 1), (0.5, 1.5)),
        (Plant("supply", "Marine", "Terran", -1), (1, 0)),
    ],
    ids=str,
)
def test_a_wrong_rule_is_named_alone_with_both_values(plant, values):
    assert wrong(diagnosed(partial(planted, [plant]), race=plant.race)) == {
        (plant.kind, plant.subject): values
    }


@pytest.mark.parametrize("error", [-0.35, -1 + 1e-9])
def test_a_wrong_income_is_named_alone(error):
    found = wrong(
        diagnosed(partial(planted, [Plant("income", "minerals", "Protoss", error)]), race="Protoss")
    )
    ((true, emulated),) = found.values()
    assert (list(found), emulated / true) == ([("income", "minerals")], pytest.approx(1 + error, abs=0.03))


def test_an_allys_gift_is_no_income():
    replay = load(SCRIPTED / "terran-protoss.SC2Replay")
    before = prepare(Game(replay), Options())[1]
    gift = model.Trade(before.stretches[0].start + 1, 0, before.case.setup.player_id, 500, 0)
    after = prepare(Game(replace(replay, trades=[gift])), Options())[1]
    assert after.stretches == [stretch for stretch in before.stretches if stretch.start > gift.loop] != []
    assert after.case.background == before.case.background


def test_no_interceptor_is_replaced_while_a_price_is_tried():
    script = Script()
    protoss = script.player("Protoss")
    protoss.select(10, protoss.town_hall)
    protoss.train(12, "Probe")
    before = prepare(Game(script.replay(660)), Options())[0]
    protoss.death(50, protoss.birth(30, "Interceptor"))
    assert prepare(Game(script.replay(660)), Options())[0].case.background == before.case.background != []


def test_wrong_supply_provided_is_named():
    assert wrong(diagnosed(with_rules(supply_per_depot=10), race="Protoss")) == {
        ("supply_cap", "Pylon"): (8, 10)
    }


def test_the_true_value_is_the_replays_even_where_our_table_is_wrong():
    game = Game(load(SCRIPTED / "terran-protoss.SC2Replay"))
    game.constants = game.constants.copy()
    game.constants.prices["Probe"] = 75, 0
    sides = prepare(game, Options()) * 3
    diagnosis = conclude(Examined(GameNote("a", "used"), side.try_out(Emulation)) for side in sides)
    found = next(rule for rule in diagnosis.wrong if rule.kind == "mineral_price")
    assert (found.subject, found.true, found.emulated, found.true_from) == ("Probe", 50, 75, "replays")


def test_an_emulator_that_ignores_credit_is_still_judged():
    def penniless(setup):
        return planted([Plant("time", "Zealot", "Protoss", 0.1)], replace(setup, credit=0, took_effect=False))

    assert wrong(diagnosed(penniless, race="Protoss")) == {("time", "Zealot"): (608, 669)}


def test_births_that_are_rounded_to_steps_are_not_wrong_but_hide_no_wrong_time():
    def rounded(state, loop):
        return {"births": [replace(birth, loop=loop) for birth in state.births]}

    slow = partial(planted, [Plant("time", "Zealot", "Protoss", 0.08)])
    assert wrong(diagnosed(answering(rounded))) == {}
    assert list(wrong(diagnosed(answering(rounded, slow)))) == [("time", "Zealot")]


def test_what_is_not_modelled_is_unchecked_and_never_right():
    blank = answering(
        lambda state, loop: {"minerals": 0, "gas": 0, "supply_used": 0, "supply_cap": 0, "larvae": None}
    )
    rules = diagnosed(blank).rules
    assert {rule.kind for rule in rules if rule.status != "unchecked"} == {"time"}
    assert all("shows no" in rule.reason for rule in rules if rule.kind not in ("time", "speed"))


def test_nothing_judged_is_no_pass():
    assert diagnose([]).verdict == "nothing checked"
    assert (
        diagnose(load(SCRIPTED / "protoss-zerg.SC2Replay"), Options(until=100)).verdict == "nothing checked"
    )


def test_a_game_that_is_cut_short_fails_the_run():
    replay = load(SCRIPTED / "protoss-zerg.SC2Replay")
    diagnosis = diagnose(replace(replay, game_events=[e for e in replay.game_events if e.loop < 1000]))
    assert (diagnosis.verdict, "game events stop" in diagnosis.games[0].reason) == ("failed", True)


def test_a_crash_fails_the_game_and_the_run():
    diagnosis = diagnose(load(SCRIPTED / "protoss-zerg.SC2Replay"), Options(emulator=lambda setup: 1 / 0))
    assert (diagnosis.verdict, "ZeroDivisionError" in diagnosis.games[0].reason) == ("failed", True)


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("race", "rules", "named"),
    [
        ("Protoss", {"chrono_speed": 1.35}, ("chrono", "speed")),
        ("Protoss", {"chrono_loops": 400}, ("chrono", "duration")),
        ("Protoss", {"warp_in_loops": 112}, ("warp_in", "fast")),
        ("Terran", {"mule_minerals": 0}, ("mule", "minerals")),
        ("Zerg", {"inject_larvae": 4}, ("inject", "larvae")),
        ("Zerg", {"inject_loops": 720}, ("inject", "time")),
        ("Zerg", {"larva_loops": 10**6}, ("larva", "rate")),
    ],
    ids=str,
)
def test_the_rules_that_only_real_games_show(race, rules, named):
    assert list(wrong(diagnosed(with_rules(**rules), "pro/*-[01]*", race))) == [named]


@pytest.mark.corpus
@pytest.mark.parametrize(
    "glob", ["ladder/26490-b45c*", "ladder/97563-33d5*", "pro/80188-b445*", "pro/93333-fb66*"]
)
def test_single_games_raise_no_false_alarm(glob):
    """In turn: buildings that start at once, Reapers behind a Marine, a Warp Prism, a cancelled Extractor."""
    assert wrong(diagnosed(Emulation, glob)) == {}


@pytest.mark.corpus
def test_the_drone_of_a_cancelled_building_goes_back_to_work():
    rules = diagnosed(Emulation, "pro/93333-[0-2]*", "Zerg").rules
    (income,) = (rule for rule in rules if (rule.kind, rule.subject) == ("income", "minerals"))
    assert income.emulated == pytest.approx(income.true, rel=0.02)


@pytest.mark.corpus
def test_a_seeded_part_of_the_benchmark():
    runs = list(trials(public_files("pro/*-[89]*"), runs=2, at_once=5, seed=1))
    assert not any(found - plants.keys() for plants, found in runs)
    assert sum(len(found) for _, found in runs) >= 0.9 * 2 * 5


@pytest.mark.corpus
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_example_has_exactly_its_two_faults():
    example = CommandEmulator(f"node '{EXAMPLE.as_posix()}'")
    assert set(wrong(diagnosed(example, "pro/*-[01]*", "Protoss"))) == {
        ("income", "minerals"),
        ("time", "Stalker"),
    }
