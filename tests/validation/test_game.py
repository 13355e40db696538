from dataclasses import replace

import pytest

from sc2harness import Options, Tolerance, load, model, validate
from sc2harness.emulator import Emulation
from sc2harness.emulator.protocol import Finished, State
from sc2harness.game import Game
from sc2harness.truth import read_truth
from sc2harness.unit_types import COUNTED, base_type
from sc2harness.validation import briefing
from tests.support import broken
from tests.support.broken import slow_workers, with_links
from tests.support.corpus import SCRIPTED, public
from tests.support.script import Script


@pytest.fixture
def game():
    return load(SCRIPTED / "protoss-zerg.SC2Replay")


def one_probe(loops=660):
    script = Script()
    protoss = script.player("Protoss")
    protoss.select(10, protoss.town_hall)
    protoss.train(12, "Probe")
    return script, protoss, lambda: script.replay(loops)


def answering(units, births=()):
    class Fixed:
        def __init__(self, setup):
            self.last = -1

        def advance(self, loop, inputs):
            due, self.last = [birth for birth in births if self.last < birth.loop <= loop], loop
            return State(units, 0, 0, births=due)

    return Options(emulator=Fixed)


def test_a_scripted_game_is_emulated_exactly(game):
    result = validate(game)
    assert (result.status, result.matchup, result.table.fit) == ("passed", "PvZ", 1)
    for player in result.players:
        assert (player.type_error.max, player.births_matched, player.first_divergence) == (0, 1, None)
        assert player.births > 5


def test_the_measures_on_known_counts():
    """The true count is 12 Probes for 12 ticks and 13 for 18; the answer is always 12 and a Zealot."""
    (player,) = validate(one_probe()[2](), answering({"Probe": 12, "Zealot": 1})).players
    assert (player.unit_error.mean, player.unit_error.max) == (0.4, 1)
    assert (player.type_error.mean, player.type_error.max) == (1.6, 2)
    assert (player.births_matched, player.mineral_error.max > 50) == (0, True)


@pytest.mark.parametrize(("loop", "matched"), [(261, 0), (262, 1), (306, 1), (307, 0)])
def test_a_birth_is_matched_within_22_loops(loop, matched):
    (player,) = validate(one_probe()[2](), answering({}, [Finished(loop, "Probe")])).players
    assert player.births_matched == matched


def test_births_are_paired_one_to_one():
    _, protoss, replay = one_probe()
    protoss.birth(284, "Probe", protoss.town_hall, "NexusTrain")
    protoss.repeat(13)
    assert validate(replay(), answering({}, [Finished(284, "Probe")])).players[0].births_matched == 0.5


def test_what_is_counted():
    script, protoss, replay = one_probe()
    tank = protoss.birth(0, "SiegeTank")
    protoss.change_type(30, tank, "SiegeTankSieged")
    protoss.birth(30, "Phoenix", ability="HallucinationPhoenix")
    protoss.birth(30, "MULE")
    protoss.start(30, "Zealot", finish=111)
    protoss.change_type(50, protoss.birth(0, "Zergling"), "BanelingCocoon")
    script.tracker_events.append(model.UnitOwnerChanged(200, tank, 2))
    truth = read_truth(replay().tracker_events)
    assert truth.counted_at(1, 110) == {"Probe": 12, "SiegeTank": 1}
    assert truth.counted_at(1, 200) == {"Probe": 12, "Zealot": 1}


def test_a_divergence_says_when_what_and_after_which_orders():
    result = validate(one_probe()[2](), Options(emulator=slow_workers))
    found = result.players[0].first_divergence
    assert (found.loop, found.unit_type, found.true, found.emulated) == (286, "Probe", 13, 12)
    assert [(order.loop, order.name) for order in found.orders] == [(12, "TrainProbe")]
    assert (result.status, "births_matched is 0" in result.reason) == ("failed", True)


def test_a_divergence_shows_the_orders_for_its_type_or_else_the_latest_ones():
    _, protoss, replay = one_probe()
    protoss.select(20, protoss.workers[0])
    protoss.build(100, "Pylon", (30, 90))
    protoss.right_click(110, (5, 5))

    def phantom(state, loop):
        return {"units": {**state.units, "Zealot": int(loop > 200)}}

    def shown(replay, options):
        return [order.name for order in validate(replay, options).players[0].first_divergence.orders]

    assert shown(replay(), Options(emulator=slow_workers)) == ["TrainProbe"]
    assert shown(replay(), Options(emulator=broken.answering(phantom))) == ["TrainProbe", "BuildPylon"]


def test_a_tolerance_holds_for_its_window_and_race():
    def status(*tolerance):
        options = Options(emulator=slow_workers, tolerances=(Tolerance("type_error_max", 0, *tolerance),))
        return validate(one_probe()[2](), options).status

    assert [status(), status(280), status(None, "Zerg")] == ["failed", "passed", "passed"]


def test_a_player_is_scored_until_leaving():
    _, protoss, replay = one_probe(loops=5000)
    protoss.leave(440)
    assert validate(replay(), Options(ticks=True)).players[0].ticks[-1].loop == 440


def test_a_player_without_stats_or_starting_units_fails():
    replay = one_probe()[2]()
    for kept in (
        lambda event: not isinstance(event, model.PlayerStats),
        lambda event: event.loop or getattr(event, "unit_type", None) != "Probe",
    ):
        result = validate(replace(replay, tracker_events=list(filter(kept, replay.tracker_events))))
        assert result.status == "failed"
        assert result.reason.endswith("the tracker has no starting units or no stats for this player")


def test_a_stretch_that_is_shorter_than_a_tick_checks_nothing():
    result = validate(one_probe()[2](), Options(until=21))
    assert (result.status, result.reason) == ("skipped", "21 loops are too few for a single tick")


def without(replay, *kinds):
    return replace(replay, game_events=[e for e in replay.game_events if not isinstance(e, kinds)])


def other_tags(replay):
    events = [
        replace(e, unit_tags=tuple(tag + 1 for tag in e.unit_tags))
        if isinstance(e, model.SelectionDelta)
        else e
        for e in replay.game_events
    ]
    return replace(replay, game_events=events)


def with_users(replay, user_ids):
    return replace(replay, players=tuple(replace(p, user_ids=user_ids(p)) for p in replay.players))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda game: without(game, model.Command), "no orders were extracted"),
        (lambda game: with_users(game, lambda p: (p.player_id + 5,)), "no orders were extracted"),
        (lambda game: with_users(game, lambda p: ()), "no player is matched"),
        (lambda game: without(game, model.SelectionDelta), "order with nothing selected"),
        (other_tags, "unknown unit selected"),
        (lambda game: with_links(game, lambda link: link + 1), "no ability table fits"),
        (lambda game: replace(game, tracker_events=[]), "unknown unit selected"),
    ],
)
def test_nothing_passes_by_being_empty(game, spoil, cause):
    result = validate(spoil(game))
    assert (result.status, cause in result.reason) == ("failed", True)


@pytest.mark.parametrize(
    ("change", "cause"), [({"tracker_events": None}, "no tracker events"), ({"mode": "coop"}, "co-op")]
)
def test_a_game_that_cannot_be_emulated_is_skipped_with_the_reason(game, change, cause):
    result = validate(replace(game, **change))
    assert (result.status, cause in result.reason) == ("skipped", True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (answering({"Nexus": 1}), "'Nexus' is not the base type"),
        (answering({"Probe": -1}), "-1 is not a number"),
        (Options(emulator=lambda setup: 1 / 0), "ZeroDivisionError"),
    ],
)
def test_a_bad_emulator_fails_the_game(game, options, cause):
    result = validate(game, options)
    assert (result.status, cause in result.reason) == ("failed", True)


def falsified(events):
    """Every later birth moved in time and place or invented, and every upgrade and sample wrong."""
    for event in events:
        if isinstance(event, model.PlayerStats):
            yield replace(event, minerals=12345, gas=678, supply_used=1, supply_made=2, workers=99)
        elif isinstance(event, model.UpgradeFinished):
            yield replace(event, upgrade="Invented", loop=event.loop + 7)
        elif isinstance(event, model.UnitBorn) and event.loop and base_type(event.unit_type) in COUNTED:
            moved = replace(event, loop=max(1, event.loop - 50), x=1, y=1, creator_tag=None)
            yield from (moved, replace(moved, unit_tag=-event.unit_tag, unit_type="Carrier"))
        elif isinstance(event, model.UnitStarted) and event.unit_type in COUNTED:
            yield replace(event, loop=event.loop - 50, x=1, y=1)
        else:
            yield event


@pytest.mark.parametrize(
    "name",
    [
        None,
        pytest.param("aiarena/Nothing_4720936.SC2Replay", marks=pytest.mark.corpus),
        pytest.param("pro/76052-3ead793f.SC2Replay", marks=pytest.mark.corpus),
        pytest.param("pro/93333-3c57b1ba.SC2Replay", marks=pytest.mark.corpus),
    ],
)
def test_the_emulator_is_told_the_same_whatever_the_rest_of_the_tracker_says(game, name):
    replay = load(public(name)) if name else game
    setups = []
    validate(replay, Options(emulator=lambda setup: setups.append(setup) or Emulation(setup)))
    true, false = Game(replay), Game(replace(replay, tracker_events=list(falsified(replay.tracker_events))))
    false.choice = true.choice
    truth, lies = true.truth, false.truth
    for player, setup in zip(replay.players, setups, strict=True):
        assert truth.counted_at(player.player_id, replay.loops) != lies.counted_at(
            player.player_id, replay.loops
        )
        assert setup.units == briefing.starting_units(lies, player.player_id)
        assert setup.resources == briefing.resources(lies)
        honest, misled = briefing.inputs(true, player), briefing.inputs(false, player)
        assert honest == misled
        assert Emulation(setup).advance(replay.loops, honest) == Emulation(setup).advance(
            replay.loops, misled
        )
