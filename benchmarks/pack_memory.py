"""Peak memory and CPU time for reading every game of an SC2EGSet pack, at two sizes of pack.

    python benchmarks/pack_memory.py replays/sc2egset/2022_TestReplaypack.zip [--games 20 200]

Each pack is made of copies of the given game, laid out as SC2EGSet's are, and is read in a new process.
"""

import argparse
import multiprocessing
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

from sc2harness.reading import find_games


def make_pack(game_path, count, folder):
    game = find_games([game_path])[0].read_bytes()
    inner, pack = folder / "pack_data.zip", folder / "pack.zip"
    with zipfile.ZipFile(inner, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(count):
            archive.writestr(f"{number:032x}.SC2Replay.json", game)
    with zipfile.ZipFile(pack, "w", zipfile.ZIP_BZIP2) as archive:
        archive.write(inner, inner.name)
    return pack, len(game)


def peak_bytes():
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def read_pack(pack):
    start = time.process_time()
    events = [len(source.load().game_events) for source in find_games([pack])]
    return len(events), peak_bytes(), time.process_time() - start


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game", type=Path, help="an SC2EGSet game, or a pack whose first game is taken")
    parser.add_argument("--games", type=int, nargs="+", default=[20, 200])
    options = parser.parse_args()
    for count in options.games:
        with tempfile.TemporaryDirectory() as folder:
            # A child's peak starts from its parent's on Linux, so the parent must stay small.
            pack, size = in_new_process(make_pack, options.game, count, Path(folder))
            read, peak, seconds = in_new_process(read_pack, pack)
        print(
            f"{read} games of {size / 1e6:.1f} MB: peak {peak / 1e6:.0f} MB, {seconds / read:.2f} s CPU each"
        )
