"""Which press put each item into a building's queue, and what became of the presses that are left."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import inf

from sc2harness.emulator.cancels import CANCELS, SlotClicks
from sc2harness.production.hindsight.side import LIKELY, SURE, Side, between
from sc2harness.production.hindsight.timing import Anchor, Timing, can_make
from sc2harness.production.rows import Outcome, Press, Work
from sc2harness.truth import Unit
from sc2harness.unit_types import family

_REACTOR_HOSTS = ("Barracks", "Factory", "Starport")
_LONGEST_WAIT = 8000
_SEARCHED = 40
"""How many items may hand their presses on to make room for one more."""


@dataclass(slots=True, eq=False)
class _Claim:
    """A finish or a cancel, which needs one of these presses. The likeliest comes first."""

    presses: list[Press]
    press: Press | None = None


class _Matching:
    """Gives each claim a press of its own, and uses the least doubtful presses that it can."""

    def __init__(self, doubts: dict[Press, float]) -> None:
        self.doubts = doubts
        self.holders: dict[Press, _Claim] = {}

    def add(self, claim: _Claim) -> None:
        reached: dict[Press, _Claim] = {}
        waiting, best, least = deque([claim]), None, inf
        for _ in range(_SEARCHED):
            if not waiting or least == SURE:
                break
            asking = waiting.popleft()
            for press in asking.presses:
                if press not in reached and press is not asking.press:
                    reached[press] = asking
                    if press in self.holders:
                        waiting.append(self.holders[press])
                    elif self.doubts[press] < least:
                        best, least = press, self.doubts[press]
        while best:
            taker = self.holders[best] = reached[best]
            best, taker.press = taker.press, best

    def is_sure(self, claim: _Claim) -> bool:
        """Whether no press on another loop would do as well, be it free or in exchange."""
        own = claim.press
        if own is None:
            return False
        for press in claim.presses:
            holder = self.holders.get(press)
            if press.loop != own.loop and (
                own in holder.presses if holder else self.doubts[press] <= max(LIKELY, self.doubts[own])
            ):
                return False
        return True


class _Queues:
    def __init__(self, side: Side, timing: Timing, visible: list[Work]) -> None:
        self.side, self.timing = side, timing
        self.matching = _Matching(side.doubts(visible))
        self.lines: dict[int | None, list[Work]] = defaultdict(list)
        """Each building's work, in the order in which it started."""
        for work in sorted(timing.finished, key=lambda work: work.start or 0):
            self.lines[work.producer_tag].append(work)

    def _slots(self, building: Unit | None, loop: int) -> int:
        """Two if the building has a Reactor: one is named for it, and it was last seen making two at once."""
        if building is None or (host := family(building.types[0][1])) not in _REACTOR_HOSTS:
            return 1
        reactors = [
            unit
            for unit in self.side.buildings.values()
            if unit.alive_at(loop - 1) and unit.type_at(loop - 1) == f"{host}Reactor"
        ]
        if len(building.types) == 1 or not reactors:
            near = self.side.step
            return 1 + any(
                abs(u.x - 3 - building.x) < near and abs(u.y - building.y) < near for u in reactors
            )
        landed = max(at for at, _ in building.types if at <= loop)
        return 1 + any(abs(at - landed) <= 2 for unit in reactors for at, _ in unit.types)

    def _room(self, slots: int) -> int:
        return round(self.side.constants.rules["reactor_queue_length" if slots > 1 else "queue_length"])

    def _claims(self, tag: int | None, line: list[Work]) -> Iterator[tuple[Work, _Claim]]:
        """A press comes after the queue was last empty, and after there was room in it."""
        emptied, ends = 0, sorted(work.end or 0 for work in line)
        paired = any((a.end or 0) - 2 > (b.start or 0) for a, b in pairwise(line))
        for number, work in enumerate(line):
            start, ahead = work.start or 0, number - self._room(1 + paired)
            if self.timing.anchors[work] == Anchor.PRESS:
                emptied = start
            first = max(emptied, start - _LONGEST_WAIT, ends[ahead] if ahead >= 0 and tag else 0)
            presses = between(self.side.making(work.product, queued=True), min(first, start), start)
            yield work, _Claim([p for p in presses if tag is None or tag in p.order.selection])

    def tie_finished(self) -> dict[Work, _Claim]:
        claims = {work: claim for tag, line in self.lines.items() for work, claim in self._claims(tag, line)}
        for work in sorted(claims, key=lambda work: work.start or 0):
            if work.product not in ("WarpGate", "Gateway"):
                self.matching.add(claims[work])
        for work, claim in claims.items():
            if work.product in ("WarpGate", "Gateway"):
                # One press turns every selected building, and from patch 4.7 they turn by themselves.
                claim.presses = [p for p in claim.presses if (work.start or 0) - p.loop <= 1][-1:]
                for press in claim.presses:
                    claim.press, self.matching.holders[press] = press, claim
            elif claim.press is None and work.start is not None:
                earlier = between(
                    self.side.making(work.product, queued=True), work.start - _LONGEST_WAIT, work.start
                )
                claim.presses = [p for p in reversed(earlier) if work.producer_tag in p.order.selection]
                self.matching.add(claim)
                work.certain &= claim.press is None
        return claims

    def _attempt(self, press: Press, building: Unit, end: int) -> Work | None:
        """The press as work that was still in the building's queue at `end`, if it can have been."""
        ability, tag = press.order.ability, building.unit_tag
        if not ability or not ability.product or not can_make(building, ability, press.loop):
            return None
        work = Work(ability.product, ability.kind, press.loop, end, producer_tag=tag, press=press)
        slots = self._slots(building, press.loop)
        line = [w for w in self.lines[tag] if press.loop < (w.end or inf) and (w.start or 0) < end]
        ahead = [w for w in line if not w.press or w.press.index < press.index]
        needs_tech_lab = self.side.constants.rules.get(f"tech_lab.{work.product}")
        if len(ahead) >= self._room(slots) or (slots > 1 and needs_tech_lab):
            return None
        if ahead and "building_morph" in (work.kind, ahead[0].kind):
            return None
        ends = sorted(w.end - (w.outcome == "finished") if w.end and w.end < end else end for w in ahead)
        start = max(press.loop, ends[-slots]) if len(ends) >= slots else press.loop
        done = self.timing.boosts.work_done(tag, start, end)
        overdue = done > (self.timing.loops(work, end) or inf)
        if overdue and not self.side.blocked(work.product, end - 1):
            return None
        work.start, work.boosted = (None, False) if overdue or start >= end else (start, done > end - start)
        return work

    def cancel_claims(self) -> Iterator[tuple[Press, _Claim]]:
        queued, clicks = list(self.matching.doubts), SlotClicks()
        for cancel in self.side.presses:
            if (kinds := CANCELS.get(cancel.order.name or "")) and not clicks.is_second(cancel.order):
                selected = [
                    unit for unit in self.side.selected(cancel) if unit.unit_tag in self.side.buildings
                ]
                presses = [
                    press
                    for press in reversed(
                        between(queued, cancel.loop - _LONGEST_WAIT / 2, cancel.loop) if selected else ()
                    )
                    if press.index < cancel.index
                    and press.order.ability
                    and press.order.ability.kind in kinds
                    if any(
                        self._attempt(press, u, cancel.loop)
                        for u in selected
                        if u.unit_tag in press.order.selection
                    )
                ]
                claim = _Claim(presses)
                self.matching.add(claim)
                yield cancel, claim

    def _horizon(self, building: Unit, loop: int) -> tuple[int, Outcome]:
        """When and how the building's queue next came to an end."""
        for at, name in building.types:
            if at > loop and (name.endswith("Flying") or name == "WarpGate"):
                return at, "cancelled"
        return (building.died_loop, "lost") if building.died_loop else (self.side.last_loop, "unfinished")

    def leave_undone(self, press: Press, cancel: Press | None) -> Work | None:
        """Puts a press that finished nothing into the queue that would have started it first."""
        options = []
        for building in self.side.selected(press):
            end, outcome = self._horizon(building, press.loop)
            if cancel:
                end, outcome = cancel.loop, "cancelled"
            if cancel and building.unit_tag not in cancel.order.selection:
                continue
            later = (
                w for w in self.lines[building.unit_tag] if w.outcome == "finished" and (w.start or 0) < end
            )
            overtaken = not cancel and any(w.press and w.press.index > press.index for w in later)
            if not overtaken and (work := self._attempt(press, building, end)):
                work.outcome = outcome
                options.append(work)
        if not options:
            return None
        work = min(
            options,
            key=lambda w: (
                w.start or inf,
                sum(not o.end or o.end > press.loop for o in self.lines[w.producer_tag]),
            ),
        )
        work.end = None if work.outcome == "unfinished" else work.end
        work.certain = len(options) == 1 and self.matching.doubts[press] == SURE
        self.lines[work.producer_tag].append(work)
        return work


def _first_come_first_served(line: list[Work]) -> None:
    """Among one building's items of one product, the earlier start has the earlier press."""
    alike = defaultdict(list)
    for work in line:
        if work.press:
            alike[work.product].append((work, work.press))
    for pairs in alike.values():
        for (work, _), press in zip(pairs, sorted((p for _, p in pairs), key=lambda p: p.index), strict=True):
            work.press = press


def queued_work(side: Side, timing: Timing, visible: list[Work]) -> list[Work]:
    """Trained units, upgrades and the morphs of buildings, finished or not."""
    queues = _Queues(side, timing, visible)
    matching, claims = queues.matching, queues.tie_finished()
    cancels = list(queues.cancel_claims())
    for work, claim in claims.items():
        work.press = claim.press
    for line in queues.lines.values():
        _first_come_first_served(line)
    for work, claim in claims.items():
        if side.player.user_ids and work.product != "WarpGate":
            work.certain &= matching.is_sure(claim)
    cancelled = {claim.press: (cancel, claim) for cancel, claim in cancels}
    works = list(timing.finished)
    for press, doubt in matching.doubts.items():
        cancel, claim = cancelled.get(press, (None, _Claim([])))
        if not cancel and (press in matching.holders or doubt > LIKELY or _under_way(works, press)):
            continue
        if undone := queues.leave_undone(press, cancel):
            undone.certain &= not cancel or matching.is_sure(claim)
            works.append(undone)
    return works


def _under_way(works: list[Work], press: Press) -> bool:
    """Whether the press is for an upgrade that was finished, or was in a queue at the time."""
    return any(
        work.kind == "research"
        and work.product == press.order.product
        and (work.outcome == "finished" or (work.end or inf) > press.loop)
        for work in works
    )
