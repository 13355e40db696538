"""Plays an emulator through a game, a tick at a time, so that it cannot look ahead."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import TypeAlias

from msgspec import Struct

from sc2harness.emulator.protocol import Declaration, EmulatorFactory, Finished, Input, Position, Setup, State
from sc2harness.errors import EmulatorError, RaceNotPlayedError
from sc2harness.model import Race
from sc2harness.unit_types import COUNTED

Turn: TypeAlias = tuple[int, list[Input]]
"""A loop to play to, and what to tell the emulator first."""

_LARGEST = 10**9


class Balances(Struct, gc=False):
    """Like `results.Bank`, but cheap enough to make for every tick."""

    minerals: float
    gas: float
    supply_used: float
    supply_cap: float


@dataclass(slots=True)
class Prediction:
    """What an emulator answered, by the loop asked about."""

    units: dict[int, dict[str, int]] = field(default_factory=dict)
    banks: dict[int, Balances] = field(default_factory=dict)
    births: list[Finished] = field(default_factory=list)
    upgrades: list[Finished] = field(default_factory=list)
    refusals: int = 0
    overdrafts: int = 0
    positions: dict[int, dict[int, Position]] = field(default_factory=dict)
    declaration: Declaration = field(default_factory=Declaration)
    larvae: dict[int, int] = field(default_factory=dict)


def _number(value: float, what: str) -> float:
    if not -_LARGEST <= value <= _LARGEST:
        raise ValueError(f"{what} is {value}; it must be a number within {_LARGEST:,} of zero")
    return float(value)


def _counts(state: State) -> dict[str, int]:
    for name, count in state.units.items():
        if name not in COUNTED:
            raise ValueError(f"{name!r} is not the base type of a counted unit")
        whole = type(count) is int or (isinstance(count, Integral) and not isinstance(count, bool))
        if not whole or not 0 <= count <= _LARGEST:
            raise ValueError(f"{count!r} is not a number of {name} units")
    return {str(name): int(count) for name, count in sorted(state.units.items()) if count}


def _bank(state: State) -> Balances:
    """Checks the state's plain numbers, one by one only where their sum shows that one is out of range."""
    minerals, gas, used, cap = state.minerals, state.gas, state.supply_used, state.supply_cap
    if (
        not abs(minerals) + abs(gas) + abs(used) + abs(cap) + abs(state.refusals) + abs(state.overdrafts)
        <= _LARGEST
    ):
        for name in ("minerals", "gas", "supply_used", "supply_cap", "refusals", "overdrafts"):
            _number(getattr(state, name), name)
    return Balances(float(minerals), float(gas), float(used), float(cap))


def _positions(state: State) -> dict[int, Position]:
    by_tag = {}
    for position in state.positions:
        if position.unit_tag in by_tag:
            raise ValueError(f"unit {position.unit_tag} has two positions")
        _number(position.x, "x")
        _number(position.y, "y")
        by_tag[position.unit_tag] = position
    return by_tag


def _since(finished: Iterable[Finished], after: int, loop: int) -> Iterator[Finished]:
    for item in finished:
        if not after < item.loop <= loop:
            raise ValueError(f"{item.name} finished at loop {item.loop}, which is not since the last state")
        yield Finished(int(item.loop), str(item.name))


def _declaration(declarer: object, race: Race) -> Declaration | None:
    found = getattr(declarer, "declaration", None)
    if found is not None and not isinstance(found, Declaration):
        raise TypeError(f"its `declaration` is {found!r}, and not a Declaration")
    if found and race not in found.races:
        raise RaceNotPlayedError(f"the emulator plays only {' and '.join(found.races)}")
    return found


def _own_copy(setup: Setup) -> Setup:
    """So that an emulator which edits its table or constants harms no other."""
    table = replace(
        setup.table, abilities=dict(setup.table.abilities), unit_links=dict(setup.table.unit_links)
    )
    return replace(setup, table=table, constants=setup.constants.copy())


def in_turns(inputs: list[Input], loops: Iterable[int]) -> Iterator[Turn]:
    """Each loop, with the inputs that are due by then."""
    told, times = 0, [event.loop for event in inputs]
    for loop in loops:
        due = bisect_right(times, loop, told)
        yield loop, inputs[told:due]
        told = due


def play(
    factory: EmulatorFactory, setup: Setup, inputs: list[Input], ticks: Iterable[int], samples: Iterable[int]
) -> Prediction:
    """Asks for the state at every tick and sample."""
    return conduct(factory, setup, lambda _: in_turns(inputs, sorted({*ticks, *samples})))


def conduct(
    factory: EmulatorFactory, setup: Setup, script: Callable[[Prediction], Iterable[Turn]]
) -> Prediction:
    """Plays the turns of a script, which sees the replies so far. Whatever goes wrong is an EmulatorError.

    That is a RaceNotPlayedError where the emulator's declaration leaves out the player's race.
    """
    prediction = Prediction()
    last, loop = -1, 0
    answered: dict[str, int] = {}
    counts: dict[str, int] = {}
    try:
        # A factory that declares its races is not even called for another.
        declared = _declaration(factory, setup.race)
        emulator = factory(_own_copy(setup))
        try:
            prediction.declaration = _declaration(emulator, setup.race) or declared or Declaration()
            unplayed = prediction.declaration.step - 1
            for loop, inputs in script(prediction):
                state = emulator.advance(loop, inputs)
                if state.units != answered:
                    answered, counts = dict(state.units), _counts(state)
                prediction.units[loop], prediction.banks[loop] = counts, _bank(state)
                if state.births or state.upgrades:
                    prediction.births += _since(state.births, last - unplayed, loop)
                    prediction.upgrades += _since(state.upgrades, last - unplayed, loop)
                prediction.refusals, prediction.overdrafts = int(state.refusals), int(state.overdrafts)
                if state.larvae is not None:
                    prediction.larvae[loop] = int(_number(state.larvae, "larvae"))
                if state.positions:
                    prediction.positions[loop] = _positions(state)
                last = loop
        finally:
            if close := getattr(emulator, "close", None):
                close()
    except EmulatorError:
        raise
    except Exception as error:
        raise EmulatorError(f"the emulator failed at loop {loop}: {type(error).__name__}: {error}") from error
    return prediction
