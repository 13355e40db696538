"""A missing public replay is a skip that says what to do, or a failure where the corpus is required."""

import shutil
from pathlib import Path

import pytest

from tests.support.corpus import REPLAYS, manifest_names
from tests.support.golden import golden_games

pytestmark = pytest.mark.heavy

NAME = "odd/arcade.SC2Replay"


@pytest.fixture
def project(pytester, monkeypatch):
    for name in ("SC2HARNESS_CORPUS", "SC2HARNESS_REQUIRE_CORPUS", "PYTEST_ADDOPTS"):
        monkeypatch.delenv(name, raising=False)
    for name in ("tests/conftest.py", "tests/support/corpus.py", "replays/MANIFEST.csv"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(REPLAYS.parent / name, name)
    Path("tests/test_one.py").write_text(
        f"from tests.support.corpus import public\ndef test(): public({NAME!r})"
    )
    return lambda *options: pytester.runpytest_subprocess("tests", "--import-mode=importlib", *options)


def test_the_summary_gives_advice_under_xdist_too(project):
    result = project("-n", "1")
    result.assert_outcomes(skipped=1)
    result.stdout.fnmatch_lines(["*public replays: 1. Run `sc2harness fetch`*"])


def test_a_required_corpus(project, monkeypatch):
    monkeypatch.setenv("SC2HARNESS_REQUIRE_CORPUS", "1")
    project().assert_outcomes(failed=1)
    Path("elsewhere/odd").mkdir(parents=True)
    Path("elsewhere", NAME).touch()
    monkeypatch.setenv("SC2HARNESS_CORPUS", "elsewhere")
    project().assert_outcomes(passed=1)


def test_the_blind_set_is_given_only_by_name():
    others = [*manifest_names("*"), *(game.name for game in golden_games())]
    assert [name for name in others if name.startswith("recent/")] == []
    assert len(manifest_names("recent/*")) == 24
