"""A file that may hold a game is read, or is listed with the cause. It never vanishes."""

import bz2
import errno
import gzip
import io
import json
import lzma
import os
import tarfile
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sc2harness import load
from sc2harness.errors import ConfigError, TooLargeError, UnreadableError
from sc2harness.reading import find_games, limits
from sc2harness.reading.finding import Search
from sc2harness.reading.json_lists import listed_games
from tests.reading.test_finding import BINARY, GAME, names, numbered, zipped
from tests.support.writers import json_game

A, B, C = map(numbered, (41, 42, 43))
DOCUMENTS = [json_game(replace(GAME, loops=loops)) for loops in (41, 42)]
LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"a" * 64 + b"\nsize 9\n"


def tarred(members, mode="w"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


def outcomes(*paths):
    """Each game's length, or why it cannot be read."""
    found = []
    for source in find_games(paths):
        try:
            found.append(source.load().loops)
        except UnreadableError as error:
            found.append(error.cause)
    return found


READABLE = {
    "a.SC2Replay.json.gz": (gzip.compress(A), [41]),
    "a.json.bz2": (bz2.compress(A), [41]),
    "a.SC2Replay.xz": (lzma.compress(BINARY), [30]),
    "unpacked-by-the-browser.json.gz": (A, [41]),
    "a.jsonl": (A + b"\n" + B + b"\n", [41, 42]),
    "a.ndjson.gz": (gzip.compress(A + b"\r\n" + B), [41, 42]),
    "a.tar": (tarred({"b.json": B, "a.SC2Replay": BINARY}), [30, 42]),
    "a.tar.gz": (tarred({"a.json": A, "in.zip": zipped({"b.json": B})}, "w:gz"), [41, 42]),
    "a.tgz": (tarred({"a.json.gz": gzip.compress(A)}, "w:gz"), [41]),
    "a.zip": (zipped({"a.tar.xz": tarred({"a.json": A}, "w:xz"), "b.jsonl": B}), [41, 42]),
    "a.SC2Replay.bak": (BINARY, [30]),
    "download": (BINARY, [30]),
    "a.json.txt": (A, [41]),
    "array.SC2Replay.json": (b"[\n%b,\n%b\n]" % (A, B), [41, 42]),
    **{f"indent-{n}.json": (json.dumps(DOCUMENTS, indent=n).encode(), [41, 42]) for n in (None, 0, 4)},
}


@pytest.mark.parametrize("name", READABLE)
def test_every_packing_is_read_in_a_folder_or_by_name(put, name):
    data, loops = READABLE[name]
    assert outcomes(put(f"f/{name}", data)) == outcomes("f") == loops
    assert len(set(names("f"))) == len(loops)


UNREADABLE = {
    "empty.json": (b"", "empty"),
    "pointer.json": (LFS, "git lfs pull"),
    "pointer.zip": (LFS, "git lfs pull"),
    "pointer.tar.gz": (LFS, "git lfs pull"),
    "utf16.json": (A.decode().encode("utf-16"), "UTF-16"),
    "utf16-array.json": (json.dumps(DOCUMENTS).encode("utf-16"), "UTF-16"),
    "cut.json": (A[:9], "cut short"),
    "not-found.json": (b"<html>404</html>", "neither"),
    "lines.json": (A + b"\n" + B, ".jsonl"),
    "cut.json.gz": (gzip.compress(A)[:-20], "cut short"),
    "a.7z": (b"7z\xbc\xaf\x27\x1c" + bytes(40), "7z x"),
    "a.rar": (b"Rar!\x1a\x07\x01\x00" + bytes(40), "unrar x"),
    "a.json.zst": (b"\x28\xb5\x2f\xfd" + bytes(40), "zstd -d"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_what_may_hold_a_game_is_listed_with_the_cause(put, name):
    data, cause = UNREADABLE[name]
    put(f"f/{name}", data)
    for path in ("f", put("in.zip", zipped({name: data}))):
        (found,) = outcomes(path)
        assert cause in found


def test_deflate64_says_how_to_pack_again(put):
    data = bytearray(zipped({"a.SC2Replay": BINARY}))
    data[data.rindex(b"PK\1\2") + 10] = 9
    (cause,) = outcomes(put("windows.zip", data))
    assert "Deflate64" in cause
    assert "python -m zipfile -c games.zip FOLDER" in cause
    put("FOLDER/a.SC2Replay", BINARY)
    zipfile.main(["-c", "games.zip", "FOLDER"])
    assert outcomes("games.zip") == [30]


@pytest.mark.skipif(os.name == "nt", reason="a link needs a privilege there")
@pytest.mark.parametrize("name", ["a.SC2Replay", "season 2"])
def test_a_dangling_link(put, name):
    put("f/b.SC2Replay", BINARY)
    Path("f", name).symlink_to("gone")
    assert sorted(map(str, outcomes("f"))) == ["30", *outcomes(f"f/{name}")]
    assert "link to" in outcomes(f"f/{name}")[0]


def test_files_without_a_game_are_counted(put):
    beside = {
        "main.log": A,
        "notes.txt.gz": gzip.compress(b"notes"),
        "summary.json": b'{"Summary": {}}',
        "windows.json": '{"Summary": {}}'.encode("utf-16"),
    }
    for name, data in beside.items():
        put(f"f/{name}", data)
    put("f/pack.zip", zipped({"a.json": A, "maps/": b"", **beside}))
    search = Search(["f"])
    assert len(search.games) == 1
    assert sorted(Path(name).name for name in search.passed_over) == sorted([*beside] * 2)


@pytest.mark.parametrize("cut", [-512, 0, 100])
def test_a_tar_that_is_cut_near_a_header_says_so(put, cut):
    data = tarred({"a.SC2Replay": BINARY, "b.SC2Replay": BINARY})
    *_, last = outcomes(put("a.tar", data[: data.index(b"b.SC2Replay") + cut]))
    assert "games may be missing" in last


@pytest.mark.parametrize("damaged", [B[:500], B[:-1], B.replace(b":", b";", 9)])
@pytest.mark.parametrize("layout", [b"[%b,%b,%b]", b"[\n%b,\n%b,\n%b\n]", b"%b\n%b\n%b\n"])
def test_a_damaged_game_in_a_list_spoils_only_itself(put, layout, damaged):
    first, second, third = outcomes(put("all.jsonl", layout % (A, damaged, C)))
    assert (first, "corrupt" in second, third) == (41, True, 43)


_VALUES = st.recursive(
    st.text('"\\{}[],\né', max_size=5) | st.floats(allow_nan=False, allow_infinity=False) | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("header"), inner),
)


@given(st.lists(st.tuples(st.integers(4040, 4096), _VALUES), max_size=3), st.sampled_from([None, 0, 2]))
def test_any_array_is_split_into_its_items(items, indent):
    """The padding puts the end of the first read anywhere in the value."""
    games = [{"header": " " * padding, "value": value} for padding, value in items]
    data = json.dumps(games, indent=indent).encode()
    spans = [span for _, span in listed_games("all.json", io.BytesIO(data))]
    assert [json.loads(data[span.offset : span.offset + span.size]) for span in spans] == games


@pytest.mark.parametrize("name", ["a.json.gz", "a.jsonl.gz"])
def test_a_compressed_bomb_is_refused(put, monkeypatch, name):
    for module in ("limits", "source"):
        monkeypatch.setattr(f"sc2harness.reading.{module}.MAX_GAME_BYTES", limits.MEGABYTE)
    with pytest.raises(TooLargeError):
        load(put(name, gzip.compress(A + b" " * 4 * limits.MEGABYTE)))


def test_a_full_temporary_folder_is_named_as_the_cause(put, monkeypatch):
    class Full(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", Full)
    (cause,) = outcomes(put("a.zip", zipped({"in.zip": zipped({"a.json": A})})))
    assert cause.startswith("the temporary folder")
    assert "TMPDIR" in cause


def test_a_pattern_that_the_shell_left_alone(put):
    for name in ("[GSL] 1/b.SC2Replay", "[GSL] 1/a.SC2Replay", "[GSL] 1/notes.txt"):
        put(name, BINARY if "Replay" in name else b"notes")
    wanted = ["[GSL] 1/a.SC2Replay", "[GSL] 1/b.SC2Replay"]
    assert names("[GSL] 1/*.SC2Replay") == names("[GSL] ?/*") == names("**/*.SC2Replay") == wanted
    with pytest.raises(ConfigError, match="no such file"):
        find_games(["*.zip"])
