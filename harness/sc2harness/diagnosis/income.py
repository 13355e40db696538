"""Compares income stretch by stretch.

A stretch counts only if the emulator has the true number of workers in it, so that a wrong Probe cannot
pass for wrong mining.
"""

from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from sc2harness.clock import LOOPS_PER_MINUTE
from sc2harness.diagnosis.case import GIVEN_UP, OPENING_LOOPS, Case
from sc2harness.diagnosis.evidence import Notes, Tally
from sc2harness.diagnosis.run import Earnings, may_move_money, models, series, tick_of
from sc2harness.emulator.protocol import Input
from sc2harness.production import ProductionRow
from sc2harness.truth import Truth
from sc2harness.unit_types import GAS_BUILDINGS, TOWN_HALLS, WORKERS
from sc2harness.validation.measures import TICK_LOOPS, read_actual
from sc2harness.validation.playing import Prediction

_STRETCH_SAMPLES = 4
_WORKERS_OFF = {"minerals": 0.015, "gas": 0.1}
"""Workers are sent to gas by the player, so their number matters much less there."""
_LEAST_QUIET_TICKS = 8
_LEAST_MINED = 30
_PER_BASE, _PER_GEYSER = 16, 3
_FULL_GEYSER = 130
"""Gas a minute that two workers cannot bring."""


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


def _finishes(truth: Truth, player_id: int, types: frozenset[str]) -> list[int]:
    own = (unit for unit in truth.units if unit.types[0][1] in types and unit.owners[0][1] == player_id)
    return [unit.finished_loop for unit in own if unit.finished_loop is not None]


def read_stretches(case: Case, truth: Truth, rows: list[ProductionRow], notes: Notes) -> list[Stretch]:
    """What was mined is what the bank gained plus what was bought. Refunds and MULEs would spoil that."""
    player_id, until = case.setup.player_id, min(case.until, OPENING_LOOPS)
    samples = [sample for sample in truth.stats[player_id] if sample.loop <= until][1::_STRETCH_SAMPLES]
    units = read_actual(truth, player_id, until + TICK_LOOPS).ticks
    given_up = [row for row in rows if row.outcome in GIVEN_UP]
    spoilt = [loop for row in given_up for loop in (row.order_loop, row.end_loop) if loop]
    spoilt += [trade.loop for trade in case.trades]
    halls, wells = _finishes(truth, player_id, TOWN_HALLS), _finishes(truth, player_id, GAS_BUILDINGS)
    stretches, last_gas = [], 0.0
    for old, new in pairwise(samples):
        start, end = old.loop, new.loop
        if end - start < TICK_LOOPS * _LEAST_QUIET_TICKS:
            continue
        bought = [purchase.row.product for purchase in case.purchases if start <= purchase.order.loop < end]
        minutes, workers = (end - start) / LOOPS_PER_MINUTE, _mean_workers(units, start, end)
        bases, geysers = sum(loop < start for loop in halls), sum(loop < start for loop in wells)
        minerals = new.minerals - old.minerals + sum(notes.listed("mineral_price", p) or 0 for p in bought)
        gas = new.gas - old.gas + sum(notes.listed("gas_price", p) or 0 for p in bought)
        was_full, last_gas = last_gas >= _FULL_GEYSER * geysers, gas / minutes
        if not workers or any(start <= loop <= end for loop in spoilt):
            continue
        if minerals >= _LEAST_MINED and not any(mule.loop < end for mule in case.mules):
            crowded = round(workers) - _PER_GEYSER * geysers > _PER_BASE * bases
            band = "over two workers a field" if crowded else "up to two workers a field"
            stretches.append(Stretch(start, end, "minerals", minerals / minutes, workers, band))
        if gas >= _LEAST_MINED and geysers:
            band = "full geysers" if was_full else "geysers that are new or not full"
            stretches.append(Stretch(start, end, "gas", gas / minutes, workers, band))
    for stretch in stretches:
        notes.tally("income", stretch.resource)
    return stretches


def compare_income(stretches: list[Stretch], told: list[Input], replies: Prediction, notes: Notes) -> None:
    """Notes the emulator's income as a share of the true one."""
    busy = [tick_of(event.loop) for event in told if may_move_money(event)]
    earnings = {name: Earnings(series(replies, name), busy) for name in _WORKERS_OFF if models(replies, name)}
    for stretch in stretches:
        resource = stretch.resource
        if resource not in earnings:
            notes.tally("income", resource).unjudged = f"the emulator shows no {resource}"
            continue
        gains = earnings[resource].quiet(tick_of(stretch.start) + 1, tick_of(stretch.end))
        workers = _mean_workers(replies.units, stretch.start, stretch.end)
        if len(gains) >= _LEAST_QUIET_TICKS and abs(workers / stretch.workers - 1) <= _WORKERS_OFF[resource]:
            share = round(fmean(gains) * LOOPS_PER_MINUTE / TICK_LOOPS / stretch.per_minute, 3)
            whole = notes.emulated("income", resource, share, stretch.start)
            band = whole.bands.setdefault(stretch.saturation, Tally())
            band.emulated[share] += 1
            for tally in (whole, band):
                tally.true[round(stretch.per_minute)] += 1
