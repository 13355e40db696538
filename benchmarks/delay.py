"""The emulator's accuracy by the delay of the player's client, which is longer on a slow connection.

python benchmarks/delay.py replays/pro/*
"""

import sys
from collections import defaultdict
from functools import partial
from statistics import fmean, median_low

from sc2harness import Options, load, validate
from sc2harness.emulator import Emulation

LONG_DELAY = 7


class Watched(Emulation):
    """Notes its latest measurement of the delay at every tick."""

    def __init__(self, delays, setup):
        super().__init__(setup)
        self.delays = delays[setup.player_id]

    def advance(self, loop, inputs):
        self.delays.append(self._client.delay)
        return super().advance(loop, inputs)


def cells(players):
    if not players:
        return "0 | - | -"
    unit_error = fmean(player.unit_error.mean for player in players)
    births = fmean(player.births_matched for player in players)
    return f"{len(players)} | {unit_error:.2f} | {100 * births:.1f}"


def main():
    short, long = defaultdict(list), defaultdict(list)
    for path in sys.argv[1:]:
        delays = defaultdict(list)
        for player in validate(load(path), Options(emulator=partial(Watched, delays))).players:
            if player.births_matched is not None:
                group = long if median_low(delays[player.player_id]) >= LONG_DELAY else short
                group[player.race].append(player)
    if not (short or long):
        raise SystemExit("no player was emulated")
    print("| | median delay | players | unit error | births matched, % |")
    print("| --- " * 5 + "|")
    for race in sorted({*short, *long}):
        print(f"| {race} | under {LONG_DELAY} loops | {cells(short[race])} |")
        print(f"| {race} | {LONG_DELAY} or more | {cells(long[race])} |")


if __name__ == "__main__":
    main()
