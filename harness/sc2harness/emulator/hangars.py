"""Carriers build Interceptors without an order, one at a time, and pay for each as it begins."""

from collections.abc import Callable
from functools import partial

from sc2harness.emulator.world import World


class Hangars:
    def __init__(self, world: World) -> None:
        self._world = world
        self._empty = 0.0
        """The places of lost Interceptors. We are not told whose they were, so all Carriers share them."""
        self._replacing = 0

    def carrier_born(self) -> None:
        self._fill(round(self._world.rules["interceptors_built"]))

    def carrier_lost(self) -> None:
        self._emptied(-self._world.rules["hangar_places"])

    def interceptor_lost(self) -> None:
        self._emptied(1)

    def _build(self, then: Callable[[], None]) -> None:
        world = self._world
        world.bank.pay_late(world.price_of("Interceptor"))
        world.agenda.after(world.rules["interceptor_loops"], then)

    def _fill(self, count: int) -> None:
        if count and self._world.units["Carrier"]:
            self._build(partial(self._fill, count - 1))

    def _emptied(self, places: float) -> None:
        """Those that die with their Carrier are told of in the same loop, and leave no place to fill."""
        self._empty += places
        self._world.agenda.after(1, self._replace)

    def _replace(self) -> None:
        carriers = self._world.units["Carrier"]
        self._empty = max(0, self._empty) if carriers else 0
        while self._empty and self._replacing < carriers:
            self._empty -= 1
            self._replacing += 1
            self._build(self._replaced)

    def _replaced(self) -> None:
        self._replacing -= 1
        self._replace()
