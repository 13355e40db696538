"""Finds, in one game, the link of a product that its table lacks."""

from collections.abc import Iterator, Mapping, Sequence
from math import hypot

from sc2harness.fit.effects import Effect
from sc2harness.fit.usage import made_at
from sc2harness.model import TargetPoint, TargetUnit
from sc2harness.orders import Order
from sc2harness.tables.model import Ability, Kind, Pair, order_name
from sc2harness.truth import Truth
from sc2harness.unit_types import family

LONGEST_WAIT: dict[str, int] = {
    "larva": 1,
    "warp_in": 1,
    "morph": 48,
    "build": 2400,
    "add_on": 2400,
    "building_morph": 2400,
    "train": 60000,
    "research": 8000,
}
"""The most loops from an order to its effect. A queued unit can wait half an hour for supply."""

_SITE_CELLS = 5
_MOST, _LEAD = 0.8, 2


def _host(effect: Effect) -> str | None:
    if effect.kind == "add_on":
        return effect.product.removesuffix("Reactor").removesuffix("TechLab")
    return made_at("researched_at", effect.product) if effect.kind == "research" else None


def _could_cause(order: Order, effect: Effect, truth: Truth) -> bool:
    if order.player_id != effect.player_id or not 0 <= effect.loop - order.loop <= LONGEST_WAIT[effect.kind]:
        return False
    target = order.target
    if effect.kind in ("build", "warp_in"):
        if not isinstance(target, TargetPoint | TargetUnit):
            return False
        return hypot(target.x - effect.x, target.y - effect.y) <= _SITE_CELLS
    if target is not None and effect.kind != "add_on":
        return False
    if host := _host(effect):
        selected = (truth.unit(tag, order.loop) for tag in order.selection)
        return any(unit and family(unit.type_at(order.loop)) == host for unit in selected)
    return not set(effect.actor_tags).isdisjoint(order.selection)


def _explained(orders: Sequence[Order], effects: Sequence[Effect], truth: Truth) -> int:
    """How many of the effects can each have an order of their own."""
    left = list(orders)
    for effect in effects:
        cause = next((n for n, order in enumerate(left) if _could_cause(order, effect, truth)), None)
        if cause is not None:
            del left[cause]
    return len(orders) - len(left)


def recover(
    lacking: Mapping[tuple[Kind, str], list[Effect]], unnamed: Mapping[Pair, list[Order]], truth: Truth
) -> Iterator[Ability]:
    """An entry for each product that one unnamed pair explains nearly in full, and no other half as well."""
    claims: dict[Pair, list[Ability]] = {}
    for (kind, product), effects in lacking.items():
        counts = sorted((_explained(orders, effects, truth), pair) for pair, orders in unnamed.items())
        if counts and counts[-1][0] >= _MOST * len(effects):
            (support, pair), rival = counts[-1], counts[-2][0] if len(counts) > 1 else 0
            if support > _LEAD * rival:
                name = order_name(kind, product)
                caster = _host(effects[0]) or made_at("trained_at", product)
                claims.setdefault(pair, []).append(
                    Ability(*pair, name, kind, product, caster, support=support, known_by="this game")
                )
    return (found[0] for found in claims.values() if len(found) == 1)
