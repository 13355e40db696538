"""Each order that the game could have refused gets a verdict, with its reason."""

import pytest

from sc2harness.inference import Reason
from tests.support.emulation import Bench, as_bot, exact, rich

WITH_EFFECT = {"CLIENT_CHECKED", "AFFORDABLE", "STILL_POSSIBLE", "PAID", "SHOWED_ITSELF", "NOT_ORDERED_AGAIN"}


def holding(minerals, race="Protoss", **options):
    """With this much, for certain, and no income."""
    return exact(race, took_effect=False, starting_minerals=minerals, **{"credit": 0} | options)


def press(bench, *loops, name="TrainProbe", held=True):
    for number, loop in enumerate(loops):
        bench.order(loop, name, bench.hall, repeat=held and number > 0)
    return bench.reasons


def test_which_reasons_mean_that_the_order_took_effect():
    assert {reason.name for reason in Reason if reason.took_effect} == WITH_EFFECT
    assert len({reason.text for reason in Reason}) == len(Reason)


def test_verdicts_are_in_the_order_of_the_presses_and_leave_out_what_is_never_refused():
    bench = holding(50)
    bench.order(5, "Smart", bench.workers[0], target=bench.fields[0])
    press(bench, 10, 11)
    bench.order(30, "CancelLast", bench.hall)
    bench.order(40, "TrainZealot", bench.hall)
    verdicts = [(v.order.loop, v.order.name, v.took_effect, v.reason) for v in bench.emulation.verdicts]
    assert verdicts == [
        (10, "TrainProbe", True, Reason.CLIENT_CHECKED),
        (11, "TrainProbe", False, Reason.UNAFFORDABLE),
        (40, "TrainZealot", False, Reason.IMPOSSIBLE),
    ]
    assert bench.state.refusals == 2


def test_where_every_order_is_known_to_have_taken_effect_nothing_is_judged():
    bench = Bench("Protoss", took_effect=True)
    assert press(bench, 10, 11, 12) == []
    assert (len(bench.born(1000, "Probe")), bench.state.overdrafts) == (3, 2)


@pytest.mark.parametrize(
    ("gap", "held", "short", "reason"),
    [
        (2, True, 4, "AFFORDABLE"),
        (2, True, 4.5, "UNAFFORDABLE"),
        (3, True, 11, "AFFORDABLE"),
        (3, True, 11.5, "UNAFFORDABLE"),
        (1, False, 11, "AFFORDABLE"),
        (6, True, 50, "UNAFFORDABLE"),
        (7, True, 50, "CLIENT_CHECKED"),
    ],
)
def test_a_second_tap_may_be_further_short_than_a_held_key(gap, held, short, reason):
    assert press(holding(100 - short), 10, 10 + gap, held=held) == ["CLIENT_CHECKED", reason]


def test_a_repeat_after_a_pause_is_believed_however_far_off_the_money_is():
    reasons = press(holding(150, "Zerg"), 10, 12, 30, name="TrainQueen")
    assert reasons == ["CLIENT_CHECKED", "UNAFFORDABLE", "CLIENT_CHECKED"]


def test_a_bot_holds_no_key():
    bench = as_bot(holding(90))
    assert press(bench, 10, 10) == ["CLIENT_CHECKED", "AFFORDABLE"]


def test_an_unchecked_order_needs_the_gas_too():
    bench = rich("Protoss")
    gateway = bench.building("Gateway")
    for unit in ("Zealot", "Stalker", "Zealot"):
        bench.order(10, f"Train{unit}", gateway)
    assert bench.reasons == ["CLIENT_CHECKED", "UNAFFORDABLE", "AFFORDABLE"]


@pytest.mark.parametrize(("repeat", "reason"), [(False, "AFFORDABLE"), (True, "UNAFFORDABLE")])
def test_a_building_is_trusted_unless_it_is_a_repeat_because_placing_it_takes_time(repeat, reason):
    bench = holding(50)
    press(bench, 10)
    bench.order(11, "BuildPylon", bench.workers[0], target=(30, 30), repeat=repeat)
    assert bench.reasons[-1] == reason


@pytest.mark.parametrize(("minerals", "reason"), [(150, "AFFORDABLE"), (50, "UNAFFORDABLE")])
def test_a_bot_needs_no_time_to_place_a_building(minerals, reason):
    bench = as_bot(holding(minerals))
    press(bench, 10)
    bench.order(10, "BuildPylon", bench.workers[0], target=(30, 30))
    assert bench.reasons == ["CLIENT_CHECKED", reason]


def test_an_add_on_is_judged_by_its_price():
    bench = holding(50, "Terran")
    barracks = bench.building("Barracks")
    press(bench, 10, name="TrainSCV")
    for loop in (11, 30):
        bench.order(loop, "BuildBarracksReactor", barracks)
    bench.order(50, "BuildBarracksReactor", bench.hall)
    assert bench.reasons[1:] == ["UNAFFORDABLE", "CLIENT_CHECKED", "IMPOSSIBLE"]


def test_a_repeat_after_the_delay_proves_that_the_first_press_that_it_could_not_see_worked():
    reasons = press(holding(80), 10, 11, 12, 17)
    assert reasons == ["CLIENT_CHECKED", "STILL_POSSIBLE", "UNAFFORDABLE", "UNAFFORDABLE"]


def test_a_press_that_the_client_has_seen_fail_stays_refused():
    assert press(holding(80), 10, 11, 18) == ["CLIENT_CHECKED", "UNAFFORDABLE", "CLIENT_CHECKED"]


@pytest.mark.parametrize(
    ("short", "held", "reason"),
    [(20, True, "STILL_POSSIBLE"), (21, True, "UNAFFORDABLE"), (21, False, "STILL_POSSIBLE")],
    ids=["near", "far", "taps"],
)
def test_a_key_that_is_held_for_longer_than_the_delay_proves_nothing_if_the_money_is_far_off(
    short, held, reason
):
    bench = holding(300 - short, "Zerg")
    reasons = press(bench, 10, 12, 14, 17, name="TrainQueen", held=held)
    assert reasons == ["CLIENT_CHECKED", reason, "UNAFFORDABLE", "UNAFFORDABLE"]


def test_only_the_same_order_proves_a_press_right():
    bench = holding(50)
    gateway = bench.building("Gateway")
    press(bench, 10, 11)
    bench.order(17, "TrainZealot", gateway)
    assert bench.reasons == ["CLIENT_CHECKED", "UNAFFORDABLE", "CLIENT_CHECKED"]


def test_a_press_that_nothing_could_carry_out_is_not_proved_right():
    bench = holding(500)
    for loop in (10, 11):
        bench.order(loop, "TrainZealot", bench.hall)
    assert bench.reasons == ["IMPOSSIBLE"] * 2


@pytest.mark.parametrize(
    ("unit", "gap", "cells", "born"),
    [
        ("Zealot", 6, 0.43, 1),
        ("Zealot", 7, 0.43, 2),
        ("Zealot", 6, 0.45, 2),
        ("Stalker", 6, 0.54, 1),
        ("Stalker", 6, 0.56, 2),
    ],
)
def test_a_warp_in_fails_on_top_of_one_that_the_client_had_not_seen(unit, gap, cells, born):
    bench = rich("Protoss", workers=0, credit=1000)
    gates = [bench.building("WarpGate") for _ in range(2)]
    bench.order(10, f"WarpIn{unit}", *gates, target=(46, 48))
    bench.order(10 + gap, f"WarpIn{unit}", *gates, target=(46 + cells, 48))
    assert len(bench.born(200, unit)) == born


def test_a_building_on_top_of_another_is_impossible():
    bench = holding(500)
    bench.order(10, "BuildPylon", bench.workers[0], target=bench.places[bench.hall])
    assert bench.reasons == ["IMPOSSIBLE"]


@pytest.mark.parametrize(("minerals", "overdrafts"), [(50, 0), (49.5, 1)])
def test_any_lack_at_a_checked_order_is_an_overdraft(minerals, overdrafts):
    bench = holding(minerals)
    press(bench, 10)
    assert (bench.state.overdrafts, bench.bank()) == (overdrafts, (0, 0))


def test_what_costs_no_money_lacks_none():
    bench = holding(0)
    bench.at(3000)
    for repeat in (False, True):
        bench.order(3000, "ChronoBoost", bench.hall, target=bench.hall, repeat=repeat)
    assert (bench.reasons, bench.state.overdrafts) == (["CLIENT_CHECKED", "AFFORDABLE"], 0)


def test_a_warp_in_that_finds_no_room_was_crowded_out():
    bench = rich("Protoss", workers=0)
    gates = [bench.building("WarpGate") for _ in range(2)]
    for loop in (10, 11):
        bench.order(loop, "WarpInZealot", *gates, target=(46, 48))
    assert bench.reasons == ["CLIENT_CHECKED", "CROWDED"]


def test_a_morph_that_was_cancelled_took_effect_and_has_the_loop_of_its_end():
    bench = rich("Zerg")
    bench.order(10, "TrainDrone", *bench.larvae)
    bench.order(12, "CancelEgg", *bench.larvae)
    ((morph, verdict),) = bench.emulation._referee.verdicts.items()
    assert (verdict.took_effect, morph.cancelled_at) == (True, 12)


def test_an_unchecked_order_that_costs_gas_needs_its_minerals_too():
    bench = holding(0, credit=100)
    gateway = bench.building("Gateway")
    for unit in ("Zealot", "Sentry"):
        bench.order(10, f"Train{unit}", gateway)
    assert bench.reasons == ["CLIENT_CHECKED", "UNAFFORDABLE"]
