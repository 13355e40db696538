"""How sure we are of the bank.

What is paid is known, but the income is an estimate. So each balance is the mean of a normal
distribution, which widens with mining and narrows with each sign of what the player could afford.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from sc2harness.emulator.agenda import Agenda
from sc2harness.emulator.bank import Account, Bank, Price

_NORMAL = NormalDist()
_HALF_A_LOAD = 2.5
"""The real bank moves in steps of a worker's load, and a balance equal to the price is enough."""


@dataclass(slots=True)
class Belief:
    account: Account
    drift: float
    """The variance that each unit mined adds."""
    learnt: float = 0
    """The variance that signs have taken away."""

    @property
    def variance(self) -> float:
        variance = self.account.mined * self.drift - self.learnt
        return variance if variance > 0 else 0

    def correct(self, loop: int, amount: float, narrowing: float = 0) -> None:
        self.account.corrected += max(amount, -self.account.balance(loop))
        self.learnt += min(narrowing, self.variance)


class Estimate:
    def __init__(self, agenda: Agenda, bank: Bank, rules: Mapping[str, float]) -> None:
        self._agenda, self._bank = agenda, bank
        self._ripple, self._sure = rules["bank_ripple"], rules["sure_spreads"]
        self._surprising = rules["surprising_spreads"]
        self.minerals = Belief(bank.minerals, rules["drift.minerals"])
        self.gas = Belief(bank.gas, rules["drift.gas"])

    def rules_out(self, price: Price) -> bool:
        """Whether the bank is short by far more than our doubt of the minerals."""
        return self._bank.lacks(price) > self._sure * self._spread(self.minerals.variance)

    def _spread(self, variance: float) -> float:
        return sqrt(variance + self._ripple**2)

    def widen(self, price: Price, factor: float, loops_ago: int = 0) -> None:
        """Multiplies our doubt of the minerals, where a sign of lack is too far from the estimate to move it.

        One such sign changes little. Several show that we have lost track, as after counting workers that
        do not exist, and then the next signs pull the bank down.
        """
        now, spares = self._agenda.now, []
        for belief, amount in zip((self.minerals, self.gas), price, strict=True):
            belief.account.earn(now, belief.account.per_loop)
            spares.append(belief.account.without_income_since(now - loops_ago) - amount)
            if amount and spares[-1] <= self._surprising * self._spread(belief.variance):
                return
        variance = self.minerals.variance
        self.minerals.learnt -= min(variance * factor, (spares[0] / self._surprising) ** 2) - variance

    def weigh(self, price: Price, odds: float, loops_ago: int = 0) -> None:
        """Bayes' rule, for a sign that is `odds` times as likely if the price could be paid as if not.

        Each account takes the exact mean and variance of its posterior. `loops_ago` takes back income only.
        """
        now, sides, all_enough = self._agenda.now, [], 1.0
        for belief, amount in zip((self.minerals, self.gas), price, strict=True):
            if amount:
                account = belief.account
                account.earn(now, account.per_loop)
                variance = belief.variance
                spread = self._spread(variance)
                margin = (account.without_income_since(now - loops_ago) - amount + _HALF_A_LOAD) / spread
                enough = _NORMAL.cdf(margin)
                sides.append((belief, margin, enough, variance / spread))
                all_enough *= enough
        total = 1 + (odds - 1) * all_enough
        for (belief, margin, _, gain), other in zip(sides, reversed(sides), strict=True):
            rest = 1 if other[0] is belief else other[2]
            pull = (odds - 1) * rest * _NORMAL.pdf(margin) / total
            belief.correct(now, gain * pull, gain * gain * pull * (pull + margin))
