"""What a validation finds. The field names are those of the JSON output."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from sc2harness.model import Race
from sc2harness.validation.movement_scores import MovementScores, MovementTally
from sc2harness.validation.selections import SelectionResult

Status: TypeAlias = Literal["passed", "failed", "skipped", "unreadable"]


@dataclass(frozen=True, slots=True)
class Spread:
    mean: float
    max: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Scores:
    """The measures over one stretch of a game. One that had nothing to measure is None."""

    unit_error: Spread | None = None
    type_error: Spread | None = None
    births_matched: float | None = None
    births: int = 0
    upgrades_matched: float | None = None
    mineral_error: Spread | None = None
    gas_error: Spread | None = None
    supply_error: Spread | None = None
    supply_cap_error: Spread | None = None
    minerals_given: float | None = None
    gas_given: float | None = None
    births_found: float | None = None
    """The share of true births that are paired, with no charge for invented ones, and with Archons."""
    upgrades_found: float | None = None
    position_error: float | None = None
    fights_matched: float | None = None


@dataclass(frozen=True, slots=True)
class RecentOrder:
    loop: int
    name: str | None
    repeat: bool
    selected: int


@dataclass(frozen=True, slots=True)
class Divergence:
    """A tick from which a unit type's count differs, and the production orders that led up to it."""

    loop: int
    unit_type: str
    true: int
    emulated: int
    orders: tuple[RecentOrder, ...] = ()


@dataclass(frozen=True, slots=True)
class Tick:
    loop: int
    true: dict[str, int]
    emulated: dict[str, int]


@dataclass(frozen=True, slots=True)
class Bank:
    minerals: float
    gas: float
    supply_used: float
    supply_cap: float


@dataclass(frozen=True, slots=True)
class Sample:
    loop: int
    true: Bank
    emulated: Bank


@dataclass(frozen=True, slots=True, kw_only=True)
class PlayerResult(Scores):
    """Its own scores cover all that was validated; `windows` has those up to earlier times, keyed `M:SS`."""

    player_id: int
    user_ids: tuple[int, ...]
    race: Race | None
    selection: SelectionResult
    orders: int = 0
    refusals: int = 0
    overdrafts: int = 0
    first_divergence: Divergence | None = None
    lasting_divergence: Divergence | None = None
    not_checked: tuple[str, ...] = ()
    """What the emulator does not model or never reported, or the player's race if it does not play that."""
    windows: dict[str, Scores] = field(default_factory=dict)
    failures: tuple[str, ...] = ()
    """One sentence for each check that this player failed."""
    ticks: tuple[Tick, ...] | None = None
    samples: tuple[Sample, ...] | None = None
    movement: MovementScores | None = None
    movement_tally: MovementTally | None = field(default=None, repr=False, metadata={"internal": True})
    """What the summary adds up. It is not in the output."""


@dataclass(frozen=True, slots=True)
class TableFit:
    """The table used, and the share of the game's own production that its orders explain."""

    name: str
    fit: float | None
    note: str | None = None
    """Set where the table was not derived from the game's own build."""


@dataclass(frozen=True, slots=True, kw_only=True)
class GameResult:
    file: str
    status: Status
    reason: str | None = None
    base_build: int | None = None
    loops: int | None = None
    matchup: str | None = None
    table: TableFit | None = None
    players: tuple[PlayerResult, ...] = ()
