"""The figures of docs/movement.md that `validate --movement` does not print.

python -m benchmarks.movement time PATH...
python -m benchmarks.movement speeds PATH...
python -m benchmarks.movement errors PATH...
"""

import sys
import time
from collections import Counter, defaultdict
from contextlib import nullcontext
from statistics import median
from unittest.mock import patch

from sc2harness import Options, find_games, validate
from sc2harness._system.collector import collector_paused
from sc2harness.diagnosis import conclude, examine_replay
from sc2harness.emulator.battlefield import SAMPLE_LOOPS
from sc2harness.game import Game
from sc2harness.movement.kinds import unit_data
from sc2harness.movement.mover import Mover
from sc2harness.validation.movement import MovementCheck, emulate, has_row, sample_loops
from sc2harness.validation.movement_scores import PARTS, MovementTally
from tests.support.speeds import AirSpeeds

LEFT_OUT = {
    "ours": None,
    "anchored": None,
    "without auto-engage": "sc2harness.movement.combat.Sights.engage",
    "without the places of clicked units": "sc2harness.movement.commands._sighted",
}
WALKS = {"under 5": 5, "5 to 25": 25, "over 25": float("inf")}


def seconds(source, movement):
    with collector_paused():
        start = time.process_time()
        validate(source.load(), Options(movement=movement))
        return time.process_time() - start


def cost(sources):
    seconds(sources[0], True)  # Loads the tables and NumPy.
    times = [(seconds(source, False), seconds(source, True)) for source in sources]
    plain, moving = map(median, zip(*times, strict=True))
    ratios = [with_it / without for without, with_it in times]
    print(f"The median of {len(times)} games takes {plain:.2f} s of CPU, and {moving:.2f} s with movement.")
    print(f"The ratio is {median(ratios):.2f} in the median, and {max(ratios):.2f} at most.")


def speeds(sources):
    examined = {factor: [] for factor in (1, 0.8, 1.2)}
    for source in sources:
        with collector_paused():
            replay = source.load()
            for factor, games in examined.items():
                games.append(examine_replay(replay, Options(emulator=AirSpeeds(factor))))
    for factor, games in examined.items():
        rules = [rule for rule in conclude(games).rules if rule.kind == "speed"]
        print(f"Air speeds times {factor}: {dict(Counter(rule.status for rule in rules))}")
        for rule in rules:
            if rule.status != "unchecked":
                print(f"  {rule.subject}: {rule.status}, {rule.emulated} for {rule.true}, {rule.cases} cases")


def count_by_walk(samples, positions, walks):
    """Files each error under how far the mover took the unit since the row before."""
    for sample in samples:
        rows = [positions.get(sample.loop - ago, {}).get(sample.unit.unit_tag) for ago in (0, SAMPLE_LOOPS)]
        if all(rows):
            now, before = (complex(row.x, row.y) for row in rows)
            walk = next(name for name, cells in WALKS.items() if abs(now - before) < cells)
            layer = "air" if unit_data().flies(sample.unit.type_at(sample.loop)) else "ground"
            walks.count(f"{layer}, moved {walk} cells", round(PARTS * abs(now - sample.place)))


def errors(sources):
    tallies, walks, rows = defaultdict(MovementTally), MovementTally(), 0
    for source in sources:
        game = Game(source.load())
        check, players, end = MovementCheck(game), game.replay.players, game.replay.loops
        rows += sum(has_row(unit, loop) for unit in game.truth.units for loop in sample_loops(end))
        for name, part in LEFT_OUT.items():
            anchors = check.samples if name == "anchored" else ()
            with collector_paused(), patch(part, lambda *_: None) if part else nullcontext():
                positions = emulate(game, players[0], Mover, sample_loops(end), anchors)
            tallies[name].add(check.tally(positions, [player.player_id for player in players], end))
            if name == "ours":
                count_by_walk(check.samples, positions, walks)
    print(f"{tallies['ours'].scores().samples} of the {rows} rows of {len(sources)} games have a sample.")
    for name, tally in tallies.items():
        scores = tally.scores()
        print(f"{name}: air {scores.air}, ground {scores.ground}, F1 {scores.f1}")
    for name in sorted(walks.errors):
        print(f"{name}: {walks.distances([name])}")


if __name__ == "__main__":
    job = {"time": cost, "speeds": speeds, "errors": errors}[sys.argv[1]]
    job(list(find_games(sys.argv[2:])) or sys.exit("no games found"))
