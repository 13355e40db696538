"""Work whose start the tracker shows: buildings, warp-ins, Archons, eggs and cocoons."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import hypot

from sc2harness.model import TargetPoint, TargetUnit
from sc2harness.production.hindsight.side import Side, between
from sc2harness.production.rows import Outcome, Press, Work
from sc2harness.truth import Unit
from sc2harness.unit_types import ADD_ONS, COCOONS, COUNTED, WORKERS, family, is_building

_LONGEST_WALK = 4000
_LONGEST_TURN = 48
"""A unit stops before it turns into a cocoon."""
_SAME_PLACE = 2
_ADD_ON_OFFSET = 2.5
_BECOMES = {
    "BanelingCocoon": "Baneling",
    "RavagerCocoon": "Ravager",
    "LurkerMPEgg": "LurkerMP",
    "BroodLordCocoon": "BroodLord",
    "OverlordCocoon": "Overseer",
    "TransportOverlordCocoon": "OverlordTransport",
}


def _fate(unit: Unit) -> Outcome:
    """Of something that never finished. The tracker names the owner, or nobody, for a cancel."""
    if unit.died_loop is None:
        return "unfinished"
    return "cancelled" if unit.killer_player_id in (None, unit.owners[-1][1]) else "lost"


class _Reader:
    def __init__(self, side: Side) -> None:
        self.side = side
        self.used: set[Press] = set()
        self.hatched: dict[int, list[Unit]] = defaultdict(list)
        """The Zerg units born on each loop that no egg has claimed yet."""
        for unit in side.units:
            if COUNTED.get(unit.types[0][1]) == "Zerg" and unit.types[0][1] != "Queen":
                self.hatched[unit.first_loop].append(unit)

    def free(self, product: str, first: int, last: int) -> list[Press]:
        presses = between(self.side.making(product, queued=False), first, last)
        return [press for press in presses if press not in self.used]

    def tie(self, work: Work, presses: Sequence[Press]) -> None:
        """Gives the work the first of the presses that would explain it."""
        if presses:
            work.press = presses[0]
            self.used.add(presses[0])
            work.certain &= all(press.loop == presses[0].loop for press in presses)
        elif self.side.player.user_ids:
            work.certain = False

    def placed(self, unit: Unit) -> Work:
        start, name = unit.types[0]
        work = Work(
            name, "build", start, unit.finished_loop, "finished", (unit.unit_tag,), None, (unit.x, unit.y)
        )
        if unit.finished_loop is None:
            work.end, work.outcome = unit.died_loop, _fate(unit)
        if name == "Archon":
            self._merge(work, unit)
            return work
        if name in COUNTED:
            work.kind = "warp_in"
            self.tie(
                work,
                sorted(self.free(name, start, start), key=lambda p: self._miss(p, unit)),
            )
        else:
            self._build(work, unit)
        if work.press:
            work.producer_tag = self._maker(work.press, unit)
        return work

    def _miss(self, press: Press, unit: Unit) -> float:
        """How far the press was aimed from the square to whose corner the tracker rounds the unit's place."""
        target, step = press.order.target, self.side.step
        if not isinstance(target, TargetPoint | TargetUnit):
            return 0  # A bot gives an add-on no place.
        x = target.x + _ADD_ON_OFFSET * (unit.types[0][1] in ADD_ONS)
        return hypot(*(max(0, -off, off - step + 0.5) for off in (x - unit.x, target.y - unit.y)))

    def _build(self, work: Work, unit: Unit) -> None:
        start, name = unit.types[0]
        presses = self.free(name if name == "CreepTumorQueen" else family(name), start - _LONGEST_WALK, start)
        # A later order for a place replaces an earlier one, but neighbours must not take each other's.
        misses = {press: self._miss(press, unit) for press in reversed(presses)}
        near = [
            press for press, miss in misses.items() if miss <= min(_SAME_PLACE, min(misses.values()) + 0.25)
        ]
        if name in ADD_ONS:
            # A building with room beside it builds where it stands, whatever place the order names.
            work.kind = "add_on"
            near = self.free(name, start - 1, start) or near or self.free(name, start - _LONGEST_TURN, start)
        self.tie(work, near)

    def _maker(self, press: Press, made: Unit) -> int | None:
        """The one selected unit that can have done it, if there is only one."""
        caster = press.order.ability.caster if press.order.ability else None
        able = [unit for unit in self.side.selected(press) if family(unit.type_at(press.loop)) == caster]
        if len(able) > 1 and WORKERS.get(caster or "") == "Zerg":
            able = [unit for unit in able if unit.died_loop and unit.died_loop == made.finished_loop]
        elif len(able) > 1 and made.types[0][1] in ADD_ONS:
            able = [unit for unit in able if hypot(unit.x + _ADD_ON_OFFSET - made.x, unit.y - made.y) < 1]
        return able[0].unit_tag if len(able) == 1 else None

    def _merge(self, work: Work, archon: Unit) -> None:
        """One press merges every selected pair of templars, and they die as their Archon is finished."""
        work.kind, start = "morph", archon.first_loop
        presses = between(self.side.making("Archon", queued=False), start - _LONGEST_WALK, start)[::-1]
        if archon.finished_loop:
            presses = [
                press
                for press in presses
                if any(unit.died_loop == archon.finished_loop for unit in self.side.selected(press))
            ]
        self.tie(work, presses)

    def _brood(self, cocoon: Unit, work: Work) -> list[Unit]:
        """What was born as the cocoon ended. Where creators are not named, the product and time must fit."""
        born, loops = self.hatched.get(work.end or -1, []), self.side.constants.loops
        brood = [unit for unit in born if unit.creator_tag == cocoon.unit_tag]
        if not brood and (unnamed := [unit for unit in born if unit.creator_tag is None]):
            took = (work.end or 0) - (work.start or 0)
            first = min(
                unnamed,
                key=lambda unit: (
                    unit.types[0][1] != work.product,
                    abs(loops.get(f"Train{unit.types[0][1]}", 0) - took),
                    hypot(unit.x - cocoon.x, unit.y - cocoon.y),
                ),
            )
            if work.product in ("Egg", first.types[0][1]):
                work.product = first.types[0][1]
                alike = [unit for unit in unnamed if unit.types[0][1] == work.product]
                brood = sorted(alike, key=lambda unit: hypot(unit.x - first.x, unit.y - first.y))[
                    : work.count
                ]
        born[:] = [unit for unit in born if not any(unit is other for other in brood)]
        return brood

    def cocoon(self, unit: Unit, number: int) -> Work:
        """`number` is the place of the egg or cocoon among the unit's types."""
        start, shell = unit.types[number]
        end, after = unit.types[number + 1] if number + 1 < len(unit.types) else (unit.died_loop, None)
        work = Work(_BECOMES.get(shell, shell), "morph", start, end, producer_tag=unit.unit_tag)
        if shell == "Egg":
            work.kind, work.place = "larva", (unit.x, unit.y)
            named = (born for born in self.hatched.get(end or -1, []) if born.creator_tag == unit.unit_tag)
            work.product = next((born.types[0][1] for born in named), shell)
        presses = [
            press
            for press in between(self.side.presses, start - (shell != "Egg") * _LONGEST_TURN, start)
            if press not in self.used and unit.unit_tag in press.order.selection
            if press.order.ability and press.order.ability.kind == work.kind
            if work.product in ("Egg", press.order.product)
        ]
        at_once = [press for press in presses if press.loop == start and shell in ("Egg", "BanelingCocoon")]
        self.tie(work, at_once or presses)
        if work.press and work.press.order.product:
            work.product = work.press.order.product
        if after == work.product:
            work.unit_tags = (unit.unit_tag,)
        elif (
            end == unit.died_loop
            and after
            and not unit.killer_player_id
            and (brood := self._brood(unit, work))
        ):
            work.unit_tags, work.place = tuple(born.unit_tag for born in brood), (brood[0].x, brood[0].y)
        else:
            work.outcome = _fate(unit) if end == unit.died_loop else "cancelled"
        return work


def _cocoons(units: list[Unit]) -> Iterator[tuple[int, Unit, int]]:
    for unit in units:
        for number, ((_, old), (loop, new)) in enumerate(pairwise(unit.types), 1):
            if new in COCOONS and old not in COCOONS:
                yield loop, unit, number


def visible_work(side: Side) -> list[Work]:
    reader = _Reader(side)
    begun = (unit for unit in side.units if unit.finished_loop != unit.first_loop)
    works = [reader.placed(u) for u in begun if u.types[0][1] in COUNTED or is_building(u.types[0][1])]
    cocoons = sorted(_cocoons(side.units), key=lambda found: found[0])
    return works + [reader.cocoon(unit, number) for _, unit, number in cocoons]
