"""The check of movement, against the faults that it is for."""

import json
import subprocess
import sys
from dataclasses import asdict, replace

import pytest
from typer.testing import CliRunner

from sc2harness import Options, compare_positions, load, model, read_positions, to_rows, validate
from sc2harness.cli import app
from sc2harness.emulator import Emulation, protocol
from sc2harness.errors import ConfigError
from sc2harness.validation.movement_scores import Distances, Errors
from sc2harness.validation.tolerances import MOVEMENT_TOLERANCES
from tests.support.battles import Battle, skirmish
from tests.support.writers import write

REPLAY = skirmish()


@pytest.fixture
def against(tmp_path):
    def score(change, replay=REPLAY):
        rows = [changed for row in read_positions(REPLAY) for changed in change(asdict(row))]
        (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return compare_positions(replay, tmp_path / "rows.jsonl")

    return score


def test_right_rows_beside_the_baselines(against):
    result = against(lambda row: [row])
    scores = result.movement
    assert (result.status, scores.samples, scores.missing, scores.f1) == ("passed", 80, 0, 1)
    assert (scores.air, scores.ground) == (Distances(40, 0, 0), Distances(40, 0.38, 0.38))
    assert scores.birthplace == Errors(Distances(40, 0, 0), Distances(40, 30, 30))
    assert scores.last_target == Errors(Distances(40, 0, 0), Distances(40, 70, 70))


def test_misplaced_rows(against):
    result = against(lambda row: [row | {"y": row["y"] + 12}])
    assert result.failures == ("position_error is 12, above the tolerance of 7",)


def test_missing_rows_count_against_the_score(against):
    result = against(lambda row: [row] * (row["loop"] > 480))
    assert (result.movement.missing, result.movement.air.p90, result.movement.recall) == (16, 256, 0.8)
    assert result.failures[0].startswith("16 of 80 true positions have no row")


def test_who_fought(against):
    nobody = against(lambda row: [row | {"fighting": False}])
    assert nobody.failures == ("fights_matched is 0, below the tolerance of 0.3",)
    # The Overlord at home has ten rows, and never fought.
    everybody = against(lambda row: [row | {"fighting": True}]).movement
    assert (everybody.precision, everybody.recall) == (round(80 / 90, 4), 1)
    assert against(lambda row: [row | {"fighting": None}]).not_checked == ("fighting",)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda row: [row, row], "row 2, column unit_tag: .* already has a row"),
        (lambda row: [row | {"x": row["x"] * 4096}], "column x: .* give map cells"),
        (lambda row: [row | {"x": float("nan")}], "column x: 'nan' is not a number"),
        (lambda row: [row | {"loop": 99_999}], "after this game's last loop"),
        (lambda row: [], "is empty"),
    ],
)
def test_bad_rows(against, change, message):
    with pytest.raises(ConfigError, match=message):
        against(change)


def test_a_game_without_samples_cannot_pass(against):
    with pytest.raises(ConfigError, match="nothing was checked"):
        against(lambda row: [row], replace(REPLAY, unit_positions=[]))


def test_a_sample_is_of_the_unit_that_has_the_index_then(tmp_path):
    battle = Battle()
    old = battle.unit(battle.protoss, "Stalker", 20)
    battle.protoss.death(100, old)
    battle.script.tracker_events.append(model.UnitBorn(200, old + 1, "Archon", 1, 20, 200, None, "Merge"))
    battle.sample(240, old, 20)
    (tmp_path / "rows.csv").write_text(f"loop,unit_tag,x,y\n240,{old},99,99\n240,{old + 1},23,204\n")
    assert compare_positions(battle.replay(300), tmp_path / "rows.csv").movement.ground == Distances(1, 5, 5)


class Deaf(Emulation):
    def advance(self, loop, inputs):
        return super().advance(loop, [event for event in inputs if not hasattr(event, "selection")])


class Rooted(Emulation):
    declaration = protocol.Declaration(models=("minerals",))

    def __init__(self, setup):
        assert setup.teams is None
        super().__init__(setup)


def protoss(emulator, **options):
    options = Options(tolerances=MOVEMENT_TOLERANCES, emulator=emulator, **options)
    return validate(REPLAY, options).players[0]


def test_validate_scores_movement_only_when_asked():
    plain = protoss(Emulation)
    assert (plain.movement, "positions" in plain.not_checked) == (None, False)
    right = protoss(Emulation, movement=True)
    assert (right.position_error, right.fights_matched, right.failures) == (0.38, 1, ())
    assert to_rows(right)[0]["movement_ground_median"] == 0.38
    assert not any("tally" in name for name in to_rows(right)[0])
    assert "position_error is 30, above the tolerance of 7" in protoss(Deaf, movement=True).failures


def test_what_cannot_be_judged_is_said_to_be_unchecked():
    assert "positions" in protoss(Rooted, movement=True).not_checked
    early = protoss(Emulation, movement=True, until=500)
    assert (early.movement.samples, early.position_error) == (8, None)
    assert "positions" in early.not_checked


@pytest.mark.parametrize("name", ["game.SC2Replay", "game.SC2Replay.json"])
def test_samples_are_read_from_every_format(tmp_path, name):
    assert load(write(REPLAY, tmp_path / name)).unit_positions == REPLAY.unit_positions


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.mark.parametrize("output_format", ["csv", "jsonl"])
def test_our_own_rows_can_be_scored(tmp_path, output_format):
    game, rows = write(REPLAY, tmp_path / "game.SC2Replay"), tmp_path / "rows"
    rows.write_text(run("positions", game, "--format", output_format).stdout)
    scored = run("positions", game, "--against", rows)
    assert (scored.exit_code, scored.stdout.splitlines()[-1]) == (0, "Verdict: passed.")
    rows.write_text(run("positions", game, "--player", 1, "--format", output_format).stdout)
    assert run("positions", game, "--against", rows).exit_code == 1
    assert run("positions", game, "--against", rows, "--player", 1, "--format", output_format).exit_code == 0


@pytest.mark.parametrize("options", [("--player", 3), ("--at", "9:00"), ("--against", "x", "--anchored")])
def test_wrong_usage(tmp_path, options):
    assert run("positions", write(REPLAY, tmp_path / "game.SC2Replay"), *options).exit_code == 2


def test_a_run_pools_the_samples_and_keeps_them_when_resumed(tmp_path):
    write(REPLAY, tmp_path / "games/a.SC2Replay")
    write(skirmish(1210), tmp_path / "games/b.SC2Replay")
    command = ("validate", tmp_path / "games", "--movement", "-j", 0, "--out", tmp_path / "out")
    first, second = (run(*command, "--format", "json").stdout for _ in range(2))
    assert first == second
    assert json.loads(first)["summary"]["movement"]["ground"] == {"samples": 60, "median": 0.38, "p90": 0.38}
    assert "stays at birthplace" in run(*command).stdout


def test_an_emulator_that_leaves_out_many_positions_fails():
    class Late(Emulation):
        def advance(self, loop, inputs):
            state = super().advance(loop, inputs)
            return replace(state, positions=state.positions if loop > 480 else ())

    result = validate(REPLAY, Options(emulator=Late, movement=True, tolerances=()))
    assert (result.status, "true positions have no row" in result.reason) == ("failed", True)


PROGRAM = """
import json, sys
units = {}
for message in map(json.loads, sys.stdin):
    if message["type"] == "setup":
        print(json.dumps({"protocol": 1, "declaration": {"models": ["positions"]}}), flush=True)
        continue
    units |= {event["unit_tag"]: event for event in message["inputs"] if event["type"] == "UnitAppeared"}
    positions = [{name: unit[name] for name in ("unit_tag", "x", "y")} for unit in units.values()]
    reply = {"loop": message["loop"], "units": {}, "minerals": 0, "gas": 0, "positions": positions}
    print(json.dumps(reply), flush=True)
"""


def test_a_program_that_leaves_units_where_they_were_born(tmp_path):
    (tmp_path / "still.py").write_text(PROGRAM)
    game, program = (
        write(REPLAY, tmp_path / "game.SC2Replay"),
        f'"{sys.executable}" -S "{tmp_path / "still.py"}"',
    )
    result = run("validate", game, "--movement", "-j", 0, "--format", "json", "--emulator-cmd", program)
    scores = json.loads(result.stdout)["summary"]["movement"]
    assert scores["ground"] == scores["birthplace"]["ground"] == {"samples": 40, "median": 30, "p90": 30}


def test_an_ordinary_run_does_not_load_the_mover(tmp_path):
    code = "import sys, sc2harness as s; s.validate(s.load(sys.argv[1])); sys.exit('numpy' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", code, write(REPLAY, tmp_path / "a.SC2Replay")]).returncode == 0
    )


def test_a_page_maps_the_army(tmp_path):
    run("report", write(REPLAY, tmp_path / "game.SC2Replay"), "--out", tmp_path / "out", "-j", 0)
    page = (tmp_path / "out/game-1-player-1.html").read_text(encoding="utf-8")
    assert page.count("units: 4, median error: 0.4 cells") == 6
    assert page.count("M50.0 -200.0L50.4 -200.0") == 6
