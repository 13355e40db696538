import csv
import json
import re
import shlex
from dataclasses import asdict, fields
from pathlib import Path

import pytest
from typer.testing import CliRunner

from sc2harness import load, read_production
from sc2harness.cli import app
from sc2harness.production import ProductionRow
from tests.support.corpus import SCRIPTED
from tests.support.script import Script
from tests.support.writers import write

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "production.md").read_text(encoding="utf-8")
GAME = SCRIPTED / "protoss-zerg.SC2Replay"


def cli(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def rows_of(*arguments):
    return [json.loads(line) for line in cli(*arguments, "--format", "jsonl").stdout.splitlines()]


def test_every_format_has_the_rows_of_the_function():
    rows = [asdict(row) for row in read_production(load(GAME))]
    assert len(rows) > 20
    assert rows_of("production", GAME) == rows
    table = list(csv.DictReader(cli("production", GAME, "--format", "csv").stdout.splitlines()))
    assert [list(table[0]), len(table)] == [list(rows[0]), len(rows)]
    early = [row for row in rows if row["player_id"] == 2 and row["start_loop"] <= 1344]
    assert rows_of("production", GAME, "--player", 2, "--until", "1:00") == early


def test_orders_with_an_effect_are_the_rows():
    orders = rows_of("commands", GAME)
    made = {(row["player_id"], row["order_loop"], row["product"]) for row in rows_of("production", GAME)}
    assert sorted((o["player_id"], o["loop"], o["product"]) for o in orders if o["effect"]) == sorted(made)
    assert {order["effect"] for order in orders if not order["product"]} == {None}
    assert next(o for o in orders if o["product"] == "Drone")["selection_types"] == ["Larva"] * 3


@pytest.mark.parametrize(
    ("options", "message"), [(("--player", 7), "no player 7"), (("--until", "5"), "is not a time")]
)
def test_wrong_usage(options, message):
    result = cli("production", GAME, *options)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_name_stays_text(tmp_path):
    script = Script()
    script.player("Terran", name="\x1b[2J")
    assert "\\x1b[2J" in cli("production", write(script.replay(100), tmp_path / "a.SC2Replay")).stdout


def test_the_manual_is_true(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    shown = re.findall(r"^\$ sc2harness (.*)\n([^`]*)```", PAGE, re.MULTILINE)
    assert shown
    for command, output in shown:
        assert cli(*shlex.split(command)).stdout == output
    example = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.*)", example)
    assert {field.name for field in fields(ProductionRow)} <= set(re.findall(r"`(\w+)`", PAGE))
