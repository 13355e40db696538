from pytest import approx

from tests.support.emulation import Bench, rich


def test_an_egg_of_zerglings_hatches_two():
    bench = rich("Zerg")
    bench.order(10, "TrainZergling", *bench.larvae)
    bench.see_egg(12, bench.larvae[0])
    assert bench.born(1000, "Zergling") == [394, 394]
    assert (bench.state.supply_used, bench.state.minerals) == approx((13, 9950))


def test_there_is_one_egg_for_each_selected_larva():
    bench = rich("Zerg")
    for loop in range(10, 15):
        bench.order(loop, "TrainOverlord", *bench.larvae, repeat=loop > 10)
    bench.deselect(15)
    assert (bench.born(1000, "Overlord"), bench.state.refusals) == ([410, 411, 412], 2)


def test_a_larva_that_stays_selected_and_unchanged_laid_no_egg():
    bench = rich("Zerg")
    bench.order(10, "TrainDrone", *bench.larvae)
    assert (bench.born(1000, "Drone"), bench.state.refusals) == ([], 1)
    assert bench.state.minerals == approx(10_000)


def test_an_egg_that_is_seen_overrules_the_bank():
    bench = Bench("Zerg")
    for loop in (10, 11):
        bench.order(loop, "TrainDrone", *bench.larvae, repeat=loop > 10)
    bench.see_egg(12, bench.larvae[0])
    bench.see_egg(13, bench.larvae[1])
    assert (bench.born(1000, "Drone"), bench.state.overdrafts) == ([282, 283], 1)


def test_killed_and_cancelled_eggs_never_hatch():
    bench = rich("Zerg")
    for loop, larva in zip((10, 30), bench.larvae, strict=False):
        bench.order(loop, "TrainDrone", larva)
        bench.see_egg(loop + 2, larva)
    bench.lose(100, bench.larvae[0], "Egg")
    bench.order(110, "CancelEgg", bench.larvae[1])
    assert (bench.born(1000, "Drone"), bench.state.supply_used) == ([], 12)
    assert bench.state.minerals == approx(10_000)


def test_one_order_morphs_one_unit_which_is_not_counted_in_its_cocoon():
    bench = rich("Zerg")
    zerglings = [bench.gain(0, "Zergling") for _ in range(4)]
    bench.order(10, "MorphBaneling", *zerglings)
    bench.see_egg(12, zerglings[0])
    assert (bench.at(100).units["Zergling"], bench.born(1000, "Baneling")) == (3, [330])


def test_an_overlord_gives_supply_from_its_cocoon():
    bench = rich("Zerg")
    bench.order(10, "MorphOverseer", *bench.overlords)
    bench.see_egg(20, *bench.overlords)
    assert (bench.at(100).units["Overlord"], bench.state.supply_cap) == (0, 14)
    assert (bench.born(1000, "Overseer"), bench.state.supply_cap) == ([276], 14)


def test_a_drone_gives_up_its_supply_at_the_start_of_a_building_and_dies_at_its_end():
    bench = rich("Zerg")
    bench.order(10, "BuildSpawningPool", bench.workers[0], target=(44, 44))
    pool = bench.start(50, "SpawningPool", (44, 44))
    assert (bench.state.units["Drone"], bench.state.supply_used) == (12, 11)
    bench.finish(1090, pool)
    bench.lose(1090, bench.workers[0], killed=False)
    assert (bench.state.units["Drone"], bench.state.supply_used, bench.state.minerals) == approx(
        (11, 11, 9800)
    )


def test_a_drone_hatches_where_the_inject_was():
    def gas(inject):
        bench = rich("Zerg")
        bench.building("Extractor", bench.places[bench.geyser])
        second = bench.building("Hatchery", (46, 57))
        bench.order(5, "Smart", second, target=bench.geyser)
        if inject:
            bench.order(10, "InjectLarva", bench.gain(10, "Queen"), target=second)
        bench.order(700, "TrainDrone", *bench.larvae)
        bench.deselect(701)
        return bench.at(3000).gas

    assert gas(inject=False) == 0 < gas(inject=True)


def test_an_overlord_that_changes_sides_ends_a_supply_block():
    bench = rich("Zerg")
    for loop in (10, 30):
        bench.order(loop, "TrainQueen", bench.hall)
    bench.gain(1000, "Overlord")
    assert bench.born(3000, "Queen") == [810, 1800]
