"""Commands and their repeats as named orders, each with the selection that it went to."""

from collections.abc import Mapping
from dataclasses import dataclass

from sc2harness import model
from sc2harness.selections.tracker import Step
from sc2harness.tables.model import Ability, Pair

RIGHT_CLICK = "Smart"
_GIVEN = (model.Command, model.CommandRepeat)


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

    def named(self, ability: Ability) -> "Order":
        """Twice as quick as `dataclasses.replace`."""
        return Order(
            self.loop,
            self.player_id,
            self.user_id,
            self.link,
            self.index,
            ability,
            self.repeat,
            self.queued,
            self.target,
            self.selection,
            self.other_unit_tag,
            self.subgroup,
            self.withheld,
        )


def read_orders(replay: model.Replay, steps: list[Step]) -> list[Order]:
    """The players' orders in the game's order, as yet unnamed. `steps` are its tracked selections."""
    player_ids = replay.player_ids
    next_step = iter(steps).__next__
    selections: dict[int, model.Tags] = {}
    commands: dict[int, model.Command] = {}
    targets: dict[int, model.Target | None] = {}
    subgroups: dict[int, int] = {}
    sequences: dict[int, int | None] = {}
    orders = []
    for event in replay.game_events:
        if type(event) is model.CameraMove:
            continue
        user_id = event.user_id
        if type(event) is model.GroupUpdate or type(event) is model.SelectionDelta:
            step = next_step()
            if step.group == model.ACTIVE_SELECTION:
                selections[user_id] = step.after
                subgroups[user_id] = event.subgroup if type(event) is model.SelectionDelta else 0
            continue
        if type(event) is model.Retarget:
            targets[user_id] = event.target
            continue
        if type(event) is model.Command:
            commands[user_id], targets[user_id] = event, event.target
        command = commands.get(user_id)
        if command and user_id in player_ids and isinstance(event, _GIVEN):
            previous, sequences[user_id] = sequences.get(user_id), event.sequence
            orders.append(
                Order(
                    event.loop,
                    player_ids[user_id],
                    user_id,
                    command.link,
                    command.index,
                    None,
                    event is not command,
                    bool(command.flags & model.QUEUED_FLAG),
                    targets[user_id],
                    selections.get(user_id, ()),
                    command.other_unit_tag,
                    subgroups.get(user_id, 0),
                    max(0, event.sequence - previous - 1) if event.sequence and previous else 0,
                )
            )
    return orders


def name_orders(orders: list[Order], abilities: Mapping[Pair, Ability]) -> list[Order]:
    """Unnamed orders, each with its entry in `abilities` if it has one."""
    return [
        order.named(ability)
        if order.link is not None and (ability := abilities.get((order.link, order.index or 0)))
        else order
        for order in orders
    ]
