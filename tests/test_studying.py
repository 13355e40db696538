"""The claims of docs/studying.md."""

from datetime import datetime, timedelta
from pathlib import Path

import pytest

import sc2harness
from sc2harness.errors import ConfigError
from tests.support.corpus import manifest_names, public
from tests.support.samples import sample

GAME = sample("Protoss", "Zerg")


@pytest.mark.parametrize(
    ("result", "cells"),
    [
        (lambda game: [game, game], {"map_name": "Scripted", "race": "Protoss", "seconds": 160}),
        (sc2harness.validate, {"status": "passed", "player_id": 1, "selection_violations": 0}),
        (sc2harness.measure_multitasking, {"player_id": 1, "group_4_holds": "town_halls"}),
        (sc2harness.named_orders, {"name": "TrainProbe", "ability_product": "Probe"}),
        (sc2harness.read_production, {"product": "Probe", "outcome": "finished"}),
        (sc2harness.read_selections, {"loop": 4, "group": 10}),
        (lambda game: sc2harness.read_selections(game).at(1, 10), {"group": 4, "unit_type": "Nexus"}),
        (lambda game: sc2harness.read_truth(game.tracker_events), {"first_loop": 0}),
        (lambda game: sc2harness.read_truth(game.tracker_events).counted_at(1, 0), {"Probe": 12}),
        (lambda game: sc2harness.read_truth(game.tracker_events).resources_at(1, 200), {"player_id": 1}),
        (sc2harness.diagnose, {"verdict": "passed"}),
    ],
)
def test_every_result_gives_flat_rows(result, cells):
    rows = sc2harness.to_rows(result(GAME))
    assert rows[0].items() >= cells.items()
    assert {tuple(row) for row in rows} == {tuple(rows[0])}
    assert all(isinstance(cell, int | float | str | datetime | None) for row in rows for cell in row.values())


@pytest.mark.parametrize(
    "name",
    [
        *("validate", "diagnose", "measure_multitasking", "named_orders"),
        *("read_selections", "read_production", "read_positions", "read_truth", "to_rows"),
    ],
)
@pytest.mark.parametrize("path", ["game.SC2Replay", Path("game.SC2Replay")])
def test_a_path_in_place_of_a_replay_says_what_was_expected(name, path):
    with pytest.raises(TypeError, match=r"expected a Replay|takes a result|takes replay\.tracker_events"):
        getattr(sc2harness, name)(path)


def test_an_unknown_player_is_an_error_that_lists_the_known():
    truth = sc2harness.read_truth(GAME.tracker_events)
    for query in (truth.counted_at, truth.owned_at, truth.upgrades_at):
        with pytest.raises(ConfigError, match=r"no player 3; the players are \[1, 2\]"):
            query(3, 100)
    with pytest.raises(KeyError, match=r"one of \[1, 2\], not 0"):
        sc2harness.measure_multitasking(GAME)[0]


@pytest.mark.corpus
def test_a_game_on_normal_speed():
    replay = sc2harness.load(public("odd/normal-speed.SC2Replay"))
    assert (replay.speed, replay.expansion, divmod(int(replay.seconds), 60)) == ("Normal", "HotS", (9, 8))
    assert round(sc2harness.measure_multitasking(replay)[1].apm) == 41


@pytest.mark.corpus
@pytest.mark.parametrize("name", manifest_names("ladder/*") + manifest_names("patches/*"))
def test_beside_sc2reader(name):
    (source,) = sc2harness.find_games([public(name)])
    ours = source.outline()
    if ours.map_hash is None:
        pytest.skip("sc2reader opens no game that was played offline")
    theirs = pytest.importorskip("sc2reader").load_replay(source.name, load_level=2, engine=None)
    assert (ours.map_name, ours.map_hash) == (theirs.map_name, theirs.map_hash)
    assert theirs.date - ours.played_at in (timedelta(0), timedelta(seconds=1))
    for one, other in zip(ours.players, theirs.players, strict=True):
        expected = (other.name, other.toon_handle or None, other.team_id, other.pick_race)
        assert (one.name, one.toon, one.team, one.picked_race) == expected
        assert getattr(other, "mmr", None) in (None, one.mmr)
