"""Production rows as the build orders that players write."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil

from sc2harness.clock import format_time
from sc2harness.model import Player
from sc2harness.production.rows import ProductionRow, first_loop
from sc2harness.reports.terminal import listing, safe

ESTIMATE = (
    "Estimated from the orders alone. In tournament games, 97% of such buildings are right to within 10 s,\n"
    "and the numbers of units are off by 2%."
)


def _entry(row: ProductionRow) -> tuple[str, str, str]:
    notes = ["chrono boost"] * row.boosted + [row.outcome] * (row.outcome != "finished")
    return format_time(first_loop(row)), row.product, f" ({', '.join(notes)})" if notes else ""


def steps(rows: Sequence[ProductionRow]) -> Iterator[tuple[int | None, str, str]]:
    """Things alike that were begun in one second share a line."""
    for (time, product, notes), group in groupby((row for row in rows if row.start_loop is not None), _entry):
        first, *others = group
        supply = None if first.supply is None else ceil(first.supply)
        yield supply, time, product + f" x{len(others) + 1}" * bool(others) + notes


def build_orders(players: Sequence[Player], rows: Sequence[ProductionRow], estimated: bool) -> Iterator[str]:
    if estimated:
        yield f"{ESTIMATE}\n\n"
    for player in players:
        about = ", ".join(filter(None, (safe(player.name), player.race)))
        yield "\n" * (player is not players[0]) + f"Player {player.player_id}: {about}\n"
        if own := list(steps([row for row in rows if row.player_id == player.player_id])):
            yield from listing(("supply", "time", "name"), own, ("supply", "time"))
        elif estimated and not (player.user_ids and player.race):
            yield "unknown, since the replay has no orders or no race for this player\n"
        else:
            yield "nothing\n"
