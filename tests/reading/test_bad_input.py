"""Bad input gives a result or one of our errors, and nothing else."""

import bz2
import codecs
import json
import zlib
from dataclasses import replace
from random import Random
from typing import get_args, get_type_hints

import msgspec
import pytest

from sc2harness import model
from sc2harness.errors import DamagedError, NotAReplayError, TooLargeError, UnreadableError
from sc2harness.reading import Source, limits
from tests.support import mpq
from tests.support.memory import memory_below
from tests.support.script import Script
from tests.support.writers import header, json_bytes, json_game, replay_bytes, streams


def short_game():
    script = Script()
    zerg = script.player("Zerg")
    zerg.select(2, *zerg.larvae(2))
    zerg.set_group(3, 1)
    zerg.hatch(4, "Drone")
    zerg.right_click(8, zerg.geysers[0])
    zerg.camera(9, 40, 90)
    zerg.recall(290, 1)
    return script.replay(300)


GAME = short_game()
HEADER, STREAMS, BINARY, JSON = header(GAME), streams(GAME), replay_bytes(GAME), json_bytes(GAME)
HINTS = {kind: get_type_hints(kind) for kind in get_args(model.TrackerEvent)}


def load(data):
    return Source("game", data).load()


def with_stream(name, content):
    return mpq.archive(HEADER, STREAMS | {name: content})


def assert_result_or_our_error(data):
    try:
        replay = load(data)
    except UnreadableError as error:
        assert error.file == "game"
        assert error.cause
        return
    assert replay.loops <= limits.MAX_LOOPS
    for event in replay.tracker_events or ():
        assert all(
            type(getattr(event, name)) in (get_args(hint) or [hint])
            for name, hint in HINTS[type(event)].items()
        )
    assert msgspec.convert(msgspec.to_builtins(replay.players), tuple[model.Player, ...]) == replay.players


def mutations(data, count):
    for random in map(Random, range(count)):
        changed = bytearray(data)
        for _ in range(random.randint(1, 3)):
            at = random.randrange(len(changed) + 1)
            new = random.choice([b"", random.randbytes(1), bytes([random.randrange(10)]), b"\xff" * 4])
            changed[at : at + random.choice([0, 1, 1, 1, 4])] = new
        yield bytes(changed)


def test_a_mutated_file():
    archives = (mpq.archive(changed, STREAMS) for changed in mutations(HEADER, 67))
    for data in (*mutations(BINARY, 67), *mutations(JSON, 67), *archives):
        assert_result_or_our_error(data)


@pytest.mark.parametrize("name", STREAMS)
def test_a_mutated_stream_in_a_sound_archive(name):
    for content in mutations(STREAMS[name], 50):
        assert_result_or_our_error(with_stream(name, content))


def test_json_with_a_value_of_another_type():
    for random in map(Random, range(150)):
        parent = node = document = json.loads(JSON)
        while isinstance(node, dict | list) and node and (node is document or random.random() < 0.9):
            parent, key = node, random.choice(list(node) if isinstance(node, dict) else range(len(node)))
            node = parent[key]
        parent[key] = random.choice([None, -1, 2**70, 1.5, "x", [], {}, True, [[1]]])
        assert_result_or_our_error(json.dumps(document).encode())


@pytest.mark.parametrize("data", [BINARY, JSON.strip()], ids=["binary", "json"])
def test_a_file_cut_anywhere_is_refused(data):
    for size in [*range(24), *range(24, len(data), 37), len(data) - 1]:
        with pytest.raises(UnreadableError):
            load(data[:size])


@pytest.mark.parametrize("name", ["replay.game.events", "replay.tracker.events", "replay.details"])
def test_a_stream_that_breaks_midway_is_no_short_game(name):
    with pytest.raises(DamagedError, match="in the middle") as caught:
        load(with_stream(name, STREAMS[name][:-1]))
    assert (caught.value.file, caught.value.stream) == ("game", name)
    assert caught.value.offset > 0


def test_a_stream_shorter_than_the_archive_says():
    with pytest.raises(DamagedError, match=r"replay\.tracker\.events: .*cut short"):
        load(mpq.archive(HEADER, STREAMS, sizes={"replay.tracker.events": 9000}))


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda packed: packed[:-20], id="cut in the data"),
        pytest.param(lambda packed: packed[:-2], id="cut in the last checksum"),
        pytest.param(lambda packed: packed[:10] + bytes(4) + packed[14:], id="a wrong checksum"),
        pytest.param(lambda packed: packed[:-4] + bytes(4), id="a wrong last checksum"),
        pytest.param(lambda packed: b"\x1b" + packed[1:], id="no bzip2, but a terminal's escape"),
        pytest.param(lambda packed: b"\xff" + packed[1:], id="no bzip2, and no text"),
    ],
)
def test_a_stream_whose_compressed_data_is_damaged(damage):
    data = mpq.archive(HEADER, STREAMS, pack=lambda content: b"\x10" + damage(bz2.compress(content)))
    with pytest.raises(DamagedError) as caught:
        load(data)
    assert caught.value.cause == "the compressed data is cut short or corrupt"


def test_zlib_is_the_only_other_compression():
    assert load(mpq.archive(HEADER, STREAMS, pack=lambda data: b"\x02" + zlib.compress(data))) == load(BINARY)
    with pytest.raises(DamagedError, match="unknown method"):
        load(mpq.archive(HEADER, STREAMS, pack=lambda data: b"\x12" + zlib.compress(data)))


def test_a_tracker_that_the_index_has_lost_is_not_just_absent():
    members = {name: data for name, data in STREAMS.items() if "tracker" not in name}
    assert load(mpq.archive(HEADER, members)).tracker_events is None
    with pytest.raises(DamagedError, match="lost this stream"):
        load(mpq.archive(HEADER, members, listed=STREAMS))


@pytest.mark.parametrize("wrong", [b"\x09\x02", b"\x04\x00", b"\x06\x01", b"\x00\x00"])
def test_a_tracker_value_of_the_wrong_type(wrong):
    data = STREAMS["replay.tracker.events"].replace(b"\x02\x10Hatchery", wrong)
    with pytest.raises(DamagedError, match="wrong type"):
        load(with_stream("replay.tracker.events", data))


@pytest.mark.parametrize("flag", ["gameEventsErr", "trackerEvtsErr"])
def test_json_that_its_extractor_marked_as_broken(flag):
    with pytest.raises(DamagedError, match="marked this stream as broken"):
        load(json.dumps(json_game(GAME) | {flag: True}).encode())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html>", "neither a StarCraft II replay"),
        (b"MPQ\x1a" + bytes(99), "a map"),
        (b'{"Summary": {}}', "not an SC2EGSet game"),
        (codecs.BOM_UTF16_LE + JSON.decode().encode("utf-16-le"), "UTF-8"),
        (mpq.archive(HEADER.replace(b"StarCraft II", b"Heroes of th"), STREAMS), "not a StarCraft II replay"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_foreign_files(data, cause):
    with pytest.raises(NotAReplayError, match=cause):
        load(data)


@pytest.mark.parametrize("write", [replay_bytes, json_bytes])
def test_loops_past_the_limit_or_before_the_last_event(write):
    assert load(write(replace(GAME, loops=limits.MAX_LOOPS))).loops == limits.MAX_LOOPS
    with pytest.raises(TooLargeError, match="loops"):
        load(write(replace(GAME, loops=limits.MAX_LOOPS + 1)))
    with pytest.raises(DamagedError, match="ends at loop 100, but there is an event at loop 290"):
        load(write(replace(GAME, loops=100)))


def test_json_events_out_of_order():
    game = json_game(GAME)
    game["gameEvents"].reverse()
    with pytest.raises(DamagedError, match="order of time"):
        load(json.dumps(game).encode())


def test_a_member_past_the_limit():
    name = "replay.game.events"
    with pytest.raises(TooLargeError, match="times the size of the file"):
        load(mpq.archive(HEADER, STREAMS, sizes={name: limits.LARGE_STREAM_BYTES + 1}))
    with pytest.raises(TooLargeError, match="the limit is 64 MB"):
        load(mpq.archive(HEADER, STREAMS, sizes={name: limits.MAX_STREAM_BYTES + 1}))


def test_a_member_past_its_own_claim_is_not_unpacked_whole():
    name, size = "replay.game.events", 2 * limits.MEGABYTE
    data = mpq.archive(HEADER, STREAMS | {name: bytes(size)}, sizes={name: 1000})
    load(BINARY)  # The first load also compiles the decoders.
    with memory_below(size), pytest.raises(DamagedError, match="longer than it claims"):
        load(data)


def test_deep_nesting():
    with pytest.raises(TooLargeError, match="nested"):
        load(b'{"x":' + b"[" * 200_000)
    with pytest.raises(DamagedError, match="nested"):
        load(with_stream("replay.details", b"\x00\x02" * 5000))
