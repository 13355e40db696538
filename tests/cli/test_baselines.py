"""A baseline guards the games that it has, and is never lost or idle in silence."""

import errno
import shutil
import tempfile
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

from sc2harness.reading import Source
from tests.cli.test_validate import IDLE, document, games, validate  # noqa: F401
from tests.support.corpus import SCRIPTED

JSON = SCRIPTED / "zerg-terran.SC2Replay.json"


def test_a_game_is_known_again_after_its_line_ends_change():
    validate(JSON, "--save-baseline", "b.json")
    Path("crlf.json").write_bytes(JSON.read_bytes().replace(b"\n", b"\r\n"))
    report = document("crlf.json", *IDLE, "--baseline", "b.json", status=1)
    assert (report["games"][0]["baseline"]["verdict"], report["baseline"]["missing"]) == ("worse", [])


def test_a_baseline_that_has_none_of_the_games_is_no_pass():
    validate(JSON, "--save-baseline", "b.json")
    assert "none of these games" in validate("games", "--baseline", "b.json", status=2).stderr


def test_junit_shows_the_games_that_the_run_lacks():
    validate("games", "--save-baseline", "b.json")
    report = validate("games/a.SC2Replay", "--baseline", "b.json", "--format", "junit").stdout
    (case,) = ElementTree.fromstring(report.encode()).findall(".//testcase[skipped]")
    assert (case.get("name"), "not in this run" in case[0].get("message")) == ("games/b.SC2Replay", True)


def test_a_run_replaces_its_own_baseline_only_if_it_is_no_worse():
    validate("games", *IDLE, "--save-baseline", "b.json", status=1)
    bad = Path("b.json").read_bytes()
    both = ("--baseline", "b.json", "--save-baseline", "games/../b.json")
    validate("games", *both)
    good = shutil.copy("b.json", "good.json")
    assert "left as it is" in validate("games", *IDLE, *both, status=1).stderr
    assert bad != Path("b.json").read_bytes() == Path(good).read_bytes()


def test_a_slack_that_is_no_share():
    validate("games", "--save-baseline", "b.json")
    for slack, baseline in product(["5", "1", "-0.1", "nan"], [(), ("--baseline", "b.json")]):
        assert "0.05 for 5%" in validate("games", *baseline, "--baseline-slack", slack, status=2).stderr


def test_an_unwritable_baseline_is_found_before_any_game_is_read(monkeypatch):
    def refuse(**_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    monkeypatch.delattr(Source, "read_bytes")
    result = validate("games", "--save-baseline", "b.json", status=2)
    assert (result.stdout, "b.json cannot be written: Read-only" in result.stderr) == ("", True)
