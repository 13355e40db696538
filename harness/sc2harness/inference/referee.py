"""Decides which orders took effect.

The client sends an order only if it is possible in the state that the player sees, and that state is
a few loops old. So an order can fail only when another one got in first within that delay, as happens
while a key is held. And each order, even one that fails, proves that the first order after the state
that the player saw was possible.
"""

from collections.abc import Callable
from enum import Enum

from msgspec import Struct

from sc2harness.emulator.world import Request, World
from sc2harness.inference.client import Client
from sc2harness.orders import Order

_LONG_AGO = -(10**6)


class Reason(Enum):
    """Each is whether the order took effect, and why we think so."""

    CLIENT_CHECKED = True, "the client had seen every earlier order take effect, and still sent it"
    AFFORDABLE = True, "it came hard on another's heels, but the emulated player could afford it"
    STILL_POSSIBLE = True, "the client later sent it again, and so still saw it as possible"
    SHOWED_ITSELF = True, "its unit or egg showed itself"
    NOT_ORDERED_AGAIN = True, "the player would have ordered this research again, had it failed"
    PAID = True, "the next orders fit a bank that had paid for it"
    UNAFFORDABLE = False, "it came hard on another's heels, and money, supply or energy was lacking"
    IMPOSSIBLE = False, "nothing that was selected could carry it out"
    CROWDED = False, "another unit had just begun to warp in at that place"
    DISPROVED = False, "it would have stood in the way of a later order that the client checked"
    NEVER_PAID = False, "the next orders fit a bank that had not paid for it"
    NEVER_SHOWED = False, "its unit was never selected, and never died"
    STAYED_UNCHANGED = False, "the unit stayed selected and did not morph"

    def __init__(self, took_effect: bool, text: str) -> None:
        self.took_effect, self.text = took_effect, text


MAY_HAVE_FAILED = (Reason.AFFORDABLE, Reason.STILL_POSSIBLE, Reason.PAID)


class Verdict(Struct, frozen=True, gc=False):
    order: Order
    reason: Reason

    @property
    def took_effect(self) -> bool:
        return self.reason.took_effect


class Referee:
    def __init__(self, world: World, client: Client) -> None:
        self._world, self._client, self._rules = world, client, world.rules
        self._doubts: list[tuple[Request, Callable[[], bool]]] = []
        self.verdicts: dict[Request, Verdict] = {}
        """The latest on each request, in the order of the presses."""
        self.refusals = 0
        """How many of the verdicts are without effect."""
        self.last_taken = _LONG_AGO
        """The loop of the last order that took effect."""

    def rule(self, request: Request, reason: Reason) -> Verdict:
        """Gives a verdict, or overturns one."""
        before = self.verdicts.get(request)
        self.verdicts[request] = verdict = Verdict(request.order, reason)
        self.refusals += (not reason.took_effect) - (before is not None and not before.took_effect)
        return verdict

    def disprove(self, order: Order) -> bool:
        """Overturns the guess that this order took effect. False if that was no guess."""
        request = next((request for request in reversed(self.verdicts) if request.order is order), None)
        if request is None or self.verdicts[request].reason not in MAY_HAVE_FAILED:
            return False
        self.rule(request, Reason.DISPROVED)
        return True

    def chance_unchecked(self, order: Order) -> float:
        """How likely it is that the client sent this order without having seen the last one take effect."""
        early = self.last_taken + self._client.delay + self._client.jitter - order.loop
        return self._rules.get(f"unchecked.{max(early, 0)}", 1)

    def checked(self, order: Order) -> bool:
        """Whether the client had seen every earlier order take effect when it sent this one."""
        return self.last_taken <= self._client.saw_until(order)

    def affords(self, request: Request) -> bool:
        """Whether an order that came hard on another's heels probably took effect.

        Our bank is an estimate, so a second tap gets some slack. A held key runs until it fails.
        """
        order, world = request.order, self._world
        if order.ability and order.ability.kind == "build" and not (order.repeat or self._client.lockstep):
            return True  # Choosing a place takes a human longer than any delay.
        tapped = order.loop - self.last_taken >= self._rules["tap_loops"]
        held = order.repeat and not tapped and not self._client.lockstep
        return (
            (request.ready is None or request.ready())
            and world.bank.lacks(request.price) <= self._rules["held_key_slack" if held else "bank_slack"]
            and world.has_room(request.supply)
        )

    def judge(
        self, request: Request, grant: Callable[[], bool], obstacle: Reason = Reason.IMPOSSIBLE
    ) -> Verdict:
        """Calls `grant` if the order must have been possible, or else if it is likely in our state.

        `obstacle` is the reason to give if `grant` fails.
        """
        order = request.order
        if not (hopeless := self._hopeless(request)):
            self._reconsider(order, self._client.saw_until(order))
        checked = not hopeless and self.checked(order)
        if not checked and not self.affords(request):
            reason = Reason.UNAFFORDABLE
        elif not grant():
            reason = obstacle
        else:
            self.last_taken = order.loop
            return self.rule(request, Reason.CLIENT_CHECKED if checked else Reason.AFFORDABLE)
        self._doubts.append((request, grant))
        return self.rule(request, reason)

    def _hopeless(self, request: Request) -> bool:
        """Whether a key is still held that has just failed, by far. Then the client lags more than usual."""
        order = request.order
        if not (order.repeat and self._doubts) or self._client.lockstep:
            return False
        refused = self.verdicts[self._doubts[-1][0]]
        return (
            not refused.took_effect
            and refused.order.loop >= max(self.last_taken, self._client.saw_until(order))
            and self._world.bank.lacks(request.price) > self._rules["hopeless_lack"]
        )

    def _reconsider(self, order: Order, seen: int) -> None:
        self._doubts = [
            (request, grant)
            for request, grant in self._doubts
            if request.order.loop > seen and not self.verdicts[request].took_effect
        ]
        if self.last_taken > seen:
            return
        for request, grant in self._doubts:
            if request.order.name == order.name and grant():
                self.rule(request, Reason.STILL_POSSIBLE)
                self.last_taken = request.order.loop
                return
