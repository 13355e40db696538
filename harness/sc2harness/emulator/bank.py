"""Minerals and gas: a steady income between events, the MULEs' loads, and what is paid out of it."""

from collections import deque
from dataclasses import dataclass, field
from typing import TypeAlias

from sc2harness.emulator.agenda import Agenda

Price: TypeAlias = tuple[float, float]

_LOADS_KEPT = 48


@dataclass(slots=True)
class Account:
    """One resource. At all times the balance is `granted + mined - spent + corrected`."""

    granted: float = 0
    """What did not come from the steady income, such as the money to start with."""
    mined: float = 0
    per_loop: float = 0
    since: int = 0
    spent: float = 0
    corrected: float = 0
    """What was added or taken away because of what the player's orders showed."""
    loads: deque[tuple[int, float]] = field(default_factory=lambda: deque(maxlen=_LOADS_KEPT))
    """The latest that MULEs delivered, each with its loop."""

    def balance(self, loop: int) -> float:
        return self.granted + self.mined + self.per_loop * (loop - self.since) - self.spent + self.corrected

    def without_income_since(self, loop: int) -> float:
        """The balance, had nothing been mined since an earlier loop."""
        balance = self.balance(loop)
        for delivered, amount in reversed(self.loads):
            if delivered <= loop:
                break
            balance -= amount
        return balance

    def deliver(self, loop: int, amount: float) -> None:
        self.mined += amount
        self.loads.append((loop, amount))

    def earn(self, loop: int, per_loop: float) -> None:
        self.mined += self.per_loop * (loop - self.since)
        self.per_loop, self.since = per_loop, loop

    def pay(self, loop: int, amount: float) -> None:
        if (lack := amount - self.balance(loop)) > 0:
            self.corrected += lack
        self.spent += amount


class Bank:
    def __init__(self, agenda: Agenda, minerals: float) -> None:
        self._agenda = agenda
        self.minerals, self.gas = Account(minerals), Account()
        self.overdrafts = 0

    def balances(self) -> Price:
        return self.minerals.balance(self._agenda.now), self.gas.balance(self._agenda.now)

    def lacks(self, price: Price) -> float:
        """By how much the scarcer resource falls short of the price; below zero, what is to spare."""
        (minerals, gas), now = price, self._agenda.now
        if not gas:
            return minerals and minerals - self.minerals.balance(now)
        gas -= self.gas.balance(now)
        return max(minerals - self.minerals.balance(now), gas) if minerals else gas

    def pay(self, price: Price) -> None:
        """The game took this price, so the real bank held at least as much: any lack is our error."""
        self.overdrafts += self.lacks(price) > 0
        self.pay_late(price)

    def pay_late(self, price: Price) -> None:
        """The game took this price some time ago. Overdrafts since then may already have made up for it."""
        self.minerals.pay(self._agenda.now, price[0])
        self.gas.pay(self._agenda.now, price[1])

    def refund(self, price: Price, share: float = 1) -> None:
        self.minerals.spent -= price[0] * share
        self.gas.spent -= price[1] * share

    def trade(self, minerals: float, gas: float) -> None:
        """What is given to an ally, below zero, is paid like a price."""
        self.minerals.granted += max(0, minerals)
        self.gas.granted += max(0, gas)
        self.pay((max(0, -minerals), max(0, -gas)))
