"""`discover --check` on single games: silent on a right table, and loud on a planted fault."""

from dataclasses import replace

import pytest

from sc2harness import load
from sc2harness.discovery.compare import differences
from sc2harness.discovery.derive import _measurements, _settled, derive
from sc2harness.discovery.evidence import Evidence, gather
from sc2harness.discovery.layouts import Layout
from sc2harness.discovery.ledger import hidden_gas
from sc2harness.model import PlayerStats
from sc2harness.tables import load_tables
from sc2harness.tables.model import Ability, Measurement
from tests.support.corpus import public, public_files

TABLES = load_tables()


def conflicts(evidence, tables=TABLES):
    ((table, pooled),) = derive([evidence], tables)
    return [found.detail for found in differences(table, pooled, tables) if found.conflict]


@pytest.mark.corpus
@pytest.mark.parametrize(
    "glob",
    [
        *("odd/move-contradicted*", "odd/drone-link*", "odd/two-tables*", "odd/resumed-2013*"),
        *("patches/48258-70*", "patches/93333-a5*", "aiarena/Zozo_4720217*", "aiarena/puck_4721235*"),
        *("pro/76052-0067*", "pro/80188-e828*", "ladder/24944-881*", "ladder/42253*"),
    ],
)
def test_no_false_conflict(glob):
    (path,) = public_files(glob)
    assert conflicts(gather(load(path))) == []


@pytest.fixture(scope="module")
def game():
    return gather(load(public("pro/93333-0012fb34.SC2Replay")))


@pytest.fixture
def table():
    return next(table for table in TABLES if 93333 in table.base_builds)


@pytest.mark.corpus
@pytest.mark.parametrize(
    "names", [("TrainMarine", "TrainMarauder"), ("BuildPylon", "BuildGateway"), ("ChronoBoost", "Blink")]
)
def test_two_swapped_entries_are_found(game, table, names):
    one, other = (next(a for a in table.abilities.values() if a.name == name) for name in names)
    swapped = {b.pair: replace(a, link=b.link, index=b.index) for a, b in ((one, other), (other, one))}
    found = conflicts(game, (replace(table, abilities=table.abilities | swapped), *TABLES))
    assert [name for name in names if not any(name in detail for detail in found)] == []


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["Attack", "ChronoBoost", "ResearchCharge", "Patrol"])
def test_an_entry_at_the_wrong_link_is_found(game, table, name):
    entry = next(a for a in table.abilities.values() if a.name == name and a.pair in game.usages)
    moved = dict(table.abilities)
    moved[1500, entry.index] = replace(moved.pop(entry.pair), link=1500)
    assert conflicts(game, (replace(table, abilities=moved), *TABLES)) == [f"{name} was 1500/{entry.index}"]


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("quantity", "subject", "values", "detail"),
    [
        ("price", "Stalker", (150, 50), "price of Stalker is 125/50, not 150/50"),
        ("loops", "TrainMarine", (416,), "loops of TrainMarine is 400, not 416"),
        ("supply", "Marauder", (3,), "supply of Marauder is 2, not 3"),
    ],
)
def test_a_wrong_constant_is_found(game, table, quantity, subject, values, detail):
    kept = [found for found in table.measurements if found.key != (quantity, subject)]
    planted = replace(table, measurements=(*kept, Measurement(quantity, subject, values, 50, (93333,))))
    assert conflicts(game, (planted, *TABLES)) == [detail]


def written(**spent):
    """The prices that `--write` would save, given each upgrade's gas and its votes."""
    evidence = Evidence((93333,), games=1)
    for index, (gas, votes) in enumerate(spent.values()):
        evidence.research[((1, index),), gas] = votes
    abilities = {(1, n): Ability(1, n, f"Research{name}", "research", name) for n, name in enumerate(spent)}
    return {
        m.subject: m.values[0]
        for m in _settled(_measurements(Layout({93333: evidence}, abilities=abilities)), abilities)
    }


def test_neither_a_thin_nor_an_impossible_price_is_written():
    assert written(Charge=(125, 3), BlinkTech=(125, 2), Stimpack=(700, 9)) == {"Charge": 125}
    assert written(TerranShipWeaponsLevel2=(50, 9)) == {}
    assert written(TerranShipWeaponsLevel2=(150, 9)) == {"TerranShipWeaponsLevel2": 150}


def test_the_gas_of_a_research_is_exact_although_income_is_rough():
    def sample(loop, gas):
        return PlayerStats(loop, 1, 0, gas, 0, 400, *[0] * 9)

    # The rate promises 48 gas, but only 32 came in.
    assert hidden_gas(sample(160, 200), sample(320, 200 + 32 - 150)) == 150
