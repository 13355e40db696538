"""Speed, scaling and memory of `sc2harness validate`, in one run. For Linux and macOS, on an idle machine.

    python benchmarks/dataset.py replays/pro replays/recent replays/aiarena [--every N] [--rounds N]

Each figure is of the whole command: start-up, workers and JSON output. Ten times the games are ten
copies of a tenth of them, so that only their number differs. A machine's speed wanders, so s2protocol and
`validate` take turns, and the quickest time of each counts. Exits with 1 if a target is missed.
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import psutil

MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


@dataclass(order=True)
class Cost:
    wall: float
    cpu: float
    largest_mb: float
    main_mb: float

    @property
    def spent(self):
        return max(self.cpu, self.wall)


def validate(paths, jobs):
    command = [sys.executable, "-m", "sc2harness", "validate", "--format", "json", "--jobs", str(jobs)]
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen([*command, *paths], stdout=output)
        main, main_bytes = psutil.Process(process.pid), 0
        # The usage that wait4 gives includes the workers, and its peak is that of the largest process.
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            with suppress(psutil.Error):
                main_bytes = max(main_bytes, main.memory_info().rss)
            time.sleep(0.02)
        wall = time.perf_counter() - start
        _, status, usage = ended
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        # A line at a time: on Linux, this process's own peak would be the least that a child can report.
        games = (json.loads(line.rstrip(b",\n")) for line in output if line.startswith(b'{"file"'))
        scored = sum(any(player["unit_error"] for player in game["players"]) for game in games)
    if scored < len(paths):
        print(f"  only {scored} of {len(paths)} games were emulated; the others cost less")
    if process.returncode not in (0, 1) or not scored:
        raise SystemExit(f"validate exited with {process.returncode}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * MAXRSS_BYTES / 1e6, main_bytes / 1e6)


def two_at_once(paths):
    """The seconds that two separate runs take side by side. It shows what the second core is worth."""
    with ThreadPoolExecutor(2) as threads:
        return fmean(cost.wall for cost in threads.map(validate, [paths, paths], [1, 1]))


def ten_copies(paths, folder):
    return [shutil.copy(path, Path(folder, f"{copy}-{path.name}")) for copy in range(10) for path in paths]


def s2protocol_seconds(paths):
    from load import seconds, with_s2protocol

    import sc2harness

    return sum(seconds(with_s2protocol, path, sc2harness.load(path).schemas) for path in paths)


def timed_round(paths, recent_paths):
    timed = (
        s2protocol_seconds(paths),
        validate(paths, 1),
        validate(paths, 2),
        two_at_once(paths),
        s2protocol_seconds(recent_paths),
        validate(recent_paths, 1),
    )
    decoding, one, two, apart, recent_decoding, recent = timed
    print(
        f"  this round: {decoding / one.spent:.2f} and {recent_decoding / recent.spent:.2f} "
        f"times s2protocol; two jobs {one.wall / two.wall:.2f}, two separate runs {2 * one.wall / apart:.2f}"
    )
    return timed


def replays(folder):
    if not (paths := sorted(folder.glob("*.SC2Replay"))):
        raise SystemExit(f"no replays in {folder}")
    return paths


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pro", type=Path, help="a folder of tournament games")
    parser.add_argument("recent", type=Path, help="another one, all of whose games are timed")
    parser.add_argument("bots", type=Path, help="a folder of bot games")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth game")
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="time each side N times")
    options = parser.parse_args()
    paths = replays(options.pro)[:: options.every]
    bots = sorted(replays(options.bots), key=lambda path: -path.stat().st_size)[:: options.every]
    print(f"{len(paths)} games; Python {platform.python_version()}, {os.cpu_count()} cores")

    recent_paths = replays(options.recent)
    rounds = [timed_round(paths, recent_paths) for _ in range(options.rounds)]
    decoding, one, two, apart, recent_decoding, recent = map(min, zip(*rounds, strict=True))
    few = validate(paths[::10], 2)
    with tempfile.TemporaryDirectory() as folder:
        many = validate(ten_copies(paths[::10], folder), 2)
    bot = validate(bots, 1)

    print(f"s2protocol, decoding only  {decoding:6.1f} s CPU; recent games {recent_decoding:.1f} s")
    runs = {
        "validate, one job": one,
        "validate, two jobs": two,
        f"{len(recent_paths)} recent games, one job": recent,
        f"{len(paths[::10])} games, two jobs": few,
        "ten copies of those": many,
        f"{len(bots)} bot games, one job": bot,
    }
    for name, cost in runs.items():
        print(
            f"{name:26} {cost.cpu:6.1f} s CPU {cost.wall:6.1f} s wall, "
            f"largest process {cost.largest_mb:.0f} MB, main process {cost.main_mb:.0f} MB"
        )
    print(f"two separate runs get {2 * one.wall / apart:.2f} times as much done as one on this machine")
    targets = [
        ("speed against s2protocol's decoding", decoding / one.spent, "at least", 2.5),
        ("the same on recent games", recent_decoding / recent.spent, "at least", 2.5),
        ("speed of two jobs against one", one.wall / two.wall, "at least", 1.8),
        ("time at ten times the games", many.wall / few.wall, "at most", 11),
        ("largest process at ten times the games", many.largest_mb / few.largest_mb, "at most", 1.2),
        ("main process at ten times the games", many.main_mb / few.main_mb, "at most", 1.2),
        ("largest process on bot games, MB", bot.largest_mb, "at most", 600),
    ]
    missed = False
    for name, value, side, target in targets:
        met = value <= target if side == "at most" else value >= target
        missed |= not met
        print(f"{name:40} {value:7.2f}  {'met' if met else 'MISSED'}: {side} {target}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
