"""Minerals and gas: a steady income between events, and what is paid out of it."""

from dataclasses import dataclass
from math import exp2
from typing import TypeAlias

from sc2harness.clock import LOOPS_PER_MINUTE
from sc2harness.emulator.agenda import Agenda

Price: TypeAlias = tuple[float, float]

_SHORT_BY = 10
_LARGEST_CORRECTION = 400
"""An order that is refused with more than this to spare was not refused for its price."""


@dataclass(slots=True)
class Account:
    """One resource. At all times the balance is `mined - spent + corrected`."""

    mined: float
    per_loop: float = 0
    since: int = 0
    spent: float = 0
    corrected: float = 0
    """What was added to cover overdrafts, less what refused orders showed was never there."""

    def balance(self, loop: int) -> float:
        return self.mined + self.per_loop * (loop - self.since) - self.spent + self.corrected

    def earn(self, loop: int, per_loop: float) -> None:
        self.mined += self.per_loop * (loop - self.since)
        self.per_loop, self.since = per_loop, loop


class Bank:
    def __init__(self, agenda: Agenda, minerals: float) -> None:
        self._agenda = agenda
        self.minerals, self.gas = Account(minerals), Account(0)
        self.overdrafts = 0
        self._overdrawn, self._overdrawn_at = 0.0, 0

    @property
    def recently_overdrawn(self) -> float:
        """The overdrafts so far, each halved for every minute since: how far too poor we may still be."""
        return self._overdrawn * exp2((self._overdrawn_at - self._agenda.now) / LOOPS_PER_MINUTE)

    def balances(self) -> Price:
        return self.minerals.balance(self._agenda.now), self.gas.balance(self._agenda.now)

    def lacks(self, price: Price) -> float:
        """By how much the scarcer resource falls short of the price; below zero, what is to spare."""
        return max(
            (amount - held for amount, held in zip(price, self.balances(), strict=True) if amount), default=0
        )

    def pay(self, price: Price) -> None:
        """The game took this price, so the real bank held at least as much: any lack is our error."""
        if (lack := self.lacks(price)) > 0:
            self.overdrafts += 1
            self._overdrawn, self._overdrawn_at = self.recently_overdrawn + lack, self._agenda.now
        self.pay_late(price)

    def pay_late(self, price: Price) -> None:
        """The game took this price some time ago. Overdrafts since then may already have made up for it."""
        for account, amount, held in zip((self.minerals, self.gas), price, self.balances(), strict=True):
            account.spent += amount
            account.corrected += max(0, amount - held)

    def refund(self, price: Price, share: float = 1) -> None:
        self.minerals.spent -= price[0] * share
        self.gas.spent -= price[1] * share

    def fell_short(self, price: Price) -> None:
        """The game refused this price, so the real bank held less of one resource: the scarcer one."""
        spare = -self.lacks(price)
        for account, amount, held in zip((self.minerals, self.gas), price, self.balances(), strict=True):
            if amount and 0 <= held - amount <= spare < _LARGEST_CORRECTION:
                account.corrected -= min(spare + _SHORT_BY, held)
                return
