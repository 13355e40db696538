"""What happened in a game, from its tracker events alone."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import hypot
from operator import attrgetter

from sc2harness import model
from sc2harness.errors import ConfigError
from sc2harness.unit_types import COUNTED, base_type

_COSMETIC_UPGRADES = ("Spray", "Reward", "GameHeart")
_HALLUCINATED_LIKE = {
    "Nexus": ("Probe",),
    "Gateway": ("Zealot", "Stalker", "Adept", "HighTemplar"),
    "RoboticsFacility": ("WarpPrism", "Immortal", "Colossus", "Disruptor"),
    "Stargate": ("Phoenix", "VoidRay", "Oracle"),
    "": ("Archon",),
}
"""What a Sentry can feign, by the building that trains the real thing. None trains an Archon."""
_APPEARANCES = (model.UnitBorn, model.UnitStarted)
_SPAWN_CELLS = 6
_HALLUCINATION_LOOPS = 960


@dataclass(slots=True)
class Unit:
    """One life of a unit or building. `types` and `owners` list each value with the loop it began."""

    unit_tag: int
    x: int
    y: int
    first_loop: int
    finished_loop: int | None
    types: list[tuple[int, str]]
    owners: list[tuple[int, int]]
    died_loop: int | None = None
    died_at: tuple[int, int] | None = None
    killer_player_id: int | None = None
    creator_tag: int | None = None
    creator_ability: str | None = None
    hallucinated: bool = False

    def type_at(self, loop: int) -> str:
        """The type at the end of `loop`; before the unit exists, its first type."""
        types = self.types
        return types[-1][1] if types[-1][0] <= loop else types[bisect_right(types, (loop + 1,), 1) - 1][1]

    def owner_at(self, loop: int) -> int:
        owners = self.owners
        return owners[-1][1] if owners[-1][0] <= loop else owners[bisect_right(owners, (loop + 1,), 1) - 1][1]

    def alive_at(self, loop: int) -> bool:
        return self.first_loop <= loop and (self.died_loop is None or loop < self.died_loop)


def has_flown(building: Unit, before: int) -> bool:
    """Then its place is unknown, because the tracker does not say where a building lands."""
    return any(name.endswith("Flying") for loop, name in building.types if loop < before)


@dataclass(slots=True)
class Truth:
    """Units, upgrades and resources at any loop. A state includes the events of its own loop."""

    units: list[Unit] = field(default_factory=list)
    upgrades: list[model.UpgradeFinished] = field(default_factory=list)
    """Research only: sprays, skins and the like are left out."""
    stats: dict[int, list[model.PlayerStats]] = field(default_factory=lambda: defaultdict(list))
    lives: dict[int, list[Unit]] = field(default_factory=dict)
    """By tag. A tag has several lives where a hero is revived."""
    player_ids: set[int] = field(default_factory=set)
    """Those that may be asked about. 0 owns what is neutral."""

    def _require(self, player_id: int) -> None:
        if self.player_ids and player_id not in self.player_ids:
            raise ConfigError(
                f"there is no player {player_id!r}; the players are {sorted(self.player_ids - {0})}"
            )

    def unit(self, unit_tag: int, loop: int) -> Unit | None:
        """The life of this tag that had last begun by `loop`, or else its first."""
        lives = self.lives.get(unit_tag)
        if not lives:
            return None
        if len(lives) == 1:
            return lives[0]
        return lives[max(0, bisect_right(lives, loop, key=attrgetter("first_loop")) - 1)]

    def owned_at(self, player_id: int, loop: int) -> list[Unit]:
        """The player's living units and buildings, finished or not."""
        self._require(player_id)
        begun = [unit for unit in self.units if unit.first_loop <= loop]
        return [unit for unit in begun if unit.alive_at(loop) and unit.owner_at(loop) == player_id]

    def counted_at(self, player_id: int, loop: int) -> Counter[str]:
        """The player's finished workers, army units and Overlords, by base type."""
        return Counter(
            name
            for unit in self.owned_at(player_id, loop)
            if unit.finished_loop is not None and unit.finished_loop <= loop and not unit.hallucinated
            if (name := base_type(unit.type_at(loop))) in COUNTED
        )

    def upgrades_at(self, player_id: int, loop: int) -> set[str]:
        self._require(player_id)
        return {done.upgrade for done in self.upgrades if done.player_id == player_id and done.loop <= loop}

    def resources_at(self, player_id: int, loop: int) -> model.PlayerStats | None:
        """The latest sample, or None if there is none. The tracker takes one every 160 loops."""
        samples = self.stats.get(player_id, [])
        after = bisect_right(samples, loop, key=attrgetter("loop"))
        return samples[after - 1] if after else None


def _new_unit(event: model.UnitBorn | model.UnitStarted) -> Unit:
    loop = event.loop
    unit = Unit(
        event.unit_tag, event.x, event.y, loop, None, [(loop, event.unit_type)], [(loop, event.player_id)]
    )
    if isinstance(event, model.UnitBorn):
        unit.finished_loop = loop
        unit.creator_tag = event.creator_tag
        unit.creator_ability = event.creator_ability
        unit.hallucinated = (event.creator_ability or "").startswith("Hallucination")
    return unit


def _could_train(building: Unit, producer: str, unit: Unit) -> bool:
    loop = unit.first_loop
    return (
        hypot(building.x - unit.x, building.y - unit.y) <= _SPAWN_CELLS
        and building.owner_at(loop) == unit.owners[0][1]
        and building.finished_loop is not None
        and building.finished_loop < loop
        and building.alive_at(loop - 1)
        and building.type_at(loop - 1) == producer
    )


def _faded(unit: Unit) -> bool:
    on_time = unit.died_loop == unit.first_loop + _HALLUCINATION_LOOPS
    return on_time and unit.killer_player_id in (None, unit.owners[0][1])


def _mark_hallucinations(units: list[Unit]) -> None:
    """Where the tracker names no creators, a unit is feigned if it fades or nothing near could train it."""
    for producer, names in _HALLUCINATED_LIKE.items():
        buildings = [unit for unit in units if unit.types[0][1] == producer]
        for unit in units:
            if unit.types[0][1] in names and unit.first_loop and unit.finished_loop == unit.first_loop:
                unit.hallucinated = _faded(unit) or not any(
                    _could_train(b, producer, unit) for b in buildings
                )


def read_truth(tracker_events: list[model.TrackerEvent]) -> Truth:
    """What happened in a game, from `replay.tracker_events`, to be asked about any loop."""
    if isinstance(tracker_events, str) or not isinstance(tracker_events, Iterable):
        raise TypeError(f"read_truth takes replay.tracker_events, not {type(tracker_events).__name__}")
    truth = Truth()
    latest: dict[int, Unit] = {}
    for event in tracker_events:
        if isinstance(event, _APPEARANCES):
            latest[event.unit_tag] = born = _new_unit(event)
            truth.units.append(born)
            truth.lives.setdefault(event.unit_tag, []).append(born)
        elif isinstance(event, model.PlayerStats):
            truth.stats[event.player_id].append(event)
        elif isinstance(event, model.UpgradeFinished):
            if event.loop and not event.upgrade.startswith(_COSMETIC_UPGRADES):
                truth.upgrades.append(event)
        elif unit := latest.get(event.unit_tag):
            if isinstance(event, model.UnitTypeChanged):
                unit.types.append((event.loop, event.unit_type))
            elif isinstance(event, model.UnitDied):
                unit.died_loop, unit.died_at = event.loop, (event.x, event.y)
                unit.killer_player_id = event.killer_player_id
            elif isinstance(event, model.UnitOwnerChanged):
                unit.owners.append((event.loop, event.player_id))
            elif unit.finished_loop is None:
                unit.finished_loop = event.loop
    truth.player_ids = {*truth.stats, *(owner for unit in truth.units for _, owner in unit.owners)}
    if not any(unit.creator_ability for unit in truth.units):
        _mark_hallucinations(truth.units)
    return truth
