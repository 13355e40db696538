"""An emulator that believes every order to train a unit, and has no economy.

sc2harness validate replays/scripted --emulator examples.naive_emulator:NaiveEmulator \\
    --mineral-error off --gas-error off
"""

from collections import Counter
from collections.abc import Sequence

from sc2harness.commands import Order
from sc2harness.emulator.protocol import Finished, Input, Setup, State, UnitLost
from sc2harness.unit_types import COUNTED, base_type


class NaiveEmulator:
    def __init__(self, setup: Setup) -> None:
        self.loops = setup.constants.loops
        self.units = Counter(unit.unit_type for unit in setup.units if unit.unit_type in COUNTED)
        self.busy_until: Counter[int] = Counter()
        self.coming: list[Finished] = []

    def advance(self, loop: int, inputs: Sequence[Input]) -> State:
        for event in inputs:
            if isinstance(event, Order):
                self.train(event)
            elif isinstance(event, UnitLost) and event.finished and self.units[base_type(event.unit_type)]:
                self.units[base_type(event.unit_type)] -= 1
        births = [birth for birth in self.coming if birth.loop <= loop]
        self.coming = [birth for birth in self.coming if birth.loop > loop]
        self.units.update(birth.name for birth in births)
        return State(units=+self.units, minerals=0, gas=0, births=births)

    def train(self, order: Order) -> None:
        ability = order.ability
        if not (ability and ability.kind in ("train", "larva") and ability.product and order.selection):
            return
        maker = min(order.selection, key=lambda tag: self.busy_until[tag])
        start = max(order.loop, self.busy_until[maker]) if ability.kind == "train" else order.loop
        self.busy_until[maker] = done = start + self.loops.get(ability.name or "", 0)
        self.coming += [Finished(done, ability.product)] * (2 if ability.product == "Zergling" else 1)


def idle(setup: Setup) -> NaiveEmulator:
    """It makes nothing, so that a result has a divergence."""
    emulator = NaiveEmulator(setup)
    advance = emulator.advance
    emulator.advance = lambda loop, inputs: advance(loop, [])
    return emulator
