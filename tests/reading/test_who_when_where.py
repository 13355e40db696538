"""Names, accounts, ratings, dates and speeds, from both formats and without events."""

import io
import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from sc2harness import load
from sc2harness.errors import DamagedError, NotAReplayError
from sc2harness.reading import Source, find_games
from tests.support import mpq
from tests.support.corpus import public
from tests.support.script import Script
from tests.support.writers import header, json_bytes, json_game, replay_bytes, streams

WHEN = datetime(2020, 7, 1, 23, 30, 5, tzinfo=UTC)


def rated_game():
    script = Script()
    script.player("Zerg", toon="2-S2-1-123456", mmr=4200, team=2, picked_race="Random").camera(1, 5, 5)
    script.player("Terran", user_ids=(), team=1, picked_race="Terran")
    return replace(script.replay(960), played_at=WHEN, speed="Normal", region="eu")


GAME = rated_game()


@pytest.mark.parametrize("read", [Source.load, Source.outline])
@pytest.mark.parametrize("write", [replay_bytes, json_bytes])
def test_both_formats_with_and_without_events(write, read):
    replay = read(Source("game", write(GAME)))
    assert (replay.played_at, replay.region, replay.speed, replay.seconds) == (WHEN, "eu", "Normal", 60)
    teams = (2, 1) if write is replay_bytes else (None, None)
    assert replay.players == tuple(replace(p, team=team) for p, team in zip(GAME.players, teams, strict=True))


@pytest.mark.parametrize(
    ("details", "expected"),
    [
        ({"timeUTC": "2020-07-02T01:30:05.9903483+02:00"}, WHEN),
        ({"timeUTC": "2020-07-01T21:30:05Z", "timeLocalOffset": 2 * 3600 * 10**9}, WHEN),
        ({"timeUTC": "0001-01-01T00:00:00Z"}, None),
        ({"timeUTC": "0001-01-01T00:00:00+01:00"}, None),
        ({}, None),
    ],
)
def test_times_as_the_extractor_writes_them(details, expected):
    assert load(json.dumps(json_game(GAME) | {"details": details}).encode()).played_at == expected


def test_an_outline_reads_no_events():
    broken = streams(GAME) | {"replay.game.events": b"\xff" * 9, "replay.tracker.events": b"\xff" * 9}
    source = Source("game", mpq.archive(header(GAME), broken))
    assert source.outline().players == GAME.players
    with pytest.raises(DamagedError):
        source.load()


def test_load_takes_bytes_and_open_files(tmp_path):
    content, path = replay_bytes(GAME), tmp_path / "a.SC2Replay"
    path.write_bytes(content)
    with path.open("rb") as file:
        assert load(file) == load(path)
    for given in (content, bytearray(content), io.BytesIO(content)):
        assert load(given).game_events == GAME.game_events
    with pytest.raises(NotAReplayError, match=r"^<bytes>: this is neither .{0,80}$"):
        load(b"x" * 10_000)
    with path.open(encoding="utf-8") as text, pytest.raises(TypeError, match='a file opened with "rb"'):
        load(text)
    with pytest.raises(TypeError, match=r"load takes a path.*not list"):
        load([path])


@pytest.mark.parametrize(
    ("name", "game", "players"),
    [
        (
            "anonymised-korean",
            "2017-12-19 19:37:28 kr LotV",
            [(None, 3825, 1, "Terran"), (None, 3432, 2, "Protoss")],
        ),
        (
            "local-api-game",
            "2017-11-23 05:04:18 None LotV",
            [(None, None, 1, "Random"), (None, None, 2, "Random")],
        ),
        ("archon-mode", "2021-08-08 13:21:08 eu LotV", [("2", 2800, 1, "Zerg"), ("2", 2373, 2, "Terran")]),
        ("team-2v2", "2023-08-29 09:55:01 us LotV", [("1", 2787, 1, "Protoss"), ("1", None, 1, "Terran")]),
        (
            "russian-client-80188",
            "2020-07-05 16:17:51 eu LotV",
            [("2", 6309, 1, "Terran"), ("2", 6122, 2, "Terran")],
        ),
    ],
)
def test_real_games(name, game, players):
    (source,) = find_games([public(f"odd/{name}.SC2Replay")])
    replay = source.outline()
    assert f"{replay.played_at:%Y-%m-%d %H:%M:%S} {replay.region} {replay.expansion}" == game
    assert [(p.toon and p.toon[0], p.mmr, p.team, p.picked_race) for p in replay.players[:2]] == players


def test_the_picked_race_where_no_schema_fits_the_lobby():
    (source,) = find_games([public("patches/38215-476bfa90.SC2Replay")])
    assert [player.picked_race for player in source.outline().players] == ["Random", "Protoss"]
