"""Each measure on a scripted game of one minute, so that a count is also a rate."""

from dataclasses import replace

import pytest

import sc2harness
from sc2harness import model
from sc2harness.model import GroupAction
from sc2harness.multitask import GroupUse, Span, measure_multitasking, read_timelines
from tests.support.corpus import public
from tests.support.script import Script

MINUTE = 1344


@pytest.fixture
def seat():
    return Script().player("Terran")


def measured(seat, **changes):
    return measure_multitasking(replace(seat.script.replay(MINUTE), **changes))[1]


def timeline(seat):
    return read_timelines(seat.script.replay(MINUTE))[0]


def units(seat, unit_type, count=1, loop=0):
    return [seat.birth(loop, unit_type) for _ in range(count)]


def steal(seat, loop, group):
    seat.set_group(loop, group)
    seat.script.game_events[-1].action = GroupAction.STEAL_SET


def test_apm_counts_as_the_game_does_and_net_apm_only_what_was_pressed(seat):
    first, second, third = seat.workers[:3]
    seat.camera(1, 20, 20)  # Counted in neither.
    seat.select(2, first, second, third)
    seat.set_group(3, 1)
    seat.right_click(4, (5, 5))
    seat.order(5, link=1)
    seat.order(6, link=2, target=model.TargetPoint(5, 5))  # A key and a click, so two for the game.
    seat.repeat(7)  # The same.
    seat.death(8, first)
    seat.change_selection(9, remove=[first])  # Only the game counts its own delta.
    seat.change_selection(10, remove=[second], add=[second], group=1)  # Counted in neither.
    measures = measured(seat)
    assert (measures.apm, measures.net_apm, measures.commands) == (9, 6, 4)


def test_rates_are_over_the_time_until_the_player_left(seat):
    seat.select(2, seat.town_hall)
    seat.leave(MINUTE // 4)
    measures = measured(seat)
    assert (measures.minutes, measures.apm) == (0.25, 4)


def test_a_player_who_left_and_came_back_played_to_the_end(seat):
    seat.leave(100)
    seat.select(200, seat.town_hall)
    assert measured(seat).minutes == 1


def test_a_game_of_no_length_has_no_rates(seat):
    measures = measure_multitasking(seat.script.replay(0))[1]
    assert (measures.apm, measures.switches_per_minute, measures.time_share) == (None, None, None)


def test_perception_action_cycles_and_screen_changes(seat):
    seat.camera(0, 20, 20)
    seat.select(14, seat.town_hall)  # Latency 14, then two more actions.
    seat.camera(20, 23, 23)  # A dispersion of exactly 6 is the same fixation.
    seat.set_group(30, 1)
    seat.order(40, link=1)
    seat.camera(100, 24, 23)  # A new fixation on the same screen, with only a recall.
    seat.recall(110, 1)
    seat.camera(200, 50, 50)  # Four loops are too short.
    seat.order(202, link=1)
    seat.camera(204, 90, 90)  # Five are enough: latency 0, and a screen change.
    seat.order(204, link=1)
    seat.camera(209, 20, 20)  # Another screen change, and latency 28.
    seat.repeat(237)
    seat.repeat(MINUTE - 1)
    measures = measured(seat)
    assert (measures.pacs_per_minute, measures.actions_per_pac, measures.screen_changes_per_minute) == (
        3,
        2,
        2,
    )
    assert measures.pac_latency_ms == pytest.approx(625)


def test_a_camera_that_never_moves_gives_no_attention_measures(seat):
    seat.camera(0, 20, 20)
    seat.select(5, seat.town_hall)
    m = measured(seat)
    assert {m.pacs_per_minute, m.pac_latency_ms, m.actions_per_pac, m.screen_changes_per_minute} == {None}


def test_a_held_key_is_one_recall(seat):
    seat.select(1, seat.town_hall)
    seat.set_group(2, 1)
    seat.set_group(3, 2)
    for loop in (10, 22, *range(23, 60)):
        seat.recall(loop, 1)
    seat.recall(72, 1)  # After a pause.
    seat.recall(73, 2)
    seat.recall(74, 1)  # After another key.
    seat.order(75, link=1)
    seat.recall(76, 1)  # After an order.
    measures = measured(seat)
    assert (measures.recalls, measures.recalls_per_minute, measures.net_apm) == (5, 5, 9)
    assert timeline(seat).recalls[1:3] == ((10, 72, 74, 76), (73,))


@pytest.mark.parametrize("restored_at", [100, 102])
def test_the_bookkeeping_after_a_steal_is_not_the_players(seat, restored_at):
    marines, (barracks,) = units(seat, "Marine", 3), units(seat, "Barracks")
    seat.select(0, barracks)
    seat.set_group(1, 5)
    seat.select(10, *marines)
    seat.set_group(11, 1)
    seat.select(20, seat.workers[0])
    seat.select(30, marines[0])
    seat.append_group(31, 3)
    steal(seat, 100, 2)
    seat.recall(100, 1)
    seat.change_selection(100, remove=marines[:1])
    seat.set_group(100, 1)
    seat.select(100, marines[0])
    seat.recall(100, 3)
    seat.script.game_events.append(model.GroupUpdate(100, 0, 3, GroupAction.CLEAR, None))
    seat.recall(100, 5)
    seat.select(restored_at, marines[0])
    measures = measured(seat)
    assert [use for use in measures.groups if use.holds] == [
        GroupUse(1, sets=1, appends=0, steals=0, recalls=0, holds="army"),
        GroupUse(2, sets=0, appends=0, steals=1, recalls=0, holds="army"),
        GroupUse(3, sets=0, appends=1, steals=0, recalls=0, holds="army"),
        GroupUse(5, sets=1, appends=0, steals=0, recalls=0, holds="production"),
    ]
    assert (measures.sets, measures.appends, measures.steals, measures.net_apm) == (2, 1, 1, 8)
    assert (measures.switches_per_minute, measures.longest_production_gap_seconds) == (3, None)
    assert timeline(seat).active[-1] == Span(30, MINUTE, "army")
    assert timeline(seat).groups[3] == (Span(31, 100, "army"),)


def test_a_press_on_the_loop_of_a_steal_is_still_the_players(seat):
    seat.select(0, seat.town_hall)
    seat.set_group(1, 4)
    seat.select(2, seat.workers[0])
    steal(seat, 10, 1)
    seat.recall(10, 4)
    seat.select(10, seat.workers[0])
    seat.recall(10, 4)
    assert measured(seat).recalls == 1


@pytest.mark.parametrize(
    ("unit_types", "role"),
    [
        ("SiegeTankSieged Marine SCV", "army"),
        ("Marine Ghost", "army"),
        ("Marine Ghost Raven", "casters"),
        ("BarracksFlying", "production"),
        ("Larva Egg Egg", "production"),
        ("Egg", "production"),
        ("Egg Egg Zergling", "army"),
        ("Hatchery Lair Queen", "town_halls"),
        ("SCV MULE", "workers"),
        ("EngineeringBay", "other"),
    ],
)
def test_what_a_group_holds(seat, unit_types, role):
    seat.select(0, *(seat.birth(0, unit_type) for unit_type in unit_types.split()))
    seat.set_group(0, 7)
    assert measured(seat).groups[7].holds == role


def test_enemies_and_hallucinations_are_no_army(seat):
    seat.select(0, seat.script.player("Terran").birth(0, "Marine"))
    seat.select(500, seat.birth(0, "Phoenix", seat.town_hall, "HallucinationPhoenix"))
    measures = measured(seat)
    assert (measures.time_share["other"], measures.army_unhotkeyed_share) == (1, None)


def test_a_group_changes_content_as_its_units_die(seat):
    marines = units(seat, "Marine", 2)
    seat.select(0, *marines, seat.workers[0])
    seat.set_group(10, 1)
    seat.select(20, seat.town_hall)
    for loop, tag in ((100, marines[0]), (200, marines[1]), (1000, seat.workers[0])):
        seat.death(loop, tag)
    assert timeline(seat).groups[1] == (Span(10, 200, "army"), Span(200, 1000, "workers"))
    assert measured(seat).groups[1].holds == "workers"


def test_shares_switches_and_the_production_gap(seat):
    (barracks,), marines = units(seat, "Barracks"), units(seat, "Marine", 2)
    seat.select(168, barracks)
    seat.order(170, link=1)
    seat.select(336, marines[0])
    seat.select(400, seat.mineral_fields[0])  # Army to army by way of something else is no switch.
    seat.select(484, marines[1])
    for loop in (490, 491, 492):
        seat.right_click(loop, (5, 5))
    seat.select(672, barracks, seat.town_hall, *units(seat, "OrbitalCommand"))  # A visit all the same.
    seat.select(1008, seat.workers[0])
    seat.select(1176, barracks)
    measures = measured(seat)
    times = {"army": 3 / 16, "production": 1 / 4, "town_halls": 1 / 4, "workers": 1 / 8, "other": 1 / 16}
    assert measures.time_share == times | {"casters": 0}
    assert {role: share for role, share in measures.command_share.items() if share} == {
        "army": 0.75,
        "production": 0.25,
    }
    assert measures.switches_per_minute == 4
    assert measures.longest_production_gap_seconds == pytest.approx(15)


def test_army_on_no_hotkey_is_a_share_of_unit_time(seat):
    marine, ghost = seat.birth(100, "Marine"), seat.start(0, "Ghost", finish=MINUTE - 500)
    seat.select(200, marine)
    seat.set_group(200, 1)
    seat.set_group(300, 2)
    seat.select(400, seat.town_hall)
    seat.set_group(400, 1)
    seat.death(600, marine)
    seat.select(MINUTE - 100, ghost)
    seat.append_group(MINUTE - 100, 2)
    assert measured(seat).army_unhotkeyed_share == (100 + 400) / (500 + 500)


@pytest.mark.parametrize("tracker", ["missing", "begins at a resume"])
def test_without_the_tracker_unit_types_are_estimated(seat, tracker):
    seat.select(0, seat.town_hall)
    seat.set_group(10, 4)
    seat.recall(20, 4)
    late = [model.UnitBorn(60, 1, "Marine", 1, 0, 0)]
    changes = {"tracker_events": None} if tracker == "missing" else {"tracker_events": late, "resumed_at": 50}
    assert measured(seat, **changes) == measured(seat)
    assert measured(seat, **changes).groups[4].holds == "town_halls"


def test_without_unit_types_only_their_measures_are_null(seat):
    seat.select(0, seat.town_hall)
    seat.set_group(10, 4)
    seat.recall(20, 4)
    changes = {"tracker_events": None, "mode": "coop"}
    m = measured(seat, **changes)
    assert (m.apm, m.groups[4]) == (3, GroupUse(4, 1, 0, 0, 1, None))
    assert {m.time_share, m.command_share, m.switches_per_minute, m.army_unhotkeyed_share} == {None}
    assert read_timelines(replace(seat.script.replay(MINUTE), **changes))[0].groups[4] == (
        Span(10, MINUTE, None),
    )


def test_in_archon_mode_both_users_count():
    seat = Script().player("Terran", user_ids=[0, 1])
    seat.select(0, seat.town_hall)
    seat.user_id, seat.groups[10] = 1, []
    seat.select(0, seat.workers[0])
    measures = measured(seat)
    assert (measures.apm, measures.time_share["workers"], measures.time_share["town_halls"]) == (2, 0.5, 0.5)


@pytest.mark.corpus
@pytest.mark.parametrize(
    "name",
    ["pro/75025-0cd9c475.SC2Replay", "pro/93333-0012fb34.SC2Replay", "sc2egset/2022_TestReplaypack.zip"],
)
def test_apm_is_the_one_that_the_replay_states(name):
    replay = sc2harness.load(public(name))
    ours = {player_id: measures.apm for player_id, measures in measure_multitasking(replay).items()}
    assert ours == pytest.approx({player.player_id: player.apm for player in replay.players}, rel=0.02)


def test_rates_are_in_real_time_at_any_speed(seat):
    seat.select(2, seat.town_hall)
    faster, normal = measured(seat), measured(seat, speed="Normal")
    assert (faster.minutes, faster.apm) == (1, 1)
    assert (normal.minutes, normal.apm) == pytest.approx((1.4, 1 / 1.4))


def test_a_held_key_counts_once_in_the_measures_that_discount_it(seat):
    seat.select(2, seat.town_hall)
    seat.set_group(10, 1)
    seat.order(100, link=1)
    for loop in (101, 101, 104, 104):  # Held, with a gap between two turns.
        seat.repeat(loop)
    for loop in (120, 123, 126):  # Tapped.
        seat.repeat(loop)
    for loop in (200, 202, 204):  # Held, while the other hand clicks.
        seat.recall(loop, 1)
        seat.right_click(loop + 1, (5, 5))
    measures = measured(seat)
    assert (measures.apm, measures.apm_without_held_keys) == (16, 10)
    assert (measures.recalls_per_minute, measures.recalls_per_minute_without_held_keys) == (3, 1)


def test_recalls_are_split_by_what_the_group_held_at_the_time(seat):
    seat.select(2, seat.town_hall)
    seat.set_group(3, 1)
    seat.recall(20, 1)
    seat.select(30, *units(seat, "Marine"))
    seat.set_group(31, 1)
    for loop in (50, 70, 90):
        seat.recall(loop, 1)
    shares = measured(seat).recall_share
    assert {role: share for role, share in shares.items() if share} == {"army": 0.75, "town_halls": 0.25}
