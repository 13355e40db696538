"""The games in replays/scripted/. `python -m tests.support.samples` writes them again."""

import pickle
from functools import cache
from itertools import groupby

from sc2harness.unit_types import is_building
from tests.support.corpus import SCRIPTED
from tests.support.ledger import RECIPES
from tests.support.script import Script
from tests.support.writers import replay_bytes, write

_LOOPS, _OPENING_LOOPS = 3584, 1344
_TOWN_HALL, _PRODUCTION, _ARMY = 4, 5, 1
_SPARE_LOOPS = 30
"""Each order waits this long after it became affordable, as a person's would."""

# `Zealot*2` is a command and its repeat.
_BUILD_ORDERS = {
    "Terran": "SCV SCV SupplyDepot SCV Barracks SCV SCV SCV SupplyDepot SCV Marine*2 SCV Marine",
    "Protoss": "Probe Probe Pylon Probe Gateway Probe Probe Probe Pylon Probe Zealot*2 Probe",
    "Zerg": "Drone Overlord Drone Drone*2 SpawningPool Drone Drone Drone Overlord Zergling*2 Drone",
}
_NEEDS = {"Barracks": "SupplyDepot", "Gateway": "Pylon", "Marine": "Barracks", "Zealot": "Gateway"}
_NEEDS["Zergling"] = "SpawningPool"


def _wait(seat, loop, unit_type, count):
    """The first loop from `loop` on at which the game would take the order."""
    recipe = RECIPES[unit_type]
    while not (
        seat.ledger.affords(max(loop - _SPARE_LOOPS, 0), recipe, count)
        and seat.ledger.affords(loop, recipe, count)
        and (recipe.ability != "LarvaTrain" or len(seat.larvae(loop - 4)) >= count)
    ):
        loop += 4
        assert loop < _LOOPS, f"{unit_type} never becomes possible"
    return loop


def _play(seat):
    x, y = seat.home
    seat.camera(2, x, y)
    seat.select(4, seat.town_hall)
    seat.set_group(6, _TOWN_HALL)
    loop, ready, buildings, army = 16, {}, {}, []
    for step in _BUILD_ORDERS[seat.player.race].split():
        unit_type, _, times = step.partition("*")
        count, needs, recipe = int(times or 1), _NEEDS.get(unit_type), RECIPES[unit_type]
        loop = _wait(seat, max(loop, ready.get(needs, 0) + 16), unit_type, count)
        if is_building(unit_type):
            place = (x - 6 - 3 * len(seat.ledger.purchases) % 9, y + len(seat.ledger.purchases))
            seat.camera(loop - 8, *place)
            seat.select(loop - 4, seat.workers[len(seat.ledger.purchases)])
            buildings[unit_type] = seat.build(loop, unit_type, place)
            ready.setdefault(unit_type, seat.ledger.purchases[-1][1])
            seat.camera(loop + 28, x, y)
        elif seat.player.race == "Zerg":
            seat.select(loop - 4, *seat.larvae(loop - 4))
            tags = [tag for n in range(count) for tag in seat.hatch(loop + 4 * n, unit_type, repeat=n > 0)]
        else:
            if needs and not seat.groups[_PRODUCTION]:
                seat.select(loop - 8, buildings[needs])
                seat.set_group(loop - 6, _PRODUCTION)
            seat.recall(loop - 4, _PRODUCTION if needs else _TOWN_HALL)
            tags = [seat.train(loop + 4 * n, unit_type, repeat=n > 0) for n in range(count)]
        if needs and recipe.ability:
            born = {event.unit_tag: event.loop for event in seat.script.tracker_events}
            army += [(born[tag], tag) for tag in tags]
        seat.recall(loop + 32, _TOWN_HALL)
        loop += 48
    for born, tags in groupby(sorted(army), key=lambda pair: pair[0]):
        loop = max(loop, born) + 20
        seat.select(loop, *(tag for _, tag in tags))
        seat.append_group(loop + 4, _ARMY)
        seat.recall(loop + 8, _ARMY)
        seat.right_click(loop + 12, (x + 12, y + 12))


def played(first, second, loops=_LOOPS):
    """A game between two races, by default of 2:40."""
    script = Script()
    seats = [script.player(first, result="win"), script.player(second, result="loss")]
    for seat in seats:
        _play(seat)
    seats[1].leave(loops)
    return script.replay(loops)


@cache
def _pickled(first, second):
    return pickle.dumps(played(first, second))


def sample(first, second):
    """The caller's own copy of that game, which is played only once."""
    return pickle.loads(_pickled(first, second))


@cache
def opening(first, second):
    """The file of such a game that ends at 1:00, for tests to which its length is nothing."""
    return replay_bytes(played(first, second, _OPENING_LOOPS))


SAMPLES = {
    "protoss-zerg.SC2Replay": ("Protoss", "Zerg"),
    "terran-protoss.SC2Replay": ("Terran", "Protoss"),
    "zerg-terran.SC2Replay.json": ("Zerg", "Terran"),
}

if __name__ == "__main__":
    for name, races in SAMPLES.items():
        write(sample(*races), SCRIPTED / name)
