"""Add-ons, lifting and landing, and the Orbital Command."""

from itertools import pairwise

import pytest
from pytest import approx

from tests.support.emulation import HOME, counting, exact, rich, walk

REACTOR = (50, 50)
DROP, LOADING, MULE_LIFE = 64, 117, 1440


def yard(*rows, **options):
    """A Barracks at (30, row) for each row, which cost nothing."""
    bench = exact("Terran", workers=0, **options)
    bench.constants.prices["Barracks"] = (0, 0)
    return bench, *(bench.building("Barracks", (30, row)) for row in rows)


def slots(bench, barracks):
    """How many Marines it trains at a time."""
    start = bench.loop
    for _ in range(3):
        bench.order(start, "TrainMarine", barracks)
    return bench.born(start + 1200, "Marine").count(start + 400)


def lift(bench, *buildings):
    for building in buildings:
        bench.change(bench.loop, building, bench.types[building] + "Flying")


def land(bench, *buildings):
    for building in buildings:
        bench.change(bench.loop + 1, building, bench.types[building])


def test_an_add_on_that_has_not_begun_after_480_loops_is_refunded():
    bench, barracks = yard(0)
    bench.order(10, "BuildBarracksReactor", barracks, target=(30.5, 0.5))
    assert [bench.spent(489), bench.spent(490)] == [REACTOR, (0, 0)]


def test_an_add_on_with_no_order_is_paid_as_it_starts():
    bench, barracks = yard(0)
    bench.order(10, "BuildBarracksTechLab", barracks)
    bench.start(20, "BarracksReactor", (33, 0))
    assert bench.spent(1000) == REACTOR


@pytest.mark.parametrize(("repeat", "price"), [(False, (50, 25)), (True, (50, 50))])
def test_a_new_order_replaces_a_planned_add_on_but_a_repeat_does_not(repeat, price):
    bench, barracks = yard(0)
    bench.order(10, "BuildBarracksReactor", barracks)
    bench.order(300, "BuildBarracksTechLab", barracks, repeat=repeat)
    assert [bench.spent(), bench.spent(500)] == [price, (0, 0) if repeat else price]


def test_each_order_to_a_group_plans_one_more_add_on():
    bench, *both = yard(0, 10)
    for _ in range(3):
        bench.order(10, "BuildBarracksReactor", *both)
    assert bench.spent() == (100, 100)


@pytest.mark.parametrize("state", ["unfinished", "training", "has one", "a Factory"])
def test_only_a_finished_idle_and_bare_building_takes_an_add_on(state):
    bench, host = yard(0)
    if state == "training":
        bench.order(0, "TrainMarine", host)
    elif state == "has one":
        bench.building("BarracksTechLab", (33, 0))
    else:
        host = bench.start(0, "Barracks", (9, 9)) if state == "unfinished" else bench.building("Factory")
    before = bench.bank()
    bench.order(10, "BuildBarracksReactor", host)
    assert bench.bank() == before


@pytest.mark.parametrize("name", ["Land", "Smart", "Move", "Stop"])
@pytest.mark.parametrize(("flying", "queued", "spent"), [(1, 0, (0, 0)), (1, 1, REACTOR), (0, 0, REACTOR)])
def test_another_order_to_a_flying_building_calls_off_its_add_on(name, flying, queued, spent):
    bench, barracks = yard(0)
    lift(bench, *[barracks] * flying)
    bench.order(10, "BuildBarracksReactor", barracks, target=(60.5, 0.5))
    bench.order(20, name, barracks, target=(70.5, 0.5), queued=bool(queued))
    assert bench.spent() == spent


def test_the_flier_nearest_to_the_place_flies_there_to_build_its_add_on():
    bench, far, near, standing = yard(0, 20, 58)
    lift(bench, far, near)
    bench.order(10, "BuildBarracksReactor", far, near, target=(30.5, 60.5))
    land(bench, near, far)
    bench.building("BarracksReactor", (33, 60))
    assert [slots(bench, each) for each in (far, near, standing)] == [1, 2, 1]


def test_each_order_to_land_sends_the_nearest_flier_that_has_no_place_yet():
    bench, far, near = yard(0, 20)
    lift(bench, far, near)
    for row in (60, 70):
        bench.order(10, "Land", far, near, target=(30.5, row + 0.5))
    land(bench, far, near)
    bench.building("BarracksReactor", (33, 70))
    assert [slots(bench, each) for each in (far, near)] == [2, 1]


@pytest.mark.parametrize("queued", [False, True])
def test_a_town_hall_lands_where_it_is_told_to_whether_or_not_a_flight_comes_first(queued):
    bench = counting("Terran", workers=1)
    hall = bench.building("CommandCenter", (90, 90))
    bench.lose(0, bench.hall)
    lift(bench, hall)
    bench.order(10, "Move", hall, target=HOME)
    bench.order(10, "Land", hall, target=HOME, queued=queued)
    land(bench, hall)
    bench.order(20, "Smart", *bench.workers, target=bench.fields[0])
    assert bench.income(1000, 100) == (100, 0)


def test_an_add_on_belongs_to_the_building_of_its_name_three_cells_to_the_west():
    bench, north, west, south = yard(8, 10, 12)
    bench.building("Factory", (30, 10))
    bench.building("Barracks", (29, 10))
    east = bench.building("Barracks", (36, 10))
    bench.building("BarracksReactor", (33, 10))
    assert [slots(bench, each) for each in (north, west, south, east)] == [1, 2, 1, 1]


def test_where_none_is_known_to_stand_an_add_on_belongs_to_the_building_that_landed_last():
    bench, last, earlier, never_flew, flying = yard(0, 10, 20, 30)
    lift(bench, last, earlier, flying)
    land(bench, flying, earlier, last)
    lift(bench, flying)
    bench.building("BarracksReactor", (33, 40))
    assert [slots(bench, each) for each in (last, earlier, never_flew)] == [2, 1, 1]


def test_a_building_that_lifts_leaves_its_add_on_and_its_queue():
    bench, barracks = yard(0)
    bench.building("BarracksReactor", (33, 0))
    bench.order(0, "TrainMarine", barracks)
    lift(bench, barracks)
    land(bench, barracks)
    assert (bench.spent(), slots(bench, barracks)) == (REACTOR, 1)


def test_a_reactor_that_is_destroyed_takes_its_slot_with_it():
    bench, first, second = yard(0, 10)
    reactors = [bench.building("BarracksReactor", (33, row)) for row in (0, 10)]
    bench.lose(10, reactors[0])
    assert [slots(bench, first), slots(bench, second)] == [1, 2]


@pytest.mark.parametrize(
    ("end", "births"), [("finished", [400, 1200, 1200]), ("cancelled", [400, 1200, 1599])]
)
def test_a_queue_waits_for_an_add_on_that_is_being_built(end, births):
    bench, barracks = yard(0)
    for _ in range(3):
        bench.order(0, "TrainMarine", barracks)
    reactor = bench.start(10, "BarracksReactor", (33, 0))
    if end == "finished":
        bench.finish(800, reactor)
    else:
        bench.lose(800, reactor, killed=False, finished=False)
    assert bench.born(3000, "Marine") == births


@pytest.mark.parametrize("took_effect", [True, False])
@pytest.mark.parametrize("repeat", [True, False])
@pytest.mark.parametrize(("academies", "nukes"), [(1, 1), (2, 2), (4, 3)])
def test_each_press_arms_a_nuke_at_another_academy(academies, nukes, repeat, took_effect):
    bench = exact("Terran", took_effect=took_effect)
    selection = [bench.hall, *(bench.building("GhostAcademy", (70, 70 + 3 * n)) for n in range(academies))]
    selection.append(bench.start(0, "GhostAcademy", (80, 80)))
    before = bench.spent()
    for press in range(3):
        bench.order(10 + press, "ArmNuke", *selection, repeat=repeat and press > 0)
    assert bench.spent() == (before[0] + 100 * nukes, before[1] + 100 * nukes)


@pytest.mark.parametrize(("loop", "price"), [(969, 0), (970, 100)])
def test_an_academy_arms_one_nuke_at_a_time(loop, price):
    bench = exact("Terran")
    bench.order(10, "ArmNuke", academy := bench.building("GhostAcademy"))
    before = bench.spent()
    bench.order(loop, "ArmNuke", academy)
    assert bench.spent() == (before[0] + price, before[1] + price)


def with_mule(target=None, **options):
    """Each of its loads comes whole, unless the options say otherwise."""
    bench = counting("Terran", workers=0, **{"mule_spread_loops": 0, "mule_spread_per_load": 0} | options)
    bench.change(0, bench.hall, "OrbitalCommand")
    bench.order(100, "MULE", bench.hall, target=target(bench) if target else bench.fields[4])
    return bench


def loads(bench, until=3000):
    """Each loop from now on at which minerals arrive, with how many."""
    banks = [(loop, bench.at(loop).minerals) for loop in range(bench.loop, until + 1)]
    return [(loop, load) for (_, before), (loop, now) in pairwise(banks) if (load := round(now - before, 6))]


@pytest.mark.parametrize(("column", "count"), [(56, 9), (57, 9), (59, 8), (80, 3)])
def test_a_mule_brings_nine_loads_unless_its_field_is_too_far_for_that(column, count):
    bench = with_mule(lambda bench: bench.more[0], more=[("MineralField", (column, 51))])
    # From the field's edge to the town hall's.
    way = walk(column - 1 - 50.5 - 3.2)
    first = 100 + DROP + LOADING + way
    assert loads(bench) == [(first + number * (LOADING + 2 * way), 25) for number in range(count)]


def test_a_load_is_booked_in_thirds_that_lie_further_apart_with_each_trip():
    whole = [loop for loop, _ in loads(with_mule(), 500)]
    thirds = loads(with_mule(mule_spread_loops=10, mule_spread_per_load=3), 500)
    spreads = zip(whole, (10, 13), strict=True)
    assert thirds == [(at + side * by, approx(25 / 3)) for at, by in spreads for side in (-1, 0, 1)]


def test_a_mule_has_the_usual_way_where_places_are_only_known_to_four_cells():
    bench = with_mule(lambda bench: bench.more[0], base_build=24944, more=[("MineralField", (56, 48))])
    assert loads(bench, 350) == [(100 + DROP + LOADING + walk(2.5), 30)]


@pytest.mark.parametrize(
    "target", [lambda bench: bench.geyser, lambda bench: (57, 46)], ids=["gas", "ground"]
)
def test_a_mule_mines_by_itself_only_if_it_is_dropped_on_a_field(target):
    bench = with_mule(target)
    bench.building("Refinery", bench.places[bench.geyser])
    assert bench.income(500) == (0, 0)


def send_to_work(bench, loop, unit_type="MULE", name="Smart", target=None):
    tags = bench.see_new(loop, unit_type, 1)
    bench.order(loop, name, *tags, target=target or bench.fields[4])
    return tags


def with_idle_mule():
    return with_mule(lambda bench: (57, 53), links={"MULE": 9000})


@pytest.mark.parametrize("name", ["Smart", "Gather"])
def test_a_mule_that_missed_the_fields_mines_once_it_is_told_to(name):
    bench, at_once = with_idle_mule(), loads(with_mule())
    send_to_work(bench, 100 + DROP + 300, name=name)
    later = [(loop + 300 + walk(3), load) for loop, load in at_once]
    assert loads(bench) == later[:7]


@pytest.mark.parametrize(
    ("loop", "unit_type", "geyser"),
    [
        pytest.param(300, "Marine", False, id="another unit"),
        pytest.param(300, "MULE", True, id="to a geyser"),
        pytest.param(100 + DROP - 1, "MULE", False, id="before it has landed"),
    ],
)
def test_other_orders_leave_an_idle_mule_alone(loop, unit_type, geyser):
    bench = with_idle_mule()
    send_to_work(bench, loop, unit_type, target=geyser and bench.geyser)
    assert loads(bench, 800) == []


def test_one_mule_that_is_told_twice_is_not_two():
    bench = with_idle_mule()
    bench.order(100, "MULE", bench.hall, target=(57, 53))
    bench.order(301, "Smart", *send_to_work(bench, 300), target=bench.fields[0])
    assert [load for _, load in loads(bench, 500)] == [25]


def test_an_idle_mule_whose_time_is_up_is_not_mistaken_for_one_at_work():
    bench = with_idle_mule()
    before = bench.bank()[0]
    bench.order(1400, "MULE", bench.hall, target=bench.fields[4])
    bench.lose(100 + DROP + MULE_LIFE + 2, bench.new("MULE", (57, 53)))
    assert bench.bank(4000)[0] - before == approx(225)


@pytest.mark.parametrize(
    ("loop", "place", "brought"),
    [
        pytest.param(500, (57, 46), 50, id="killed at work"),
        pytest.param(100 + DROP, (57, 46), 0, id="killed before its first load"),
        pytest.param(500, (90, 46), 225, id="another one, far away"),
    ],
)
def test_a_mule_that_is_killed_stops_mining(loop, place, brought):
    bench = with_mule()
    before = bench.bank()[0]
    bench.lose(loop, bench.new("MULE", place))
    assert bench.bank(3000)[0] - before == approx(brought)


@pytest.mark.parametrize(("late", "brought"), [(2, 450), (20, 225 + 25)])
def test_a_mule_whose_time_is_up_is_not_mistaken_for_another_that_was_killed(late, brought):
    bench = with_mule(more=[("MineralField", (44, 50))])
    before = bench.bank()[0]
    bench.order(1400, "MULE", bench.hall, target=bench.more[0])
    bench.lose(100 + DROP + MULE_LIFE + late, bench.new("MULE", (44, 50)))
    assert bench.bank(4000)[0] - before == approx(brought)


def test_a_mule_that_is_killed_before_its_first_load_takes_nothing_from_the_others():
    bench = counting("Terran", workers=2)
    bench.change(0, bench.hall, "OrbitalCommand")
    bench.order(100, "MULE", bench.hall, target=bench.fields[0])
    bench.lose(100 + DROP, bench.new("MULE", (57, 46)))
    assert bench.income(200, 1000) == (2000, 0)


def test_a_mule_stops_with_the_last_field():
    bench = with_mule()
    for field in bench.fields:
        bench.lose(400, field, killed=False)
    assert bench.income(400) == (0, 0)


def test_a_mule_brings_nothing_without_a_town_hall():
    bench = with_mule()
    bench.lose(110, bench.hall)
    assert loads(bench) == []


def test_a_scan_brings_no_minerals_and_a_command_center_casts_nothing():
    bench = counting("Terran", workers=0)
    bench.order(0, "MULE", bench.hall, target=bench.fields[0])
    bench.change(0, bench.hall, "OrbitalCommand")
    bench.order(0, "ScannerSweep", bench.hall, target=bench.fields[0])
    assert bench.income(500) == (0, 0)


def casts(bench, loop, *orbitals, name="ScannerSweep"):
    """How many of six presses within one loop take effect. The first is trusted, whatever the energy."""
    before = bench.state.refusals
    for _ in range(6):
        bench.order(loop, name, *orbitals, target=(9, 9))
    return 6 - (bench.state.refusals - before)


@pytest.mark.parametrize(("wait", "count"), [(1422, 1), (1423, 2), (4266, 3), (4267, 4), (20_000, 4)])
def test_an_orbital_starts_with_energy_for_one_cast_and_gains_one_every_63_seconds_up_to_four(wait, count):
    bench = rich("Terran")
    bench.change(3000, bench.hall, "OrbitalCommand")
    assert casts(bench, 3000 + wait, bench.hall) == count


def test_the_orbital_with_the_most_energy_pays():
    bench = rich("Terran")
    second = bench.building("CommandCenter")
    bench.change(0, second, "OrbitalCommand")
    bench.change(1423, bench.hall, "OrbitalCommand")
    bench.order(1423, "ScannerSweep", bench.hall, second, target=(9, 9))
    assert casts(bench, 1440, bench.hall, second) == 2


def test_a_cast_without_the_energy_leaves_no_debt():
    bench = rich("Terran")
    bench.change(0, bench.hall, "OrbitalCommand")
    for loop in (0, 20, 40):
        bench.order(loop, "ScannerSweep", bench.hall, target=(9, 9))
    assert [casts(bench, 40 + 2845, bench.hall), casts(bench, 40 + 2845 + 2840, bench.hall)] == [2, 1]


def test_landing_does_not_reset_the_energy_of_an_orbital():
    bench = rich("Terran")
    for loop, name in ((0, "OrbitalCommand"), (10, "OrbitalCommandFlying"), (1400, "OrbitalCommand")):
        bench.change(loop, bench.hall, name)
    assert casts(bench, 1423, bench.hall) == 2


def test_extra_supplies_land_after_64_loops_and_only_once_on_a_depot():
    bench = rich("Terran")
    bench.change(0, bench.hall, "OrbitalCommand")
    depot = bench.building("SupplyDepot")
    for loop, target in ((10, depot), (30, depot), (50, (9, 9))):
        bench.order(loop, "SupplyDrop", bench.hall, target=target)
    assert [bench.at(10 + DROP + late).supply_cap for late in (-1, 0, 100)] == [23, 31, 31]
    assert bench.reasons == ["CLIENT_CHECKED"]


def test_extra_supplies_do_not_come_early_with_a_depot_that_finishes_meanwhile():
    bench = rich("Terran")
    bench.change(0, bench.hall, "OrbitalCommand")
    depot, unfinished = bench.building("SupplyDepot"), bench.start(0, "SupplyDepot", (20, 20))
    bench.order(10, "SupplyDrop", bench.hall, target=depot)
    bench.finish(20, unfinished)
    assert [bench.at(10 + DROP + late).supply_cap for late in (-1, 0)] == [31, 39]


def test_a_building_that_has_landed_can_be_sent_again_before_one_that_is_further_off():
    bench, far, near = yard(0, 20)
    for row in (60, 70):
        lift(bench, far, near)
        bench.order(bench.loop, "Land", far, near, target=(30.5, row + 0.5))
        land(bench, near, far)
    bench.building("BarracksReactor", (33, 70))
    assert [slots(bench, each) for each in (far, near)] == [1, 2]


def test_a_standing_building_stays_where_it_is_whatever_the_order_for_its_add_on_points_at():
    bench, ordered, other = yard(0, 10)
    bench.order(0, "BuildBarracksReactor", ordered, target=(30.5, 10.5))
    bench.building("BarracksReactor", (33, 10))
    assert [slots(bench, each) for each in (ordered, other)] == [1, 2]


def test_an_add_on_passes_over_a_building_of_another_type_or_with_an_add_on():
    bench, bare, taken = yard(0, 30)
    bench.building("BarracksTechLab", (33, 30))
    bench.building("Factory", (30, 31))
    bench.building("BarracksReactor", (33, 31))
    assert [slots(bench, each) for each in (bare, taken)] == [2, 1]


@pytest.mark.parametrize(("cells", "counts"), [(1, [2, 1]), (2, [1, 2])])
def test_a_building_within_a_cell_of_the_place_goes_before_one_that_just_landed(cells, counts):
    bench, beside, landed = yard(cells, 30)
    lift(bench, landed)
    land(bench, landed)
    bench.building("BarracksReactor", (33, 0))
    assert [slots(bench, each) for each in (beside, landed)] == counts


def test_an_add_on_that_changes_its_name_has_left_its_building():
    bench, barracks = yard(0)
    bench.change(10, bench.building("BarracksReactor", (33, 0)), "Reactor")
    assert slots(bench, barracks) == 1


def test_a_scan_or_a_mule_on_a_depot_adds_no_supply():
    bench = exact("Terran")
    bench.change(0, bench.hall, "OrbitalCommand")
    depot = bench.building("SupplyDepot")
    for name in ("ScannerSweep", "MULE"):
        bench.order(0, name, bench.hall, target=depot)
    assert bench.at(1000).supply_cap == 23


def test_energy_stops_at_200():
    bench = rich("Terran")
    bench.change(0, bench.hall, "OrbitalCommand")
    assert [casts(bench, 20_000, bench.hall), casts(bench, 20_000 + 2844, bench.hall)] == [4, 1]
