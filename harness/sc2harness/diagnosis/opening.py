"""Income, MULEs and larvae, from the first minutes of a game played with no army and no research.

Income is compared stretch by stretch, and only where the emulator has the true number of workers, so that
a wrong Probe cannot pass for wrong mining. What one MULE or inject gives is the difference to a second run
that lacks it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from sc2harness.clock import LOOPS_PER_MINUTE
from sc2harness.diagnosis.case import Case
from sc2harness.diagnosis.evidence import Notes, Tally
from sc2harness.diagnosis.run import LOOP, Earnings, by_tick, may_move_money, models, series, tick_of
from sc2harness.emulator import protocol
from sc2harness.emulator.protocol import EmulatorFactory, Input
from sc2harness.orders import Order
from sc2harness.production import ProductionRow
from sc2harness.truth import Truth
from sc2harness.unit_types import COUNTED, GAS_BUILDINGS, TOWN_HALLS, WORKERS, base_type, is_building
from sc2harness.validation.measures import TICK_LOOPS, read_actual
from sc2harness.validation.playing import Prediction, conduct

OPENING_LOOPS = 8064
_ECONOMY = (*WORKERS, "Overlord", "Queen")
_STRETCH_SAMPLES = 4
_WORKERS_OFF = {"minerals": 0.015, "gas": 0.25}
"""Workers are sent to gas by the player, so their number matters much less there."""
_LEAST_QUIET_TICKS = 8
_LEAST_MINED = 30
_FULL_GEYSER = 130
"""Gas a minute that two workers cannot bring."""
_MULE_LOOPS = 2200
_INJECT_LOOPS = 1000
"""Time enough for each, whatever the emulator's rule."""
_LEAST_LARVA_TICKS = 60


@dataclass(frozen=True, slots=True)
class Stretch:
    """Some of the tracker's samples in a row, with what was mined in between."""

    start: int
    end: int
    resource: str
    per_minute: float
    workers: float
    saturation: str


def _mean_workers(units: dict[int, dict[str, int]], start: int, end: int) -> float:
    loops = range(tick_of(start) * TICK_LOOPS, end + 1, TICK_LOOPS)
    return fmean(sum(units[loop].get(name, 0) for name in WORKERS) for loop in loops)


def read_stretches(case: Case, truth: Truth, rows: list[ProductionRow], notes: Notes) -> list[Stretch]:
    """What was mined is what the bank gained plus what was bought. Refunds and MULEs would spoil that."""
    player_id, until = case.setup.player_id, min(case.until, OPENING_LOOPS)
    samples = [sample for sample in truth.stats[player_id] if sample.loop <= until][1::_STRETCH_SAMPLES]
    units = read_actual(truth, player_id, until + TICK_LOOPS).ticks
    given_up = [row for row in rows if row.outcome in ("cancelled", "lost")]
    spoilt = [loop for row in given_up for loop in (row.order_loop, row.end_loop) if loop]
    halls = [u for u in truth.units if u.types[0][1] in TOWN_HALLS and u.owners[0][1] == player_id]
    wells = [u for u in truth.units if u.types[0][1] in GAS_BUILDINGS and u.owners[0][1] == player_id]
    stretches, last_gas = [], 0.0
    for old, new in pairwise(samples):
        bought = [p.row.product for p in case.purchases if old.loop <= p.order.loop < new.loop]
        minutes, workers = (new.loop - old.loop) / LOOPS_PER_MINUTE, _mean_workers(units, old.loop, new.loop)
        bases, geysers = (
            sum((u.finished_loop or until) < old.loop or not u.first_loop for u in some)
            for some in (halls, wells)
        )
        minerals = new.minerals - old.minerals + sum(notes.listed("mineral_price", p) or 0 for p in bought)
        gas = new.gas - old.gas + sum(notes.listed("gas_price", p) or 0 for p in bought)
        was_full, last_gas = last_gas >= _FULL_GEYSER * geysers, gas / minutes
        if any(old.loop <= loop <= new.loop for loop in spoilt):
            continue
        if minerals >= _LEAST_MINED and not any(mule.loop < new.loop for mule in case.mules):
            crowded = workers - 3 * geysers > 16.5 * bases
            band = "over two workers a field" if crowded else "up to two workers a field"
            stretches.append(Stretch(old.loop, new.loop, "minerals", minerals / minutes, workers, band))
        if gas >= _LEAST_MINED and geysers:
            band = "full geysers" if was_full else "geysers that are new or not full"
            stretches.append(Stretch(old.loop, new.loop, "gas", gas / minutes, workers, band))
    for stretch in stretches:
        notes.tally("income", stretch.resource)
    return stretches


def _script(case: Case) -> list[Input]:
    def concerns_economy(name: str) -> bool:
        return base_type(name) in _ECONOMY or base_type(name) not in COUNTED

    told = [
        e for e in case.background if not isinstance(e, protocol.UnitLost) or concerns_economy(e.unit_type)
    ]
    told += [p.order for p in case.purchases if p.row.product in _ECONOMY or is_building(p.row.product)]
    told += [boost.press.order for boost in case.boosts if boost.press] + case.mules
    return sorted((event for event in told if event.loop <= OPENING_LOOPS), key=LOOP)


def _play(case: Case, factory: EmulatorFactory, told: list[Input], until: int) -> Prediction:
    return conduct(factory, case.setup, lambda _: by_tick(told, tick_of(until)))


def _income(stretches: list[Stretch], told: list[Input], replies: Prediction, notes: Notes) -> None:
    busy = [tick_of(event.loop) for event in told if may_move_money(event)]
    earnings = {
        name: Earnings(series(replies, name), busy) for name in ("minerals", "gas") if models(replies, name)
    }
    for stretch in stretches:
        if stretch.resource not in earnings:
            notes.tally(
                "income", stretch.resource
            ).unjudged = f"the emulator does not model {stretch.resource}"
            continue
        gains = earnings[stretch.resource].quiet(tick_of(stretch.start) + 1, tick_of(stretch.end))
        workers = _mean_workers(replies.units, stretch.start, stretch.end)
        if (
            len(gains) >= _LEAST_QUIET_TICKS
            and abs(workers / stretch.workers - 1) <= _WORKERS_OFF[stretch.resource]
        ):
            share = round(fmean(gains) * LOOPS_PER_MINUTE / TICK_LOOPS / stretch.per_minute, 3)
            whole = notes.emulated("income", stretch.resource, share, stretch.start)
            band = whole.bands.setdefault(stretch.saturation, Tally())
            band.emulated[share] += 1
            for tally in (whole, band):
                tally.true[round(stretch.per_minute)] += 1


def _without(
    case: Case, factory: EmulatorFactory, told: list[Input], left_out: list[Order], until: int
) -> Prediction:
    return _play(case, factory, [event for event in told if not any(event is o for o in left_out)], until)


def _spawns(told: list[Input], replies: Prediction, until: int) -> Iterator[int]:
    """The ticks' loops at which the emulator has more larvae than its orders can have left it."""
    eggs = [tick_of(e.loop) for e in told if isinstance(e, Order) and e.ability and e.ability.kind == "larva"]
    held = [(loop, larvae) for loop, larvae in replies.larvae.items() if loop <= until]
    for (_, before), (loop, after) in pairwise(held):
        yield from [loop] * (after - before + eggs.count(tick_of(loop)))


def _larva_rate(case: Case, told: list[Input], replies: Prediction, notes: Notes) -> None:
    """While there is one Hatchery, and each larva that the player used is used here too."""
    others = [
        p.row.end_loop if p.row.product == "Hatchery" else p.order.loop
        for p in case.purchases
        if p.row.product == "Hatchery"
        or (p.row.kind == "larva" and p.row.product not in _ECONOMY)
        or p.row.product == "Queen"
    ]
    until = min([case.until, *filter(None, others)]) - TICK_LOOPS
    if tick_of(until) >= _LEAST_LARVA_TICKS:
        spawns = list(_spawns(told, replies, until))[1:]
        apart = (spawns[-1] - spawns[0]) / (len(spawns) - 1) if len(set(spawns)) > 1 else 0
        rate = LOOPS_PER_MINUTE / apart if apart else len(spawns) * LOOPS_PER_MINUTE / until
        notes.emulated("larva", "rate", round(rate, 2), spawns[0] if spawns else 0)


def _inject(
    case: Case, factory: EmulatorFactory, told: list[Input], replies: Prediction, notes: Notes
) -> None:
    injects = [event for event in told if isinstance(event, Order) and event.name == "InjectLarva"]
    if not injects or (until := injects[0].loop + _INJECT_LOOPS) > max(replies.larvae):
        return
    first = injects[0]
    same = [
        order
        for order in injects
        if order.target == first.target
        or getattr(order.target, "unit_tag", 0) == getattr(first.target, "unit_tag", None)
    ]
    twin = _without(case, factory, told, same, until).larvae
    more = [(loop, replies.larvae.get(loop, 0) - larvae) for loop, larvae in twin.items()]
    popped = next((number for number, (_, extra) in enumerate(more) if extra), None)
    notes.emulated(
        "inject",
        "larvae",
        0 if popped is None else max(extra for _, extra in more[popped : popped + 2]),
        first.loop,
    )
    if popped is not None:
        notes.emulated(
            "inject", "time", more[popped][0] - first.loop - TICK_LOOPS // 2, first.loop, TICK_LOOPS
        )


def _mule(case: Case, factory: EmulatorFactory, told: list[Input], replies: Prediction, notes: Notes) -> None:
    first = case.mules[0]
    notes.tally("mule", "minerals")
    until = tick_of(first.loop + _MULE_LOOPS) * TICK_LOOPS
    if until in replies.banks and models(replies, "minerals"):
        twin = _without(case, factory, told, [first], until)
        # One that ran out of money in either run may have bought less.
        if (
            twin.units[until] == replies.units[until]
            and min(series(twin, "minerals")[tick_of(first.loop) :]) > 0
        ):
            brought = replies.banks[until].minerals - twin.banks[until].minerals
            notes.emulated("mule", "minerals", round(brought), first.loop)


def try_opening(case: Case, stretches: list[Stretch], factory: EmulatorFactory, notes: Notes) -> None:
    told = _script(case)
    replies = _play(case, factory, told, min(case.until, OPENING_LOOPS))
    _income(stretches, told, replies, notes)
    if case.mules:
        _mule(case, factory, told, replies, notes)
    if not replies.larvae:
        notes.unjudged(("larva", "inject"), "the emulator does not report its larvae")
    elif case.setup.race == "Zerg":
        _larva_rate(case, told, replies, notes)
        _inject(case, factory, told, replies, notes)
