"""Where and when queued work began. The tracker shows only its end.

The start is the end less the time that the work takes. It should fall on an anchor: a press, the end of
the work ahead of it, or the end of a supply block. Anchors also show which boosts were applied, which
building did the work, and what the time is where our table has it wrong.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import combinations, pairwise
from math import hypot

from sc2harness.clock import SAMPLE_LOOPS
from sc2harness.production.hindsight.boosts import Boost, Boosts
from sc2harness.production.hindsight.side import Side, between
from sc2harness.production.rows import Work
from sc2harness.tables.model import Ability, order_name
from sc2harness.truth import Unit, has_flown
from sc2harness.unit_types import ADD_ONS, COUNTED, DEPOTS, TOWN_HALLS, base_type, family, is_building

_TRAINERS = {
    "CommandCenter": "SCV",
    "Barracks": "Marine Marauder Reaper Ghost",
    "Factory": "Hellion WidowMine Cyclone SiegeTank Thor",
    "Starport": "VikingFighter Medivac Liberator Raven Banshee Battlecruiser",
    "Nexus": "Probe MothershipCore Mothership",
    "Gateway": "Zealot Stalker Sentry Adept HighTemplar DarkTemplar",
    "RoboticsFacility": "Observer WarpPrism Immortal Colossus Disruptor",
    "Stargate": "Phoenix VoidRay Oracle Tempest Carrier",
    "Hatchery": "Queen",
}
_TRAINED_IN = {name: building for building, names in _TRAINERS.items() for name in names.split()}
_SPAWN_CELLS = 4
_ROUNDING = 2
_DROP_LOOPS = 64
_MOST_WRONG = 0.45
"""The largest share by which a table's time is taken to be wrong."""
_LEAST_VOTES = 3


class Anchor(IntEnum):
    """What a start falls on, the most telling first."""

    QUEUE = 0
    PRESS = 1
    SUPPLY = 2
    GUESS = 3


@dataclass(slots=True)
class _Start:
    anchor: Anchor
    loop: int
    producer_tag: int
    boosts: list[Boost]
    off_by: float = 0


def _finishes(side: Side) -> Iterator[tuple[Work, Unit | None]]:
    for done in side.truth.upgrades:
        if done.player_id == side.player.player_id and done.loop > side.opening:
            yield Work(done.upgrade, "research", None, done.loop), None
    for unit in side.units:
        tag, (born, name), place = unit.unit_tag, unit.types[0], (unit.x, unit.y)
        if unit.finished_loop == born > side.opening and base_type(name) in _TRAINED_IN:
            product = name if name == "HellionTank" else base_type(name)
            yield Work(product, "train", None, born, "finished", (tag,), unit.creator_tag, place), unit
        for (_, old), (loop, new) in pairwise(unit.types):
            grew = is_building(old) and is_building(new) and old not in ADD_ONS
            if (grew or (old in COUNTED and new in COUNTED)) and base_type(old) != base_type(new):
                yield Work(new, "building_morph", None, loop, "finished", (tag,), tag, place), unit


class Timing:
    """`finished` is all finished work of queues, with starts and producers but no presses yet."""

    def __init__(self, side: Side, visible: list[Work]) -> None:
        self._side, self.boosts = side, Boosts(side)
        self.finished = sorted((work for work, _ in _finishes(side)), key=lambda work: work.end or 0)
        self.anchors: dict[Work, Anchor] = {}
        self._research = {done.product: done.end or 0 for done in self.finished if done.kind == "research"}
        self._freed: dict[int, list[int]] = defaultdict(list)
        """For each building, the loops at which the next item in its queue could start."""
        cancels = [press for press in side.presses if (press.order.name or "").startswith("Cancel")]
        for press in cancels:
            for tag in press.order.selection:
                self._freed[tag].append(press.loop)
        room = [loop for loop, _ in side.supply_freed] + [press.loop for press in cancels]
        room += [press.loop + _DROP_LOOPS for press in side.named("SupplyDrop")]
        for work in visible:
            if work.end and (work.product in (*TOWN_HALLS, *DEPOTS, "Overlord")):
                room.append(work.end)
            if work.start and work.kind == "build" and side.player.race == "Zerg":
                room.append(work.start)
        self._room = sorted(room)
        self._measured = self._measure()
        for work in self.finished:
            self._place(work)

    def _nominal(self, work: Work, loop: int) -> int | None:
        constants = self._side.constants
        loops = constants.loops.get(order_name(work.kind, work.product))
        if loops and work.kind == "train" and _TRAINED_IN.get(work.product) == "Gateway":
            quicker = round(loops / constants.rules["gateway_speed_after_research"])
            if loop - quicker >= self._research.get("WarpGateResearch", loop):
                return quicker
        return loops

    def loops(self, work: Work, loop: int) -> int | None:
        """How long the work takes without a boost, if it ends at about `loop`."""
        nominal = self._nominal(work, loop)
        return self._measured.get((work.product, nominal), nominal)

    def _measure(self) -> dict[tuple[str, int | None], int]:
        """The train times on which this game's presses and births agree, against the table."""
        votes: dict[tuple[str, int | None], Counter[int]] = defaultdict(Counter)
        ends: dict[int, list[int]] = defaultdict(list)
        for work in self.finished:
            if work.kind != "train" or not work.end or not (nominal := self._nominal(work, work.end)):
                continue
            first, took = work.end - nominal * (1 + _MOST_WRONG), set[int]()
            presses = between(self._side.making(work.product, queued=True), first, work.end)
            for tag in self._producers(work):
                starts = [p.loop for p in presses if tag in p.order.selection] + ends[tag][-2:]
                took.update(round(self.boosts.work_done(tag, start, work.end)) for start in starts)
                ends[tag].append(work.end - 1)
            votes[work.product, nominal].update(t for t in took if abs(t / nominal - 1) <= _MOST_WRONG)
        measured = {}
        for key, counts in votes.items():
            for loops, count in counts.most_common(1):
                nominal = key[1] or 0
                if count >= _LEAST_VOTES and count > 2 * sum(counts[nominal + off] for off in (-1, 0, 1)):
                    measured[key] = loops
        return measured

    def _producers(self, work: Work) -> list[int]:
        """The buildings that can have done the work, the likeliest first."""
        side, end = self._side, work.end or 0
        if work.producer_tag is not None:
            return [work.producer_tag]
        if work.place is None:
            presses = between(side.making(work.product, queued=True), 0, end)
            return list(
                dict.fromkeys(
                    unit.unit_tag
                    for press in reversed(presses)
                    for unit in side.selected(press)
                    if unit.alive_at(end - 1) and can_make(unit, press.order.ability, press.loop)
                )
            )
        (x, y), trainer = work.place, _TRAINED_IN[base_type(work.product)]
        able = sorted(
            (hypot(unit.x - x, unit.y - y), tag, has_flown(unit, end))
            for tag, unit in side.buildings.items()
            if unit.alive_at(end - 1)
            and (unit.finished_loop or 0) < end
            and family(unit.type_at(end - 1)) == trainer
            if unit.finished_loop is not None
        )
        # The tracker does not say where a building lands.
        return [tag for far, tag, flew in able if flew or far <= _SPAWN_CELLS + 1.5 * side.step] or [
            tag for _, tag, _ in able
        ]

    def _anchors(self, work: Work, tag: int, first: float, last: float) -> list[tuple[Anchor, int]]:
        presses = self._side.making(work.product, queued=True)
        # Work can wait in a queue only once it has been ordered. The computer's orders are not recorded.
        ordered = presses[0].loop if presses else 0
        found = [(Anchor.QUEUE, loop) for loop in self._freed[tag] if max(first, ordered) <= loop <= last]
        return found + [
            (Anchor.PRESS, p.loop) for p in between(presses, first, last) if tag in p.order.selection
        ]

    def _start_at(self, work: Work, tag: int, loops: int) -> _Start:
        end, boosts = work.end or 0, self.boosts
        during = boosts.during(tag, end - loops, end)
        doubtful = [boost for boost in reversed(during) if boost.press and not boost.confirmed]
        for dropped in (some for count in range(3) for some in combinations(doubtful[:6], count)):
            kept = [boost for boost in during if boost not in dropped]
            start = boosts.start_of(end, loops, kept)
            slack = _ROUNDING if during else 0
            if found := self._anchors(work, tag, start - slack, start + slack):
                anchor, loop = min(found, key=lambda found: (abs(found[1] - start), found[0]))
                return _Start(anchor, loop, tag, kept, len(dropped))
        start = round(boosts.start_of(end, loops, during))
        needs_supply = work.kind == "train"
        if needs_supply and bisect_left(self._room, start - _ROUNDING) < bisect_left(
            self._room, start + _ROUNDING + 1
        ):
            return _Start(Anchor.SUPPLY, start, tag, during)
        # A boost that we missed, a loss of power, or a wrong time that too few units show.
        around = (start, start + SAMPLE_LOOPS)
        if not needs_supply or not any(self._side.blocked(work.product, at) for at in around):
            reach = loops * _MOST_WRONG
            found = self._anchors(work, tag, start - reach, start + reach)
            if found and self._side.player.user_ids:
                loop = min(found, key=lambda found: abs(found[1] - start))[1]
                return _Start(Anchor.GUESS, loop, tag, during, abs(loop - start))
        return _Start(Anchor.GUESS, start, tag, during, loops)

    def _place(self, work: Work) -> None:
        end, tags = work.end or 0, self._producers(work)
        loops = self.loops(work, end)
        self.anchors[work] = Anchor.GUESS
        if not loops or not tags:
            presses = between(self._side.making(work.product, queued=True), 0, end)
            work.start = max(0, end - loops) if loops else presses[-1].loop if presses else None
            work.producer_tag, work.certain = next(iter(tags), None), False
            return
        starts = [self._start_at(work, tag, loops) for tag in tags]
        ranks = [(max(start.anchor, Anchor.PRESS), start.off_by) for start in starts]
        best = starts[ranks.index(min(ranks))]
        tag = work.producer_tag = best.producer_tag
        work.start, self.anchors[work] = max(0, best.loop), best.anchor
        work.boosted = any(boost.end_loop > best.loop for boost in best.boosts)
        player = self._side.player
        needs_no_anchor = work.product == "WarpGate" or (player.race != "Protoss" and not player.user_ids)
        work.certain = ranks.count(min(ranks)) == 1 and (best.anchor != Anchor.GUESS or needs_no_anchor)
        if best.anchor <= Anchor.PRESS:
            for boost in self.boosts.during(tag, best.loop, end):
                boost.confirmed = boost in best.boosts
                if not boost.confirmed:
                    self.boosts.on[tag].remove(boost)
        if best.anchor == Anchor.QUEUE:
            self._freed[tag].remove(best.loop)
        # The next item begins within the loop in which this one ends, and so counts the loop before.
        self._freed[tag].append(end - 1)


def can_make(building: Unit, ability: Ability | None, loop: int) -> bool:
    """Whether the building was finished, on the ground and of the ability's kind."""
    name = building.type_at(loop)
    finished = building.finished_loop is not None and building.finished_loop <= loop
    fits = ability is not None and (
        ability.caster == family(name) or (not ability.caster and is_building(name))
    )
    return fits and finished and not name.endswith("Flying")
