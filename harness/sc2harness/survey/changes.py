"""What buildings did once they stood: morphs, flights and add-ons."""

from math import inf

from sc2harness.emulator.production import MORPHS_FROM
from sc2harness.emulator.world import Place, distance
from sc2harness.model import TargetPoint
from sc2harness.orders import Order
from sc2harness.survey.buildings import give_tags, kin
from sc2harness.survey.lives import Holdings, Life, Morph
from sc2harness.unit_types import base_type, family, is_building

_ADD_ON_OFFSET = TargetPoint(2.5, -0.5)
_LIFT_LOOPS, _LAST_STRETCH, _LAND_LOOPS = 33, 60, 48
_FLYING_SPEED = 0.0586
_SLACK = 100
"""By how much an estimated finish may be too late."""
_UNSEEN = 10**6


def _is_aloft(life: Life, loop: int) -> bool:
    """From the order to lift until it is down again."""
    return life.types[-1][1].endswith("Flying") or life.type_at(loop).endswith("Flying")


class _Town:
    def __init__(self, own: Holdings) -> None:
        self.own = own
        self.buildings = {life.unit_tag: life for life in own.lives if is_building(life.name)}
        self.places: dict[Life, Place] = {}
        """Where the buildings are that have flown."""
        self.add_ons: dict[Life, Life] = {}
        """Each building's add-on."""
        self.built: list[Life] = []

    def place(self, life: Life) -> Place:
        return self.places.get(life, life)

    def selected(self, order: Order) -> list[Life]:
        caster = order.ability.caster if order.ability else None
        return [
            life
            for tag in order.selection
            if (life := self.buildings.get(tag)) and caster in (None, family(life.name))
            if life.finished <= order.loop + _SLACK
        ]

    def morph(self, order: Order, product: str) -> None:
        """The building that is next seen as the product took the order. One that is not did not."""
        own, end = self.own, order.loop + self.own.loops_of(order)

        def shown(life: Life) -> float:
            unit = own.seen[life.unit_tag]
            since = next((at for at, link in unit.links if own.names.get(link) == product), None)
            if since is None:
                return inf if any(at > end + _SLACK for at, _ in unit.views) else _UNSEEN
            return since - end if since >= end else inf

        able = [life for life in self.selected(order) if life.types[-1][1] == MORPHS_FROM[product]]
        if able and shown(life := min(able, key=shown)) < inf:
            life.become(end, product)
            own.morphs.append(Morph(product, order, order.loop, end, life))

    def cancel(self, order: Order) -> None:
        for morph in self.own.morphs:
            if (
                morph.life
                and morph.life.unit_tag in order.selection
                and order.loop < morph.end
                and not morph.cancelled
            ):
                morph.life.types.pop()
                morph.end, morph.cancelled = order.loop, True
                return
        for host in self.selected(order) if order.name == "CancelAddOn" else ():
            if (add_on := self.add_ons.get(host)) and order.loop < add_on.finished:
                add_on.died, add_on.killed = max(order.loop, add_on.start + 1), False
                del self.add_ons[host]
                return

    def lift(self, order: Order) -> None:
        for life in self.selected(order):
            if not life.types[-1][1].endswith("Flying") and life.types[-1][0] <= order.loop + _SLACK:
                life.become(order.loop + _LIFT_LOOPS, life.types[-1][1] + "Flying")
                if add_on := self.add_ons.pop(life, None):
                    add_on.become(life.types[-1][0], kin(add_on.name))

    def land(self, order: Order, life: Life, place: Place) -> int:
        """Returns when it is down. A second order before then replaces the first."""
        if not life.types[-1][1].endswith("Flying"):
            life.types.pop()
            if add_on := self.add_ons.pop(life, None):
                if len(add_on.types) > 1:
                    add_on.types.pop()
                else:
                    self.built.remove(add_on)
        lifted, flying = life.types[-1]
        flight = distance(self.place(life), place) / _FLYING_SPEED
        left = max(flight - max(0, order.loop - lifted), min(flight, _LAST_STRETCH))
        shown = [
            at for at, _ in self.own.seen[life.unit_tag].links if at > max(order.loop, lifted) + _LIFT_LOOPS
        ]
        life.become(min([order.loop + round(left) + _LAND_LOOPS, *shown]), base_type(flying))
        self.places[life], down = place, life.types[-1][0]
        beside = TargetPoint(place.x + _ADD_ON_OFFSET.x, place.y + _ADD_ON_OFFSET.y)
        free = (a for a in self.built if a.died is None and a not in self.add_ons.values())
        if family(life.name) != "CommandCenter" and (
            add_on := next((a for a in free if distance(a, beside) < 1), None)
        ):
            add_on.become(down, life.name + kin(add_on.name))
            self.add_ons[life] = add_on
        return down

    def aloft(self, order: Order) -> list[Life]:
        """Those that have not been told to land come first."""
        aloft = [life for life in self.selected(order) if _is_aloft(life, order.loop)]
        return sorted(aloft, key=lambda life: not life.types[-1][1].endswith("Flying"))

    def add_on(self, order: Order, product: str) -> None:
        target = order.target if isinstance(order.target, TargetPoint) else None
        able = [life for life in self.selected(order) if life not in self.add_ons]
        if landed := [life for life in able if not _is_aloft(life, order.loop)]:
            # The order names the place of the first building that could take it, but goes to the last.
            host = max(landed, key=lambda b: (not target or distance(self.place(b), target) > 1, b.unit_tag))
            if target and len(self.selected(order)) == 1 and not order.repeat:
                self.places[host] = target
            place, start = self.place(host), order.loop
        elif target and (aloft := self.aloft(order)):
            host, place = aloft[0], target
            start = self.land(order, host, target)
            if host in self.add_ons:
                return
        else:
            return
        x, y = place.x + _ADD_ON_OFFSET.x, place.y + _ADD_ON_OFFSET.y
        life = Life(
            self.own.made_up_tag(), [(start, product)], x, y, start + self.own.loops_of(order), order=order
        )
        life.maker_tag, self.add_ons[host] = host.unit_tag, life
        self.built.append(life)


def _warp_gates(own: Holdings) -> None:
    """A Gateway may turn without an order of its own, so only its first sight as a Warp Gate tells."""
    for life in own.lives:
        if life.name == "Gateway" and life.seen:
            for at, link in own.seen[life.unit_tag].links:
                if (name := own.names.get(link, "")) in ("Gateway", "WarpGate") and name != life.types[-1][1]:
                    life.become(at, name)
                    start = max(life.finished, at - own.constants.loops.get("MorphWarpGate", 0))
                    own.morphs.append(Morph(name, None, min(start, at), at, life))


def follow_buildings(own: Holdings) -> None:
    town = _Town(own)
    for order in own.to_buildings:
        if not order.ability:
            continue
        if order.product in MORPHS_FROM:
            town.morph(order, order.product)
        elif order.name in ("CancelMorph", "CancelAddOn"):
            town.cancel(order)
        elif order.name == "Lift":
            town.lift(order)
        elif order.name == "Land" and isinstance(order.target, TargetPoint) and (aloft := town.aloft(order)):
            town.land(order, aloft[0], order.target)
        elif order.ability.kind == "add_on" and order.product:
            town.add_on(order, order.product)
    give_tags(own, dict.fromkeys(town.built, 0), add_ons=True)
    own.lives += town.built
    _warp_gates(own)
