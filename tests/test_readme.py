"""The README's outputs are real."""

import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from sc2harness.cli import app
from tests.support.corpus import SCRIPTED, public

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
GAME = "pro/76052-3ead793f.SC2Replay"


def run(command):
    return CliRunner().invoke(app, [*shlex.split(command), "--jobs", "0"]).stdout


@pytest.mark.parametrize("fetched", [False, True])
def test_the_first_output(tmp_path, monkeypatch, fetched):
    (tmp_path / "replays" / "scripted").mkdir(parents=True)
    for path in SCRIPTED.iterdir():
        (tmp_path / "replays" / "scripted" / path.name).write_bytes(path.read_bytes())
    monkeypatch.chdir(tmp_path)
    if fetched:
        # Some public files are there because they cannot be read.
        (tmp_path / "replays" / "odd").mkdir()
        (tmp_path / "replays" / "odd" / "wings-of-liberty.SC2Replay").touch()
    output = run(re.search(r"pip install \. && sc2harness (.*)", README)[1])
    assert (f"```text\n{output}```" in README, output.endswith("Verdict: passed.\n")) == (True, True)


@pytest.mark.corpus
def test_the_output_on_a_real_game(tmp_path, monkeypatch):
    (tmp_path / "replays" / "pro").mkdir(parents=True)
    (tmp_path / "replays" / GAME).write_bytes(public(GAME).read_bytes())
    monkeypatch.chdir(tmp_path)
    command = f"validate replays/{GAME}"
    assert f"$ sc2harness {command}\n{run(command)}```" in README


def test_the_python_example(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    example = re.search(r"```python\n(.*?)```", README, re.DOTALL)[1]
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.*)", example)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
