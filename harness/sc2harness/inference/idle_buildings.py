"""Second thoughts on a bot's training. Most bots give a building work only when they see it idle.

Where such a bot orders at a building that we think busy, the doubtful order that keeps it busy had no effect.
"""

from sc2harness.emulator.bank import Price
from sc2harness.emulator.production import Production
from sc2harness.emulator.world import Building, World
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
        self._held: dict[tuple[int, int], Price] = {}
        """What our bank held before each order, by its loop and building."""

    def ordered(self, order: Order) -> None:
        """Call this before an order to train is judged."""
        world = self._world
        if not self._client.lockstep or len(hosts := world.selected(order.selection)) != 1:
            return
        if self._production.loops_to_wait(host := hosts[0]) <= world.rules["nearly_done_loops"]:
            self._at_idle += 1
        elif not self._free(host, order):
            self._at_busy += 1
        self._held[order.loop, host.unit_tag] = world.bank.balances()

    def _free(self, host: Building, order: Order) -> bool:
        if self._at_idle < self._world.rules["idle_orders_per_busy"] * (self._at_busy + 1):
            return False
        for job in reversed(host.queue):
            held = self._held.get((job.order.loop, host.unit_tag))
            if held and job.order.loop <= self._client.saw_until(order) and self._referee.disprove(job.order):
                self._production.drop(host, job)
                self._lacked(job.price, held)
                return True
        return False

    def _lacked(self, price: Price, held: Price) -> None:
        """The sign is about the bank that was `held` then, so its change since is added to the price."""
        now = self._world.bank.balances()
        minerals, gas = (part and part + has - had for part, has, had in zip(price, now, held, strict=True))
        self._bank.weigh((minerals, gas), self._world.rules["refused_with_money"])
