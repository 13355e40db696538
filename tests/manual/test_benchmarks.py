"""The commands behind the manual's figures still run. They get two games of each set, and prove no figure."""

import os
import re

import pytest

from tests.support.manual import PAGES
from tests.support.manual_session import Session, bring_folders, bring_replays

QUICK = re.compile(r"python benchmarks/(load|multitask|quick_info|selections|production(?=\.py ties))\.py")
"""The others play hundreds of games whatever they are given, or need more than a sample."""
COMMANDS = sorted(
    {
        command
        for page in PAGES
        for command in re.findall(r"python benchmarks/[^`\n]*", page.read_text(encoding="utf-8"))
        if QUICK.match(command)
    }
)


@pytest.mark.corpus
@pytest.mark.skipif(os.name == "nt", reason="the manual is for a POSIX shell")
@pytest.mark.parametrize("command", COMMANDS)
def test_it_runs_on_a_sample(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = Session()
    bring_folders(command)
    bring_replays(command, whole=False)
    status, output, errors = session.shell(command)
    assert (status, bool(re.search(r"\d", output))) == (0, True), errors
