"""Build orders from game events alone, on the public replays. docs/production.md has the figures."""

from collections import Counter
from dataclasses import replace
from fnmatch import fnmatchcase
from statistics import fmean

import mpyq
import pytest

from benchmarks.without_tracker import EARLY, WHOLE, Tally
from sc2harness import load, measure_multitasking, model, read_production
from sc2harness.errors import TableError
from sc2harness.game import Game
from sc2harness.tables.history import by_hand
from sc2harness.unit_types import base_type
from tests.support import mpq
from tests.support.corpus import public, public_files

pytestmark = pytest.mark.corpus

GAME = "pro/76052-3ead793f.SC2Replay"
NEEDS = by_hand("signatures")["trained_at"] | {
    "SpawningPool": ["Zergling", "Queen", "Lair", "SpineCrawler", "SporeCrawler"],
    "RoachWarren": ["Roach"],
    "BanelingNest": ["Baneling"],
    "HydraliskDen": ["Hydralisk"],
    "Spire": ["Mutalisk", "Corruptor"],
    "InfestationPit": ["Infestor", "Hive"],
    "CyberneticsCore": ["Stalker", "Sentry", "Adept", "Stargate", "RoboticsFacility", "TwilightCouncil"],
    "TemplarArchive": ["HighTemplar"],
    "RoboticsBay": ["Colossus"],
    "Pylon": ["Gateway", "Forge"],
    "SupplyDepot": ["Barracks"],
}
PROVIDED = {"SupplyDepot": 8, "Pylon": 8, "Overlord": 8, "CommandCenter": 15, "Nexus": 15, "Hatchery": 6}
LEEWAY = 3 * 22.4


def tallied(glob):
    tally = Tally()
    for path in public_files(glob):
        tally.add_game(load(path))
    return tally


def test_tournament_games_that_shaped_no_rule():
    tally = tallied("pro/*-[89a-f]*")
    assert min(tally.shares(WHOLE)) >= 0.97
    assert min(tally.shares(EARLY)) >= 0.94
    assert min(tally.shares("upgrades")) >= 0.95
    assert tally.units_off() <= 0.06
    assert fmean(tally.workers) <= 2
    certain = [fmean(right) for (_, certain), right in tally.right.items() if certain]
    assert min(certain) >= 0.99


def test_bot_games():
    assert min(tallied("aiarena/*").shares(WHOLE)) >= 0.94


@pytest.mark.parametrize("name", ["anonymised-korean", "anonymised-pack", "no-tracker-2013", "normal-speed"])
def test_games_without_tracker_events_make_sense(name):
    game = Game(load(public(f"odd/{name}.SC2Replay")))
    assert game.replay.tracker_events is None
    rows = read_production(game.replay)
    for player in (player for player in game.replay.players if player.user_ids):
        own = [row for row in rows if row.player_id == player.player_id and row.start_loop is not None]
        assert len(own) > 50
        drops = [o.loop for o in game.orders if (o.player_id, o.name) == (player.player_id, "SupplyDrop")]
        for row in own:
            done = [
                r.product for r in own if r.outcome == "finished" and r.end_loop <= row.start_loop + LEEWAY
            ]
            needs = {at for at, names in NEEDS.items() if any(fnmatchcase(row.product, n) for n in names)}
            assert row.kind == "research" or needs <= set(done), row
            cap = 15 + sum(PROVIDED.get(product, 0) for product in done)
            cap += 8 * sum(loop < row.start_loop for loop in drops)
            assert row.supply <= min(cap + 8, 200), row


def test_deleting_the_tracker_from_a_real_file_gives_the_same_rows(tmp_path):
    with public(GAME).open("rb") as file:
        archive = mpyq.MPQArchive(file)
        names = ("replay.details", "replay.initData", "replay.game.events", "replay.gamemetadata.json")
        members = {name: archive.read_file(name) for name in names}
    bare = tmp_path / "bare.SC2Replay"
    bare.write_bytes(mpq.archive(archive.header["user_data_header"]["content"], members))
    rows = read_production(load(bare))
    assert len(rows) > 100
    assert rows == read_production(load(public(GAME)), without_tracker=True)


@pytest.mark.parametrize("shift", [-200, 60])
def test_a_real_game_whose_links_have_moved_is_an_error(shift):
    replay = load(public(GAME))
    for event in replay.game_events:
        if isinstance(event, model.Command) and event.link:
            event.link += shift
    with pytest.raises(TableError, match="no ability table fits"):
        read_production(replay, without_tracker=True)


def test_hotkeys_hold_what_the_tracker_says():
    same = []
    for replay in map(load, public_files("pro/*-f*")):
        true, guessed = (measure_multitasking(r) for r in (replay, replace(replay, tracker_events=None)))
        for player_id, measures in true.items():
            pairs = zip(measures.groups, guessed[player_id].groups, strict=True)
            same += [group.holds == guess.holds for group, guess in pairs if group.holds]
    assert len(same) > 100
    assert fmean(same) >= 0.9


def links_shown(game):
    """How often each unit link was selected with each type, where the tracker has no change close by."""
    shown = Counter()
    for event in game.replay.game_events:
        if isinstance(event, model.SelectionDelta):
            for tag, link in zip(event.unit_tags, event.unit_links, strict=True):
                unit = game.truth.unit(tag, event.loop)
                if unit and unit.type_at(event.loop) == unit.type_at(event.loop - 50):
                    shown[link, base_type(unit.type_at(event.loop))] += 1
    return shown


def test_the_order_of_the_unit_types_is_what_the_games_show():
    shown = Counter()
    for path in public_files("pro/7[56][01]*"):
        shown += links_shown(Game(load(path)))
    derived = dict(pair for pair, _ in reversed(shown.most_common()))
    runs = by_hand("unit_order")["run"]
    listed = {link: name for run in runs for name, links in run.items() for link in links}
    assert listed == {link: derived.get(link) for link in listed}


@pytest.mark.parametrize("build", [26490, 47185, 67188, 93333, 97364])
def test_unit_links_are_named_rightly_on_other_builds(build):
    right = total = 0
    for path in public_files(f"patches/{build}-*"):
        game = Game(load(path))
        names = game.survey.briefing(min(game.survey.holdings))[0].table.unit_links
        for (link, name), count in links_shown(game).items():
            total += count * (link in names)
            right += count * (names.get(link) == name)
    assert right >= 0.99 * total > 100
