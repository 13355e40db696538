"""One run of an emulator through a script of our choosing, and what its replies show tick by tick."""

from collections.abc import Iterable, Iterator
from math import gcd
from operator import attrgetter

from sc2harness.diagnosis.case import CREDIT
from sc2harness.emulator import protocol
from sc2harness.emulator.protocol import Input
from sc2harness.orders import Order
from sc2harness.unit_types import ADD_ONS, base_type, family
from sc2harness.validation.measures import TICK_LOOPS
from sc2harness.validation.playing import Prediction, Turn, in_turns

_BIRTHS_FOR_A_STEP = 6


def tick_of(loop: int) -> int:
    """The number of the first tick whose state includes the loop."""
    return max(1, -(-loop // TICK_LOOPS))


def in_order(inputs: Iterable[Input]) -> list[Input]:
    """A building that starts on the loop of its order comes after that order."""
    return sorted(inputs, key=lambda event: (event.loop, type(event) is protocol.BuildingStarted))


def by_tick(inputs: list[Input], last_tick: int) -> Iterator[Turn]:
    """Each tick's loop, with the inputs that are due. They must be in order."""
    return in_turns(inputs, range(TICK_LOOPS, last_tick * TICK_LOOPS + 1, TICK_LOOPS))


def may_move_money(event: Input) -> bool:
    if isinstance(event, Order):
        return event.product is not None and base_type(event.product) != "CreepTumor"
    if isinstance(event, protocol.BuildingChanged):
        return event.unit_type not in ADD_ONS and family(event.unit_type) != "SupplyDepot"
    if isinstance(event, protocol.UnitLost):
        return not event.finished or event.unit_type != "MULE"
    return isinstance(event, protocol.BuildingStarted) and base_type(event.unit_type) != "CreepTumor"


def series(prediction: Prediction, name: str) -> list[float]:
    """One field of the bank, by the number of the tick. Tick 0 repeats the first."""
    values = list(map(attrgetter(name), prediction.banks.values()))
    return values[:1] + values


def models(prediction: Prediction, aspect: str) -> bool:
    """Whether the emulator keeps this part of the bank: as it declares, or as its replies show."""
    declared = prediction.declaration.models
    if declared is not None and aspect not in declared:
        return False
    values = series(prediction, "supply_used" if aspect == "supply" else aspect)
    return min(values) != max(values) or values[0] >= CREDIT


class Earnings:
    """What one resource gained in each tick in which nothing can have been paid.

    A payment shows in its own tick or, where the emulator works in steps, in the next.
    """

    def __init__(self, balances: list[float], busy_ticks: Iterable[int]) -> None:
        self.balances = balances
        self._busy = {tick + late for tick in busy_ticks for late in (0, 1)}

    def quiet(self, first: int, last: int) -> list[float]:
        ticks = range(max(first, 2), min(last + 1, len(self.balances)))
        gains = (self.balances[tick] - self.balances[tick - 1] for tick in ticks if tick not in self._busy)
        # A loss is a payment that the emulator put off.
        return [gain for gain in gains if gain >= 0]


def step_of(prediction: Prediction, times: list[int]) -> int:
    """How many loops the emulator plays at a time: as it declares, or as its births and `times` show."""
    births = [birth.loop for birth in prediction.births]
    if prediction.declaration.step > 1:
        return prediction.declaration.step
    if not births or gcd(*births) % TICK_LOOPS == 0 or (times and gcd(*times) % TICK_LOOPS == 0):
        return TICK_LOOPS
    return gcd(*births) if len(set(births)) >= _BIRTHS_FOR_A_STEP else 1
