"""The things in a tracker that an order could have caused."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import hypot

from msgspec import Struct

from sc2harness.truth import Truth, Unit, has_flown
from sc2harness.unit_types import ADD_ONS, COCOONS, COUNTED, base_type, family, is_building

_NEAR_CELLS = 5
_PRODUCERS = frozenset(
    {"CommandCenter", "Barracks", "Factory", "Starport", "Nexus", "Gateway", "RoboticsFacility", "Stargate"}
    | {"Hatchery"}
)
_ONLY_FROM_HATCHERY = "Queen"
_TRAINED_MODE = "HellionTank"


class Effect(Struct, gc=False):
    """`loop` is when it shows in the tracker: the start for what has one there, else the finish.

    `kind` is a `tables.model.Kind`, or `mode`, `spawn` or `cancel`. One of `actor_tags` was selected.
    """

    kind: str
    product: str
    player_id: int
    loop: int
    x: int
    y: int
    actor_tags: tuple[int, ...] = ()
    duration: int | None = None


def _at(unit: Unit, kind: str, product: str, loop: int, *actor_tags: int, until: int | None = None) -> Effect:
    duration = None if until is None else until - loop
    return Effect(kind, product, unit.owner_at(loop), loop, unit.x, unit.y, actor_tags, duration)


def _hatched(cocoon: Unit, born: list[Unit]) -> str | None:
    """Which of the units born as a cocoon ended came out of it, if that is certain."""
    named = {unit.types[0][1] for unit in born if unit.creator_tag == cocoon.unit_tag}
    unnamed = {unit.types[0][1] for unit in born if unit.creator_tag is None}
    found = named or unnamed
    return found.pop() if len(found) == 1 else None


def _type_changes(unit: Unit, births: dict[tuple[int, int], list[Unit]]) -> Iterator[Effect]:
    tag = unit.unit_tag
    for number, ((_, old), (loop, new)) in enumerate(pairwise(unit.types), 2):
        if new in COCOONS:
            end, result = unit.types[number] if number < len(unit.types) else (unit.died_loop, old)
            if end is None or (end == unit.died_loop and unit.killer_player_id):
                continue
            product = result if result != old else _hatched(unit, births.get((unit.owner_at(end), end), []))
            if product:
                yield _at(unit, "larva" if new == "Egg" else "morph", product, loop, tag, until=end)
            elif (unit.owner_at(end), end) not in births:
                yield _at(unit, "cancel", new, end, tag)
        elif old in COCOONS or old in ADD_ONS:
            continue
        elif base_type(old) == base_type(new):
            yield _at(unit, "mode", f"{old} to {new}", loop, tag)
        elif (is_building(old) and is_building(new)) or (old in COUNTED and new in COUNTED):
            yield _at(unit, "building_morph", new, loop, tag)


def _started(unit: Unit, spent: dict[tuple[int, int], list[Unit]]) -> Iterator[Effect]:
    loop, name = unit.types[0]
    if name == "Archon":
        templars = spent.get((unit.owners[0][1], unit.finished_loop or -1), [])
        yield _at(unit, "morph", name, loop, *(t.unit_tag for t in templars), until=unit.finished_loop)
    elif name in COUNTED:
        yield _at(unit, "warp_in", name, loop, until=unit.finished_loop)
    elif is_building(name):
        product = name if name == "CreepTumorQueen" else family(name)
        yield _at(unit, "add_on" if name in ADD_ONS else "build", product, loop, until=unit.finished_loop)
        if (
            unit.finished_loop is None
            and unit.died_loop
            and unit.killer_player_id in (None, unit.owners[0][1])
        ):
            yield _at(unit, "cancel", "building", unit.died_loop, unit.unit_tag)
    else:
        yield _at(unit, "spawn", name, loop)


def _beside(producer: Unit, unit: Unit, reach: int) -> bool:
    return has_flown(producer, unit.first_loop) or hypot(producer.x - unit.x, producer.y - unit.y) <= reach


def _born(unit: Unit, producers: list[Unit], reach: int) -> Iterator[Effect]:
    loop, name = unit.types[0]
    product = base_type(name)
    if unit.hallucinated:
        yield _at(unit, "spawn", "Hallucination", loop)
    elif product not in COUNTED:
        yield _at(unit, "spawn", name, loop)
    elif COUNTED[product] != "Zerg" or product == _ONLY_FROM_HATCHERY:
        product = name if name == _TRAINED_MODE else product
        if unit.creator_tag:
            yield _at(unit, "train", product, loop, unit.creator_tag)
        else:
            yield _at(
                unit, "train", product, loop, *(p.unit_tag for p in producers if _beside(p, unit, reach))
            )


def read_effects(truth: Truth, slack: int = 0) -> list[Effect]:
    """Every effect after loop 0 that belongs to a player. Positions may be up to `slack` cells too low."""
    units = [unit for unit in truth.units if unit.owners[0][1]]
    births, spent, producers = defaultdict(list), defaultdict(list), defaultdict(list)
    for unit in units:
        player_id, name = unit.owners[0][1], unit.types[0][1]
        if COUNTED.get(name) == "Zerg" and name != _ONLY_FROM_HATCHERY:
            births[player_id, unit.first_loop].append(unit)
        elif name.endswith("Templar") and unit.died_loop:
            spent[player_id, unit.died_loop].append(unit)
        elif family(name) in _PRODUCERS:
            producers[player_id].append(unit)
    effects = [Effect("research", done.upgrade, done.player_id, done.loop, 0, 0) for done in truth.upgrades]
    for unit in units:
        if len(unit.types) > 1:
            effects += _type_changes(unit, births)
        if unit.finished_loop != unit.first_loop:
            effects += _started(unit, spent)
        elif unit.first_loop:
            effects += _born(unit, producers[unit.owners[0][1]], _NEAR_CELLS + slack)
    return effects
