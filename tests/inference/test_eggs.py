"""A selected larva or unit that morphs shows it a few loops later, which settles the order."""

import pytest

from sc2harness.emulator.protocol import UnitsSeen
from tests.support.emulation import Bench, has_delay, rich

DELAY = 7


def effects(bench):
    return [verdict.took_effect for verdict in bench.emulation.verdicts]


def broke(*loops):
    """Presses for Drones with money for one, and no further sign."""
    bench = Bench("Zerg", workers=0)
    for loop in loops:
        bench.order(loop, "TrainDrone", *bench.larvae)
    return bench


@pytest.mark.parametrize(
    ("source", "name", "wait"),
    [("Larva", "TrainDrone", 1), ("Zergling", "MorphBaneling", 1), ("Roach", "MorphRavager", 20)],
)
def test_a_unit_that_has_not_changed_after_the_delay_and_the_time_to_stop_was_refused(source, name, wait):
    bench = rich("Zerg")
    bench.order(100, name, bench.gain(0, source))
    assert [bench.at(100 + DELAY + wait + late).refusals for late in (-1, 0)] == [0, 1]
    assert bench.reasons == ["STAYED_UNCHANGED"]
    assert (bench.spent()[0], bench.state.larvae, bench.at(1000).units.get(source, 1)) == (0, 3, 1)


def test_only_an_egg_that_left_the_selection_keeps_the_benefit_of_the_doubt():
    bench = rich("Zerg")
    for larva in bench.larvae[:2]:
        bench.order(100, "TrainDrone", larva)
    bench.select(101, bench.larvae[1])
    bench.at(200)
    assert effects(bench) == [True, False]


@pytest.mark.parametrize(
    ("source", "name", "recalled", "took_effect"),
    [
        ("Roach", "MorphRavager", True, False),
        ("Roach", "MorphRavager", False, True),
        ("Larva", "TrainDrone", True, True),
    ],
)
def test_a_soldier_in_a_control_group_would_show_its_morph_even_unselected(
    source, name, recalled, took_effect
):
    bench = rich("Zerg")
    unit, other = bench.gain(10, source), bench.gain(10, source)
    bench.select(50 if recalled else 10, unit, other)
    bench.select(60, unit)  # To narrow a selection is no recall, though nothing is seen either.
    bench.order(100, name, unit)
    bench.deselect(101)
    bench.at(200)
    assert effects(bench) == [took_effect]


@pytest.mark.parametrize(("loop", "took_effect"), [(107, True), (108, False)])
def test_a_larva_that_is_selected_again_as_a_larva_after_the_delay_laid_no_egg(loop, took_effect):
    bench = rich("Zerg")
    bench.order(100, "TrainDrone", *bench.larvae)
    bench.deselect(101)
    bench.see(loop, bench.larvae[0])
    assert (effects(bench), len(bench.born(1000, "Drone"))) == ([took_effect], took_effect)


def test_an_egg_that_was_cancelled_at_once_is_not_refunded_twice():
    bench = rich("Zerg")
    bench.order(100, "TrainDrone", *bench.larvae)
    bench.order(101, "CancelEgg", *bench.larvae)
    assert (bench.spent(200), effects(bench)) == ((0, 0), [True])


def test_an_egg_that_shows_itself_overturns_the_refusal_that_it_best_echoes():
    bench = broke(100, 101, 102, 103)
    bench.see_egg(104, bench.larvae[0])
    bench.see_egg(102 + 4 + 3 - 2, bench.larvae[1])
    assert (effects(bench), bench.reasons[2]) == ([True, False, True, False], "SHOWED_ITSELF")
    assert bench.born(1000, "Drone") == [372, 374]


@pytest.mark.parametrize(("after", "born"), [(48, 2), (49, 1)])
def test_an_egg_is_put_down_to_an_order_for_48_loops(after, born):
    bench = broke(100, 101)
    bench.see_egg(104, bench.larvae[0])
    bench.see_egg(101 + after, bench.larvae[1])
    assert len(bench.born(1000, "Drone")) == born


def test_an_egg_is_put_down_only_to_an_order_that_its_larva_was_given():
    bench = broke(100)
    bench.order(101, "TrainDrone", bench.larvae[1])
    bench.see_egg(104, bench.larvae[0])
    bench.see_egg(105, bench.larvae[2])
    assert effects(bench) == [True, False]


def test_a_larva_that_is_seen_again_unchanged_overturns_nothing():
    bench = broke(100, 101)
    bench.see_egg(104, bench.larvae[0])
    bench.see(105, bench.larvae[1])
    assert effects(bench) == [True, False]


def test_another_larva_than_we_chose_may_turn_out_to_be_the_egg():
    bench = broke(100, 101)
    bench.see_egg(104, bench.larvae[2])
    assert (bench.at(200).refusals, effects(bench)) == (1, [True, False])
    bench.order(200, "CancelEgg", bench.larvae[2])
    assert bench.born(1000, "Drone") == []


@pytest.mark.parametrize(("presses", "born"), [((100,), 1), ((100, 101), 2)])
def test_an_egg_beside_one_that_is_out_of_sight_is_a_second_one_if_a_press_was_refused(presses, born):
    bench = broke(*presses)
    bench.select(102, bench.larvae[2])
    bench.see_egg(104, bench.larvae[2])
    assert len(bench.born(1000, "Drone")) == born


def test_the_unknown_egg_that_dies_is_not_one_whose_tag_we_know():
    bench = rich("Zerg")
    for unit in ("Drone", "Overlord"):
        bench.order(100, f"Train{unit}", *bench.larvae)
    bench.see_egg(102, bench.larvae[0])
    bench.deselect(103)
    bench.lose(150, 999, "Egg")
    bench.at(1000)
    assert bench.births == [(372, "Drone")]


@pytest.mark.parametrize(("source", "name"), [("Larva", "TrainDrone"), ("Roach", "MorphRavager")])
def test_a_morph_takes_the_first_selected_unit_of_the_right_type(source, name):
    bench = rich("Zerg")
    queen, right = bench.gain(0, "Queen"), bench.gain(0, source)
    bench.order(100, name, queen)
    bench.order(120, name, queen, right)
    bench.select(121, queen)
    assert (bench.at(200).refusals, bench.reasons) == (1, ["IMPOSSIBLE", "CLIENT_CHECKED"])


def test_while_the_tables_number_for_a_type_has_never_been_seen_any_unit_may_be_of_it():
    bench = rich("Zerg")
    bench.order(100, "MorphRavager", bench.gain(0, "Queen"))
    assert effects(bench) == [True]


def test_the_first_larvae_show_their_number_better_than_the_table():
    bench = rich("Zerg", links={"Larva": 7777})
    bench.order(100, "TrainDrone", bench.gain(50, "Larva"))
    assert effects(bench) == [True]


@pytest.mark.parametrize(
    ("source", "name", "again", "delay"),
    [
        ("Larva", "TrainDrone", True, 5),
        ("Larva", "TrainDrone", False, DELAY),
        ("Roach", "MorphRavager", True, DELAY),
    ],
)
def test_a_larva_that_becomes_an_egg_within_the_selection_is_an_echo(source, name, again, delay):
    bench = rich("Zerg")
    bench.order(100, name, tag := bench.gain(0, source))
    for loop in (102, 112, 112):
        bench.at(loop, UnitsSeen(loop, (tag,), (9999,), (tag,) * again))
    assert has_delay(bench, delay)


def test_an_egg_that_shows_itself_late_overturns_that_its_larva_stayed_unchanged():
    bench = broke(100)
    assert (bench.at(110).refusals, bench.reasons) == (1, ["STAYED_UNCHANGED"])
    bench.see_egg(120, bench.larvae[0])
    assert (bench.born(1000, "Drone"), bench.state.refusals) == ([372], 0)


@pytest.mark.parametrize(("name", "took_effect"), [("MorphOverseer", True), ("TrainDrone", False)])
def test_a_unit_with_a_number_that_the_table_lacks_may_be_a_mode_that_can_morph(name, took_effect):
    bench = rich("Zerg", links={"OverlordTransport": 7777})
    bench.order(100, name, bench.gain(0, "OverlordTransport"))
    assert effects(bench) == [took_effect]


def test_a_unit_of_another_type_that_changes_is_no_egg():
    bench = broke(100)
    queen = bench.gain(100, "Queen")
    bench.order(101, "TrainDrone", *bench.larvae, queen)
    bench.see_egg(104, bench.larvae[0])
    bench.see_egg(105, queen)
    assert effects(bench) == [True, False]


def test_an_egg_that_overturned_a_refusal_is_known_by_its_tag():
    bench = broke(100, 101)
    for larva in bench.larvae[:2]:
        bench.see_egg(104, larva)
    bench.lose(150, 999, "Egg")
    assert bench.state.supply_used == 2
    bench.order(160, "CancelEgg", bench.larvae[1])
    assert bench.born(1000, "Drone") == [372]
