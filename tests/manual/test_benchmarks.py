"""The commands behind the manual's figures still run. They get a sample of each set, and prove no figure."""

import re

import pytest

from tests.support.manual import PAGES, ROOT
from tests.support.manual_session import Session, bring, bring_replays, needs_shell

# One that follows a pipe is run with its page.
COMMANDS = sorted(
    {
        command
        for page in PAGES
        for command in re.findall(
            r"(?<!\| )python (?:-m )?benchmarks[^`\n]*", page.read_text(encoding="utf-8")
        )
    }
)
SHORTER = {"dataset": "--rounds 1", "pack_memory": "--games 2", "planted_rules": "--runs 1"}
"""Options to add, which override those of the manual."""
TIMED = ("dataset", "length")
"""These exit with 1 if they miss a target, as a sample may. Any other failure writes to stderr."""

pytestmark = [pytest.mark.corpus, needs_shell]


@pytest.fixture(autouse=True)
def clone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    bring("benchmarks", "replays/scripted")


@pytest.mark.parametrize("command", COMMANDS)
def test_it_runs_on_a_sample(command):
    script = re.search(r"benchmarks[./](\w+)", command)[1]
    # Some take every Nth game, and a rule is planted only where it has many cases.
    bring_replays(command, whole=False, sample=10 if "awk" in command or script == "planted_rules" else 2)
    status, output, errors = Session().shell(f"{command} {SHORTER.get(script, '')}")
    assert re.search(r"\d", output), errors
    if script in TIMED:
        assert (status in (0, 1), errors) == (True, "")
    else:
        assert status == 0, errors


def test_too_few_games_to_plant_a_rule_are_refused():
    status, _, errors = Session().shell("python benchmarks/planted_rules.py replays/scripted/* --at-once 50")
    assert (status, errors.endswith("give more games\n")) == (1, True)
