"""The rule of speed, on scripted flights."""

import pytest

from sc2harness import Options
from sc2harness.diagnosis import diagnose
from sc2harness.emulator import Emulation
from sc2harness.reports.diagnosis import sentence
from tests.support.battles import ATTACK, Battle
from tests.support.speeds import AirSpeeds

OVERLORD = 0.6445 / 16


def speeds(emulator=Emulation, factors=(1,) * 6, ability=(None, None)):
    """An Overlord is sampled once for each factor, having flown that many times as fast as it should."""
    battle, x = Battle(), 20.5
    battle.zerg.select(3, *battle.zerg.larvae(3))
    battle.zerg.hatch(4, "Drone")
    overlord = battle.unit(battle.zerg, "Overlord", 20)
    battle.unit(battle.zerg, "Roach", 20)
    battle.give(battle.zerg, 8, overlord, ability, (250, 200.5))
    for number, factor in enumerate(factors, 1):
        x += OVERLORD * factor * (720 - 8 * (number == 1))
        battle.sample(720 * number, overlord, x)
    diagnosis = diagnose(battle.replay(720 * len(factors)), Options(emulator=emulator, players=("Zerg",)))
    return {rule.subject: rule for rule in diagnosis.rules if rule.kind == "speed"}, diagnosis


def test_a_right_speed_and_one_that_replays_cannot_show():
    rules, _ = speeds()
    assert (rules["Overlord"].status, rules["Overlord"].cases, rules["Overlord"].emulated) == (
        "right",
        6,
        0.9,
    )
    assert rules["Roach"].status == "unchecked"


@pytest.mark.parametrize(("factor", "emulated"), [(0.8, 0.72), (1.2, 1.08)])
def test_a_wrong_speed_is_named(factor, emulated):
    rules, diagnosis = speeds(AirSpeeds(factor))
    assert diagnosis.wrong == [rules["Overlord"]]
    assert sentence(rules["Overlord"], diagnosis).startswith(f"Overlord flies {emulated} cells a second; the")


def test_the_true_speed_comes_from_the_replay():
    rule = speeds(factors=(0.62,) * 6)[0]["Overlord"]
    assert (rule.status, rule.true) == ("wrong", pytest.approx(0.62 * 0.9, abs=0.02))


@pytest.mark.parametrize(
    "flights", [{"factors": (1,) * 4}, {"factors": (1, 0.6, 0.8, 1, 0.7, 1.3)}, {"ability": ATTACK}]
)
def test_too_few_scattered_or_fighting_flights_settle_nothing(flights):
    assert speeds(AirSpeeds(1.2), **flights)[0]["Overlord"].status == "unchecked"
