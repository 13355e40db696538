"""Our emulator with every air speed wrong."""

from dataclasses import dataclass

import msgspec

from sc2harness.emulator import Emulation
from sc2harness.movement.kinds import UnitData, unit_data
from sc2harness.movement.mover import Mover


@dataclass(frozen=True)
class AirSpeeds:
    factor: float

    def __call__(self, setup):
        if not setup.teams:
            return Emulation(setup)
        data = msgspec.json.decode(msgspec.json.encode(unit_data()), type=UnitData)
        for units in (data.units, *(change.units for change in data.changes)):
            for name, values in units.items():
                if "speed" in values and data.flies(name):
                    values["speed"] *= self.factor
        return Mover(setup, data)
