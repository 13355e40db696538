"""What the rules of a race may respond to."""

from sc2harness.emulator.mining import Mining
from sc2harness.emulator.production import Production
from sc2harness.emulator.protocol import Setup, UnitLost, UnitsSeen
from sc2harness.emulator.workers import Workers
from sc2harness.emulator.world import Building, Request, World
from sc2harness.orders import Order


class RaceRules:
    """Every response is optional."""

    def __init__(
        self, setup: Setup, world: World, mining: Mining, workers: Workers, production: Production
    ) -> None:
        self.setup, self.world = setup, world
        self.mining, self.workers, self.production = mining, workers, production
        self.begin()

    def begin(self) -> None:
        pass

    def ordered(self, order: Order) -> Request | None:
        return None

    def seen(self, event: UnitsSeen) -> None:
        pass

    def larvae(self) -> int | None:
        return None

    def arriving(self, unit_type: str) -> int:
        """How many units of this type are warping in, or about to hatch."""
        return 0

    def withdraw(self, order: Order) -> bool:
        """Undoes an order whose unit is still warping in. False for any other."""
        return False

    def trained(self, product: str) -> None:
        pass

    def interceptor_lost(self) -> None:
        pass

    def started(self, building: Building) -> None:
        pass

    def finished(self, building: Building) -> None:
        pass

    def changed(self, building: Building, old_type: str) -> None:
        pass

    def building_lost(self, building: Building, killed: bool) -> None:
        pass

    def unit_lost(self, event: UnitLost) -> bool:
        """True where the race's rules have dealt with the loss, so that nothing more is to be done."""
        return False
