"""What an order to repair costs."""

import pytest
from pytest import approx

from sc2harness.emulator.protocol import UnitsSeen
from sc2harness.model import TargetUnit
from sc2harness.orders import Order
from tests.support.emulation import exact, walk

MEDIVAC_LOOPS, REPAIR_LOOPS = 672, 160
AT_THE_MINERALS = (57, 49.5)


def repair(bench, loop, workers, patient="Medivac", tag=999, at=AT_THE_MINERALS, queued=False):
    """A `patient` that the table has no number for gets one that means nothing."""
    ability = next(ability for ability in bench.table.abilities.values() if ability.name == "Repair")
    link = next((link for link, name in bench.table.unit_links.items() if name == patient), 9999)
    target, scvs = TargetUnit(tag, link, 1, *at), tuple(bench.workers[:workers])
    bench.at(loop, Order(loop, 1, 0, *ability.pair, ability, False, queued, target, scvs, None))


@pytest.mark.parametrize(
    ("loops", "workers", "work"),
    [
        ((10,), 0, 0),
        ((10,), 1, REPAIR_LOOPS),
        ((10,), 2, 2 * REPAIR_LOOPS),
        ((10, 30), 1, REPAIR_LOOPS + 20),
        ((10, 1000), 1, 2 * REPAIR_LOOPS),
        ((10,), 12, MEDIVAC_LOOPS),
    ],
)
def test_a_repair_as_long_as_the_build_time_costs_a_quarter_of_the_price(loops, workers, work):
    bench = exact("Terran")
    for loop in loops:
        repair(bench, loop, workers)
    assert bench.spent() == approx((25 * work / MEDIVAC_LOOPS,) * 2, abs=0.01)


@pytest.mark.parametrize(
    ("workers", "name", "loop", "queued", "work"),
    [
        (1, "Move", 50, False, 40),
        (1, "Stop", 50, False, 40),
        (1, "Move", 50, True, REPAIR_LOOPS),
        (1, "Move", 1000, False, REPAIR_LOOPS),
        (1, "ScannerSweep", 50, False, REPAIR_LOOPS),
        (2, "Move", 50, False, 40 + REPAIR_LOOPS),
        (12, "Move", 70, False, MEDIVAC_LOOPS),
    ],
)
def test_an_scv_that_is_called_away_stops_spending(workers, name, loop, queued, work):
    bench = exact("Terran")
    repair(bench, 10, workers)
    bench.order(loop, name, bench.workers[0], target=(9, 9), queued=queued)
    assert bench.spent() == approx((25 * work / MEDIVAC_LOOPS,) * 2, abs=0.01)


@pytest.mark.parametrize(("since_arrival", "work"), [(-20, 0), (40, 40)])
def test_the_walk_to_a_repair_costs_nothing(since_arrival, work):
    bench = exact("Terran")
    bench.order(0, "Move", bench.workers[0], target=(100, 100))
    repair(bench, 1000, 1, at=(100, 130))
    bench.order(1000 + walk(30) + since_arrival, "Stop", bench.workers[0])
    assert bench.spent() == approx((25 * work / MEDIVAC_LOOPS,) * 2, abs=0.01)


def test_a_queued_repair_comes_on_top_of_the_first():
    bench = exact("Terran")
    repair(bench, 10, 1)
    repair(bench, 12, 1, tag=998, queued=True)
    assert bench.spent() == approx((50 * REPAIR_LOOPS / MEDIVAC_LOOPS,) * 2, abs=0.01)


def test_a_repair_takes_no_more_than_is_there():
    bench = exact("Terran", credit=0, starting_minerals=10)
    repair(bench, 10, 12)
    assert (bench.bank(), bench.state.overdrafts) == ((0, 0), 0)


def test_a_building_is_repaired_in_its_build_time():
    bench = exact("Terran")
    repair(bench, 10, 1, "Bunker")
    assert bench.spent() == (25 * REPAIR_LOOPS / 640, 0)


@pytest.mark.parametrize(
    ("building", "mode", "price", "loops"),
    [
        ("SupplyDepot", "SupplyDepotLowered", (100, 0), 480),
        ("CommandCenter", "OrbitalCommandFlying", (550, 0), 2160),
        ("CommandCenter", "PlanetaryFortress", (550, 150), 2400),
    ],
)
def test_a_building_is_known_by_its_tag_and_is_worth_all_that_went_into_it(building, mode, price, loops):
    bench = exact("Terran")
    bench.change(0, tag := bench.building(building), mode)
    before = bench.bank()
    repair(bench, 10, 1, mode, tag)
    paid = [was - now for was, now in zip(before, bench.bank(), strict=True)]
    assert paid == approx([part / 4 * REPAIR_LOOPS / loops for part in price], abs=0.01)


def test_a_unit_in_a_mode_is_known_by_how_it_was_first_seen():
    bench = exact("Terran")
    [tank] = bench.see_new(5, "SiegeTank", 1)
    bench.at(6, UnitsSeen(6, (tank,), (9999,), (tank,)))
    repair(bench, 10, 12, "SiegeTankSieged", tank)
    assert bench.spent() == (150 / 4, 125 / 4)


def test_what_is_not_known_costs_nothing():
    bench = exact("Terran")
    repair(bench, 10, 12, "SiegeTankSieged")
    assert bench.spent() == (0, 0)
