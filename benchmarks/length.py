"""Whether the time of a validation grows in step with the length of the game.

    python -m benchmarks.length replays/aiarena

It compares a scripted game of 10 minutes with the same play for 100 minutes, and the first half of a folder's
longest game with all of it. Exits with 1 if an event costs over a quarter more in the longer game.
"""

import argparse
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import sc2harness
from sc2harness._system.collector import collector_paused
from tests.support.script import Script
from tests.support.writers import write

TEN_MINUTES = 13_440
ROUND_LOOPS = 448
MOST = 1.25


def scripted(loops):
    """In each round both players make a unit, drive an army that they keep replacing, and look around."""
    script = Script()
    terran, zerg = script.player("Terran"), script.player("Zerg")
    barracks = terran.start(100, "Barracks", finish=200)
    zerg.start(100, "SpawningPool", finish=200)
    armies = {terran: [], zerg: []}
    for start in range(ROUND_LOOPS, loops - ROUND_LOOPS, ROUND_LOOPS):
        terran.select(start, barracks)
        zerg.select(start, *zerg.larvae(start))
        made = {terran: [terran.train(start + 4, "Marine")], zerg: zerg.hatch(start + 4, "Zergling")}
        for seat, army in armies.items():
            for loop in range(start + 16, start + 400, 8):
                seat.select(loop, *(army if army and loop % 16 else [seat.town_hall]))
                seat.camera(loop + 1, 40 + loop % 50, 60)
                seat.right_click(loop + 2, (40 + loop % 50, 60))
            seat.select(start + 404, seat.town_hall)
            while len(army) > 2:
                seat.death(start + 420, army.pop(0), killer=3 - seat.player.player_id)
            army += made[seat]
    return script.replay(loops)


def seconds(work):
    """The least CPU time of three."""
    times = []
    for _ in range(3):
        start = time.process_time()
        with collector_paused():
            result = work()
        times.append(time.process_time() - start)
        if not all(player.unit_error for player in result.players):
            raise SystemExit(f"{result.file} was not emulated: {result.reason}")
    return min(times)


def scripted_cost(loops):
    with tempfile.TemporaryDirectory() as folder:
        path = write(replay := scripted(loops), Path(folder, "scripted.SC2Replay"))
        return replay, seconds(lambda: sc2harness.validate(sc2harness.load(path)))


def cost_to(replay, loops):
    streams = ("game_events", "tracker_events", "unit_positions")
    kept = {name: [event for event in getattr(replay, name) if event.loop <= loops] for name in streams}
    part = replace(replay, loops=loops, **kept)
    return part, seconds(lambda: sc2harness.validate(part))


def compare(title, *runs):
    print(title)
    each = []
    for replay, cost in runs:
        events = len(replay.game_events) + len(replay.tracker_events)
        each.append(cost / events)
        print(f"  {replay.loops:7,} loops {events:9,} events {cost:6.2f} s")
    print(f"  an event of the longer game costs {each[1] / each[0]:.2f} times as much (at most {MOST})")
    return each[1] / each[0] <= MOST


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bots", type=Path, help="a folder of bot games")
    paths = sorted(parser.parse_args().bots.glob("*.SC2Replay"))
    longest = max(map(sc2harness.load, paths), key=lambda replay: replay.loops)
    met = [
        compare("scripted, read and validated", scripted_cost(TEN_MINUTES), scripted_cost(10 * TEN_MINUTES)),
        compare(
            f"{Path(longest.file).name}, validated",
            cost_to(longest, longest.loops // 2),
            cost_to(longest, longest.loops),
        ),
    ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
