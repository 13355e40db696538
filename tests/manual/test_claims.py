"""The manual says what the code does."""

import dataclasses
import re
import subprocess
import sys
from typing import get_args

import pytest

from sc2harness import compare_selections, load
from sc2harness.emulator.protocol import Input, Setup, State
from sc2harness.validation import DEFAULT_TOLERANCES, GameResult, PlayerResult
from sc2harness.validation.config import MEASURES, configured, format_until
from tests.support.corpus import public
from tests.support.manual import COMMANDS, PAGES, ROOT


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def test_every_option_is_documented():
    parameters = [parameter for command in COMMANDS.values() for parameter in command.params]
    options = {option for parameter in parameters for option in parameter.opts if option[0] == "-"}
    assert options and options - set(re.findall(r"`(-[-a-z]+)", page("commands") + page("ci"))) == set()


@pytest.mark.parametrize(
    ("name", "kinds"),
    [("commands", (GameResult, PlayerResult)), ("your-emulator", (Setup, State, *get_args(Input)))],
)
def test_every_field_is_documented(name, kinds):
    fields = {field.name for kind in kinds for field in dataclasses.fields(kind) if not field.metadata}
    assert fields - set(re.findall(r"`(\w+)`", page(name))) == set()


def test_the_documented_default_tolerances_are_those_in_force():
    def described(tolerance):
        window = "" if tolerance.until is None else f" to {format_until(tolerance.until)}"
        return f"{tolerance.limit:g}{window}" + (f" for {tolerance.race}" if tolerance.race else "")

    defaults = {
        measure: ", ".join(described(t) for t in DEFAULT_TOLERANCES if t.measure == measure) or "off"
        for measure in MEASURES
    }
    assert dict(re.findall(r"^\| `(\w+)` \| `--.* \| (.*) \|$", page("ci"), re.MULTILINE)) == defaults


def test_the_documented_configuration_is_valid(tmp_path):
    (tmp_path / "pyproject.toml").write_text(re.search(r"```toml.*?\n(.*?)```", page("ci"), re.DOTALL)[1])
    assert len(configured(None, tmp_path)) == 4


def test_the_readme_lists_every_page():
    listed = re.findall(r"\]\((.*?\.md)\)", PAGES[0].read_text(encoding="utf-8").split("## Manual")[1])
    assert {ROOT / name for name in listed} == set(PAGES[1:])


@pytest.mark.corpus
def test_a_longer_game_shows_three_faults_of_sc2reader(tmp_path):
    game, rows = public("pro/93333-2a280033.SC2Replay"), tmp_path / "rows.csv"
    adapter = [sys.executable, ROOT / "examples" / "sc2reader_adapter.py", "selections", game]
    rows.write_bytes(subprocess.check_output(adapter))
    differences = compare_selections(load(game), rows).differences
    assert {found.supported for found in differences} == {"ours"}
    assert {(found.kind, found.event) for found in differences} >= {
        ("deselection by mask", "delta with OneIndices"),
        ("deselection by mask", "delta with Mask of over 32 bits"),
        ("after a steal", "clear"),
    }
