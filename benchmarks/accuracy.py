"""The tables of docs/accuracy.md, from the JSON output of `validate`.

sc2harness validate replays/pro/*-[89a-f]* --format json | python benchmarks/accuracy.py
"""

import json
import sys
from collections import defaultdict
from statistics import fmean, median

WINDOWS = ("3:00", "6:00", None)
MEASURES = {
    "unit error": lambda scores: f"{fmean(s['unit_error']['mean'] for s in scores):.2f}",
    "type error": lambda scores: f"{fmean(s['type_error']['mean'] for s in scores):.2f}",
    "births matched, %": lambda scores: f"{100 * mean_of('births_matched', scores):.1f}",
    "never over 2 off, %": lambda scores: f"{100 * fmean(s['unit_error']['max'] <= 2 for s in scores):.0f}",
    "mineral error": lambda scores: f"{median(s['mineral_error']['mean'] for s in scores):.0f}",
    "gas error": lambda scores: f"{median(s['gas_error']['mean'] for s in scores):.0f}",
}


def mean_of(share, scores):
    return fmean(score[share] for score in scores if score[share] is not None)


def main():
    games = json.load(sys.stdin)["games"]
    groups = defaultdict(list)
    for game in games:
        for player in filter(lambda player: player["unit_error"], game["players"]):
            groups[0, player["race"]].append(player)
            groups[1, game["matchup"] or "other"].append(player)
    if not groups:
        raise SystemExit("no player was emulated")
    print("| | players |", " | ".join(MEASURES), "|")
    print("| --- " * (len(MEASURES) + 2) + "|")
    for (_, name), players in sorted(groups.items()):
        windows = [[p["windows"][window] if window else p for p in players] for window in WINDOWS]
        cells = (" / ".join(map(measure, windows)) for measure in MEASURES.values())
        print(f"| {name} | {len(players)} |", " | ".join(cells), "|")
    players = [player for (kind, _), group in groups.items() if not kind for player in group]
    print(f"\n{sum(game['status'] == 'passed' for game in games)} of {len(games)} games pass")
    print(f"upgrades matched: {mean_of('upgrades_matched', players):.1%}")


if __name__ == "__main__":
    main()
