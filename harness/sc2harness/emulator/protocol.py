"""What any emulator is told, and what it answers. One emulator plays one player of one game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias, get_args

from sc2harness.emulator.battlefield import Position as Position
from sc2harness.emulator.battlefield import UnitAnchored as UnitAnchored
from sc2harness.emulator.battlefield import UnitAppeared as UnitAppeared
from sc2harness.emulator.battlefield import UnitChanged as UnitChanged
from sc2harness.emulator.battlefield import UnitGone as UnitGone
from sc2harness.emulator.battlefield import UpgradeDone as UpgradeDone
from sc2harness.model import Race
from sc2harness.orders import Order
from sc2harness.tables.model import Constants, Table

Aspect: TypeAlias = Literal["minerals", "gas", "supply", "upgrades", "positions"]
MAX_STEP = 112


@dataclass(frozen=True, slots=True)
class Declaration:
    """What an emulator says of itself, as the attribute `declaration` of it or of its factory.

    What it leaves out is not checked. Without `models`, its replies show what it models.
    """

    races: tuple[Race, ...] = get_args(Race)
    models: tuple[Aspect, ...] | None = None
    step: int = 1
    """How many loops it plays at a time."""

    def __post_init__(self) -> None:
        for name, given, known in (("races", self.races, Race), ("models", self.models or (), Aspect)):
            if not set(given) <= set(get_args(known)):
                raise ValueError(f"`{name}` is {given!r}; list any of {', '.join(get_args(known))}")
        if not self.races:
            raise ValueError("`races` is empty")
        if self.step not in range(1, MAX_STEP + 1):
            raise ValueError(f"`step` is {self.step!r}; give a whole number of loops from 1 to {MAX_STEP}")


@dataclass(frozen=True, slots=True)
class StartingUnit:
    unit_tag: int
    unit_type: str
    x: int
    y: int


@dataclass(frozen=True, slots=True)
class Setup:
    """The state at loop 0. `resources` are all the map's mineral fields and geysers."""

    base_build: int
    player_id: int
    race: Race
    units: tuple[StartingUnit, ...]
    resources: tuple[StartingUnit, ...]
    table: Table
    constants: Constants
    credit: float = 0
    """So many minerals, and as much gas, to add to the starting bank. An emulator may ignore it."""
    took_effect: bool = False
    """Every order that is told took effect, so there is nothing to guess. An emulator may ignore it."""
    teams: Mapping[int, int] | None = None
    """Each player's team. It is set only in a run of movement, for an emulator that declares `positions`."""


@dataclass(slots=True)
class UnitsSeen:
    """Units that a selection delta added, with the game's numbers for their types.

    `again` lists those that the same delta removed, which is how the game shows a change of type.
    `camera` is the point at which the user was looking.
    """

    loop: int
    unit_tags: tuple[int, ...]
    unit_links: tuple[int, ...]
    again: tuple[int, ...]
    camera: tuple[float, float] | None = None


@dataclass(slots=True)
class SelectionChanged:
    """The new active selection of one of the player's users."""

    loop: int
    user_id: int
    unit_tags: tuple[int, ...]


@dataclass(slots=True)
class BuildingStarted:
    loop: int
    unit_tag: int
    unit_type: str
    x: int
    y: int


@dataclass(slots=True)
class BuildingFinished:
    loop: int
    unit_tag: int


@dataclass(slots=True)
class BuildingChanged:
    loop: int
    unit_tag: int
    unit_type: str


@dataclass(slots=True)
class UnitLost:
    """One of the player's units or buildings died or changed owner, or a mineral field ran out.

    `killed` is False for what was cancelled, used up or handed over; `finished` is False for a building
    under construction or a unit still warping in.
    """

    loop: int
    unit_tag: int
    unit_type: str
    x: int
    y: int
    killed: bool
    finished: bool


@dataclass(slots=True)
class UnitGained:
    """A unit came over from another player."""

    loop: int
    unit_tag: int
    unit_type: str


@dataclass(slots=True)
class InterceptorLost:
    """One of the player's Interceptors died, alone or with its Carrier."""

    loop: int


@dataclass(slots=True)
class MoneyTraded:
    """An ally gave the player so much. Below zero, the player gave it to an ally."""

    loop: int
    minerals: int
    gas: int


Input: TypeAlias = (
    Order
    | UnitsSeen
    | SelectionChanged
    | BuildingStarted
    | BuildingFinished
    | BuildingChanged
    | UnitLost
    | UnitGained
    | InterceptorLost
    | MoneyTraded
    | UnitAppeared
    | UnitChanged
    | UnitGone
    | UpgradeDone
    | UnitAnchored
)


@dataclass(frozen=True, slots=True)
class Finished:
    """A counted unit, by base type, or an upgrade."""

    loop: int
    name: str


@dataclass(slots=True)
class State:
    """The emulated player at the end of a loop. `births` and `upgrades` are those since the last state."""

    units: Mapping[str, int]
    """Counted units by base type."""
    minerals: float
    gas: float
    supply_used: float = 0
    supply_cap: float = 0
    births: Sequence[Finished] = ()
    upgrades: Sequence[Finished] = ()
    refusals: int = 0
    """Production orders judged to have had no effect, so far."""
    overdrafts: int = 0
    """Orders carried out although the emulated bank could not pay, so far."""
    larvae: int | None = None
    """At all Hatcheries together."""
    positions: Sequence[Position] = ()
    """In a run of movement, of every player's units."""


class Emulator(Protocol):
    """If it also has a `close()` method, that is called once at the end, even after an error."""

    def advance(self, loop: int, inputs: Sequence[Input]) -> State:
        """Take what happened since the last call, in order, and play to the end of `loop`."""


EmulatorFactory: TypeAlias = Callable[[Setup], Emulator]
