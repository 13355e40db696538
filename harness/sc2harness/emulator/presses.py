"""What a human's key presses show of the real bank.

The client checks each press against the bank that it sees. One that it sends is a sign that the money
was there. One that it withholds still uses up a number, and is a sign that the money was not.
"""

from sc2harness.emulator.bank import Price
from sc2harness.emulator.world import World
from sc2harness.orders import Order

_TELLING_PRESSES = 3
"""More withheld presses than this say no more."""

_RETRY_LOOPS = 8
"""About how long before a press that got through the last withheld one came."""

_BURST_LOOPS = 20
"""Purchases closer together than this are one decision to spend."""


class Presses:
    def __init__(self, world: World) -> None:
        self._world = world
        self._previous: tuple[int, Price | None] = 0, None

    def ordered(self, order: Order) -> None:
        """Call this before the order is judged."""
        world, kind = self._world, order.ability.kind if order.ability else None
        price = world.price_of(order.product) if order.product else None
        (previous_loop, previous_price), self._previous = self._previous, (order.loop, price)
        if not (price or order.withheld) or world.referee.lockstep:
            return
        bank, rules, referee = world.bank, world.rules, world.referee
        # An add-on takes two numbers: one for the key, and one for the place.
        if (withheld := order.withheld - (kind == "add_on")) > 0:
            # The presses may have been for more of the previous thing, or tries for this one.
            odds = 1 / (rules["withheld_odds"] * min(withheld, _TELLING_PRESSES))
            if previous_price:
                next_press = previous_loop + round(rules["tap_loops"])
                bank.weigh(previous_price, odds, max(0, order.loop - next_press))
            if price and order.loop - referee.last_taken >= referee.delay:
                bank.weigh(price, odds, referee.delay + _RETRY_LOOPS)
        if price:
            bank.weigh(price, 1 / referee.chance_unchecked(order))
            if order.loop - referee.last_taken > _BURST_LOOPS:
                self._bought(price)

    def _bought(self, price: Price) -> None:
        """Players buy soon after they can. Without this, signs of money would only ever raise the bank."""
        minerals, rules, now = self._world.bank.minerals, self._world.rules, self._world.agenda.now
        spare = max(0, minerals.balance(now) - price[0])
        minerals.correct(now, -minerals.variance * rules["spare_falloff"] / (rules["usual_spare"] + spare))
