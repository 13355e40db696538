"""Our mover on scripted games, where each answer follows from speeds and ranges."""

from dataclasses import replace

import pytest

from sc2harness import load, model, read_positions
from sc2harness.emulator import protocol
from sc2harness.movement.kinds import unit_data
from sc2harness.movement.mover import Mover
from sc2harness.orders import Order
from sc2harness.tables.model import Ability
from sc2harness.unit_types import ARMY
from tests.support.battles import ATTACK, HOLD, PATROL, STOP, Battle, skirmish
from tests.support.corpus import public

PHOENIX, STALKER = 4.25 / 16, 2.9531 / 16
STALKER_REACH = 6 + 0.625 + 1
"""Against an Overlord: its range, and both radii."""


def track(battle, tag, loops=960, **options):
    rows = read_positions(battle.replay(loops), **options)
    return [(row.x, row.y, row.fighting) for row in rows if row.unit_tag == tag]


def at(x, y=200, fighting=False):
    return round(x, 2), round(y, 2), fighting


def test_a_straight_flight():
    battle = Battle()
    phoenix = battle.unit(battle.protoss, "Phoenix", 20, 130)
    battle.give(battle.protoss, 101, phoenix, to=(110, 250))
    flown = [PHOENIX * (loop - 101) for loop in (240, 480)]
    assert track(battle, phoenix) == [*(at(20 + 0.6 * c, 130 + 0.8 * c) for c in flown), *[at(110, 250)] * 2]
    assert track(battle, phoenix, at=117) == [at(20 + 0.6 * 4.25, 130 + 0.8 * 4.25)]


def test_a_queued_path():
    battle = Battle()
    stalker = battle.unit(battle.protoss, "Stalker", 20)
    for loop, place in ((10, (50, 200)), (11, (50, 240)), (13, (90, 240))):
        battle.give(battle.protoss, loop, stalker, to=place, queued=loop > 10)
    assert track(battle, stalker, 720) == [
        at(50, 200 + 230 * STALKER - 30),
        at(50 + 470 * STALKER - 70, 240),
        at(90, 240),
    ]


def test_an_attack_move_stops_at_its_range_and_resumes():
    battle = Battle()
    stalker, overlord = battle.unit(battle.protoss, "Stalker", 20), battle.unit(battle.zerg, "Overlord", 58)
    battle.give(battle.protoss, 10, stalker, ATTACK, (120, 200))
    battle.zerg.death(403, overlord, killer=1)
    halt = 58 - STALKER_REACH
    first, second, third, last = track(battle, stalker)
    assert first == at(halt, fighting=True)
    assert second == at(halt + 77 * STALKER, fighting=True)
    assert (third, last) == (at(halt + 317 * STALKER), at(120))
    assert track(battle, overlord) == [at(58, fighting=True)]


@pytest.mark.parametrize(
    ("unit_type", "ability", "x"), [("Stalker", (None, None), 120), ("Zealot", ATTACK, 120)]
)
def test_no_fight_on_a_plain_move_or_without_a_weapon_for_it(unit_type, ability, x):
    battle = Battle()
    unit = battle.unit(battle.protoss, unit_type, 20)
    battle.unit(battle.zerg, "Overlord", 58)
    battle.give(battle.protoss, 10, unit, ability, (120, 200))
    rows = track(battle, unit)
    assert rows[-1] == at(x)
    assert not any(fighting for *_, fighting in rows)


@pytest.mark.parametrize(
    ("enemy_x", "ability", "expected"),
    [(25, STOP, at(25 - 0.1 - 0.5 - 0.75, fighting=True)), (25, HOLD, at(20)), (28, STOP, at(20))],
)
def test_an_idle_unit_closes_on_an_enemy_in_reach(enemy_x, ability, expected):
    battle = Battle()
    zealot = battle.unit(battle.protoss, "Zealot", 20)
    battle.unit(battle.zerg, "Infestor", enemy_x)
    battle.give(battle.protoss, 5, zealot, ability)
    assert track(battle, zealot)[0] == expected


def test_patrol_and_stop():
    battle = Battle()
    phoenix = battle.unit(battle.protoss, "Phoenix", 20)
    battle.give(battle.protoss, 16, phoenix, PATROL, (60, 200))
    battle.give(battle.protoss, 400, phoenix, STOP)
    assert track(battle, phoenix, 720) == [at(100 - 224 * PHOENIX), *[at(20 + 384 * PHOENIX - 80)] * 2]


def test_anchors_mend_later_rows_but_not_their_own():
    battle = Battle()
    phoenix = battle.unit(battle.protoss, "Phoenix", 20)
    battle.sample(240, phoenix, 33)
    assert track(battle, phoenix, 480, anchored=True) == [at(20), at(33)]
    assert track(battle, phoenix, 480) == [at(20), at(20)]


def falsified(replay):
    events = [
        replace(event, x=1, y=1) if isinstance(event, model.UnitDied) else event
        for event in replay.tracker_events
    ]
    samples = [
        model.UnitPositions(sample.loop, [(index + 1, y, x) for index, x, y in sample.places[::2]])
        for sample in replay.unit_positions
    ]
    return replace(replay, tracker_events=events, unit_positions=samples)


@pytest.mark.parametrize(
    "game",
    [skirmish, pytest.param(lambda: load(public("pro/76052-006711d8.SC2Replay")), marks=pytest.mark.corpus)],
)
def test_it_sees_no_position_that_it_is_scored_on(game):
    replay = game()
    rows = read_positions(replay)
    assert rows == read_positions(falsified(replay))
    assert rows != read_positions(falsified(replay), anchored=True)


def test_every_army_type_has_its_data():
    assert [name for name in [*ARMY, "Overlord"] if not unit_data().kind(name, 75689).speed] == []
    assert {name for change in unit_data().changes for name in change.units} <= unit_data().units.keys()


# The rules that need an ability by name go through the protocol.


def born(tag, unit_type, x, player_id=1, loop=0, creator=None):
    return protocol.UnitAppeared(loop, tag, unit_type, player_id, True, x, 0, creator)


def order(loop, tags, name=None, x=None, on=None, caster=None, player_id=1):
    target = None if x is None else model.TargetUnit(on, 0, 1, x, 0) if on else model.TargetPoint(x, 0)
    ability = name and Ability(1, 0, name, caster=caster)
    return Order(loop, player_id, 0, ability and 1, ability and 0, ability, False, False, target, tags, None)


RULES = {
    "a rally point": ([born(2, "Stargate", 0), order(5, (2,), x=99), born(1, "Oracle", 0, 1, 160, 2)], 40),
    "a Hatchery's rally point": (
        [born(2, "Hatchery", 3), born(3, "Egg", 0), order(5, (2,), x=99), born(1, "Mutalisk", 0, 1, 160, 3)],
        40,
    ),
    "an egg's own rally point": (
        [
            *(born(2, "Hatchery", 3), born(3, "Egg", 0), order(5, (2,), x=99), order(6, (3,), x=12)),
            born(1, "Mutalisk", 0, 1, 160, 3),
        ],
        12,
    ),
    "an upgrade": (
        [born(1, "Overlord", 0), order(0, (1,), x=99), protocol.UpgradeDone(160, 1, "overlordspeed")],
        10 * 0.6445 + 10 * 1.8789,
    ),
    "another player's upgrade": (
        [born(1, "Overlord", 0), order(0, (1,), x=99), protocol.UpgradeDone(160, 2, "overlordspeed")],
        20 * 0.6445,
    ),
    "stim": ([born(1, "Marine", 0), order(0, (1,), x=99), order(16, (1,), "Stimpack")], 2.25 * (20 + 7.5)),
    "creep": ([born(2, "Hatchery", 0), born(1, "Queen", 0), order(288, (1,), x=99)], 2 * 2.5),
    "siege": (
        [
            *(born(1, "SiegeTank", 0), order(0, (1,), x=99), order(32, (1,), "Siege", caster="SiegeTank")),
            *(protocol.UnitChanged(96, 1, "SiegeTankSieged", 1, True), order(100, (1,), x=99)),
        ],
        4.5,
    ),
    "a burrowed enemy": (
        [born(1, "Marine", 0), born(2, "ZerglingBurrowed", 20, 2), order(0, (1,), "Attack", 40)],
        40,
    ),
    "an ally": ([born(1, "Marine", 0), born(2, "Infestor", 20, 3), order(0, (1,), "Attack", 40)], 40),
    "blink, and its cooldown": (
        [born(1, "Stalker", 0), order(5, (1,), "Blink", 50), order(9, (1,), "Blink", 50)],
        8,
    ),
    "recall": ([born(1, "Zealot", 0), born(2, "Nexus", 90), order(5, (2,), "StrategicRecall", 1)], 90),
    "follow": (
        [born(1, "Phoenix", 0), born(2, "Oracle", 10), order(0, (1,), x=10, on=2), order(0, (2,), x=50)],
        48.5,
    ),
    "a transport": (
        [
            *(born(1, "Marine", 0), born(2, "Medivac", 1), order(0, (1,), x=1, on=2)),
            *(order(16, (2,), "UnloadAt", 20, caster="Medivac"), order(200, (2,), x=90)),
        ],
        20,
    ),
    "a Nydus Worm": (
        [
            *(born(1, "Roach", 0), born(2, "NydusNetwork", 3), born(3, "NydusCanal", 150)),
            *(order(0, (1,), x=3, on=2), order(99, (3,), "UnloadAll")),
        ],
        150,
    ),
    "a shade": (
        [
            *(born(1, "Adept", 0), order(0, (1,), "PsionicTransfer", 30, caster="Adept")),
            *(born(2, "AdeptPhaseShift", 0, creator=1), protocol.UnitGone(160, 2, False)),
        ],
        30,
    ),
    "a cast": ([born(1, "Ravager", 0), order(0, (1,), "CorrosiveBile", 30, caster="Ravager")], 21),
    "a unit that is clicked on": ([born(1, "Zealot", 0), order(5, (), x=70, on=1, player_id=2)], 70),
    "its company": ([born(1, "Zealot", 1), born(2, "Zealot", 0), order(5, (), x=10, on=2, player_id=2)], 7),
    "an enemy's order": ([born(1, "Zealot", 0), order(5, (1,), x=9, player_id=2)], 0),
}


@pytest.mark.parametrize("rule", RULES)
def test_a_rule(rule):
    inputs, x = RULES[rule]
    setup = protocol.Setup(75689, 1, "Terran", (), (), None, None, teams={1: 1, 2: 2, 3: 1})
    (position,) = (found for found in Mover(setup).advance(320, inputs).positions if found.unit_tag == 1)
    assert position.x == pytest.approx(x, abs=0.001)
