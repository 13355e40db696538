"""Times, prices, supply and starting state, from one build's evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from statistics import median_low
from typing import TypeAlias

from sc2harness.discovery import ledger
from sc2harness.discovery.correlation import DELAYED
from sc2harness.discovery.evidence import Evidence
from sc2harness.discovery.products import outcome_name, split_level, whole_seconds
from sc2harness.tables.model import Ability, Key, Measurement, Pair, Quantity, Values

Found: TypeAlias = tuple[Quantity, str, tuple[float, ...], int]
"""A quantity, its subject, its values and their votes."""

_PRICE_GRAIN, _SUPPLY_GRAIN = 5, 0.5
_SLOW_WARP_IN = 180
_NOISY_VOTES = 4
_NOISY = ("Train", "larva_loops", "warp_in_loops", "slow_warp_in_loops")
"""Queues, injects and Pylons shift these, so that two or three cases can agree on a wrong value."""

_RANDOM = "BuildCreepTumor"
_UPGRADE_PRICES, _MOST_PRICE = range(50, 301), 500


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
        elif outcome_name(outcome) != _RANDOM:
            times["loops", outcome_name(outcome)][loops] += seen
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
            spent[researched[0]] += [gas] * seen
    for pair, ability in abilities.items():
        if ability.kind == "research" and ability.product and spent[pair]:
            price = median_low(spent[pair])
            votes = spent[pair].count(price)
            if price in _UPGRADE_PRICES and votes * 2 > len(spent[pair]):
                yield "price", ability.product, (price, price), votes


def _could_be_paid(price: Values) -> bool:
    """Prices go in steps, but for an Interceptor's, which is below the first."""
    return max(price) <= _MOST_PRICE and all(
        p < ledger.PRICE_STEP or p % ledger.PRICE_STEP == 0 for p in price
    )


def measure(evidence: Evidence, abilities: Mapping[Pair, Ability]) -> Iterator[Found]:
    """The leading value of each constant, however few its votes."""
    yield from _lags(evidence, abilities)
    yield from _durations(evidence)
    yield from _research_prices(evidence, abilities)
    ledgers: list[tuple[Quantity, ledger.Solved]] = [
        ("price", ledger.solve(evidence.prices, _PRICE_GRAIN)),
        ("supply", ledger.solve(evidence.supply, _SUPPLY_GRAIN)),
    ]
    for quantity, solved in ledgers:
        # The tracker gives a few buildings no value at all, which is not their price.
        for name, (values, votes) in solved.items():
            if any(values) and (quantity == "supply" or _could_be_paid(values)):
                yield quantity, name, values, votes


def has_enough_votes(found: Measurement, abilities: Mapping[Pair, Ability]) -> bool:
    """The one threshold: what passes is written, and is held against the tables in use."""
    hatched = any(a.kind == "larva" and a.name == found.subject for a in abilities.values())
    noisy = found.subject.startswith(_NOISY) and not hatched
    return found.firm and (found.votes >= _NOISY_VOTES or not noisy)


def out_of_order(found: Measurement, others: Mapping[Key, Values]) -> bool:
    """Whether this level of an upgrade breaks the rule that each is dearer and slower than the last."""
    line, level = split_level(found.subject)
    if not level:
        return False
    below, above = (others.get((found.quantity, f"{line}{level + step}")) for step in (-1, 1))
    return bool(below and below >= found.values) or bool(above and above <= found.values)
