"""What games show of each rule, and what an emulator did about it, in a form that adds up over games."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from sc2harness.emulator.protocol import Setup
from sc2harness.model import Race
from sc2harness.unit_types import DEPOTS, base_type

_RULES = {
    ("chrono", "speed"): "chrono_speed",
    ("chrono", "duration"): "chrono_loops",
    ("warp_in", "fast"): "warp_in_loops",
    ("warp_in", "slow"): "slow_warp_in_loops",
    ("mule", "minerals"): "mule_minerals",
    ("inject", "larvae"): "inject_larvae",
    ("inject", "time"): "inject_loops",
    **{("supply_cap", name): "supply_per_depot" for name in (*DEPOTS, "Overlord")},
    **{("supply_cap", name): f"starting_supply_cap.{name}" for name in ("CommandCenter", "Nexus")},
}


class Rule(NamedTuple):
    """`listed` is our table's value for the game. It keeps games of different balance apart."""

    kind: str
    subject: str
    race: Race
    listed: float | None


@dataclass(frozen=True, slots=True)
class Example:
    file: str
    player_id: int
    loop: int


@dataclass(slots=True)
class Tally:
    """How often each value was seen."""

    true: Counter[float] = field(default_factory=Counter)
    emulated: Counter[float] = field(default_factory=Counter)
    slack: Counter[float] = field(default_factory=Counter)
    """How far each emulated value may be off for the emulator's steps alone."""
    bands: dict[str, "Tally"] = field(default_factory=dict)
    """The same cases, split by the circumstances."""
    base_builds: set[int] = field(default_factory=set)
    example: Example | None = None
    unjudged: str | None = None
    """Why the emulator gave no case."""
    players: int = 0
    """How many of those that were added to this one had a case."""

    def add(self, other: "Tally") -> None:
        self.true.update(other.true)
        self.emulated.update(other.emulated)
        self.slack.update(other.slack)
        self.players += other.players or bool(other.emulated)
        for name, band in other.bands.items():
            self.bands.setdefault(name, Tally()).add(band)
        self.base_builds |= other.base_builds
        self.example = self.example or other.example
        self.unjudged = self.unjudged or other.unjudged


Evidence: TypeAlias = dict[Rule, Tally]


def pool(pooled: Evidence, more: Evidence) -> None:
    for rule, tally in more.items():
        pooled.setdefault(rule, Tally()).add(tally)


class Notes:
    """The evidence of one player in one game."""

    def __init__(self, file: str, setup: Setup) -> None:
        self._file, self._setup, self._constants = file, setup, setup.constants
        self._loops = {
            ability.product: setup.constants.loops.get(ability.name or "")
            for ability in setup.table.abilities.values()
            if ability.kind != "warp_in"
        }
        self.evidence: Evidence = defaultdict(lambda: Tally(base_builds={setup.base_build}))

    def listed(self, kind: str, subject: str) -> float | None:
        constants = self._constants
        if kind == "time":
            return self._loops.get(subject)
        if kind == "supply":
            return constants.supply.get(base_type(subject))
        if kind in ("mineral_price", "gas_price"):
            price = constants.prices.get(subject) or constants.prices.get(base_type(subject))
            return price[kind == "gas_price"] if price else None
        if (kind, subject) == ("supply_cap", "Hatchery"):
            return constants.rules["starting_supply_cap.Hatchery"] - constants.rules["supply_per_depot"]
        return constants.rules.get(_RULES.get((kind, subject), ""))

    def tally(self, kind: str, subject: str) -> Tally:
        return self.evidence[Rule(kind, subject, self._setup.race, self.listed(kind, subject))]

    def has(self, kind: str, subject: str) -> bool:
        return Rule(kind, subject, self._setup.race, self.listed(kind, subject)) in self.evidence

    def true(self, kind: str, subject: str, value: float) -> None:
        self.tally(kind, subject).true[value] += 1

    def emulated(self, kind: str, subject: str, value: float, loop: int, slack: float = 0) -> Tally:
        tally = self.tally(kind, subject)
        tally.emulated[value] += 1
        tally.slack[slack] += 1
        tally.example = tally.example or Example(self._file, self._setup.player_id, loop)
        return tally

    def unjudged(self, kinds: tuple[str, ...], reason: str) -> None:
        for rule, tally in self.evidence.items():
            if rule.kind in kinds:
                tally.unjudged = tally.unjudged or reason
