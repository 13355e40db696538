"""The differences between newly derived tables and those in use."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from sc2harness.discovery.evidence import Evidence
from sc2harness.tables import constants_for, is_shipped
from sc2harness.tables.model import Ability, Table

_SURE_VOTES = 8
"""A handful of games can agree on a wrong constant; this many votes never did."""


@dataclass(frozen=True, slots=True)
class Difference:
    """`table` is the one in use. A constant has no link, index, file or loop."""

    kind: Literal["new", "moved", "contradicted"]
    base_build: int
    table: str
    detail: str
    link: int | None = None
    index: int | None = None
    file: str | None = None
    loop: int | None = None

    @property
    def conflict(self) -> bool:
        return self.kind != "new"


def _describe(ability: Ability) -> str:
    caster, target = ability.caster or "various casters", ability.target or "varies"
    return f"{ability.name or 'unknown'} ({caster}, target {target})"


def _abilities(derived: Table, evidence: Evidence, used: Table) -> Iterator[Difference]:
    places = {ability.identity: ability for ability in used.abilities.values() if ability.name}
    for pair, usage in sorted(evidence.usages.items()):
        found, listed = derived.abilities[pair], used.abilities.get(pair)
        was = places.get(found.identity) if found.name else None
        kind: Literal["new", "moved", "contradicted"]
        if listed and listed.name and found.name in (None, listed.name) and not usage.contradicts(listed):
            continue
        stays = was and was.pair in derived.abilities and derived.abilities[was.pair].name == was.name
        if was and not stays:
            kind, detail = "moved", f"{found.name} was {was.link}/{was.index}"
        elif listed and listed.name:
            kind, detail = "contradicted", f"listed as {_describe(listed)}, but used as {_describe(found)}"
        elif listed is None or found.name:
            kind, detail = "new", _describe(found)
        else:
            continue
        yield Difference(kind, derived.base_builds[0], used.name, detail, *pair, *usage.example)


def _constants(derived: Table, used: Table, tables: tuple[Table, ...]) -> Iterator[Difference]:
    for found in derived.measurements:
        for build in found.base_builds[:1] if found.votes >= _SURE_VOTES else ():
            listed = constants_for(build, used, tables).values(found.quantity, found.subject)
            if listed != found.values:
                was, now = (
                    "/".join(f"{value:g}" for value in values) for values in (listed or (), found.values)
                )
                detail = f"{found.quantity} of {found.subject} is {now}" + (f", not {was}" if listed else "")
                yield Difference("contradicted" if listed else "new", build, used.name, detail)


def differences(derived: Table, evidence: Evidence, tables: Sequence[Table]) -> list[Difference]:
    """Against the table that would be used: of those for its build, or else the nearest, the most alike."""
    build = derived.base_builds[0]
    own = [table for table in tables if set(table.base_builds) & set(derived.base_builds)]
    nearest = min(tables, key=lambda table: (table.distance(build), -table.games))
    candidates = [table for table in own if not is_shipped(table)] or own or [nearest]
    lists = [
        [*_abilities(derived, evidence, used), *_constants(derived, used, tuple(tables))]
        for used in candidates
    ]
    return min(lists, key=lambda found: (sum(item.conflict for item in found), len(found)))
