"""Our own emulator with one rule changed, for `sc2harness diagnose` to find.

sc2harness diagnose replays/scripted --emulator examples.slow_probes:emulator
"""

from dataclasses import replace

from sc2harness import Options
from sc2harness.emulator.protocol import Emulator, Setup


def emulator(setup: Setup) -> Emulator:
    loops = setup.constants.loops | {"TrainProbe": 300}
    return Options().emulator(replace(setup, constants=replace(setup.constants, loops=loops)))
