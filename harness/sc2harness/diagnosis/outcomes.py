"""Reads times, prices, supply and chrono boost from an emulator's replies to the trials."""

from collections import defaultdict
from math import inf
from statistics import fmean, median

from sc2harness.diagnosis.case import Case, Purchase
from sc2harness.diagnosis.evidence import Notes
from sc2harness.diagnosis.observed import SLOW_WARP_IN, is_steady
from sc2harness.diagnosis.run import Earnings, models, series, step_of, tick_of
from sc2harness.diagnosis.trials import SPARE_MONEY, Trial, Trials
from sc2harness.emulator.protocol import BuildingFinished, BuildingStarted
from sc2harness.production.rows import PER_EGG
from sc2harness.unit_types import COUNTED, SUPPLY_PROVIDERS, base_type, family, is_building
from sc2harness.validation.playing import Prediction

_PRICES = {"mineral_price": "minerals", "gas_price": "gas"}
_PRICE_GRAIN = 5
_NEARBY_TICKS = 8
_LENGTH_SLACK = 8
"""A boost's length comes from four times and a quotient, so a step's rounding grows this much."""
_LEAST_PRICE = 12
"""A smaller drop of the bank is a ripple in the income."""


class _Till:
    """What the emulator took for what happened in one tick."""

    def __init__(self, trials: Trials, replies: Prediction, notes: Notes) -> None:
        self._busy, self._notes = trials.busy_ticks, notes
        self._earnings = {}
        for kind, resource in _PRICES.items():
            if models(replies, resource):
                self._earnings[kind] = Earnings(series(replies, resource), self._busy)
            else:
                notes.unjudged((kind,), f"the emulator shows no {resource}")

    def took(self, loop: int, product: str, events: int = 1) -> dict[str, tuple[float, float]] | None:
        """Each price that can be told, with the ripple of the income. None if more than `events` are near."""
        tick, found = tick_of(loop), {}
        if sum(self._busy[near] for near in (tick - 1, tick, tick + 1)) > events or tick < 2:
            return None
        for kind, earnings in self._earnings.items():
            gains, held = earnings.quiet(tick - _NEARBY_TICKS, tick + _NEARBY_TICKS), earnings.balances
            enough = (self._notes.listed(kind, product) or 0) + SPARE_MONEY
            if len(gains) > 1 and tick + 1 < len(held) and held[tick - 1] >= enough:
                income = fmean(gains)
                ripple = fmean(abs(gain - income) for gain in gains)
                found[kind] = held[tick - 1] + 2 * income - held[tick + 1], ripple
        return found

    def note(self, purchase: Purchase, prices: dict[str, tuple[float, float]] | None) -> None:
        for kind, (price, ripple) in (prices or {}).items():
            shown = _PRICE_GRAIN * round(price / _PRICE_GRAIN)
            self._notes.emulated(kind, purchase.row.product, shown, purchase.order.loop, round(ripple))


def _paid(prices: dict[str, tuple[float, float]] | None) -> bool:
    return any(price > _LEAST_PRICE + 2 * ripple for price, ripple in (prices or {}).values())


def _building_prices(case: Case, till: _Till, notes: Notes) -> None:
    """An emulator may take the price at the order, as the game does, or when the tracker shows it."""
    for purchase in case.purchases:
        row = purchase.row
        if is_building(row.product) and notes.has("mineral_price", row.product):
            shown = row.end_loop if row.kind == "building_morph" else row.start_loop
            at_once = shown is not None and tick_of(shown) - tick_of(purchase.order.loop) <= 1
            prices = till.took(purchase.order.loop, row.product, events=1 + at_once)
            if prices and not _paid(prices):
                prices = till.took(shown, row.product) if shown and shown <= case.until else None
            till.note(purchase, prices)


def _times(trials: list[Trial], step: int, notes: Notes, case: Case) -> None:
    plain = defaultdict(list)
    # A Warp Prism's field is fast, but no trial puts one up.
    prism = min((p.row.end_loop or inf for p in case.purchases if p.row.product == "WarpPrism"), default=inf)
    for trial in trials:
        row, order = trial.purchase.row, trial.purchase.order
        if trial.finished is None or trial.boosted:
            continue
        took = trial.finished - trial.loop
        if row.kind != "warp_in":
            plain[row.product].append(took)
            if is_steady(case, trial.purchase, trial.loop):
                notes.emulated("time", row.product, took, order.loop, step - 1)
        elif row.end_loop and row.start_loop:
            slow = row.end_loop - row.start_loop > SLOW_WARP_IN
            if slow and took <= SLOW_WARP_IN:
                notes.tally("warp_in", "slow").unjudged = "no warp-in of the emulator's was slow"
            elif slow or trial.purchase.order.loop < prism:
                notes.emulated("warp_in", "slow" if slow else "fast", took, order.loop, step - 1)
    boosted = [(t, median(plain[t.product]), t.finished - t.loop) for t in trials if t.boosted and t.finished]
    _chrono(boosted, step - 1, notes)


def _chrono(boosted: list[tuple[Trial, float, int]], slack: int, notes: Notes) -> None:
    """Against the emulator's own plain time: a Probe is boosted throughout, and long work for one boost."""
    if boosted and all(abs(plain - took) <= slack for _, plain, took in boosted):
        notes.unjudged(("chrono",), "a boost changes nothing in the emulator")
        return
    speeds = [
        (trial, plain / took, slack / took) for trial, plain, took in boosted if trial.product == "Probe"
    ]
    for trial, speed, error in speeds:
        notes.emulated("chrono", "speed", round(speed, 2), trial.purchase.order.loop, round(speed * error, 2))
    if speeds and (gain := median(speed for _, speed, _ in speeds) - 1) > 0:
        for trial, plain, took in boosted:
            if trial.product != "Probe":
                lasted = round((plain - took) / gain)
                notes.emulated("chrono", "duration", lasted, trial.purchase.order.loop, slack * _LENGTH_SLACK)


def _supply(trials: list[Trial], replies: Prediction, notes: Notes) -> None:
    used = series(replies, "supply_used")
    rises = [
        (trial, used[tick + 1] - used[tick - 1])
        for trial in trials
        if base_type(trial.product) in COUNTED and (tick := tick_of(trial.loop)) + 1 < len(used)
    ]
    if 2 * sum(rise > 0 for _, rise in rises) < sum(
        bool(notes.listed("supply", t.product)) for t, _ in rises
    ):
        notes.unjudged(("supply",), "the emulator takes no supply as work starts")
        return
    each: dict[str | None, float] = {}
    for trial, rise in rises:
        ability = trial.purchase.order.ability
        source = ability.caster if ability and ability.kind == "morph" else None
        # A morph adds only what its product takes beyond its source.
        if source is None or source in each:
            each[trial.product] = supply = rise / PER_EGG.get(trial.product, 1) + each.get(source, 0)
            notes.emulated("supply", trial.product, supply, trial.purchase.order.loop)


def _supply_provided(trials: Trials, replies: Prediction, notes: Notes, most: float) -> None:
    types = {e.unit_tag: family(e.unit_type) for e in trials.told if isinstance(e, BuildingStarted)}
    come = [(e.loop, types.get(e.unit_tag)) for e in trials.told if isinstance(e, BuildingFinished)]
    come += [(trial.finished, trial.product) for trial in trials.done if trial.finished]
    providers = [(tick_of(loop), loop, name) for loop, name in come if name in SUPPLY_PROVIDERS]
    cap = series(replies, "supply_cap")
    for tick, loop, name in providers:
        alone = sum(abs(other - tick) <= 2 for other, _, _ in providers) == 1
        if name and alone and tick + 1 < len(cap) and 0 < cap[tick + 1] < most:
            notes.emulated("supply_cap", name, cap[tick + 1] - cap[tick - 1], loop)


def read_outcomes(case: Case, trials: Trials, replies: Prediction, notes: Notes) -> None:
    till, answered = _Till(trials, replies, notes), []
    for trial in trials.done:
        prices = till.took(trial.loop, trial.product)
        # An order that cost nothing and made nothing was refused, or is unknown to the emulator.
        if trial.finished is not None or _paid(prices):
            answered.append(trial)
            till.note(trial.purchase, prices)
    _building_prices(case, till, notes)
    times = [trial.finished - trial.loop for trial in answered if trial.finished]
    _times(answered, step_of(replies, times), notes, case)
    if models(replies, "supply"):
        _supply(answered, replies, notes)
        _supply_provided(trials, replies, notes, case.setup.constants.rules["max_supply"])
    else:
        notes.unjudged(("supply", "supply_cap"), "the emulator shows no supply")
