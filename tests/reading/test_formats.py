"""One game gives the same Replay from both formats, and from every version of SC2EGSet's extractor."""

import codecs
import json
from dataclasses import replace
from random import Random

import pytest

from sc2harness import load, model
from sc2harness.reading import Source, find_games
from sc2harness.reading.info import game_info
from sc2harness.reading.json_events import mask_positions
from sc2harness.validation import Options, validate
from tests.support import mpq, oracle
from tests.support.corpus import public
from tests.support.samples import sample
from tests.support.script import Script
from tests.support.writers import EXTRACTORS, header, json_bytes, json_game, json_mask, replay_bytes, streams

WRITERS = [replay_bytes, json_bytes]


def read(data):
    return replace(Source("scripted", data).load(), schemas={})


def every_event():
    script = Script()
    zerg = script.player("Zerg", user_ids=(6,), name="<script>", result="win", apm=250.0)
    script.player("Terran", user_ids=(), result="loss")
    zerg.select(5, *zerg.workers, zerg.overlord)
    zerg.set_group(6, 3)
    zerg.death(7, zerg.workers[10], killer=2)
    zerg.recall(8, 3)
    zerg.camera(9, 33.25, 101.5)
    zerg.right_click(10, zerg.mineral_fields[2], queued=True)
    zerg.start(11, "Extractor", finish=491)
    zerg.change_type(12, zerg.town_hall, "Lair")
    script.game_events += [
        model.Retarget(20, 6, model.TargetPoint(40 + 1 / 4096, 50.0)),
        model.Retarget(20, 6, model.TargetUnit(0, 81, None, 200.0, 3.5)),
        model.CommandRepeat(20, 6, 1),
        model.Command(21, 6, 0, 300, 4, model.TargetData(7), zerg.town_hall),
        model.Command(21, 6, 0x10108, None, None, model.TargetPoint(12.0, 13.0), None),
        model.CameraMove(22, 2, None, None),
        model.SelectionDelta(23, 6, 3, model.Mask("OneIndices", (1, 4)), (), (), subgroup=2),
        model.GroupUpdate(24, 6, 3, model.GroupAction.STEAL_APPEND, model.Mask("ZeroIndices", (0, 2))),
        model.UserLeft(20_000, 6),
    ]
    script.tracker_events += [
        model.UnitOwnerChanged(30, zerg.overlord, 2),
        model.UpgradeFinished(31, 1, "Burrow", 1),
    ]
    return replace(script.replay(), resumed_at=15, trades=[model.Trade(25, 6, 2, 150, 75)])


GAME = every_event()


def test_binary():
    assert read(replay_bytes(GAME)) == GAME


@pytest.mark.parametrize("extractor", EXTRACTORS)
def test_json_of_every_extractor(extractor):
    assert read(json_bytes(GAME, extractor)) == GAME


def test_a_trade_of_nothing_has_null_for_its_empty_list():
    game = json_game(GAME)
    (trade,) = (event for event in game["gameEvents"] if event["evtTypeName"] == "ResourceTrade")
    trade["resources"] = None
    assert read(json.dumps(game).encode()).trades == [model.Trade(25, 6, 2, 0, 0)]


def test_json_as_editors_save_it():
    text = json.dumps(json_game(GAME), indent=2, sort_keys=True).replace("\n", "\r\n")
    assert read(codecs.BOM_UTF8 + text.encode()) == GAME


@pytest.mark.parametrize("size", [0, 1, mpq.SECTOR_SIZE - 1, mpq.SECTOR_SIZE])
def test_members_in_sectors(size):
    """Sectors that do not compress, and a size that is a multiple of theirs, are what mpyq misreads."""
    members = streams(GAME)
    members["replay.gamemetadata.json"] = members["replay.gamemetadata.json"].ljust(
        2 * mpq.SECTOR_SIZE + size
    )
    assert read(mpq.archive(header(GAME), members, sectors=True)) == GAME


# Length, s2protocol's value, SC2EGSet's bytes, bit offset and positions of masks in real games.
@pytest.mark.parametrize(
    ("length", "value", "shown", "offset", "positions"),
    [
        (4, 12, "0x0c", 6, (2, 3)),
        (9, 449, "0xe100", 4, (5, 6, 7, 8)),
        (15, 8292, "0x4304", 6, (6, 10, 13, 14)),
        (33, 4899274816, "0x884a000001", 6, (1, 4, 7, 9, 23, 32)),
        (40, 1051021, "0x000100089d", 4, (20, 27, 32, 34, 35, 36, 39)),
        (42, 69795348610, "0x100060008202", 6, (2, 12, 19, 37, 39, 41)),
        (56, 9007491581083784, "0x00811000480208", 6, (5, 18, 22, 33, 38, 51, 55)),
    ],
)
def test_masks_of_real_games(length, value, shown, offset, positions):
    assert mask_positions(length, shown, offset) == positions
    assert oracle.mask_positions(length, value, offset) == positions
    assert json_mask(length, positions, offset) == {"Count": length, "Data": shown}


def masks(random):
    """The empty and the full one, and random ones of every short length and of some long ones."""
    yield model.Mask("Mask", ())
    yield model.Mask("Mask", tuple(range(511)))
    for last in (*range(72), *random.sample(range(72, 511), 10)):
        share = random.random()
        yield model.Mask("Mask", (*(place for place in range(last) if random.random() < share), last))


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize("build", [32283, 75689])
def test_any_mask(write, build):
    events = [
        event
        for mask in masks(Random(build))
        for event in (
            model.SelectionDelta(1, 6, 10, mask, (), ()),
            model.GroupUpdate(1, 6, 0, model.GroupAction.RECALL, mask),
        )
    ]
    game = replace(GAME, base_build=build, game_events=events, tracker_events=None)
    assert read(write(game)).game_events == events


@pytest.mark.parametrize("write", WRITERS)
def test_archon_mode(write):
    script = Script()
    script.player("Zerg", user_ids=(0, 2), name="a & b")
    script.player("Terran", user_ids=(1, 3), name="c & d")
    game = script.replay()
    for variant in (game, replace(game, tracker_events=None)):
        loaded = read(write(variant))
        assert (loaded.mode, loaded.players) == ("archon", game.players)
        assert loaded.player_ids == {0: 1, 2: 1, 1: 2, 3: 2}


@pytest.mark.parametrize("write", WRITERS)
def test_a_start_without_a_town_hall_is_arcade(write):
    events = [event for event in GAME.tracker_events if getattr(event, "unit_type", "") != "Hatchery"]
    assert read(write(replace(GAME, tracker_events=events))).mode == "arcade"


def test_commanders_in_the_lobby_mean_coop():
    assert read(replay_bytes(replace(GAME, mode="coop"))).mode == "coop"


@pytest.mark.parametrize("write", WRITERS)
def test_a_game_without_tracker_events_is_partial(write):
    info = game_info(Source("game", write(replace(GAME, tracker_events=None))))
    assert (info.status, info.streams, info.players) == ("partial", ("game",), GAME.players)
    assert "no tracker events" in info.reason


def test_json_with_null_for_game_events_is_partial():
    info = game_info(Source("game", json.dumps(json_game(GAME) | {"gameEvents": None}).encode()))
    assert (info.status, info.streams) == ("partial", ("tracker",))


def test_the_lobby_names_the_races_where_nothing_else_does():
    game = replace(GAME, tracker_events=None)
    members = streams(game)
    del members["replay.gamemetadata.json"]
    members["replay.details"] = (
        members["replay.details"].replace(b"Zerg", b"????").replace(b"Terran", b"??????")
    )
    members["replay.initData.backup"] = members.pop("replay.initData")
    assert [player.race for player in read(mpq.archive(header(game), members)).players] == ["Zerg", "Terran"]


def test_a_lobby_that_fits_no_schema_still_leaves_the_players():
    members = streams(GAME) | {"replay.initData": b"\xff" * 50}
    replay = Source("game", mpq.archive(header(GAME), members)).load()
    assert replay.players == GAME.players
    assert "replay.initData" not in replay.schemas
    info = game_info(Source("game", mpq.archive(header(GAME), members | {"replay.tracker.events": b""})))
    assert [(player.user_ids, player.is_computer) for player in info.players] == [((), False), ((), True)]
    assert "which user played" in info.reason


@pytest.mark.parametrize(("claimed", "written"), [(999_999, 95299), (80188, 78285), (39576, 51702)])
def test_a_build_without_a_schema_of_its_own(claimed, written):
    game = replace(sample("Zerg", "Terran"), base_build=written)
    data = mpq.archive(header(replace(game, base_build=claimed)), streams(game))
    assert read(data).game_events == game.game_events


@pytest.mark.corpus
@pytest.mark.parametrize("extractor", ["1.2.2", "2.1.0"])
def test_a_real_game_through_json(extractor):
    game = load(public("pro/75025-0cd9c475.SC2Replay"))
    again = read(json_bytes(game, extractor))
    if extractor >= "2.1.0":
        for stats in (event for event in game.tracker_events if isinstance(event, model.PlayerStats)):
            stats.supply_used //= 1  # It writes whole supply.
    options = Options(until=8064)
    assert validate(again, options).players == validate(game, options).players != ()
    if extractor >= "2.1.0":
        for command in (event for event in game.game_events if isinstance(event, model.Command)):
            command.flags &= 0xFFFFF  # The extractor has names for 20 flags only.
    assert again.game_events == game.game_events
    assert again.players == tuple(replace(player, team=None) for player in game.players)
    assert (again.played_at, again.region, again.speed) == (game.played_at, "eu", "Faster")


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("name", "players"),
    [
        ("sc2egset/2022_TestReplaypack.zip", [(1, (1,), "Zerg", "win", 449), (2, (3,), "Zerg", "loss", 551)]),
        (
            "sc2egset/51702-single.SC2Replay.json",
            [(1, (0,), "Terran", "loss", 209), (2, (1,), "Zerg", "win", 251)],
        ),
    ],
)
def test_real_json_is_on_the_models_scale(name, players):
    (source,) = find_games([public(name)])
    game = source.load()
    assert [(p.player_id, p.user_ids, p.race, p.result, p.apm) for p in game.players] == players
    assert next(e for e in game.tracker_events if isinstance(e, model.PlayerStats)).supply_used == 12
    born = [event for event in game.tracker_events if isinstance(event, model.UnitBorn)]
    fields = {event.unit_tag: event for event in born if "MineralField" in event.unit_type}
    for kind in (model.Command, model.Retarget):
        targets = [event.target for event in game.game_events if isinstance(event, kind)]
        pairs = [(t, fields[t.unit_tag]) for t in targets if getattr(t, "unit_tag", None) in fields]
        assert pairs
        assert all((int(target.x), int(target.y)) == (field.x, field.y) for target, field in pairs)
    for user_id, player_id in game.player_ids.items():
        look = next(e for e in game.game_events if isinstance(e, model.CameraMove) and e.user_id == user_id)
        home = next(
            e for e in born if e.player_id == player_id and e.unit_type in ("Hatchery", "CommandCenter")
        )
        assert abs(look.x - home.x) + abs(look.y - home.y) < 8


@pytest.mark.parametrize(("base_build", "place"), [(26490, (28, 36)), (27950, (7, 9))])
def test_the_tracker_counts_in_steps_of_four_cells_before_patch_2_1(base_build, place):
    script = Script(27950, "2.1.0")
    terran = script.player("Terran")
    terran.death(20, depot := terran.start(10, "SupplyDepot", place=(7, 9)))
    game = script.replay()
    binary = mpq.archive(header(replace(game, base_build=base_build)), streams(game))
    for data in (binary, json_bytes(game).replace(b"Base27950", b"Base%d" % base_build)):
        events = [event for event in read(data).tracker_events if getattr(event, "unit_tag", None) == depot]
        assert [(event.x, event.y) for event in events] == [place, place]


def test_only_the_observers_camera_moves_are_left_out():
    game = sample("Protoss", "Zerg")
    watching = [model.CameraMove(3000, 5, 1.0, 2.0), model.Command(3000, 5, 0, None, None, None, None, 1)]
    events = sorted(game.game_events + watching, key=lambda event: event.loop)
    source = Source("game", replay_bytes(replace(game, game_events=events)))
    assert source.load().game_events == events
    assert source.load(observers=False).game_events == [event for event in events if event is not watching[0]]
