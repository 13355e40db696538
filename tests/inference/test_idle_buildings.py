"""What it shows when a bot that trains only at idle buildings orders at one that we think busy."""

import pytest

from sc2harness.emulator.protocol import MoneyTraded
from tests.support.emulation import as_bot, exact

MARINE = 400
TRIED, AGAIN = 1000, 1100


def played(*, bot=True, idle=3, busy=0, doubtful=True, again=AGAIN, selected=1, meanwhile=None):
    """After some orders that show its habit, a player orders two Marines at one Barracks."""
    bench = exact("Terran", took_effect=False, workers=0, idle_orders_per_busy=4)
    bench, signs = as_bot(bench) if bot else bench, []
    bench.building("SupplyDepot")
    factories = [bench.building("Factory") for _ in range(idle)]
    for number, factory in enumerate(factories + factories[:busy]):
        bench.order(100 + 20 * number, "TrainHellion", factory)
    barracks, starport = bench.building("Barracks"), bench.building("Starport")
    bench.order(TRIED - 1 if doubtful else TRIED - 50, "TrainSCV", bench.hall, starport)
    bench.order(TRIED, "TrainMarine", barracks)
    if meanwhile:
        bench.at(TRIED + 1, MoneyTraded(TRIED + 1, *meanwhile))
    bench.emulation._estimate.weigh = lambda *sign: signs.append(sign)
    bench.order(again, "TrainMarine", *(barracks, starport)[:selected])
    return bench.born(3000, "Marine"), signs


@pytest.mark.parametrize(("idle", "busy"), [(3, 0), (7, 1)])
def test_the_doubtful_order_had_no_effect_for_want_of_money(idle, busy):
    assert played(idle=idle, busy=busy) == ([AGAIN + MARINE], [((50, 0), 0.02)])


@pytest.mark.parametrize("change", [-30, 200])
def test_the_sign_is_about_the_bank_at_the_failed_order(change):
    assert played(meanwhile=(change, change))[1] == [((50 + change, 0), 0.02)]


@pytest.mark.parametrize(
    "case",
    [
        pytest.param({"bot": False}, id="a human"),
        pytest.param({"idle": 2}, id="too few orders to tell"),
        pytest.param({"idle": 6, "busy": 1}, id="it queues"),
        pytest.param({"doubtful": False}, id="no guess"),
        pytest.param({"again": TRIED + 1}, id="it had yet to see the first"),
        pytest.param({"again": TRIED + MARINE - 10}, id="nearly done"),
        pytest.param({"selected": 2}, id="several buildings"),
    ],
)
def test_otherwise_both_marines_come(case):
    assert played(**case)[0] == [TRIED + MARINE, TRIED + 2 * MARINE - 1]
