"""The figures of docs/multitasking.md: our APM against the replay's own, and the range of each measure.

python benchmarks/multitask.py replays/pro
"""

import statistics
import sys

from sc2harness.multitask import measure_multitasking
from sc2harness.reading import find_games

MEASURES = """apm net_apm recalls_per_minute pacs_per_minute pac_latency_ms actions_per_pac
    screen_changes_per_minute switches_per_minute longest_production_gap_seconds army_unhotkeyed_share"""


def main(paths):
    players, errors = [], []
    for source in find_games(paths):
        replay = source.load()
        measures = measure_multitasking(replay)
        players += measures.values()
        stated = [player for player in replay.players if player.user_ids and player.apm]
        errors += [abs(measures[player.player_id].apm / player.apm - 1) for player in stated]
    if not errors:
        sys.exit("no game states a player's APM")
    print(f"{len(errors)} of {len(players)} players have a stated APM")
    for limit in (0.01, 0.1):
        print(f"within {limit:.0%}: {sum(error <= limit for error in errors)}")
    print(f"median difference {statistics.median(errors):.2%}, largest {max(errors):.2%}")
    for name in MEASURES.split():
        values = [value for player in players if (value := getattr(player, name)) is not None]
        deciles = statistics.quantiles(values, n=10)
        print(f"{name:32} 10% {deciles[0]:8.2f}  median {deciles[4]:8.2f}  90% {deciles[8]:8.2f}")


if __name__ == "__main__":
    main(sys.argv[1:])
