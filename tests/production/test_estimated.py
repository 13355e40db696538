"""Build orders from game events alone, on scripted games."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from sc2harness import Options, load, model, read_production, validate
from sc2harness.cli import app
from sc2harness.emulator import Emulation, protocol
from sc2harness.errors import HarnessError, TableError
from sc2harness.game import Game
from sc2harness.production.estimated import estimate
from tests.support import mpq, samples, writers
from tests.support.corpus import SCRIPTED
from tests.support.script import Script

GAME = SCRIPTED / "terran-protoss.SC2Replay"
ABILITIES = Game(load(GAME)).choice.abilities
LINKS = {a.name: pair for pair, a in ABILITIES.items() if a.name != "Lift" or a.caster == "Barracks"}
LINKS["CancelLast"] = next(pair for pair, a in ABILITIES.items() if a.name == "CancelLast" and not a.caster)


def cli(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def builder(race):
    seat = Script().player(race)
    seat.camera(2, *seat.home)
    seat.select(4, *seat.workers[:2])
    seat.select(6, seat.workers[0])
    return seat


def press(seat, loop, name, dx=None, dy=0, queued=False):
    target = None if dx is None else model.TargetPoint(seat.home[0] + dx, seat.home[1] + dy)
    seat.order(loop, *LINKS[name], target, queued)


def estimated(seat, loops=6000):
    return read_production(seat.script.replay(loops), without_tracker=True)


def sites(seat):
    return [(row.product, row.order_loop) for row in estimated(seat)]


@pytest.mark.parametrize("races", samples.SAMPLES.values(), ids=samples.SAMPLES)
def test_the_sample_games_are_recovered(races):
    replay = samples.sample(*races)
    true, guessed = (
        sorted(read_production(replay, without_tracker=hidden), key=lambda r: (r.player_id, r.order_loop))
        for hidden in (False, True)
    )
    assert len(true) > 20
    for row, guess in zip(true, guessed, strict=True):
        assert (guess.product, guess.order_loop, guess.outcome) == (row.product, row.order_loop, row.outcome)
        assert abs(guess.start_loop - row.start_loop) <= (3 * 22.4 if row.kind == "build" else 0)
        assert (guess.source, guess.certain) == ("estimated", row.kind == "larva")


def test_deleting_the_tracker_from_the_file_gives_the_same_rows(tmp_path):
    replay = load(GAME)
    members = writers.streams(replay)
    del members["replay.tracker.events"]
    (bare := tmp_path / "bare.SC2Replay").write_bytes(mpq.archive(writers.header(replay), members))
    for output in ("jsonl", "text"):
        hidden = cli("production", GAME, "--without-tracker", "--format", output).stdout
        assert hidden == cli("production", bare, "--format", output).stdout
        assert hidden != cli("production", GAME, "--format", output).stdout
        assert hidden.count("Marine") > 1
    assert hidden.count("Estimated") == 1
    assert "Estimated" not in cli("production", GAME).stdout


def test_a_table_that_does_not_fit_is_an_error(tmp_path):
    replay = samples.sample("Terran", "Protoss")
    for event in replay.game_events:
        if isinstance(event, model.Command) and event.link:
            event.link += 3000
    with pytest.raises(TableError, match="no ability table fits"):
        read_production(replay, without_tracker=True)
    result = cli("production", writers.write(replace(replay, tracker_events=None), tmp_path / "a.json"))
    assert (result.exit_code, result.stdout, "discover" in result.stderr) == (1, "", True)


def test_a_game_with_other_rules_is_not_estimated():
    with pytest.raises(HarnessError, match="coop"):
        read_production(replace(load(GAME), mode="coop"), without_tracker=True)


def test_the_computers_build_order_is_unknown_and_not_empty(tmp_path):
    seat = builder("Terran")
    seat.script.player("Zerg", user_ids=())
    path = writers.write(seat.script.replay(100), tmp_path / "a.SC2Replay")
    assert "unknown" in cli("production", path, "--without-tracker", "--player", 2).stdout


def test_a_longer_walk_makes_a_later_start():
    starts = []
    for cells in (6, 36):
        press(seat := builder("Protoss"), 100, "BuildPylon", cells)
        starts += [row.start_loop for row in estimated(seat)]
    assert 100 < starts[0] < 150 < 270 < starts[1] < 400


def test_of_two_orders_for_one_place_only_the_later_was_carried_out():
    seat = builder("Protoss")
    press(seat, 100, "BuildPylon", 6)
    press(seat, 400, "BuildPylon", 7)
    press(seat, 700, "BuildPylon", 9)
    assert sites(seat) == [("Pylon", 400), ("Pylon", 700)]


@pytest.mark.parametrize(("queued", "seen", "built"), [(False, False, 0), (True, False, 1), (False, True, 1)])
def test_a_worker_that_is_sent_away_builds_nothing_unless_the_building_shows_itself(queued, seen, built):
    seat = builder("Protoss")
    press(seat, 100, "BuildPylon", 36)
    seat.right_click(110, seat.mineral_fields[0], queued)
    if seen:
        seat.right_click(900, pylon := seat.birth(400, "Pylon"))
        seat.script.game_events[-1].target = model.TargetUnit(pylon, 82, 1, seat.home[0] + 36, seat.home[1])
    assert [row.unit_tag for row in estimated(seat)] == [pylon if seen else None] * built


@pytest.mark.parametrize(("dx", "products"), [(39.5, ["Pylon", "Gateway"]), (20.5, ["Gateway"])])
def test_a_pylon_was_built_if_nothing_else_powers_a_later_building(dx, products):
    seat = builder("Protoss")
    press(seat, 100, "BuildPylon", 36)
    seat.right_click(110, seat.mineral_fields[0])
    press(seat, 900, "BuildGateway", dx, 0.5)
    assert [row.product for row in estimated(seat)] == products


@pytest.mark.parametrize(("dx", "bases"), [(10.5, 1), (40.5, 2)])
def test_a_town_hall_far_from_the_others_has_fields_although_none_was_aimed_at(dx, bases):
    press(seat := builder("Protoss"), 100, "BuildNexus", dx, 0.5)
    setup, _ = Game(seat.script.replay(1000)).survey.briefing(1)
    assert len(setup.resources) == 8 * bases


def test_a_second_order_for_a_building_of_which_one_is_enough_replaces_the_first():
    seat = builder("Protoss")
    for loop, name, dx in [(100, "Gateway", 6), (300, "Gateway", 10), (1500, "CyberneticsCore", 14)]:
        press(seat, loop, f"Build{name}", dx)
    press(seat, 1900, "BuildCyberneticsCore", 18)
    assert sites(seat) == [("Gateway", 100), ("Gateway", 300), ("CyberneticsCore", 1900)]


def test_a_drone_that_is_used_again_did_not_become_a_building():
    seat = builder("Zerg")
    press(seat, 100, "BuildSpawningPool", 6.5, 0.5)
    seat.select(110, seat.town_hall)
    assert sites(seat) == [("SpawningPool", 100)]
    seat.select(900, seat.workers[0])
    assert sites(seat) == []


@pytest.mark.parametrize("idle_selections", [0, 10])
def test_a_bots_places_go_onto_the_grid_and_its_lost_workers_build_nothing(idle_selections):
    seat = Script().player("Protoss")
    for loop in range(idle_selections):
        seat.select(10 + loop, seat.workers[3 + loop % 2])
    for loop, worker, dx in [(100, 0, 6.4), (200, 1, 7.6), (300, 2, 30)]:
        seat.select(loop, seat.workers[worker])
        press(seat, loop, "BuildPylon", dx)
    for loop, worker in [(304, 0), (1100, 1)]:
        seat.select(loop, seat.workers[worker])
        seat.right_click(loop, seat.mineral_fields[0])
    assert [row.x - seat.home[0] for row in estimated(seat)] == [6, 8]


def test_a_press_that_is_taken_back_is_no_cancelled_unit():
    seat = Script().player("Terran")
    seat.select(4, seat.town_hall)
    for loop in (180, 183, 210):
        press(seat, loop, "TrainSCV")
    assert sites(seat) == [("SCV", 180), ("SCV", 210)]


def test_an_earlier_press_that_is_taken_back_cancels_no_later_unit():
    seat = Script().player("Terran")
    seat.select(4, seat.town_hall)
    for loop in (700, 703, 730):
        press(seat, loop, "TrainSCV")
    press(seat, 1300, "MorphOrbitalCommand")
    workers = [row for row in estimated(seat) if row.product == "SCV"]
    assert [(row.order_loop, row.outcome) for row in workers] == [(700, "finished"), (730, "finished")]


def test_a_unit_is_not_cancelled_because_the_estimated_supply_is_at_its_limit():
    seat = Script().player("Terran")
    seat.select(4, seat.town_hall)
    press(seat, 200, "TrainSCV")
    game = Game(seat.script.replay(1000)).without_tracker
    game.constants = game.constants.copy()
    game.constants.rules["max_supply"] = 12
    assert [(cause.row.order_loop, cause.row.outcome) for cause in estimate(game.survey)] == [
        (200, "finished")
    ]


@pytest.mark.parametrize(("order", "outcome"), [("CancelLast", "cancelled"), ("Lift", "finished")])
def test_only_a_cancel_cancels_a_unit(order, outcome):
    seat, _ = with_barracks(6.5)
    press(seat, 1600, "TrainMarine")
    press(seat, 1950, order)
    assert [row.outcome for row in estimated(seat) if row.product == "Marine"] == [outcome]


def test_what_is_queued_in_a_building_that_dies_is_lost_and_not_cancelled():
    seat, (barracks,) = with_barracks(6.5)
    seat.set_group(1590, 1)
    press(seat, 1600, "TrainMarine")
    seat.select(1610, seat.town_hall)
    seat.death(1700, barracks, killer=2)
    seat.recall(1750, 1)
    assert [row.outcome for row in estimated(seat) if row.product == "Marine"] == ["lost"]


def test_a_building_that_is_selected_and_cancelled():
    seat = builder("Protoss")
    press(seat, 100, "BuildPylon", 6)
    seat.select(200, pylon := seat.birth(130, "Pylon"))
    press(seat, 210, "CancelBuilding")
    assert [(row.unit_tag, row.end_loop, row.outcome) for row in estimated(seat)] == [
        (pylon, 210, "cancelled")
    ]


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_morph_of_a_building(cancelled):
    seat = builder("Terran")
    seat.select(90, seat.town_hall)
    press(seat, 100, "MorphOrbitalCommand")
    if cancelled:
        press(seat, 300, "CancelMorph")
    else:
        seat.change_type(659, seat.town_hall, "OrbitalCommand")
        seat.select(662, seat.town_hall)
    (row,) = estimated(seat)
    end = (300, "cancelled") if cancelled else (659, "finished")
    assert (row.product, row.producer_tag, row.end_loop, row.outcome) == (
        *("OrbitalCommand", seat.town_hall, *end),
    )


def with_barracks(*places):
    seat, tags = builder("Terran"), []
    for number, dx in enumerate(places):
        seat.select(100 + number * 10, seat.workers[number])
        press(seat, 102 + number * 10, "BuildBarracks", dx, 0.5)
    for number, dx in enumerate(places):
        seat.camera(1500 + number * 10, seat.home[0] + dx, seat.home[1])
        tags.append(seat.birth(200, "Barracks"))
        seat.select(1502 + number * 10, tags[-1])
    return seat, tags


def add_ons(seat):
    return [row for row in estimated(seat) if row.kind == "add_on"]


def test_add_ons_go_to_the_last_of_the_selected_buildings_first():
    seat, (first, last) = with_barracks(6.5, 26.5)
    seat.camera(1590, 200, 200)
    seat.select(1600, first, last)
    press(seat, 1610, "BuildBarracksReactor", 6.5, 0.5)
    press(seat, 1614, "BuildBarracksTechLab", 6.5, 0.5)
    assert [(row.product, row.producer_tag, row.x - seat.home[0]) for row in add_ons(seat)] == [
        *(("BarracksReactor", last, 29), ("BarracksTechLab", first, 9))
    ]


def test_an_add_on_ordered_just_after_lifting_waits_for_the_landing():
    seat, _ = with_barracks(6.5)
    press(seat, 1600, "Lift")
    press(seat, 1606, "BuildBarracksReactor", 16.5, 0.5)
    (row,) = add_ons(seat)
    assert (row.x - seat.home[0], row.start_loop > 1750) == (19, True)


@pytest.mark.parametrize("sign", ["a control group loses it", "its index is used again"])
def test_a_death_is_told_when_it_shows(sign):
    seat = builder("Terran")
    worker = seat.workers[1]
    seat.select(10, *seat.workers[:3])
    seat.set_group(12, 1)
    seat.select(14, seat.town_hall)
    seat.death(500, worker, killer=2)
    if sign == "a control group loses it":
        seat.recall(600, 1)
    else:
        seat.script.types[worker + 1] = "SCV"
        seat.select(600, worker + 1)
    _, inputs = Game(seat.script.replay(1000)).survey.briefing(1)
    assert [(i.loop, i.unit_tag) for i in inputs if isinstance(i, protocol.UnitLost)] == [(600, worker)]


def test_validate_scores_against_the_tracker_but_tells_nothing_of_it():
    replay, told = load(GAME), []

    class Listening(Emulation):
        def advance(self, loop, inputs):
            told.extend(inputs)
            return super().advance(loop, inputs)

    def briefed(game, hidden):
        told.clear()
        result = validate(game, Options(emulator=Listening, without_tracker=hidden))
        return [player.type_error.max for player in result.players], list(told)

    worker = next(e.unit_tag for e in replay.tracker_events if getattr(e, "unit_type", None) == "SCV")
    events = sorted([*replay.tracker_events, model.UnitDied(3400, worker, 2, 0, 0)], key=lambda e: e.loop)
    bereaved = replace(replay, tracker_events=events)
    errors, inputs = briefed(replay, hidden=True)
    assert errors == [0, 0]
    assert briefed(bereaved, hidden=True) == ([1, 0], inputs)
    assert briefed(bereaved, hidden=False)[0] == [0, 0]


def test_a_baseline_is_not_shared_between_runs_with_and_without_the_tracker(tmp_path):
    def run(*options):
        return cli("validate", GAME, "--jobs", 0, *options)

    baseline = tmp_path / "b.json"
    assert run("--without-tracker", "--save-baseline", baseline).exit_code == 0
    assert json.loads(baseline.read_text(encoding="utf-8"))["without_tracker"] is True
    assert run("--without-tracker", "--baseline", baseline).exit_code == 0
    for refused in (run("--baseline", baseline), run("--without-tracker", "--movement")):
        assert (refused.exit_code, "without" in refused.stderr) == (2, True)
