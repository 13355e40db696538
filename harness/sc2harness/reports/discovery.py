"""Derived tables, their differences from those in use, and a game's constants, as text and JSON."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict

from sc2harness.discovery.compare import Difference
from sc2harness.discovery.evidence import Evidence
from sc2harness.reports.data import json_text
from sc2harness.reports.terminal import listing
from sc2harness.tables import Balance
from sc2harness.tables.model import Ability, Table, values_text

_FORMAT = 1

Derived = list[tuple[Table, Evidence]]


def _by_frequency(table: Table) -> list[Ability]:
    return sorted(table.abilities.values(), key=lambda ability: (-ability.commands, ability.pair))


def discovery_json(derived: Derived, found: list[Difference] | None, left_out: list[dict[str, str]]) -> str:
    """A table that several builds share is listed under each of them."""
    tables = [
        {
            "base_build": build,
            "name": table.name,
            "games": table.games,
            "abilities": [
                asdict(ability) | {"casters": dict(usage.main_casters()) if usage else {}}
                for ability in _by_frequency(table)
                for usage in [evidence.usages.get(ability.pair)]
            ],
            "constants": [found for found in table.measurements if build in found.base_builds],
        }
        for table, evidence in derived
        for build in table.base_builds
    ]
    checked = {} if found is None else {"differences": found}
    return json_text({"format": _FORMAT, "tables": tables, **checked, "left_out": left_out})


def _heading(table: Table) -> str:
    used = [ability for ability in table.abilities.values() if ability.commands]
    commands: Counter[bool] = Counter()
    for ability in used:
        commands[ability.name is not None] += ability.commands
    return (
        f"table {table.name}: games {table.games}, pairs in use {len(used)}, "
        f"unknown {sum(not ability.name for ability in used)}, "
        f"commands named {commands[True] / max(1, commands.total()):.2%}\n"
    )


def discovery_text(derived: Derived) -> Iterator[str]:
    for number, (table, evidence) in enumerate(derived):
        yield "\n" * bool(number) + _heading(table)
        yield from listing(
            ("pair", "commands", "name", "loops", "for", "against", "known by", "target", "cast by"),
            (
                (
                    *(f"{a.link}/{a.index}", a.commands, a.name or "unknown", a.loops),
                    *(a.support, a.contradictions, a.known_by, a.target),
                    a.caster or ", ".join(name for name, _ in evidence.usages[a.pair].main_casters()),
                )
                for a in _by_frequency(table)
                if a.commands
            ),
            right=("commands", "loops", "for", "against"),
        )
        yield "\n"
        yield from listing(
            ("constant", "of", "value", "votes"),
            ((m.quantity, m.subject, values_text(m.values), m.votes) for m in table.measurements),
            right=("value", "votes"),
        )


def differences_text(derived: Derived, found: list[Difference]) -> Iterator[str]:
    yield from (_heading(table) for table, _ in derived)
    if found:
        yield from listing(
            ("difference", "build", "from table", "pair", "detail", "example"),
            (
                (
                    *(item.kind, item.base_build, item.table),
                    None if item.link is None else f"{item.link}/{item.index}",
                    item.detail,
                    item.file and f"{item.file}, loop {item.loop}",
                )
                for item in found
            ),
        )
    conflicts = sum(item.conflict for item in found)
    yield f"{conflicts} in conflict with the tables in use, {len(found) - conflicts} new\n"


def balance_json(balance: Balance) -> str:
    return json_text({"format": _FORMAT, **asdict(balance)})


def balance_text(balance: Balance) -> Iterator[str]:
    yield f"balance of {balance.patch}, chosen by {balance.chosen_by}; ability table {balance.table}\n"
    rows = ((c.quantity, c.subject, values_text(c.values), c.origin, c.source) for c in balance.constants)
    yield from listing(("constant", "of", "value", "origin", "source"), rows, right=("value",))
