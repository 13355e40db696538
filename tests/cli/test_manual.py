"""The manual says what the code does."""

import dataclasses
import re
from pathlib import Path
from typing import get_args

import pytest
import typer.main

from sc2harness.cli import app
from sc2harness.emulator.protocol import Input, Setup, State
from sc2harness.validation import DEFAULT_TOLERANCES, GameResult, PlayerResult
from sc2harness.validation.config import MEASURES, configured, format_until

DOCS = Path(__file__).parents[2] / "docs"
COMMANDS = typer.main.get_command(app).commands


def page(name):
    return (DOCS / f"{name}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_documented(name):
    options = {option for parameter in COMMANDS[name].params for option in parameter.opts if option[0] == "-"}
    assert options - set(re.findall(r"`(-[-a-z]+)", page("commands") + page("ci"))) == set()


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
    (tmp_path / "pyproject.toml").write_text(re.search(r"```toml\n(.*?)```", page("ci"), re.DOTALL)[1])
    assert len(configured(None, tmp_path)) == 4
