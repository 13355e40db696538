"""Who builds, when that is paid, and what the builder does next."""

import pytest

from tests.support.emulation import BASE, counting, exact, in_gas, miners, walk

PLACE = (BASE[0], BASE[1] + 30)
PATIENCE = 200


def test_a_place_that_stays_empty_long_after_the_walk_was_blocked():
    bench = exact("Protoss")
    bench.order(100, "BuildStargate", bench.workers[0], target=PLACE)
    given_up = 100 + walk(30) + PATIENCE
    assert [bench.spent(given_up - 1), bench.spent(given_up)] == [(150, 150), (0, 0)]


def test_after_a_blocked_place_the_worker_goes_on_to_its_next_order():
    bench = counting("Protoss", workers=1)
    bench.order(100, "BuildPylon", *bench.workers, target=PLACE)
    bench.order(101, "Smart", *bench.workers, target=bench.fields[0], queued=True)
    assert miners(bench, 1500) == [1]


def test_a_queued_building_is_paid_at_once_and_waits_as_long_as_the_walks_before_it():
    bench = exact("Protoss")
    bench.order(100, "Move", bench.workers[0], target=(BASE[0], BASE[1] + 130))
    bench.order(101, "BuildPylon", bench.workers[0], target=PLACE, queued=True)
    given_up = 100 + walk(130) + walk(100) + PATIENCE
    assert [bench.spent(loop)[0] for loop in (101, given_up - 1, given_up)] == [100, 100, 0]


@pytest.mark.parametrize("end", ["death", "another order"])
def test_all_that_a_worker_was_to_build_is_refunded_when_it_is_taken_off(end):
    bench = exact("Protoss")
    bench.order(100, "BuildPylon", bench.workers[0], target=PLACE)
    bench.order(101, "BuildGateway", bench.workers[0], target=(30, 30), queued=True)
    assert bench.spent() == (250, 0)
    if end == "death":
        bench.lose(110, bench.workers[0])
    else:
        bench.order(110, "Move", bench.workers[0], target=(10, 10))
    assert bench.spent() == bench.spent(2000) == (0, 0)


@pytest.mark.parametrize(("cells", "price"), [(0.5, 0), (1, 100)])
def test_nothing_is_built_where_a_building_stands(cells, price):
    bench = exact("Protoss")
    bench.order(100, "BuildPylon", bench.workers[0], target=(50 + cells, 50))
    assert bench.spent() == (price, 0)


def test_before_patch_2_1_a_building_that_seems_to_stand_there_may_be_a_neighbour():
    bench = exact("Protoss", base_build=26490)
    bench.order(100, "BuildPylon", bench.workers[0], target=(50.5, 50.5))
    assert bench.spent() == (100, 0)


def test_a_building_that_has_lifted_leaves_its_place_free():
    bench = exact("Terran")
    bench.change(50, bench.hall, "CommandCenterFlying")
    bench.order(100, "BuildSupplyDepot", bench.workers[0], target=(50, 50))
    assert bench.spent() == (100, 0)


@pytest.mark.parametrize(("cells", "queued", "price"), [(1.5, True, 100), (2, True, 200), (0, False, 200)])
def test_a_queued_order_for_a_place_that_is_already_planned_is_refused(cells, queued, price):
    bench = exact("Protoss")
    bench.order(100, "BuildPylon", bench.workers[0], target=(30, 30))
    bench.order(110, "BuildPylon", bench.workers[1], target=(30 + cells, 30), queued=queued)
    assert bench.spent() == (price, 0)


def test_an_order_to_build_needs_a_worker_and_a_place():
    bench = exact("Protoss")
    bench.order(100, "BuildPylon", bench.hall, target=PLACE)
    bench.order(100, "BuildPylon", bench.workers[0])
    assert bench.spent() == (0, 0)


def test_a_building_of_another_type_than_was_ordered_there_is_paid_as_it_starts():
    bench = exact("Protoss")
    bench.order(100, "BuildPylon", bench.workers[0], target=(30, 30))
    bench.start(150, "Gateway", (30, 30))
    assert [bench.spent()[0], bench.spent(1000)[0]] == [250, 150]


def test_of_several_selected_workers_the_nearest_builds():
    bench = counting("Protoss", workers=2)
    bench.order(0, "Move", bench.workers[1], target=PLACE)
    bench.order(500, "BuildPylon", *bench.workers, target=(PLACE[0] + 3, PLACE[1]))
    assert miners(bench, 500) == [1]


def test_two_orders_to_a_group_take_two_workers():
    bench = counting("Terran", workers=3)
    for loop, place in ((200, (30, 30)), (220, (30, 35))):
        bench.order(loop, "BuildSupplyDepot", *bench.workers, target=place)
    assert miners(bench, 220) == [1]


@pytest.mark.parametrize(
    ("race", "building", "left"),
    [
        ("Terran", "Barracks", 11),
        ("Zerg", "SpawningPool", 11),
        ("Protoss", "Gateway", 12),
        ("Terran", "BarracksReactor", 12),
        ("Zerg", "CreepTumor", 12),
        ("Zerg", "NydusCanal", 12),
    ],
)
def test_a_building_with_no_order_still_takes_an_scv_or_a_drone(race, building, left):
    bench = counting(race)
    bench.start(200, building, (30, 30))
    assert miners(bench, 200, 900) == [left, left]


def test_an_scv_that_is_building_is_not_taken_for_a_second_building():
    bench = counting("Terran")
    for place in ((30, 30), (30, 35)):
        bench.start(200, "Barracks", place)
    assert miners(bench, 200) == [10]


def test_a_probe_leaves_from_its_building_as_soon_as_that_starts():
    bench = counting("Protoss", workers=1)
    bench.order(100, "BuildPylon", *bench.workers, target=PLACE)
    bench.order(101, "Smart", *bench.workers, target=bench.fields[0], queued=True)
    bench.start(200, "Pylon", PLACE)
    yields_at = 200 + walk(30 - 3) + 60
    assert miners(bench, yields_at - 1, yields_at) == [0, 1]


def test_a_builder_with_no_further_order_stays_idle():
    bench = counting("Terran", workers=1)
    bench.order(100, "BuildSupplyDepot", *bench.workers, target=PLACE)
    bench.finish(800, bench.start(300, "SupplyDepot", PLACE))
    assert miners(bench, 2000) == [0]


@pytest.mark.parametrize(
    ("race", "building", "queued", "gas"),
    [
        ("Terran", "Refinery", False, 1),
        ("Terran", "Refinery", True, 0),
        ("Protoss", "Assimilator", False, 1),
        ("Protoss", "Assimilator", True, 0),
        ("Zerg", "Extractor", False, 0),
    ],
)
def test_the_builder_of_a_gas_building_works_in_it_unless_told_otherwise(race, building, queued, gas):
    bench = counting(race, workers=1)
    bench.order(100, f"Build{building}", *bench.workers, target=bench.geyser)
    if queued:
        bench.order(101, "Smart", *bench.workers, target=bench.fields[0], queued=True)
    bench.finish(680, bench.start(200, building, bench.places[bench.geyser]))
    assert in_gas(bench, 1000) == [gas]


def test_an_scv_goes_on_to_its_next_order_when_its_building_is_destroyed():
    bench = counting("Terran", workers=1)
    bench.order(100, "BuildBarracks", *bench.workers, target=PLACE)
    bench.order(101, "Smart", *bench.workers, target=bench.fields[0], queued=True)
    bench.lose(400, bench.start(300, "Barracks", PLACE), finished=False)
    assert miners(bench, 1000) == [1]


def test_buildings_that_start_out_of_order_are_each_paid_once():
    bench = exact("Protoss")
    bench.order(100, "BuildPylon", bench.workers[0], target=(30, 30))
    bench.order(101, "BuildGateway", bench.workers[0], target=(30, 35), queued=True)
    bench.start(150, "Gateway", (30, 35))
    bench.start(200, "Pylon", (30, 30))
    assert bench.spent(3000) == (250, 0)


@pytest.mark.parametrize(
    ("building", "killed", "finished", "lost"),
    [
        ("Factory", False, False, (37.5, 25)),
        ("Factory", True, False, (150, 100)),
        ("Factory", False, True, (150, 100)),
        ("Bunker", True, True, (100, 0)),
        ("SensorTower", False, True, (31.25, 25)),
    ],
)
def test_only_a_cancel_or_a_salvage_gives_back_three_quarters(building, killed, finished, lost):
    bench = exact("Terran")
    bench.lose(100, bench.start(50, building, PLACE), killed=killed, finished=finished)
    assert bench.spent() == lost


def test_an_scv_that_is_found_building_something_else_keeps_its_plan_for_afterwards():
    bench = exact("Terran", workers=1)
    bench.order(100, "BuildSupplyDepot", *bench.workers, target=PLACE)
    bench.finish(1000, bench.start(110, "Barracks", (PLACE[0], PLACE[1] + 100)))
    assert bench.spent(1000 + walk(100)) == (250, 0)
    assert bench.spent(3000) == (150, 0)


def test_an_scv_that_is_found_building_does_not_go_back_to_mining_by_itself():
    bench = counting("Terran", workers=1)
    bench.finish(1000, bench.start(200, "Barracks", PLACE))
    assert miners(bench, 2000) == [0]


def test_an_scv_that_is_found_building_a_refinery_works_in_it():
    bench = counting("Terran", workers=1)
    bench.finish(680, bench.start(200, "Refinery", bench.places[bench.geyser]))
    assert in_gas(bench, 1000) == [1]


def test_another_building_on_the_cell_of_a_geyser_yields_no_gas():
    bench = counting("Protoss", workers=1)
    bench.building("Pylon", bench.places[bench.geyser])
    bench.order(0, "Smart", *bench.workers, target=bench.geyser)
    assert in_gas(bench, 500) == [0]


def test_a_building_that_no_table_prices_is_free_and_a_mode_costs_what_its_type_does():
    bench = exact("Terran")
    del bench.constants.prices["Armory"], bench.constants.prices["HellionTank"]
    bench.building("Armory")
    bench.order(0, "TrainHellionTank", bench.building("Factory"))
    assert bench.spent() == (150 + 100, 100)


def test_a_building_that_has_started_is_not_refunded_when_its_builder_dies():
    bench = exact("Terran")
    bench.order(100, "BuildSupplyDepot", bench.workers[0], target=PLACE)
    bench.start(300, "SupplyDepot", PLACE)
    bench.lose(400, bench.workers[0])
    assert bench.spent() == (100, 0)


def test_a_building_that_was_called_off_is_paid_if_it_starts_after_all():
    bench = exact("Protoss")
    bench.order(100, "BuildPylon", bench.workers[0], target=PLACE)
    bench.order(110, "Stop", bench.workers[0])
    bench.start(120, "Pylon", PLACE)
    assert bench.spent() == (100, 0)


def test_before_patch_2_1_a_building_beyond_any_rounding_is_not_the_one_that_was_ordered():
    bench = exact("Protoss", base_build=26490)
    bench.order(10, "BuildPylon", bench.workers[0], target=(47, 40))
    bench.start(60, "Pylon", (40, 40))
    assert bench.spent() == (200, 0)
