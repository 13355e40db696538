"""What each press is taken to show of the bank, and how the estimate moves."""

from math import pi, sqrt

import pytest
from pytest import approx

from sc2harness.emulator.agenda import Agenda
from sc2harness.emulator.bank import Bank
from sc2harness.inference.estimate import Estimate
from tests.support.emulation import Bench, as_bot, counting, rich

SCV, REAPER = (50, 0), (50, 50)
SURE = 200
"""A press that the client checked is so many times as likely with the money as without."""
DELAY, RETRY, TAP = 7, 8, 3


def listening(bench):
    """Each sign from now on: a price, the odds that it could be paid, and how many loops ago."""
    signs = []
    bench.emulation._estimate.weigh = lambda price, odds, loops_ago=0: signs.append((price, odds, loops_ago))
    return signs


def after_an_scv(gap, name="TrainReaper", **order):
    bench = rich("Terran", credit=1000)
    barracks = bench.building("Barracks")
    bench.order(100, "TrainSCV", bench.hall)
    signs = listening(bench)
    bench.order(100 + gap, name, barracks, **order)
    return signs


@pytest.mark.parametrize(("gap", "odds"), [(50, SURE), (7, SURE), (6, 25), (5, 1 / 0.3), (4, None)])
def test_a_press_is_a_sign_of_money_as_far_as_the_client_had_seen_the_last_purchase(gap, odds):
    assert after_an_scv(gap) == ([(REAPER, approx(odds), 0)] if odds else [])


@pytest.mark.parametrize(("withheld", "odds"), [(1, 1 / 20), (2, 1 / 40), (3, 1 / 60), (9, 1 / 60)])
def test_withheld_presses_were_for_more_of_the_last_thing_or_were_tries_for_this_one(withheld, odds):
    assert after_an_scv(50, withheld=withheld) == [
        (SCV, approx(odds), 50 - TAP),
        (REAPER, approx(odds), DELAY + RETRY),
        (REAPER, SURE, 0),
    ]


@pytest.mark.parametrize(("gap", "prices"), [(DELAY - 1, [SCV]), (DELAY, [SCV, REAPER])])
def test_there_is_no_time_for_tries_within_the_delay(gap, prices):
    assert [price for price, odds, _ in after_an_scv(gap, withheld=1) if odds < 1] == prices


def test_an_order_without_a_price_tells_only_of_the_presses_before_it():
    assert (after_an_scv(2, "Stop"), after_an_scv(2, "Stop", withheld=1)) == ([], [(SCV, 1 / 20, 0)])


@pytest.mark.parametrize(("credit", "ages"), [(1000, [50 - TAP, DELAY + RETRY]), (0, [50 - TAP])])
def test_presses_that_the_last_thing_explains_say_nothing_of_this_one(credit, ages):
    bench = Bench("Terran", workers=0, credit=credit)
    bench.order(100, "TrainSCV", bench.hall)
    signs = listening(bench)
    bench.order(150, "TrainSCV", bench.hall, withheld=1)
    assert [age for _, odds, age in signs if odds < 1] == ages


@pytest.mark.parametrize(
    ("name", "caster", "tries"),
    [
        ("WarpInZealot", "WarpGate", False),
        ("ResearchBlinkTech", "TwilightCouncil", False),
        ("BuildPylon", None, True),
    ],
)
def test_presses_after_what_cannot_simply_be_repeated_say_nothing_of_its_price(name, caster, tries):
    bench = rich("Protoss", credit=1000, workers=1)
    bench.order(100, name, bench.building(caster) if caster else bench.workers[0], target=(40, 40))
    signs = listening(bench)
    bench.order(150, "TrainProbe", bench.hall, withheld=1)
    assert signs == [(SCV, 1 / 20, DELAY + RETRY)] * tries + [(SCV, SURE, 0)]


@pytest.mark.parametrize(("workers", "larvae", "is_sign"), [(12, 2, True), (13, 2, False), (12, 1, False)])
def test_presses_after_an_egg_tell_of_money_only_with_a_larva_and_supply_left(workers, larvae, is_sign):
    bench = rich("Zerg", workers=workers)
    bench.order(100, "TrainDrone", *bench.larvae[:larvae])
    signs = listening(bench)
    bench.order(105, "Stop", bench.workers[0], withheld=1)
    assert bool(signs) == is_sign


def test_presses_tell_of_the_order_just_before_them_alone():
    bench = rich("Terran")
    bench.order(100, "TrainSCV", bench.hall)
    bench.order(110, "Stop", bench.hall)
    signs = listening(bench)
    bench.order(120, "Stop", bench.hall, withheld=1)
    assert signs == []


@pytest.mark.parametrize(("spare_gas", "lowered"), [(-500, False), (500, True)])
def test_a_purchase_that_waited_for_gas_says_nothing_of_the_minerals(spare_gas, lowered):
    bench = counting("Terran", took_effect=False, credit=0, workers=4)
    barracks = bench.building("Barracks")
    bench.building("Refinery", bench.places[bench.geyser])
    bench.order(0, "Smart", bench.workers[0], target=bench.geyser)
    bench.emulation._world.bank.gas.granted += spare_gas
    before = bench.bank(1100)[0]
    bench.order(1100, "TrainReaper", barracks)
    assert (before - 50 - bench.bank()[0] > 0.01) == lowered


def pull(bench, name, price, *selection, **order):
    """By how much more than its price a purchase after a pause lowers the bank."""
    before = bench.bank(1000)[0]
    bench.order(1000, name, *selection, **order)
    return before - price - bench.bank()[0]


@pytest.mark.parametrize(
    ("race", "worker", "lowered"), [("Protoss", "Probe", True), ("Zerg", "Drone", False)]
)
def test_a_purchase_after_a_pause_lowers_the_bank_unless_it_may_have_waited_for_larvae(race, worker, lowered):
    bench = Bench(race)
    assert (pull(bench, f"Train{worker}", 50, *(bench.larvae or [bench.hall])) > 0.01) == lowered


@pytest.mark.parametrize(("race", "depot"), [("Terran", "SupplyDepot"), ("Protoss", "Pylon")])
def test_a_depot_waits_for_the_need_and_not_for_the_money(race, depot):
    bench = Bench(race)
    assert pull(bench, f"Build{depot}", 100, bench.workers[0], target=(30, 30)) == approx(0)


def test_a_bots_purchase_after_a_pause_lowers_the_bank_less_than_a_humans():
    human, bot = (pull(b, "TrainSCV", 50, b.hall) for b in (Bench("Terran"), as_bot(Bench("Terran"))))
    assert 0.01 < bot < human / 2


def test_the_withheld_presses_of_a_bot_show_nothing():
    bench = as_bot(rich("Terran"))
    signs = listening(bench)
    bench.order(100, "TrainSCV", bench.hall, withheld=2)
    assert signs == []


@pytest.mark.parametrize(
    ("unit", "workers", "is_sign"), [("Drone", 11, True), ("Drone", 12, False), ("Overlord", 14, True)]
)
def test_a_larva_that_did_not_morph_shows_a_lack_of_money_unless_supply_was_nearly_out(
    unit, workers, is_sign
):
    bench = rich("Zerg", workers=workers)
    bench.order(100, f"Train{unit}", *bench.larvae)
    signs = listening(bench)
    bench.at(200)
    assert signs == [(bench.constants.prices[unit], 0.02, DELAY + 1)] * is_sign


def mined(minerals=0, gas=0):
    """An estimate with the shipped rules, after 100 loops that brought this much."""
    agenda = Agenda()
    bank = Bank(agenda, 0)
    bank.minerals.earn(0, minerals / 100)
    bank.gas.earn(0, gas / 100)
    agenda.run_to(100)
    return Estimate(agenda, bank, Bench("Terran").rules), bank


@pytest.mark.parametrize(("resource", "variance"), [(0, 0.65 * 1000), (1, 0.15 * 1000)])
@pytest.mark.parametrize(("when", "held"), [({}, 1000), ({"loops_ago": 10}, 900)])
def test_proof_of_a_price_at_even_chances_adds_the_mean_of_the_upper_half(resource, variance, when, held):
    estimate, bank = mined(1000, 1000)
    price = [0, 0]
    price[resource] = held + 2.5
    estimate.weigh(price, 1e9, **when)
    rise = sqrt(2 / pi) * variance / sqrt(variance + 5**2)
    assert (bank.balances()[resource], bank.balances()[1 - resource]) == approx((1000 + rise, 1000))
    assert (estimate.minerals, estimate.gas)[resource].variance == approx(variance - rise**2)


@pytest.mark.parametrize(("delivered", "corrected"), [(90, True), (91, False)])
def test_a_lack_of_money_says_nothing_against_a_load_that_came_after_it(delivered, corrected):
    estimate, bank = mined(10)
    bank.minerals.deliver(delivered, 100)
    estimate.weigh((100, 0), 1 / 12, loops_ago=10)
    assert (bank.minerals.corrected < -1) == corrected


def test_no_sign_takes_the_bank_below_nothing():
    estimate, bank = mined(1000)
    bank.pay((995, 0))
    estimate.weigh((5, 0), 1e-9)
    assert bank.balances() == (0, 0)


@pytest.mark.parametrize(("gap", "decisions"), [(36, 1), (37, 2)])
def test_each_decision_to_spend_lowers_the_estimate_because_players_buy_soon_after_they_can(gap, decisions):
    bench = counting("Protoss", took_effect=False, credit=0, workers=1)
    falls = []
    for loop in (1100, 1100 + gap):
        before = bench.bank(loop)[0]
        bench.order(loop, "TrainProbe", bench.hall)
        falls.append(before - 50 - bench.bank()[0])
    variance, spare = 0.65 * 1000, 1000
    assert falls[0] == approx(variance * 0.8 / (90 + spare))
    assert sum(fall > 0.01 for fall in falls) == decisions


def test_proof_of_a_price_in_both_resources_is_proof_of_each():
    (both, bank), (apart, other_bank) = mined(1000, 1000), mined(1000, 1000)
    both.weigh((1000, 1000), 1e9)
    for price in ((1000, 0), (0, 1000)):
        apart.weigh(price, 1e9)
    assert bank.balances() == approx(other_bank.balances())
