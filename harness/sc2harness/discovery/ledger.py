"""Prices and supply, from how the tracker's totals move between two samples."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import TypeAlias

from sc2harness.clock import LOOPS_PER_MINUTE
from sc2harness.fit.effects import Effect
from sc2harness.model import Player, PlayerStats, Race
from sc2harness.truth import Truth
from sc2harness.unit_types import COCOONS, COUNTED, NO_WORKER_BUILDINGS, base_type, is_building

Values: TypeAlias = tuple[float, ...]
Window: TypeAlias = tuple[tuple[tuple[str, int], ...], Values]
"""How many of each thing came (or, below zero, went) between two samples, and how the totals moved."""

Entry: TypeAlias = tuple[int, str, int]
"""A loop, a thing and how many of it. `SPOILT` marks a change that cannot be accounted for."""

Solved: TypeAlias = dict[str, tuple[Values, int]]

SPOILT = ""
_MOST_KINDS = 6
_AGREEMENT = 0.7
_GAS_LOAD, _LOADS_OFF = 4, 7
PRICE_STEP = 25


def _windows(
    samples: list[PlayerStats], entries: list[Entry], totals: Callable[[PlayerStats], Values]
) -> Iterable[Window]:
    loops = [sample.loop for sample in samples]
    things: dict[int, Counter[str]] = defaultdict(Counter)
    for loop, name, count in entries:
        # A change on or next to a sample's loop may be on either side of it.
        if (first := bisect_left(loops, loop - 1)) != (last := bisect_left(loops, loop + 2)):
            things[first][SPOILT] = things[last][SPOILT] = 1
        things[last][name] += count
    for number, (before, after) in enumerate(pairwise(samples), 1):
        counts = tuple(sorted(item for item in things[number].items() if item[1]))
        if counts and SPOILT not in things[number] and len(counts) <= _MOST_KINDS:
            yield counts, tuple(new - old for old, new in zip(totals(before), totals(after), strict=True))


def _losses(player_id: int, truth: Truth) -> Iterable[tuple[int, str]]:
    for unit in truth.units:
        if (
            unit.died_loop
            and unit.killer_player_id
            and unit.owners[0][1] == player_id
            and not unit.hallucinated
        ):
            yield unit.died_loop, base_type(unit.types[-1][1])


def _uses_drone(effect: Effect, race: Race | None) -> bool:
    return race == "Zerg" and effect.kind == "build" and effect.product not in NO_WORKER_BUILDINGS


def _start(effect: Effect, train_loops: dict[str, int]) -> Entry:
    if effect.kind != "train":
        return effect.loop, effect.product, 1
    if effect.product in train_loops:
        return effect.loop - train_loops[effect.product], effect.product, 1
    return effect.loop, SPOILT, 1


def price_windows(player: Player, effects: list[Effect], truth: Truth) -> Iterable[Window]:
    """The value in use rises by a thing's price when it finishes."""
    entries: list[Entry] = []
    for effect in effects:
        end = effect.loop + (effect.duration or 0)
        if effect.kind == "cancel" or effect.product == "Archon":
            entries += [(effect.loop, SPOILT, 1), (end, SPOILT, 1)]
        elif (
            effect.kind in ("train", "building_morph")
            or effect.product == "Interceptor"
            or (effect.duration and not effect.product.startswith("CreepTumor"))
        ):
            entries.append((end, effect.product, 1))
        if _uses_drone(effect, player.race):
            # The Drone's value leaves while the building grows, and comes back as part of the building's.
            entries += [(effect.loop, "Drone", -1), (end, "Drone" if effect.duration else SPOILT, 1)]
    for loop, name in _losses(player.player_id, truth):
        if name in COUNTED or name in COCOONS or name == "Interceptor" or is_building(name):
            entries.append((loop, SPOILT, 1))
    return _windows(truth.stats[player.player_id], entries, lambda s: (s.minerals_in_use, s.gas_in_use))


def hidden_gas(old: PlayerStats, new: PlayerStats) -> int | None:
    """The gas that left the bank and went into nothing that the tracker values, as research does.

    Income is only known as a rate. But gas comes in loads of 4 and prices in steps of 25, which
    leaves one possible figure in every hundred. None where that one is far from the rate's.
    """
    income = (old.gas_rate + new.gas_rate) / 2 * (new.loop - old.loop) / LOOPS_PER_MINUTE
    before, after = (s.gas + s.gas_in_progress + s.gas_in_use + s.gas_lost for s in (old, new))
    loads = range(max(0, round(income / _GAS_LOAD) - _LOADS_OFF), round(income / _GAS_LOAD) + _LOADS_OFF + 1)
    figures = (before + count * _GAS_LOAD - after for count in loads)
    return next((gas for gas in figures if gas % PRICE_STEP == 0), None)


def supply_windows(
    player: Player, effects: list[Effect], truth: Truth, train_loops: dict[str, int]
) -> Iterable[Window]:
    """Supply is taken when work on a unit starts, and freed when it dies."""
    entries = [(loop, name, -1) for loop, name in _losses(player.player_id, truth) if name in COUNTED]
    for effect in effects:
        if effect.kind in ("train", "larva", "warp_in"):
            loop, name, _ = _start(effect, train_loops)
            entries.append((loop, base_type(name), 2 if name == "Zergling" else 1))
        elif effect.kind in ("morph", "cancel"):
            entries.append((effect.loop, SPOILT, 1))
        elif _uses_drone(effect, player.race):
            entries.append((effect.loop, "Drone", -1))
    return _windows(truth.stats[player.player_id], entries, lambda stats: (stats.supply_used,))


def solve(windows: Counter[Window], grain: float) -> Solved:
    """Each thing's values, with their votes. A window votes once all but one of its things are known.

    The best-supported things are settled first, so that a weak guess never feeds a strong one.
    """
    known: Solved = {}
    while True:
        votes: dict[str, Counter[Values]] = defaultdict(Counter)
        for (counts, moved), seen in windows.items():
            unknown = [(name, count) for name, count in counts if name not in known]
            if len(unknown) == 1:
                rest = [(known[name][0], count) for name, count in counts if name in known]
                name, count = unknown[0]
                values = tuple(
                    (total - sum(part[n] * many for part, many in rest)) / count + 0.0
                    for n, total in enumerate(moved)
                )
                votes[name][values] += seen
        leaders = {
            name: (values, count)
            for name, tally in votes.items()
            for values, count in tally.most_common(1)
            if count >= _AGREEMENT * tally.total() and all(v >= 0 and v % grain == 0 for v in values)
        }
        if not leaders:
            return known
        most = max(count for _, count in leaders.values())
        known |= {name: found for name, found in leaders.items() if found[1] * 3 >= most}
