"""The figures of docs/production.md for games with tracker events.

python benchmarks/production.py ties replays/pro
python benchmarks/production.py spawningtool replays/pro     (needs the `test` extra)
"""

import statistics
import sys
import time
from collections import Counter, defaultdict

from sc2harness import find_games, validate
from sc2harness.errors import HarnessError
from sc2harness.game import Game
from sc2harness.production import effects, trace

TRAIN_TIMES = {"SCV": 272, "Marine": 400}
UNIT_KINDS = ("train", "larva", "warp_in", "morph")
SUPPLIERS = ("SupplyDepot", "Pylon", "Overlord", "CommandCenter", "Nexus", "Hatchery")
ROWS_OF_A_PRESS = {"Zergling": 2}
WHOLE_SELECTION = {"Archon": 2, "WarpGate": 1, "Gateway": 1}
"""These presses work on everything selected; the number is how many selected units one row uses up."""


class Anchors:
    """The moments at which a building can have started something, read from the replay and not the rows."""

    def __init__(self, game):
        self.presses, self.births, self.room = defaultdict(set), defaultdict(set), defaultdict(set)
        for order in game.orders:
            for tag in order.selection if order.product else ():
                self.presses[tag, order.product].add(order.loop)
        for unit in game.truth.units:
            self.births[unit.creator_tag].add(unit.first_loop if unit.creator_ability else None)
            if unit.types[0][1] in SUPPLIERS:
                self.room[unit.owners[0][1]].add(unit.finished_loop)
            if unit.killer_player_id:
                self.room[unit.owners[-1][1]].add(unit.died_loop)

    def under(self, row, start, slack=1):
        near = set(range(round(start) - slack, round(start) + slack + 1))
        if near & self.presses[row.producer_tag, row.product]:
            return "a press"
        if near & self.births[row.producer_tag]:
            return "the previous birth"
        return "new supply" if near & self.room[row.player_id] else "nothing"


def _games(paths):
    for source in find_games(paths):
        try:
            game = Game(source.load())
            if game.truth and game.constants and game.orders:
                yield source, game
        except HarnessError as error:
            print(f"left out: {error}")


def ties(paths):
    shares, starts, seconds = defaultdict(list), Counter(), Counter()
    for number, (_, game) in enumerate(_games(paths)):
        began = time.process_time()
        causes = trace(game).causes
        if number % 10 == 0:
            seconds["production"] += (traced := time.process_time()) - began
            validate(game.replay)
            seconds["validate"] += time.process_time() - traced
        anchors, humans = Anchors(game), set(game.replay.player_ids.values())
        for cause in (cause for cause in causes if cause.row.player_id in humans):
            row = cause.row
            shares[f"certain, {row.kind}"].append(row.certain)
            if row.outcome == "finished" and row.kind in UNIT_KINDS:
                shares["finished units tied to a press"].append(cause.press is not None)
            if row.outcome == "finished" and row.product in TRAIN_TIMES:
                took = row.end_loop - row.start_loop
                shares["SCVs and Marines with the exact time"].append(took == TRAIN_TIMES[row.product])
            if row.outcome == "finished" and row.kind == "train":
                starts[anchors.under(row, row.start_loop)] += 1
        uses = Counter(cause.press.index for cause in causes if cause.press)
        for index, (order, effect) in enumerate(zip(game.orders, effects(game), strict=True)):
            if order.product:
                shares["effect agrees with the rows"].append(effect == (index in uses))
                shares[f"presses with an effect, {order.ability.kind}"].append(bool(effect))
            if effect:
                most = ROWS_OF_A_PRESS.get(order.product, 1)
                shares["presses with one row, or a pair of Zerglings"].append(uses[index] == most)
                if order.product in WHOLE_SELECTION:
                    most = len(order.selection) // WHOLE_SELECTION[order.product]
                shares["presses used no more than they can be"].append(uses[index] <= most)
    if not starts:
        sys.exit("no game has a trained unit")
    for name, values in sorted(shares.items()):
        print(f"{name:48} {statistics.mean(values):8.2%}  {sum(values)} of {len(values)}")
    for name, count in starts.most_common():
        print(f"{'trained units that start on ' + name:48} {count / starts.total():8.2%}  {count}")
    print(f"time, as a share of validate's: {seconds['production'] / seconds['validate']:.0%}")


def _their_starts(file):
    """spawningtool's start for each player, type and birth. Its build orders do not say which birth."""
    from spawningtool.parser import GameParser

    starts = {}

    class Recording(GameParser):
        def adjust_build_time(self, frame, player, unit_name, *rest):
            answer = super().adjust_build_time(frame, player, unit_name, *rest)
            starts[player, unit_name, frame] = answer[0]
            return answer

    Recording(file).get_parsed_data()
    return starts


def spawningtool(paths):
    gaps, right = defaultdict(list), defaultdict(Counter)
    for _, game in _games(paths):
        theirs, anchors = _their_starts(game.replay.file), Anchors(game)
        for row in (cause.row for cause in trace(game).causes):
            start = theirs.get((row.player_id, row.product, row.end_loop))
            if start is not None and row.kind == "train" and row.outcome == "finished":
                group = "boosted" if row.boosted else "unboosted"
                gaps[group].append(abs(start - row.start_loop))
                if gaps[group][-1] > 22:
                    fits = (anchors.under(row, loop, 11) != "nothing" for loop in (row.start_loop, start))
                    right[group][("neither", "spawningtool", "we", "both")[2 * next(fits) + next(fits)]] += 1
    if not gaps:
        sys.exit("no unit could be compared")
    for group, values in sorted(gaps.items()):
        print(
            f"{group}: {len(values)} units, {statistics.mean(gap <= 22 for gap in values):.1%} within 1 s, "
            f"median difference {statistics.median(values):.0f} loops, largest {max(values):.0f}\n"
            f"  of the others, within half a second of a press, birth or new supply: {dict(right[group])}"
        )


if __name__ == "__main__":
    {"ties": ties, "spawningtool": spawningtool}[sys.argv[1]](sys.argv[2:])
