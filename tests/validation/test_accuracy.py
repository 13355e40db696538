"""The emulator on the public replays. docs/accuracy.md has the figures; these are their bounds."""

from collections import defaultdict
from statistics import fmean, median

import pytest

from sc2harness import Options, load, validate
from sc2harness._system.collector import collector_paused
from tests.support.broken import DropsRepeats, SwapsZealotAndStalker, slow_workers
from tests.support.corpus import public, public_files

pytestmark = pytest.mark.corpus

TUNING, REPORTING = "pro/*-[0-7]*", "pro/*-[89a-f]*"
RACES = ("Protoss", "Terran", "Zerg")


def validated(glob):
    with collector_paused():
        results = [validate(load(path)) for path in public_files(glob)]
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
        "unit error": (lambda all_: fmean(p.unit_error.mean for p in all_), (0.6, 0.9, 1.3)),
        "type error": (lambda all_: fmean(p.type_error.mean for p in all_), (1.2, 1.8, 2.5)),
        "births missed": (lambda all_: 1 - fmean(p.births_matched for p in all_), (0.05, 0.08, 0.01)),
        "over 2 off": (
            lambda all_: fmean(p.windows["6:00"].unit_error.max > 2 for p in all_),
            (0.1, 0.1, 0.15),
        ),
        "minerals": (lambda all_: median(p.windows["6:00"].mineral_error.mean for p in all_), (30, 30, 35)),
        "gas": (lambda all_: median(p.windows["6:00"].gas_error.mean for p in all_), (20, 10, 30)),
    }
    missed = {
        (name, race): value
        for name, (measure, limits) in at_most.items()
        for race, limit in zip(RACES, limits, strict=True)
        if (value := measure(players[race])) > limit
    }
    assert missed == {}
    assert passing(results) >= 0.95


def test_the_tuning_half():
    assert passing(validated(TUNING)) >= 0.95


def test_bot_games():
    players = by_race(validated("aiarena/*"))
    assert max(fmean(player.unit_error.mean for player in players[race]) for race in RACES) <= 1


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
