"""What an order to repair costs."""

import pytest
from pytest import approx

from sc2harness.model import TargetUnit
from sc2harness.orders import Order
from tests.support.emulation import exact

MEDIVAC_LOOPS, REPAIR_LOOPS = 672, 160


def repair(bench, loop, workers, patient="Medivac"):
    ability = next(ability for ability in bench.table.abilities.values() if ability.name == "Repair")
    link = next(link for link, name in bench.table.unit_links.items() if name == patient)
    target, scvs = TargetUnit(999, link, 1, 40, 40), tuple(bench.workers[:workers])
    bench.at(loop, Order(loop, 1, 0, *ability.pair, ability, False, False, target, scvs, None))


@pytest.mark.parametrize(
    ("loops", "workers", "work"),
    [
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


def test_a_repair_takes_no_more_than_is_there():
    bench = exact("Terran", credit=0, starting_minerals=10)
    repair(bench, 10, 12)
    assert (bench.bank(), bench.state.overdrafts) == ((0, 0), 0)


def test_a_building_is_repaired_in_its_build_time():
    bench = exact("Terran")
    repair(bench, 10, 1, "Bunker")
    assert bench.spent() == (25 * REPAIR_LOOPS / 640, 0)
