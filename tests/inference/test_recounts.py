"""Which guess the count of units overturns, and when."""

import pytest

from tests.support.emulation import exact

MARINE, REVIEW, PATIENCE = 400, 64, 2000


def holding(minerals, race="Terran"):
    bench = exact(race, took_effect=False, credit=0, starting_minerals=minerals, workers=0)
    for name in ("Barracks", "Gateway", "WarpGate", "SupplyDepot"):
        bench.constants.prices[name] = (0, 0)
    return bench


def press(bench, unit, building, *loops, verb="Train"):
    for loop in loops:
        bench.order(loop, verb + unit, building, repeat=True)


def marines(minerals, *loops):
    """Each press goes to a Barracks of its own."""
    bench = holding(minerals)
    all_barracks = [bench.building("Barracks") for _ in loops]
    for barracks, loop in zip(all_barracks, loops, strict=True):
        press(bench, "Marine", barracks, loop)
    return bench


def next_review(loop):
    return -(-loop // REVIEW) * REVIEW


def count(bench, *loops, unit="Marine"):
    return [bench.at(loop).units.get(unit, 0) for loop in loops]


@pytest.mark.parametrize(("loop", "made"), [(12 + MARINE - 1, 1), (12 + MARINE, 2)])
def test_a_refused_order_explains_a_unit_only_once_that_could_have_been_finished(loop, made):
    bench = marines(50, 10, 12)
    bench.see_new(loop, "Marine", 2)
    assert (count(bench, loop), bench.state.supply_used, bench.state.refusals) == ([made], made, 2 - made)


@pytest.mark.parametrize(("loop", "refusals"), [(12 + 180, 1), (12 + 181, 0)])
def test_a_protoss_unit_may_have_been_boosted_all_the_way(loop, refusals):
    bench = holding(50, "Protoss")
    press(bench, "Probe", bench.hall, 10, 12)
    bench.see_new(loop, "Probe", 2)
    assert bench.state.refusals == refusals


def test_a_unit_that_shows_itself_is_paid_for_then():
    bench = marines(60, 10, 12)
    bench.see_new(500, "Marine", 2)
    assert (bench.bank(), bench.state.overdrafts, bench.born(500, "Marine")) == ((0, 0), 0, [410, 500])


@pytest.mark.parametrize(("unit", "refusals"), [("Marine", 1), ("Reaper", 0)])
def test_a_unit_that_is_still_in_our_queue_may_have_come_sooner_in_the_game(unit, refusals):
    bench = holding(50)
    barracks = bench.building("Barracks")
    press(bench, "Marine", barracks, 10, 12)
    press(bench, unit, barracks, 50)
    bench.see_new(770, "Marine", 2)
    assert bench.state.refusals == refusals


def test_a_unit_that_nothing_explains_does_not_count_against_later_orders():
    bench = holding(50)
    barracks = bench.building("Barracks")
    bench.see_new(5, "Marine", 3)
    press(bench, "Marine", barracks, 10, 12)
    bench.lose(500, 998, "Marine")
    assert bench.state.refusals == 1
    bench.lose(500, 999, "Marine")
    assert bench.state.refusals == 0


@pytest.mark.parametrize("how", ["was seen before", "changed sides", "was there at the start"])
def test_a_known_unit_is_not_counted_again(how):
    bench = exact("Terran", took_effect=False, credit=0, workers=1)
    press(bench, "SCV", bench.hall, 10, 12)
    (first,) = bench.see_new(600, "SCV", 1)
    bench.see(600, first, bench.hall)
    known = {"was seen before": first, "was there at the start": bench.workers[0]}.get(how)
    bench.lose(601, known or bench.gain(600, "SCV"))
    assert bench.state.refusals == 1


@pytest.mark.parametrize(("later", "overturned"), [(1900, 1), (2100, 3)])
def test_of_two_refusals_the_one_that_lacked_less_worked_unless_it_was_long_ago(later, overturned):
    """The first lacked 10 and the second 50, which is as much as 2,000 loops unseen."""
    bench = marines(90, 10, 12, 10 + later, 12 + later)
    bench.see_new(5000, "Marine", 3)
    assert bench.reasons.index("SHOWED_ITSELF") == overturned


@pytest.mark.parametrize(("casts", "age", "refusals"), [(1, 959, 1), (1, 960, 0), (2, 959, 2)])
def test_each_hallucination_explains_one_unit_while_it_lasts(casts, age, refusals):
    bench = holding(50, "Protoss")
    press(bench, "Probe", bench.hall, 10, 11, 12)
    sentry = bench.gain(20, "Sentry")
    for _ in range(casts):
        bench.order(20, "Hallucination", sentry)
    bench.see_new(20 + age, "Probe", 3)
    assert bench.state.refusals == refusals


def two_warp_ins(minerals):
    bench = holding(minerals, "Protoss")
    gates = [bench.building("WarpGate") for _ in range(2)]
    for loop in (10, 12):
        bench.order(loop, "WarpInZealot", *gates, target=(loop, 9), repeat=True)
    return bench


def test_a_refused_warp_in_that_shows_itself_late_is_born_then():
    bench = two_warp_ins(100)
    bench.see_new(200, "Zealot", 2)
    assert (bench.born(300, "Zealot"), bench.state.supply_used) == ([91, 200], 4)


def test_a_warp_in_that_was_seen_and_then_killed_unfinished_is_taken_off_the_count():
    bench = two_warp_ins(100)
    bench.see(20, zealot := bench.new("Zealot"), bench.hall)
    bench.lose(30, zealot, finished=False)
    assert bench.state.refusals == 1
    bench.order(100, "WarpInZealot", bench.building("WarpGate"), target=(30, 9))
    bench.lose(300, 998, "Zealot")
    assert bench.state.refusals == 1
    bench.lose(300, 997, "Zealot")
    assert bench.state.refusals == 0


def zerglings(minerals, *loops):
    bench = holding(minerals, "Zerg")
    for loop in loops:
        bench.order(loop, "TrainZergling", *bench.larvae, repeat=True)
    bench.deselect(loops[-1])
    return bench


def test_a_zergling_that_shows_itself_brings_its_twin():
    bench = zerglings(50, 10, 12)
    bench.see_new(500, "Zergling", 4)
    assert (count(bench, 500, unit="Zergling"), bench.state.supply_used) == ([4], 2)


@pytest.mark.parametrize(("laid", "refusals"), [(148, 1), (149, 0)])
def test_an_egg_that_hatches_within_32_loops_explains_its_units(laid, refusals):
    bench = zerglings(50, 10, 12, laid)
    bench.see_new(148 + 384 - 32, "Zergling", 4)
    assert bench.state.refusals == refusals


@pytest.mark.parametrize(("shown", "left"), [(2, 2), (3, 4)])
def test_zerglings_are_withdrawn_only_in_pairs(shown, left):
    bench = zerglings(100, 10, 12)
    bench.see_new(400, "Zergling", shown)
    assert (count(bench, 5000, unit="Zergling"), bench.state.supply_used) == ([left], left / 2)


def test_missing_soldiers_are_withdrawn_one_at_a_time_the_least_affordable_first():
    bench = marines(150, 10, 11, 12)
    first = next_review(next_review(12 + MARINE) + PATIENCE)
    second = next_review(first + PATIENCE // 2)
    assert count(bench, first - 1, first) == [3, 2]
    assert bench.reasons == ["CLIENT_CHECKED", "AFFORDABLE", "NEVER_SHOWED"]
    assert count(bench, second - 1, second) == [2, 1]


def test_a_soldier_that_goes_missing_is_not_put_down_to_a_later_order():
    bench = marines(150, 10, 300, 301)
    assert count(bench, 9000) == [3]


def test_a_player_who_has_left_a_real_soldier_alone_for_long_is_given_as_long_again():
    bench = holding(150)
    first, second = bench.building("Barracks"), bench.building("Barracks")
    press(bench, "Marine", first, 10)
    bench.lose(next_review(10 + MARINE) + 2432, 999, "Marine")
    press(bench, "Marine", first, 3000)
    press(bench, "Marine", second, 3001)
    due = next_review(3001 + MARINE) + 2432
    assert count(bench, due - 1, due) == [2, 1]


def test_a_hallucination_is_off_the_count_for_good():
    bench = holding(100, "Protoss")
    press(bench, "Probe", bench.hall, 10, 30, 31)
    bench.order(40, "Hallucination", bench.gain(40, "Sentry"))
    bench.see_new(600, "Probe", 3)
    press(bench, "Probe", bench.hall, 700)
    bench.lose(1100, 998, "Probe")
    assert bench.state.refusals == 1
    bench.lose(1100, 999, "Probe")
    assert bench.state.refusals == 0


def test_a_unit_that_took_an_order_alone_is_not_counted_again_when_it_dies():
    bench = marines(50, 10, 12)
    (marine,) = bench.see_new(500, "Marine", 1)
    bench.order(501, "Stop", marine)
    bench.lose(600, marine)
    assert bench.state.refusals == 1


def test_an_egg_of_a_drone_that_is_about_to_hatch_explains_one():
    bench = holding(50, "Zerg")
    for loop in (10, 12, 30):
        bench.order(loop, "TrainDrone", *bench.larvae, repeat=True)
        bench.deselect(loop)
    bench.see_new(290, "Drone", 2)
    assert bench.state.refusals == 1
    bench.lose(291, 999, "Drone")
    assert bench.state.refusals == 0


def test_withdrawn_zerglings_come_back_in_pairs():
    bench = zerglings(100, 10, 12)
    bench.see_new(400, "Zergling", 2)
    assert count(bench, 5000, unit="Zergling") == [2]
    bench.lose(5000, 999, "Zergling")
    assert count(bench, 5000, unit="Zergling") == [3]


@pytest.mark.parametrize("marauder_shows", [True, False])
def test_each_type_is_counted_on_its_own_and_its_last_soldier_can_be_withdrawn(marauder_shows):
    bench = holding(200)
    lab, other = bench.building("Barracks", (30, 0)), bench.building("Barracks", (30, 10))
    bench.building("BarracksTechLab", (33, 0))
    press(bench, "Marauder", lab, 10)
    press(bench, "Marine", other, 11)
    if marauder_shows:
        bench.lose(500, 999, "Marauder")
    assert count(bench, 500, 5000) == [1, 0]


def test_one_soldier_that_shows_does_not_clear_another_that_is_still_missing():
    bench = marines(100, 10, 12)
    bench.lose(1000, 999, "Marine")
    due = next_review(next_review(12 + MARINE) + PATIENCE)
    assert count(bench, due - 1, due) == [1, 0]


def test_a_warp_in_that_we_thought_crowded_out_may_show_itself():
    bench = holding(200, "Protoss")
    gates = [bench.building("WarpGate") for _ in range(2)]
    for loop in (10, 12):
        bench.order(loop, "WarpInZealot", *gates, target=(9, 9))
    bench.see_new(20, "Zealot", 2)
    assert bench.reasons == ["CLIENT_CHECKED", "SHOWED_ITSELF"]


def test_a_press_that_only_a_later_one_vouched_for_may_be_withdrawn():
    bench = marines(80, 10, 11, 17)
    assert bench.reasons[1] == "STILL_POSSIBLE"
    assert count(bench, 5000) == [1]


def test_a_type_that_is_still_awaited_does_not_put_off_the_review_of_another():
    bench = holding(500)
    first, second, factory = bench.building("Barracks"), bench.building("Barracks"), bench.building("Factory")
    press(bench, "Hellion", factory, 5)
    bench.lose(500, 999, "Hellion")
    press(bench, "Marine", first, 600)
    press(bench, "Marine", second, 601)
    press(bench, "Hellion", factory, 1500)
    due = next_review(next_review(601 + MARINE) + PATIENCE)
    assert count(bench, due - 1, due) == [2, 1]
