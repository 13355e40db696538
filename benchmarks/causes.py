"""What the emulator's remaining error is due to, by putting one estimate right at a time.

    python benchmarks/causes.py replays/pro/*-[0-7]*

This is a diagnosis and never a score: it shows the emulator the true bank, and then the true supply too.
"""

import sys
from collections import defaultdict
from functools import partial
from statistics import fmean

from sc2harness import Options, load, read_truth, validate
from sc2harness.emulator import Emulation

TOLD = ("nothing", "the bank", "the bank and supply")


class Corrected(Emulation):
    def __init__(self, truth, told, setup):
        super().__init__(setup)
        self.told, self.samples = told, {stats.loop: stats for stats in truth.stats[setup.player_id]}

    def advance(self, loop, inputs):
        state, true = super().advance(loop, inputs), self.samples.get(loop)
        if true and "bank" in self.told:
            minerals, gas = self._world.bank.minerals, self._world.bank.gas
            minerals.corrected += true.minerals - state.minerals
            gas.corrected += true.gas - state.gas
            for belief in (self._estimate.minerals, self._estimate.gas):
                belief.correct(loop, 0, belief.variance)
        if true and "supply" in self.told:
            self._world.supply_used = true.supply_used
        return state


def main():
    missed = defaultdict(lambda: defaultdict(list))
    for path in sys.argv[1:]:
        replay = load(path)
        truth = read_truth(replay.tracker_events)
        for told in TOLD:
            for player in validate(replay, Options(emulator=partial(Corrected, truth, told))).players:
                missed[player.race][told].append(1 - player.births_matched)
    print("| | births missed | due to the bank | due to supply | the rest |")
    for race, shares in sorted(missed.items()):
        alone, with_bank, with_both = (fmean(shares[told]) for told in TOLD)
        parts = (alone - with_bank, with_bank - with_both, with_both)
        cells = (f"{part / alone:z.0%}" if alone else "-" for part in parts)
        print(f"| {race} | {alone:.1%} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
