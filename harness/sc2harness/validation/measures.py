"""Scores a prediction against the truth."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeAlias

from sc2harness.emulator.protocol import Finished
from sc2harness.truth import Truth, Unit
from sc2harness.unit_types import COUNTED, base_type
from sc2harness.validation.playing import Balances, Prediction
from sc2harness.validation.results import Bank, Sample, Scores, Spread, Tick

TICK_LOOPS = 22
_MAX_SUPPLY = 200
"""The tracker's cap goes on rising beyond the game's limit."""
_TOLD = "Archon"
"""Its birth follows from the deaths of two templars, which the emulator is told."""

Difference: TypeAlias = tuple[int, str, int, int]
"""A loop, a unit type, and its true and emulated count."""


@dataclass(frozen=True, slots=True)
class Actual:
    """One player's truth, in the terms that the measures use."""

    ticks: dict[int, dict[str, int]]
    banks: dict[int, Bank]
    births: list[Finished]
    upgrades: list[Finished]

    @property
    def last_loop(self) -> int:
        """The last that an emulator is asked about."""
        return max((*self.ticks, *self.banks))


def _history(unit: Unit, player_id: int) -> Iterator[tuple[int, str | None]]:
    """At each loop where it may change, the type that the unit counts as for this player, if any.

    The unit began as a counted type, and is the player's own unless it changed hands.
    """
    finished = unit.finished_loop
    if finished is None or unit.hallucinated:
        return
    if len(unit.types) == len(unit.owners) == 1 and (unit.died_loop is None or unit.died_loop > finished):
        yield finished, base_type(unit.types[0][1])
        if unit.died_loop is not None:
            yield unit.died_loop, None
        return
    for loop in sorted({finished, unit.died_loop or 0, *dict(unit.types), *dict(unit.owners)}):
        if loop >= finished:
            owned = unit.alive_at(loop) and unit.owner_at(loop) == player_id
            yield loop, name if owned and (name := base_type(unit.type_at(loop))) in COUNTED else None


def read_actual(truth: Truth, player_id: int, until: int) -> Actual:
    changes: list[tuple[int, str, int]] = []
    births = []
    for unit in truth.units:
        foreign = unit.owners[0][1] != player_id and len(unit.owners) == 1
        if foreign or base_type(unit.types[0][1]) not in COUNTED:
            continue
        current: str | None = None
        had_been = set()
        for loop, name in _history(unit, player_id):
            if name != current:
                if current:
                    changes.append((loop, current, -1))
                if name:
                    changes.append((loop, name, 1))
                    # Coming back from a cancelled morph, or from another owner, is no birth.
                    if loop and name not in had_been and loop not in dict(unit.owners[1:]):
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


class _Pairing:
    """True and emulated events, paired one to one by name within `window` loops."""

    def __init__(self, true: Iterable[Finished], emulated: Iterable[Finished], window: int, end: int) -> None:
        waiting = defaultdict(list)
        for item in sorted(emulated, key=lambda item: -item.loop):
            waiting[item.name].append(item.loop)
        self._true: list[tuple[Finished, bool]] = []
        self._unpaired: list[tuple[int, str]] = []
        for item in sorted((item for item in true if item.loop <= end), key=lambda item: item.loop):
            loops = waiting[item.name]
            while loops and loops[-1] < item.loop - window:
                self._unpaired.append((loops.pop(), item.name))
            found = bool(loops) and loops[-1] <= item.loop + window
            if found:
                loops.pop()
            self._true.append((item, found))
        # The partner of one in the last moments may lie beyond the end.
        self._unpaired += [
            (at, name) for name, loops in waiting.items() for at in loops if at <= end - window
        ]

    def _earning(self, until: int) -> list[bool]:
        return [found for item, found in self._true if item.loop <= until and item.name != _TOLD]

    def count(self, until: int) -> int:
        return len(self._earning(until))

    def found(self, until: int) -> float | None:
        found = [found for item, found in self._true if item.loop <= until]
        return round(fmean(found), 4) if found else None

    def matched(self, until: int) -> float | None:
        """An event at the wrong time is one miss. Each beyond the true number of its name costs as much."""
        missed = Counter(item.name for item, found in self._true if item.loop <= until and not found)
        invented = (Counter(name for loop, name in self._unpaired if loop <= until) - missed).total()
        if earning := self._earning(until):
            return round(max(0, sum(earning) - invented) / len(earning), 4)
        return 0.0 if invented else None


def _spread(errors: Sequence[float]) -> Spread | None:
    return Spread(round(fmean(errors), 4), round(max(errors), 1)) if errors else None


def _rounded(bank: Balances) -> Bank:
    return Bank(*(round(value, 1) for value in (bank.minerals, bank.gas, bank.supply_used, bank.supply_cap)))


def _cap(bank: Bank) -> float:
    return min(bank.supply_cap, _MAX_SUPPLY)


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
            Sample(loop, bank, _rounded(prediction.banks[loop])) for loop, bank in actual.banks.items()
        )
        window, end = TICK_LOOPS + prediction.declaration.step - 1, actual.last_loop
        births = (birth for birth in prediction.births if birth.name in COUNTED)
        self._births = _Pairing(actual.births, births, window, end)
        self._upgrades = _Pairing(actual.upgrades, prediction.upgrades, window, end)

    def scores(self, until: int) -> Scores:
        samples = [sample for sample in self.samples if sample.loop <= until]
        return Scores(
            unit_error=_spread(self.unit_errors[: until // TICK_LOOPS]),
            type_error=_spread(self.type_errors[: until // TICK_LOOPS]),
            births_matched=self._births.matched(until),
            births_found=self._births.found(until),
            births=self._births.count(until),
            upgrades_matched=self._upgrades.matched(until),
            upgrades_found=self._upgrades.found(until),
            mineral_error=_spread([abs(s.emulated.minerals - s.true.minerals) for s in samples]),
            gas_error=_spread([abs(s.emulated.gas - s.true.gas) for s in samples]),
            supply_error=_spread([abs(s.emulated.supply_used - s.true.supply_used) for s in samples]),
            supply_cap_error=_spread([abs(_cap(s.emulated) - _cap(s.true)) for s in samples]),
        )

    def ticks(self) -> tuple[Tick, ...]:
        return tuple(
            Tick(loop, true, self.prediction.units[loop]) for loop, true in self.actual.ticks.items()
        )

    def first_difference(self, lasting: int = 0) -> Difference | None:
        """The first tick from which a type has too many, or too few, for `lasting` loops on end.

        Of several types it gives the one that is furthest off there.
        """
        began: dict[tuple[str, bool], Difference] = {}
        for (loop, true), error in zip(self.actual.ticks.items(), self.type_errors, strict=True):
            if not error:
                began = {}
                continue
            emulated = self.prediction.units[loop]
            counts = ((name, true.get(name, 0), emulated.get(name, 0)) for name in sorted({*true, *emulated}))
            off = {
                (name, ours > real): (loop, name, real, ours) for name, real, ours in counts if ours != real
            }
            began = {way: began.get(way, now) for way, now in off.items()}
            if lasted := [first for first in began.values() if loop - first[0] >= lasting]:
                return max(lasted, key=lambda first: abs(first[2] - first[3]))
        return None
