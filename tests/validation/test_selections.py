"""Each check, on a game that breaks it and on the nearest thing that the real game does."""

from dataclasses import replace

import pytest

import sc2harness
from sc2harness import model
from sc2harness.game import Game
from sc2harness.model import Mask
from sc2harness.orders import read_orders
from sc2harness.selections.tracker import track_selections
from sc2harness.truth import read_truth
from sc2harness.validation.selections import Violation, check_selections, verify_selections
from tests.support.corpus import public
from tests.support.script import Script


@pytest.fixture
def zerg():
    return Script().player("Zerg", user_ids=[3])


@pytest.fixture
def terran():
    return Script().player("Terran", user_ids=[3])


def findings(seat, **changes):
    result = verify_selections(Game(replace(seat.script.replay(), **changes)))[seat.player_id]
    assert result.checks > 0
    assert result.violations == len(result.findings)
    return list(result.findings)


def set_last_mask(seat, mask):
    seat.script.game_events[-1].mask = mask


@pytest.mark.parametrize("kind", ["Mask", "OneIndices", "ZeroIndices"])
def test_mask_past_the_end(zerg, kind):
    zerg.select(10, zerg.town_hall)
    zerg.set_group(11, 4)
    zerg.recall(12, 4)
    set_last_mask(zerg, Mask(kind, (0,)))
    assert findings(zerg) == []
    set_last_mask(zerg, Mask(kind, (1,)))
    assert findings(zerg) == [Violation("mask past the end", 12, 3, 4, (zerg.town_hall,))]


def test_unit_added_twice(zerg):
    first, second, third = zerg.workers[:3]
    zerg.select(10, first, second)
    zerg.change_selection(11, remove=[first], add=[first])
    zerg.change_selection(12, remove=[first], add=[second, third])
    zerg.select(13, first, first)
    assert findings(zerg) == [
        Violation("unit added twice", 12, 3, 10, (second,)),
        Violation("unit added twice", 13, 3, 10, (first,)),
    ]


def test_order_with_nothing_selected(zerg):
    zerg.right_click(10, (5, 5))
    assert findings(zerg) == [Violation("order with nothing selected", 10, 3, 10, ())]


def test_actors_that_the_tracker_has_not_seen(zerg):
    unborn, nobody = zerg.birth(500, "Queen"), model.pack_tag(999, 1)
    zerg.select(10, zerg.workers[0], unborn, nobody)
    zerg.right_click(11, (5, 5))
    assert findings(zerg) == [Violation("unknown unit selected", 10, 3, 10, (unborn, nobody))]


def test_the_tracker_of_a_resumed_game_may_lack_a_birth(zerg):
    zerg.select(10, zerg.script.new_unit("Larva", zerg.home))
    assert [finding.check for finding in findings(zerg)] == ["unknown unit selected"]
    assert findings(zerg, resumed_at=5) == []


def _recall_the_dead(seat, loop, last_heard):
    seat.select(10, *seat.workers[:2])
    seat.set_group(11, 1)
    seat.select(12, seat.town_hall)
    seat.death(100, seat.workers[0])
    seat.set_group(last_heard, 2)
    seat.recall(loop, 1)
    set_last_mask(seat, None)


@pytest.mark.parametrize(
    ("loop", "last_heard", "caught"), [(133, 132, False), (134, 133, True), (324, 90, False), (325, 90, True)]
)
def test_dead_unit_recalled_allows_for_latency_and_for_a_stalled_connection(zerg, loop, last_heard, caught):
    _recall_the_dead(zerg, loop, last_heard)
    assert findings(zerg) == [Violation("dead unit selected", loop, 3, 1, (zerg.workers[0],))] * caught


def test_a_connection_is_stalled_whatever_the_other_user_of_an_archon_sends():
    zerg = Script().player("Zerg", user_ids=[3, 4])
    _recall_the_dead(zerg, 324, 90)
    zerg.script.game_events.append(model.GroupUpdate(300, 4, 2, model.GroupAction.SET, None))
    assert findings(zerg) == []


def test_dead_unit_left_by_a_delta(zerg):
    dead, living = zerg.workers[:2]
    zerg.select(10, dead, living)
    zerg.death(20, dead)
    zerg.change_selection(21, remove=[living])
    zerg.change_selection(400, add=[zerg.town_hall])
    assert findings(zerg) == [Violation("dead unit selected", 400, 3, 10, (dead,))]


@pytest.mark.parametrize("mode", ["coop", "arcade"])
def test_where_units_can_be_revived_one_is_dead_only_once_its_index_is_reused(zerg, mode):
    hero = zerg.workers[0]
    _recall_the_dead(zerg, 1000, 999)
    assert findings(zerg, mode=mode) == []
    zerg.script.tracker_events.append(model.UnitBorn(500, hero + 1, "Drone", 1, 0, 0))
    assert findings(zerg, mode=mode) == [Violation("dead unit selected", 1000, 3, 1, (hero,))]


@pytest.mark.parametrize("change", ["type", "death", "owner", "building", None])
def test_a_delta_to_a_group_removes_only_what_changed(zerg, change):
    drone, bystander = zerg.workers[0], zerg.overlord
    zerg.select(10, drone, bystander)
    zerg.set_group(11, 1)
    zerg.select(990, zerg.town_hall)
    if change == "type":
        zerg.change_type(998, drone, "DroneBurrowed")
    elif change == "death":
        zerg.death(998, drone)
    elif change == "owner":
        zerg.script.tracker_events.append(model.UnitOwnerChanged(998, drone, 2))
    elif change == "building":
        zerg.start(998, "SpawningPool")
    zerg.change_selection(1000, remove=[drone, bystander], group=1)
    unchanged = (bystander,) if change else (drone, bystander)
    assert findings(zerg) == [Violation("wrong unit morphed", 1000, 3, 1, unchanged)]


def test_larva_not_selected(zerg):
    chosen, other, late = zerg.larvae(0)
    zerg.select(10, chosen, late)
    zerg.hatch(20, "Drone")
    zerg.change_type(20, other, "Egg")
    zerg.change_type(21, late, "Egg")
    assert findings(zerg) == [
        Violation("larva not selected", 20, 3, 10, (other,)),
        Violation("larva not selected", 21, 3, 10, (late,)),
    ]


def test_each_birth_needs_an_order_of_its_own_to_its_creator(terran):
    second = terran.birth(0, "CommandCenter")
    terran.select(10, terran.town_hall)
    terran.train(11, "SCV")
    terran.train(12, "SCV", repeat=True)
    assert findings(terran) == []
    terran.select(13, second)
    terran.order(14, link=99)
    terran.birth(900, "SCV", second, "CommandCenterTrain")
    terran.birth(901, "SCV", terran.town_hall, "CommandCenterTrain")
    assert findings(terran) == [
        Violation("creator not selected", 900, 3, 10, (second,)),
        Violation("creator not selected", 901, 3, 10, (terran.town_hall,)),
    ]
    assert findings(terran, mode="arcade") == []


def test_an_ally_with_shared_control_may_give_the_order(terran):
    ally = terran.script.player("Terran")
    ally.select(10, terran.town_hall)
    ally.order(11, link=155)
    terran.birth(283, "SCV", terran.town_hall, "CommandCenterTrain")
    assert findings(terran) == []


def test_all_violations_are_counted_and_the_first_are_kept_up_to_the_given_loop(zerg):
    for loop in range(1, 101):
        zerg.right_click(loop, (5, 5))
    replay = zerg.script.replay()
    steps = track_selections(replay.game_events)
    orders, truth = read_orders(replay, steps), read_truth(replay.tracker_events)
    result = check_selections(replay, steps, orders, truth, until=60)[1]
    assert (result.checks, result.violations) == (60, 60)
    assert [finding.loop for finding in result.findings] == list(range(1, 21))


def test_only_players_with_users_have_results_and_observers_do_not_count(zerg):
    zerg.script.player("Terran", user_ids=())
    zerg.script.game_events.append(model.SelectionDelta(5, 7, 10, Mask("Mask", (3,)), (), ()))
    results = verify_selections(Game(zerg.script.replay()))
    assert {player_id: (r.checks, r.violations) for player_id, r in results.items()} == {1: (0, 0)}


def test_a_game_without_tracker_events_gets_the_checks_that_need_none(zerg):
    zerg.select(10, zerg.town_hall)
    zerg.change_selection(11, add=[zerg.town_hall])
    assert [finding.check for finding in findings(zerg, tracker_events=None)] == ["unit added twice"]


@pytest.mark.corpus
def test_a_real_stalled_connection_is_no_violation():
    """One client is silent from loop 4085 to 4134, and only then reports two buildings that lifted off."""
    results = verify_selections(Game(sc2harness.load(public("pro/76811-0f329c63.SC2Replay"))))
    assert [(result.checks > 0, result.violations) for result in results.values()] == [(True, 0), (True, 0)]
