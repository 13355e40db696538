"""One game as typed events, the same from every file format.

Positions are in map cells. A unit tag is the packed `index << 18 | recycle`. Events are not frozen
only because frozen dataclasses are three times slower to build; treat them as read-only.
"""

from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum
from typing import Literal, TypeAlias

Race: TypeAlias = Literal["Terran", "Protoss", "Zerg"]
PickedRace: TypeAlias = Race | Literal["Random"]
Speed: TypeAlias = Literal["Slower", "Slow", "Normal", "Fast", "Faster"]
Expansion: TypeAlias = Literal["WoL", "HotS", "LotV"]
Mode: TypeAlias = Literal["melee", "archon", "coop", "arcade"]
MaskKind: TypeAlias = Literal["Mask", "OneIndices", "ZeroIndices"]
Tags: TypeAlias = tuple[int, ...]

STANDARD_MODES: tuple[Mode, ...] = ("melee", "archon")
"""The modes that are played with the game's usual units and abilities."""

ACTIVE_SELECTION = 10
"""The number of the active selection, after control groups 0 to 9."""

QUEUED_FLAG = 0x2

_LOOPS_PER_SECOND: dict[Speed, float] = {
    "Slower": 9.6,
    "Slow": 12.8,
    "Normal": 16,
    "Fast": 19.2,
    "Faster": 22.4,
}


def pack_tag(index: int, recycle: int) -> int:
    """The tag of the unit in slot `index`, which has been used `recycle` times."""
    return index << 18 | recycle


def unpack_tag(unit_tag: int) -> tuple[int, int]:
    """The index of its slot, and how often that has been used."""
    return divmod(unit_tag, 1 << 18)


def position_step(base_build: int) -> int:
    """The tracker rounds positions down to a multiple of this many cells: 4 before patch 2.1, then 1."""
    return 4 if base_build < 27950 else 1


@dataclass(slots=True)
class Mask:
    """Ascending positions in a list of tags: those to remove, or for `ZeroIndices` those to keep."""

    kind: MaskKind
    positions: tuple[int, ...]


class GroupAction(IntEnum):
    SET = 0
    APPEND = 1
    RECALL = 2
    CLEAR = 3
    STEAL_SET = 4
    STEAL_APPEND = 5


@dataclass(slots=True)
class TargetPoint:
    x: float
    y: float


@dataclass(slots=True)
class TargetUnit:
    """`unit_tag` is 0 for a unit under the fog of war; `player_id` is 0 for a neutral one."""

    unit_tag: int
    unit_link: int
    player_id: int | None
    x: float
    y: float


@dataclass(slots=True)
class TargetData:
    """A plain number, such as the queue item to cancel."""

    value: int


Target: TypeAlias = TargetPoint | TargetUnit | TargetData


@dataclass(slots=True)
class SelectionDelta:
    """Removes `mask` from list `group`, then adds `unit_tags`; `unit_links` has each one's type number.

    `subgroup` counts the subgroups before the active one, in the order in which Tab visits them.
    """

    loop: int
    user_id: int
    group: int
    mask: Mask | None
    unit_tags: Tags
    unit_links: tuple[int, ...]
    subgroup: int = 0


@dataclass(slots=True)
class GroupUpdate:
    loop: int
    user_id: int
    group: int
    action: GroupAction
    mask: Mask | None


@dataclass(slots=True)
class Command:
    """`link` and `index` are None for a right-click. `other_unit_tag` singles out one selected unit.

    `sequence` numbers a user's commands and repeats, those that the client never sent included.
    """

    loop: int
    user_id: int
    flags: int
    link: int | None
    index: int | None
    target: Target | None
    other_unit_tag: int | None
    sequence: int | None = None


@dataclass(slots=True)
class CommandRepeat:
    """Gives the user's last command again, to the current selection."""

    loop: int
    user_id: int
    state: int
    sequence: int | None = None


@dataclass(slots=True)
class Retarget:
    """Moves the target of the user's next repeat."""

    loop: int
    user_id: int
    target: TargetPoint | TargetUnit


@dataclass(slots=True)
class CameraMove:
    """`x` and `y` are None where only the zoom or the angle changed."""

    loop: int
    user_id: int
    x: float | None
    y: float | None


@dataclass(slots=True)
class UserLeft:
    loop: int
    user_id: int


GameEvent: TypeAlias = (
    SelectionDelta | GroupUpdate | Command | CommandRepeat | Retarget | CameraMove | UserLeft
)


@dataclass(slots=True)
class Trade:
    """A user gives money to an ally. `recipient_id` is a player's id, not a user's."""

    loop: int
    user_id: int
    recipient_id: int
    minerals: int
    gas: int


@dataclass(slots=True)
class UnitBorn:
    """A unit that appears finished. Builds before 55505 do not name the creator."""

    loop: int
    unit_tag: int
    unit_type: str
    player_id: int
    x: int
    y: int
    creator_tag: int | None = None
    creator_ability: str | None = None


@dataclass(slots=True)
class UnitStarted:
    """A building is placed, or a warp-in or an Archon merge begins."""

    loop: int
    unit_tag: int
    unit_type: str
    player_id: int
    x: int
    y: int


@dataclass(slots=True)
class UnitFinished:
    loop: int
    unit_tag: int


@dataclass(slots=True)
class UnitDied:
    loop: int
    unit_tag: int
    killer_player_id: int | None
    x: int
    y: int


@dataclass(slots=True)
class UnitTypeChanged:
    loop: int
    unit_tag: int
    unit_type: str


@dataclass(slots=True)
class UnitOwnerChanged:
    loop: int
    unit_tag: int
    player_id: int


@dataclass(slots=True)
class UpgradeFinished:
    loop: int
    player_id: int
    upgrade: str
    count: int


@dataclass(slots=True)
class PlayerStats:
    """A sample of one player's economy. Spending is summed over army, economy and technology."""

    loop: int
    player_id: int
    minerals: int
    gas: int
    mineral_rate: int
    gas_rate: int
    workers: int
    supply_used: float
    supply_made: float
    minerals_in_progress: int
    gas_in_progress: int
    minerals_in_use: int
    gas_in_use: int
    minerals_lost: int
    gas_lost: int


TrackerEvent: TypeAlias = (
    UnitBorn
    | UnitStarted
    | UnitFinished
    | UnitDied
    | UnitTypeChanged
    | UnitOwnerChanged
    | UpgradeFinished
    | PlayerStats
)


@dataclass(slots=True)
class UnitPositions:
    """Where the units are that dealt or took damage lately. The tracker takes a sample every 240 loops."""

    loop: int
    places: list[tuple[int, int, int]]
    """For each unit its index, which is its tag less the recycle number, and its `x` and `y`."""


@dataclass(frozen=True, slots=True)
class Player:
    """`user_ids` is empty for the computer, and has two entries in archon mode."""

    player_id: int
    user_ids: tuple[int, ...]
    race: Race | None
    name: str = ""
    is_computer: bool = False
    result: Literal["win", "loss", "tie"] | None = None
    apm: float | None = None
    """Actions per minute as the replay itself states them."""
    toon: str | None = None
    """The Battle.net account, such as `2-S2-1-123456`. In archon mode it is the first user's."""
    mmr: int | None = None
    team: int | None = None
    """Counted from 1."""
    picked_race: PickedRace | None = None


@dataclass(frozen=True, slots=True, repr=False)
class Replay:
    """One game, fully decoded. `tracker_events` is None where the file has no such stream."""

    file: str
    base_build: int
    version: str
    loops: int
    map_name: str
    mode: Mode
    players: tuple[Player, ...]
    game_events: list[GameEvent]
    tracker_events: list[TrackerEvent] | None
    schemas: dict[str, int]
    """For each stream of a binary replay, the build whose schema decoded it."""
    resumed_at: int | None = None
    """The loop at which the game was last resumed from a replay. Tracker events may begin only there."""
    unit_positions: list[UnitPositions] = field(default_factory=list, kw_only=True)
    """The tracker's samples of positions. They are not among `tracker_events`."""
    trades: list[Trade] = field(default_factory=list, kw_only=True)
    """The gifts of money in a team game. They are not among `game_events`."""
    played_at: datetime | None = field(default=None, kw_only=True)
    """When the game ended, in UTC."""
    region: str | None = field(default=None, kw_only=True)
    map_hash: str | None = field(default=None, kw_only=True)
    """The SHA-256 of the map's file. Unlike the name, it is the same in every language."""
    speed: Speed | None = field(default=None, kw_only=True)
    expansion: Expansion | None = field(default=None, kw_only=True)

    def __repr__(self) -> str:
        return f"<Replay {self.file!r}, base build {self.base_build}, {self.loops} loops>"

    @property
    def loops_per_second(self) -> float:
        """In real time. A game that states no speed is taken to be on Faster, as every ladder game is."""
        return _LOOPS_PER_SECOND[self.speed or "Faster"]

    @property
    def seconds(self) -> float:
        """The game's length in real time, without pauses."""
        return self.loops / self.loops_per_second

    @property
    def player_ids(self) -> dict[int, int]:
        """The player that each user commands. Observers are not in it."""
        return {user_id: player.player_id for player in self.players for user_id in player.user_ids}
