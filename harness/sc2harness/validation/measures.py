"""Scores a prediction against the truth."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from sc2harness.emulator.protocol import Finished
from sc2harness.truth import Truth, Unit
from sc2harness.unit_types import COUNTED, base_type
from sc2harness.validation.playing import Prediction
from sc2harness.validation.results import Bank, Sample, Scores, Spread, Tick

TICK_LOOPS = 22


@dataclass(frozen=True, slots=True)
class Actual:
    """One player's truth, in the terms that the measures use."""

    ticks: dict[int, dict[str, int]]
    banks: dict[int, Bank]
    births: list[Finished]
    upgrades: list[Finished]


def _history(unit: Unit, player_id: int) -> Iterator[tuple[int, str | None]]:
    """At each loop where it may change, the type that the unit counts as for this player, if any."""
    finished = unit.finished_loop
    if finished is None or unit.hallucinated:
        return
    for loop in sorted({finished, unit.died_loop or 0, *(loop for loop, _ in unit.types + unit.owners)}):
        if loop >= finished:
            name = base_type(unit.type_at(loop))
            counts = name in COUNTED and unit.alive_at(loop) and unit.owner_at(loop) == player_id
            yield loop, name if counts else None


def read_actual(truth: Truth, player_id: int, until: int) -> Actual:
    changes: list[tuple[int, str, int]] = []
    births = []
    for unit in truth.units:
        if base_type(unit.types[0][1]) not in COUNTED or (
            unit.owners[0][1] != player_id and not unit.owners[1:]
        ):
            continue
        current, had_been = None, set[str | None]()
        for loop, name in _history(unit, player_id):
            if name != current:
                changes += [(loop, kind, step) for kind, step in ((current, -1), (name, 1)) if kind]
                # Coming back from a cancelled morph, or from another owner, is no birth.
                if (
                    name
                    and loop
                    and name not in had_been
                    and all(at != loop for at, _ in unit.owners[1:] or ())
                ):
                    births.append(Finished(loop, name))
                current = name
                had_been.add(name)
    changes.sort(reverse=True)
    counts: dict[str, int] = defaultdict(int)
    ticks, shown = {}, dict[str, int]()
    for tick in range(TICK_LOOPS, until + 1, TICK_LOOPS):
        if changes and changes[-1][0] <= tick:
            while changes and changes[-1][0] <= tick:
                _, name, step = changes.pop()
                counts[name] += step
            shown = {name: count for name, count in sorted(counts.items()) if count}
        ticks[tick] = shown
    banks = {
        stats.loop: Bank(stats.minerals, stats.gas, stats.supply_used, stats.supply_made)
        for stats in truth.stats.get(player_id, ())
        if stats.loop <= until
    }
    upgrades = [Finished(done.loop, done.upgrade) for done in truth.upgrades if done.player_id == player_id]
    return Actual(ticks, banks, births, upgrades)


def _paired(true: Iterable[Finished], emulated: Iterable[Finished]) -> list[tuple[int, bool]]:
    """Each true event's loop, and whether it pairs one to one with an emulated one within a tick."""
    waiting = defaultdict(list)
    for item in sorted(emulated, key=lambda item: -item.loop):
        waiting[item.name].append(item.loop)
    paired = []
    for item in sorted(true, key=lambda item: item.loop):
        loops = waiting[item.name]
        while loops and loops[-1] < item.loop - TICK_LOOPS:
            loops.pop()
        found = bool(loops) and loops[-1] <= item.loop + TICK_LOOPS
        if found:
            loops.pop()
        paired.append((item.loop, found))
    return paired


def _spread(errors: Sequence[float]) -> Spread | None:
    return Spread(round(fmean(errors), 4), round(max(errors), 1)) if errors else None


def _share(paired: list[tuple[int, bool]], until: int) -> float | None:
    found = [found for loop, found in paired if loop <= until]
    return round(fmean(found), 4) if found else None


class Comparison:
    def __init__(self, actual: Actual, prediction: Prediction) -> None:
        self.actual, self.prediction = actual, prediction
        self.unit_errors: list[int] = []
        self.type_errors: list[int] = []
        last_true = last_emulated = None
        unit_error = type_error = 0
        for loop, true in actual.ticks.items():
            emulated = prediction.units[loop]
            if true is not last_true or emulated is not last_emulated:
                gaps = [emulated.get(name, 0) - true.get(name, 0) for name in true.keys() | emulated.keys()]
                unit_error, type_error = abs(sum(gaps)), sum(map(abs, gaps))
                last_true, last_emulated = true, emulated
            self.unit_errors.append(unit_error)
            self.type_errors.append(type_error)
        self.samples = tuple(
            Sample(loop, bank, prediction.banks[loop]) for loop, bank in actual.banks.items()
        )
        self.births = _paired(actual.births, prediction.births)
        self.upgrades = _paired(actual.upgrades, prediction.upgrades)

    def scores(self, until: int) -> Scores:
        samples = [sample for sample in self.samples if sample.loop <= until]
        return Scores(
            unit_error=_spread(self.unit_errors[: until // TICK_LOOPS]),
            type_error=_spread(self.type_errors[: until // TICK_LOOPS]),
            births_matched=_share(self.births, until),
            births=sum(loop <= until for loop, _ in self.births),
            upgrades_matched=_share(self.upgrades, until),
            mineral_error=_spread([abs(s.emulated.minerals - s.true.minerals) for s in samples]),
            gas_error=_spread([abs(s.emulated.gas - s.true.gas) for s in samples]),
        )

    def ticks(self) -> tuple[Tick, ...]:
        return tuple(
            Tick(loop, true, self.prediction.units[loop]) for loop, true in self.actual.ticks.items()
        )

    def first_difference(self) -> tuple[int, str, int, int] | None:
        """The first tick with a type error: its loop, the type furthest off, and both its counts."""
        for (loop, true), error in zip(self.actual.ticks.items(), self.type_errors, strict=True):
            if error:
                emulated = self.prediction.units[loop]
                names = sorted(true.keys() | emulated.keys())
                name = max(names, key=lambda name: abs(true.get(name, 0) - emulated.get(name, 0)))
                return loop, name, true.get(name, 0), emulated.get(name, 0)
        return None
