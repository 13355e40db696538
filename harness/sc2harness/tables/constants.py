"""The constants of one game, each with where it comes from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from operator import itemgetter
from typing import Literal

from msgspec import Struct

from sc2harness.model import Expansion
from sc2harness.tables.history import Patch, by_hand, choose_patch, patches, patches_of_table
from sc2harness.tables.model import Constants, Key, Measurement, Quantity, Table, Values, values_text

_CONFLICTS = 3


@dataclass(frozen=True, slots=True)
class Constant:
    """`votes` and `base_build` belong to a measurement. `source` says it all in words."""

    quantity: Quantity
    subject: str
    values: Values
    origin: Literal["measured", "carried", "entered", "fitted"]
    source: str
    votes: int | None = None
    base_build: int | None = None


@dataclass(frozen=True, slots=True)
class Balance:
    """The constants of a game, the patch that they are those of, and what tells that it is this patch."""

    patch: str
    chosen_by: str
    table: str
    constants: tuple[Constant, ...]


class _Witness(Struct, gc=False):
    """A measurement, as made on one of its builds."""

    table: Table
    base_build: int
    found: Measurement

    def patches(self) -> Sequence[Patch]:
        """Where balance changed within the build, the value tells on which side it was measured."""
        possible = patches_of_table(self.table, self.base_build)
        return [patch for patch in possible if not patch.denies(self.found)] or possible

    def speaks_for(self, patch: Patch) -> bool:
        """Whether no known change of this constant lies between it and `patch`."""
        key = self.found.key
        return any(own.entries.get(key) == patch.entries.get(key) for own in self.patches())


@lru_cache(maxsize=128)
def _firm(table: Table) -> list[tuple[Key, Values]]:
    return [(found.key, found.values) for found in table.measurements if found.firm]


def _lenders(chosen: Table, patch: Patch, tables: Sequence[Table]) -> list[Table]:
    """All but the tables that differ from the chosen one where no known patch does, as a mod's would."""
    own = {key: values for key, values in _firm(chosen) if key not in patch.entries}

    def conflicts(table: Table) -> int:
        return sum(own.get(key, values) != values for key, values in _firm(table))

    return [chosen, *(table for table in tables if table is not chosen and conflicts(table) < _CONFLICTS)]


@lru_cache(maxsize=128)
def _batches(table: Table) -> dict[tuple[bool, tuple[int, ...]], list[Measurement]]:
    """Its measurements, by whether they are thin and by the builds that they were made on."""
    batches = defaultdict(list)
    for found in table.measurements:
        batches[not found.firm, found.base_builds].append(found)
    return batches


def _witnesses(base_build: int, chosen: Table, lenders: list[Table]) -> dict[Key, list[_Witness]]:
    """For each constant: firm ones first, among those the chosen table's, and then by the nearest build."""
    ranked = []
    for table in lenders:
        for (thin, builds), batch in _batches(table).items():
            nearest = min(builds, key=lambda build: abs(build - base_build))
            ranked.append(((thin, table is not chosen, abs(nearest - base_build)), table, nearest, batch))
    witnesses = defaultdict(list)
    for _, table, nearest, batch in sorted(ranked, key=itemgetter(0)):
        for found in batch:
            witnesses[found.key].append(_Witness(table, nearest, found))
    return witnesses


def _measured(witness: _Witness, here: bool, patch: Patch) -> Constant:
    found, build = witness.found, witness.base_build
    first, last = min(found.base_builds), max(found.base_builds)
    builds = f"{first}-{last}" if first < last else first
    source = f"votes {found.votes}, on build {builds}" + ("" if found.firm else "; too few to be sure")
    if patch.denies(found):
        source += f"; replaces {values_text(patch.entries[found.key].values)}, entered by hand"
    origin: Literal["measured", "carried"] = "measured" if here else "carried"
    return Constant(*found.key, found.values, origin, source, found.votes, build)


def _settle(key: Key, witnesses: list[_Witness], base_build: int, chosen: Table, patch: Patch) -> Constant:
    """The first of: a firm measurement that holds on this patch, an entry by hand, any other measurement."""
    for witness in witnesses:
        trusted = witness.found.firm and (witness.table is chosen or not patch.denies(witness.found))
        if trusted and witness.speaks_for(patch):
            return _measured(witness, witness.table is chosen and witness.base_build == base_build, patch)
    if not (entry := patch.entries.get(key)):
        return _measured(witnesses[0], False, patch)
    source = f"since {patches()[entry.since].name}, from {entry.source}"
    if own := next((w for w in witnesses if w.table is chosen and w.found.firm), None):
        source += (
            f"; {values_text(own.found.values)} was measured on build {own.base_build}, on another patch"
        )
    return Constant(*key, entry.values, "entered", source)


@lru_cache(maxsize=64)
def constants_on(
    patch: Patch, base_build: int, chosen: Table, tables: tuple[Table, ...]
) -> dict[Key, Constant]:
    witnesses = _witnesses(base_build, chosen, _lenders(chosen, patch, tables))
    keys = sorted({*witnesses, *patch.entries})
    settled = {key: _settle(key, witnesses.get(key, []), base_build, chosen, patch) for key in keys}
    for name, value in by_hand("fitted")["rules"].items():
        settled.setdefault(("rule", name), Constant("rule", name, (value,), "fitted", "chosen for accuracy"))
    return settled


def balance_for(
    base_build: int,
    chosen: Table,
    tables: tuple[Table, ...],
    played_at: datetime | None = None,
    expansion: Expansion | None = None,
) -> Balance:
    """`chosen` is the table that fits the game; its measurements go before those of the other `tables`."""
    patch, reason = choose_patch(base_build, chosen, played_at, expansion)
    settled = constants_on(patch, base_build, chosen, tables)
    return Balance(patch.name, reason, chosen.name, tuple(settled.values()))


def constants_for(
    base_build: int,
    chosen: Table,
    tables: tuple[Table, ...],
    played_at: datetime | None = None,
    expansion: Expansion | None = None,
) -> Constants:
    """The bare values of `balance_for`, as an emulator is given them."""
    patch, _ = choose_patch(base_build, chosen, played_at, expansion)
    return _bare(patch, base_build, chosen, tables).copy()


@lru_cache(maxsize=64)
def _bare(patch: Patch, base_build: int, chosen: Table, tables: tuple[Table, ...]) -> Constants:
    constants = Constants({}, {}, {}, {})
    for constant in constants_on(patch, base_build, chosen, tables).values():
        subject, first = constant.subject, constant.values[0]
        if constant.quantity == "price":
            constants.prices[subject] = (first, constant.values[1])
        elif constant.quantity == "supply":
            constants.supply[subject] = first
        elif constant.quantity == "loops":
            constants.loops[subject] = round(first)
        else:
            constants.rules[subject] = first
    return constants
