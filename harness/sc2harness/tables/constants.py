"""The constants of one build: measured in its own games, else in the nearest build's, else by hand."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from sc2harness.tables.model import Constants, Table

DATA = Path(__file__).parent / "data"


@cache
def by_hand(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / "by_hand" / f"{name}.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=64)
def constants_for(base_build: int, chosen: Table, tables: tuple[Table, ...]) -> Constants:
    """`chosen` is the table that fits the game; its measurements go before those of the other `tables`."""
    constants = Constants({}, {}, {}, {})
    for period in by_hand("rules")["period"]:
        if period["from_build"] <= base_build:
            constants.rules.update(period.get("rules", {}))
            constants.loops.update(period.get("loops", {}))
            constants.supply.update(period.get("supply", {}))
            constants.prices.update({name: (m, g) for name, (m, g) in period.get("prices", {}).items()})
    # A value that rests on few votes may be a coincidence, so it only fills what nothing else does.
    weakest_first = sorted(
        (
            (found.firm, table is chosen, -min(abs(b - base_build) for b in found.base_builds), n, found)
            for n, (table, found) in enumerate((t, m) for t in tables for m in t.measurements)
        ),
    )
    for *_, found in weakest_first:
        if found.quantity == "price":
            constants.prices[found.subject] = (found.values[0], found.values[1])
        elif found.quantity == "supply":
            constants.supply[found.subject] = found.values[0]
        elif found.quantity == "loops":
            constants.loops[found.subject] = round(found.values[0])
        else:
            constants.rules[found.subject] = found.values[0]
    return constants
