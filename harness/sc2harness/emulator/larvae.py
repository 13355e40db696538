"""Each Hatchery's larvae, from its timer and from injects.

The selection shows which larvae exist, but not whose they are. This does, roughly, and so says at
which base an egg hatches.
"""

from functools import partial

from sc2harness.emulator.world import Building, World


class Larvae:
    def __init__(self, world: World) -> None:
        self._world = world
        self.stock: dict[Building, int] = {}
        self._injected: set[Building] = set()

    def add_hatchery(self, hatchery: Building, larvae: int) -> None:
        self.stock[hatchery] = larvae
        self._world.agenda.after(self._world.rules["larva_loops"], partial(self._spawn, hatchery))

    def _spawn(self, hatchery: Building) -> None:
        if hatchery in self.stock:
            held = self.stock[hatchery]
            self.add_hatchery(hatchery, held + (held < self._world.rules["larva_limit"]))

    def inject(self, hatchery: Building) -> None:
        if hatchery not in self._injected:
            self._injected.add(hatchery)
            self._world.agenda.after(self._world.rules["inject_loops"], partial(self._pop, hatchery))

    def _pop(self, hatchery: Building) -> None:
        self._injected.remove(hatchery)
        self.put_back(hatchery, round(self._world.rules["inject_larvae"]))

    def take(self) -> Building | None:
        """Uses a larva of the Hatchery that has the most."""
        hatchery = max(self.stock, key=self.stock.__getitem__, default=None)
        if hatchery:
            self.stock[hatchery] = max(0, self.stock[hatchery] - 1)
        return hatchery

    def put_back(self, hatchery: Building | None, larvae: int = 1) -> None:
        if hatchery in self.stock:
            self.stock[hatchery] += larvae
