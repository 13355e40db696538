import pytest

from tests.support.emulation import Bench, exact

HOTS, LOTV, PATCH_5_0_16 = 38215, 76052, 97563


@pytest.mark.parametrize(
    ("base_build", "caps"), [(HOTS, [11, 10, 10]), (LOTV, [15, 15, 14]), (PATCH_5_0_16, [13, 13, 12])]
)
def test_the_starting_cap_of_each_race(base_build, caps):
    assert [Bench(race, base_build).state.supply_cap for race in ("Terran", "Protoss", "Zerg")] == caps


@pytest.mark.parametrize(
    ("race", "building", "gives"),
    [
        ("Terran", "SupplyDepot", 8),
        ("Terran", "CommandCenter", 15),
        ("Terran", "Barracks", 0),
        ("Protoss", "Pylon", 8),
        ("Zerg", "Hatchery", 6),
    ],
)
def test_a_building_gives_supply_once_it_is_finished(race, building, gives):
    bench = exact(race)
    cap, unfinished = bench.state.supply_cap, bench.start(0, building, (20, 20))
    bench.building(building, (30, 30))
    assert bench.state.supply_cap == cap + gives
    bench.finish(10, unfinished)
    assert bench.state.supply_cap == cap + 2 * gives


def test_a_unit_in_any_mode_takes_its_supply_and_frees_it_as_it_dies():
    bench = exact("Terran")
    tank = bench.gain(0, "SiegeTank")
    assert (bench.state.units["SiegeTank"], bench.state.supply_used) == (1, 15)
    bench.lose(10, tank, "SiegeTankSieged")
    assert (bench.state.units["SiegeTank"], bench.state.supply_used) == (0, 12)


@pytest.mark.parametrize(("loop", "supply"), [(480, (12, 14)), (481, (11, 22))], ids=["regular", "last"])
def test_only_a_regular_sample_leaves_out_the_births_and_deaths_of_its_loop(loop, supply):
    bench = exact("Zerg")
    bench.order(loop - 400, "TrainOverlord", *bench.larvae)
    bench.lose(loop, bench.workers[0])
    assert bench.state.units == {"Drone": 11, "Overlord": 2}
    assert (bench.state.supply_used, bench.state.supply_cap) == supply


def test_the_first_sample_leaves_out_a_bots_first_order():
    bench = exact("Protoss")
    bench.order(1, "TrainProbe", bench.hall)
    assert (bench.state.supply_used, bench.at(2).supply_used) == (12, 13)


def test_units_that_change_sides_add_up():
    bench = exact("Zerg")
    for _ in range(2):
        bench.gain(0, "Overlord")
    bench.gain(0, "Larva")
    assert (bench.state.units, bench.state.supply_cap) == ({"Drone": 12, "Overlord": 3}, 30)


def test_the_death_of_a_unit_that_we_never_had_frees_nothing():
    bench = exact("Terran")
    bench.lose(10, 999, "Marine")
    assert (bench.state.units, bench.state.supply_used) == ({"SCV": 12}, 12)


def test_a_death_ends_a_supply_block():
    bench = exact("Terran", workers=15)
    bench.order(0, "TrainSCV", bench.hall)
    bench.lose(1000, bench.workers[0])
    assert bench.born(2000, "SCV") == [1272]


def test_an_overlord_that_hatches_ends_a_supply_block():
    bench = exact("Zerg", workers=14)
    bench.order(0, "TrainQueen", bench.hall)
    bench.order(0, "TrainOverlord", *bench.larvae)
    assert bench.born(2000, "Queen") == [400 + 800]


def test_of_two_blocked_buildings_the_one_with_the_higher_tag_goes_first():
    bench = exact("Terran", workers=15)
    bench.order(0, "TrainSCV", bench.hall)
    bench.order(0, "TrainMarine", bench.building("Barracks"))
    bench.lose(100, bench.workers[0])
    bench.at(2000)
    assert bench.births == [(500, "Marine")]


def test_research_goes_on_over_the_cap():
    bench = exact("Terran", workers=20)
    bench.order(0, "ResearchHiSecAutoTracking", bench.building("EngineeringBay"))
    bench.at(2000)
    assert (bench.upgrades, bench.state.supply_used) == ([(1280, "HiSecAutoTracking")], 20)


def test_to_cancel_a_blocked_unit_frees_no_supply():
    bench = exact("Terran", workers=15)
    bench.order(0, "TrainSCV", bench.hall)
    bench.order(10, "CancelLast", bench.hall)
    assert (bench.state.supply_used, bench.spent()) == (15, (0, 0))


@pytest.mark.parametrize(
    ("building", "end", "supply"),
    [("SpawningPool", "cancelled", 12), ("SpawningPool", "destroyed", 11), ("CreepTumor", "cancelled", 12)],
)
def test_a_drone_takes_its_supply_again_when_its_building_is_cancelled(building, end, supply):
    bench = exact("Zerg")
    tag = bench.start(0, building, (30, 30))
    if end == "destroyed":
        bench.finish(50, tag)
    bench.lose(100, tag, killed=end == "destroyed", finished=end == "destroyed")
    assert bench.state.supply_used == supply


def test_a_drone_that_dies_with_its_unfinished_building_leaves_no_supply_taken():
    bench = exact("Zerg")
    bench.lose(100, bench.start(0, "SpineCrawler", (30, 30)), finished=False)
    bench.lose(101, bench.workers[0], killed=False)
    assert (bench.state.units["Drone"], bench.state.supply_used) == (11, 11)


@pytest.mark.parametrize(("race", "killed"), [("Zerg", True), ("Terran", False)])
def test_any_other_end_of_a_worker_frees_its_supply(race, killed):
    bench = exact(race)
    bench.lose(10, bench.workers[0], killed=killed)
    assert bench.state.supply_used == 11
