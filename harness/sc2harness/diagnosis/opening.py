"""Plays the first minutes of a game with no army and no research, for income, MULEs and larvae.

What one MULE or inject gives is the difference to a second run that lacks it.
"""

from itertools import pairwise

from sc2harness.clock import LOOPS_PER_MINUTE
from sc2harness.diagnosis.case import OPENING_LOOPS, Case
from sc2harness.diagnosis.evidence import Notes
from sc2harness.diagnosis.income import Stretch, compare_income
from sc2harness.diagnosis.run import by_tick, in_order, models, series, tick_of
from sc2harness.emulator.protocol import EmulatorFactory, Input, UnitLost
from sc2harness.model import TargetUnit
from sc2harness.orders import Order
from sc2harness.unit_types import COUNTED, WORKERS, base_type, is_building
from sc2harness.validation.measures import TICK_LOOPS
from sc2harness.validation.playing import Prediction, conduct

_ECONOMY = (*WORKERS, "Overlord", "Queen")
_MULE_LOOPS, _INJECT_LOOPS = 2200, 1000
"""Time enough for each, whatever the emulator's rule."""


def _army_death(event: Input) -> bool:
    name = base_type(event.unit_type) if isinstance(event, UnitLost) else None
    return name in COUNTED and name not in _ECONOMY


class _Opening:
    def __init__(self, case: Case, factory: EmulatorFactory, notes: Notes) -> None:
        self._case, self._factory, self._notes = case, factory, notes
        told = [event for event in case.background if not _army_death(event)]
        told += [p.order for p in case.purchases if p.row.product in _ECONOMY or is_building(p.row.product)]
        told += [boost.press.order for boost in case.boosts if boost.press] + case.mules + case.given_up
        self.told = in_order(event for event in told if event.loop <= OPENING_LOOPS)
        self.replies = self._play(min(case.until, OPENING_LOOPS), without=[])

    def _play(self, until: int, without: list[Order]) -> Prediction:
        left_out = set(map(id, without))
        told = [event for event in self.told if id(event) not in left_out]
        return conduct(self._factory, self._case.setup, lambda _: by_tick(told, tick_of(until)))

    def mule(self, first: Order) -> None:
        tally = self._notes.tally("mule", "minerals")
        replies, until = self.replies, tick_of(first.loop + _MULE_LOOPS) * TICK_LOOPS
        if not models(replies, "minerals"):
            tally.unjudged = "the emulator shows no minerals"
        elif until in replies.banks:
            twin = self._play(until, without=[first])
            # One that ran out of money may have bought less.
            solvent = min(series(twin, "minerals")[tick_of(first.loop) :]) > 0
            if solvent and twin.units[until] == replies.units[until]:
                brought = replies.banks[until].minerals - twin.banks[until].minerals
                self._notes.emulated("mule", "minerals", round(brought), first.loop)

    def larva_rate(self) -> None:
        """While there is one Hatchery and no Queen, and each larva that the player used is used here too."""
        until, eggs = self._case.until, []
        for purchase in self._case.purchases:
            row = purchase.row
            if row.kind == "larva" and row.product in _ECONOMY:
                eggs.append(tick_of(purchase.order.loop))
            elif row.kind == "larva" or row.product in ("Hatchery", "Queen"):
                until = min(until, (row.kind == "build" and row.end_loop) or purchase.order.loop)
        held = [(loop, larvae) for loop, larvae in self.replies.larvae.items() if loop < until - TICK_LOOPS]
        spawns = [
            loop
            for (_, before), (loop, after) in pairwise(held)
            for _ in range(after - before + eggs.count(tick_of(loop)))
        ][1:]
        if until >= LOOPS_PER_MINUTE:
            span = spawns[-1] - spawns[0] if spawns else 0
            per_loop = (len(spawns) - 1) / span if span else len(spawns) / until
            self._notes.emulated(
                "larva", "rate", round(per_loop * LOOPS_PER_MINUTE, 2), min(spawns, default=0)
            )

    def inject(self) -> None:
        injects = [
            (event, event.target.unit_tag)
            for event in self.told
            if isinstance(event, Order)
            and event.name == "InjectLarva"
            and isinstance(event.target, TargetUnit)
        ]
        if not injects or injects[0][0].loop + _INJECT_LOOPS > max(self.replies.larvae):
            return
        start, hatchery = injects[0][0].loop, injects[0][1]
        twin = self._play(start + _INJECT_LOOPS, [order for order, target in injects if target == hatchery])
        more = {loop: self.replies.larvae.get(loop, 0) - larvae for loop, larvae in twin.larvae.items()}
        popped = next((loop for loop, extra in more.items() if extra), 0)
        # The game lets them out over several loops.
        larvae = max(more.get(popped, 0), more.get(popped + TICK_LOOPS, 0))
        self._notes.emulated("inject", "larvae", larvae, start)
        if popped:
            self._notes.emulated("inject", "time", popped - start - TICK_LOOPS // 2, start, TICK_LOOPS)


def try_opening(case: Case, stretches: list[Stretch], factory: EmulatorFactory, notes: Notes) -> None:
    opening = _Opening(case, factory, notes)
    compare_income(stretches, opening.told, opening.replies, notes)
    if case.mules:
        opening.mule(case.mules[0])
    if not opening.replies.larvae:
        notes.unjudged(("larva", "inject"), "the emulator shows no larvae")
    elif case.setup.race == "Zerg":
        opening.larva_rate()
        opening.inject()
