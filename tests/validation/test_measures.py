"""Each measure on a few ticks, with figures that can be worked out by hand."""

from dataclasses import asdict

import pytest

from sc2harness import model, read_truth
from sc2harness.emulator.protocol import Finished
from sc2harness.validation.measures import Actual, Comparison, read_actual
from sc2harness.validation.playing import Balances, Prediction
from sc2harness.validation.results import Bank, Sample, Spread, Tick
from tests.support.script import Script

END = 2200


def actual(*events, until=88):
    return read_actual(read_truth(sorted(events, key=lambda event: event.loop)), 1, until)


def born(loop, unit_type, player_id=1, tag=1):
    return model.UnitBorn(loop, tag, unit_type, player_id, 20, 20)


def counts(truth, name):
    return [units.get(name) for units in truth.ticks.values()]


def test_a_unit_counts_from_the_tick_of_its_birth_to_that_of_its_death():
    truth = actual(
        born(0, "Marine"),
        born(44, "Marine", tag=2),
        model.UnitDied(45, 1, 2, 0, 0),
        model.UnitDied(88, 2, 2, 0, 0),
    )
    assert truth.ticks == {22: {"Marine": 1}, 44: {"Marine": 2}, 66: {"Marine": 1}, 88: {}}
    assert truth.births == [Finished(44, "Marine")]


def test_what_is_not_counted_or_not_the_players_is_left_out():
    truth = actual(
        born(5, "Larva"), born(6, "Marine", 2, tag=2), born(7, "Barracks", tag=3), born(8, "SCV", tag=4)
    )
    assert (truth.ticks[22], truth.births) == ({"SCV": 1}, [Finished(8, "SCV")])


def test_a_warp_in_counts_once_it_is_finished_and_a_hallucination_never():
    started = [model.UnitStarted(10, tag, "Zealot", 1, 20, 20) for tag in (1, 2)]
    truth = actual(*started, model.UnitFinished(50, 1), born(20, "Archon", tag=3))
    assert (list(truth.ticks.values()), truth.births) == (
        [{}, {}] + [{"Zealot": 1}] * 2,
        [Finished(50, "Zealot")],
    )


def test_a_morph_is_a_birth_but_a_mode_or_a_cancelled_morph_is_not():
    types = {10: "RoachBurrowed", 30: "RavagerCocoon", 50: "Roach", 60: "RavagerCocoon", 80: "Ravager"}
    truth = actual(born(1, "Roach"), *(model.UnitTypeChanged(loop, 1, name) for loop, name in types.items()))
    assert list(truth.ticks.values()) == [{"Roach": 1}, {}, {}, {"Ravager": 1}]
    assert truth.births == [Finished(1, "Roach"), Finished(80, "Ravager")]


def test_a_unit_that_changes_sides_counts_for_its_owner_and_is_no_birth():
    truth = actual(born(5, "Thor", 2), model.UnitOwnerChanged(30, 1, 1), model.UnitOwnerChanged(70, 1, 2))
    assert (counts(truth, "Thor"), truth.births) == ([None, 1, 1, None], [])


@pytest.mark.parametrize(
    ("until", "samples", "last"), [(159, [1], 154), (160, [1, 160], 160), (176, [1, 160], 176)]
)
def test_the_players_own_samples_and_upgrades_are_taken(until, samples, last):
    script = Script()
    script.player("Zerg"), script.player("Terran")
    script.tracker_events += [
        model.UpgradeFinished(50, 1, "Burrow", 1),
        model.UpgradeFinished(50, 2, "Stimpack", 1),
    ]
    truth = read_actual(read_truth(script.replay(400).tracker_events), 1, until)
    assert (list(truth.banks), truth.banks[1], truth.last_loop) == (samples, Bank(50, 0, 12, 14), last)
    assert truth.upgrades == [Finished(50, "Burrow")]


def of_units(*ticks):
    """Each tick is the true and the emulated counts."""
    loops = range(22, 22 * len(ticks) + 1, 22)
    true, emulated = (dict(zip(loops, side, strict=True)) for side in zip(*ticks, strict=True))
    return Comparison(Actual(true, {}, [], []), Prediction(emulated))


def test_wrong_types_cancel_out_in_the_unit_error_but_not_in_the_type_error():
    zealots, stalkers = {"Zealot": 3}, {"Stalker": 2}
    comparison = of_units((zealots, zealots), (zealots, stalkers), (stalkers, stalkers))
    whole, early = comparison.scores(66), comparison.scores(65)
    assert (whole.unit_error, whole.type_error) == (Spread(0.3333, 1), Spread(1.6667, 5))
    assert (early.unit_error, early.type_error) == (Spread(0.5, 1), Spread(2.5, 5))
    assert comparison.ticks()[1] == Tick(44, zealots, stalkers)


def test_a_stretch_with_nothing_to_measure_has_no_score():
    scores = of_units(({"Probe": 1}, {})).scores(21)
    assert {name: value for name, value in asdict(scores).items() if value is not None} == {"births": 0}


def test_each_balance_is_compared_at_the_trackers_samples_and_caps_only_up_to_200():
    true = {160: Bank(100, 50, 20, 30), 320: Bank(100, 50, 20, 230)}
    emulated = {160: Balances(90.26, 56, 21.5, 22), 320: Balances(130, 48, 17, 200)}
    comparison = Comparison(Actual({}, true, [], []), Prediction(banks=emulated))
    scores = comparison.scores(320)
    assert (scores.mineral_error, scores.gas_error) == (Spread(19.85, 30), Spread(4, 6))
    assert (scores.supply_error, scores.supply_cap_error) == (Spread(2.25, 3), Spread(4, 8))
    assert comparison.scores(319).mineral_error == Spread(9.7, 9.7)
    assert comparison.samples[0] == Sample(160, true[160], Bank(90.3, 56, 21.5, 22))


def of_births(true, emulated, until=END, name="Probe"):
    true, emulated = ([Finished(loop, name) for loop in loops] for loops in (true, emulated))
    comparison = Comparison(Actual({END: {}}, {}, true, true), Prediction({END: {}}, {}, emulated, emulated))
    return comparison.scores(until)


@pytest.mark.parametrize(
    ("true", "emulated", "matched", "found"),
    [
        pytest.param([100, 200], [78, 222], 1, 1, id="a tick early or late"),
        pytest.param([100, 200, 300], [77, 200, 323], 0.3333, 0.3333, id="more than a tick"),
        pytest.param([100, 100], [100], 0.5, 0.5, id="one cannot pair with two"),
        pytest.param([120, 100], [140, 80], 1, 1, id="in any order"),
        pytest.param([100, 200], [50, 100, 200], 0.5, 1, id="one invented before"),
        pytest.param([100, 200], [100, 200, END - 22], 0.5, 1, id="one invented after"),
        pytest.param([100, END + 1], [100, END - 21], 1, 1, id="its partner may lie beyond the end"),
        pytest.param([100, END], [100], 0.5, 0.5, id="one missed at the end"),
        pytest.param([], [100], 0, None, id="all invented"),
    ],
)
def test_births_and_upgrades_are_paired_one_to_one_within_a_tick(true, emulated, matched, found):
    scores = of_births(true, emulated)
    assert (scores.births_matched, scores.births_found) == (matched, found)
    assert (scores.upgrades_matched, scores.upgrades_found) == (matched, found)


@pytest.mark.parametrize(
    ("until", "births", "matched", "found"),
    [(299, 2, 1, 1), (300, 2, 0.5, 1), (399, 2, 0.5, 1), (400, 3, 0.6667, 0.6667)],
)
def test_a_window_takes_in_what_happened_up_to_its_last_loop(until, births, matched, found):
    scores = of_births([100, 200, 400], [100, 200, 300], until)
    assert (scores.births, scores.births_matched, scores.births_found) == (births, matched, found)


def test_the_birth_of_what_is_not_counted_is_not_invented():
    assert of_births([], [100], name="Larva").births_matched is None


@pytest.mark.parametrize(
    ("probes", "lasting", "first"),
    [
        ([5, 5, 5], 0, None),
        ([5, 6, 5], 0, (44, "Probe", 5, 6)),
        ([6, 7, 5, 6], 22, (22, "Probe", 5, 6)),
        ([6, 7, 5, 6], 23, None),
        ([6, 4, 0, 4], 44, (44, "Probe", 5, 4)),
    ],
)
def test_a_difference_lasts_while_it_keeps_its_sign(probes, lasting, first):
    comparison = of_units(*(({"Probe": 5}, {"Probe": count}) for count in probes))
    assert comparison.first_difference(lasting) == first


def test_of_several_differences_the_largest_is_given():
    comparison = of_units(({"Adept": 1, "Probe": 30, "Zealot": 9}, {"Probe": 30, "Stalker": 3, "Zealot": 7}))
    assert comparison.first_difference() == (22, "Stalker", 0, 3)
    assert of_units(({"Adept": 2}, {"Zealot": 1})).first_difference() == (22, "Adept", 2, 0)


def test_a_unit_that_is_taken_over_for_good_counts_from_then_on():
    truth = actual(born(5, "Thor", 2), model.UnitOwnerChanged(30, 1, 1), until=87)
    assert (counts(truth, "Thor"), truth.births) == ([None, 1, 1], [])
