"""Chrono boosts, and how much work a building did between two loops."""

from collections import defaultdict
from dataclasses import dataclass
from math import hypot

from sc2harness.model import TargetUnit
from sc2harness.production.hindsight.side import Side
from sc2harness.production.rows import Press


@dataclass(slots=True, eq=False)
class Boost:
    """`press` is None for the boost that a new Nexus gives itself in patches 3.0 to 3.19."""

    player_id: int
    building_tag: int
    loop: int
    end_loop: int
    press: Press | None
    confirmed: bool = False
    """Whether something was finished just when this boost says that it should be."""


class Boosts:
    """At first every press counts. Those that the finishes contradict are then taken out of `on`."""

    def __init__(self, side: Side) -> None:
        self._side, self.speed = side, side.constants.rules["chrono_speed"]
        self.on: dict[int, list[Boost]] = defaultdict(list)
        aimed = [
            (press.loop, target.unit_tag, press)
            for press in side.named("ChronoBoost")
            if isinstance(target := press.order.target, TargetUnit) and target.unit_tag in side.buildings
        ]
        if lasts := round(side.constants.rules["chrono_loops"]):
            for loop, tag, press in aimed:
                self._add(tag, loop, loop + lasts, press)
        else:
            self._move_about(aimed)

    def _add(self, tag: int, loop: int, end: int, press: Press | None) -> Boost:
        self.on[tag].append(boost := Boost(self._side.player.player_id, tag, loop, end, press))
        return boost

    def _move_about(self, aimed: list[tuple[int, int, Press]]) -> None:
        """Each Nexus has one boost, which stays until it is moved. The nearest that is ready moves it."""
        side, held = self._side, dict[int, Boost]()
        own = [
            (unit.finished_loop, tag, None)
            for tag, unit in side.buildings.items()
            if unit.types[0][1] == "Nexus" and unit.finished_loop is not None
        ]
        for loop, tag, press in sorted([*own, *aimed], key=lambda event: event[0]):
            nexus = self._caster(press, tag, held) if press else tag
            if nexus is None or any(b.building_tag == tag and b.end_loop > loop for b in held.values()):
                continue
            if left := held.get(nexus):
                left.end_loop = loop
            held[nexus] = self._add(tag, loop, side.buildings[nexus].died_loop or side.last_loop, press)

    def _caster(self, press: Press, target_tag: int, held: dict[int, Boost]) -> int | None:
        buildings, cooldown = self._side.buildings, self._side.constants.rules["chrono_cooldown"]
        target = buildings[target_tag]

        def rank(nexus: int) -> tuple[bool, float]:
            resting = held[nexus].press is not None and press.loop < held[nexus].loop + cooldown
            return resting, hypot(buildings[nexus].x - target.x, buildings[nexus].y - target.y)

        selected = (nexus for nexus in press.order.selection if nexus in held)
        return min((nexus for nexus in selected if held[nexus].end_loop > press.loop), key=rank, default=None)

    def applied(self) -> list[Boost]:
        return [boost for boosts in self.on.values() for boost in boosts]

    def during(self, tag: int, first: float, last: float) -> list[Boost]:
        return [boost for boost in self.on.get(tag, ()) if boost.loop < last and boost.end_loop > first]

    def work_done(self, tag: int, first: int, last: int) -> float:
        """In unboosted loops. Boosts that overlap do not add up."""
        boosted, reached = 0, first
        for boost in self.during(tag, first, last):
            boosted += max(0, min(boost.end_loop, last) - max(boost.loop, reached))
            reached = max(reached, boost.end_loop)
        return last - first + boosted * (self.speed - 1)

    def start_of(self, end: int, loops: float, boosts: list[Boost]) -> float:
        """When work of so many loops began, if it ended at `end` under these boosts."""
        now: float = end
        for boost in reversed(boosts):
            plain = min(loops, max(0, now - boost.end_loop))
            quick = min((loops - plain) / self.speed, max(0, now - plain - boost.loop))
            now, loops = now - plain - quick, loops - plain - quick * self.speed
        return now - loops
