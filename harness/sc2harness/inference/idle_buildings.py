"""Second thoughts on a bot's training. Most bots give a building work only when they see it idle.

Where such a bot orders at a building that we think busy, the doubtful order that keeps it busy had no effect.
"""

from sc2harness.emulator.production import Production
from sc2harness.emulator.world import World
from sc2harness.inference.client import Client
from sc2harness.inference.estimate import Estimate
from sc2harness.inference.referee import Referee
from sc2harness.orders import Order


class IdleWatch:
    def __init__(
        self, world: World, production: Production, client: Client, referee: Referee, bank: Estimate
    ) -> None:
        self._world, self._production = world, production
        self._client, self._referee, self._bank = client, referee, bank
        self._at_idle = self._at_busy = 0
        """How many of the bot's orders went to a building that could begin at once, and to any other."""

    def ordered(self, order: Order) -> None:
        """Call this before an order to train is judged."""
        if not self._client.lockstep or len(hosts := self._world.selected(order.selection)) != 1:
            return
        rules, host = self._world.rules, hosts[0]
        if self._production.loops_to_wait(host) <= rules["nearly_done_loops"]:
            self._at_idle += 1
            return
        if self._at_idle >= rules["idle_orders_per_busy"] * (self._at_busy + 1):
            for job in reversed(host.queue):
                if job.order.loop <= self._client.saw_until(order) and self._referee.disprove(job.order):
                    self._production.drop(host, job)
                    self._bank.weigh(job.price, rules["refused_with_money"], order.loop - job.order.loop)
                    return
        self._at_busy += 1
