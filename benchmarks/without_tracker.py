"""The figures of docs/production.md: estimated build orders against the hidden tracker.

python benchmarks/without_tracker.py replays/pro/*-[89a-f]*
"""

import statistics
import sys
import time
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from math import hypot

from sc2harness import Options, find_games, read_production, validate
from sc2harness._system.collector import collector_paused
from sc2harness.errors import HarnessError
from sc2harness.model import position_step
from sc2harness.unit_types import NO_WORKER_BUILDINGS, WORKERS, family

SIX_MINUTES = 8064
SECOND = 22.4
WHOLE, EARLY = "buildings, within 10 s", "buildings to 6:00, within 3 s"
UNIT_KINDS = ("train", "larva", "warp_in", "morph")


def pairs(true, estimated, apart, limit):
    """One to one, the closest first."""
    alike = defaultdict(list)
    for number, row in enumerate(true):
        alike[row.player_id, family(row.product)].append((number, row))
    near = sorted(
        (gap, number, other)
        for other, guess in enumerate(estimated)
        for number, row in alike[guess.player_id, family(guess.product)]
        if (gap := apart(row, guess)) <= limit
    )
    found, used = {}, set()
    for _, number, other in near:
        if other not in found and number not in used:
            found[other] = number
            used.add(number)
    return found


def _apart(row, guess):
    return abs(row.start_loop - guess.start_loop) if hypot(row.x - guess.x, row.y - guess.y) <= 1.5 else 1e9


def buildings(rows):
    return [row for row in rows if row.kind in ("build", "add_on") and row.product not in NO_WORKER_BUILDINGS]


def finished(rows, *kinds):
    return [row for row in rows if row.kind in kinds and row.outcome == "finished"]


class Tally:
    def __init__(self):
        self.hits = defaultdict(lambda: ([], []))
        """For each measure, whether each estimate was right, and whether each true thing was found."""
        self.units, self.workers = Counter(), []
        self.right, self.supply = defaultdict(list), defaultdict(list)

    def _match(self, name, true, estimated, apart, limit, until=1e9):
        found = pairs(true, estimated, apart, limit)
        precision, recall = self.hits[name]
        precision += [n in found for n, row in enumerate(estimated) if (row.start_loop or 0) <= until]
        recall += [n in found.values() for n, row in enumerate(true) if (row.start_loop or 0) <= until]

    def add(self, true, estimated):
        built = buildings(true), buildings(estimated)
        self._match(WHOLE, *built, _apart, 10 * SECOND)
        self._match(EARLY, *built, _apart, 3 * SECOND, SIX_MINUTES)
        for name, kind in (("upgrades", "research"), ("morphs of buildings", "building_morph")):
            done = finished(true, kind), finished(estimated, kind)
            self._match(name, *done, lambda row, guess: abs(row.end_loop - guess.end_loop), 1e9)
            self._match(
                f"{name}, end within 10 s", *done, lambda a, b: abs(a.end_loop - b.end_loop), 10 * SECOND
            )
        made, guessed = (
            Counter((r.player_id, r.product) for r in finished(rows, *UNIT_KINDS))
            for rows in (true, estimated)
        )
        self.units.update(made=made.total(), over=(guessed - made).total(), under=(made - guessed).total())
        begun = [[row for row in rows if row.start_loop is not None] for rows in (true, estimated)]
        same = pairs(
            *begun, lambda a, b: abs(a.start_loop - b.start_loop) if a.outcome == b.outcome else 1e9, SECOND
        )
        for number, row in enumerate(begun[1]):
            self.right[row.kind, row.certain].append(number in same)
            if number in same and (true_supply := begun[0][same[number]].supply) is not None:
                self.supply["to 6:00" if row.start_loop <= SIX_MINUTES else "later"].append(
                    abs(row.supply - true_supply)
                )

    def add_game(self, replay):
        true = [row for row in read_production(replay) if row.player_id in replay.player_ids.values()]
        estimated = read_production(replay, without_tracker=True)
        if (step := position_step(replay.base_build)) > 1:  # As coarse as the tracker's places then were.
            estimated = [
                replace(row, x=row.x // step * step, y=row.y // step * step) if row.x else row
                for row in estimated
            ]
        self.add(true, estimated)
        options = Options(until=SIX_MINUTES + 22, ticks=True, without_tracker=True)
        for player in validate(replay, options).players:
            if tick := next((tick for tick in player.ticks or () if tick.loop >= SIX_MINUTES), None):
                self.workers.append(abs(sum(tick.true.get(w, 0) - tick.emulated.get(w, 0) for w in WORKERS)))

    def shares(self, name):
        """Precision and recall."""
        return tuple(map(statistics.fmean, self.hits[name]))

    def units_off(self):
        return (self.units["over"] + self.units["under"]) / self.units["made"]

    def show(self):
        for name, (guesses, true) in self.hits.items():
            if guesses and true:
                precision, recall = self.shares(name)
                print(f"{name:40} precision {precision:.1%}, recall {recall:.1%} of {len(true)}")
        print(f"units made differ by {self.units_off():.2%} of {self.units['made']}")
        off = statistics.fmean(self.workers)
        print(f"workers at 6:00 are off by {off:.2f} on average, for {len(self.workers)} players")
        for when, errors in self.supply.items():
            print(f"supply {when} is off by {statistics.fmean(errors):.1f} on average")
        for (kind, certain), right in sorted(self.right.items()):
            label = f"{kind}, {'certain' if certain else 'not certain'}"
            print(
                f"{label:40} start within 1 s and same outcome: {statistics.mean(right):.1%} of {len(right)}"
            )


def main(paths):
    tally, seconds = Tally(), Counter()
    jobs = {"estimate": partial(read_production, without_tracker=True), "validate": validate}
    for number, source in enumerate(find_games(paths)):
        try:
            with collector_paused():
                tally.add_game(replay := source.load())
                for name, job in jobs.items() if number % 4 == 0 else ():
                    began = time.process_time()
                    job(replay)
                    seconds[name] += time.process_time() - began
        except HarnessError as error:
            print(f"left out: {error}")
    if not tally.workers or not seconds:
        sys.exit("no game with tracker events lasted six minutes")
    tally.show()
    print(f"time, as a share of validate's: {seconds['estimate'] / seconds['validate']:.0%}")


if __name__ == "__main__":
    main(sys.argv[1:])
