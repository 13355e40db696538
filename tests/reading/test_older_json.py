"""SC2EGSet JSON as older extractors, and older patches, have it."""

import json
from dataclasses import replace

import pytest

from sc2harness import load
from sc2harness.errors import DamagedError
from sc2harness.reading import Source
from tests.support.corpus import public
from tests.support.samples import sample
from tests.support.writers import json_game

GAME = sample("Zerg", "Terran")


def source(document):
    return Source("game", json.dumps(document).encode())


def seating(document):
    return [(player.player_id, player.user_ids, player.race) for player in source(document).load().players]


def without_setups(document, player_ids=(1, 2)):
    events = document["trackerEvents"]
    kept = [e for e in events if e["evtTypeName"] != "PlayerSetup" or e["playerId"] not in player_ids]
    return document | {"trackerEvents": kept}


def test_without_metadata_the_users_options_give_the_base_build():
    document = json_game(GAME) | {"metadata": {"baseBuild": ""}}
    document["header"]["version"] = "4.10.0.75700"
    assert source(document).load().base_build == 75700
    document["gameEvents"][0]["baseBuildNum"] = 75689
    assert source(document).load().base_build == source(document).outline().base_build == 75689


def unnumbered(game):
    document = json_game(game)
    entries = zip(("&lt;ROOT&gt;Ann", "[EG]Bo"), ("Victory", "Defeat"), game.players, strict=True)
    document["ToonPlayerDescMap"] = {
        f"1-S2-1-{9 - player.player_id}": {"nickname": name, "result": result, "race": player.race[:4]}
        | {"playerID": 0, "userID": 0, "APM": 0.0}
        for name, result, player in reversed(list(entries))
    }
    return document


def test_entries_without_a_player_id_are_told_by_their_race():
    players = source(unnumbered(GAME)).load().players
    assert [(p.user_ids, p.name, p.result, p.apm, p.toon) for p in players] == [
        (GAME.players[0].user_ids, "Ann", "win", None, "1-S2-1-8"),
        (GAME.players[1].user_ids, "Bo", "loss", None, "1-S2-1-7"),
    ]


def test_in_a_mirror_no_name_is_guessed():
    players = source(unnumbered(sample("Zerg", "Zerg"))).load().players
    assert [(player.name, player.result, player.race) for player in players] == [("", None, "Zerg")] * 2


@pytest.mark.parametrize("described", [{}, None])
def test_players_that_nothing_announces_are_found_by_what_their_users_select(described):
    swapped = replace(GAME, game_events=[replace(e, user_id=5 - e.user_id) for e in GAME.game_events])
    document = without_setups(json_game(swapped)) | {"ToonPlayerDescMap": described}
    first, second = (5 - player.user_ids[0] for player in GAME.players)
    assert seating(document) == [(1, (first,), "Zerg"), (2, (second,), "Terran")]


def test_a_seat_that_the_tracker_lacks_comes_from_the_descriptions():
    silent = json_game(replace(GAME, game_events=[]))
    whole = seating(silent)
    assert seating(without_setups(silent, [2])) == whole
    next(e for e in silent["trackerEvents"] if e.get("slotId") == 1)["userId"] = None
    assert seating(silent) == whole


@pytest.mark.parametrize(("stream", "name"), [("gameEvents", "Cmd"), ("trackerEvents", "UnitDone")])
def test_an_event_of_unknown_name_is_not_dropped(stream, name):
    document = json_game(GAME)
    event = next(event for event in document[stream] if event["evtTypeName"] == name)
    event["evtTypeName"] = f"S{name}Event"
    with pytest.raises(DamagedError, match=f"{stream}: no build has events named 'S{name}Event'"):
        source(document).load()


def test_whole_numbers_with_a_point():
    document = json_game(GAME)
    assert source(json.loads(json.dumps(document), parse_int=float)).load() == source(document).load()


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["odd/observers", "odd/team-2v2"])
def test_real_players_are_found_by_what_their_users_select(name):
    game = load(public(f"{name}.SC2Replay"))
    document = without_setups(json_game(game), range(16)) | {"ToonPlayerDescMap": {}}
    assert source(document).load().player_ids == game.player_ids
