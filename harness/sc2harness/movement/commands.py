"""What an order makes the selected units do."""

from collections.abc import Collection, Mapping
from math import sqrt

from sc2harness.model import TargetPoint, TargetUnit
from sc2harness.movement.kinds import UnitData
from sc2harness.movement.units import Task, Unit, Verb
from sc2harness.orders import RIGHT_CLICK, Order
from sc2harness.unit_types import WORKERS, base_type, is_building

VERBS: dict[str | None, Verb] = {
    RIGHT_CLICK: "move",
    "Move": "move",
    "Gather": "move",
    "Repair": "move",
    "Land": "move",
    "Root": "move",
    "Rally": "move",
    "Attack": "attack",
    "ScanMove": "attack",
    "Patrol": "patrol",
}
_CHANGES_OF_MODE = ("Siege", "Unsiege", "Burrow", "Unburrow", "MorphTo")
_CAST_CELLS = 8
_RECALL_CELLS, _RECALL_LOOPS = 6, 80
_CROWDING = 0.3
"""A crowd on the ground stops short of its goal by this many cells, times the root of its size less one."""
_COMPANY_CELLS, _COMPANY_SHARE = 10, 0.6
"""Units this near to one that was misplaced are taken to be misplaced by this share as much."""


def _assign(unit: Unit, task: Task, queued: bool) -> None:
    if not queued:
        unit.stop()
    if task.verb == "patrol" and all(other.verb != "patrol" for other in unit.tasks):
        unit.tasks += [task, Task("patrol", unit.tasks[-1].place if unit.tasks else unit.place)]
    else:
        unit.tasks.append(task)


def _aimed(unit: Unit, name: str, target: Unit) -> Task:
    """The task of a move, an attack or a right-click that is given on a unit."""
    click, touching = name == RIGHT_CLICK, unit.kind.radius + target.kind.radius
    if VERBS[name] == "attack" or (click and target.team != unit.team):
        if reach := unit.range_to(target):
            return Task("attack", target.place, target, reach)
    elif click and target.player_id == unit.player_id:
        if target.kind.seats and not unit.kind.flies and not unit.kind.seats:
            return Task("board", target.place, target, touching + target.kind.pickup)
        if unit.kind.seats and target.kind.speed and not target.kind.flies:
            return Task("fetch", target.place, target, touching + unit.kind.pickup)
    return Task("follow" if target.kind.speed else "move", target.place, target, touching)


def _send(order: Order, name: str, selected: list[Unit], place: complex, target: Unit | None) -> None:
    crowd = _CROWDING * sqrt(max(0, sum(not unit.kind.flies for unit in selected) - 1))
    # A right-click on minerals sets a town hall's rally point for workers only.
    on_neutral = isinstance(order.target, TargetUnit) and not order.target.player_id
    for unit in selected:
        if unit is target:
            continue
        if name == "Rally" or (not unit.kind.speed and is_building(unit.unit_type)):
            if name == "Rally" or (name == RIGHT_CLICK and not on_neutral):
                task = Task("move", place, target, 1 if target else 0)
                unit.rally = [*unit.rally, task] if order.queued else [task]
        else:
            unit.alight()
            task = Task(VERBS[name], place, None, 0 if unit.kind.flies else crowd)
            _assign(unit, _aimed(unit, name, target) if target else task, order.queued)


def _cast(order: Order, able: list[Unit], place: complex, target: Unit | None, reach: float) -> None:
    """The nearest unit that is not already on its way to a cast walks into range."""

    def effort(unit: Unit) -> tuple[bool, float]:
        return not order.queued and bool(unit.tasks) and unit.tasks[0].verb == "cast", abs(unit.place - place)

    if order.name == "UnloadAt" and target in able and not order.queued:
        target.unload()
    elif order.name == "UnloadAt":
        for unit in able:
            _assign(unit, Task("unload", place), order.queued)
    elif order.name == "PsionicTransfer":
        for unit in able:
            unit.rally = [Task("move", place)]
    elif able and reach >= 0:
        verb: Verb = "fetch" if order.name == "Load" else "cast"
        _assign(min(able, key=effort), Task(verb, place, target, reach), order.queued)


def _sighted(unit: Unit, place: complex, units: Collection[Unit]) -> None:
    """An order on a unit says where that is, which mends our guess for it and for its company."""
    if unit.unit_type not in WORKERS:
        guess, flies = unit.place, unit.kind.flies
        for other in units:
            alike = other.player_id == unit.player_id and other.kind.flies == flies and other.kind.speed
            if alike and abs(other.place - guess) < _COMPANY_CELLS and other.unit_type not in WORKERS:
                other.place += (place - guess) * _COMPANY_SHARE
    unit.alight()
    unit.place = place


def _recall(selected: list[Unit], place: complex, units: Collection[Unit]) -> None:
    if halls := [unit for unit in selected if unit.unit_type == "Nexus"]:
        hall = min(halls, key=lambda unit: abs(unit.place - place))
        for unit in units:
            if (
                unit.player_id == hall.player_id
                and unit.kind.speed
                and abs(unit.place - place) < _RECALL_CELLS
            ):
                unit.jump(hall.place, _RECALL_LOOPS)


def _unload(way_out: Unit, units: Collection[Unit]) -> None:
    """What entered any of a player's Nydus Worms can leave by any other."""
    if way_out.unit_type.startswith("Nydus"):
        for unit in units:
            if unit.player_id == way_out.player_id and unit.carrier and "Nydus" in unit.carrier.unit_type:
                unit.alight()
                way_out.load(unit)
    way_out.unload()


def _obey_untargeted(order: Order, selected: list[Unit], units: Collection[Unit], data: UnitData) -> None:
    name, caster = order.name or "", order.ability and order.ability.caster
    boost = data.boosts.get(name)
    for unit in selected:
        if boost and unit.unit_type in boost.types:
            unit.boost, unit.boost_ends = boost.factor, order.loop + boost.loops
        elif name == "HoldPosition":
            _assign(unit, Task("hold", unit.place), order.queued)
        elif name == "UnloadAll":
            _unload(unit, units)
        elif not order.queued and (
            name == "Stop" or (name.startswith(_CHANGES_OF_MODE) and base_type(unit.unit_type) == caster)
        ):
            unit.stop()


def obey(order: Order, units: Mapping[int, Unit], data: UnitData) -> None:
    """`units` are the living, by tag."""
    name, loop, aim = order.name or "", order.loop, order.target
    selected = [
        unit for unit in map(units.get, order.selection) if unit and unit.player_id == order.player_id
    ]
    for unit in selected:
        unit.walk(loop)
    if not isinstance(aim, TargetPoint | TargetUnit):
        _obey_untargeted(order, selected, units.values(), data)
        return
    place = complex(aim.x, aim.y)
    target = units.get(aim.unit_tag) if isinstance(aim, TargetUnit) else None
    if target and target.kind.speed:
        target.walk(loop)
        _sighted(target, place, units.values())
    if name in VERBS:
        _send(order, name, selected, place, target)
    elif name == "StrategicRecall":
        _recall(selected, place, units.values())
    elif jump := data.jumps.get(name):
        for unit in selected:
            if unit.unit_type == jump.unit_type and loop >= unit.next_jump and not order.queued:
                way = place - unit.place
                unit.jump(unit.place + way * jump.cells / max(abs(way), jump.cells), jump.loops)
                unit.next_jump = loop + jump.cooldown
    elif caster := order.ability and order.ability.caster:
        able = [unit for unit in selected if unit.kind.speed and base_type(unit.unit_type) == caster]
        _cast(order, able, place, target, data.cast_ranges.get(name, 0 if caster in WORKERS else _CAST_CELLS))
