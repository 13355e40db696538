"""A game is checked for all of its players and all of its length, or it does not pass."""

from dataclasses import replace

import pytest

from sc2harness import Options, load, model, validate
from sc2harness.emulator import Emulation
from sc2harness.game import Game
from sc2harness.reports.findings import explanation
from sc2harness.validation.wholeness import missing_parts
from tests.support.corpus import SCRIPTED, public
from tests.support.script import Script

GAME = load(SCRIPTED / "protoss-zerg.SC2Replay")
PROTOSS, ZERG = GAME.players


def cut(game_events=lambda event: True, tracker_events=lambda event: True):
    return replace(
        GAME,
        game_events=list(filter(game_events, GAME.game_events)),
        tracker_events=list(filter(tracker_events, GAME.tracker_events)),
    )


def before(loop):
    return lambda event: event.loop < loop


def with_events(game, *events):
    return replace(game, game_events=sorted([*game.game_events, *events], key=lambda event: event.loop))


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        (cut(before(180), before(180)), "the streams end at 0:07 of 2:40"),
        (cut(tracker_events=before(1800)), "the tracker's samples end at 1:18 of 2:40"),
        (cut(tracker_events=lambda e: not 900 < e.loop < 1500), "no samples from 0:35 to 1:11"),
        (cut(before(1600)), "the game events stop at 1:07 of 2:40"),
        (cut(lambda e: e.loop < 900 or e.user_id != 0), "player 1: the game events stop"),
        (replace(GAME, players=(PROTOSS,)), "player 2 is matched to no user"),
        (
            replace(GAME, players=(PROTOSS, replace(ZERG, user_ids=()))),
            "orders of user 1 belong to no player",
        ),
        (
            replace(GAME, players=(PROTOSS, replace(ZERG, user_ids=(), is_computer=True))),
            "belong to no player",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_missing_is_named(game, cause):
    result = validate(game)
    assert result.status == "failed"
    assert cause in result.reason
    assert cause in explanation(result)[0]
    assert "table" not in result.reason


def test_only_the_stretch_that_is_checked_must_be_whole():
    assert validate(cut(before(2000), before(2000)), Options(until=1344)).status == "passed"


def test_a_leave_that_orders_follow_does_not_end_the_check():
    game = with_events(GAME, model.UserLeft(30, 0), model.UserLeft(30, 1))
    assert validate(game).players == validate(GAME).players


def poor(setup):
    setup.constants.rules.update({"minerals_per_minute.first": 1, "minerals_per_minute.second": 1})
    return Emulation(setup)


@pytest.mark.parametrize(
    ("teams", "until", "named"),
    [((1, 1), None, True), ((1, 1), 3388, False), ((1, 2), None, False), ((None, None), None, False)],
)
def test_a_failure_after_an_ally_has_left_says_so(teams, until, named):
    game = with_events(cut(lambda e: e.user_id == 0 or e.loop < 3388), model.UserLeft(3388, 1))
    game = replace(game, players=(replace(PROTOSS, team=teams[0]), replace(ZERG, team=teams[1])))
    result = validate(game, Options(emulator=poor, until=until))
    assert all(player.failures for player in result.players)
    hints = [line for line in explanation(result) if "an ally left at 2:31" in line]
    assert len(hints) == named
    if named:
        assert validate(game).status == "passed"


def two_players(loops):
    script = Script()
    first, second = script.player("Protoss"), script.player("Terran")
    first.select(10, first.town_hall)
    first.train(12, "Probe")
    return second, lambda: script.replay(loops)


def test_a_player_who_leaves_without_an_order_skips_the_game():
    second, game = two_players(1000)
    assert "player 2: no orders were extracted" in validate(game()).reason
    second.leave(900)
    result = validate(game())
    assert (result.status, result.reason) == ("skipped", "player 2 left at 0:40 without an order")
    assert result.players[0].births_matched == 1


def test_a_game_that_is_left_at_once_is_skipped():
    script = Script()
    script.player("Zerg").leave(40)
    script.player("Terran")
    result = validate(script.replay(110))
    assert (result.status, "left at once" in result.reason) == ("skipped", True)


def test_a_player_who_gave_an_order_is_scored_even_if_it_made_nothing():
    second, game = two_players(1000)
    second.select(10, second.workers[0])
    second.right_click(12, (5, 5))
    second.leave(900)
    result = validate(game())
    assert (result.status, result.players[1].type_error.max) == ("passed", 0)


def test_the_computer_needs_no_user():
    script = Script()
    script.player("Terran", user_ids=())
    assert missing_parts(Game(script.replay(500)), 500) == []


def test_a_short_game_that_nobody_left_needs_orders():
    assert "player 2: no orders were extracted" in validate(two_players(600)[1]()).reason


def test_without_the_tracker_only_an_early_leave_excuses_a_player_who_has_no_orders():
    for left, status in ((600, "skipped"), (900, "failed")):
        second, game = two_players(1000)
        second.leave(left)
        assert validate(replace(game(), tracker_events=None)).status == status


def test_orders_after_the_stretch_that_is_checked_do_not_count():
    second, game = two_players(1000)
    second.select(10, second.town_hall)
    second.train(600, "SCV")
    assert "player 2: no orders were extracted" in validate(game(), Options(until=500)).reason


def test_a_winner_may_stay_on_after_the_last_sample():
    def missing(game):
        return missing_parts(Game(game), game.loops)

    def without_a_leave(loop):
        last = [replace(e, loop=loop) for e in early.tracker_events if isinstance(e, model.PlayerStats)][-2:]
        return replace(early, tracker_events=early.tracker_events + last)

    early = cut(tracker_events=before(1800))
    assert missing(early) == ["the tracker's samples end at 1:18 of 2:40"]
    assert missing(without_a_leave(1801)) == missing(with_events(early, model.UserLeft(1770, 9))) == []
    assert missing(with_events(early, model.UserLeft(100, 9))) == missing(early)


def test_a_leave_does_not_hide_that_the_events_before_it_are_lost():
    game = cut(lambda e: e.loop < 900 or e.user_id == 0 or isinstance(e, model.UserLeft))
    (missing,) = missing_parts(Game(game), game.loops)
    assert missing.startswith("player 2: the game events stop")


def test_a_leave_does_not_excuse_orders_that_were_lost():
    result = validate(cut(lambda event: event.user_id != 1 or isinstance(event, model.UserLeft)))
    assert (result.status, "player 2: no orders were extracted" in result.reason) == ("failed", True)


def test_without_tracker_events_the_selections_are_still_checked():
    bare = replace(GAME, tracker_events=None)
    result = validate(bare)
    assert (result.status, [player.selection.checks > 0 for player in result.players]) == (
        "skipped",
        [True] * 2,
    )
    wrong = model.GroupUpdate(100, 0, 4, model.GroupAction.RECALL, model.Mask("OneIndices", (5,)))
    result = validate(with_events(bare, wrong))
    assert (result.status, "mask past the end" in result.reason) == ("failed", True)


def test_on_an_arcade_map_a_unit_that_is_never_announced_cannot_be_judged():
    late = next(e.unit_tag for e in GAME.tracker_events if isinstance(e, model.UnitBorn) and e.loop > 2000)

    def judged(mode, *tags):
        added = model.SelectionDelta(100, 0, 9, None, tags, (1,) * len(tags))
        game = with_events(replace(GAME, mode=mode), added)
        selection = validate(game).players[0].selection
        return selection.violations, selection.unjudged

    unknown = model.pack_tag(999, 1)
    assert judged("arcade", GAME.tracker_events[0].unit_tag, unknown) == (0, 1)
    assert [judged("arcade", unknown), judged("arcade", late), judged("melee", unknown)] == [
        (0, 1),
        (1, 0),
        (1, 0),
    ]


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("odd/five-seconds", "left at once"),
        ("odd/greek-name", "left at once"),
        ("odd/instant-leave", "left at once"),
        ("patches/93333-454a574c", "player 2 left at 4:46 without an order"),
        ("odd/gameheart", "only its selections"),
        ("odd/no-tracker-2013", "only its selections"),
    ],
)
def test_real_games_that_are_skipped(name, reason):
    result = validate(load(public(f"{name}.SC2Replay")))
    assert (result.status, reason in result.reason) == ("skipped", True)
