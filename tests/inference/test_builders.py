"""Which of several selected workers went to build."""

from tests.support.emulation import counting, in_gas, miners

SITE = (44, 44)


def building_barracks(selected):
    bench = counting("Terran", workers=3)
    bench.order(200, "BuildBarracks", *bench.workers[:selected], target=SITE)
    return bench, bench.start(300, "Barracks", SITE)


def test_only_a_halt_takes_an_scv_from_its_building():
    bench, _ = building_barracks(1)
    bench.order(400, "Smart", bench.workers[0], target=bench.fields[0])
    assert miners(bench, 900) == [2]
    bench.order(1000, "Halt", bench.workers[0])
    bench.order(1001, "Smart", bench.workers[0], target=bench.fields[0])
    assert miners(bench, 1400) == [3]


def test_a_worker_that_is_sent_away_was_not_the_busy_builder():
    bench, _ = building_barracks(2)
    bench.order(400, "Smart", bench.workers[0], target=(120, 120))
    assert miners(bench, 500) == [1]


def test_a_worker_that_is_sent_back_to_work_was_the_idle_builder():
    bench, barracks = building_barracks(2)
    bench.finish(1000, barracks)
    bench.order(1100, "Smart", bench.workers[1], target=bench.fields[0])
    assert miners(bench, 1500) == [3]


def test_the_drone_that_dies_as_the_building_ends_was_the_builder():
    bench = counting("Zerg", workers=3)
    bench.order(200, "BuildSpawningPool", *bench.workers, target=SITE)
    bench.finish(1000, bench.start(300, "SpawningPool", SITE))
    bench.lose(1000, bench.workers[2], killed=False)
    assert miners(bench, 1100) == [2]


def test_a_worker_in_gas_is_the_last_to_be_sent_to_build():
    bench = counting("Protoss", workers=2)
    bench.building("Assimilator", bench.places[bench.geyser])
    bench.order(10, "Smart", bench.workers[0], target=bench.geyser)
    bench.order(400, "BuildGateway", *bench.workers, target=(45, 60))
    assert in_gas(bench, 401) == [1]
