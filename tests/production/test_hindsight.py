"""`production` on scripted games, where every press, start, end, producer and outcome is known."""

from dataclasses import replace

import pytest

from sc2harness import model, read_production
from sc2harness.game import Game
from sc2harness.production import effects, trace
from tests.support import samples
from tests.support.ledger import RECIPES
from tests.support.script import Script, Seat

SCV, MARINE, PROBE, DRONE = (RECIPES[name][:2] for name in ("SCV", "Marine", "Probe", "Drone"))
CANCEL, CHRONO, ARCHON, STIM, ORBITAL, WARP_ZEALOT = (
    (124, 0),
    (721, 0),
    (267, 0),
    (165, 0),
    (227, 0),
    (214, 0),
)


def seat_of(race, **facts):
    seat = Script().player(race, **facts)
    if seat.user_id is not None:
        seat.select(4, seat.town_hall)
    return seat


def told(seat, loops, product=None):
    rows = read_production(seat.script.replay(loops))
    return [
        (row.order_loop, row.start_loop, row.end_loop, row.producer_tag, row.outcome)
        for row in rows
        if product in (None, row.product)
    ]


def born(seat, name, *loops, at=None):
    return [seat.birth(loop, name, at or seat.town_hall, RECIPES[name].ability) for loop in loops]


def worked(seat, loops):
    game = Game(seat.script.replay(loops))
    return [effect for order, effect in zip(game.orders, effects(game), strict=True) if order.product]


@pytest.mark.parametrize("races", samples.SAMPLES.values(), ids=samples.SAMPLES)
def test_the_sample_games_are_told_exactly_as_scripted(races, monkeypatch):
    script = []

    def recording(method):
        def play(seat, loop, name, *arguments, **options):
            selected = list(seat.selection)
            larva = next((tag for tag in seat.larvae(loop) if tag in selected), None)
            made = method(seat, loop, name, *arguments, **options)
            end = seat.ledger.purchases[-1][1]
            for tag in made if isinstance(made, list) else [made]:
                script.append((tag, name, loop, end - RECIPES[name].loops, end, larva or selected[0]))
            return made

        return play

    for method in ("train", "hatch", "build"):
        monkeypatch.setattr(Seat, method, recording(getattr(Seat, method)))
    rows = read_production(samples.played(*races))
    found = [(r.unit_tag, r.product, r.order_loop, r.start_loop, r.end_loop, r.producer_tag) for r in rows]
    assert len(script) > 20
    assert sorted(found) == sorted(script)
    assert {(row.outcome, row.source) for row in rows} == {("finished", "tracker")}


def test_a_full_queue_refuses_the_sixth_press_and_takes_one_after_the_first_birth():
    seat = seat_of("Terran")
    for loop in (20, 40, 60, 80, 100, 120, 400):
        seat.order(loop, *SCV)
    ends = [292 + 271 * number for number in range(6)]
    born(seat, "SCV", *ends)
    presses = (20, 40, 60, 80, 100, 400)
    assert told(seat, 3000) == [
        (press, end - 272, end, seat.town_hall, "finished") for press, end in zip(presses, ends, strict=True)
    ]
    assert worked(seat, 3000) == [True] * 5 + [False, True]


def test_a_supply_block_delays_the_start_until_the_depot_is_finished():
    seat = seat_of("Terran")
    for loop in (20, 300, 600):
        seat.train(loop, "SCV")
    seat.order(900, *SCV)
    seat.select(950, seat.workers[0])
    seat.build(1000, "SupplyDepot", (30, 30))
    born(seat, "SCV", 1504 + 272)
    assert told(seat, 2000, "SCV")[-1] == (900, 1504, 1776, seat.town_hall, "finished")
    rows = read_production(seat.script.replay(2000))
    assert [(row.product, row.supply, row.certain) for row in rows] == [
        *(("SCV", 12, True), ("SCV", 13, True), ("SCV", 14, True)),
        *(("SupplyDepot", 15, True), ("SCV", 15, True)),
    ]


def test_a_cancel_takes_the_last_item_whether_it_waits_or_is_under_way():
    seat = seat_of("Terran")
    for loop, pair in [(20, SCV), (50, SCV), (80, CANCEL), (110, SCV), (700, SCV), (800, CANCEL)]:
        seat.order(loop, *pair)
    born(seat, "SCV", 292, 563)
    hall = seat.town_hall
    assert told(seat, 1500) == [
        *((20, 20, 292, hall, "finished"), (50, None, 80, hall, "cancelled")),
        *((110, 291, 563, hall, "finished"), (700, 700, 800, hall, "cancelled")),
    ]


@pytest.mark.parametrize(("second_item", "last"), [(7, "lost"), (8, "cancelled")])
def test_a_second_click_on_an_item_cancels_no_other(second_item, last):
    seat = seat_of("Terran")
    for loop in (20, 50):
        seat.order(loop, *SCV)
    for loop, item in [(80, 7), (83, second_item)]:
        seat.order(loop, CANCEL[0], 1, model.TargetData(item))
    seat.death(200, seat.town_hall, killer=2)
    assert sorted(row[-1] for row in told(seat, 1500)) == ["cancelled", last]


def test_a_lost_producer_loses_its_queue():
    seat = seat_of("Terran")
    for loop in (20, 50, 80):
        seat.order(loop, *SCV)
    born(seat, "SCV", 292)
    seat.death(400, seat.town_hall, killer=2)
    hall = seat.town_hall
    assert told(seat, 1500) == [
        *((20, 20, 292, hall, "finished"), (80, None, 400, hall, "lost"), (50, 291, 400, hall, "lost"))
    ]


def test_work_at_the_end_is_unfinished_but_a_press_that_should_have_finished_did_nothing():
    seat = seat_of("Terran")
    seat.order(20, *SCV)
    seat.order(900, *SCV)
    assert told(seat, 1000) == [(900, 900, None, seat.town_hall, "unfinished")]
    assert worked(seat, 1000) == [False, True]


def test_identical_presses_on_one_loop_are_told_apart():
    seat = seat_of("Zerg")
    seat.select(10, *seat.larvae(10)[:2])
    seat.hatch(20, "Zergling")
    seat.hatch(20, "Zergling", repeat=True)
    seat.repeat(20)
    assert [cause.press.index for cause in trace(Game(seat.script.replay(600))).causes] == [0, 0, 1, 1]
    assert worked(seat, 600) == [True, True, False]


def test_two_presses_that_explain_a_unit_equally_well_make_it_uncertain():
    seat = seat_of("Terran")
    for loop in (20, 100, 200):
        seat.order(loop, *SCV)
    born(seat, "SCV", 292, 563)
    assert [(row.order_loop, row.certain) for row in read_production(seat.script.replay(2000))] == [
        *((20, True), (100, False))
    ]


def test_a_press_is_never_invented():
    seat = seat_of("Terran")
    for loop in range(20, 2400, 300):
        seat.train(loop, "SCV")
    born(seat, "SCV", 2900)
    last = read_production(seat.script.replay(3000))[-1]
    assert (last.order_loop, last.start_loop, last.certain) == (None, 2628, False)


def test_the_computer_has_starts_and_no_presses():
    seat = seat_of("Terran", user_ids=())
    born(seat, "SCV", 300, 571)
    assert told(seat, 600) == [
        *((None, 28, 300, seat.town_hall, "finished"), (None, 299, 571, seat.town_hall, "finished"))
    ]


def _boost(seat, loop, tag):
    seat.order(loop, *CHRONO, model.TargetUnit(tag, 81, seat.player_id, *map(float, seat.script.places[tag])))


def test_a_boost_that_the_births_contradict_is_not_applied():
    seat = seat_of("Protoss")
    seat.order(20, *PROBE)
    _boost(seat, 112, seat.town_hall)
    seat.order(1000, *PROBE)
    _boost(seat, 1010, seat.town_hall)
    born(seat, "Probe", 112 + 120, 1272)
    found = trace(Game(seat.script.replay(1500)))
    assert [(cause.row.start_loop, cause.row.boosted) for cause in found.causes] == [
        (20, True),
        (1000, False),
    ]
    assert [(b.building_tag, b.loop, b.end_loop, b.press.index) for b in found.boosts] == [
        (seat.town_hall, 112, 560, 1)
    ]


@pytest.mark.parametrize(
    ("rules", "presses", "end"),
    [
        ({"chrono_speed": 1.5, "chrono_loops": 320}, [10], 300 + 30 + 227),
        ({"chrono_speed": 2, "chrono_loops": 224}, [310], 300 + 10 + 131),
        ({"chrono_speed": 1.15, "chrono_loops": 0}, [], 300 + 237),
    ],
    ids=["Heart of the Swarm", "4.0", "stays until it is moved"],
)
def test_each_form_of_chrono_boost(rules, presses, end):
    seat = seat_of("Protoss")
    seat.order(300, *PROBE)
    for loop in presses:
        _boost(seat, loop, seat.town_hall)
    born(seat, "Probe", end)
    game = Game(seat.script.replay(1000))
    game.constants = replace(game.constants, rules=game.constants.rules | rules)
    ((row,),) = [[cause.row for cause in trace(game).causes]]
    assert (row.start_loop, row.boosted, row.certain) == (300, True, True)


@pytest.mark.parametrize(("wait", "first_ends"), [(63, 1000), (64, 164)])
def test_the_nearest_nexus_whose_cooldown_is_over_moves_its_lasting_boost(wait, first_ends):
    seat = seat_of("Protoss")
    near = seat.script.birth(0, "Nexus", seat.player_id, (90, 90))
    gateways = [seat.script.birth(0, "Gateway", seat.player_id, (84, row)) for row in (87, 90)]
    seat.select(50, seat.town_hall, near)
    for loop, gateway in zip((100, 100 + wait), gateways, strict=True):
        _boost(seat, loop, gateway)
    game = Game(seat.script.replay(1000))
    game.constants = replace(game.constants, rules=game.constants.rules | {"chrono_loops": 0})
    ends = {boost.building_tag: boost.end_loop for boost in trace(game).boosts}
    assert (ends[near], ends[gateways[0]]) == (100, first_ends)


@pytest.mark.parametrize("wrong", [240, 300])
def test_the_game_overrules_a_wrong_train_time(wrong):
    seat = seat_of("Terran")
    for loop in (20, 60, 700, 740, 1400):
        seat.train(loop, "SCV")
    game = Game(seat.script.replay(2000))
    game.constants = replace(game.constants, loops=game.constants.loops | {"TrainSCV": wrong})
    rows = [cause.row for cause in trace(game).causes]
    assert [(row.start_loop, row.certain) for row in rows] == [(at, True) for at in (20, 291, 700, 971, 1400)]


def test_upgrades_and_morphs_of_buildings():
    seat = seat_of("Terran")
    lab = seat.birth(0, "BarracksTechLab")
    seat.order(100, *ORBITAL)
    seat.change_type(659, seat.town_hall, "OrbitalCommand")
    seat.select(190, lab)
    seat.order(200, *STIM)
    seat.repeat(202)
    seat.script.tracker_events.append(model.UpgradeFinished(2440, 1, "Stimpack", 1))
    assert told(seat, 2500) == [
        (100, 100, 659, seat.town_hall, "finished"),
        (200, 200, 2440, lab, "finished"),
    ]
    assert worked(seat, 2500) == [True, True, False]


def test_buildings_that_are_cancelled_lost_or_never_begun():
    seat = seat_of("Protoss")
    seat.select(10, seat.workers[0])
    for loop, x in [(100, 20), (110, 22), (120, 50)]:
        seat.order(loop, *RECIPES["Pylon"][:2], model.TargetPoint(x, 20), queued=True)
    seat.death(200, seat.start(130, "Pylon", place=(20, 20)), killer=1)
    seat.death(210, seat.start(140, "Pylon", place=(22, 20)), killer=2)
    probe = seat.workers[0]
    assert told(seat, 900) == [(100, 130, 200, probe, "cancelled"), (110, 140, 210, probe, "lost")]
    assert worked(seat, 900) == [True, True, False]


def test_eggs_that_are_cancelled_or_killed():
    seat = seat_of("Zerg")
    first, second, _ = seat.larvae(10)
    seat.select(10, first, second)
    for loop, larva in [(20, first), (30, second)]:
        seat.order(loop, *DRONE)
        seat.change_type(loop, larva, "Egg")
    seat.change_type(100, first, "Larva")
    seat.death(100, first)
    seat.death(150, second, killer=2)
    assert told(seat, 900, "Drone") == [(20, 20, 100, first, "cancelled"), (30, 30, 150, second, "lost")]


def test_warp_ins_go_by_place_and_one_press_merges_two_archons():
    seat = seat_of("Protoss")
    seat.select(10, seat.birth(0, "WarpGate"))
    for x in (20, 30):
        seat.order(50, *WARP_ZEALOT, model.TargetPoint(x, 20))
    seat.start(50, "Zealot", 131, (30, 20))
    templars = [seat.birth(0, "HighTemplar") for _ in range(4)]
    seat.select(190, *templars)
    seat.order(200, *ARCHON)
    for start, pair in [(210, templars[:2]), (230, templars[2:])]:
        seat.start(start, "Archon", start + 192)
        for templar in pair:
            seat.death(start + 192, templar)
    assert [row[:3] for row in told(seat, 900)] == [(50, 50, 131), (200, 210, 402), (200, 230, 422)]
    assert worked(seat, 900) == [False, True, True]
