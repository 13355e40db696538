"""Second thoughts on warp-ins, from how many of a wave the player selects."""

import pytest

from sc2harness.emulator.protocol import MoneyTraded
from tests.support.emulation import exact

WARP = 81


def with_gates(minerals=10_000):
    bench = exact("Protoss", took_effect=False, workers=0, credit=0, starting_minerals=minerals)
    bench.constants.prices["WarpGate"] = (0, 0)
    return bench, [bench.building("WarpGate") for _ in range(8)]


def wave(bench, gates, count, loop=10, apart=2, unit_type="Zealot"):
    for number in range(count):
        bench.order(
            loop + number, f"WarpIn{unit_type}", *gates, target=(20 + apart * number, loop), repeat=True
        )


@pytest.mark.parametrize(("selected", "born"), [(0, 4), (2, 4), (3, 3), (4, 4)])
def test_a_warp_in_is_never_born_if_it_alone_is_left_out_of_its_wave(selected, born):
    bench, gates = with_gates()
    wave(bench, gates, 4)
    bench.see_new(30, "Zealot", selected)
    assert (len(bench.born(300, "Zealot")), bench.state.supply_used) == (born, 2 * born)


def test_the_last_of_a_wave_may_be_selected_until_the_first_arrives():
    bench, gates = with_gates()
    wave(bench, gates, 3)
    first = bench.see_new(30, "Zealot", 2)
    assert bench.state.refusals == 0
    bench.see(8 + WARP, *first, bench.new("Zealot"))
    assert bench.born(300, "Zealot") == [10 + WARP, 11 + WARP, 12 + WARP]


def test_a_wave_that_has_arrived_is_counted_when_it_is_selected():
    bench, gates = with_gates()
    wave(bench, gates, 4)
    tags = bench.see_new(200, "Zealot", 2)
    assert bench.state.units["Zealot"] == 4
    bench.see(210, *tags, bench.new("Zealot"))
    assert (bench.state.units["Zealot"], bench.state.refusals) == (3, 1)
    bench.see(220, *tags, bench.new("Zealot"))
    assert (bench.state.units["Zealot"], bench.state.refusals) == (4, 0)


def test_a_warp_in_that_began_after_the_selection_was_not_left_out():
    bench, gates = with_gates()
    wave(bench, gates, 2)
    bench.see_new(20, "Zealot", 2)
    wave(bench, gates, 1, loop=30)
    assert len(bench.born(300, "Zealot")) == 3


def test_a_warp_in_that_the_client_checked_is_never_withdrawn():
    bench, gates = with_gates()
    for loop in (10, 25, 40):
        wave(bench, gates, 1, loop)
    bench.see_new(50, "Zealot", 2)
    assert len(bench.born(300, "Zealot")) == 3


def test_a_warp_in_that_was_killed_unseen_was_not_left_out():
    bench, gates = with_gates()
    wave(bench, gates, 3)
    bench.lose(20, 999, "Zealot", finished=False)
    bench.see_new(30, "Zealot", 2)
    assert (len(bench.born(300, "Zealot")), bench.state.refusals) == (2, 0)


def test_a_wave_that_was_seen_whole_is_not_blamed_for_a_soldier_left_at_home():
    bench, gates = with_gates()
    wave(bench, gates, 1)
    wave(bench, gates, 2, loop=200)
    bench.see_new(220, "Zealot", 2)
    assert bench.at(9000).units["Zealot"] == 3


@pytest.mark.parametrize(("spare", "left"), [(79, 79), (80, 180)])
def test_a_warp_in_that_failed_when_money_was_tight_leaves_nothing_to_refund(spare, left):
    bench, gates = with_gates(300 + spare)
    wave(bench, gates, 3)
    bench.see_new(30, "Zealot", 2)
    assert (bench.bank(300)[0], bench.state.refusals) == (left, 1)


@pytest.mark.parametrize(("held", "left"), [((385, 1000), (10, 900)), ((1000, 160), (750, 10))])
def test_a_failed_warp_in_is_refunded_in_the_resource_that_was_not_tight(held, left):
    bench, gates = with_gates(held[0])
    bench.at(1, MoneyTraded(1, 0, held[1]))
    wave(bench, gates, 3, unit_type="Stalker")
    bench.see_new(30, "Stalker", 2)
    assert (bench.bank(300), bench.state.refusals) == (left, 1)


def test_a_warp_in_that_is_withdrawn_after_its_birth_is_not_paid_twice():
    bench, gates = with_gates(350)
    wave(bench, gates, 3)
    bench.see_new(200, "Zealot", 2)
    assert (bench.bank()[0], bench.state.refusals) == (50, 1)


def test_an_unexpected_unit_is_put_down_to_a_warp_in_that_would_still_be_under_way():
    """The older refusal lacked no money, and the newer one did."""
    bench, gates = with_gates(220)
    wave(bench, gates, 2, apart=0)
    wave(bench, gates, 2, loop=200)
    bench.see_new(220, "Zealot", 3)
    assert bench.born(400, "Zealot") == [10 + WARP, 200 + WARP, 201 + WARP]


def test_a_refused_warp_in_is_not_missed():
    bench, gates = with_gates()
    for loop, column in enumerate((20, 20, 22), 10):
        bench.order(loop, "WarpInZealot", *gates, target=(column, 20), repeat=True)
    bench.see_new(30, "Zealot", 2)
    bench.at(300)
    assert bench.reasons == ["CLIENT_CHECKED", "CROWDED", "SHOWED_ITSELF"]


def test_a_unit_that_is_selected_alone_counts_once_it_takes_an_order():
    bench, gates = with_gates()
    wave(bench, gates, 2)
    bench.order(40, "Smart", *bench.see_new(30, "Zealot", 1), target=(9, 9))
    assert len(bench.born(300, "Zealot")) == 1


def test_a_warp_in_that_never_shows_may_have_failed_with_ample_money():
    bench, gates = with_gates()
    wave(bench, gates, 2)
    assert bench.at(9000).units["Zealot"] == 1


def test_a_wave_is_counted_only_once():
    bench, gates = with_gates()
    wave(bench, gates, 3)
    tags = bench.see_new(200, "Zealot", 2)
    counted = bench.reasons
    bench.see(210, *tags)
    assert bench.reasons == counted == ["CLIENT_CHECKED", "AFFORDABLE", "NEVER_SHOWED"]
