"""The constants of one build.

The surest comes first: firmly measured in its own games, or in the nearest build with the same
balance; entered by hand; measured in any other build, or with few votes.
"""

import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from sc2harness.tables.model import Constants, Measurement, Table

_CONFLICTS = 3

DATA = Path(__file__).parent / "data"


@cache
def by_hand(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / "by_hand" / f"{name}.toml").read_text(encoding="utf-8"))


def _take(constants: Constants, found: Measurement) -> None:
    if found.quantity == "price":
        constants.prices[found.subject] = (found.values[0], found.values[1])
    elif found.quantity == "supply":
        constants.supply[found.subject] = found.values[0]
    elif found.quantity == "loops":
        constants.loops[found.subject] = round(found.values[0])
    else:
        constants.rules[found.subject] = found.values[0]


@lru_cache(maxsize=64)
def constants_for(base_build: int, chosen: Table, tables: tuple[Table, ...]) -> Constants:
    """`chosen` is the table that fits the game; its measurements go before those of the other `tables`."""

    def nearness(entry: tuple[Table, Measurement]) -> tuple[bool, int, int]:
        table, found = entry
        return table is chosen, -min(abs(build - base_build) for build in found.base_builds), found.votes

    own = {(found.quantity, found.subject): found.values for found in chosen.measurements if found.firm}

    def same_balance(table: Table) -> bool:
        """A map can bring the balance of another patch, so a near build is not always a like one."""
        firm = (found for found in table.measurements if found.firm)
        conflicts = sum(
            own.get((found.quantity, found.subject), found.values) != found.values for found in firm
        )
        return table is chosen or conflicts < _CONFLICTS

    alike = set(filter(same_balance, tables))
    measured = sorted(((table, found) for table in tables for found in table.measurements), key=nearness)
    constants = Constants({}, {}, {}, dict(by_hand("fitted")["rules"]))
    # Later values replace earlier ones, so the weakest come first.
    for _, found in sorted(measured, key=lambda entry: entry[1].firm):
        _take(constants, found)
    for period in by_hand("rules")["period"]:
        if period["from_build"] <= base_build:
            constants.rules.update(period.get("rules", {}))
            constants.loops.update(period.get("loops", {}))
            constants.supply.update(period.get("supply", {}))
            constants.prices.update({name: (m, g) for name, (m, g) in period.get("prices", {}).items()})
    for table, found in measured:
        if found.firm and table in alike:
            _take(constants, found)
    return constants
