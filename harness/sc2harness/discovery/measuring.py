"""Times, prices, supply and starting state, from one build's evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from sc2harness.discovery import ledger
from sc2harness.discovery.correlation import DELAYED
from sc2harness.discovery.evidence import Evidence
from sc2harness.discovery.products import order_name, whole_seconds
from sc2harness.tables.model import Ability, Pair, Quantity

Found: TypeAlias = tuple[Quantity, str, tuple[float, ...], int]
"""A quantity, its subject, its values and their votes."""

_PRICE_GRAIN, _RESEARCH_GRAIN, _SUPPLY_GRAIN = 5, 25, 0.5
_AGREEMENT, _PLURALITY = 0.7, 0.4


def _lags(evidence: Evidence, abilities: Mapping[Pair, Ability]) -> Iterator[Found]:
    """What has no start in the tracker takes the modal lag from its command, among whole seconds.

    Lags of other lengths come from waiting in a queue, or from a boost.
    """
    for pair, ability in abilities.items():
        found = evidence.correlations.get((pair, (ability.kind, ability.product or "")))
        if found and ability.name and ability.kind in DELAYED:
            lags = [(votes, -lag) for lag, votes in found.plain_lags.items() if whole_seconds(lag, ability.kind)]
            if lags and max(lags)[0] * 2 >= max(found.plain_lags.values()):
                votes, lag = max(lags)
                yield "loops", ability.name, (-lag,), votes


def _durations(evidence: Evidence) -> Iterator[Found]:
    """What has a start and an end takes the modal time between them. Warp-ins have a fast and a slow one."""
    times: dict[tuple[Quantity, str], Counter[float]] = defaultdict(Counter)
    for (outcome, loops), seen in evidence.durations.items():
        times[("rule", "warp_in_loops") if outcome[0] == "warp_in" else ("loops", order_name(outcome))][loops] += seen
    for (name, value), seen in evidence.rules.items():
        times["rule", name][value] += seen
    if warp_ins := times.pop(("rule", "warp_in_loops"), None):
        fastest = min(warp_ins)
        for loops, seen in warp_ins.items():
            times["rule", "slow_warp_in_loops" if loops > max(180, fastest * 1.5) else "warp_in_loops"][loops] = seen
    for (quantity, subject), tally in times.items():
        votes, value = max((votes, -value) for value, votes in tally.items())
        if votes * 2 > tally.total():
            yield quantity, subject, (-value,), votes


def measure(evidence: Evidence, abilities: Mapping[Pair, Ability]) -> Iterator[Found]:
    yield from _lags(evidence, abilities)
    yield from _durations(evidence)
    prices = ledger.solve(evidence.prices, _PRICE_GRAIN, _AGREEMENT)
    # The tracker gives a few buildings no value at all, which is not their price.
    prices = {name: found for name, found in prices.items() if any(found[0])}
    upgrades = {product for kind, product in evidence.outcomes if kind == "research"}
    for name, (values, votes) in ledger.solve(evidence.research, _RESEARCH_GRAIN, _PLURALITY, prices).items():
        if name in prices or (name in upgrades and all(values)):
            yield "price", name, values, votes
    for name, (values, votes) in ledger.solve(evidence.supply, _SUPPLY_GRAIN, _AGREEMENT).items():
        if any(values):
            yield "supply", name, values, votes
