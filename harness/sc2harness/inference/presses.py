"""What a player's presses show of the real bank.

The client checks each press against the bank that it sees. One that it sends is a sign that the money
was there. One that it withholds still uses up a number, and is a sign that the money was not, unless
something else stood in its way. Of a bot's presses, only the timing of its purchases is read.
"""

from sc2harness.emulator.bank import Price
from sc2harness.emulator.race import RaceRules
from sc2harness.emulator.world import Request, World
from sc2harness.emulator.zerg import Morph, Zerg
from sc2harness.inference.client import Client
from sc2harness.inference.estimate import Estimate
from sc2harness.inference.referee import Referee
from sc2harness.orders import Order
from sc2harness.unit_types import DEPOTS

_BARRED_AFTERWARDS = ("warp_in", "research", "building_morph")
"""A further press for these is withheld about as often with the money as without."""


class Presses:
    def __init__(
        self, world: World, race: RaceRules, client: Client, referee: Referee, bank: Estimate
    ) -> None:
        self._world, self._race, self._production = world, race, race.production
        self._client, self._referee, self._bank = client, referee, bank
        self._repeatable: Request | None = None
        """The previous order, if only a lack of money can have stopped another like it."""
        self._barred = False
        """Whether the client would have withheld another like the previous order, whatever the bank held."""

    def judged(self, request: Request) -> None:
        order, race = request.order, self._race
        kind = order.ability and order.ability.kind
        self._barred = kind in _BARRED_AFTERWARDS or not self._world.has_room(request.supply)
        # With no larva left to select, the key does nothing at all.
        can_morph = isinstance(request, Morph) and isinstance(race, Zerg) and race.free_units(order)
        if not self._barred and (kind == "train" or can_morph):
            self._repeatable = request

    def ordered(self, order: Order) -> None:
        """Call this before the order is judged."""
        world, ability = self._world, order.ability
        price = world.price_of(ability.product) if ability and ability.product else None
        previous, explained = self._repeatable, self._barred
        self._repeatable, self._barred = None, False
        if not (price or order.withheld):
            return
        if self._client.lockstep:
            if price:
                self._bought(order, price, world.rules["spare_falloff.bot"])
            return
        bank, rules, referee = self._bank, world.rules, self._referee
        if price and bank.rules_out(price):
            self._client.overlooked(referee.last_taken)
        delay = self._client.delay
        # An add-on takes two numbers: one for the key, and one for the place.
        if (withheld := order.withheld - bool(ability and ability.kind == "add_on")) > 0:
            # The presses may have been for more of the previous thing, or else tries for this one.
            telling = min(withheld, rules["telling_presses"])
            odds = 1 / (rules["withheld_odds"] * telling)
            if previous:
                gap = order.loop - previous.order.loop
                ago = max(0, gap - round(rules["tap_loops"]))
                if self._only_money_lacked(previous.order):
                    bank.widen(previous.price, rules["surprise_factor"] ** telling, ago)
                bank.weigh(previous.price, odds, ago)
                explained = world.bank.lacks(previous.price) + world.bank.minerals.per_loop * gap > 0
            if price and not explained and order.loop - referee.last_taken >= delay:
                bank.weigh(price, odds, delay + round(rules["retry_loops"]))
        if price:
            if (unchecked := referee.chance_unchecked(order)) < 1:
                bank.weigh(price, 1 / unchecked)
            self._bought(order, price, rules["spare_falloff"])

    def _only_money_lacked(self, order: Order) -> bool:
        """Presses are also withheld at the limit of supply, at full queues, and for want of larvae."""
        if isinstance(self._race, Zerg):
            return False
        rules = self._world.rules
        below_limit = self._world.supply_used + rules["near_max_supply"] < rules["max_supply"]
        return below_limit and self._production.free_places(order) > rules["queue_doubt"]

    def _bought(self, order: Order, price: Price, falloff: float) -> None:
        """Players buy soon after they can. Without this, signs of money would only ever raise the bank."""
        minerals, rules, now = self._bank.minerals, self._world.rules, self._world.agenda.now
        if order.loop - self._referee.last_taken <= rules["burst_loops"]:
            return
        if isinstance(self._race, Zerg) or order.product in DEPOTS:
            return  # A Zerg may have waited for larvae, and a depot waits until supply runs low.
        spare, gas = max(0, minerals.spare(now, price[0], 0)), self._bank.gas.account
        spare_gas = max(0, gas.balance(now) - price[1])
        if price[1] and spare_gas * minerals.account.per_loop < spare * gas.per_loop:
            return  # It was the gas that the player waited for.
        minerals.correct(now, -minerals.variance * falloff / (rules["usual_spare"] + spare))
