"""Larvae, eggs and cocoons, given orders that all took effect."""

import pytest

from tests.support.emulation import exact

HOTS, LOTV = 38215, 76052


def larvae(bench, *loops):
    return [bench.at(loop).larvae for loop in loops]


def drained(**options):
    bench = exact("Zerg", **options)
    for _ in bench.larvae:
        bench.order(0, "TrainOverlord", *bench.larvae)
    return bench


def test_only_zerg_reports_larvae():
    assert [exact(race).state.larvae for race in ("Zerg", "Terran", "Protoss")] == [3, None, None]


@pytest.mark.parametrize(("base_build", "period"), [(LOTV, 240), (97563, 222)])
def test_a_hatchery_grows_larvae_at_a_steady_pace_up_to_three(base_build, period):
    loops = (period - 1, period, 2 * period - 1, 2 * period, 10 * period)
    assert larvae(drained(base_build=base_build), *loops) == [0, 1, 1, 2, 3]


def test_a_new_hatchery_comes_with_one_larva_and_takes_its_larvae_with_it():
    bench = exact("Zerg")
    bench.building("SpawningPool")
    bench.finish(100, hatchery := bench.start(0, "Hatchery", (20, 20)))
    assert larvae(bench, 100, 340) == [4, 5]
    bench.order(350, "InjectLarva", bench.gain(350, "Queen"), target=hatchery)
    bench.lose(400, hatchery)
    assert larvae(bench, 400, 2000) == [3, 3]


@pytest.mark.parametrize(("base_build", "brood"), [(HOTS, 4), (LOTV, 3)])
def test_an_inject_adds_its_larvae_beyond_the_limit_and_the_next_must_wait_for_it(base_build, brood):
    bench = exact("Zerg", base_build=base_build)
    queen = bench.gain(0, "Queen")
    for loop in (0, 100):
        bench.order(loop, "InjectLarva", queen, target=bench.hall)
    assert larvae(bench, 643, 644, 1000) == [3, 3 + brood, 3 + brood]
    bench.order(1000, "InjectLarva", queen, target=bench.hall)
    assert larvae(bench, 2000) == [3 + 2 * brood]


def test_only_an_inject_on_a_hatchery_adds_larvae():
    bench = exact("Zerg")
    queen = bench.gain(0, "Queen")
    bench.order(0, "Transfusion", queen, target=bench.hall)
    bench.order(0, "InjectLarva", queen, target=bench.building("SpawningPool"))
    bench.order(0, "InjectLarva", queen, target=bench.geyser)
    assert larvae(bench, 1000) == [3]


def test_an_egg_that_the_count_has_no_larva_for_leaves_no_debt():
    bench = drained()
    bench.order(10, "TrainDrone", bench.gain(10, "Larva"))
    assert (larvae(bench, 10, 240), bench.born(1000, "Drone")) == ([0, 1], [282])


@pytest.mark.parametrize("cancel", ["CancelEgg", "CancelEggSlot"])
def test_a_cancel_takes_one_egg_and_its_larva_is_lost(cancel):
    bench = drained()
    bench.order(10, "CancelMorph", *bench.larvae)
    bench.order(10, cancel, *bench.larvae)
    bench.order(20, "TrainDrone", *bench.larvae)
    assert (bench.spent(), bench.state.larvae) == ((200, 0), 0)
    assert bench.at(1000).units == {"Drone": 12, "Overlord": 3}


@pytest.mark.parametrize(("cancels", "born"), [(1, ["Drone", "Overlord"]), (2, ["Drone"])])
def test_a_cancel_takes_the_last_egg_of_the_selection(cancels, born):
    bench = exact("Zerg")
    for product in ("Drone", "Overlord", "Zergling"):
        bench.order(0, f"Train{product}", *bench.larvae)
    for _ in range(cancels):
        bench.order(10, "CancelEgg", *bench.larvae)
    bench.at(1000)
    assert [name for _, name in bench.births] == born


def test_the_cancel_of_an_egg_also_takes_one_baneling_cocoon_whose_zergling_can_morph_again():
    bench = exact("Zerg")
    zerglings = [bench.gain(0, "Zergling") for _ in range(2)]
    for loop in (0, 5):
        bench.order(loop, "MorphBaneling", *zerglings)
    bench.order(10, "CancelEgg", *zerglings)
    assert bench.state.units["Zergling"] == 1
    bench.order(20, "MorphBaneling", *zerglings)
    assert bench.born(1000, "Baneling") == [320, 20 + 320]


def roaches_morphing(count):
    bench = exact("Zerg", workers=0)
    roaches = [bench.gain(0, "Roach") for _ in range(count)]
    for _ in roaches:
        bench.order(0, "MorphRavager", *roaches)
    return bench, roaches


def test_a_morph_takes_the_difference_in_supply_and_no_larva():
    bench, _ = roaches_morphing(1)
    assert (bench.spent(), bench.state.supply_used, bench.state.larvae) == ((25, 75), 3, 3)


def test_a_cancel_takes_every_selected_cocoon_and_each_unit_can_morph_again():
    bench, roaches = roaches_morphing(2)
    bench.order(10, "CancelEgg", *roaches)
    assert bench.state.units["Roach"] == 0
    bench.order(10, "CancelMorph", *roaches)
    assert (bench.state.units["Roach"], bench.state.supply_used) == (2, 4)
    bench.order(20, "MorphRavager", *roaches)
    assert bench.born(1000, "Ravager") == [20 + 191]


def test_a_cocoon_that_is_killed_frees_all_its_supply():
    bench, roaches = roaches_morphing(2)
    bench.lose(10, roaches[1], "RavagerCocoon")
    assert (len(bench.born(1000, "Ravager")), bench.state.supply_used) == (1, 3)


@pytest.mark.parametrize("end", ["cancelled", "killed"])
def test_a_cocoon_returns_three_quarters_of_the_price_of_its_morph(end):
    bench, (roach,) = roaches_morphing(1)
    if end == "killed":
        bench.lose(10, roach, "RavagerCocoon")
    else:
        bench.order(10, "CancelMorph", roach)
    assert bench.spent() == (25 / 4, 75 / 4)


def test_an_egg_that_is_killed_returns_all_of_its_price():
    bench = exact("Zerg")
    bench.order(0, "TrainRoach", *bench.larvae)
    assert bench.spent() == (75, 25)
    bench.lose(10, bench.larvae[0], "Egg")
    assert bench.spent() == (0, 0)


@pytest.mark.parametrize(("dead", "born"), [("Egg", "Ravager"), ("RavagerCocoon", "Drone")])
def test_the_death_of_an_unknown_egg_or_cocoon_ends_one_of_its_kind(dead, born):
    bench, _ = roaches_morphing(1)
    bench.order(0, "TrainDrone", *bench.larvae)
    bench.lose(10, 999, dead)
    bench.at(1000)
    assert [name for _, name in bench.births] == [born]


def test_the_death_of_a_known_egg_ends_that_one():
    bench = exact("Zerg")
    for unit in ("Drone", "Overlord"):
        bench.order(0, f"Train{unit}", *bench.larvae)
    bench.lose(10, bench.larvae[1], "Egg")
    bench.at(1000)
    assert bench.births == [(272, "Drone")]


def test_an_overlord_that_learns_to_carry_is_no_birth():
    bench = exact("Zerg")
    bench.order(0, "MorphOverlordTransport", bench.gain(0, "Overlord"))
    assert (bench.at(1000).units["Overlord"], bench.births, bench.spent()) == (2, [], (25, 25))


def test_each_overlord_gives_supply_until_its_cocoon_is_killed():
    bench, roaches = roaches_morphing(1)
    overlords = [*bench.overlords, bench.gain(0, "Overlord"), bench.gain(0, "Overlord")]
    for overlord in overlords:
        bench.order(0, "MorphOverseer", overlord)
    bench.lose(10, roaches[0], "RavagerCocoon")
    assert bench.state.supply_cap == 30
    bench.lose(10, overlords[0], "OverlordCocoon")
    assert bench.state.supply_cap == 22


def test_a_larva_can_outlive_the_last_hatchery():
    bench = exact("Zerg")
    bench.lose(0, bench.hall)
    bench.order(10, "TrainDrone", *bench.larvae)
    assert bench.born(1000, "Drone") == [282]


def test_the_death_of_an_egg_that_we_never_laid_changes_nothing():
    bench = exact("Zerg")
    bench.lose(10, 999, "Egg")
    assert bench.state.supply_used == 12
