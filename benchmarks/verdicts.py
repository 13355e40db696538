"""How often a verdict is right: the figures under "The default tolerances" in docs/accuracy.md.

python -m benchmarks.verdicts tolerances replays/pro/*
python -m benchmarks.verdicts baseline $(ls replays/pro/*-[89a-f]* | awk 'NR % 5 == 0' | head -24)
"""

import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from sc2harness import Options, load
from sc2harness._system.collector import collector_paused
from sc2harness.dataset import fingerprints
from sc2harness.dataset.baseline import Comparer, save_baseline
from sc2harness.dataset.results import Row
from sc2harness.dataset.verdict import Judged
from sc2harness.emulator import Emulation
from sc2harness.game import Game
from sc2harness.validation.game import validate_game
from tests.support.broken import (
    WRONG_RULES,
    DropsRepeats,
    SwapsZealotAndStalker,
    income,
    scaled,
    slow_workers,
)


def rows_by_emulator(emulators, paths):
    rows = defaultdict(list)
    for path in paths:
        with collector_paused():
            game, sha256 = Game(load(path)), fingerprints.of_files([Path(path)])
            for name, emulator in emulators.items():
                rows[name].append(Row(validate_game(game, Options(emulator=emulator)), sha256))
    return rows


def tolerances(paths):
    emulators = {
        "ours": Emulation,
        **WRONG_RULES,
        "workers take a tenth longer": slow_workers,
        "repeats are dropped": DropsRepeats,
        "Zealot and Stalker are swapped": SwapsZealotAndStalker,
    }
    print("| emulator | games that fail |\n| --- | --- |")
    for name, rows in rows_by_emulator(emulators, paths).items():
        crashed = [row.result.reason for row in rows if "the emulator failed" in (row.result.reason or "")]
        assert not crashed, f"{name} fails for the wrong reason: {crashed[0]}"
        print(f"| {name} | {sum(row.result.status == 'failed' for row in rows)} of {len(rows)} |")


def harmless(seed):
    """One rate of the economy, or all of the income, moved by up to 0.3%."""
    chance = random.Random(seed)
    what = chance.choice(
        ["_per_minute", "minerals_per_minute", "gas_per_minute", "mule_minerals", "worker_speed"]
    )
    factor = round(1 + chance.choice((-1, 1)) * chance.uniform(0.0005, 0.003), 4)
    return f"{seed}: {what.strip('_')} x{factor}", scaled("rules", factor, lambda name: what in name)


def baseline(paths):
    slower = scaled("loops", 1.1, lambda name: name in ("TrainMarine", "TrainQueen"))
    emulators = {"ours": Emulation, "income x1.002": income(1.002), "Marines and Queens 10% slower": slower}
    runs = rows_by_emulator(emulators | dict(map(harmless, range(20))), paths)
    with tempfile.TemporaryDirectory() as folder:
        save_baseline(Path(folder, "baseline.json"), runs.pop("ours"), None)
        comparer = Comparer(Path(folder, "baseline.json"), None)
    print("| change | games that fail, by game | by run |\n| --- | --- | --- |")
    for name, rows in runs.items():
        by_game, by_run = (
            sum(Judged(r, comparer.compare(r), by).fails for r in rows) for by in (False, True)
        )
        failures = [*comparer.compare_run(rows).failures, *[f"{by_run} games"] * bool(by_run)]
        print(f"| {name} | {by_game} of {len(rows)} | {'; '.join(failures) or 'accepted'} |")


if __name__ == "__main__":
    {"tolerances": tolerances, "baseline": baseline}[sys.argv[1]](sys.argv[2:])
