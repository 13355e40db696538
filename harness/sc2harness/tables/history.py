"""The patches that changed the game's balance, as entered by hand, and which of them a game was played on."""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import msgspec

from sc2harness.model import Expansion
from sc2harness.tables.model import Key, Measurement, Table, Values, order_name

DATA = Path(__file__).parent / "data"

_FIRST_OF_LEGACY = 38996
_CLEARLY_FEWER = 2


@cache
def by_hand(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / "by_hand" / f"{name}.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True, slots=True)
class Entry:
    """One value entered by hand. `since` is the number of the patch that brought it."""

    values: Values
    since: int
    source: str


@dataclass(frozen=True, slots=True, eq=False)
class Patch:
    name: str
    number: int
    from_build: int
    from_date: date | None
    entries: dict[Key, Entry]
    """All that holds on this patch, whichever patch brought it."""

    def denies(self, found: Measurement) -> bool:
        entry = self.entries.get(found.key)
        return entry is not None and entry.values != found.values


class _Change(msgspec.Struct, forbid_unknown_fields=True):
    patch: str
    source: str
    prices: dict[str, tuple[float, float]] = {}
    supply: dict[str, float] = {}
    loops: dict[str, int] = {}
    rules: dict[str, int | float] = {}
    upgrade_prices: dict[str, int | list[int]] = {}
    upgrade_loops: dict[str, int | list[int]] = {}

    def values(self) -> Iterator[tuple[Key, Values]]:
        yield from ((("price", name), price) for name, price in self.prices.items())
        yield from ((("supply", name), (supply,)) for name, supply in self.supply.items())
        yield from ((("loops", name), (loops,)) for name, loops in self.loops.items())
        yield from ((("rule", name), (value,)) for name, value in self.rules.items())
        yield from ((("price", name), (gas, gas)) for name, gas in _by_level(self.upgrade_prices))
        for name, loops in _by_level(self.upgrade_loops):
            yield ("loops", order_name("research", name)), (loops,)


def _by_level(upgrades: dict[str, int | list[int]]) -> Iterator[tuple[str, int]]:
    for name, figures in upgrades.items():
        if isinstance(figures, int):
            yield name, figures
        else:
            yield from ((f"{name}Level{level}", figure) for level, figure in enumerate(figures, 1))


@cache
def patches() -> tuple[Patch, ...]:
    """The oldest first."""
    balance = by_hand("balance")
    changed: dict[str, dict[Key, Entry]] = {patch["name"]: {} for patch in balance["patches"]}
    numbers = {name: number for number, name in enumerate(changed)}
    for change in msgspec.convert(balance["change"] + by_hand("rules")["change"], list[_Change]):
        since, source = numbers[change.patch], balance["sources"][change.source]
        changed[change.patch] |= {key: Entry(values, since, source) for key, values in change.values()}
    found: list[Patch] = []
    for number, patch in enumerate(balance["patches"]):
        entries = (found[-1].entries if found else {}) | changed[patch["name"]]
        found.append(Patch(patch["name"], number, patch["from_build"], patch.get("from_date"), entries))
    return tuple(found)


@cache
def patches_of_build(base_build: int) -> tuple[Patch, ...]:
    """The one that the build came out with, and those that came while it was live."""
    begun = [patch for patch in patches() if patch.from_build <= base_build]
    first = max(p.number for p in begun if p.from_build < base_build or not p.from_date)
    return tuple(begun[first:])


def _denials(patch: Patch, measurements: Iterable[Measurement]) -> int:
    return sum(map(patch.denies, measurements))


@lru_cache(maxsize=512)
def patches_of_table(table: Table, base_build: int) -> tuple[Patch, ...]:
    """Those of the build, unless what the table measured there is clearly another patch's balance.

    A map can bring that, as the bot ladders' maps do. A build later than all we know is a new patch.
    """
    usual = patches_of_build(base_build)
    measured = [found for found in table.measurements if found.firm and base_build in found.base_builds]
    denied = min(_denials(patch, measured) for patch in usual)
    if denied < _CLEARLY_FEWER or usual == patches()[-1:]:
        return usual
    best = min(patches(), key=lambda patch: (_denials(patch, measured), abs(patch.number - usual[0].number)))
    return (best,) if _denials(best, measured) * _CLEARLY_FEWER <= denied - _CLEARLY_FEWER else usual


def choose_patch(
    base_build: int, table: Table, played_at: datetime | None = None, expansion: Expansion | None = None
) -> tuple[Patch, str]:
    """The patch whose balance a game has, and what tells so. `table` is the one that fits the game."""
    if expansion in ("WoL", "HotS") and base_build >= _FIRST_OF_LEGACY:
        return patches_of_build(_FIRST_OF_LEGACY - 1)[0], f"its expansion, {expansion}"
    # Beyond the patches that we know, a game is most like those whose links it has.
    latest = patches_of_build(base_build) == patches()[-1:]
    possible = patches_of_table(table, min(base_build, max(table.base_builds)) if latest else base_build)
    if possible[0] not in patches_of_build(base_build):
        return possible[0], f"what was measured in the games of table {table.name}"
    if len(possible) == 1:
        return possible[0], f"its base build, {base_build}"
    if played_at is None:
        return possible[0], f"its base build, {base_build}, for lack of a date"
    day = played_at.date()
    reached = [patch for patch in possible[1:] if patch.from_date and patch.from_date <= day]
    return [possible[0], *reached][-1], f"its date, {day}"
