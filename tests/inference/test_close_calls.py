"""A quick second press for which the bank was near the price, and what the next orders make of it."""

import pytest

from tests.support.emulation import Bench

START, SCV_LOOPS = 2000, 272


def tapped(spare, **options):
    """A Terran with two idle Command Centers, whose estimated bank has `spare` left after two SCVs."""
    bench = Bench("Terran", **options)
    bench.halls = bench.hall, bench.building("CommandCenter", (30, 30))
    minerals = bench.emulation._world.bank.minerals
    minerals.spent += bench.at(START + 3 - 4).minerals + 4 * minerals.per_loop - 100 - spare
    for tap in range(2):
        bench.order(START + 3 * tap, "TrainSCV", *bench.halls, repeat=tap > 0)
    return bench


def buy_at_once(bench, loop=START + 20):
    """The client checks this order, so the real bank held 50 again by then."""
    bench.order(loop, "TrainSCV", *bench.halls)


def run_out(bench, loop, *halls):
    """Presses for an SCV are withheld, and then one gets through: the real bank has only just reached 50."""
    bench.order(loop - 10, "Smart", bench.workers[0], target=bench.fields[0])
    bench.order(loop, "TrainSCV", *(halls or bench.halls), withheld=3)


def test_a_purchase_that_is_too_soon_for_a_bank_that_paid_takes_the_press_back():
    bench = tapped(0)
    assert bench.reasons == ["CLIENT_CHECKED", "AFFORDABLE"]
    buy_at_once(bench)
    assert bench.reasons == ["CLIENT_CHECKED", "NEVER_PAID", "CLIENT_CHECKED"]
    assert bench.born(3000, "SCV") == [START + SCV_LOOPS, START + 20 + SCV_LOOPS]


def test_the_bank_goes_on_from_the_rival_and_is_not_simply_refunded():
    bench = tapped(0)
    buy_at_once(bench)
    # The press failed, so the bank was below 50 then, and has gained 9 since.
    assert bench.bank(START + 21)[0] < 9


def test_a_long_wait_for_money_that_should_be_there_gives_a_refused_press_its_unit_on_time():
    bench = tapped(-12)
    assert bench.reasons == ["CLIENT_CHECKED", "UNAFFORDABLE"]
    run_out(bench, START + 105)
    assert bench.reasons == ["CLIENT_CHECKED", "PAID", "CLIENT_CHECKED"]
    assert bench.born(3000, "SCV")[:2] == [START + SCV_LOOPS, START + 3 + SCV_LOOPS]


@pytest.mark.parametrize(
    ("spare", "loop", "reason"), [(0, START + 105, "AFFORDABLE"), (-12, START + 30, "UNAFFORDABLE")]
)
def test_signs_that_fit_the_verdict_leave_it_alone(spare, loop, reason):
    bench = tapped(spare)
    run_out(bench, loop)
    assert bench.reasons[1] == reason


def test_a_press_that_the_bank_could_easily_pay_is_no_close_call():
    bench = tapped(150)
    bench.order(START + 20, "BuildCommandCenter", bench.workers[0], target=(20, 20))
    assert bench.reasons[1] == "AFFORDABLE"


def test_of_several_refused_presses_only_the_first_can_have_worked():
    bench = tapped(-12)
    bench.order(START + 4, "TrainSCV", *bench.halls, repeat=True)
    run_out(bench, START + 105)
    assert bench.reasons[1:3] == ["PAID", "UNAFFORDABLE"]


def test_a_call_is_not_reopened_after_its_time():
    bench = tapped(-12, rival_loops=100)
    run_out(bench, START + 105)
    assert bench.reasons[1] == "UNAFFORDABLE"


def test_an_item_that_was_cancelled_is_not_taken_back_again():
    bench = tapped(0)
    bench.order(START + 10, "CancelLast", *bench.halls)
    bench.order(START + 20, "BuildSupplyDepot", bench.workers[0], target=(20, 20))
    assert bench.reasons[1] == "AFFORDABLE"
    assert len(bench.born(3000, "SCV")) == 1


def test_a_refused_press_stays_refused_where_its_buildings_are_gone():
    bench = tapped(-12)
    bench.emulation._world.bank.minerals.granted += 400
    other = bench.building("CommandCenter", (63, 50))
    for hall in bench.halls:
        bench.change(START + 10, hall, "CommandCenterFlying")
    bench.emulation._world.bank.minerals.spent += 50  # The first SCV was refunded.
    run_out(bench, START + 105, other)
    assert bench.reasons[1] == "UNAFFORDABLE"


def followed(bench):
    return len(bench.emulation._estimate.rivals)


@pytest.mark.parametrize(("spare", "more", "banks"), [(0, 0, 1), (500, 0, 0), (0, 3, 2), (50, 1, 1)])
def test_of_a_run_only_the_last_press_that_worked_and_the_first_that_failed_are_followed(spare, more, banks):
    bench = tapped(spare, **{"drift.minerals": 2})
    for _ in range(more):
        bench.order(START + 6, "TrainSCV", *bench.halls, repeat=True)
    assert followed(bench) == banks


@pytest.mark.parametrize(("gas", "banks"), [(500, 1), (25, 0)])
def test_a_press_that_lacked_gas_is_no_close_call(gas, banks):
    bench = Bench("Protoss")
    gateway = bench.building("Gateway")
    bank = bench.emulation._world.bank
    bank.minerals.spent += bench.at(START).minerals - 250
    bank.gas.granted = 50 + gas
    for tap in range(2):
        bench.order(START + 3 * tap, "TrainStalker", gateway, repeat=tap > 0)
    assert followed(bench) == banks


def test_a_call_is_closed_once_its_unit_is_born():
    bench = tapped(0)
    bench.order(START + 3 + SCV_LOOPS + 1, "Smart", bench.workers[0], target=bench.fields[0])
    assert followed(bench) == 0


def test_a_press_that_other_evidence_has_overturned_is_not_granted_twice():
    bench = tapped(-12)
    bench.see_new(START + 3 + SCV_LOOPS + 20, "SCV", 2)
    assert "SHOWED_ITSELF" in bench.reasons
    bench.order(START + 300, "Smart", bench.workers[0], target=bench.fields[0])
    assert followed(bench) == 0
