"""Before patch 2.1 the tracker rounds positions down to 4 cells, but orders are exact."""

import pytest

from sc2harness.model import TargetUnit
from sc2harness.orders import Order
from tests.support.emulation import counting, exact, in_gas, miners

OLD_BUILD = 26490


@pytest.mark.parametrize(("x", "at_work"), [(41, ([1], [0])), (43.5, ([0], [1]))])
def test_a_field_and_a_geyser_in_one_coarse_cell_are_told_apart(x, at_work):
    more = [("MineralField", (40, 52)), ("VespeneGeyser", (40, 52))]
    bench = counting("Terran", base_build=OLD_BUILD, workers=1, more=more)
    bench.building("Refinery", (40, 52))
    target = TargetUnit(0, 0, 0, x, 52.5)
    bench.at(10, Order(10, 1, 0, None, None, None, False, False, target, tuple(bench.workers), None))
    assert (miners(bench, 500), in_gas(bench, 510)) == at_work


def test_depots_can_be_queued_side_by_side():
    bench = exact("Terran", base_build=OLD_BUILD)
    for x in (40, 42):
        bench.order(10, "BuildSupplyDepot", bench.workers[0], target=(x, 40), queued=True)
    assert bench.spent() == (200, 0)
