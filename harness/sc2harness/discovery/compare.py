"""The differences between newly derived tables and those in use."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from sc2harness.discovery.evidence import Evidence
from sc2harness.tables import is_shipped
from sc2harness.tables.constants import constants_on
from sc2harness.tables.history import patches_of_table
from sc2harness.tables.model import Ability, Table, values_text

_SURE_SUPPORT, _SURE_WITHOUT_CASTER = 3, 12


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


def _is_guess(found: Ability) -> bool:
    """Whether a stray press or a mixed selection could have given the pair this name."""
    if found.known_by == "caster and target":
        return found.support < (_SURE_SUPPORT if found.caster else _SURE_WITHOUT_CASTER)
    return found.known_by in ("effect", "type change") and not found.product and found.support <= 1


def _abilities(derived: Table, evidence: Evidence, used: Table) -> Iterator[Difference]:
    """A conflict needs the game to refute the table, not just to allow another reading."""
    places = {ability.identity: ability for ability in used.abilities.values() if ability.name}
    for pair, usage in sorted(evidence.usages.items()):
        found, listed = derived.abilities[pair], used.abilities.get(pair)
        if listed and listed.name:
            sure = found.support >= _SURE_SUPPORT or found.known_by in ("egg", "place")
            makes_another = sure and found.product and found.name != listed.name
            makes_it = found.product and found.support and found.name == listed.name
            if makes_it or not (makes_another or usage.contradicts(listed)):
                continue
        was = places.get(found.identity) if found.name else None
        stays = was and was.pair in derived.abilities and derived.abilities[was.pair].name == was.name
        kind: Literal["new", "moved", "contradicted"]
        if was and not stays and not _is_guess(found):
            kind, detail = "moved", f"{found.name} was {was.link}/{was.index}"
        elif listed and listed.name:
            kind, detail = "contradicted", f"listed as {_describe(listed)}, but used as {_describe(found)}"
        elif listed is None or found.name:
            kind, detail = "new", _describe(found)
        else:
            continue
        yield Difference(kind, derived.base_builds[0], used.name, detail, *pair, *usage.example)


def _constants(derived: Table, used: Table, tables: tuple[Table, ...]) -> Iterator[Difference]:
    """Where balance changed within a build, the value from either side of the change agrees."""
    for found in derived.measurements:
        build = found.base_builds[0]
        known = [
            constants_on(patch, build, used, tables).get(found.key) for patch in patches_of_table(used, build)
        ]
        listed = [constant.values for constant in known if constant]
        if found.values not in listed:
            detail = f"{found.quantity} of {found.subject} is {values_text(found.values)}"
            was = f", not {values_text(listed[-1])}" if listed else ""
            yield Difference("contradicted" if listed else "new", build, used.name, detail + was)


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
