"""The figures of docs/production.md: estimated build orders against the hidden tracker.

python benchmarks/without_tracker.py replays/pro/*-[89a-f]*
"""

import statistics
import sys
import time
from collections import Counter, defaultdict
from math import hypot

from sc2harness import Options, find_games, read_production, validate
from sc2harness.errors import HarnessError
from sc2harness.unit_types import NO_WORKER_BUILDINGS, WORKERS, family

SIX_MINUTES = 8064
SECOND = 22.4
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
        self.units, self.right = Counter(), defaultdict(list)

    def _match(self, name, true, estimated, apart, limit, until=1e9):
        found = pairs(true, estimated, apart, limit)
        precision, recall = self.hits[name]
        precision += [n in found for n, row in enumerate(estimated) if (row.start_loop or 0) <= until]
        recall += [n in found.values() for n, row in enumerate(true) if (row.start_loop or 0) <= until]

    def add(self, true, estimated):
        built = buildings(true), buildings(estimated)
        self._match("buildings, within 10 s", *built, _apart, 10 * SECOND)
        self._match("buildings to 6:00, within 3 s", *built, _apart, 3 * SECOND, SIX_MINUTES)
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

    def show(self):
        for name, (precision, recall) in self.hits.items():
            if precision and recall:
                shares = f"precision {statistics.mean(precision):.1%}, recall {statistics.mean(recall):.1%}"
                print(f"{name:40} {shares} of {len(recall)}")
        made, over, under = (self.units[key] for key in ("made", "over", "under"))
        print(f"units made differ by {(over + under) / made:.2%} of {made}: {over} too many, {under} too few")
        for (kind, certain), right in sorted(self.right.items()):
            label = f"{kind}, {'certain' if certain else 'not certain'}"
            print(
                f"{label:40} start within 1 s and same outcome: {statistics.mean(right):.1%} of {len(right)}"
            )


def main(paths):
    tally, workers, seconds = Tally(), [], Counter()
    for number, source in enumerate(find_games(paths)):
        try:
            replay = source.load()
            true = read_production(replay)
            began = time.process_time()
            estimated = read_production(replay, without_tracker=True)
        except HarnessError as error:
            print(f"left out: {error}")
            continue
        if number % 4 == 0:
            seconds["estimate"] += (done := time.process_time()) - began
            validate(replay)
            seconds["validate"] += time.process_time() - done
        tally.add([row for row in true if row.player_id in replay.player_ids.values()], estimated)
        for player in validate(
            replay, Options(until=SIX_MINUTES + 22, ticks=True, without_tracker=True)
        ).players:
            tick = next((tick for tick in player.ticks or () if tick.loop >= SIX_MINUTES), None)
            if tick:
                workers.append(abs(sum(tick.true.get(w, 0) - tick.emulated.get(w, 0) for w in WORKERS)))
    if not workers:
        sys.exit("no game with tracker events lasted six minutes")
    tally.show()
    print(f"workers at 6:00 are off by {statistics.mean(workers):.2f} on average, for {len(workers)} players")
    print(f"time, as a share of validate's: {seconds['estimate'] / seconds['validate']:.0%}")


if __name__ == "__main__":
    main(sys.argv[1:])
