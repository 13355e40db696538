"""Which orders to build were carried out, and which tags the buildings got."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from math import inf

from sc2harness.emulator.world import Place, distance
from sc2harness.model import TargetPoint
from sc2harness.survey.lives import Holdings, Life
from sc2harness.survey.sightings import Sighting
from sc2harness.survey.walking import Plan, width
from sc2harness.unit_types import ADD_ONS, NO_WORKER_BUILDINGS, family, is_building

# Fitted on tournament games.
_REPLACED_LOOPS, _DRONE_LOOPS = 2000, 200
_CALLED_OFF, _REPLACED, _UNPLACED, _PER_LOOP_LATE = 8, 25, 40, 0.02
"""What counts against a building's having a tag, as so many cells between it and the camera."""

_ONE_IS_ENOUGH = (
    *("SpawningPool", "RoachWarren", "BanelingNest", "HydraliskDen", "LurkerDenMP", "InfestationPit"),
    *("UltraliskCavern", "CyberneticsCore", "TwilightCouncil", "TemplarArchive", "DarkShrine", "RoboticsBay"),
    *("FleetBeacon", "GhostAcademy", "FusionCore"),
)
_NEED_NO_POWER, _POWER_CELLS = ("Nexus", "Pylon", "Assimilator"), 6.5
_MOVE_AWAY = ("CommandCenter", "Barracks", "Factory", "Starport", "SpineCrawler", "SporeCrawler")


def _overlap(a: Life, b: Life) -> bool:
    apart = (width(a.name) + width(b.name)) / 2 - 0.25
    return abs(a.x - b.x) < apart and abs(a.y - b.y) < apart


def kin(name: str) -> str:
    """What stays the same through a building's morphs and an add-on's changes of host."""
    if name in ADD_ONS:
        return "Reactor" if name.endswith("Reactor") else "TechLab"
    return "Gateway" if name == "WarpGate" else family(name)


def _replaces(later: Plan, life: Life) -> bool:
    assert life.order and later.life.order
    spreader = life.order.selection if life.name == "CreepTumor" else ()
    spreads_again = len(spreader) == 1 and later.life.order.selection == spreader
    return spreads_again or (_overlap(life, later.life) and not later.called_off)


def _doubt(own: Holdings, plan: Plan, following: list[Plan]) -> float:
    """Above 0 for an order that came to nothing, unless its building is seen."""
    life, last_seen = plan.life, [own.seen[tag].last for tag in plan.workers]
    zerg = own.player.race == "Zerg"
    if any(_replaces(later, life) for later in following):
        return _REPLACED
    if zerg and last_seen and min(last_seen) > life.start + _DRONE_LOOPS:
        return _REPLACED
    ordered_again = life.name in _ONE_IS_ENOUGH and any(later.life.name == life.name for later in following)
    # A bot puts every worker back to work, unless it died on its way.
    vanished = own.is_bot and not zerg and last_seen and last_seen[0] < life.start
    died = vanished and life.finished < own.orders[-1].loop
    return _CALLED_OFF if plan.called_off or ordered_again or died else 0


def _doubts(own: Holdings, plans: list[Plan]) -> dict[Life, float]:
    loops = [plan.life.order.loop for plan in plans if plan.life.order]
    return {
        plan.life: _doubt(own, plan, plans[number + 1 : bisect_right(loops, loop + _REPLACED_LOOPS)])
        for number, (plan, loop) in enumerate(zip(plans, loops, strict=True))
    }


def _first_uses(own: Holdings) -> dict[int, int]:
    """When each building first took an order to make something, and so was finished."""
    uses: dict[int, int] = {}
    for order in own.to_buildings:
        ability = order.ability
        if not ability or ability.kind not in ("train", "research", "building_morph", "add_on"):
            continue
        if not order.repeat and len(able := own.selected(order, ability.caster)) == 1:
            uses.setdefault(able[0], order.loop)
    return uses


def _add_on_places(own: Holdings) -> dict[int, Place]:
    """An order for an add-on names the place of its building, unless that has flown."""
    places: dict[int, Place] = {}
    flown: set[int] = set()
    for order in own.to_buildings:
        if order.name == "Lift":
            flown.update(order.selection)
        elif order.ability and order.ability.kind == "add_on" and isinstance(order.target, TargetPoint):
            hosts = own.selected(order, order.ability.caster)
            if len(hosts) == 1 and hosts[0] not in flown and not order.repeat:
                places.setdefault(hosts[0], order.target)
    return places


def _cost(life: Life, unit: Sighting, place: Place | None, used: float) -> float:
    """Roughly in cells: how badly the building fits what was seen of the tag."""
    if (
        life.order is None
        or life.order.loop > unit.first
        or life.order.loop + life.finished - life.start > used
    ):
        return inf
    late = max(0, life.start - unit.first, life.finished - used) * _PER_LOOP_LATE
    if place:
        if distance(place, life) < 1.5:
            return late - 100 - life.start / 1e4
        if life.name not in _MOVE_AWAY:
            return inf
    near = min((distance(view, life) for _, view in unit.views[:3]), default=_UNPLACED)
    return late + min(near, _UNPLACED) + (unit.first - life.start) / 1e3


def give_tags(own: Holdings, doubts: dict[Life, float], add_ons: bool = False) -> None:
    """Pairs the tags that were seen with the buildings, the best fits first."""
    player_id, uses = own.player.player_id, _first_uses(own)
    places = {tag: unit.place for tag, unit in own.seen.items() if unit.place} | _add_on_places(own)
    taken, by_kin = {life.unit_tag for life in own.lives}, defaultdict(list)
    for life in doubts:
        by_kin[kin(life.name)].append(life)
    units = [
        (unit, name)
        for tag, unit in own.seen.items()
        if (unit.viewer if unit.owner is None else unit.owner) == player_id and tag not in taken
        if is_building(name := own.type_seen(tag, 0))
        and (name in ADD_ONS) == add_ons
        and name != "CreepTumor"
    ]
    pairs = [
        (cost + doubts[life], life, unit)
        for unit, name in units
        for life in by_kin[kin(name)]
        if (cost := _cost(life, unit, places.get(unit.unit_tag), uses.get(unit.unit_tag, inf)))
        < (inf if unit.owner else _REPLACED - doubts[life])
    ]
    for _, life, unit in sorted(pairs, key=lambda pair: pair[0]):
        if not life.seen and unit.unit_tag not in taken and life.order:
            taken.add(unit.unit_tag)
            late = max(0, life.start - unit.first, life.finished - uses.get(unit.unit_tag, life.finished))
            life.unit_tag, life.died = unit.unit_tag, unit.gone
            life.types[0], life.finished = (life.start - late, life.name), life.finished - late
    for unit, name in units:
        if unit.unit_tag in uses and unit.unit_tag not in taken:
            # It worked, so it was there, although no order that we can name accounts for it.
            place: Place = unit.place or (unit.views[0][1] if unit.views else own.lives[0])
            done = uses[unit.unit_tag]
            start = max(1, min(unit.first, done - own.constants.loops.get(f"Build{kin(name)}", 0)))
            own.lives.append(
                Life(
                    unit.unit_tag,
                    [(start, name if add_ons else kin(name))],
                    place.x,
                    place.y,
                    done,
                    unit.gone,
                )
            )


def _drones_used(own: Holdings, plans: list[Plan]) -> Iterator[Life]:
    """A Drone is used up as its building is finished. It is the selected one that was never seen again."""
    used: set[int] = set()
    for plan in plans:
        life = plan.life
        if life.name not in NO_WORKER_BUILDINGS and (life.killed or life.died is None):
            free = [tag for tag in plan.workers if tag not in used]
            tag = min(
                free,
                key=lambda tag: own.seen[tag].last > life.start + _DRONE_LOOPS,
                default=own.made_up_tag(),
            )
            used.add(tag)
            yield Life(
                tag, [(1, "Drone")], life.x, life.y, 1, min(life.finished, life.died or life.finished), False
            )


def _enables(first: Life, life: Life) -> bool:
    """Whether the order for `life` could be given thanks to `first`."""
    needed = "SupplyDepot" if life.name == "Barracks" else "Pylon"
    if first.name != needed or life.order is None or first.order is None:
        return False
    ready = first.order.loop + first.finished - first.start <= life.order.loop
    return ready and (needed == "SupplyDepot" or distance(first, life) <= _POWER_CELLS)


def _restore_needed(own: Holdings, doubts: dict[Life, float]) -> None:
    """The client sends no order for a Barracks without a depot, or a Protoss building without power."""
    for life in doubts:
        if life.name == "Barracks" or (own.player.race == "Protoss" and life.name not in _NEED_NO_POWER):
            able = [first for first in doubts if _enables(first, life)]
            if able and all(doubts[first] and not first.seen for first in able):
                doubts[min(reversed(able), key=doubts.__getitem__)] = 0


def raise_buildings(own: Holdings, plans: list[Plan]) -> None:
    doubts = _doubts(own, plans)
    give_tags(own, doubts)
    _restore_needed(own, doubts)
    built = [plan for plan in plans if plan.life.seen or not doubts[plan.life]]
    by_tag = {plan.life.unit_tag: plan.life for plan in built}
    for order in own.to_buildings:
        if order.name == "CancelBuilding":
            unfinished = (by_tag[tag] for tag in order.selection if tag in by_tag and by_tag[tag].killed)
            if life := max(unfinished, key=lambda life: life.finished, default=None):
                life.died, life.killed, life.finished = order.loop, False, max(life.finished, order.loop + 1)
    standing = [plan.life for plan in built if plan.life.name not in ("CreepTumor", "CreepTumorQueen")]
    for number, life in enumerate(standing):
        if life.name not in _MOVE_AWAY and (
            heir := next((b for b in standing[number + 1 :] if _overlap(life, b)), None)
        ):
            life.died = max(life.start + 1, min(life.died or heir.start, heir.start - 1))
    own.lives += [plan.life for plan in built]
    if own.player.race == "Zerg":
        own.lives += _drones_used(own, built)
