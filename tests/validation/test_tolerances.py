from dataclasses import replace

import pytest

from sc2harness.validation.results import PlayerResult, Scores, Spread
from sc2harness.validation.tolerances import Tolerance, breaches, in_force, is_of_movement, unmeasured

SCORES = Scores(unit_error=Spread(2, 9), births_matched=0.8, minerals_given=0.1, position_error=4)


def sentences(tolerance, end=9000):
    return list(breaches([tolerance], {tolerance.until: SCORES}, end))


@pytest.mark.parametrize(
    ("measure", "at_the_limit", "beyond", "sentence"),
    [
        ("unit_error", 2, 1.9, "unit_error is 2, above the tolerance of 1.9"),
        ("unit_error_max", 9, 8, "unit_error_max is 9, above the tolerance of 8"),
        ("position_error", 4, 3, "position_error is 4, above the tolerance of 3"),
        ("births_matched", 0.8, 0.81, "births_matched is 0.8, below the tolerance of 0.81"),
        (
            "minerals_given",
            0.1,
            0.09,
            "minerals_given is 0.1, above the tolerance of 0.09: income is too low, or prices are wrong",
        ),
    ],
)
def test_a_score_passes_at_its_limit_and_fails_beyond(measure, at_the_limit, beyond, sentence):
    assert sentences(Tolerance(measure, at_the_limit)) == []
    assert sentences(Tolerance(measure, beyond)) == [sentence]


def test_what_was_not_measured_breaches_nothing():
    assert sentences(Tolerance("gas_error", 0)) == sentences(Tolerance("upgrades_matched", 1)) == []


@pytest.mark.parametrize(("end", "time"), [(9000, "6:00"), (1344, "1:00")])
def test_a_breach_names_its_window_as_far_as_that_was_checked(end, time):
    assert sentences(Tolerance("unit_error", 1, until=8064), end)[0].startswith(f"unit_error to {time} is 2,")


def test_for_each_measure_and_window_the_last_tolerance_for_the_race_holds():
    general, zerg, early = (
        Tolerance("unit_error", 1),
        Tolerance("unit_error", 2, race="Zerg"),
        Tolerance("unit_error", 3, 1344),
    )
    assert in_force((general, zerg, early), "Zerg") == [zerg, early]
    assert in_force((general, zerg, early), "Terran") == [general, early]


def test_which_tolerances_are_of_movement():
    measures = ("position_error", "fights_matched", "unit_error")
    assert [is_of_movement(Tolerance(measure, 1)) for measure in measures] == [True, True, False]


ZERG = PlayerResult(
    player_id=1, user_ids=(0,), race="Zerg", selection=None, unit_error=Spread(0, 0), windows={"1:00": SCORES}
)


@pytest.mark.parametrize(
    ("tolerance", "players", "is_unmeasured"),
    [
        (Tolerance("births_matched", 1), [ZERG], True),
        (Tolerance("births_matched", 1), [replace(ZERG, births_matched=0), ZERG], False),
        (Tolerance("births_matched", 1), [replace(ZERG, unit_error=None)], False),
        (Tolerance("births_matched", 1, race="Zerg"), [ZERG], True),
        (Tolerance("births_matched", 1, race="Terran"), [ZERG], False),
        (Tolerance("births_matched", 1, until=1344), [ZERG], False),
        (Tolerance("gas_error", 1, until=1344), [ZERG], True),
    ],
)
def test_a_tolerance_is_unmeasured_if_it_applied_to_someone_and_had_a_score_for_no_one(
    tolerance, players, is_unmeasured
):
    assert unmeasured([tolerance], players) == [tolerance] * is_unmeasured
