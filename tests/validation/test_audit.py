"""Money given, from books that are simple enough to check by hand."""

from itertools import accumulate

import pytest

from sc2harness.emulator import protocol
from sc2harness.emulator.protocol import BuildingChanged, BuildingStarted, Declaration, Finished, UnitLost
from sc2harness.orders import Order
from sc2harness.tables.model import Ability, Constants
from sc2harness.validation.audit import GAS, MINERALS, Audit, dealings
from sc2harness.validation.playing import Balances, Prediction

TICKS = range(22, 441, 22)
START, MINED = 1000, 10 * len(TICKS)
PRICES = {"Zealot": (100, 0), "Zergling": (100, 0), "Charge": (100, 0), "Pylon": (100, 0), "Lair": (100, 600)}
PRICES |= dict.fromkeys(("Hellion", "HellionTank", "Overlord", "OverlordTransport"), (100, 0))


def audit(moves, inputs=(), resource=MINERALS, start=START, **reported):
    """The bank gains 10 in each tick, and also what `moves` has for the tick's last loop."""
    held = accumulate(10 + moves.get(loop, 0) for loop in TICKS)
    banks = {loop: Balances(start + amount, amount, 0, 0) for loop, amount in zip(TICKS, held, strict=True)}
    constants = Constants(PRICES, {}, {}, {"starting_minerals": start, "building_refund": 0.75})
    setup = protocol.Setup(0, 1, "Protoss", (), (), None, constants)
    return Audit(resource, setup, dealings(inputs), Prediction(banks=banks, **reported), TICKS)


def given(*books, **options):
    return audit(*books, **options).share_given(TICKS[-1])


def share(amount):
    return round(amount / (START + MINED + amount), 4)


def order(loop, product=None, name="Buy", **more):
    return Order(loop, 1, 0, 1, 0, Ability(1, 0, name, product=product, **more), False, False, None, (), None)


def lost(loop, killed=False, finished=False):
    return UnitLost(loop, 1, "Pylon", 0, 0, killed, finished)


def gift_at(loop):
    return protocol.MoneyTraded(loop, 0, 600)


PURCHASES = {
    "a unit": ([order(100, "Zealot")], {"births": [Finished(300, "Zealot")]}),
    "a unit that only the counts show": (
        [order(100, "Zealot")],
        {"units": {22: {"Zealot": 1}, 286: {"Zealot": 1}, 308: {"Zealot": 2}}},
    ),
    "a pair of Zerglings": ([order(100, "Zergling")], {"births": [Finished(300, "Zergling")] * 2}),
    "an upgrade": ([order(100, "Charge")], {"upgrades": [Finished(300, "Charge")]}),
    "a building": ([BuildingStarted(100, 1, "Pylon", 0, 0)], {}),
    "a morph": ([BuildingChanged(100, 1, "Lair")], {}),
}


@pytest.mark.parametrize("purchase", PURCHASES)
@pytest.mark.parametrize("paid", [100, 60, 0])
def test_what_was_bought_and_not_paid_for_was_given(purchase, paid):
    inputs, reported = PURCHASES[purchase]
    books = audit({110: -paid}, inputs, **reported)
    assert (books.share_given(109), books.share_given(440)) == (0, share(100 - paid))
    assert (books.share_given(110) > 0) == (paid < 100)


def test_gas_has_books_of_its_own_that_start_empty():
    assert given({}, [BuildingChanged(100, 1, "Lair")], resource=GAS) == 600 / (600 + MINED)


def test_an_order_that_made_nothing_cost_nothing():
    assert given({}, [order(100, "Zealot")]) == 0


@pytest.mark.parametrize(("orders", "entered"), [((50, 100, 150, 300), 154), ((), 308), ((300, 350), 308)])
def test_a_unit_is_entered_at_the_last_order_before_its_birth_or_else_at_its_birth(orders, entered):
    books = audit({}, [order(loop, "Zealot") for loop in orders], births=[Finished(300, "Zealot")])
    assert books.share_given(entered - 1) == 0 < books.share_given(entered)


def test_a_hellbat_is_entered_at_its_own_order_and_not_at_an_old_one_for_a_hellion():
    orders = [order(50, "Hellion", kind="train"), order(200, "HellionTank", kind="train")]
    births = [Finished(150, "Hellion"), Finished(300, "Hellion")]
    assert given({66: -100, 220: -100}, orders, births=births) == 0


def test_an_order_for_ventral_sacs_is_none_for_an_overlord():
    orders = [order(50, "Overlord", kind="larva"), order(200, "OverlordTransport", kind="morph")]
    assert audit({}, orders, births=[Finished(300, "Overlord")]).share_given(66) > 0


def test_each_building_pays_for_its_morph_once_and_for_no_other_change():
    changes = [(100, 1, "Lair"), (150, 1, "Pylon"), (200, 1, "Lair"), (250, 2, "Lair")]
    assert given({}, [BuildingChanged(*change) for change in changes]) == share(200)


def test_purchases_within_one_tick_add_up():
    inputs = [
        BuildingStarted(99, 1, "Pylon", 0, 0),
        BuildingStarted(100, 2, "Pylon", 0, 0),
        BuildingChanged(101, 3, "Lair"),
    ]
    assert given({}, inputs, births=[Finished(102, "Zealot")]) == share(400)


@pytest.mark.parametrize("loop", [199, 220])
@pytest.mark.parametrize("refund", [75, 100])
def test_a_cancelled_building_may_give_back_three_quarters(loop, refund):
    books = audit({110: -100, 220: refund}, [BuildingStarted(100, 1, "Pylon", 0, 0), lost(loop)])
    assert (books.share_given(198), books.share_given(440)) == (0, share(refund - 75))


@pytest.mark.parametrize(
    ("event", "step", "is_income"),
    [
        (order(100, name="CancelLast"), 1, False),
        (order(100, "Zealot"), 1, False),
        (order(100, name="Move"), 1, True),
        (order(100, "Archon"), 1, True),
        (lost(100, killed=True), 1, True),
        (lost(100, finished=True), 1, True),
        (UnitLost(100, 1, "Egg", 0, 0, killed=True, finished=True), 1, False),
        (protocol.BuildingFinished(100, 1), 1, True),
        (order(87, name="CancelLast"), 1, True),
        (order(88, name="CancelLast"), 1, False),
        (order(110, name="CancelLast"), 1, False),
        (order(111, name="CancelLast"), 1, True),
        (order(66, name="CancelLast"), 22, True),
        (order(67, name="CancelLast"), 22, False),
    ],
)
def test_a_jump_of_the_bank_is_no_income_in_a_tick_that_a_dealing_may_have_touched(event, step, is_income):
    inputs = [order(5, "Archon"), protocol.BuildingFinished(6, 1), event]
    assert given({110: 100}, inputs, declaration=Declaration(step=step)) == (0 if is_income else share(100))


def test_a_jump_in_the_first_tick_is_no_income():
    assert given({22: 100}) == share(100)


@pytest.mark.parametrize(("quiet", "income"), [(132, 10), (154, 20), (330, 20), (352, 10)])
def test_the_income_of_a_busy_tick_is_the_mean_of_four_quiet_ones_on_either_side(quiet, income):
    amount = 110 - income
    assert given({quiet: 80, 242: 100}, [order(230, name="CancelLast")]) == round(
        amount / (START + MINED + 180), 4
    )


def test_with_no_quiet_tick_nothing_was_mined():
    assert given({}, [order(loop - 1, name="CancelLast") for loop in TICKS]) == round(
        MINED / (START + MINED), 4
    )


def test_ticks_in_which_the_bank_stands_still_count_towards_the_income():
    moves = dict.fromkeys(TICKS[1:4], -10) | {110: 30}
    assert given(moves) == 0 < given(moves | {22: 1})


def test_money_that_is_taken_away_later_was_still_given():
    assert given({22: 100, 220: -100}) == round(100 / (START + MINED), 4)


def test_a_debt_is_money_given():
    inputs = [BuildingStarted(100, tag, "Pylon", 0, 0) for tag in range(10)]
    assert given({22: -1000}, inputs, start=0) == 1


@pytest.mark.parametrize(("start", "result"), [(299, None), (300, 0)])
def test_a_turnover_below_500_is_too_small_to_judge(start, result):
    assert given({}, start=start) == result


def unpaid_pylon_at(*payments, orders_at=lambda loop: [loop - 5]):
    """What a Pylon that was never paid counts as, beside Zealots for which so much left the bank.

    The Zealots are refunded as if cancelled. One last purchase leaves the bank at its lowest.
    """
    moves, inputs = {440: -900}, [BuildingStarted(30, 1, "Pylon", 0, 0)]
    for loop, paid in zip(TICKS[2::2], payments, strict=False):
        moves |= {loop: -paid, loop + 22: paid}
        inputs += [*(order(at, "Zealot") for at in orders_at(loop)), order(loop + 5, name="CancelLast")]
    part = audit(moves, [*inputs, order(500, "Zealot")]).share_given(44)
    return round(part * (START + 20) / (1 - part))


@pytest.mark.parametrize(
    ("payments", "price"),
    [
        pytest.param((), 100, id="the table's"),
        pytest.param((120, 140, 300), 140, id="the median"),
        pytest.param((120, 140), 140, id="of too few, the highest"),
        pytest.param((80, 80, 80), 100, id="no discount"),
        pytest.param((50, 50, 50, 140), 140, id="half the price or less was a refusal"),
        pytest.param((51, 51, 51, 140), 100, id="more was a payment"),
        pytest.param((120, 120, 120, 900), 120, id="one that empties the bank is no clear one"),
        pytest.param((120, 120, 900), 900, id="but it shows the least"),
    ],
)
def test_purchases_are_entered_at_the_emulators_own_prices(payments, price):
    assert unpaid_pylon_at(*payments) == price


def test_two_orders_in_a_tick_show_no_price():
    assert unpaid_pylon_at(200, 200, 200, orders_at=lambda loop: [loop - 5, loop - 4]) == 100


def test_selections_and_moves_are_no_dealings():
    seen, selected = protocol.UnitsSeen(1, (), (), ()), protocol.SelectionChanged(1, 0, ())
    kept = [order(2, "Zealot"), order(3, name="CancelLast"), lost(4)]
    assert dealings([seen, selected, order(1, name="Move"), order(1, name=None), *kept]) == kept


def test_a_refund_is_entered_in_the_tick_of_the_cancel():
    books = audit({22: 100}, [lost(199)])
    assert [books.share_given(loop) for loop in (198, 220)] == [round(100 / 1190, 4), round(100 / 1125, 4)]


@pytest.mark.parametrize("loop", [89, 110])
@pytest.mark.parametrize("booked", [300, 400])
def test_what_an_ally_gave_is_earned_and_no_more(loop, booked):
    books = audit({110: booked}, [protocol.MoneyTraded(loop, 300, 50)])
    assert books.share_given(440) == round((booked - 300) / (START + MINED + booked), 4)


def test_an_allys_gift_excuses_an_emulator_that_spends_it_without_knowing_of_it():
    lair = BuildingChanged(200, 1, "Lair")
    assert given({}, [gift_at(100), lair], resource=GAS) == 0 < given({}, [lair, gift_at(300)], resource=GAS)


@pytest.mark.parametrize("paid", [0, 300])
def test_a_gift_to_an_ally_need_not_be_modelled(paid):
    assert given({110: -paid}, [protocol.MoneyTraded(100, -300, 0), gift_at(500)]) == 0
