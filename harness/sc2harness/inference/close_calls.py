"""Second thoughts on a quick second press for a unit, where the bank was near its price.

Had the verdict gone the other way, the bank would differ by about that price. So that rival bank is followed
too, and the verdict is overturned if the next signs fit it better. The unit is still in its queue by then.
"""

from sc2harness.emulator.bank import Price
from sc2harness.emulator.production import Production
from sc2harness.emulator.world import Request, World
from sc2harness.inference.client import Client
from sc2harness.inference.estimate import Estimate, Rival
from sc2harness.inference.referee import Reason, Referee, Verdict

_GUESSES = (Reason.AFFORDABLE, Reason.UNAFFORDABLE)


class CloseCalls:
    def __init__(
        self, world: World, production: Production, client: Client, referee: Referee, bank: Estimate
    ) -> None:
        self._world, self._production = world, production
        self._client, self._referee, self._bank = client, referee, bank
        self._open: dict[Rival, tuple[Request, Verdict]] = {}

    def judged(self, request: Request, held: Price) -> None:
        """For an order to train. `held` is what the bank held before it."""
        verdict = self._referee.verdicts[request]
        if verdict.reason not in _GUESSES or held[1] < request.price[1] or self._client.lockstep:
            return
        # Of a run of presses, only the last that worked and the first that failed are in doubt.
        since = request.order.loop - self._client.delay
        run = {rival: before for rival, (_, before) in self._open.items() if before.order.loop >= since}
        if verdict.took_effect:
            self._close(list(run))
        elif not all(before.took_effect for before in run.values()):
            return
        if rival := self._bank.rival(held[0], request.price[0], not verdict.took_effect):
            self._open[rival] = request, verdict

    def review(self) -> None:
        """Call this once an order's signs have been weighed, and before it is judged."""
        if not self._open:
            return
        self._close([rival for rival, call in self._open.items() if self._is_settled(*call)])
        best = max(self._open, key=lambda rival: rival.odds, default=None)
        if best and best.odds > self._world.rules["rival_odds"]:
            request, verdict = self._open[best]
            balance = self._world.bank.balances()[0] + best.offset
            if self._overturn(request, verdict):
                self._bank.adopt(best, balance)
            self._close(list(self._open))

    def _close(self, rivals: list[Rival]) -> None:
        for rival in rivals:
            del self._open[rival]
            self._bank.rivals.remove(rival)

    def _is_settled(self, request: Request, verdict: Verdict) -> bool:
        return (
            self._referee.verdicts[request] is not verdict
            or self._world.agenda.now - request.order.loop >= self._world.rules["rival_loops"]
            or (verdict.took_effect and not self._production.find(request.order))
        )

    def _overturn(self, request: Request, verdict: Verdict) -> bool:
        """False if no building can take the refused order any more."""
        found = (verdict.took_effect or request.grant()) and self._production.find(request.order)
        if not found:
            return False
        if verdict.took_effect:
            self._production.drop(*found)
        else:
            self._production.backdate(*found)
        self._referee.rule(request, Reason.NEVER_PAID if verdict.took_effect else Reason.PAID)
        return True
