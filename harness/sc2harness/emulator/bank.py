"""Minerals and gas: a steady income between events, and what is paid out of it.

What is paid is known, but the income is an estimate. So each balance is the mean of a normal
distribution, which widens with mining and narrows with each sign of what the player could afford.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from math import prod, sqrt
from statistics import NormalDist
from typing import TypeAlias

from sc2harness.emulator.agenda import Agenda

Price: TypeAlias = tuple[float, float]

_NORMAL = NormalDist()
_HALF_A_LOAD = 2.5
"""The real bank moves in steps of a worker's load, and a balance equal to the price is enough."""


@dataclass(slots=True)
class Account:
    """One resource. At all times the balance is `mined - spent + corrected`."""

    mined: float
    drift: float
    """The variance that each unit mined adds."""
    per_loop: float = 0
    since: int = 0
    spent: float = 0
    corrected: float = 0
    """What was added or taken away because of what the player's orders showed."""
    variance: float = 0

    def balance(self, loop: int) -> float:
        return self.mined + self.per_loop * (loop - self.since) - self.spent + self.corrected

    def earn(self, loop: int, per_loop: float) -> None:
        earned = self.per_loop * (loop - self.since)
        self.mined += earned
        self.variance += earned * self.drift
        self.per_loop, self.since = per_loop, loop

    def correct(self, loop: int, amount: float, variance: float = 0) -> None:
        self.corrected += max(amount, -self.balance(loop))
        self.variance = max(0, self.variance + variance)


class Bank:
    def __init__(self, agenda: Agenda, rules: Mapping[str, float]) -> None:
        self._agenda = agenda
        self.minerals = Account(rules["starting_minerals"], rules["drift.minerals"])
        self.gas = Account(0, rules["drift.gas"])
        self._ripple = rules["bank_ripple"]
        self.overdrafts = 0

    def balances(self) -> Price:
        return self.minerals.balance(self._agenda.now), self.gas.balance(self._agenda.now)

    def lacks(self, price: Price) -> float:
        """By how much the scarcer resource falls short of the price; below zero, what is to spare."""
        return max(
            (amount - held for amount, held in zip(price, self.balances(), strict=True) if amount), default=0
        )

    def pay(self, price: Price) -> None:
        """The game took this price, so the real bank held at least as much: any lack is our error."""
        self.overdrafts += self.lacks(price) > 0
        self.pay_late(price)

    def pay_late(self, price: Price) -> None:
        """The game took this price some time ago. Overdrafts since then may already have made up for it."""
        for account, amount, held in zip((self.minerals, self.gas), price, self.balances(), strict=True):
            account.spent += amount
            account.corrected += max(0, amount - held)

    def refund(self, price: Price, share: float = 1) -> None:
        self.minerals.spent -= price[0] * share
        self.gas.spent -= price[1] * share

    def weigh(self, price: Price, odds: float, loops_ago: int = 0) -> None:
        """Bayes' rule, for a sign that is `odds` times as likely if the price could be paid as if not.

        Each account takes the exact mean and variance of its posterior. `loops_ago` takes back income only.
        """
        now, sides = self._agenda.now, []
        for account, amount in zip((self.minerals, self.gas), price, strict=True):
            if amount:
                account.earn(now, account.per_loop)
                spread = sqrt(account.variance + self._ripple**2)
                margin = (account.balance(now - loops_ago) - amount + _HALF_A_LOAD) / spread
                sides.append((account, margin, _NORMAL.cdf(margin), account.variance / spread))
        total = 1 + (odds - 1) * prod(enough for _, _, enough, _ in sides)
        for account, margin, _, gain in sides:
            rest = prod(enough for other, _, enough, _ in sides if other is not account)
            pull = (odds - 1) * rest * _NORMAL.pdf(margin) / total
            account.correct(now, gain * pull, -gain * gain * pull * (pull + margin))
