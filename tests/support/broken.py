"""Our emulator with one rule broken, and replays with their links changed."""

from dataclasses import replace

from sc2harness.emulator import Emulation
from sc2harness.model import Command
from sc2harness.orders import Order

_SWAP = {"Zealot": "Stalker", "Stalker": "Zealot"}


def slow_workers(setup):
    """Workers take a tenth longer."""
    loops = setup.constants.loops | dict.fromkeys(("TrainProbe", "TrainSCV", "TrainDrone"), 299)
    return Emulation(replace(setup, constants=replace(setup.constants, loops=loops)))


def scaled(part, factor, named=lambda name: True):
    """Our emulator, with those of one `part` of its constants that are `named` multiplied by `factor`."""

    def times(value):
        if part == "prices":
            return value[0] * factor, value[1] * factor
        return round(value * factor) if part == "loops" else value * factor

    def emulator(setup):
        old = getattr(setup.constants, part)
        new = old | {name: times(value) for name, value in old.items() if named(name)}
        return Emulation(replace(setup, constants=replace(setup.constants, **{part: new})))

    return emulator


def income(factor):
    return scaled("rules", factor, lambda name: "_per_minute" in name or name == "mule_minerals")


WRONG_RULES = {
    "no income": income(0),
    "income x0.8": income(0.8),
    "every price x1.4": scaled("prices", 1.4),
    "every research time x1.5": scaled("loops", 1.5, lambda name: name.startswith("Research")),
    "every supply cost halved": scaled("supply", 0.5),
}


def answering(change, emulator=Emulation, declared=None):
    """`change(state, loop)` gives the fields to replace in each reply. No declaration is inherited."""

    class Changed:
        declaration = declared

        def __init__(self, setup):
            self.inner = emulator(setup)

        def advance(self, loop, inputs):
            state = self.inner.advance(loop, inputs)
            return replace(state, **change(state, loop))

    return Changed


class DropsRepeats(Emulation):
    def advance(self, loop, inputs):
        return super().advance(loop, [e for e in inputs if not (isinstance(e, Order) and e.repeat)])


class SwapsZealotAndStalker(Emulation):
    def advance(self, loop, inputs):
        return super().advance(loop, [self._swapped(event) for event in inputs])

    @staticmethod
    def _swapped(event):
        if not isinstance(event, Order) or event.product not in _SWAP:
            return event
        other = _SWAP[event.product]
        ability = replace(event.ability, product=other, name=event.name.replace(event.product, other))
        return replace(event, ability=ability)


def with_links(replay, new_link):
    events = [
        replace(event, link=new_link(event.link)) if isinstance(event, Command) and event.link else event
        for event in replay.game_events
    ]
    return replace(replay, game_events=events)
