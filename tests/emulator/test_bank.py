"""The bank is an estimate, and the player's presses are the evidence."""

from statistics import NormalDist, fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from sc2harness.emulator.agenda import Agenda
from sc2harness.emulator.bank import Bank
from sc2harness.inference.estimate import Estimate
from tests.support.emulation import Bench

RIPPLE = 10


def bank_of(minerals, spread, gas=0, gas_spread=0):
    agenda = Agenda()
    bank = Bank(agenda, minerals)
    bank.gas.granted = gas
    spreads = {"sure_spreads": 3, "surprising_spreads": 2, "close_spreads": 3}
    spreads |= {"bank_ripple": RIPPLE, "bank_slack": 0}
    estimate = Estimate(agenda, bank, {"drift.minerals": 0, "drift.gas": 0, **spreads})
    estimate.minerals.learnt, estimate.gas.learnt = -(spread**2), -(gas_spread**2)
    return estimate


def means(estimate):
    return estimate.minerals.account.balance(0), estimate.gas.account.balance(0)


@given(st.integers(300, 500), st.integers(5, 60), st.sampled_from([0.02, 0.25, 1, 4, 200]))
def test_a_sign_gives_the_posterior_that_summing_over_every_balance_gives(price, spread, odds):
    bank, prior = bank_of(400, spread), NormalDist(400, spread)
    bank.weigh((price, 0), odds)
    balances = range(800)
    enough = NormalDist(price - 2.5, RIPPLE).cdf
    weights = [prior.pdf(balance) * (1 + (odds - 1) * enough(balance)) for balance in balances]
    mean = fmean(balances, weights)
    assert means(bank) == approx((mean, 0), abs=0.01)
    assert bank.minerals.variance == approx(fmean([(b - mean) ** 2 for b in balances], weights), rel=0.001)


@pytest.mark.parametrize("paid", [True, False])
def test_a_rival_is_weighed_as_the_bank_itself_would_be(paid):
    bank = bank_of(40, 20)
    rival = bank.rival(40 if paid else 90, 50, paid)
    twin = bank_of(40 + rival.offset, (20**2 + rival.extra_variance) ** 0.5)
    before = rival.odds
    for each in (bank, twin):
        each.weigh((50, 0), 20)
    assert means(bank)[0] + rival.offset == approx(means(twin)[0])
    assert bank.minerals.variance + rival.extra_variance == approx(twin.minerals.variance)
    # The sign is one of money, which speaks for the richer of the two.
    assert (rival.odds < before) == paid


def test_a_lack_of_gas_explains_a_refusal_and_leaves_the_minerals_alone():
    short_of_gas, rich_in_gas = bank_of(170, 30, 20, 5), bank_of(170, 30, 900, 5)
    for bank in (short_of_gas, rich_in_gas):
        bank.weigh((150, 125), 0.1)
    assert means(short_of_gas) == approx((170, 20))
    assert means(rich_in_gas)[0] < 150
    assert means(rich_in_gas)[1] == approx(900)


def test_a_sign_that_is_far_from_the_estimate_is_put_down_to_something_else():
    bank = bank_of(900, 30)
    bank.weigh((50, 0), 0.1)
    assert means(bank) == approx((900, 0))


@pytest.mark.parametrize(
    ("minerals", "gas", "spread"),
    [
        pytest.param(900, 900, 60, id="far from the estimate"),
        pytest.param(250, 900, 50, id="no further than makes it believable"),
        pytest.param(200, 900, 30, id="near the estimate"),
        pytest.param(900, 130, 30, id="the gas explains it"),
    ],
)
def test_a_lack_that_the_estimate_cannot_explain_makes_it_less_sure(minerals, gas, spread):
    bank = bank_of(minerals, 30, gas, 5)
    bank.widen((150, 125), 4)
    assert (means(bank), bank.minerals.variance) == ((minerals, gas), approx(spread**2))


def lost_by_withheld_presses(times, race="Terran", queued=0, **rules):
    """What the estimate falls by, if it is 1,000 too high and the player runs out of money so many times."""
    banks = []
    for withheld in (0, 3):
        bench = Bench(race, credit=1000, **rules)
        name = {"Terran": "TrainSCV", "Protoss": "TrainProbe", "Zerg": "TrainQueen"}[race]
        bench.at(1400)
        for number in range(queued):
            bench.order(1400 + 10 * number, name, bench.hall)
        for loop in range(1450, 1450 + 272 * times, 272):
            bench.order(loop, name, bench.hall)
            bench.order(loop + 4, "Smart", bench.workers[0], target=bench.fields[0], withheld=withheld)
        banks.append(bench.bank()[0])
    return banks[0] - banks[1]


@pytest.mark.parametrize("race", ["Terran", "Protoss"])
def test_a_player_who_keeps_running_out_of_money_brings_a_runaway_estimate_back(race):
    assert lost_by_withheld_presses(1, race) < 30
    assert lost_by_withheld_presses(5, race) > 1000


@pytest.mark.parametrize(
    "options",
    [{"queued": 3}, {"max_supply": 22}, {"race": "Zerg"}],
    ids=["a nearly full queue", "near the limit of supply", "larvae"],
)
def test_presses_that_may_have_been_withheld_for_another_reason_leave_a_large_bank_alone(options):
    assert lost_by_withheld_presses(3, **options) == approx(0, abs=0.1)


def after_a_long_wait(spare):
    """A Terran who mined for a minute, and by our estimate has this much more than an SCV costs."""
    bench = Bench("Terran")
    bench.at(1400)
    bench.emulation._world.bank.minerals.spent = bench.state.minerals - 50 - spare
    return bench


def tap_twice(bench, gap=3, **first):
    bench.order(1400, "TrainSCV", bench.hall, **first)
    bench.order(1400 + gap, "TrainSCV", bench.hall, repeat=True)
    return len(bench.born(3000, "SCV"))


def test_withheld_presses_before_an_order_show_that_it_was_only_just_affordable():
    assert tap_twice(after_a_long_wait(45)) == 2
    assert tap_twice(after_a_long_wait(45), withheld=5) == 1


def test_withheld_presses_after_an_order_show_that_there_was_no_money_for_another():
    banks = []
    for withheld in (0, 3):
        bench = after_a_long_wait(60)
        bench.order(1400, "TrainSCV", bench.hall)
        bench.order(1404, "Smart", bench.workers[0], target=bench.fields[0], withheld=withheld)
        banks.append(bench.at(1405).minerals)
    assert banks[0] > 50 > banks[1]


def test_the_second_number_that_an_add_on_takes_is_no_withheld_press():
    banks = []
    for withheld in (0, 1, 2):
        bench = after_a_long_wait(200)
        barracks = bench.building("Barracks", (30, 0))
        bench.emulation._world.bank.gas.granted = 500
        bench.order(1401, "BuildBarracksReactor", barracks, target=(30.5, 0.5), withheld=withheld)
        banks.append(bench.at(1402).minerals)
    assert banks[0] == banks[1] > banks[2]


def test_a_press_at_the_edge_of_the_delay_is_a_sign_of_money_and_an_earlier_one_is_not():
    assert [tap_twice(after_a_long_wait(20), gap) for gap in (3, 6)] == [1, 2]
