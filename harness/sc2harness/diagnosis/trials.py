"""Gives an emulator a player's purchases one at a time, so that each shows its own time, price and supply.

A purchase is held back, by whole ticks, until its producer is idle, nothing else is being paid for, and
the emulator's own replies show the money and the supply for it. Nothing dies, and nothing is boosted but
on purpose. So no other rule, right or wrong, has a say in the outcome.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf

from sc2harness.diagnosis.case import CREDIT, Case, Purchase
from sc2harness.diagnosis.evidence import Notes
from sc2harness.diagnosis.run import by_tick, in_order, may_move_money, tick_of
from sc2harness.emulator import protocol
from sc2harness.emulator.protocol import Input
from sc2harness.orders import Order
from sc2harness.unit_types import WORKERS, base_type, is_building
from sc2harness.validation.measures import TICK_LOOPS
from sc2harness.validation.playing import Prediction

SPARE_MONEY = 30
"""A price is tried only with this much more in the bank, so that one that is too high can show."""

_SPARE_SUPPLY = 2
_TRIALS = 4
"""For each product and player."""
_BOOSTED_TRIALS = 2
LONG_LOOPS = 800
"""Work this long outlasts a chrono boost."""

_TICKS_APART = 4
_PATIENCE = 3
"""A product that has taken this many times its listed time is not waited for."""
_OVERTIME_TICKS = 150


@dataclass(slots=True, eq=False)
class Trial:
    purchase: Purchase
    loop: int
    boosted: bool
    due: float
    finished: int | None = None

    @property
    def product(self) -> str:
        return self.purchase.row.product


def _needs_no_trial(purchase: Purchase) -> bool:
    """Buildings come when the tracker says so, and Archons as their templars die."""
    return is_building(purchase.row.product) or purchase.row.product == "Archon"


def _at_one_gateway(purchases: list[Purchase]) -> tuple[list[Purchase], int | None]:
    """Gateways soon become Warp Gates, so the first that trains a unit stays one, and trains them all."""
    gateway, moved = None, []
    for purchase in purchases:
        row, order = purchase.row, purchase.order
        trained = row.kind == "train" and order.ability and order.ability.caster == "Gateway"
        if trained and (gateway := gateway or row.producer_tag):
            purchase = Purchase(replace(row, producer_tag=gateway), replace(order, selection=(gateway,)))
        moved.append(purchase)
    return moved, gateway


def _is_told(event: Input, gateway: int | None) -> bool:
    if isinstance(event, protocol.BuildingChanged):
        return event.unit_tag != gateway
    return not isinstance(event, protocol.UnitLost | protocol.UnitGained)


class Trials:
    """`script` is for `validation.playing.conduct`. Afterwards `done` lists what was tried."""

    def __init__(self, case: Case, notes: Notes) -> None:
        self._case, self._notes = case, notes
        purchases, gateway = _at_one_gateway(case.purchases)
        told = [event for event in case.background if _is_told(event, gateway)]
        built = (p for p in purchases if is_building(p.row.product) and p.row.product != "WarpGate")
        self.told = in_order([*told, *(purchase.order for purchase in built)])
        self.busy_ticks = Counter(tick_of(event.loop) for event in self.told if may_move_money(event))
        self._changes: dict[int, list[int]] = defaultdict(list)
        for event in self.told:
            if isinstance(event, protocol.BuildingChanged):
                self._changes[event.unit_tag].append(event.loop)
        self._waiting: dict[str, deque[Purchase]] = defaultdict(deque)
        for purchase in purchases:
            if not _needs_no_trial(purchase):
                self._waiting[purchase.order.name or ""].append(purchase)
        self._boosts: dict[int, deque[Order]] = defaultdict(deque)
        for boost in case.boosts if notes.listed("chrono", "duration") else ():
            if boost.press:
                self._boosts[boost.building_tag].append(boost.press.order)
        self.done: list[Trial] = []
        self._running: dict[str, Trial] = {}
        self._occupied: dict[int, float] = {}
        """For each producer, the loop from which it is idle."""
        self._plain: Counter[str] = Counter()
        self._boosted: Counter[str] = Counter()
        self._read = 0, 0
        self._has_gas = self._has_minerals = False

    def script(self, replies: Prediction) -> Iterator[tuple[int, list[Input]]]:
        last_tick, free_from, credited = tick_of(self._case.until), 2, False
        for tick, (loop, inputs) in enumerate(by_tick(self.told, last_tick + _OVERTIME_TICKS), 1):
            if tick > last_tick and not self._running and not self._waiting and tick > free_from:
                return
            if credited:
                # With credit, it does not matter where the workers go.
                inputs = [event for event in inputs if _concerns_buildings(event)]
            calm = self.busy_ticks.keys().isdisjoint((tick - 1, tick, tick + 1))
            if tick >= free_from and calm and (orders := self._launch(loop, replies, credited)):
                self.busy_ticks[tick] += 1
                inputs, free_from = in_order([*inputs, *orders]), tick + _TICKS_APART
            yield loop, inputs
            credited = credited or (tick == 1 and replies.banks[loop].minerals > CREDIT / 2)
            if self._running:
                self._collect(loop, replies)

    def _collect(self, loop: int, replies: Prediction) -> None:
        (births, upgrades), self._read = self._read, (len(replies.births), len(replies.upgrades))
        ended = {item.name: item.loop for item in (*replies.births[births:], *replies.upgrades[upgrades:])}
        now, before = replies.units[loop], replies.units[loop - TICK_LOOPS]
        for name, trial in list(self._running.items()):
            if name in ended and ended[name] > trial.loop:
                trial.finished = ended[name]
            elif now.get(name, 0) > before.get(name, 0):
                trial.finished = None if replies.births else loop
            elif loop < trial.due:
                continue
            del self._running[name]
            if not trial.boosted:
                self._occupied |= dict.fromkeys(_producers(trial.purchase), loop)
                self._plain[trial.purchase.order.name or ""] += trial.finished is not None

    def _launch(self, loop: int, replies: Prediction, credited: bool) -> list[Order]:
        """The orders of the next trial, if one can begin in the tick that ends at `loop`."""
        for name in sorted(self._waiting, key=self._plain.__getitem__):
            waiting = self._waiting[name]
            if waiting[0].order.loop > loop or base_type(waiting[0].row.product) in self._running:
                continue
            purchase, wanted = waiting[0], self._wanted(waiting[0], credited)
            boost = self._boost_for(purchase, loop)
            stale = any(
                purchase.order.loop < changed <= loop
                for tag in _producers(purchase)
                for changed in self._changes.get(tag, ())
            )
            dropped = stale or not (wanted or boost)
            if not dropped and not self._can_begin(purchase, loop, replies):
                continue
            waiting.popleft()
            if not waiting:
                del self._waiting[name]
            if not dropped:
                return self._begin(purchase, loop - -purchase.order.loop % TICK_LOOPS, boost)
        return []

    def _wanted(self, purchase: Purchase, credited: bool) -> bool:
        product, tried = purchase.row.product, self._plain[purchase.order.name or ""]
        return tried < _TRIALS or product == "Overlord" or (product in WORKERS and not credited)

    def _boost_for(self, purchase: Purchase, loop: int) -> deque[Order] | None:
        """A real boost on this producer, for a product whose plain time is known and that can tell."""
        product, boosts = purchase.row.product, self._boosts.get(purchase.row.producer_tag or 0)
        telling = product == "Probe" or (self._notes.listed("time", product) or 0) >= LONG_LOOPS
        tried = self._plain[purchase.order.name or ""] and self._boosted[product] < _BOOSTED_TRIALS
        return boosts if boosts and boosts[0].loop <= loop and telling and tried else None

    def _can_begin(self, purchase: Purchase, loop: int, replies: Prediction) -> bool:
        before, product, listed = loop - TICK_LOOPS, purchase.row.product, self._notes.listed
        bank, ability = replies.banks[before], purchase.order.ability
        self._has_minerals |= bank.minerals != 0
        self._has_gas |= bank.gas != 0
        minerals, gas = listed("mineral_price", product) or 0, listed("gas_price", product) or 0
        supply = listed("supply", product) or 0
        source = ability.caster if ability and ability.kind == "morph" else None
        return (
            all(self._occupied.get(tag, 0) <= before for tag in _producers(purchase))
            and (not self._has_minerals or bank.minerals >= minerals + SPARE_MONEY)
            and (not self._has_gas or not gas or bank.gas >= gas + SPARE_MONEY)
            and (
                not supply
                or not bank.supply_cap
                or bank.supply_cap - bank.supply_used >= supply + _SPARE_SUPPLY
            )
            and (not source or source in replies.units[before])
            and (purchase.row.kind != "larva" or replies.larvae.get(before) != 0)
        )

    def _begin(self, purchase: Purchase, loop: int, boosts: deque[Order] | None) -> list[Order]:
        product = purchase.row.product
        due = loop + _PATIENCE * (self._notes.listed("time", product) or LONG_LOOPS)
        self.done.append(trial := Trial(purchase, loop, bool(boosts), due))
        self._running[base_type(product)] = trial
        self._occupied |= dict.fromkeys(_producers(purchase), due if boosts else inf)
        self._boosted[product] += bool(boosts)
        orders = [boosts.popleft(), purchase.order] if boosts else [purchase.order]
        return [replace(order, loop=loop, repeat=False, queued=False) for order in orders]


def _producers(purchase: Purchase) -> tuple[int, ...]:
    return purchase.order.selection if purchase.row.kind in ("train", "research") else ()


def _concerns_buildings(event: Input) -> bool:
    if isinstance(event, Order):
        return event.product is not None or event.name in ("Lift", "Land")
    return not isinstance(event, protocol.SelectionChanged)
