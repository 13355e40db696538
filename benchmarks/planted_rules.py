"""How many planted wrong rules `diagnose` names, and how often it names a right one.

    python benchmarks/planted_rules.py replays/pro/*-[89a-f]* --games 40 --runs 100 --at-once 1

Each run gives our emulator some wrong constants, drawn first by kind and then among the rules of that kind
that have 20 cases or more. A wrong constant concerns one race, so only its players are played again.
"""

import argparse
import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial

from sc2harness import Options, load
from sc2harness._system.collector import collector_paused
from sc2harness.diagnosis import Examined, GameNote, conclude
from sc2harness.diagnosis.examining import prepare
from sc2harness.game import Game
from sc2harness.inference import Emulation

ERRORS = {"time": 0.08, "mineral_price": 25, "gas_price": 25, "supply": 1, "income": 0.05, "chrono": 0.1}


@dataclass(frozen=True)
class Plant:
    kind: str
    subject: str
    race: str
    error: float

    def apply(self, setup):
        constants, name = setup.constants, self.subject
        if self.kind == "time":
            makers = {a.name for a in setup.table.abilities.values() if a.product == name}
            for order in makers & constants.loops.keys():
                constants.loops[order] = round(constants.loops[order] * (1 + self.error))
        elif self.kind == "supply":
            constants.supply[name] = constants.supply.get(name, 0) + self.error
        elif self.kind.endswith("_price"):
            price = list(constants.prices.get(name, (0, 0)))
            price[self.kind == "gas_price"] += self.error
            constants.prices[name] = tuple(price)
        else:
            prefix = "chrono_speed" if self.kind == "chrono" else f"{name}_per_minute."
            for rule in constants.rules:
                constants.rules[rule] *= 1 + self.error * rule.startswith(prefix)


def planted(plants, setup):
    for plant in plants:
        if plant.race == setup.race:
            plant.apply(setup)
    return Emulation(setup)


def draw(rules, chance, count):
    """Either way where the value stays above zero."""
    by_kind = defaultdict(list)
    for rule in rules:
        if rule.kind in ERRORS and rule.cases >= 20 and rule.subject != "duration":
            by_kind[rule.kind].append(rule)
    if sum(map(len, by_kind.values())) < count:
        raise SystemExit(f"these games show too few rules often enough to plant {count}; give more games")
    plants = {}
    while len(plants) < count:
        rule = chance.choice(by_kind[chance.choice(sorted(by_kind))])
        error = ERRORS[rule.kind]
        error *= chance.choice([1, -1]) if error < 1 or rule.true > error else 1
        plants[rule.kind, rule.subject, rule.race] = Plant(rule.kind, rule.subject, rule.race, error)
    return plants


def examined(player, emulator):
    with collector_paused():
        return Examined(GameNote(player.file, "used"), player.try_out(emulator))


def trials(paths, runs, at_once, seed):
    """For each run, what was planted and what was found wrong. The first run plants nothing."""
    players = [player for path in paths for player in prepare(Game(load(path)), Options())]
    sound = [examined(player, Emulation) for player in players]
    unbroken, chance = conclude(sound), random.Random(seed)
    yield {}, {(rule.kind, rule.subject, rule.race) for rule in unbroken.wrong}
    for _ in range(runs):
        plants = draw(unbroken.rules, chance, at_once)
        races, emulator = {race for _, _, race in plants}, partial(planted, plants.values())
        diagnosis = conclude(
            examined(player, emulator) if player.case.setup.race in races else known
            for player, known in zip(players, sound, strict=True)
        )
        yield plants, {(rule.kind, rule.subject, rule.race) for rule in diagnosis.wrong}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    for name, default in (("games", 40), ("runs", 100), ("at-once", 1), ("seed", 1)):
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    paths = random.Random(given.seed).sample(sorted(given.paths), min(given.games, len(given.paths)))
    drawn, named, false = Counter(), Counter(), 0
    for plants, found in trials(paths, given.runs, given.at_once, given.seed):
        drawn.update(kind for kind, _, _ in plants)
        named.update(kind for kind, _, _ in plants.keys() & found)
        false += len(found - plants.keys())
        if found != plants.keys():
            missed = [plants[key] for key in plants.keys() - found]
            print(f"missed {missed}; false {found - plants.keys()}; planted {list(plants)}", flush=True)
    for kind, count in sorted(drawn.items()):
        print(f"{kind}: {named[kind]} of {count}")
    print(f"named {named.total()} of {drawn.total()}; {false / given.runs:.2f} false findings a run")


if __name__ == "__main__":
    main()
