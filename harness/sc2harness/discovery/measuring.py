"""Times, prices, supply and starting state, from one build's evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from statistics import median_low
from typing import TypeAlias

from sc2harness.discovery import ledger
from sc2harness.discovery.correlation import DELAYED
from sc2harness.discovery.evidence import Evidence
from sc2harness.discovery.products import order_name, whole_seconds
from sc2harness.tables.model import Ability, Pair, Quantity

Found: TypeAlias = tuple[Quantity, str, tuple[float, ...], int]
"""A quantity, its subject, its values and their votes."""

_PRICE_GRAIN, _RESEARCH_GRAIN, _SUPPLY_GRAIN = 5, 25, 0.5
_SLOW_WARP_IN = 180


def _lags(evidence: Evidence, abilities: Mapping[Pair, Ability]) -> Iterator[Found]:
    """What has no start in the tracker takes the modal lag from its command, among whole seconds.

    Lags of other lengths come from waiting in a queue, or from a boost.
    """
    for pair, ability in abilities.items():
        found = evidence.correlations.get((pair, (ability.kind, ability.product or "")))
        if found and ability.name and ability.kind in DELAYED:
            lags = [
                (votes, -lag) for lag, votes in found.plain_lags.items() if whole_seconds(lag, ability.kind)
            ]
            if lags and max(lags)[0] * 2 >= max(found.plain_lags.values()):
                votes, lag = max(lags)
                yield "loops", ability.name, (-lag,), votes


def _durations(evidence: Evidence) -> Iterator[Found]:
    """What has a start and an end takes the modal time between them. Warp-ins have a fast and a slow one."""
    times: dict[tuple[Quantity, str], Counter[float]] = defaultdict(Counter)
    for (outcome, loops), seen in evidence.durations.items():
        if outcome[0] == "warp_in":
            times["rule", "slow_warp_in_loops" if loops > _SLOW_WARP_IN else "warp_in_loops"][loops] += seen
        else:
            times["loops", order_name(outcome)][loops] += seen
    for (name, value), seen in evidence.rules.items():
        times["rule", name][value] += seen
    for (quantity, subject), tally in times.items():
        votes, value = max((votes, -value) for value, votes in tally.items())
        if votes * 2 > tally.total():
            yield quantity, subject, (-value,), votes


def _research_prices(evidence: Evidence, abilities: Mapping[Pair, Ability]) -> Iterator[Found]:
    """Upgrades cost as many minerals as gas, and gas is by far the less noisy of the two."""
    spent: dict[Pair, list[int]] = defaultdict(list)
    for (pairs, gas), seen in evidence.research.items():
        researched = [pair for pair in pairs if pair in abilities and abilities[pair].kind == "research"]
        if len(researched) == 1:
            spent[researched[0]] += [_RESEARCH_GRAIN * round(gas / _RESEARCH_GRAIN)] * seen
    for pair, ability in abilities.items():
        if ability.kind == "research" and ability.product and spent[pair]:
            price = median_low(spent[pair])
            votes = spent[pair].count(price)
            if price > 0 and votes * 2 >= len(spent[pair]):
                yield "price", ability.product, (price, price), votes


def measure(evidence: Evidence, abilities: Mapping[Pair, Ability]) -> Iterator[Found]:
    yield from _lags(evidence, abilities)
    yield from _durations(evidence)
    yield from _research_prices(evidence, abilities)
    ledgers: list[tuple[Quantity, ledger.Solved]] = [
        ("price", ledger.solve(evidence.prices, _PRICE_GRAIN)),
        ("supply", ledger.solve(evidence.supply, _SUPPLY_GRAIN)),
    ]
    for quantity, solved in ledgers:
        # The tracker gives a few buildings no value at all, which is not their price.
        yield from (
            (quantity, name, values, votes) for name, (values, votes) in solved.items() if any(values)
        )
