"""How much money an emulator's bank was given, from its replies alone. docs/accuracy.md has the method.

An emulator that carries out what the player bought, and raises its bank wherever that falls short, can keep
close to the true bank with any income. But its books do not balance: it holds and buys more than it mines.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise
from operator import attrgetter
from statistics import median

from sc2harness.emulator import protocol
from sc2harness.emulator.production import MORPHS_FROM
from sc2harness.emulator.protocol import Finished
from sc2harness.orders import Order
from sc2harness.unit_types import COCOONS, base_type
from sc2harness.validation.playing import Prediction

MINERALS, GAS = 0, 1
_BALANCES = attrgetter("minerals"), attrgetter("gas")

_QUIET_TICKS = 4
"""The income of a tick with a payment is the mean of this many quiet ticks on either side."""
_CLEAR_PAYMENTS = 3
_REFUSED = 0.5
"""An order for which less than this share of the price left the bank was probably refused."""
_LEAST_TURNOVER = 500
"""Below this, one misjudged order would be a large share."""


def _rises(prediction: Prediction) -> Iterator[Finished]:
    """The births that the counts show, for an emulator that reports none."""
    for (_, before), (loop, after) in pairwise(prediction.units.items()):
        if after is not before:
            yield from (Finished(loop, name) for name in (Counter(after) - Counter(before)).elements())


def _born_as(order: Order) -> str:
    """A Hellbat is born as a Hellion. An Overlord that gets Ventral Sacs is not born again."""
    assert order.ability and order.product
    return order.product if order.ability.kind == "morph" else base_type(order.product)


def dealings(inputs: Sequence[protocol.Input]) -> list[protocol.Input]:
    """The few inputs that an audit needs: most are selections and moves."""
    return [
        event
        for event in inputs
        if type(event) is not protocol.SelectionChanged and type(event) is not protocol.UnitsSeen
        if type(event) is not Order or (event.ability and (event.product or "Cancel" in (event.name or "")))
    ]


class Audit:
    """One resource. Each list has an entry for loop 0, and one for each tick."""

    def __init__(
        self,
        resource: int,
        setup: protocol.Setup,
        inputs: Sequence[protocol.Input],
        prediction: Prediction,
        ticks: Sequence[int],
    ) -> None:
        self._loops = [0, *ticks]
        self._tick_after = partial(bisect_right, self._loops)
        self._prices = defaultdict(float, {name: p[resource] for name, p in setup.constants.prices.items()})
        banks = [prediction.banks[loop] for loop in ticks]
        start = 0 if resource == GAS else setup.constants.rules["starting_minerals"]
        # A debt is money given, and paying it off is no income.
        self._held = [start] + [held if held > 0 else 0 for held in map(_BALANCES[resource], banks)]
        self._busy = {1}
        """The ticks in which anything but mining may have moved the bank."""
        self._ordered: dict[int, list[float]] = defaultdict(list)
        self._bought = [0.0] * (len(self._loops) + 1)
        self._trades: list[protocol.MoneyTraded] = []
        self._enter(setup, inputs, prediction)
        income = self._income()
        markup = self._markup(income)
        for trade in self._trades:
            if trade.loop <= self._loops[-1]:
                income[self._tick_after(trade.loop - 1)] += max(0, _BALANCES[resource](trade))
        spent = accumulate([markup * bought for bought in self._bought[:-1]])
        self._turnover = [paid + held for paid, held in zip(spent, self._held, strict=True)]
        self._unearned = [
            total - start - mined for total, mined in zip(self._turnover, accumulate(income), strict=True)
        ]

    def share_given(self, until: int) -> float | None:
        """Of all that it had bought or still held by then."""
        tick = bisect_right(self._loops, until) - 1
        turnover = self._turnover[tick]
        return round(max(self._unearned[: tick + 1]) / turnover, 4) if turnover >= _LEAST_TURNOVER else None

    def _enter(self, setup: protocol.Setup, inputs: Sequence[protocol.Input], prediction: Prediction) -> None:
        prices, step = self._prices, prediction.declaration.step
        orders: dict[str, list[int]] = defaultdict(list)
        morphed = set()
        for event in inputs:
            if isinstance(event, Order):
                if (product := event.product) and (price := prices[product]):
                    orders[_born_as(event)].append(event.loop)
                    self._ordered[self._tick_after(event.loop)].append(price)
                elif "Cancel" not in (event.name or ""):
                    continue
            elif isinstance(event, protocol.BuildingStarted):
                self._bought[self._tick_after(event.loop)] += prices[event.unit_type]
            elif isinstance(event, protocol.BuildingChanged):
                if event.unit_type in MORPHS_FROM and (event.unit_tag, event.unit_type) not in morphed:
                    morphed.add((event.unit_tag, event.unit_type))
                    self._bought[self._tick_after(event.loop)] += prices[event.unit_type]
            elif isinstance(event, protocol.UnitLost) and not (event.killed or event.finished):
                refund = prices[event.unit_type] * setup.constants.rules["building_refund"]
                self._bought[self._tick_after(event.loop - 1)] -= refund
            elif isinstance(event, protocol.MoneyTraded):
                self._trades.append(event)
            elif not (isinstance(event, protocol.UnitLost) and event.unit_type in COCOONS):
                continue
            first, last = self._tick_after(event.loop - 1), self._tick_after(event.loop + step - 1)
            self._busy.update(range(first, last + 1))
        for made in [*(prediction.births or _rises(prediction)), *prediction.upgrades]:
            # It was paid for at the last order for it, or earlier.
            loops = orders[made.name]
            earlier = bisect_left(loops, made.loop)
            price = prices[made.name] / (2 if made.name == "Zergling" else 1)
            self._bought[self._tick_after(loops[earlier - 1] if earlier else made.loop)] += price

    def _income(self) -> list[float]:
        gains = [0] + [after - before for before, after in pairwise(self._held)]
        quiet = [tick for tick, gain in enumerate(gains) if tick and gain >= 0 and tick not in self._busy]
        income, quiet_gains = list(gains), [gains[tick] for tick in quiet]
        for tick in set(range(1, len(gains))).difference(quiet):
            place = bisect_left(quiet, tick)
            near = quiet_gains[max(0, place - _QUIET_TICKS) : place + _QUIET_TICKS]
            income[tick] = sum(near) / len(near) if near else 0
        return income

    def _markup(self, income: list[float]) -> float:
        """Its prices over the table's, from the orders that were alone in their tick.

        A payment that empties the bank shows only the least that the price can be. A discount is money given.
        """
        empty = min(self._held[1:])
        clear: list[float] = []
        at_least = [1.0]
        for tick, (price, *others) in self._ordered.items():
            if not others and tick < len(income):
                ratio = (self._held[tick - 1] + income[tick] - self._held[tick]) / price
                if ratio > _REFUSED:
                    (clear if self._held[tick] > empty + income[tick] + 1 else at_least).append(ratio)
        return max(1, median(clear)) if len(clear) >= _CLEAR_PAYMENTS else max(clear + at_least)
