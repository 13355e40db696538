"""`sc2harness fetch`, against a server on loopback."""

import functools
import hashlib
import socket
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files

import pytest
from typer.testing import CliRunner

from sc2harness.cli import app
from sc2harness.dataset import fetch
from sc2harness.errors import ConfigError
from tests.support.corpus import REPLAYS

CONTENT = {"pro/a.SC2Replay": b"first", "odd/b.SC2Replay": b"second"}


@pytest.fixture
def run(tmp_path, monkeypatch):
    listed = [
        fetch.PublicReplay(name, hashlib.sha256(data).hexdigest(), name) for name, data in CONTENT.items()
    ]
    monkeypatch.setattr(fetch, "manifest", lambda patterns: listed)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.chdir(tmp_path)
    for name, data in CONTENT.items():
        (tmp_path / "origin" / name).parent.mkdir(parents=True)
        (tmp_path / "origin" / name).write_bytes(data)
    return lambda *arguments: CliRunner().invoke(app, ["fetch", *arguments])


@pytest.fixture(params=["--mirror", "--from"])
def origin(request, tmp_path):
    if request.param == "--from":
        yield "--from", "origin"
        return
    quiet = type("Quiet", (SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(quiet, directory=tmp_path / "origin")
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield "--mirror", f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def held(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.glob("*/*")}


def test_it_fetches_what_is_missing_or_changed(run, origin, tmp_path):
    assert run(*origin).stdout == "replays: 2 fetched, 0 already there, 0 failed\n"
    (tmp_path / "replays/pro/a.SC2Replay").write_bytes(b"changed")
    result = run(*origin)
    assert (result.exit_code, result.stdout) == (0, "replays: 1 fetched, 1 already there, 0 failed\n")
    assert held(tmp_path / "replays") == CONTENT


@pytest.mark.parametrize(("content", "cause"), [(b"forged", "SHA-256"), (None, "")])
def test_a_wrong_or_absent_file_is_not_kept_and_the_rest_go_on(run, origin, tmp_path, content, cause):
    path = tmp_path / "origin/pro/a.SC2Replay"
    path.write_bytes(content) if content else path.unlink()
    result = run(*origin, "--to", "there")
    assert result.exit_code == 1
    assert "pro/a.SC2Replay: " in result.stderr
    assert cause in result.stderr
    assert held(tmp_path / "there") == {"odd/b.SC2Replay": b"second"}


def test_a_host_that_does_not_answer_ends_the_run(run):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = run("--mirror", f"http://127.0.0.1:{unused.getsockname()[1]}")
    assert result.exit_code == 2
    assert result.stderr.count("cannot download") == 1


def test_the_package_carries_the_manifest():
    packaged = files("sc2harness").joinpath("public_replays.csv").read_bytes()
    assert packaged == (REPLAYS / "MANIFEST.csv").read_bytes()


def test_addresses_are_pinned_and_quoted():
    (replay,) = fetch.manifest(["odd/archon*"])
    assert replay.address == (
        "manuelseeger/sc2-ai-coach/aee94a2ca357025d202d89bb1afbc4e1a0d7fbdb/"
        "tests/testdata/replays/Romanticide%20LE%20%28164%29%20Archon%20Mode.SC2Replay"
    )


def test_patterns():
    assert [len(fetch.manifest(patterns)) for patterns in ([], ["aiarena"], ["odd/", "sc2egset"])] == [
        380,
        21,
        26,
    ]
    with pytest.raises(ConfigError, match="nothing-like-it"):
        fetch.manifest(["pro", "nothing-like-it"])
