"""Commands and their repeats as named orders, each with the selection that it went to."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, make_dataclass
from operator import attrgetter
from typing import cast

from sc2harness import model
from sc2harness.model import ACTIVE_SELECTION, CameraMove, Command, CommandRepeat, GroupUpdate, SelectionDelta
from sc2harness.selections.tracker import Step
from sc2harness.tables.model import Ability, Pair

RIGHT_CLICK = "Smart"


@dataclass(frozen=True, slots=True)
class Order:
    """One command or repeat. `link` and `index` are None for a right-click."""

    loop: int
    player_id: int
    user_id: int
    link: int | None
    index: int | None
    ability: Ability | None
    repeat: bool
    queued: bool
    target: model.Target | None
    selection: model.Tags
    other_unit_tag: int | None
    """The one unit that the order singles out, as when a unit is unloaded or rallied."""
    subgroup: int = 0
    """Which subgroup of the selection was active, in the order in which Tab visits them."""
    withheld: int = 0
    """How many presses since the user's previous order the client found impossible, and never sent."""

    @property
    def name(self) -> str | None:
        if self.ability:
            return self.ability.name
        return RIGHT_CLICK if self.link is None else None

    @property
    def product(self) -> str | None:
        return self.ability.product if self.ability else None


_Draft = make_dataclass("_Draft", [field.name for field in fields(Order)], slots=True)
"""An order that is not frozen yet. To fill one and change its class is far quicker than `Order(...)`."""
_VALUES = attrgetter(*(field.name for field in fields(Order)))


def read_orders(replay: model.Replay, steps: list[Step]) -> list[Order]:
    """The players' orders in the game's order, as yet unnamed. `steps` are its tracked selections."""
    player_ids = replay.player_ids
    steps_left = iter(steps)
    selections: dict[int, model.Tags] = {}
    commands: dict[int, model.Command] = {}
    targets: dict[int, model.Target | None] = {}
    subgroups: dict[int, int] = {}
    sequences: dict[int, int | None] = {}
    orders = []
    for event in replay.game_events:
        if type(event) is CameraMove:
            continue
        user_id = event.user_id
        if type(event) is GroupUpdate or type(event) is SelectionDelta:
            step = next(steps_left)
            if step.group == ACTIVE_SELECTION:
                selections[user_id] = step.after
                subgroups[user_id] = event.subgroup if type(event) is SelectionDelta else 0
            continue
        if type(event) is Command:
            commands[user_id], targets[user_id] = event, event.target
        elif type(event) is not CommandRepeat:
            if type(event) is model.Retarget:
                targets[user_id] = event.target
            continue
        if (command := commands.get(user_id)) and user_id in player_ids:
            previous, sequence = sequences.get(user_id), event.sequence
            sequences[user_id] = sequence
            order = _Draft(
                event.loop,
                player_ids[user_id],
                user_id,
                command.link,
                command.index,
                None,
                event is not command,
                command.flags & model.QUEUED_FLAG != 0,
                targets[user_id],
                selections.get(user_id, ()),
                command.other_unit_tag,
                subgroups.get(user_id, 0),
                sequence - previous - 1 if sequence and previous and sequence > previous else 0,
            )
            order.__class__ = Order
            orders.append(order)
    return orders


def _named(order: Order, ability: Ability) -> Order:
    named = _Draft(*_VALUES(order))
    named.ability, named.__class__ = ability, Order
    return cast(Order, named)


def name_orders(orders: list[Order], abilities: Mapping[Pair, Ability]) -> list[Order]:
    """Unnamed orders, each with its entry in `abilities` if it has one."""
    return [
        _named(order, ability)
        if order.link is not None and (ability := abilities.get((order.link, order.index or 0)))
        else order
        for order in orders
    ]
