"""What a table says: which order each (link, index) is, and what things cost and take."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Pair: TypeAlias = tuple[int, int]
"""An ability link and a command index."""

Kind: TypeAlias = Literal[
    "train", "larva", "warp_in", "build", "add_on", "morph", "building_morph", "research", "other"
]
"""How an ability makes its product. Those without one are `other`, and are told apart by name."""


@dataclass(frozen=True, slots=True)
class Ability:
    link: int
    index: int
    name: str | None
    kind: Kind = "other"
    product: str | None = None
    casters: tuple[str, ...] = ()
    """The unit types that can carry it out."""
    loops: int | None = None
    support: int = 0
    contradictions: int = 0
    known_by: str | None = None


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    base_builds: tuple[int, ...]
    abilities: dict[Pair, Ability]
