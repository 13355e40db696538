"""The emulator on the public replays. docs/accuracy.md has the figures; these are their bounds."""

from collections import defaultdict
from fnmatch import fnmatchcase
from statistics import fmean, median

import pytest

from sc2harness import Options, find_games, load, validate
from sc2harness._system.collector import collector_paused
from sc2harness.dataset import Failure
from sc2harness.errors import UnreadableError
from tests.support.broken import WRONG_RULES, DropsRepeats, SwapsZealotAndStalker, slow_workers
from tests.support.corpus import manifest_names, public, public_files
from tests.support.known_failures import KNOWN_FAILURES

pytestmark = pytest.mark.corpus

TUNING, REPORTING = "pro/*-[0-7]*", "pro/*-[89a-f]*"
RACES = ("Protoss", "Terran", "Zerg")


def validated(glob):
    """Every set is held to the list of known failures, so a game that begins to pass must leave it."""
    results, failing = [], {}
    for name in manifest_names(glob):
        for source in find_games([public(name)]):
            with collector_paused():
                try:
                    results.append(result := validate(source.load(observers=False)))
                    reason = result.reason if result.status == "failed" else None
                except UnreadableError as error:
                    reason = Failure.of(error).reason
            if reason:
                failing[name.removesuffix(".SC2Replay")] = reason
    known = {name: start for name, (start, _) in KNOWN_FAILURES.items() if fnmatchcase(name, glob)}
    assert {name: reason[: len(known.get(name, reason))] for name, reason in failing.items()} == known
    assert sum(player.selection.violations for result in results for player in result.players) == 0
    return results


def by_race(results):
    players = defaultdict(list)
    for result in results:
        for player in result.players:
            if player.unit_error:
                players[player.race].append(player)
    return players


def passing(results):
    return fmean(result.status == "passed" for result in results)


def test_the_published_bot_game_is_exact_for_three_minutes():
    result = validate(load(public("aiarena/Nothing_4720936.SC2Replay")), Options(until=4032))
    assert [(player.type_error.max, player.births > 8) for player in result.players] == [(0, True)] * 2


def test_the_reporting_half():
    results = validated(REPORTING)
    players = by_race(results)
    at_most = {
        "unit error": (lambda all_: fmean(p.unit_error.mean for p in all_), (0.33, 0.5, 0.3)),
        "type error": (lambda all_: fmean(p.type_error.mean for p in all_), (1.2, 1.8, 0.65)),
        "births missed": (lambda all_: 1 - fmean(p.births_found for p in all_), (0.05, 0.08, 0.005)),
        "or invented": (lambda all_: 1 - fmean(p.births_matched for p in all_), (0.055, 0.09, 0.006)),
        "supply": (lambda all_: fmean(p.supply_error.mean for p in all_), (1, 1.2, 0.6)),
        "minerals given": (lambda all_: median(p.minerals_given for p in all_), (0.025, 0.025, 0.025)),
        "over 2 off": (
            lambda all_: fmean(p.windows["6:00"].unit_error.max > 2 for p in all_),
            (0.1, 0.1, 0.05),
        ),
        "minerals": (lambda all_: median(p.windows["6:00"].mineral_error.mean for p in all_), (30, 30, 22)),
        "gas": (lambda all_: median(p.windows["6:00"].gas_error.mean for p in all_), (20, 10, 8)),
    }
    missed = {
        (name, race): value
        for name, (measure, limits) in at_most.items()
        for race, limit in zip(RACES, limits, strict=True)
        if (value := measure(players[race])) > limit
    }
    assert missed == {}
    assert passing(results) >= 0.97


def test_the_tuning_half():
    assert passing(validated(TUNING)) >= 0.99


def test_bot_games():
    players = by_race(validated("aiarena/*"))
    assert max(fmean(player.unit_error.mean for player in players[race]) for race in RACES) <= 0.2
    assert max(median(player.mineral_error.mean for player in players[race]) for race in RACES) <= 80
    assert fmean(player.births_matched for player in players["Terran"]) >= 0.96


def test_ordinary_players():
    players = by_race(validated("ladder/*"))
    assert fmean(player.unit_error.mean for race in RACES for player in players[race]) <= 0.35
    assert median(player.mineral_error.mean for race in RACES for player in players[race]) <= 60


@pytest.mark.parametrize("glob", ["odd/*", "sc2egset/*"])
def test_the_other_files_get_a_verdict(glob):
    assert passing(validated(glob)) > 0.5


def test_every_patch_from_3_1():
    results = [result for result in validated("patches/*") if result.base_build >= 39576]
    players = by_race(results)
    assert max(fmean(player.unit_error.mean for player in players[race]) for race in RACES) <= 2
    for builds in (range(39576, 50000), range(97364, 98000)):  # 2016, and 5.0.16
        some = by_race(result for result in results if result.base_build in builds)
        assert fmean(player.unit_error.mean for group in some.values() for player in group) <= 2


def test_the_default_tolerances_catch_a_broken_rule():
    replays = [load(path) for path in public_files("pro/*-[def]*")]
    for emulator in (slow_workers, DropsRepeats, SwapsZealotAndStalker):
        protoss = [replay for replay in replays if any(player.race == "Protoss" for player in replay.players)]
        concerned = protoss if emulator is SwapsZealotAndStalker else replays
        assert passing(validate(replay, Options(emulator=emulator)) for replay in concerned) < 0.5


@pytest.mark.parametrize(
    ("rule", "measure"),
    list(zip(WRONG_RULES, [*["minerals_given"] * 3, "upgrades_matched", "supply_error"], strict=True)),
)
def test_a_wrong_rule_fails_on_the_measure_that_is_there_for_it(rule, measure):
    options = Options(emulator=WRONG_RULES[rule])
    reasons = [validate(load(path), options).reason or "" for path in public_files("pro/*-c*")]
    assert fmean(measure in reason for reason in reasons) >= 0.9


def test_a_zerg_whose_bank_is_tight_does_not_fall_ever_further_behind():
    zerg = validate(load(public("odd/zerg-shortfall.SC2Replay"))).players[1]
    assert zerg.race == "Zerg"
    assert zerg.unit_error.mean < 0.3


def test_money_from_an_ally_reaches_the_bank_and_is_not_held_against_the_emulator():
    recipient = validate(load(public("odd/no-table-2013.SC2Replay"))).players[1]
    assert recipient.mineral_error.mean < 100
    assert recipient.minerals_given < 0.02
