"""The bank and supply of a scripted player, from constants measured on real games of patch 4.10."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from sc2harness.model import PlayerStats


class Recipe(NamedTuple):
    """The links are those of the AI Arena maps."""

    link: int
    index: int
    loops: int
    minerals: int
    supply: int = 0
    provides: int = 0
    ability: str | None = None


RECIPES = {
    "SCV": Recipe(155, 0, 272, 50, 1, ability="CommandCenterTrain"),
    "Marine": Recipe(159, 0, 400, 50, 1, ability="BarracksTrain"),
    "SupplyDepot": Recipe(129, 1, 480, 100, provides=8),
    "Barracks": Recipe(129, 3, 1040, 150),
    "Probe": Recipe(175, 0, 272, 50, 1, ability="NexusTrain"),
    "Zealot": Recipe(172, 0, 608, 100, 2, ability="GatewayTrain"),
    "Pylon": Recipe(170, 1, 400, 100, provides=8),
    "Gateway": Recipe(170, 3, 1040, 150),
    "Drone": Recipe(193, 0, 272, 50, 1, ability="LarvaTrain"),
    "Zergling": Recipe(193, 1, 384, 50, 1, ability="LarvaTrain"),
    "Overlord": Recipe(193, 2, 400, 100, provides=8, ability="LarvaTrain"),
    "SpawningPool": Recipe(183, 3, 1040, 200, supply=-1),
}

_FIRST_TRIP = 50
_SATURATED, _OVERSATURATED = 16, 8


@dataclass
class Ledger:
    player_id: int
    start_value: int
    start_supply: int

    def __post_init__(self):
        self.purchases = []
        self.miner_changes = [(_FIRST_TRIP, 12)]

    def buy(self, loop, done, recipe):
        self.purchases.append((loop, done, recipe))

    def miners_change(self, loop, change):
        self.miner_changes.append((loop + (_FIRST_TRIP if change > 0 else 0), change))

    def _miners(self, loop):
        return sum(change for since, change in self.miner_changes if since <= loop)

    def _rate(self, loop):
        """Minerals a minute: 56 for each of two workers on a patch, and 25 for a third."""
        miners = max(self._miners(loop), 0)
        return 56 * min(miners, _SATURATED) + 25 * min(max(miners - _SATURATED, 0), _OVERSATURATED)

    def stats(self, loop):
        edges = sorted({since for since, _ in self.miner_changes if since < loop} | {loop})
        mined = sum(self._rate(start) * (end - start) for start, end in pairwise(edges))
        bought = [(done <= loop, recipe) for ordered, done, recipe in self.purchases if ordered <= loop]
        spent = sum(recipe.minerals for _, recipe in bought)
        in_use = sum(recipe.minerals for finished, recipe in bought if finished)
        return PlayerStats(
            loop,
            self.player_id,
            minerals=50 + mined // 1344 // 5 * 5 - spent,
            gas=0,
            mineral_rate=self._rate(loop),
            gas_rate=0,
            workers=self._miners(loop + _FIRST_TRIP),
            supply_used=12.0 + sum(recipe.supply for _, recipe in bought),
            supply_made=float(self.start_supply + sum(recipe.provides for done, recipe in bought if done)),
            minerals_in_progress=spent - in_use,
            gas_in_progress=0,
            minerals_in_use=self.start_value + in_use,
            gas_in_use=0,
            minerals_lost=0,
            gas_lost=0,
        )

    def affords(self, loop, recipe, count=1):
        stats = self.stats(loop)
        has_room = recipe.supply <= 0 or stats.supply_used + recipe.supply * count <= stats.supply_made
        return has_room and stats.minerals >= recipe.minerals * count
