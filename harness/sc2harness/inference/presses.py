"""What a human's key presses show of the real bank.

The client checks each press against the bank that it sees. One that it sends is a sign that the money
was there. One that it withholds still uses up a number, and is a sign that the money was not.
"""

from sc2harness.emulator.bank import Price
from sc2harness.emulator.world import World
from sc2harness.inference.client import Client
from sc2harness.inference.estimate import Estimate
from sc2harness.inference.referee import Referee
from sc2harness.orders import Order


class Presses:
    def __init__(self, world: World, client: Client, referee: Referee, bank: Estimate) -> None:
        self._world, self._client, self._referee, self._bank = world, client, referee, bank
        self._previous: tuple[int, Price | None] = 0, None

    def ordered(self, order: Order) -> None:
        """Call this before the order is judged."""
        world, ability = self._world, order.ability
        price = world.price_of(ability.product) if ability and ability.product else None
        (previous_loop, previous_price), self._previous = self._previous, (order.loop, price)
        if not (price or order.withheld) or self._client.lockstep:
            return
        bank, rules, referee = self._bank, world.rules, self._referee
        if price and bank.rules_out(price):
            self._client.overlooked(referee.last_taken)
        delay = self._client.delay
        # An add-on takes two numbers: one for the key, and one for the place.
        if (withheld := order.withheld - bool(ability and ability.kind == "add_on")) > 0:
            # The presses may have been for more of the previous thing, or tries for this one.
            odds = 1 / (rules["withheld_odds"] * min(withheld, rules["telling_presses"]))
            if previous_price:
                next_press = previous_loop + round(rules["tap_loops"])
                bank.weigh(previous_price, odds, max(0, order.loop - next_press))
            if price and order.loop - referee.last_taken >= delay:
                bank.weigh(price, odds, delay + round(rules["retry_loops"]))
        if price:
            bank.weigh(price, 1 / referee.chance_unchecked(order))
            if order.loop - referee.last_taken > rules["burst_loops"]:
                self._bought(price)

    def _bought(self, price: Price) -> None:
        """Players buy soon after they can. Without this, signs of money would only ever raise the bank."""
        minerals, rules, now = self._bank.minerals, self._world.rules, self._world.agenda.now
        spare = max(0, minerals.account.balance(now) - price[0])
        minerals.correct(now, -minerals.variance * rules["spare_falloff"] / (rules["usual_spare"] + spare))
