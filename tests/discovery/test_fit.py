from collections import Counter
from dataclasses import replace

import pytest

from sc2harness import Options, load, named_orders, validate
from sc2harness.errors import TableError
from sc2harness.fit.choice import choose_table
from sc2harness.fit.usage import Usage
from sc2harness.game import Game
from sc2harness.model import Command, TargetUnit
from sc2harness.tables import Ability, load_tables, write_tables
from sc2harness.truth import read_truth
from sc2harness.unit_types import PRODUCTION_BUILDINGS, TOWN_HALLS, WORKERS, base_type
from tests.support.broken import with_links
from tests.support.corpus import SCRIPTED, public, public_files


@pytest.fixture
def game():
    return load(SCRIPTED / "terran-protoss.SC2Replay")


def shipped(base_build):
    return next(table for table in load_tables() if base_build in table.base_builds)


def test_an_unseen_build_uses_the_nearest_table_that_fits_and_says_so(game):
    result = validate(replace(game, base_build=99999))
    assert (result.status, result.table.fit) == ("passed", 1)
    assert "not derived from base build 99999" in result.table.note


def test_a_users_table_is_not_quietly_replaced_by_a_shipped_one(game, tmp_path):
    table = shipped(75689)
    moved = {(link + 1, index): replace(a, link=link + 1) for (link, index), a in table.abilities.items()}
    write_tables([replace(table, name="mine", abilities=moved)], tmp_path)
    options = Options(tables=tmp_path)
    assert "the best, mine, explains 0%" in validate(game, options).reason
    assert validate(with_links(game, lambda link: link + 1), options).status == "passed"


def test_an_entry_that_the_game_contradicts_names_nothing(game):
    chrono = next(a for a in shipped(75689).abilities.values() if a.name == "ChronoBoost")
    stray = Command(game.loops, 0, 0, *chrono.pair, None, None)
    game = replace(game, game_events=[*game.game_events, stray])
    assert named_orders(game)[-1].name is None
    assert f"on {chrono.link}/0 (ChronoBoost)" in validate(game).table.note


@pytest.mark.corpus
@pytest.mark.parametrize("shift", [-1, 1])
@pytest.mark.parametrize(
    "glob",
    [
        "aiarena/Nothing_4720936*",
        "patches/39576-0d*",
        "patches/47185-b*",
        "patches/51702*",
        "pro/76052-00*",
        "pro/80188-04*",
        "pro/93333-00*",
    ],
)
def test_links_shifted_by_one_fail_on_the_table(glob, shift):
    (path,) = public_files(glob)
    result = validate(with_links(load(path), lambda link: link + shift))
    assert result.status == "failed"
    assert "no ability table fits" in result.reason and "sc2harness discover" in result.reason


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("glob", "link"),
    [
        ("patches/92*", 722),
        ("pro/93333-0*", 723),
        ("patches/97*", 724),
        ("aiarena/Nothing*", 721),
        ("pro/76052-0*", 716),
    ],
)
def test_chrono_boost(glob, link):
    boosts = [o for path in public_files(glob) for o in named_orders(load(path)) if o.name == "ChronoBoost"]
    assert {order.link for order in boosts} == {link}
    assert all(isinstance(order.target, TargetUnit) for order in boosts)


@pytest.mark.corpus
def test_what_the_published_notes_on_a_bot_game_got_wrong():
    replay = load(public("aiarena/Nothing_4720936.SC2Replay"))
    orders, abilities = named_orders(replay), shipped(75689).abilities
    assert [(o.link, o.index, o.name) for o in orders if o.loop == 333 and o.product] == [
        (170, 1, "BuildPylon")
    ]
    assert {order.name for order in orders if (order.link, order.index) == (42, 0)} == {"Move"}
    assert [abilities[172, index].product for index in (0, 1, 6)] == ["Zealot", "Stalker", "Adept"]
    assert [abilities[link, 0].caster for link in (173, 174)] == ["Stargate", "RoboticsFacility"]


@pytest.mark.corpus
def test_nearly_all_tournament_commands_have_a_name():
    """An unknown command counts as production if it could be: from a producer, a larva or a builder."""
    linked, production = Counter(), Counter()
    for path in public_files("pro/*-[08]*"):
        replay = load(path)
        truth = read_truth(replay.tracker_events)
        for order in named_orders(replay):
            if order.link is not None:
                linked[order.name is not None] += 1
                types = {
                    base_type(truth.unit(tag, order.loop).type_at(order.loop)) for tag in order.selection[:3]
                }
                makers = WORKERS.keys() if order.target else PRODUCTION_BUILDINGS | TOWN_HALLS | {"Larva"}
                if order.product or (order.name is None and types & makers):
                    production[order.name is not None] += 1
    assert linked[True] >= 0.98 * linked.total() > 0
    assert production[True] >= 0.999 * production.total() > 0


def without(table, *names):
    return replace(table, abilities={p: a for p, a in table.abilities.items() if a.name not in names})


def chosen(replay, table):
    view = Game(replay)
    return choose_table(replay, view.steps, view.unnamed_orders, view.truth, [table])


@pytest.mark.parametrize("name", ["TrainMarine", "BuildPylon", "TrainZealot"])
def test_a_product_that_the_table_lacks_is_found_in_the_game(game, name):
    (lost,) = (a for a in shipped(75689).abilities.values() if a.name == name)
    choice = chosen(game, without(shipped(75689), name))
    found = choice.abilities[lost.pair]
    assert (found.name, found.kind, found.product, choice.fit) == (name, lost.kind, lost.product, 1)
    assert choice.fault is None and f"lacks {lost.link}/{lost.index} ({name}), found in" in choice.note


@pytest.mark.parametrize(
    ("known_by", "commands", "found"), [("build 80188", 0, True), ("build 80188", 1, False), (None, 0, False)]
)
def test_an_entry_gives_way_to_the_game_only_if_it_was_lined_up_and_never_used(
    game, known_by, commands, found
):
    (zealot,) = (a for a in shipped(75689).abilities.values() if a.name == "TrainZealot")
    table = without(shipped(75689), "TrainZealot")
    table.abilities[999, 0] = replace(zealot, link=999, known_by=known_by, commands=commands)
    choice = chosen(game, table)
    assert (zealot.pair in choice.abilities, choice.fault is None) == (found, found)


def test_a_product_with_two_possible_links_is_the_fault_of_the_table(game):
    zealots = [e for e in game.game_events if isinstance(e, Command) and e.link == 172]
    events = sorted([*game.game_events, *(replace(e, link=999) for e in zealots)], key=lambda e: e.loop)
    choice = chosen(replace(game, game_events=events), without(shipped(75689), "TrainZealot"))
    assert choice.fault == "ability table 75689 is at fault: it has no link for Zealot"
    assert "Zealot" not in {
        ability.product for ability in choice.abilities.values() if ability.kind == "train"
    }


def test_an_empty_table_is_not_made_up_from_the_game(game):
    with pytest.raises(TableError, match=r"it has no link for .*Probe"):
        chosen(game, replace(shipped(75689), abilities={}))


def test_a_move_on_a_point_is_no_evidence_against_a_move_on_a_unit():
    move = Ability(42, 0, "Move", target="unit", support=500)
    assert not Usage(("", 0), sampled=1, targets=Counter(point=1)).contradicts(move)
    assert Usage(("", 0), sampled=1, targets=Counter(none=1)).contradicts(move)


@pytest.mark.corpus
def test_lacking_links_are_found_in_a_real_game():
    replay = load(public("patches/39576-0d849b74.SC2Replay"))
    whole = chosen(replay, shipped(39576))
    for lost in (a for a in whole.abilities.values() if a.name in ("TrainRoach", "MorphLair")):
        assert chosen(replay, without(shipped(39576), lost.name)).abilities[lost.pair].name == lost.name


@pytest.mark.corpus
def test_co_op_orders_are_named_only_for_what_they_made():
    names = {order.name for order in named_orders(load(public("odd/coop-revive.SC2Replay")))}
    assert "TrainHydralisk" in names and not {"WarpInStalker", "WarpInZealot"} & names


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("name", "caster"),
    [
        ("pro/76811-a93fe646", "StarportTechLab"),
        ("pro/76811-ee09d046", "StarportTechLab"),
        ("patches/95299-bfc00a30", "FusionCore"),
    ],
)
def test_a_research_that_moved_to_another_building_is_named_at_either(name, caster):
    orders = named_orders(load(public(f"{name}.SC2Replay")))
    assert {o.ability.caster for o in orders if o.product == "LiberatorAGRangeUpgrade"} == {caster}


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("pro/76811-ae96e987", "76811"),  # The other table knows its chrono boost's pair, as a Raven's.
        ("pro/76811-efe620d7", "76811.2"),  # Only that one names its Swarm Hosts' pair.
        ("odd/zerg-shortfall", "76811"),  # Both fit, and this one has the build's own balance.
    ],
)
def test_of_two_tables_of_one_build_the_right_one_is_chosen(name, table):
    assert Game(load(public(f"{name}.SC2Replay"))).choice.table.name == table
