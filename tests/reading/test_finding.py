import io
import multiprocessing
import os
import pickle
import random
import zipfile
from dataclasses import replace

import pytest

from sc2harness import load
from sc2harness.errors import ConfigError, DamagedError, NotAReplayError, TooLargeError, UnreadableError
from sc2harness.reading import find_games, limits, packing
from tests.support.memory import memory_below
from tests.support.script import Script
from tests.support.writers import json_bytes, replay_bytes

_script = Script()
_script.player("Protoss").camera(1, 50, 50)
GAME = _script.replay(30)
BINARY = replay_bytes(GAME)


def numbered(loops):
    return json_bytes(replace(GAME, loops=loops)).strip()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def names(*paths):
    return [source.name.replace("\\", "/") for source in find_games(paths)]


def test_a_folder_in_order_whatever_the_case_and_alphabet(put):
    for name in (
        "f/b/한국 결승.sc2replay",
        "f/a.SC2REPLAY",
        "f/._a.SC2Replay",
        "f/notes.txt",
        "f/c.SC2Replay/d.SC2Replay",
    ):
        put(name, BINARY)
    put("f/game.JSON", json_bytes(GAME))
    put("f/summary.json", b'{"Summary": {}}')
    assert names("f") == [
        "f/a.SC2REPLAY",
        "f/b/한국 결승.sc2replay",
        "f/c.SC2Replay/d.SC2Replay",
        "f/game.JSON",
    ]
    assert all(source.load().players == GAME.players for source in find_games(["f"]))


def test_a_file_is_listed_once_under_the_name_given(put):
    put("f/a.SC2Replay", BINARY)
    assert names("./f/a.SC2Replay", "f", "f") == ["./f/a.SC2Replay"]


def test_a_named_file_is_told_by_its_content(put):
    assert load(put("download.bin", BINARY)).loops == 30
    assert load(put("download", zipped({"a.SC2Replay": BINARY}))).file == "download/a.SC2Replay"


@pytest.mark.parametrize("path", ["absent", ""])
def test_a_missing_path(put, path):
    with pytest.raises(ConfigError, match="no such file"):
        find_games([path])
    with pytest.raises(NotAReplayError, match="no such file"):
        load(path)


def test_load_takes_one_game_only(put):
    with pytest.raises(NotAReplayError, match="holds 2"):
        load(put("two.zip", zipped({"a.SC2Replay": BINARY, "b.SC2Replay": BINARY})))


def pack(games):
    beside = {
        "X_main_log.log": "{}",
        "X_summary.json": '{"Summary":{}}',
        "X_processed_mapping.json": '{"a":"b"}',
    }
    return zipped({"X_data.zip": zipped(games), "__MACOSX/._X_data.zip": "junk", **beside}, zipfile.ZIP_BZIP2)


def test_all_four_layouts_of_sc2egset(put):
    games = {f"{loops}.SC2Replay.json": numbered(loops) for loops in (41, 42)}
    put("pack/X.zip", pack(games))
    put("package/package_0.zip", zipped(games))
    put("array/all.json", b"[\n" + b",\n".join(games.values()) + b"\n]\n")
    zipfile.ZipFile("pack/X.zip").extractall("unpacked")
    for folder in ("pack", "unpacked", "package", "array"):
        assert [source.load().loops for source in find_games([folder])] == [41, 42]
    assert names("pack", "array") == [
        *(f"pack/X.zip/X_data.zip/{name}" for name in games),
        *("array/all.json:2", "array/all.json:3"),
    ]


def test_an_inner_zip_is_unpacked_once_for_all_its_games(put, monkeypatch):
    unpacked = []
    pieces = packing.ZipMember.pieces
    monkeypatch.setattr(packing.ZipMember, "pieces", lambda *args: unpacked.append(args[0]) or pieces(*args))
    sources = find_games([put("X.zip", pack({f"{n}.SC2Replay.json": numbered(n) for n in range(40, 60)}))])
    unpacked.clear()
    assert [source.load().loops for source in reversed(sources)] == list(range(59, 39, -1))
    assert len(unpacked) == 20


def test_a_pack_that_is_rewritten_is_read_anew(put):
    for loops in (41, 42):
        assert load(put("X.zip", pack({"a.SC2Replay.json": numbered(loops)}))).loops == loops


def test_a_source_is_small_and_a_detached_one_needs_no_disk(put, tmp_path):
    good, bad = find_games([put("X.zip", pack({"a.SC2Replay": BINARY})), put("bad.zip", b"PK")])
    assert len(pickle.dumps(good)) < 1000
    good, bad = pickle.loads(pickle.dumps([good.detached(), bad.detached()]))
    (tmp_path / "X.zip").unlink()
    assert good.read_bytes() == BINARY
    with pytest.raises(DamagedError, match=r"bad\.zip: the zip is cut short"):
        bad.load()


def test_two_members_of_one_name_get_different_names(put):
    data = zipped({"a.SC2Replay": BINARY, "b.SC2Replay": BINARY}).replace(b"b.SC2", b"a.SC2")
    assert names(put("x.zip", data)) == ["x.zip/a.SC2Replay", "x.zip/(2)/a.SC2Replay"]


@pytest.mark.parametrize(
    "layout", [b"[%b,\n%b]", b"\xef\xbb\xbf[\r\n  %b,\r\n\r\n  %b\r\n]\r\n\r\n", b"[\n%b\n,%b\n]"]
)
@pytest.mark.parametrize("inside_zip", [False, True])
def test_an_array_however_it_is_spaced(put, layout, inside_zip):
    data = layout % (numbered(41), numbered(42))
    path = put("all.zip", zipped({"all.json": data})) if inside_zip else put("all.json", data)
    assert [source.load().loops for source in find_games([path])] == [41, 42]


def test_an_array_that_is_cut_between_games_says_so(put):
    whole, cut = find_games([put("all.json", b"[\n" + numbered(41) + b",\n")])
    assert whole.load().loops == 41
    with pytest.raises(DamagedError, match="games may be missing"):
        cut.load()


def test_one_bad_member_spoils_only_itself(put):
    data = zipped({"a.SC2Replay": BINARY, "b.SC2Replay": b"x" * 99, "c.zip": b""}, zipfile.ZIP_STORED)
    good, flipped, empty = find_games([put("x.zip", data.replace(b"xxx", b"xyx", 1))])
    assert good.load().loops == 30
    with pytest.raises(DamagedError, match="checksum"):
        flipped.load()
    with pytest.raises(DamagedError, match="cut short"):
        empty.load()


def test_zips_that_cannot_be_read_name_the_cause(put):
    locked = bytearray(zipped({"a.SC2Replay": BINARY}))
    locked[locked.rindex(b"PK\1\2") + 8] |= 1
    with pytest.raises(UnreadableError, match="password"):
        load(put("locked.zip", locked))
    with pytest.raises(UnreadableError, match="compression other than"):
        load(put("lzma.zip", zipped({"a.SC2Replay": BINARY}, zipfile.ZIP_LZMA)))


def test_the_limit_on_nesting(put):
    data = zipped({"a.SC2Replay": BINARY})
    for _ in range(limits.MAX_ZIP_DEPTH - 1):
        data = zipped({"in.zip": data})
    assert load(put("deep.zip", data)).loops == 30
    with pytest.raises(TooLargeError, match="nested"):
        load(put("deeper.zip", zipped({"in.zip": data})))


def claiming(data, size):
    at = data.rindex(b"PK\1\2") + 24
    return data[:at] + size.to_bytes(4, "little") + data[at + 4 :]


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
@pytest.mark.parametrize("member", ["a.SC2Replay.json", "a.zip"])
def test_a_bomb_is_refused_in_little_memory(put, method, member):
    data = zipped({member: bytes(4 * limits.MEGABYTE)}, method)
    paths = (
        put("honest.zip", claiming(data, limits.MAX_GAME_BYTES + 1)),
        put("lying.zip", claiming(data, 1000)),
    )
    with memory_below(2 * limits.MEGABYTE):
        with pytest.raises(TooLargeError):
            load(paths[0])
        with pytest.raises(DamagedError, match="longer than it claims"):
            load(paths[1])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_leaves_its_parents_pack_alone(put):
    """The child reads a game while its parent is in the middle of the pack."""
    games = {f"{n}.SC2Replay": random.Random(n).randbytes(9000) for n in range(3)}
    last = find_games([put("X.zip", pack(games))])[-1]
    with packing.opened(last._content.path, last._content.parts[:-1]) as file:
        whole = file.read()
        file.seek(0)
        first = file.read(10)
        child = multiprocessing.get_context("fork").Process(target=last.read_bytes)
        child.start()
        child.join()
        assert (child.exitcode, first + file.read()) == (0, whole)
