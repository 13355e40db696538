"""All that discovery takes from a game, in a form that adds up over many games."""

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from math import hypot
from operator import attrgetter
from typing import TypeAlias

from sc2harness.discovery import ledger
from sc2harness.discovery.correlation import Correlation, Outcome, correlate
from sc2harness.fit.effects import Effect, read_effects
from sc2harness.fit.usage import Usage, orders_by_pair, read_unit_links, read_usage
from sc2harness.game import Game
from sc2harness.model import STANDARD_MODES, Replay, position_step
from sc2harness.orders import Order
from sc2harness.reading import Source
from sc2harness.tables.model import Pair
from sc2harness.truth import Truth
from sc2harness.unit_types import TOWN_HALLS, WORKERS

Spending: TypeAlias = tuple[tuple[Pair, ...], int]
"""The pairs between two samples that may have been research, and the gas that went out of sight."""

_SAMPLE = 40
_MOST_RESEARCH_COMMANDS = 24
_LARVA_CELLS = 5


@dataclass(slots=True)
class Evidence:
    base_builds: tuple[int, ...] = ()
    games: int = 0
    usages: dict[Pair, Usage] = field(default_factory=dict)
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    correlations: dict[tuple[Pair, Outcome], Correlation] = field(default_factory=dict)
    durations: Counter[tuple[Outcome, int]] = field(default_factory=Counter)
    unit_links: dict[int, str] = field(default_factory=dict)
    prices: Counter[ledger.Window] = field(default_factory=Counter)
    research: Counter[Spending] = field(default_factory=Counter)
    supply: Counter[ledger.Window] = field(default_factory=Counter)
    rules: Counter[tuple[str, float]] = field(default_factory=Counter)
    day: int | None = None
    """Of a single game, as an ordinal."""

    def add(self, other: "Evidence") -> None:
        """Take in `other`, which stays as it is."""
        self.base_builds = tuple(sorted({*self.base_builds, *other.base_builds}))
        self.games += other.games
        for pair, usage in other.usages.items():
            self.usages.setdefault(pair, Usage(usage.example, games=0)).add(usage)
        for key, correlation in other.correlations.items():
            self.correlations.setdefault(key, Correlation()).add(correlation)
        self.unit_links = other.unit_links | self.unit_links
        self.outcomes.update(other.outcomes)
        self.durations.update(other.durations)
        self.prices.update(other.prices)
        self.research.update(other.research)
        self.supply.update(other.supply)
        self.rules.update(other.rules)


def _train_times(correlations: dict[tuple[Pair, Outcome], Correlation]) -> dict[str, int]:
    modes = sorted(
        (votes, -lag, product)
        for (_, (kind, product)), correlation in correlations.items()
        for lag, votes in correlation.plain_lags.items()
        if kind == "train"
    )
    return {product: -lag for _, lag, product in modes}


def _rules(player_id: int, effects: list[Effect], truth: Truth) -> list[tuple[str, float]]:
    """Votes for the starting state, and for the larva timer."""
    start = truth.owned_at(player_id, 0)
    names = Counter(unit.types[0][1] for unit in start)
    hall = next((unit for unit in start if unit.types[0][1] in TOWN_HALLS), None)
    if not hall or not truth.stats[player_id]:
        return []
    first = truth.stats[player_id][0]
    votes: list[tuple[str, float]] = [
        ("starting_workers", sum(names[worker] for worker in WORKERS)),
        ("starting_minerals", first.minerals + first.minerals_in_progress),
        (f"starting_supply_cap.{hall.types[0][1]}", first.supply_made),
    ]
    larvae = [
        effect.loop
        for effect in effects
        if effect.product == "Larva" and hypot(effect.x - hall.x, effect.y - hall.y) <= _LARVA_CELLS
    ]
    # Only the opening, since an inject would break the rhythm.
    return votes + [("larva_loops", later - earlier) for earlier, later in pairwise(larvae[:9])]


def _research_spending(grouped: dict[Pair, list[Order]], game: Evidence, truth: Truth) -> list[Spending]:
    windows = defaultdict(set)
    for pair, given in grouped.items():
        if len(given) <= _MOST_RESEARCH_COMMANDS and game.usages[pair].caster_share("any building"):
            for order in given:
                samples = truth.stats[order.player_id]
                after = bisect_right(samples, order.loop, key=attrgetter("loop"))
                if order.target is None and not order.repeat and 0 < after < len(samples):
                    windows[order.player_id, after].add(pair)
    return [
        (tuple(sorted(pairs)), gas)
        for (player_id, after), pairs in windows.items()
        if (gas := ledger.hidden_gas(*truth.stats[player_id][after - 1 : after + 1])) is not None
    ]


def gather_from(source: Source) -> Evidence | str:
    """A game's evidence, or the reason why it has none."""
    replay = source.load()
    if replay.tracker_events is None:
        return "it has no tracker events"
    if replay.mode not in STANDARD_MODES:
        return f"its mode, {replay.mode}, has abilities of its own"
    evidence = gather(replay)
    return evidence if evidence.usages else "no player gave a command with a link"


def gather(replay: Replay) -> Evidence:
    """The evidence of one game, which must have tracker events. It uses no table."""
    game = Game(replay)
    orders, truth = game.unnamed_orders, game.truth
    assert truth
    grouped = orders_by_pair(orders)
    by_player = defaultdict(list)
    slack = position_step(replay.base_build) - 1
    for effect in read_effects(truth, slack):
        by_player[effect.player_id].append(effect)
    effects = [
        effect for player_id in sorted({o.player_id for o in orders}) for effect in by_player[player_id]
    ]
    evidence = Evidence(
        (replay.base_build,),
        games=1,
        usages=read_usage(replay.file, grouped, truth, _SAMPLE),
        outcomes=Counter((effect.kind, effect.product) for effect in effects),
        correlations=correlate(orders, effects, truth, slack),
        durations=Counter(((e.kind, e.product), e.duration) for e in effects if e.duration),
        unit_links=read_unit_links(game.steps, truth),
        day=replay.played_at.toordinal() if replay.played_at else None,
    )
    evidence.research.update(_research_spending(grouped, evidence, truth))
    train_times = _train_times(evidence.correlations)
    for player in replay.players:
        player_id, own = player.player_id, by_player[player.player_id]
        evidence.prices.update(ledger.price_windows(player, own, truth))
        evidence.supply.update(ledger.supply_windows(player, own, truth, train_times))
        evidence.rules.update(_rules(player_id, own, truth))
    return evidence
