"""Minerals and gas: a steady income between events, and what is paid out of it."""

from dataclasses import dataclass
from typing import TypeAlias

from sc2harness.emulator.agenda import Agenda

Price: TypeAlias = tuple[float, float]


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

    def covers(self, price: Price, slack: float = 0) -> bool:
        now = self._agenda.now
        return self.minerals.balance(now) + slack >= price[0] and self.gas.balance(now) + slack >= price[1]

    def pay(self, price: Price) -> None:
        """The game took this price, so the real bank held at least as much: any lack is our error."""
        self.overdrafts += not self.covers(price)
        for account, amount in zip((self.minerals, self.gas), price, strict=True):
            account.corrected += max(0, amount - account.balance(self._agenda.now))
            account.spent += amount

    def refund(self, price: Price, share: float = 1) -> None:
        self.minerals.spent -= price[0] * share
        self.gas.spent -= price[1] * share

    def fell_short(self, price: Price) -> None:
        """The game refused this price, so the real bank held less of one resource: the one nearer to it."""
        now = self._agenda.now
        spare = [
            (account.balance(now) - amount, number, account)
            for number, (account, amount) in enumerate(zip((self.minerals, self.gas), price, strict=True))
            if amount
        ]
        if spare and 0 <= min(spare)[0] < PARAM[0]:
            extra, _, account = min(spare)
            account.corrected -= min(extra + PARAM[1], account.balance(now))
PARAM=[150,10]
