"""`--help` shows every summary whole, every option, and an example that works."""

import os
import re

import pytest
from typer.testing import CliRunner

from sc2harness.cli import app
from tests.support.manual import COMMANDS, Block
from tests.support.manual_session import Session


def help_of(*command):
    return CliRunner().invoke(app, [*command, "--help"]).stdout


def test_each_command_has_its_whole_summary_in_a_group():
    text = help_of()
    assert len(re.findall(r"(?m)^\S.*:$", text.replace("Options:", ""))) == 3
    for name, command in COMMANDS.items():
        summary = command.help.split("\n\n")[0]
        assert " ".join([name, *summary.split()]) in " ".join(text.split())


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_shown_once(name):
    shown = re.findall(r"(?m)^  (?:-\w, )?(--[-a-z]+)", help_of(name))
    options = [parameter.opts[0] for parameter in COMMANDS[name].params if parameter.opts[0][0] == "-"]
    assert sorted(shown) == sorted([*options, "--help"])


@pytest.mark.skipif(os.name == "nt", reason="the runner needs a POSIX shell")
@pytest.mark.parametrize(
    "name",
    [
        *sorted(COMMANDS.keys() - {"fetch", "report"}),
        pytest.param("fetch", marks=pytest.mark.corpus),
        pytest.param("report", marks=pytest.mark.heavy),
    ],
)
def test_the_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = re.search(rf"Example:\n  (sc2harness {name} .*)", help_of(name))[1]
    Session().run(Block(1, "sh", {}, example))
