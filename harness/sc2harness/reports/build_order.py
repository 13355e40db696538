"""Production rows as the build orders that players write."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil

from sc2harness.clock import format_time
from sc2harness.model import Player
from sc2harness.production.rows import ProductionRow, first_loop
from sc2harness.reports.terminal import listing, safe


def _entry(row: ProductionRow) -> tuple[str, str, str]:
    notes = ["chrono boost"] * row.boosted + [row.outcome] * (row.outcome != "finished")
    return format_time(first_loop(row)), row.product, f" ({', '.join(notes)})" if notes else ""


def steps(rows: Sequence[ProductionRow]) -> Iterator[tuple[int | None, str, str]]:
    """Things alike that were begun in one second share a line."""
    for (time, product, notes), group in groupby((row for row in rows if row.start_loop is not None), _entry):
        first, *others = group
        supply = None if first.supply is None else ceil(first.supply)
        yield supply, time, product + f" x{len(others) + 1}" * bool(others) + notes


def build_orders(players: Sequence[Player], rows: Sequence[ProductionRow]) -> Iterator[str]:
    for player in players:
        about = ", ".join(filter(None, (safe(player.name), player.race)))
        yield "\n" * (player is not players[0]) + f"Player {player.player_id}: {about}\n"
        own = [row for row in rows if row.player_id == player.player_id and row.start_loop is not None]
        yield from (
            listing(("supply", "time", "name"), steps(own), ("supply", "time")) if own else ["nothing\n"]
        )
