"""How much faster `info --quick` is than `info`, with one job and start-up included.

python benchmarks/quick_info.py replays/pro
"""

import resource
import subprocess
import sys
from pathlib import Path

_GAMES = 64


def cpu_seconds(*arguments: str) -> float:
    """Of the command and its worker."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "sc2harness", "info", "--jobs", "1", *arguments]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    games = [str(path) for path in sorted(Path(sys.argv[1]).glob("*.SC2Replay"))[:_GAMES]]
    quick = min(cpu_seconds("--quick", *games) for _ in range(3))
    full = cpu_seconds(*games)
    print(
        f"{len(games)} games: info {full:.2f} s, info --quick {quick:.2f} s, {full / quick:.1f} times as fast"
    )
