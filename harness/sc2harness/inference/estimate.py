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


def _moments(gain: float, pull: float, margin: float) -> tuple[float, float]:
    """How far a sign moves the mean, and the variance that it takes away. `margin` is in spreads."""
    return gain * pull, gain * gain * pull * (pull + margin)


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

    def spare(self, loop: int, amount: float, loops_ago: int) -> float:
        """What paying would leave, without the latest income. This also brings `mined` up to date."""
        self.account.earn(loop, self.account.per_loop)
        return self.account.without_income_since(loop - loops_ago) - amount

    def correct(self, loop: int, amount: float, narrowing: float = 0) -> None:
        self.account.corrected += max(amount, -self.account.balance(loop))
        self.learnt += min(narrowing, self.variance)


@dataclass(slots=True, eq=False)
class Rival:
    """The minerals as they would be had one verdict gone the other way, relative to our estimate."""

    offset: float
    extra_variance: float
    odds: float
    """How many times as likely it is as our estimate."""


class Estimate:
    def __init__(self, agenda: Agenda, bank: Bank, rules: Mapping[str, float]) -> None:
        self._agenda, self._bank = agenda, bank
        self._ripple, self._sure = rules["bank_ripple"], rules["sure_spreads"]
        self._surprising, self._close = rules["surprising_spreads"], rules["close_spreads"]
        self._slack = rules["bank_slack"]
        self.rivals: list[Rival] = []
        self.minerals = Belief(bank.minerals, rules["drift.minerals"])
        self.gas = Belief(bank.gas, rules["drift.gas"])

    def rules_out(self, price: Price) -> bool:
        """Whether the bank is short by far more than our doubt of the minerals."""
        return self._bank.lacks(price) > self._sure * self._spread(self.minerals.variance)

    def _spread(self, variance: float) -> float:
        return sqrt(variance + self._ripple**2)

    def rival(self, held: float, price: float, paid: bool) -> Rival | None:
        """Begins to follow the bank that has or has not `paid`, out of what we thought it `held`.

        None if the price was too far from those to be in doubt.
        """
        variance, side = self.minerals.variance, 1 if paid else -1
        spread = self._spread(variance)
        margin = side * (held - price + _HALF_A_LOAD) / spread
        if abs(margin) > self._close:
            return None
        shift, narrowing = _moments(variance / spread, _NORMAL.pdf(margin) / _NORMAL.cdf(margin), margin)
        offset = held + side * shift - paid * price - self.minerals.account.balance(self._agenda.now)
        chance = min(_NORMAL.cdf(side * (held - price + self._slack) / spread), 0.5)
        rival = Rival(offset, -narrowing, chance / (1 - chance))
        self.rivals.append(rival)
        return rival

    def adopt(self, rival: Rival, balance: float) -> None:
        now = self._agenda.now
        self.minerals.correct(now, balance - self.minerals.account.balance(now), -rival.extra_variance)

    def widen(self, price: Price, factor: float, loops_ago: int = 0) -> None:
        """Multiplies our doubt of the minerals, where a sign of lack is too far from the estimate to move it.

        One such sign changes little. Several show that we have lost track, as after counting workers that
        do not exist, and then the next signs pull the bank down.
        """
        now, spares = self._agenda.now, []
        for belief, amount in zip((self.minerals, self.gas), price, strict=True):
            spares.append(belief.spare(now, amount, loops_ago))
            if amount and spares[-1] <= self._surprising * self._spread(belief.variance):
                return
        variance = self.minerals.variance
        self.minerals.learnt -= min(variance * factor, (spares[0] / self._surprising) ** 2) - variance

    def weigh(self, price: Price, odds: float, loops_ago: int = 0) -> None:
        """Bayes' rule, for a sign that is `odds` times as likely if the price could be paid as if not.

        Each account takes the exact mean and variance of its posterior. `loops_ago` takes back income only.
        """
        now, sides = self._agenda.now, []
        for belief, amount in zip((self.minerals, self.gas), price, strict=True):
            if amount:
                spare = belief.spare(now, amount, loops_ago) + _HALF_A_LOAD
                sides.append((belief, spare, _NORMAL.cdf(spare / self._spread(belief.variance))))
        for (belief, spare, _), other in zip(sides, reversed(sides), strict=True):
            own_odds = odds if other[0] is belief else 1 + (odds - 1) * other[2]
            variance = belief.variance
            fit, shift, narrowing = self._update(spare, variance, own_odds)
            before = belief.account.corrected
            belief.correct(now, shift, narrowing)
            for rival in self.rivals if belief is self.minerals else ():
                its_variance = max(0, variance + rival.extra_variance)
                its_fit, shift, narrowing = self._update(spare + rival.offset, its_variance, own_odds)
                rival.odds *= its_fit / fit
                rival.offset += shift - (belief.account.corrected - before)
                rival.extra_variance = its_variance - narrowing - belief.variance

    def _update(self, spare: float, variance: float, odds: float) -> tuple[float, float, float]:
        """How likely the sign is for such a balance, and the shift and narrowing that follow."""
        spread = self._spread(variance)
        margin = spare / spread
        fit = 1 + (odds - 1) * _NORMAL.cdf(margin)
        return fit, *_moments(variance / spread, (odds - 1) * _NORMAL.pdf(margin) / fit, margin)
