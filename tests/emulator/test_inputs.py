"""What an emulator is told of the game events, and in which order."""

from dataclasses import replace

from sc2harness import model
from sc2harness.emulator import protocol
from sc2harness.emulator.inputs import pressed, weave
from sc2harness.orders import Order, read_orders
from sc2harness.selections.tracker import track_selections
from tests.support.script import UNIT_LINKS, Script


def told(script, seat, news=(), trades=()):
    replay = replace(script.replay(100), trades=list(trades))
    steps = track_selections(replay.game_events)
    presses = pressed(replay, steps, read_orders(replay, steps))[seat.player.player_id]
    return weave(seat.player, replay, presses, list(news))


def test_new_units_come_with_their_types_and_the_last_place_of_the_users_own_camera():
    script = Script()
    seat, other = script.player("Protoss"), script.player("Zerg")
    probe, nexus = seat.workers[0], seat.town_hall
    seat.select(10, probe)
    seat.camera(11, 30, 40)
    other.camera(12, 90, 90)
    other.select(12, other.town_hall)
    script.game_events.append(model.CameraMove(13, seat.user_id, None, None))
    seat.change_selection(14, remove=[probe], add=[nexus, probe])
    assert told(script, seat) == [
        protocol.UnitsSeen(10, (probe,), (UNIT_LINKS["Probe"],), (), None),
        protocol.SelectionChanged(10, seat.user_id, (probe,)),
        protocol.UnitsSeen(
            14, (nexus, probe), (UNIT_LINKS["Nexus"], UNIT_LINKS["Probe"]), (probe,), (30, 40)
        ),
        protocol.SelectionChanged(14, seat.user_id, (nexus, probe)),
    ]


def test_only_a_change_of_the_active_selection_is_told():
    script = Script()
    seat = script.player("Protoss")
    seat.select(10, seat.town_hall)
    seat.set_group(11, 1)
    seat.recall(12, 1)
    seat.select(13)
    seat.recall(14, 1)
    assert [(event.loop, event.unit_tags) for event in told(script, seat)[2:]] == [
        (13, ()),
        (14, (seat.town_hall,)),
    ]


def test_a_repeat_is_an_order_once_there_is_a_command_to_repeat():
    script = Script()
    seat, other = script.player("Protoss"), script.player("Zerg")
    other.order(5, 7)
    seat.repeat(10)
    seat.order(20, 9)
    seat.leave(25)
    seat.select(30, seat.town_hall)
    seat.repeat(30)
    assert [(event.loop, getattr(event, "link", None)) for event in told(script, seat)] == [
        (20, 9),
        (30, None),
        (30, None),
        (30, 9),
    ]


def test_within_a_loop_a_building_is_ready_before_the_orders_and_starts_or_dies_after_them():
    script = Script()
    seat = script.player("Protoss")
    seat.order(20, 9)
    earlier, started = (protocol.BuildingStarted(loop, 1, "Pylon", 0, 0) for loop in (19, 20))
    finished, changed = protocol.BuildingFinished(20, 2), protocol.BuildingChanged(20, 3, "WarpGate")
    inputs = told(script, seat, [earlier, started, finished, changed])
    assert isinstance(inputs.pop(3), Order)
    assert inputs == [earlier, finished, changed, started]


def test_a_trade_is_told_to_the_giver_by_user_and_to_the_recipient_by_player():
    script = Script()
    seats = [script.player("Protoss", user_ids=(user_id,)) for user_id in (3, 0, 2)]
    assert [told(script, seat, trades=[model.Trade(50, 3, 2, 100, 25)]) for seat in seats] == [
        [protocol.MoneyTraded(50, -100, -25)],
        [protocol.MoneyTraded(50, 100, 25)],
        [],
    ]
