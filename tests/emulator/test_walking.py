"""When a worker leaves off mining, and when it yields again."""

from math import dist

import pytest

from tests.support.emulation import BASE, counting, in_gas, miners, walk

FIRST_TRIP, FIND_FIELD = 60, 40
REACH = 3
"""A worker begins to gather this many cells from the middle of a base."""


def south(cells):
    return BASE[0], BASE[1] + cells


def one_worker(**options):
    bench = counting("Terran", workers=1, **options)
    return bench, bench.workers[0]


def resumes(bench, loop):
    return miners(bench, loop - 1, loop) == [0, 1]


def back_from(cells):
    return walk(cells - REACH) + FIRST_TRIP


@pytest.mark.parametrize("name", ["Smart", "Move", "ScanMove", "Attack", "Patrol", "Repair"])
def test_a_worker_that_is_sent_away_stops_mining_at_once(name):
    bench, scv = one_worker()
    bench.order(200, name, scv, target=south(30))
    assert miners(bench, 200, 2000) == [0, 0]


@pytest.mark.parametrize("name", ["Stop", "HoldPosition", "Halt"])
@pytest.mark.parametrize(("queued", "mining"), [(False, 0), (True, 1)])
def test_a_stop_ends_the_mining_unless_it_is_queued(name, queued, mining):
    bench, scv = one_worker()
    bench.order(200, name, scv, queued=queued)
    assert miners(bench, 200) == [mining]


def test_an_order_that_is_no_move_leaves_a_worker_at_work():
    bench, scv = one_worker()
    bench.order(200, "Rally", scv, target=south(30))
    bench.order(200, "Move", scv)
    assert miners(bench, 1000) == [1]


@pytest.mark.parametrize("name", ["Smart", "Gather"])
def test_a_worker_yields_again_after_the_walk_back_and_its_first_trip(name):
    bench, scv = one_worker()
    bench.order(200, "Move", scv, target=south(30))
    bench.order(1000, name, scv, target=bench.fields[0])
    assert resumes(bench, 1000 + back_from(30))


def test_a_worker_that_stopped_at_the_fields_needs_only_its_first_trip():
    bench, scv = one_worker()
    bench.order(200, "Stop", scv)
    bench.order(300, "Smart", scv, target=bench.fields[0])
    assert resumes(bench, 300 + FIRST_TRIP)


def test_a_worker_that_comes_from_gas_has_first_to_find_a_field_but_a_geyser_needs_no_finding():
    bench, scv = one_worker()
    refinery = bench.building("Refinery", bench.places[bench.geyser])
    way = walk(dist(BASE, bench.places[bench.geyser]) - REACH) + FIRST_TRIP
    bench.order(0, "Smart", scv, target=bench.fields[0])
    bench.order(200, "Smart", scv, target=refinery)
    assert in_gas(bench, 199 + way, 200 + way) == [0, 1]
    bench.order(1000, "Smart", scv, target=bench.fields[0])
    assert resumes(bench, 1000 + way + FIND_FIELD)


def test_only_a_click_to_gather_on_the_field_itself_starts_the_mining():
    bench, scv = one_worker()
    bench.order(200, "Stop", scv)
    bench.order(300, "Move", scv, target=bench.fields[0])
    bench.order(600, "Smart", scv, target=bench.places[bench.fields[0]])
    assert miners(bench, 1000) == [0]


def test_a_worker_that_is_called_back_turns_where_it_has_got_to():
    bench, scv = one_worker()
    bench.order(200, "Move", scv, target=(BASE[0] + 36, BASE[1] + 48))
    bench.order(200 + walk(60) // 2, "Smart", scv, target=bench.fields[0])
    assert resumes(bench, bench.loop + back_from(30))


def test_a_worker_that_is_called_off_before_its_first_load_never_yields():
    bench, scv = one_worker()
    bench.order(50, "Stop", scv)
    assert bench.spent(1000) == (0, 0)


def test_queued_orders_wait_for_each_walk_in_turn():
    bench, scv = one_worker()
    bench.order(200, "Move", scv, target=south(30))
    bench.order(201, "Move", scv, target=south(50), queued=True)
    bench.order(202, "Smart", scv, target=bench.fields[0], queued=True)
    assert resumes(bench, 200 + walk(30) + walk(20) + back_from(50))


def test_gathering_gives_way_to_a_queued_order():
    bench, scv = one_worker()
    bench.order(200, "Move", scv, target=south(30), queued=True)
    assert miners(bench, 200) == [0]


def test_an_order_that_is_not_queued_replaces_the_queue():
    bench, scv = one_worker()
    bench.order(200, "Move", scv, target=south(30))
    bench.order(201, "Smart", scv, target=bench.fields[0], queued=True)
    bench.order(202, "Move", scv, target=south(40))
    assert miners(bench, 2000) == [0]


def test_a_walk_that_was_called_off_does_not_cut_the_next_one_short():
    bench, scv = one_worker()
    for cells in (10, 50):
        bench.order(200, "Move", scv, target=south(cells))
    bench.order(200, "Smart", scv, target=bench.fields[0], queued=True)
    assert resumes(bench, 200 + walk(50) + back_from(50))


def test_a_worker_that_steps_aside_within_its_base_counts_as_mining_a_little_longer():
    bench, scv = one_worker()
    bench.order(200, "Move", scv, target=south(8.5))
    assert miners(bench, 263, 264) == [1, 0]


def test_a_worker_that_is_moved_about_its_base_on_and_on_stops_mining_all_the_same():
    bench, scv = one_worker()
    mining = []
    for loop in range(200, 400, 30):
        bench.order(loop, "Move", scv, target=south(loop % 4))
        mining += miners(bench, loop)
    assert mining == [1, 1, 1, 0, 0, 0, 0]


def test_a_queued_step_cuts_nothing_short_and_takes_its_own_time():
    bench, scv = one_worker()
    bench.order(200, "Move", scv, target=south(1))
    bench.order(201, "Move", scv, target=south(2), queued=True)
    assert miners(bench, 327, 328) == [1, 0]


def test_each_return_to_the_field_allows_a_whole_step_again():
    bench, scv = one_worker(**{"quick_turn_loops.Terran": 0})
    bench.order(200, "Move", scv, target=south(1))
    bench.order(220, "Smart", scv, target=bench.fields[0])
    bench.order(240, "Move", scv, target=south(1))
    assert miners(bench, 303, 304) == [1, 0]


@pytest.mark.parametrize(("name", "cells"), [("Move", 9), ("Attack", 1), ("Patrol", 1), ("Repair", 1)])
def test_to_leave_the_base_or_to_fight_in_it_is_no_step_aside(name, cells):
    bench, scv = one_worker()
    bench.order(200, name, scv, target=south(cells))
    assert miners(bench, 200) == [0]


def test_a_step_aside_with_the_field_queued_loses_nothing():
    bench, scv = one_worker(**{"quick_turn_loops.Terran": 0})
    bench.order(200, "Move", scv, target=south(2))
    bench.order(201, "Move", scv, target=south(3), queued=True)
    bench.order(202, "Smart", scv, target=bench.fields[0], queued=True)
    assert bench.income(202, 1000) == (1000, 0)


@pytest.mark.parametrize(("loops", "turns"), [((200,), 1), ((200, 231), 1), ((200, 232), 2)])
@pytest.mark.parametrize(("race", "saved"), [("Terran", 5), ("Protoss", 10), ("Zerg", 10)])
def test_a_worker_moved_up_to_its_field_saves_time_at_most_twice_a_trip(race, saved, loops, turns):
    bench = counting(race, workers=2)
    for loop in loops:
        bench.order(loop, "Move", bench.workers[0], target=south(1))
        bench.order(loop, "Smart", bench.workers[0], target=bench.fields[0])
    assert bench.spent(1100) == (-2 * 1000 - saved * turns, 0)


def test_another_click_on_its_own_base_changes_nothing():
    bench, scv = one_worker()
    bench.order(200, "Smart", scv, target=bench.fields[3])
    assert bench.spent(1100) == (-1000, 0)


def test_a_worker_in_gas_gains_nothing_by_a_step():
    bench, scv = one_worker()
    bench.building("Refinery", bench.places[bench.geyser])
    bench.order(0, "Smart", scv, target=bench.geyser)
    before = bench.bank(2000)
    bench.order(2000, "Move", scv, target=(50, 56))
    bench.order(2000, "Smart", scv, target=bench.geyser)
    assert bench.bank() == before


@pytest.mark.parametrize("name", ["ReturnCargo", "Smart"])
def test_a_worker_that_hands_in_its_cargo_goes_back_to_where_that_came_from(name):
    bench, scv = one_worker()
    bench.order(200, "Move", scv, target=south(30))
    bench.order(201, name, scv, target=bench.hall if name == "Smart" else None, queued=True)
    assert resumes(bench, 200 + walk(30) + back_from(30))


def test_handing_in_cargo_does_not_replace_the_gathering_that_is_queued():
    bench = counting("Protoss", workers=1)
    (probe,) = bench.workers
    bench.building("Assimilator", bench.places[bench.geyser])
    bench.order(200, "Move", probe, target=south(30))
    bench.order(201, "Smart", probe, target=bench.geyser, queued=True)
    bench.order(202, "ReturnCargo", probe)
    assert in_gas(bench, 2000) == [1]


def test_only_a_right_click_on_a_town_hall_hands_in_cargo():
    bench = counting("Protoss", workers=2)
    bench.order(200, "Smart", bench.workers[0], target=bench.building("Pylon", (20, 20)))
    bench.order(200, "Move", bench.workers[1], target=bench.hall)
    assert miners(bench, 2000) == [0]


def test_a_worker_that_is_sent_on_walks_from_where_it_has_got_to():
    bench, scv = one_worker()
    bench.order(200, "Move", scv, target=(BASE[0] + 36, BASE[1] + 48))
    bench.order(200 + walk(60) // 2, "Move", scv, target=(BASE[0] + 18, BASE[1] + 24))
    bench.order(bench.loop, "Smart", scv, target=bench.fields[0], queued=True)
    assert resumes(bench, bench.loop + back_from(30))


def test_a_worker_that_goes_to_a_geyser_or_to_build_leaves_off_at_once_however_near_that_is():
    bench = counting("Protoss", workers=2, more=[("VespeneGeyser", (57, 55))])
    bench.order(200, "Smart", bench.workers[0], target=bench.more[0])
    bench.order(200, "BuildPylon", bench.workers[1], target=south(-6))
    assert miners(bench, 200) == [0]


def test_a_mule_adds_nothing_to_what_a_quick_turn_saves():
    bench = counting("Terran", workers=2)
    bench.change(0, bench.hall, "OrbitalCommand")
    bench.order(0, "MULE", bench.hall, target=bench.fields[0])
    before = bench.bank(500)[0]
    bench.order(500, "Move", bench.workers[0], target=south(1))
    bench.order(500, "Smart", bench.workers[0], target=bench.fields[0])
    assert bench.bank()[0] - before == pytest.approx(5)
