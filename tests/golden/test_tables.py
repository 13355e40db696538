"""What discovery finds with no table to lean on."""

import pytest

from sc2harness import find_games
from sc2harness.discovery.derive import derive
from sc2harness.discovery.evidence import gather_from
from tests.support.corpus import SCRIPTED, public_files
from tests.support.golden import assert_no_orphans

SETS = {
    "scripted": None,
    "3.1": "patches/39576-*",
    "ai-arena": "aiarena/Nothing_*",
    "4.10.2": "pro/76052-[0-3]*",
    "5.0.14": "pro/93333-[0-5]*",
    "5.0.16": "patches/97*",
}


def render(table):
    yield f"tables, format 1\ntable {table.name} from {table.games} games\n"
    for a in table.abilities.values():
        if a.commands:
            loops = f", {a.loops} loops" if a.loops else ""
            yield f"{a.link}/{a.index} {a.name or 'unknown'} by {a.caster or 'various'}{loops}\n"
    for found in table.measurements:
        if found.firm and found.quantity != "loops":
            yield f"{found.quantity} {found.subject} {'/'.join(f'{value:g}' for value in found.values)}\n"


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.corpus if glob else ()) for name, glob in SETS.items()]
)
def test_from_scratch(name, golden):
    sources = find_games(public_files(SETS[name]) if SETS[name] else [SCRIPTED])
    derived = derive(map(gather_from, sources), None)
    assert "\n".join("".join(render(table)) for table, _ in derived) == golden("tables", name)


def test_every_snapshot_has_a_set_of_games():
    assert_no_orphans("tables", SETS)
