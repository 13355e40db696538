"""The client's delay: an order that comes at least so long after the last one is trusted."""

from dataclasses import replace

import pytest

from sc2harness.emulator.protocol import UnitsSeen
from tests.support.emulation import exact, has_delay, rich

UNMEASURED, MARGIN, BOT = 7, 3, 2


def deaths_echoed_after(*echoes, race="Terran", **rules):
    bench = rich(race, **rules)
    for echo in echoes:
        marine = bench.gain(bench.loop + 10, "Marine")
        bench.select(bench.loop, marine, bench.hall)
        bench.lose(bench.loop + 10, marine)
        bench.select(bench.loop + echo, bench.hall)
    return bench


@pytest.mark.parametrize(
    ("echoes", "delay"),
    [
        ([], UNMEASURED),
        ([10], 10 + MARGIN),
        ([24], 24 + MARGIN),
        ([25], UNMEASURED),
        ([20, 10], 11 + MARGIN),
        ([2, 20, 10], 10 + MARGIN),
        ([20] * 5 + [2] * 4, 20 + MARGIN),
        ([20] * 6 + [2] * 5 + [20] * 4, 2 + MARGIN),
        ([2] * 5 + [20] * 5, 20 + MARGIN),
    ],
)
def test_the_delay_is_the_median_of_the_last_nine_deaths_to_leave_the_selection_plus_a_margin(echoes, delay):
    assert has_delay(deaths_echoed_after(*echoes), delay)


@pytest.mark.parametrize(
    ("echoes", "delay", "chance"),
    [([1, 1, 1], 4, 0.04), ([1, 1, 2, 2, 3], 5, 0.04), ([1, 1, 2, 2], 4, 0.04), ([1, 2, 2, 2, 3], 5, 0.3)],
)
def test_the_parts_of_a_loop_count_in_how_likely_a_press_is_to_be_unchecked(echoes, delay, chance):
    bench = deaths_echoed_after(*echoes, **{"unchecked.1": 0.04, "unchecked.2": 0.3})
    bench.order(bench.loop + 100, "TrainSCV", bench.hall)
    referee = bench.emulation._referee
    (first,) = bench.emulation.verdicts
    assert referee.chance_unchecked(replace(first.order, loop=bench.loop + 4)) == chance
    assert has_delay(bench, delay)


@pytest.mark.parametrize(("race", "jitter"), [("Terran", 1), ("Protoss", 1), ("Zerg", 0)])
def test_a_zergs_delay_has_its_jitter_in_it_already(race, jitter):
    assert deaths_echoed_after(2, race=race).emulation._client.jitter == jitter


@pytest.mark.parametrize("after", ["nothing", "a living unit gone too", "more"])
def test_a_selection_that_the_player_changed_is_no_echo(after):
    bench = rich("Terran")
    dead, living, other = bench.workers[:3]
    bench.select(10, dead, *[living] * (after != "nothing"))
    bench.lose(20, dead)
    bench.select(30, *{"nothing": [], "more": [dead, living, other]}.get(after, [other]))
    assert has_delay(bench, UNMEASURED)


def test_a_death_is_still_awaited_after_the_selection_has_grown():
    bench = rich("Terran")
    dead, living, other = bench.workers[:3]
    bench.select(10, dead, living)
    bench.lose(20, dead)
    bench.select(22, dead, living, other)
    bench.select(30, living, other)
    assert has_delay(bench, 10 + MARGIN)


def test_a_death_outside_the_selection_has_no_echo():
    bench = rich("Terran")
    dead, living = bench.workers[:2]
    bench.lose(20, dead)
    bench.select(22, dead, living)
    bench.select(30, living)
    assert has_delay(bench, UNMEASURED)


@pytest.mark.parametrize(("again", "delay"), [(True, 10 + MARGIN), (False, UNMEASURED)])
def test_a_selected_building_that_changes_type_echoes(again, delay):
    bench = rich("Terran")
    bench.select(10, bench.hall)
    bench.change(20, bench.hall, "CommandCenterFlying")
    bench.see(30, bench.hall, again=(bench.hall,) * again)
    assert has_delay(bench, delay)


@pytest.mark.parametrize(
    ("instant", "slow", "delay"), [(2, 0, UNMEASURED), (3, 0, BOT), (7, 3, UNMEASURED), (15, 8, BOT)]
)
def test_a_player_who_mostly_orders_in_the_loop_of_the_selection_is_a_bot(instant, slow, delay):
    bench = rich("Terran")
    for wait in [0] * instant + [1] * slow:
        bench.select(bench.loop + 10, bench.hall)
        for _ in range(2):
            bench.order(bench.loop + wait, "Stop", bench.hall)
    assert has_delay(bench, delay)


@pytest.mark.parametrize(("selections", "orders"), [(3, 0), (0, 3)])
def test_a_bot_may_select_or_order_much_more_often_than_it_does_both(selections, orders):
    bench = rich("Terran")
    for loop in range(10, 200, 10):
        bench.select(loop, bench.hall)
        bench.order(loop, "Stop", bench.hall)
        for later in range(selections):
            bench.select(loop + 1 + later, bench.hall)
        for later in range(orders):
            bench.order(loop + 1 + later, "Stop", bench.hall)
    assert has_delay(bench, BOT)


@pytest.mark.parametrize(
    ("minerals", "gap", "delay"),
    [
        (50, 9, 9 + MARGIN),
        (50, 2, UNMEASURED),
        (50, 25, UNMEASURED),
        (84, 9, 9 + MARGIN),
        (85, 9, UNMEASURED),
    ],
)
def test_a_press_that_the_last_purchase_left_no_money_for_shows_the_least_delay(minerals, gap, delay):
    bench = exact("Protoss", took_effect=False, credit=0, starting_minerals=minerals, sure_spreads=3)
    for loop in (10, 10 + gap):
        bench.order(loop, "TrainProbe", bench.hall)
    assert (bench.emulation._client.delay, bench.state.refusals) == (delay, minerals < 85 and gap < 25)


def test_a_delay_that_echoes_have_measured_is_not_raised_by_a_press():
    bench = deaths_echoed_after(2, sure_spreads=3)
    bench.constants.prices["SCV"] = (9000, 0)
    for gap in (100, 9):
        bench.order(bench.loop + gap, "TrainSCV", bench.hall)
    assert bench.emulation._client.delay == 2 + MARGIN


@pytest.mark.parametrize(("again", "delay"), [(True, 15 + MARGIN), (False, UNMEASURED)])
def test_an_egg_that_shows_only_after_we_gave_it_up_is_an_echo(again, delay):
    bench = rich("Zerg")
    larva = bench.larvae[0]
    bench.order(100, "TrainDrone", larva)
    bench.at(114)
    assert bench.reasons == ["STAYED_UNCHANGED"]
    bench.at(115, UnitsSeen(115, (larva,), (9999,), (larva,) * again))
    assert (bench.reasons, bench.emulation._client.delay) == (["SHOWED_ITSELF"], delay)
