import random
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from sc2harness import find_games, load
from sc2harness.dataset import Processes, run
from sc2harness.discovery.derive import derive
from sc2harness.discovery.evidence import Evidence, gather, gather_from
from sc2harness.tables import load_tables, table_files
from sc2harness.tables.files import table_text
from tests.support.broken import with_links
from tests.support.corpus import SCRIPTED, public, public_files


def scripted():
    return [source.load() for source in find_games([SCRIPTED])]


def products(table):
    return {ability.pair: ability.product for ability in table.abilities.values() if ability.product}


def test_scripted_games_give_back_what_the_script_used():
    ((table, _),) = derive(map(gather, scripted()), None)
    expected = {
        (155, 0): "SCV",
        (175, 0): "Probe",
        (193, 0): "Drone",
        (193, 2): "Overlord",
        (170, 1): "Pylon",
    }
    assert expected.items() <= products(table).items()
    assert [table.abilities[pair].loops for pair in expected] == [272, 272, 272, 400, 400]
    measured = {(found.quantity, found.subject): found.values for found in table.measurements}
    assert (measured["price", "Probe"], measured["rule", "starting_workers"]) == ((50, 0), (12,))


def test_games_of_one_build_with_different_links_get_a_table_each():
    games = scripted()
    derived = derive(
        map(gather, [*games, *(with_links(game, lambda link: link + 7) for game in games)]), None
    )
    assert [(table.name, table.games) for table, _ in derived] == [("75689", 3), ("75689.2", 3)]


@pytest.mark.parametrize(("day", "games"), [(2, [2, 1]), (27, [1, 2])])
def test_a_game_that_fits_two_tables_joins_the_one_of_its_time(day, games):
    def played(name, day, nexus=175):
        game = with_links(load(SCRIPTED / name), lambda link: nexus if link == 175 else link)
        return gather(replace(game, played_at=datetime(2025, 1, day, tzinfo=UTC)))

    protoss = "terran-protoss.SC2Replay"
    evidence = [played("zerg-terran.SC2Replay.json", day), played(protoss, 1), played(protoss, 28, nexus=900)]
    assert [table.games for table, _ in derive(evidence, None)] == games


@pytest.mark.corpus
def test_a_building_that_has_flown_is_credited_with_its_units_where_the_tracker_names_no_creator():
    ((table, _),) = derive([gather(load(public("patches/38215-76ce6bfa.SC2Replay")))], load_tables())
    hellion = table.abilities[152, 5]
    assert (hellion.product, hellion.loops, hellion.support, hellion.contradictions) == ("Hellion", 480, 6, 0)


def test_a_neighbour_names_what_the_games_never_used_at_its_shifted_link():
    games = [replace(with_links(game, lambda link: link + 3), base_build=75700) for game in scripted()]
    ((table, _),) = derive(map(gather, games), load_tables())
    assert (table.abilities[176, 0].product, table.abilities[176, 0].known_by) == ("Phoenix", "build 75689")


def test_a_name_that_was_lined_up_wrongly_gives_way_to_the_games():
    """Too few Zealots are made for their link to be found before the neighbour is asked."""
    shipped = next(table for table in load_tables() if 75689 in table.base_builds)
    abilities = dict(shipped.abilities)
    abilities[173, 20] = replace(abilities.pop((172, 0)), link=173, index=20)
    games = [gather(load(SCRIPTED / "terran-protoss.SC2Replay"))]
    ((table, _),) = derive(games, [replace(shipped, abilities=abilities)])
    assert [a.pair for a in table.abilities.values() if a.name == "TrainZealot"] == [(172, 0)]


@pytest.mark.parametrize("table", load_tables(), ids=lambda table: table.name)
def test_a_shipped_table_has_all_levels_of_an_upgrade_side_by_side(table):
    lines = defaultdict(dict)
    for pair, product in products(table).items():
        if product[:-1].endswith("Level"):
            lines[product[:-1]][int(product[-1])] = pair
    assert lines
    for levels in lines.values():
        link, index = levels[1]
        assert levels == {1: (link, index), 2: (link, index + 1), 3: (link, index + 2)}


@pytest.mark.corpus
def test_the_six_games_of_january_2016():
    evidence = [gather(load(path)) for path in public_files("patches/39576-*")]
    ((alone, _),) = derive(evidence, None)
    found = {
        (167, 0): "Probe",
        (164, 0): "Zealot",
        (185, 0): "Drone",
        (185, 3): "Hydralisk",
        (185, 4): "Mutalisk",
    }
    assert found.items() <= products(alone).items()
    others = [table for table in load_tables() if 39576 not in table.base_builds]
    ((helped, _),) = derive(evidence, others)
    assert [helped.abilities[link, 0].caster for link in (165, 166)] == ["Stargate", "RoboticsFacility"]


@pytest.mark.corpus
@pytest.mark.parametrize("build", [76052, 80188, 93333])
def test_shuffled_links_are_recovered_from_scratch(build):
    rng = random.Random(build)
    shuffled = rng.sample(range(1, 2000), 1000)
    games = [load(path) for path in rng.sample(public_files(f"pro/{build}-*"), 16)]
    ((table, evidence),) = derive((gather(with_links(game, shuffled.__getitem__)) for game in games), None)
    shipped = next(table for table in load_tables() if build in table.base_builds)
    truth = {(shuffled[link], index): ability for (link, index), ability in shipped.abilities.items()}
    wanted = [
        pair
        for pair, usage in evidence.usages.items()
        if usage.commands >= 10 and truth[pair].kind in ("train", "larva", "warp_in", "build", "add_on")
    ]
    assert len(wanted) > 40
    assert sum(pair in products(table) for pair in wanted) >= 0.97 * len(wanted)
    assert {pair: truth[pair].product for pair in products(table)} == products(table)


@pytest.mark.corpus
def test_the_shipped_tables_are_what_all_the_public_replays_give():
    """After adding a replay, run `tox -e tables` and review every pair that it brings."""
    with Processes() as executor:
        results = run(gather_from, find_games(public_files("*")), executor)
        derived = derive((result for _, result in results if isinstance(result, Evidence)), ())
    assert sorted(f"{table.name}.json" for table, _ in derived) == [path.name for path in table_files()]
    for table, _ in derived:
        (path,) = (path for path in table_files() if path.stem == table.name)
        assert table_text(table).splitlines() == path.read_text(encoding="utf-8").splitlines()
