"""`sc2harness fetch`, against a server on loopback."""

import functools
import hashlib
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from sc2harness.cli import app
from sc2harness.dataset import fetch
from sc2harness.errors import ConfigError

CONTENT = {"pro/a.SC2Replay": b"first", "odd/b.SC2Replay": b"second"}


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(fetch, "time", SimpleNamespace(sleep=waited.append))
    return waited


@pytest.fixture
def run(tmp_path, monkeypatch, waits):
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


def test_addresses_are_pinned_and_quoted():
    (replay,) = fetch.manifest(["odd/archon*"])
    assert replay.address == (
        "manuelseeger/sc2-ai-coach/aee94a2ca357025d202d89bb1afbc4e1a0d7fbdb/"
        "tests/testdata/replays/Romanticide%20LE%20%28164%29%20Archon%20Mode.SC2Replay"
    )


def test_patterns():
    assert [len(fetch.manifest(patterns)) for patterns in ([], ["aiarena"], ["odd/", "sc2egset"])] == [
        436,
        21,
        37,
    ]
    with pytest.raises(ConfigError, match="nothing-like-it"):
        fetch.manifest(["pro", "nothing-like-it"])


@pytest.fixture
def troubled():
    """A host that first gives each of `faults`, a status with its headers, and then the files."""
    faults = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            content = CONTENT[self.path[1:]]
            status, headers = faults.pop(0) if faults else (200, {})
            self.send_response_only(status)
            for name, value in ({"Content-Length": len(content)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield faults, ("--mirror", f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


CUT = (200, {"Content-Length": 99})


def test_passing_faults_are_tried_again_after_the_wait_that_the_host_asks(run, troubled, waits, tmp_path):
    faults, mirror = troubled
    faults += [(503, {}), (429, {"Retry-After": "7"}), CUT]
    assert (run(*mirror).exit_code, waits) == (0, [0.5, 7, 2])
    assert held(tmp_path / "replays") == CONTENT


def test_a_download_that_keeps_breaking_off_leaves_nothing(run, troubled, tmp_path):
    faults, mirror = troubled
    faults += [CUT] * 4
    assert run(*mirror).exit_code == 1
    assert held(tmp_path / "replays") == {"odd/b.SC2Replay": b"second"}


def test_a_long_wait_ends_the_run(run, troubled, waits):
    faults, mirror = troubled
    faults.append((403, {"Retry-After": "3600"}))
    result = run(*mirror)
    assert (result.exit_code, waits, "wait 3600 s" in result.stderr) == (2, [], True)


@pytest.mark.skipif(os.name == "nt", reason="files have no modes there")
def test_a_replay_gets_the_mode_of_any_new_file(run, origin, tmp_path):
    run(*origin)
    fetched, plain = (tmp_path / folder / "pro/a.SC2Replay" for folder in ("replays", "origin"))
    assert fetched.stat().st_mode == plain.stat().st_mode
