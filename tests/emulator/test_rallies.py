"""Where a new worker goes."""

import pytest

from tests.support.emulation import counting, in_gas, miners

FAR = (120, 120)


def with_gas(race):
    bench = counting(race, workers=0)
    bench.building("Extractor" if race == "Zerg" else "Assimilator", bench.places[bench.geyser])
    return bench


def job_of_new_worker(bench):
    return {(1, 0): "minerals", (0, 1): "gas", (0, 0): None}[bench.income(1500, 1)]


def test_without_a_rally_a_worker_walks_to_the_nearest_base():
    bench = counting("Protoss", workers=0, more=[("MineralField", (107, 50)), ("MineralField", (10, 10))])
    bench.order(0, "TrainProbe", bench.building("Nexus", (100, 50)))
    walk_of_four_cells, find_field, first_trip = 27, 40, 60
    yields_at = 272 + walk_of_four_cells + find_field + first_trip
    assert miners(bench, yields_at - 1, yields_at) == [0, 1]


def test_a_base_that_is_mined_out_draws_no_new_worker():
    bench = counting("Protoss", workers=0, more=[("MineralField", (107, 50))])
    bench.lose(0, bench.more[0], killed=False)
    bench.order(0, "TrainProbe", bench.building("Nexus", (100, 50)))
    assert job_of_new_worker(bench) == "minerals"


def test_a_town_hall_sends_new_workers_further_once_its_own_base_is_mined_out():
    bench = counting("Protoss", workers=0, more=[("MineralField", (107, 50))])
    nexus = bench.building("Nexus", (100, 50))
    bench.order(0, "TrainProbe", nexus)
    bench.lose(300, bench.more[0], killed=False)
    bench.order(300, "TrainProbe", nexus)
    assert miners(bench, 2000) == [1]


def test_a_soldier_does_not_mine():
    bench = counting("Terran", workers=0)
    bench.order(0, "TrainMarine", bench.building("Barracks"))
    assert job_of_new_worker(bench) is None


@pytest.mark.parametrize("name", ["Smart", "RallyWorkers"])
@pytest.mark.parametrize(
    ("clicks", "job"),
    [
        ([("geyser", False)], "gas"),
        ([("ground", False)], None),
        ([("ground", False), ("geyser", True)], "gas"),
        ([("geyser", False), ("ground", True)], "gas"),
    ],
)
def test_a_worker_follows_the_rally_and_of_a_queued_one_the_resource(name, clicks, job):
    bench = with_gas("Protoss")
    bench.order(0, "TrainProbe", bench.hall)
    for where, queued in clicks:
        bench.order(100, name, bench.hall, target=bench.geyser if where == "geyser" else FAR, queued=queued)
    assert job_of_new_worker(bench) == job


@pytest.mark.parametrize(
    ("name", "job"), [("Smart", "minerals"), ("Rally", "minerals"), ("RallyWorkers", None)]
)
def test_a_hatchery_has_one_rally_for_its_army_and_one_for_its_drones(name, job):
    bench = with_gas("Zerg")
    bench.order(0, name, bench.hall, target=FAR)
    bench.order(0, "TrainDrone", *bench.larvae)
    assert job_of_new_worker(bench) == job


@pytest.mark.parametrize(
    ("clicks", "job"),
    [
        ([], "gas"),
        ([("field", False)], "minerals"),
        ([("ground", True)], None),
        ([("field", False), ("ground", False)], None),
        ([("field", False), ("ground", True)], "minerals"),
        ([("ground", False), ("field", True)], "minerals"),
    ],
)
def test_the_rally_of_an_egg_goes_before_that_of_its_hatchery(clicks, job):
    bench = with_gas("Zerg")
    bench.order(0, "Smart", bench.hall, target=bench.geyser)
    bench.order(0, "TrainDrone", *bench.larvae)
    for where, queued in clicks:
        target = bench.fields[0] if where == "field" else FAR
        bench.order(100, "Smart", *bench.larvae, target=target, queued=queued)
    assert job_of_new_worker(bench) == job


def test_the_rally_of_an_egg_is_its_own():
    bench = with_gas("Zerg")
    for larva in bench.larvae:
        bench.order(0, "TrainDrone", larva)
    bench.order(100, "Smart", bench.larvae[1], target=bench.geyser)
    assert (miners(bench, 1500), in_gas(bench, 1501)) == ([2], [1])


def test_only_a_right_click_rallies_an_egg():
    bench = with_gas("Zerg")
    bench.order(0, "TrainDrone", *bench.larvae)
    bench.order(100, "Attack", *bench.larvae, target=FAR)
    assert job_of_new_worker(bench) == "minerals"


def test_only_a_drone_comes_out_of_its_egg_to_mine():
    bench = with_gas("Zerg")
    bench.order(0, "TrainOverlord", *bench.larvae)
    assert job_of_new_worker(bench) is None


def test_a_right_click_on_a_unit_is_the_rally_of_a_hatcherys_army():
    bench = with_gas("Zerg")
    bench.order(0, "Smart", bench.hall, target=bench.overlords[0])
    bench.order(0, "TrainDrone", *bench.larvae)
    assert job_of_new_worker(bench) == "minerals"


def test_with_every_field_gone_a_new_worker_is_still_born():
    bench = with_gas("Protoss")
    for field in bench.fields:
        bench.lose(0, field, killed=False)
    bench.order(0, "TrainProbe", bench.hall)
    assert (job_of_new_worker(bench), bench.state.units) == (None, {"Probe": 1})


def test_an_unknown_worker_that_dies_is_the_new_one_nearest_to_the_place():
    bench = with_gas("Protoss")
    bench.order(0, "RallyWorkers", bench.hall, target=FAR)
    for _ in range(2):
        bench.order(0, "TrainProbe", bench.hall)
    bench.order(300, "RallyWorkers", bench.hall, target=bench.geyser)
    bench.lose(1400, 999, "Probe")
    assert job_of_new_worker(bench) is None
