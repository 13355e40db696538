"""Chooses the ability table for a game by how well it explains that game."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sc2harness.errors import TableError
from sc2harness.fit.effects import read_effects
from sc2harness.fit.usage import orders_by_pair, read_unit_links, read_usage
from sc2harness.model import Replay
from sc2harness.orders import Order
from sc2harness.selections.tracker import Step
from sc2harness.tables import is_shipped
from sc2harness.tables.model import Ability, Pair, Table
from sc2harness.truth import Truth

LEAST_FIT = 0.8
"""The share of each player's births and buildings that the table's orders must explain."""

_LONGEST_WAIT = {"larva": 1, "warp_in": 1, "morph": 48, "build": 2400, "add_on": 2400, "train": 8000}
_SAMPLE = 5
_MAP_REACH = 3000
_NEAREST_CREDIT = 2


@dataclass(frozen=True, slots=True)
class Choice:
    """`abilities` is the table's, less the entries that this game contradicts."""

    table: Table
    abilities: dict[Pair, Ability]
    fit: float | None
    note: str | None


class _Game:
    def __init__(self, replay: Replay, steps: list[Step], orders: list[Order], truth: Truth) -> None:
        self.grouped = orders_by_pair(orders)
        self.usages = read_usage(replay.file, self.grouped, truth, _SAMPLE)
        self.unit_links = {name: link for link, name in read_unit_links(steps, truth).items()}
        commanding = {order.player_id for order in orders}
        self.made: dict[tuple[int, str, str], list[int]] = defaultdict(list)
        for effect in read_effects(truth):
            # One order can merge several Archons, after a walk of any length.
            if effect.kind in _LONGEST_WAIT and effect.player_id in commanding and effect.product != "Archon":
                self.made[effect.player_id, effect.kind, effect.product].append(effect.loop)

    def fit(self, table: Table) -> float | None:
        """The worst player's share of births and buildings that each follow an order of their own."""
        pairs: dict[tuple[str, str | None], list[Pair]] = defaultdict(list)
        for pair in self.grouped:
            if ability := table.abilities.get(pair):
                pairs[ability.kind, ability.product].append(pair)
        explained: Counter[int] = Counter()
        total: Counter[int] = Counter()
        for (player_id, kind, product), loops in self.made.items():
            orders = (order for pair in pairs.get((kind, product), ()) for order in self.grouped[pair])
            given = sorted(order.loop for order in orders if order.player_id == player_id)
            total[player_id] += len(loops)
            for loop in sorted(loops):
                last = bisect_right(given, loop) - 1
                if last >= 0 and loop - given[last] <= _LONGEST_WAIT[kind]:
                    explained[player_id] += 1
                    del given[last]
        return min((explained[player_id] / count for player_id, count in total.items()), default=None)

    def contradicted(self, table: Table) -> list[Pair]:
        entries = ((pair, table.abilities.get(pair)) for pair in self.usages)
        return [
            pair for pair, entry in entries if entry and entry.name and self.usages[pair].contradicts(entry)
        ]

    def misses(self, table: Table) -> int:
        """Counts the pairs in use that the table has never seen, and twice those that it names wrongly."""
        return len(self.usages.keys() - table.abilities.keys()) + 2 * len(self.contradicted(table))

    def same_units(self, table: Table) -> bool:
        return all(self.unit_links.get(name, link) == link for link, name in table.unit_links.items())


def _candidates(game: _Game, base_build: int, tables: Sequence[Table]) -> list[Table]:
    """The tables that may be this game's, the likeliest first."""
    own = [table for table in tables if base_build in table.base_builds]
    if users := [table for table in own if not is_shipped(table)]:
        tables = users
    elif own:
        # A map can bring another patch's data, but then its units are numbered as in that patch too.
        tables = [
            t for t in tables if t in own or (game.same_units(t) and t.distance(base_build) <= _MAP_REACH)
        ]
    nearest = min(table.distance(base_build) for table in tables)
    return sorted(
        tables,
        key=lambda table: (
            not game.same_units(table),
            # A richer table has seen more pairs, but the nearest one is likelier to have the right prices.
            game.misses(table) + (0 if table.distance(base_build) == nearest else _NEAREST_CREDIT),
            table.distance(base_build),
            -table.games,
        ),
    )


def _note(table: Table, base_build: int, contradicted: list[Pair]) -> str | None:
    notes = []
    if base_build not in table.base_builds:
        notes.append(
            f"ability table {table.name} was not derived from base build {base_build}, but fits best"
        )
    if contradicted:
        pairs = ", ".join(
            f"{link}/{index} ({table.abilities[link, index].name})" for link, index in contradicted
        )
        notes.append(f"the game contradicts ability table {table.name} on {pairs}, left unnamed")
    return "; ".join([*notes, "see `sc2harness discover --check`"]) if notes else None


def choose_table(
    replay: Replay, steps: list[Step], orders: list[Order], truth: Truth | None, tables: Sequence[Table]
) -> Choice:
    """The table to name this game's orders with. Raises TableError where none fits."""
    build = replay.base_build
    if truth is None:
        used = orders_by_pair(orders).keys()
        table = min(
            tables, key=lambda t: (t.distance(build), is_shipped(t), len(used - t.abilities.keys()), -t.games)
        )
        return Choice(
            table, table.abilities, None, f"no tracker events to check ability table {table.name} with"
        )
    game = _Game(replay, steps, orders, truth)
    failed = []
    for table in _candidates(game, build, tables):
        fit = game.fit(table)
        if fit is None or fit >= LEAST_FIT:
            contradicted = sorted(game.contradicted(table))
            abilities = {pair: entry for pair, entry in table.abilities.items() if pair not in contradicted}
            return Choice(table, abilities, fit, _note(table, build, contradicted))
        failed.append((fit, table.name))
    fit, name = max(failed)
    raise TableError(
        f"no ability table fits this game of base build {build}: the best, {name}, explains {fit:.0%} "
        f"of a player's births and buildings, and {LEAST_FIT:.0%} are needed; "
        "`sc2harness discover` derives a new one"
    )
