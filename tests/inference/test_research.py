"""Research that was judged unaffordable runs on trial, and counts if it is never ordered again."""

import pytest

from tests.support.emulation import exact

ARMOR, WEAPONS = "ResearchProtossGroundArmorsLevel1", "ResearchProtossGroundWeaponsLevel1"
START = 12


def refused(name=ARMOR):
    """The order comes hard on a Probe's heels, with plenty of minerals and no gas."""
    bench = exact("Protoss", took_effect=False, credit=0, starting_minerals=1000, workers=0)
    forge = bench.building("Forge")
    bench.building("Pylon")
    bench.order(START - 2, "TrainProbe", bench.hall)
    bench.order(START, name, forge if name == ARMOR else bench.building("Gateway"))
    assert bench.reasons[1] == "UNAFFORDABLE"
    return bench, forge


def finishes(bench):
    bench.at(10_000)
    return [(loop - bench.constants.loops[ARMOR], name) for loop, name in bench.upgrades]


def test_it_is_done_on_time_and_paid_for_only_then():
    bench, _ = refused()
    due = START + bench.constants.loops[ARMOR]
    before = bench.bank(due - 1)[0]
    assert bench.reasons[1] == "UNAFFORDABLE"
    assert (before, bench.bank(due)[0]) == (1000 - 150 - 100 - 50, before - 100)
    assert finishes(bench) == [(START, "ProtossGroundArmorsLevel1")]
    assert (bench.reasons[1], bench.state.refusals) == ("NOT_ORDERED_AGAIN", 0)
    assert bench.emulation._world.jobs[-1].product == "ProtossGroundArmorsLevel1"


def test_chrono_boost_speeds_it_up():
    bench, forge = refused()
    bench.order(100, "ChronoBoost", bench.hall, target=forge)
    gain = bench.rules["chrono_loops"] * (bench.rules["chrono_speed"] - 1)
    assert finishes(bench) == [(START - gain, "ProtossGroundArmorsLevel1")]


@pytest.mark.parametrize(("name", "elsewhere"), [(ARMOR, False), (ARMOR, True), (WEAPONS, False)])
def test_it_failed_if_it_is_ordered_again_or_its_building_is_given_other_work(name, elsewhere):
    bench, forge = refused()
    bench.order(500, name, bench.building("Forge") if elsewhere else forge)
    assert finishes(bench) == [(500, name.removeprefix("Research"))]
    assert bench.reasons[1] == "UNAFFORDABLE"
    assert [job.order.loop for job in bench.emulation._world.jobs] == [START - 2, 500]


def test_other_orders_say_nothing_of_it():
    bench, forge = refused()
    bench.order(400, "Stop", forge)
    bench.order(500, "TrainProbe", bench.hall, forge)
    bench.order(600, WEAPONS, bench.building("Forge"))
    assert finishes(bench) == [(START, "ProtossGroundArmorsLevel1"), (600, "ProtossGroundWeaponsLevel1")]


def test_it_never_takes_a_cancel_from_work_that_is_sure():
    bench, forge = refused()
    other = bench.building("Forge")
    bench.order(500, WEAPONS, other)
    bench.order(600, "CancelLast", forge, other)
    assert finishes(bench) == []


def test_it_ends_with_its_building_and_refunds_nothing():
    bench, forge = refused()
    bench.lose(100, forge)
    before = bench.bank()[0]
    bench.order(200, ARMOR, forge)
    assert (finishes(bench), before) == ([], 1000 - 150 - 100 - 50)


def test_a_unit_gets_no_trial():
    bench, _ = refused("TrainStalker")
    assert bench.born(10_000, "Stalker") == []
