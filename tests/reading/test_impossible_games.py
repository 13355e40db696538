"""Files that say what no game can, or that pass a limit. Each is refused with its cause."""

import json
import struct
from dataclasses import replace

import pytest

from sc2harness import model
from sc2harness.errors import DamagedError, NotAReplayError, UnsupportedBuildError
from sc2harness.reading import Source, limits
from tests.support import mpq
from tests.support.script import Script
from tests.support.writers import game_stream, header, json_bytes, json_game, streams, tracker_stream


def short_game():
    script = Script()
    for seat in script.player("Zerg"), script.player("Zerg"):
        seat.select(2, *seat.larvae(2))
        seat.set_group(3, 1)
        seat.hatch(4, "Drone")
    return script.replay(300)


GAME = short_game()
HEADER, STREAMS, BUILD = header(GAME), streams(GAME), GAME.base_build


def refusal(data, error=DamagedError):
    with pytest.raises(error) as caught:
        Source("game", data).load()
    return caught.value.cause


def with_stream(name, content):
    return mpq.archive(HEADER, STREAMS | {f"replay.{name}.events": content})


@pytest.mark.parametrize(
    ("name", "fields", "cause"),
    [
        ("SelectionDelta", {"controlGroupId": 11}, "an impossible selection change"),
        ("SelectionDelta", {"delta": {"addUnitTags": [1]}}, "an impossible selection change"),
        ("ControlGroupUpdate", {"controlGroupIndex": 10}, "an impossible control group update"),
        ("ControlGroupUpdate", {"controlGroupUpdate": 6}, "an impossible control group update"),
    ],
)
def test_a_group_that_no_player_has_or_a_unit_without_a_type(name, fields, cause):
    assert cause in refusal(with_stream("game", game_stream([(1, 0, name, fields)], BUILD)))


def test_days_between_two_events():
    assert "a gap of days" in refusal(with_stream("game", game_stream([(1 << 22, 0, "Cmd", {})], BUILD)))


def test_a_stream_that_ends_in_a_part_of_an_event_that_is_skipped():
    assert "in the middle" in refusal(
        with_stream("game", game_stream([(1, 0, "CameraSave", {})], BUILD)[:-1])
    )


@pytest.mark.parametrize("items", [[0, 5], [0, 5, -5]])
def test_positions_that_are_not_three_whole_numbers_each(items):
    stream = tracker_stream([(1, None, "UnitPositions", {"items": items})], BUILD)
    assert "not three whole numbers" in refusal(with_stream("tracker", stream))


def test_a_game_that_is_resumed_after_its_end():
    assert "resumed after its end" in refusal(json_bytes(replace(GAME, resumed_at=301)))


def test_a_user_with_two_players():
    players = tuple(replace(player, user_ids=(0,)) for player in GAME.players)
    game = json_game(replace(GAME, players=players))
    # Where the tracker announces the seats, a user's second one is taken for that of a resumed game.
    game["trackerEvents"] = [each for each in game["trackerEvents"] if each["evtTypeName"] != "PlayerSetup"]
    assert "seated twice" in refusal(json.dumps(game).encode())


def test_more_players_than_the_limit():
    numbers = range(1, limits.MAX_SEATS + 2)
    setups = [(0, None, "PlayerSetup", {"playerId": number, "type": 2}) for number in numbers]
    assert "over 32 players" in refusal(with_stream("tracker", tracker_stream(setups, BUILD)))
    players = tuple(model.Player(number, (), "Zerg", is_computer=True) for number in numbers)
    assert "over 32 players" in refusal(json_bytes(replace(GAME, players=players)))


def test_a_patch_from_before_the_oldest_schema():
    old = header(replace(GAME, base_build=23260, version="1.5.3"))
    assert "patch 1.5.3 is too old" in refusal(mpq.archive(old, STREAMS), UnsupportedBuildError)


def test_an_archive_that_claims_more_members_than_the_limit():
    data = bytearray(mpq.archive(HEADER, STREAMS))
    struct.pack_into("<I", data, data.index(b"MPQ\x1a") + 24, limits.MAX_ARCHIVE_MEMBERS + 1)
    assert "over 4096 members" in refusal(bytes(data))


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("Cmd", {"cmdFlags": ["Novel"]}, "a command flag of unknown name 'Novel'"),
        ("ControlGroupUpdate", {"mask": {"Mask": {"Count": 9, "Data": "0x01"}}}, "9 bits with 1 bytes"),
        ("ControlGroupUpdate", {"mask": {"Mask": {"Count": 2, "Data": "0x04"}}}, "bits beyond its length"),
    ],
)
def test_json_whose_flags_or_masks_would_be_misread(name, change, cause):
    game = json_game(GAME)
    next(event for event in game["gameEvents"] if event["evtTypeName"] == name).update(change)
    assert cause in refusal(json.dumps(game).encode())


def test_an_export_is_no_game():
    assert "this is an export" in refusal(b'{"type":"setup"}', NotAReplayError)
