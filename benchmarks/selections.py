"""The figures of docs/selections.md.

    python benchmarks/selections.py checks replays         # checks and violations by kind, and their cost
    python benchmarks/selections.py sc2reader replays/pro  # needs `pip install sc2reader`

sc2reader is given its own SelectionTracker plugin, and the two active selections are compared as sets of
tags at every command of a player. Repeats are left out, since sc2reader does not treat them as commands.
"""

import argparse
import gc
import io
import sys
import time
from collections import Counter

from sc2harness.errors import UnreadableError
from sc2harness.orders import read_orders
from sc2harness.reading import find_games
from sc2harness.selections.tracker import track_selections
from sc2harness.truth import read_truth
from sc2harness.validation.selections import run_checks


def count_checks(sources):
    games, checks, violations, seconds = Counter(), Counter(), Counter(), Counter()

    def timed(name, function, *arguments):
        start = time.process_time()
        result = function(*arguments)
        seconds[name] += time.process_time() - start
        return result

    gc.disable()  # As in `sc2harness validate`.
    for source in sources:
        try:
            replay = timed("load", source.load)
        except UnreadableError as error:
            games["unreadable"] += 1
            print(error, file=sys.stderr)
            continue
        games["with tracker events" if replay.tracker_events else "without tracker events"] += 1
        steps = timed("track", track_selections, replay.game_events)
        truth = read_truth(replay.tracker_events) if replay.tracker_events else None
        orders = read_orders(replay, steps)
        for player in (player for player in replay.players if player.user_ids):
            outcomes = timed("check", list, run_checks(replay, player, steps, orders, truth, replay.loops))
            for name, (made, failures) in outcomes:
                checks[name] += made
                violations[name] += len(failures)
                if failures:
                    print(f"{source.name}, player {player.player_id}: {name}, first {failures[0]}")
    print("games:", dict(games))
    for name, made in checks.items():
        print(f"{name:28} {made:12,} checks {violations[name]:6,} violations")
    print(f"{'all':28} {checks.total():12,} checks {violations.total():6,} violations")
    print("CPU seconds:", {name: round(spent, 1) for name, spent in seconds.items()})


def sc2reader_selections(data, user_ids):
    """`(loop, user id, tags)` for each command."""
    import sc2reader
    from sc2reader.engine import GameEngine
    from sc2reader.engine.plugins import ContextLoader, SelectionTracker
    from sc2reader.events import game

    seen = []

    class Recorder:
        name = "Recorder"

        def handleCommandEvent(self, event, _):
            retargets = isinstance(
                event, game.UpdateTargetPointCommandEvent | game.UpdateTargetUnitCommandEvent
            )
            if event.pid in user_ids and not retargets:
                seen.append((event.frame, event.pid, {unit.id for unit in event.player.selection[10]}))

    engine = GameEngine([ContextLoader(), SelectionTracker(), Recorder()])
    replay = sc2reader.load_replay(io.BytesIO(data), engine=engine)
    if replay.plugin_failures:
        raise RuntimeError(replay.plugin_result)
    return seen


def compare_with_sc2reader(sources):
    shares, agreed, total = [], 0, 0
    for source in sources:
        replay = source.load()
        orders = read_orders(replay, track_selections(replay.game_events))
        ours = [(order.loop, order.user_id, set(order.selection)) for order in orders if not order.repeat]
        theirs = sc2reader_selections(source.read_bytes(), replay.player_ids)
        if not ours or [command[:2] for command in ours] != [command[:2] for command in theirs]:
            sys.exit(f"{source.name}: the two do not list the same commands")
        same = sum(one == other for one, other in zip(ours, theirs, strict=True))
        shares.append(same / len(ours))
        agreed, total = agreed + same, total + len(ours)
    print(f"{len(shares)} games, {total:,} commands, same selection for {agreed:,} ({agreed / total:.1%})")
    print(f"games that agree throughout: {shares.count(1)}; worst game: {min(shares):.1%}")


if __name__ == "__main__":
    jobs = {"checks": count_checks, "sc2reader": compare_with_sc2reader}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("paths", nargs="+")
    arguments = parser.parse_args()
    jobs[arguments.job](find_games(arguments.paths) or sys.exit("no games found"))
