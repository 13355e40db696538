"""Second thoughts on research that was judged unaffordable.

A player whose research has failed sees the building idle, and orders it again. So refused research runs on
trial, unpaid. If the player leaves its building alone until it is done, the order took effect after all.
"""

from functools import partial

from sc2harness.emulator.cancels import CANCELS
from sc2harness.emulator.production import Production
from sc2harness.emulator.world import Building, Job, Request, World
from sc2harness.inference.referee import Reason, Referee
from sc2harness.orders import Order


def _ends_trial(order: Order, job: Job, building: Building) -> bool:
    """Whether the order is for the same research, or might be held up by it or cancel it."""
    if order.product == job.product:
        return True
    if building.unit_tag not in order.selection or not order.ability:
        return False
    works_there = bool(order.product) and order.ability.caster in (building.family, None)
    return works_there or order.name in CANCELS


class ResearchWatch:
    def __init__(self, world: World, production: Production, referee: Referee) -> None:
        self._world, self._production, self._referee = world, production, referee
        self._trials: list[Job] = []

    def refused(self, request: Request) -> None:
        ability = request.order.ability
        if not ability or ability.kind != "research":
            return
        if job := self._production.enqueue(request.order, price=(0, 0)):
            job.on_finish = partial(self._uphold, request, job)
            self._trials.append(job)

    def ordered(self, order: Order) -> None:
        """Call this before the order is carried out or judged."""
        if self._trials:
            self._trials = [job for job in self._trials if job.ended is None]
            for job in self._trials:
                if _ends_trial(order, job, building := self._world.buildings[job.building_tag]):
                    self._production.drop(building, job)

    def _uphold(self, request: Request, job: Job) -> None:
        self._referee.rule(request, Reason.NOT_ORDERED_AGAIN)
        self._world.bank.pay_late(request.price)
        self._world.jobs.append(job)
