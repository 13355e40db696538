"""What movement costs, and whether `diagnose` names wrong air speeds.

python -m benchmarks.movement PATH...
"""

import sys
import time
from statistics import median

from sc2harness import Options, find_games, validate
from sc2harness.diagnosis import conclude, examine_replay
from tests.support.speeds import AirSpeeds

FACTORS = (1, 0.8, 1.2)


def seconds(call, *arguments):
    start = time.process_time()
    return call(*arguments), time.process_time() - start


def main(paths):
    ratios, examined = [], {factor: [] for factor in FACTORS}
    for source in find_games(paths):
        replay, loading = seconds(source.load)
        plain, moving = (seconds(validate, replay, Options(movement=on))[1] for on in (False, True))
        ratios.append((loading + moving) / (loading + plain))
        for factor, games in examined.items():
            games.append(examine_replay(replay, Options(emulator=AirSpeeds(factor))))
    print(f"{len(ratios)} games. With movement, validate takes {median(ratios):.2f} times as long (median).")
    for factor, games in examined.items():
        print(f"Air speeds times {factor}:")
        for rule in conclude(games).rules:
            if rule.kind == "speed" and rule.status != "unchecked":
                print(f"  {rule.subject}: {rule.status}, {rule.emulated} for {rule.true}, {rule.cases} cases")


if __name__ == "__main__":
    main(sys.argv[1:])
