"""What a table says: which order each (link, index) is, and what things cost and take."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Pair: TypeAlias = tuple[int, int]
"""An ability link and a command index."""

Kind: TypeAlias = Literal[
    "train", "larva", "warp_in", "build", "add_on", "morph", "building_morph", "research", "other"
]
"""How an ability makes its product. Those without one are `other`, and are told apart by name."""

Aim: TypeAlias = Literal["none", "point", "unit", "own building", "point or unit", "data"]
Quantity: TypeAlias = Literal["price", "supply", "loops", "rule"]
Key: TypeAlias = tuple[Quantity, str]
"""A constant: its quantity and its subject."""

Values: TypeAlias = tuple[float, ...]

_VERBS = {
    "train": "Train",
    "larva": "Train",
    "warp_in": "WarpIn",
    "build": "Build",
    "add_on": "Build",
    "morph": "Morph",
    "building_morph": "Morph",
    "research": "Research",
}
_FIRM_VOTES: dict[Quantity, int] = {"price": 3, "supply": 4, "loops": 2, "rule": 1}


def order_name(kind: str, product: str) -> str:
    return _VERBS[kind] + product[:1].upper() + product[1:]


def values_text(values: Values) -> str:
    return "/".join(f"{value:g}" for value in values)


@dataclass(frozen=True, slots=True)
class Ability:
    """One (link, index), with the evidence for it. `name` is None where that settles nothing."""

    link: int
    index: int
    name: str | None
    kind: Kind = "other"
    product: str | None = None
    caster: str | None = None
    """The family of unit types that is selected when it is given; None where many are."""
    target: Aim | None = None
    loops: int | None = None
    commands: int = 0
    """How often it was given, repeats included."""
    support: int = 0
    """Commands that were followed by the product or, without a product, had the right caster."""
    contradictions: int = 0
    known_by: str | None = None

    @property
    def pair(self) -> Pair:
        return self.link, self.index

    @property
    def identity(self) -> tuple[str | None, str | None, int]:
        """What stays the same when a patch moves its link."""
        return self.name, None if self.product else self.caster, self.index


def is_lent(ability: Ability) -> bool:
    """Whether its name comes from lining the links up with another build's."""
    return (ability.known_by or "").startswith("build ")


def is_untried(ability: Ability) -> bool:
    """A product that was lent to a pair which no game has used. A game that shows another pair is right."""
    return bool(ability.product) and is_lent(ability) and not ability.commands


@dataclass(frozen=True, slots=True)
class Measurement:
    """A constant as the games of some builds show it. A price has two values, minerals and gas."""

    quantity: Quantity
    subject: str
    values: tuple[float, ...]
    votes: int
    base_builds: tuple[int, ...]

    @property
    def key(self) -> Key:
        return self.quantity, self.subject

    @property
    def firm(self) -> bool:
        """`discover` writes no other, but the tables of the first release also hold mere guesses."""
        return self.votes >= _FIRM_VOTES[self.quantity]


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """The links that some builds share, and the constants measured in their games."""

    name: str
    base_builds: tuple[int, ...]
    abilities: dict[Pair, Ability]
    unit_links: dict[int, str] = field(default_factory=dict)
    measurements: tuple[Measurement, ...] = ()
    games: int = 0

    def distance(self, base_build: int) -> int:
        return min(abs(build - base_build) for build in self.base_builds)


@dataclass(frozen=True, slots=True)
class Constants:
    """Everything that an emulator needs to know about one build."""

    prices: dict[str, tuple[float, float]]
    """Minerals and gas, by product. A morph's price is what it adds."""
    supply: dict[str, float]
    """What a unit of each type takes."""
    loops: dict[str, int]
    """How long each order takes, by its name."""
    rules: dict[str, float]

    def copy(self) -> "Constants":
        return Constants(dict(self.prices), dict(self.supply), dict(self.loops), dict(self.rules))

    def values(self, quantity: Quantity, subject: str) -> tuple[float, ...] | None:
        """A constant in the form of a Measurement's values."""
        if quantity == "price":
            return self.prices.get(subject)
        value = (
            self.supply if quantity == "supply" else self.loops if quantity == "loops" else self.rules
        ).get(subject)
        return None if value is None else (value,)
