"""The optional part of the protocol: where units are. `protocol` exports these types.

Movement is a run of its own, in which one emulator plays every player. It is told of each birth, which an
emulator of production must not be.
"""

from dataclasses import dataclass

SAMPLE_LOOPS = 240
"""The tracker samples positions at the multiples of this."""


@dataclass(slots=True)
class UnitAppeared:
    """Any player's unit or building. `ready` is False while it is being built, warped in or merged."""

    loop: int
    unit_tag: int
    unit_type: str
    player_id: int
    ready: bool
    x: int
    y: int
    creator_tag: int | None


@dataclass(slots=True)
class UnitChanged:
    """It became ready, or has another type or owner."""

    loop: int
    unit_tag: int
    unit_type: str
    player_id: int
    ready: bool


@dataclass(slots=True)
class UnitGone:
    """`killed` is False for what was cancelled, was used up or ran out of time."""

    loop: int
    unit_tag: int
    killed: bool


@dataclass(slots=True)
class UpgradeDone:
    loop: int
    player_id: int
    upgrade: str


@dataclass(slots=True)
class UnitAnchored:
    """Where a unit truly was. It comes only in anchored runs, and only after that loop was answered."""

    loop: int
    unit_tag: int
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class Position:
    """`fighting` says that the unit dealt or took damage since the last state."""

    unit_tag: int
    x: float
    y: float
    fighting: bool = False
