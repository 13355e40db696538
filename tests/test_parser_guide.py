"""The guide for parsers is run as it is written, with sc2reader and its adapter."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sc2harness import compare_selections, load
from tests.support.corpus import public

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "docs" / "your-parser.md").read_text(encoding="utf-8")
GAME = re.search(r"^GAME=(.*)", GUIDE, re.MULTILINE)[1]

pytestmark = [
    pytest.mark.corpus,
    pytest.mark.skipif(os.name == "nt", reason="the guide is for a POSIX shell"),
]


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.DOTALL | re.MULTILINE)


def shell(script):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "GAME": GAME}
    return subprocess.run(["sh", "-c", script], env=environment, capture_output=True, text=True)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / GAME).parent.mkdir(parents=True)
    shutil.copy(public(GAME.removeprefix("replays/")), tmp_path / GAME)
    shutil.copy(ROOT / "examples" / "sc2reader_adapter.py", tmp_path)
    (tmp_path / "mended.py").write_text(blocks("python")[0], encoding="utf-8")
    monkeypatch.chdir(tmp_path)


def test_the_guide_leads_to_a_failing_job_and_its_fix():
    statuses = []
    for block in blocks("console"):
        result = shell("\n".join(re.findall(r"^\$ (.*)", block, re.MULTILINE)))
        assert result.stdout == re.sub(r"^\$ .*\n", "", block, flags=re.MULTILINE), result.stderr
        statuses.append(result.returncode)
    assert statuses == [1, 0, 1, 0]
    example = doctest.DocTestParser().get_doctest(blocks("pycon")[0], {}, "guide", None, 0)
    assert doctest.DocTestRunner().run(example) == (0, 4)
    job = blocks("sh")[1]
    mended = job.replace("sc2reader_adapter.py selections", "mended.py").replace("table.csv", "corrected.csv")
    assert (shell(job).returncode, shell(mended).returncode) == (1, 0)


def test_a_longer_game_shows_three_faults_of_sc2reader():
    game = public("pro/93333-2a280033.SC2Replay")
    shutil.copy(game, GAME)
    assert shell("python sc2reader_adapter.py selections $GAME > rows.csv").returncode == 0
    differences = compare_selections(load(game), "rows.csv").differences
    assert {found.supported for found in differences} == {"ours"}
    assert {(found.kind, found.event) for found in differences} >= {
        ("deselection by mask", "delta with OneIndices"),
        ("deselection by mask", "delta with Mask of over 32 bits"),
        ("after a steal", "clear"),
    }
