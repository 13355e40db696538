"""Plays an emulator through a game, a tick at a time, so that it cannot look ahead."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import isfinite
from operator import attrgetter

from sc2harness.emulator.protocol import EmulatorFactory, Finished, Input, Setup, State
from sc2harness.errors import EmulatorError
from sc2harness.unit_types import COUNTED
from sc2harness.validation.results import Bank

_LOOP = attrgetter("loop")


@dataclass(slots=True)
class Prediction:
    """What an emulator answered, by the loop asked about."""

    units: dict[int, dict[str, int]] = field(default_factory=dict)
    banks: dict[int, Bank] = field(default_factory=dict)
    births: list[Finished] = field(default_factory=list)
    upgrades: list[Finished] = field(default_factory=list)
    refusals: int = 0
    overdrafts: int = 0


def _counts(state: State) -> dict[str, int]:
    for name, count in state.units.items():
        if name not in COUNTED:
            raise ValueError(f"{name!r} is not the base type of a counted unit")
        if type(count) is not int or count < 0:
            raise ValueError(f"{count!r} is not a number of {name} units")
    return {name: count for name, count in sorted(state.units.items()) if count}


def _bank(state: State) -> Bank:
    values = (state.minerals, state.gas, state.supply_used, state.supply_cap)
    if not all(map(isfinite, values)):
        raise ValueError("minerals, gas and supply must be finite numbers")
    return Bank(*(round(float(value), 1) for value in values))


def _since(finished: Iterable[Finished], after: int, loop: int) -> Iterable[Finished]:
    for item in finished:
        if not after < item.loop <= loop:
            raise ValueError(f"{item.name} finished at loop {item.loop}, which is not since the last state")
        yield item


def play(
    factory: EmulatorFactory, setup: Setup, inputs: list[Input], ticks: Iterable[int], samples: Iterable[int]
) -> Prediction:
    """Asks for the state at every tick and sample. Whatever goes wrong is an EmulatorError."""
    prediction, sampled = Prediction(), set(samples)
    told, last, loop = 0, -1, 0
    answered: dict[str, int] = {}
    counts: dict[str, int] = {}
    try:
        emulator = factory(setup)
        try:
            for loop in sorted({*ticks, *sampled}):
                due = bisect_right(inputs, loop, told, key=_LOOP)
                state = emulator.advance(loop, inputs[told:due])
                if state.units != answered:
                    answered, counts = dict(state.units), _counts(state)
                prediction.units[loop] = counts
                if loop in sampled:
                    prediction.banks[loop] = _bank(state)
                if state.births or state.upgrades:
                    prediction.births += _since(state.births, last, loop)
                    prediction.upgrades += _since(state.upgrades, last, loop)
                prediction.refusals, prediction.overdrafts = state.refusals, state.overdrafts
                told, last = due, loop
        finally:
            if close := getattr(emulator, "close", None):
                close()
    except EmulatorError:
        raise
    except Exception as error:
        raise EmulatorError(f"the emulator failed at loop {loop}: {type(error).__name__}: {error}") from error
    return prediction
