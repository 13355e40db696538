"""The runner of the manual's blocks fails on each way in which a page can be wrong."""

import pytest

from tests.support.manual import blocks_of, can_run
from tests.support.manual_session import Session, needs_shell

pytestmark = needs_shell

GAME = "replays/scripted/protoss-zerg.SC2Replay"


@pytest.mark.parametrize(
    ("kind", "text", "complaint"),
    [
        ("", "sc2harness --version", "no test runs"),
        ("bash", "true", "no test runs"),
        ("sh skip", "true", "unknown mark"),
        ("toml", "a = 1", "needs file=NAME"),
        ("text", "3 games: 3 passed", "show output in a console block"),
        ("text diagram", "$ sc2harness info", "belongs in a console block"),
        ("text from=LICENSE", "All rights reserved to nobody", "the manual shows"),
        ("console", f"$ sc2harness info {GAME}\n...\nno such line", "the manual shows"),
        ("console", "$ sc2harness info nowhere | cat", "exits with 2"),
        ("sh exit=1", f"sc2harness info {GAME}", "exits with 0"),
        ("sh", "true && false", "exits with 1"),
        ("sh", "sc2harness info replays/pro/none.SC2Replay", "the manifest has no"),
        ("python", "print(1)  # 2", "the manual shows"),
        ("pycon", ">>> 1\n2", "Expected"),
        ("sh", "sc2harness info x --scheduler y --slow", "has no {'--slow'}"),
        ("sh", "python benchmarks/none.py", "no script"),
        ("sh", "python benchmarks/multitask.py replays/pro --slow", "does not take --slow"),
        ("sh", "tox -e none", "no environment"),
        ("sh", "pip install '.[none]'", "no extra"),
    ],
)
def test_a_wrong_block_fails(kind, text, complaint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (block,) = blocks_of(f"```{kind}\n{text}\n```\n")
    with pytest.raises(AssertionError, match=complaint):
        Session().run(block)


def test_a_fence_that_is_left_open_fails():
    with pytest.raises(AssertionError, match="not understood"):
        blocks_of("```sh\ntrue\n")


@pytest.mark.parametrize("command", ["tox", "tox -e lint", "pip", "git", "ruff", "dask"])
def test_a_tool_that_the_machine_may_lack_is_not_run(command):
    assert not can_run(command)
