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
