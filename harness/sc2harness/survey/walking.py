"""Which worker a build order went to, and when it got there."""

from bisect import bisect_right
from dataclasses import dataclass, field
from math import floor
from operator import itemgetter

from sc2harness.emulator.world import Place, distance
from sc2harness.model import TargetPoint, TargetUnit
from sc2harness.orders import Order
from sc2harness.survey.lives import Holdings, Life
from sc2harness.unit_types import ADD_ONS, GAS_BUILDINGS, TOWN_HALLS, WORKERS

# Fitted on tournament games. Distances are in cells, and times in loops.
_SCREEN, _REACH, _GEYSER_REACH = 12, 1.5, 2.5
_TURN, _ALMOST_THERE, _USUAL_WALK = 8, 20, 40

_SMALL = "SupplyDepot Pylon MissileTurret PhotonCannon ShieldBattery SpineCrawler SporeCrawler Spire"
_WIDTHS = {
    **dict.fromkeys(TOWN_HALLS, 5),
    **dict.fromkeys([*_SMALL.split(), "DarkShrine", *ADD_ONS], 2),
    **dict.fromkeys(("SensorTower", "CreepTumor", "CreepTumorQueen"), 1),
}


def width(name: str) -> int:
    return _WIDTHS.get(name, 3)


def _on_grid(place: Place, name: str) -> Place:
    """A bot may name any point. The game moves the building until its edges are on whole cells."""
    half = width(name) / 2
    return TargetPoint(floor(place.x - half + 0.5) + half, floor(place.y - half + 0.5) + half)


@dataclass(slots=True, eq=False)
class Plan:
    """A build order. `called_off` is set where its worker was sent elsewhere before it arrived."""

    life: Life
    workers: list[int]
    called_off: bool = False


@dataclass(slots=True)
class _Worker:
    origin: Place | None = None
    goal: Place | None = None
    left: int = 0
    arrives: float = 0
    free: float = 0
    """When it will have done all that it was told to."""
    plans: list[Plan] = field(default_factory=list)

    def position(self, loop: int) -> Place | None:
        origin, goal = self.origin, self.goal
        if origin is None or goal is None or loop >= self.arrives:
            return goal
        share = max(0, loop - self.left) / max(1, self.arrives - self.left)
        return TargetPoint(origin.x + (goal.x - origin.x) * share, origin.y + (goal.y - origin.y) * share)


class _Crew:
    def __init__(self, own: Holdings, home: Place) -> None:
        self.own, self.home = own, home
        self.workers = {life.unit_tag: _Worker(goal=home) for life in own.lives}
        self.speed = own.constants.rules["worker_speed"] / own.constants.rules["detour"]

    def look_at(self, tag: int, loop: int) -> _Worker:
        """A worker that was picked from the screen since its last order was near the camera then."""
        worker = self.workers.setdefault(tag, _Worker())
        views = self.own.seen[tag].views
        count = bisect_right(views, loop, key=itemgetter(0))
        at, camera = views[count - 1] if count else (-1, None)
        if camera and at > worker.left:
            place = worker.position(at)
            if place is None or distance(place, camera) > _SCREEN:
                worker.origin, worker.goal, worker.left, worker.arrives = None, camera, at, at
        return worker

    def send(self, worker: _Worker, order: Order, goal: Place | None, reach: float = 0) -> int:
        """Returns when it arrives."""
        waits = order.queued and worker.free > order.loop
        if not waits:
            for plan in worker.plans:
                life = plan.life
                if (early := life.start - order.loop) > 0 and life.order:
                    # Late in the walk, we likelier have the walk too long. A bot waits for the start.
                    walked = order.loop - life.order.loop
                    plan.called_off = not walked if self.own.is_bot else early > max(_ALMOST_THERE, walked)
                    if not plan.called_off:
                        life.types[0], life.finished = (order.loop, life.name), life.finished - early
            worker.plans.clear()
        origin = worker.goal if waits else worker.position(order.loop)
        left = round(worker.free) if waits else order.loop
        walk = (
            max(0, distance(origin, goal) - reach) / self.speed + _TURN * bool(reach)
            if origin and goal
            else _USUAL_WALK
        )
        worker.origin, worker.goal, worker.left = origin, goal or origin, left
        worker.arrives = worker.free = left + walk
        return round(worker.arrives)

    def build(self, order: Order, target: Place, tags: list[int]) -> Plan:
        own, name = self.own, order.product or ""

        def unfitness(tag: int) -> tuple[bool, float]:
            worker = self.look_at(tag, order.loop)
            busy = bool(worker.plans) and worker.free > order.loop
            return busy, distance(worker.position(order.loop) or self.home, target)

        tag = min(tags, key=unfitness)
        worker = self.workers[tag]
        start = self.send(worker, order, target, _GEYSER_REACH if name in GAS_BUILDINGS else _REACH)
        life = Life(
            own.made_up_tag(), [(start, name)], target.x, target.y, start + own.loops_of(order), order=order
        )
        life.maker_tag = tag if len(tags) == 1 else None
        worker.plans.append(plan := Plan(life, sorted(tags, key=lambda other: other != tag)))
        if own.player.race != "Protoss":
            worker.free = life.finished
        return plan


def plan_buildings(own: Holdings, home: Place) -> list[Plan]:
    """One for each order to build, whether or not anything came of it."""
    crew, plans = _Crew(own, home), []
    worker_type = next(name for name, race in WORKERS.items() if race == own.player.race)
    builders = {tag for o in own.making if o.ability and o.ability.kind == "build" for tag in o.selection}
    workers = {tag for tag in builders if own.type_seen(tag, 0) == worker_type}
    for order in (order for order in own.orders if not builders.isdisjoint(order.selection)):
        ability, target = order.ability, order.target
        place: Place | None = target if isinstance(target, TargetPoint | TargetUnit) else None
        if ability and ability.kind == "build" and place and order.product:
            place = _on_grid(place, order.product)
            if ability.caster in WORKERS and (tags := [tag for tag in order.selection if tag in workers]):
                plans.append(crew.build(order, place, tags))
            else:
                start = order.loop + _USUAL_WALK * (ability.caster in ("Queen", worker_type))
                life = Life(
                    own.made_up_tag(), [(start, order.product)], place.x, place.y, start + own.loops_of(order)
                )
                life.order = order
                plans.append(Plan(life, []))
        elif (place or order.name in ("Stop", "HoldPosition")) and not workers.isdisjoint(order.selection):
            for tag in workers.intersection(order.selection):
                crew.send(crew.look_at(tag, order.loop), order, place)
    return plans
