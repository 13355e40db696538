"""CPU time of `sc2harness.load` beside s2protocol and sc2reader, on the same games in one run.

    python benchmarks/load.py replays/pro replays/aiarena [--every N]

s2protocol is timed for opening the archive and decoding game and tracker events, each of which it
drops at once. sc2reader is timed at load level 4 without its plugins, if it is installed.
"""

import argparse
import statistics
import time
from pathlib import Path

import mpyq

import sc2harness
from sc2harness.reading import schemas

try:
    import sc2reader
except ImportError:
    sc2reader = None


def with_s2protocol(path, builds):
    with path.open("rb") as file:
        archive = mpyq.MPQArchive(file, listfile=False)
        for stream in ("game", "tracker"):
            name = f"replay.{stream}.events"
            decode = getattr(schemas.protocol(builds[name]), f"decode_replay_{stream}_events")
            for _ in decode(archive.read_file(name)):
                pass


def with_sc2reader(path):
    sc2reader.load_replay(str(path), load_level=4, engine=None)


def seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def measure(folder, every):
    paths = sorted(folder.glob("*.SC2Replay"))[::every]
    if not paths:
        raise SystemExit(f"no replays in {folder}")
    ours, theirs, reader = [], [], []
    for path in paths:
        start = time.process_time()
        builds = sc2harness.load(path).schemas
        ours.append(time.process_time() - start)
        theirs.append(seconds(with_s2protocol, path, builds))
        if sc2reader:
            try:
                reader.append((seconds(with_sc2reader, path), ours[-1]))
            except Exception:  # It has no error type of its own.
                continue
    ratios = [their / our for their, our in zip(theirs, ours, strict=True)]
    print(f"{folder}: {len(paths)} games")
    print(f"  sc2harness  {sum(ours):7.2f} s, median {statistics.median(ours) * 1000:.0f} ms a game")
    print(
        f"  s2protocol  {sum(theirs):7.2f} s, {sum(theirs) / sum(ours):.1f} times ours "
        f"(median game {statistics.median(ratios):.1f}, worst {min(ratios):.1f})"
    )
    if reader:
        their, our = map(sum, zip(*reader, strict=True))
        print(
            f"  sc2reader   {their:7.2f} s, {their / our:.1f} times ours, on the {len(reader)} that it opens"
        )
    else:
        print("  sc2reader   " + ("opens none" if sc2reader else "is not installed"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth game")
    options = parser.parse_args()
    for folder in options.folders:
        measure(folder, options.every)
