from dataclasses import replace

import pytest

from sc2harness import load, model, named_orders
from tests.support.corpus import public
from tests.support.script import Script


def test_a_gap_in_a_users_numbering_counts_the_presses_that_were_never_sent():
    script = Script()
    first, second = script.player("Terran"), script.player("Zerg")
    for loop in range(10, 15):
        first.order(loop, 155)
        second.repeat(loop) if loop > 10 else second.order(loop, 193)
    replay = script.replay()
    numbers = {0: iter([7, 8, 12, 3, None]), 1: iter([1, 3, 4, 5, 6])}
    events = [replace(event, sequence=next(numbers[event.user_id])) for event in replay.game_events]
    orders = named_orders(replace(replay, game_events=events))
    assert [order.withheld for order in orders if order.user_id == 0] == [0, 0, 3, 0, 0]
    assert [order.withheld for order in orders if order.user_id == 1] == [0, 1, 0, 0, 0]


def test_tab_moves_the_subgroup_and_a_recall_resets_it():
    script = Script()
    terran = script.player("Terran")
    terran.select(1, terran.town_hall, terran.workers[0])
    terran.set_group(2, 1)
    script.game_events += [
        model.SelectionDelta(3, 0, model.ACTIVE_SELECTION, None, (), (), subgroup=1),
        model.SelectionDelta(4, 0, 1, None, (), (), subgroup=0),
    ]
    terran.order(5, 155)
    terran.recall(6, 1)
    terran.repeat(7)
    assert [order.subgroup for order in named_orders(script.replay())] == [1, 0]


@pytest.mark.corpus
def test_the_subgroup_of_a_real_order_is_that_of_the_building_that_it_is_for():
    replay = load(public("pro/75025-5a723107.SC2Replay"))
    buildings = {
        event.unit_tag: event.unit_type
        for event in replay.tracker_events
        if isinstance(event, model.UnitStarted)
    }
    tabs = ["Barracks", "Factory", "Starport"]
    pressed = {
        (order.subgroup, order.ability.caster)
        for order in named_orders(replay)
        if order.ability and order.ability.kind == "train"
        if {buildings.get(tag) for tag in order.selection} == set(tabs)
    }
    assert pressed == set(enumerate(tabs))
