"""The true value of each rule, as far as a game's own tracker shows it. Each sighting is one vote."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from sc2harness.clock import LOOPS_PER_MINUTE
from sc2harness.diagnosis.case import Case, Purchase
from sc2harness.diagnosis.evidence import Notes
from sc2harness.discovery import ledger
from sc2harness.fit.effects import Effect
from sc2harness.model import Player, PlayerStats
from sc2harness.orders import Order
from sc2harness.truth import Truth
from sc2harness.unit_types import COUNTED, SUPPLY_PROVIDERS, base_type, family, is_building

SLOW_WARP_IN = 180
_SHORTEST_BOOST, _LONGEST_BOOST = 224, 700
"""No patch's chrono boost lasts less, or more."""
_INJECT_LOOPS = range(400, 900)
_BURST_LOOPS = 8
"""The larvae of one inject come no further apart."""


def is_steady(case: Case, purchase: Purchase, loop: int) -> bool:
    """False where the producer is quicker for good: a Nexus that boosts itself, or a researched Gateway."""
    rules, ability = case.setup.constants.rules, purchase.order.ability
    caster = ability.caster if ability else None
    if caster == "Gateway" and rules["gateway_speed_after_research"] != 1:
        return all(p.row.product != "WarpGateResearch" or p.order.loop > loop for p in case.purchases)
    return caster != "Nexus" or bool(rules["chrono_loops"])


def _times(case: Case, notes: Notes) -> None:
    """Work in a queue has no start in the tracker. Its commonest time from the press is that with no wait."""
    for purchase in case.purchases:
        row = purchase.row
        queued = row.kind in ("train", "research", "building_morph")
        start = row.order_loop if queued else row.start_loop
        if start is None or row.end_loop is None or row.outcome != "finished":
            continue
        took = row.end_loop - start
        if row.kind == "warp_in":
            notes.true("warp_in", "slow" if took > SLOW_WARP_IN else "fast", took)
        elif not row.boosted and is_steady(case, purchase, start):
            notes.true("time", row.product, took)
        elif row.boosted and row.start_loop == start and (listed := notes.listed("time", row.product)):
            # The listed time, less the boosts, leads from the finish back to the very loop of the press.
            notes.true("time", row.product, listed)


def _chrono(case: Case, notes: Notes) -> None:
    """Work that ends within a boost shows its speed. Work that holds a whole boost, its length."""
    boosts = defaultdict(list)
    for boost in case.boosts:
        boosts[boost.building_tag].append(boost.loop)
    gain = (notes.listed("chrono", "speed") or 1) - 1
    for purchase in case.purchases:
        row, start = purchase.row, purchase.order.loop
        plain, end = notes.listed("time", row.product), row.end_loop
        if not plain or not end or row.kind not in ("train", "research"):
            continue
        near = [loop for loop in boosts.get(row.producer_tag or 0, ()) if start - _LONGEST_BOOST < loop < end]
        boosted = end - max(start, near[0]) if len(near) == 1 else 0
        if boosted >= _SHORTEST_BOOST / 2 and end - near[0] <= _SHORTEST_BOOST:
            notes.true("chrono", "speed", round(1 + (plain - (end - start)) / boosted, 2))
        elif gain and len(near) == 1 and start <= near[0] <= end - _LONGEST_BOOST:
            notes.true("chrono", "duration", round((plain - (end - start)) / gain))


def _ledger(windows: Iterable[ledger.Window], kinds: tuple[str, ...], notes: Notes) -> None:
    """A window with one kind of thing measures it. One with several can only bear out the listed values."""
    for counts, moved in windows:
        for kind, total in zip(kinds, moved, strict=True):
            listed = [notes.listed(kind, name) or 0 for name, _ in counts]
            if len(counts) == 1:
                listed = [total / counts[0][1]]
            elif total != sum(value * count for value, (_, count) in zip(listed, counts, strict=True)):
                continue
            for value, (name, _) in zip(listed, counts, strict=True):
                # The tracker gives a few things no value at all, which is not their price.
                if any(moved) and notes.has(kind, name):
                    notes.true(kind, name, value)


def _research_gas(case: Case, samples: list[PlayerStats], notes: Notes) -> None:
    loops, researched = [sample.loop for sample in samples], defaultdict(list)
    for purchase in case.purchases:
        if purchase.row.kind == "research":
            researched[bisect_right(loops, purchase.order.loop)].append(purchase.row.product)
    for after, (product, *others) in researched.items():
        alone = not others and 0 < after < len(samples)
        if alone and (gas := ledger.hidden_gas(samples[after - 1], samples[after])):
            notes.true("gas_price", product, gas)


def _supply_provided(player_id: int, truth: Truth, until: int, notes: Notes) -> None:
    samples = [sample for sample in truth.stats[player_id] if sample.loop <= until]
    loops, come = [sample.loop for sample in samples], defaultdict(list)
    for unit in truth.units:
        name = unit.types[0][1]
        if unit.finished_loop and unit.owners[0][1] == player_id and family(name) in SUPPLY_PROVIDERS:
            come[bisect_right(loops, unit.finished_loop)].append(family(name))
    for after, (name, *others) in come.items():
        if not others and 0 < after < len(samples):
            notes.true("supply_cap", name, samples[after].supply_made - samples[after - 1].supply_made)


def _larvae(case: Case, truth: Truth, notes: Notes) -> None:
    spawned: dict[int | None, list[int]] = defaultdict(list)
    for unit in truth.units:
        if unit.types[0][1] == "Larva" and unit.owners[0][1] == case.setup.player_id and unit.first_loop:
            spawned[unit.creator_tag].append(unit.first_loop)
    # Before the first inject, the first Hatchery's timer shows alone.
    for earlier, later in pairwise(next(iter(spawned.values()), [])[:8]):
        notes.true("larva", "rate", round(LOOPS_PER_MINUTE / max(1, later - earlier), 2))
    for order in case.background:
        if isinstance(order, Order) and order.name == "InjectLarva":
            loops = spawned.get(getattr(order.target, "unit_tag", 0), [])
            timely = [loop - order.loop for loop in loops if loop - order.loop in _INJECT_LOOPS]
            burst = sorted(
                {lag for pair in pairwise(timely) if pair[1] - pair[0] <= _BURST_LOOPS for lag in pair}
            )
            if burst:
                notes.true("inject", "larvae", len(burst))
                notes.true("inject", "time", burst[len(burst) // 2])


def observe(case: Case, player: Player, truth: Truth, effects: list[Effect], notes: Notes) -> None:
    """Also lists each rule that the game involves, so that one that cannot be judged is still shown."""
    for purchase in case.purchases:
        product = purchase.row.product
        if product not in ("Archon", "WarpGate") and not product.startswith("CreepTumor"):
            notes.tally("mineral_price", product)
            notes.tally("gas_price", product)
            if base_type(product) in COUNTED:
                notes.tally("supply", product)
    _times(case, notes)
    for rule, tally in notes.evidence.items():
        if rule.kind == "time" and (is_building(rule.subject) or rule.subject == "Archon"):
            tally.unjudged = "an emulator is told when it is finished"
    own = [effect for effect in effects if effect.player_id == player.player_id]
    _ledger(ledger.price_windows(player, own, truth), ("mineral_price", "gas_price"), notes)
    times = {p.row.product: round(notes.listed("time", p.row.product) or 0) for p in case.purchases}
    _ledger(ledger.supply_windows(player, own, truth, times), ("supply",), notes)
    _research_gas(case, truth.stats[player.player_id], notes)
    _supply_provided(player.player_id, truth, case.until, notes)
    if case.boosts:
        notes.tally("chrono", "speed")
        if notes.listed("chrono", "duration"):
            _chrono(case, notes)
    if player.race == "Zerg":
        _larvae(case, truth, notes)
