from dataclasses import replace

import pytest

from sc2harness.errors import ConfigError
from sc2harness.game import read_selections
from sc2harness.selections.history import SelectedUnit, describe_state
from tests.support.script import Script


@pytest.fixture
def zerg():
    seat = Script().player("Zerg", user_ids=[4])
    seat.script.player("Terran", user_ids=())
    first, second = seat.workers[:2]
    seat.select(10, seat.overlord, second, first)
    seat.set_group(20, 3)
    seat.set_group(21, 3)
    seat.select(30, seat.town_hall)
    seat.change_type(40, second, "DroneBurrowed")
    seat.death(50, first)
    return seat


def test_a_state_includes_the_events_of_its_own_loop(zerg):
    history = read_selections(zerg.script.replay(100))
    assert [describe_state(history.at(1, loop)) for loop in (0, 19, 20, 40, 50, 9)] == [
        ["selected: nothing"],
        ["selected: 2 Drone, 1 Overlord"],
        ["selected: 2 Drone, 1 Overlord", "3: 2 Drone, 1 Overlord"],
        ["selected: 1 Hatchery", "3: 1 Drone, 1 DroneBurrowed, 1 Overlord"],
        ["selected: 1 Hatchery", "3: 1 DroneBurrowed, 1 Overlord (+1 dead)"],
        ["selected: nothing"],
    ]


def test_raw_lists_keep_the_dead_and_living_ones_do_not(zerg):
    history = read_selections(zerg.script.replay(100))
    living = (
        SelectedUnit(zerg.workers[1], "DroneBurrowed", True),
        SelectedUnit(zerg.overlord, "Overlord", True),
    )
    assert history.at(1, 100).groups[3] == (SelectedUnit(zerg.workers[0], "Drone", False), *living)
    assert history.at(1, 100, living=True).groups == ((), (), (), living, (), (), (), (), (), ())


def test_changes_leave_out_events_that_change_nothing(zerg):
    changes = read_selections(zerg.script.replay(100)).changes(1)
    assert [(c.loop, c.player_id, c.user_id, c.group) for c in changes] == [
        (10, 1, 4, 10),
        (20, 1, 4, 3),
        (30, 1, 4, 10),
    ]


def test_without_tracker_events_nothing_is_passed_off_as_alive(zerg):
    history = read_selections(replace(zerg.script.replay(100), tracker_events=None))
    assert history.at(1, 100).active == (SelectedUnit(zerg.town_hall, None, None),)
    assert describe_state(history.at(1, 100)) == ["selected: 1 unknown", "3: 3 unknown"]
    with pytest.raises(ConfigError, match="no tracker events"):
        history.at(1, 100, living=True)


@pytest.mark.parametrize(
    ("player_id", "loop", "message"),
    [
        (3, 0, "no player 3"),
        (2, 0, "the computer"),
        (1, -1, "outside the game"),
        (1, 101, "outside the game"),
    ],
)
def test_a_query_with_no_answer_is_an_error(zerg, player_id, loop, message):
    with pytest.raises(ConfigError, match=message):
        read_selections(zerg.script.replay(100)).at(player_id, loop)


def test_in_archon_mode_a_query_names_the_user():
    seat = Script().player("Protoss", user_ids=[0, 2])
    seat.user_id = 2
    seat.select(5, seat.town_hall)
    history = read_selections(seat.script.replay())
    assert [len(history.at(1, 5, user_id=user_id).active) for user_id in (0, 2)] == [0, 1]
    for user_id in (None, 1):
        with pytest.raises(ConfigError, match=r"users, \[0, 2\]"):
            history.at(1, 5, user_id=user_id)
