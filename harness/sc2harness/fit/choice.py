"""Chooses the ability table for a game by how well it explains that game."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter, itemgetter
from typing import TypeAlias, cast

from sc2harness.errors import TableError
from sc2harness.fit.effects import Effect, read_effects
from sc2harness.fit.recovery import LONGEST_WAIT, recover
from sc2harness.fit.usage import made_at, orders_by_pair, read_unit_links, read_usage
from sc2harness.model import STANDARD_MODES, Replay
from sc2harness.orders import Order
from sc2harness.selections.tracker import Step
from sc2harness.survey.links import Uses
from sc2harness.tables import is_shipped
from sc2harness.tables.history import patches_of_build, patches_of_table
from sc2harness.tables.model import Ability, Kind, Pair, Table, is_untried
from sc2harness.truth import Truth

LEAST_FIT = 0.8
"""The share of each player's births and buildings that the table's orders must explain."""

_UNCOUNTED = ("research", "building_morph")
"""The kinds that the fit leaves out: thin tables lack many, and Gateways also morph by themselves."""

_UNORDERED = ("Archon", "WarpGate", "Gateway")
_SAMPLE = 5
_MAP_REACH = 3000
_NEAREST_CREDIT = _WRONG_NAME = 4
_SWARM_WORKERS = 6
_NAMED = 5

_Product: TypeAlias = tuple[Kind, str]


@dataclass(frozen=True, slots=True)
class Choice:
    """`abilities` is the table's, less the entries that this game contradicts, plus those it supplies."""

    table: Table
    abilities: dict[Pair, Ability]
    fit: float | None
    note: str | None
    fault: str | None = None
    """Names what the players made, but no order of the table makes. An emulator is not to blame for that."""


def _is_ordered(effect: Effect) -> bool:
    """Whether each such effect takes an order. One order can merge several Archons, after any walk."""
    if effect.kind == "research":
        return made_at("researched_at", effect.product) is not None
    return effect.kind in LONGEST_WAIT and (effect.kind == "build" or effect.product not in _UNORDERED)


class _Game:
    def __init__(self, replay: Replay, steps: list[Step], orders: list[Order], truth: Truth) -> None:
        self.truth = truth
        self.grouped = orders_by_pair(orders)
        self.usages = read_usage(replay.file, self.grouped, truth, _SAMPLE)
        self.unit_links = {name: link for link, name in read_unit_links(steps, truth).items()}
        commanding = {order.player_id for order in orders}
        self.made: dict[_Product, list[Effect]] = defaultdict(list)
        for effect in sorted(read_effects(truth), key=attrgetter("loop")):
            if effect.player_id in commanding and _is_ordered(effect):
                self.made[cast(Kind, effect.kind), effect.product].append(effect)

    def _pairs(self, abilities: Mapping[Pair, Ability]) -> dict[tuple[Kind, str | None], list[Pair]]:
        pairs = defaultdict(list)
        for pair in self.grouped:
            if ability := abilities.get(pair):
                pairs[ability.kind, ability.product].append(pair)
        return pairs

    def explained(self, abilities: Mapping[Pair, Ability]) -> Counter[tuple[int, _Product]]:
        """For each player and product, how many follow an order of their own."""
        pairs = self._pairs(abilities)
        counts: Counter[tuple[int, _Product]] = Counter()
        for product, effects in self.made.items():
            given: dict[int, list[int]] = defaultdict(list)
            for order in (order for pair in pairs.get(product, ()) for order in self.grouped[pair]):
                insort(given[order.player_id], order.loop)
            for effect in effects:
                loops = given[effect.player_id]
                first = bisect_left(loops, effect.loop - LONGEST_WAIT[effect.kind])
                if first < len(loops) and loops[first] <= effect.loop:
                    counts[effect.player_id, product] += 1
                    del loops[first]
        return counts

    def fit(self, abilities: Mapping[Pair, Ability]) -> float | None:
        """The worst player's share of births and buildings that each follow an order of their own."""
        counted = [product for product in self.made if product[0] not in _UNCOUNTED]
        total = Counter(effect.player_id for product in counted for effect in self.made[product])
        explained = self.explained(abilities)
        shares = (sum(explained[player, p] for p in counted) / count for player, count in total.items())
        return min(shares, default=None)

    def lacking(self, abilities: Mapping[Pair, Ability]) -> dict[_Product, list[Effect]]:
        """What was made, although no pair in use is said to make it."""
        pairs = self._pairs(abilities)
        return {product: effects for product, effects in self.made.items() if product not in pairs}

    def recovered(self, abilities: Mapping[Pair, Ability]) -> list[Ability]:
        """Links for products that an otherwise sound table has never seen."""
        lacking = self.lacking(abilities)
        if not lacking or len(lacking) * 2 >= len(self.made):
            return []
        listed = {(a.kind, a.product) for a in abilities.values() if not is_untried(a)}
        unseen = {product: effects for product, effects in lacking.items() if product not in listed}
        named = {pair for pair, ability in abilities.items() if ability.name}
        return list(recover(unseen, {p: o for p, o in self.grouped.items() if p not in named}, self.truth))

    def contradicted(self, table: Table) -> list[Pair]:
        """Stray presses say nothing against an entry whose product follows its orders."""
        entries = (table.abilities[pair] for pair in self.usages if pair in table.abilities)
        doubted = {a.pair: a for a in entries if a.name and self.usages[a.pair].contradicts(a)}
        made = {product for _, product in self.explained(doubted)} if doubted else set()
        return sorted(pair for pair, entry in doubted.items() if (entry.kind, entry.product) not in made)

    def misses(self, table: Table) -> int:
        """Counts the pairs in use that the table does not name, and far more those that it names wrongly."""
        named = sum(table.abilities[pair].name is not None for pair in self.usages.keys() & table.abilities)
        return len(self.usages) - named + _WRONG_NAME * len(self.contradicted(table))

    def same_units(self, table: Table) -> bool:
        return all(self.unit_links.get(name, link) == link for link, name in table.unit_links.items())


def _of_another_expansion(table: Table, replay: Replay) -> bool:
    """A client also plays the earlier expansions, which start with fewer workers."""
    workers = next((m.values[0] for m in table.measurements if m.subject == "starting_workers"), None)
    return bool(workers and replay.expansion) and (workers == _SWARM_WORKERS) == (replay.expansion == "LotV")


def _candidates(game: _Game, replay: Replay, tables: Sequence[Table]) -> list[Table]:
    """The tables that may be this game's, the likeliest first."""
    base_build = replay.base_build
    own = [table for table in tables if base_build in table.base_builds]
    if users := [table for table in own if not is_shipped(table)]:
        tables = users
    elif own:
        # A map can bring another patch's data, but then its units are numbered as in that patch too.
        tables = [
            t for t in tables if t in own or (t.distance(base_build) <= _MAP_REACH and game.same_units(t))
        ]
    nearest = min(table.distance(base_build) for table in tables)
    return sorted(
        tables,
        key=lambda table: (
            _of_another_expansion(table, replay),
            not game.same_units(table),
            # A richer table has seen more pairs, but the nearest one is likelier to have the right prices.
            game.misses(table) + (0 if table.distance(base_build) == nearest else _NEAREST_CREDIT),
            table.distance(base_build),
            # Where the links do not tell, a game is likelier to have its build's balance than a map's.
            patches_of_table(table, base_build) != patches_of_build(base_build),
            -table.games,
        ),
    )


def _listing(abilities: Iterable[Ability]) -> str:
    return ", ".join(f"{ability.link}/{ability.index} ({ability.name})" for ability in abilities)


def _fault(table: Table, lacking: Iterable[_Product]) -> str | None:
    names = ", ".join(sorted({product for _, product in lacking}))
    return f"ability table {table.name} is at fault: it has no link for {names}" if names else None


def _confirmed(game: _Game, abilities: Mapping[Pair, Ability]) -> dict[Pair, Ability]:
    """Co-op and arcade games make other things with the usual links, so only what followed keeps its name."""
    made = {product for _, product in game.explained(abilities)}
    return {
        pair: a for pair, a in abilities.items() if made and (not a.product or (a.kind, a.product) in made)
    }


def _apply(game: _Game, replay: Replay, table: Table) -> Choice:
    """The table as this game amends it."""
    contradicted, standard = game.contradicted(table), replay.mode in STANDARD_MODES
    abilities = {pair: entry for pair, entry in table.abilities.items() if pair not in contradicted}
    recovered = game.recovered(abilities) if standard else []
    abilities |= {ability.pair: ability for ability in recovered}
    fault = _fault(table, game.lacking(abilities)) if standard else None
    notes = []
    if replay.base_build not in table.base_builds:
        notes.append(
            f"ability table {table.name} was not derived from base build {replay.base_build}, but fits best"
        )
    if contradicted:
        pairs = _listing(table.abilities[pair] for pair in contradicted)
        notes.append(f"the game contradicts ability table {table.name} on {pairs}, left unnamed")
    if recovered:
        notes.append(f"ability table {table.name} lacks {_listing(recovered)}, found in the game itself")
    if fault:
        notes.append(fault)
    note = "; ".join([*notes, "see `sc2harness discover --check`"]) if notes else None
    return Choice(
        table, abilities if standard else _confirmed(game, abilities), game.fit(abilities), note, fault
    )


def choose_without_births(replay: Replay, uses: Uses, tables: Sequence[Table]) -> Choice:
    """For a game without tracker events. Raises TableError where no table fits what was selected."""
    build = replay.base_build
    nearest = sorted(
        tables, key=lambda t: (_of_another_expansion(t, replay), t.distance(build), is_shipped(t), -t.games)
    )
    if replay.mode not in STANDARD_MODES:
        table = nearest[0]
        common = {pair: entry for pair, entry in table.abilities.items() if not entry.product}
        return Choice(table, common, None, f"no tracker events to check ability table {table.name} with")
    table, fit = uses.choose(build, nearest)
    note = f"ability table {table.name} was not derived from base build {build}, but fits best"
    return Choice(table, table.abilities, fit, None if build in table.base_builds else note)


def choose_table(
    replay: Replay, steps: list[Step], orders: list[Order], truth: Truth, tables: Sequence[Table]
) -> Choice:
    """The table to name this game's orders with. Raises TableError where none fits."""
    game = _Game(replay, steps, orders, truth)
    failed = []
    for table in _candidates(game, replay, tables):
        choice = _apply(game, replay, table)
        if choice.fit is None or choice.fit >= LEAST_FIT:
            return choice
        failed.append((choice.fit, table.name, choice))
    fit, name, best = max(failed, key=itemgetter(0, 1))
    lacking = sorted(game.lacking(best.abilities).items(), key=lambda entry: -len(entry[1]))
    names = ", ".join(dict.fromkeys(product for (_, product), _ in lacking[:_NAMED]))
    raise TableError(
        f"no ability table fits this game of base build {replay.base_build}: the best, {name}, explains "
        f"{fit:.0%} of a player's births and buildings, and {LEAST_FIT:.0%} are needed; "
        + (f"it has no link for {names}{' and more' * (len(lacking) > _NAMED)}; " if names else "")
        + "`sc2harness discover` derives a new one"
    )
