"""Compares another selection tracker with ours, and lets the replay's own checks judge between them."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sc2harness.errors import ConfigError
from sc2harness.game import Game
from sc2harness.model import ACTIVE_SELECTION, GroupAction, GroupUpdate, Mask, Replay, SelectionDelta, Tags
from sc2harness.orders import read_orders
from sc2harness.validation.other_rows import Alignment, Row, Slip, read_selection_rows
from sc2harness.validation.selections import SelectionResult, check_selections, verify_selections

_STEALS = (GroupAction.STEAL_SET, GroupAction.STEAL_APPEND)
_PIECE_BITS = 32
"""A longer mask is stored in pieces, which readers get wrong."""


@dataclass(frozen=True, slots=True)
class SelectionDifference:
    """A list that goes wrong at this event. `before` is their list; `row` is None where they wrote none."""

    row: int | None
    loop: int
    player_id: int
    user_id: int
    group: int
    kind: str
    event: str
    mask: Tags
    added: Tags
    before: Tags
    ours: Tags
    theirs: Tags
    supported: Literal["ours", "theirs", "neither"]
    """The side whose lists fail fewer of the replay's checks, over this player's whole game."""


@dataclass(frozen=True, slots=True)
class SelectionComparison:
    """`differing` counts the `events` that leave the lists unequal, even if only by an earlier difference.

    `our_checks` and `their_checks` are by player id.
    """

    rows: int
    events: int
    differing: int
    differences: list[SelectionDifference]
    our_checks: dict[int, SelectionResult]
    their_checks: dict[int, SelectionResult]


def _deselects(mask: Mask | None) -> bool:
    return bool(mask and mask.positions)


def _event_name(event: SelectionDelta | GroupUpdate | None) -> str:
    if event is None:
        return "no event"
    name = "delta" if isinstance(event, SelectionDelta) else event.action.name.lower().replace("_", " and ")
    if event.mask is None:
        return name
    is_long = event.mask.kind == "Mask" and max(event.mask.positions, default=0) >= _PIECE_BITS
    return f"{name} with {event.mask.kind}" + (f" of over {_PIECE_BITS} bits" if is_long else "")


def _kind(game: Game, slip: Slip, rows: list[Row], in_loop: list[GroupUpdate]) -> str:
    """`in_loop` has the user's group updates in the slip's loop."""
    event = slip.step.event if slip.step else None
    if not rows:
        return "no rows for the player"
    if slip.row is None and slip.loop > rows[-1].loop:
        return "after the last row"
    for update in in_loop:
        if update.action in _STEALS:
            return "after a steal"
        if update is event:
            break
    if event is None:
        if any(update.action is GroupAction.RECALL and update.group == slip.group for update in in_loop):
            return "a recall changed its group"
        gone = game.selections.units(tuple(set(slip.before) - set(slip.theirs)), slip.loop)
        return (
            "dead units dropped"
            if gone and all(u.alive is False for u in gone)
            else "change without an event"
        )
    if _deselects(event.mask):
        return "deselection by mask"
    return (
        "selection"
        if isinstance(event, SelectionDelta) and slip.group == ACTIVE_SELECTION
        else "control group"
    )


def _differences(
    game: Game, user_id: int, aligned: Alignment, rows: list[Row], lead: int
) -> list[SelectionDifference]:
    """`lead` is how many more checks their lists fail than ours."""
    updates: dict[int, list[GroupUpdate]] = {}
    for step in aligned.steps:
        if isinstance(step.event, GroupUpdate):
            updates.setdefault(step.event.loop, []).append(step.event)
    return [
        SelectionDifference(
            slip.row,
            slip.loop,
            game.replay.player_ids[user_id],
            user_id,
            slip.group,
            _kind(game, slip, rows, updates.get(slip.loop, [])),
            _event_name(event),
            event.mask.positions if event and event.mask else (),
            event.unit_tags if isinstance(event, SelectionDelta) else (),
            slip.before,
            slip.ours,
            slip.theirs,
            "ours" if lead > 0 else "theirs" if lead < 0 else "neither",
        )
        for slip in aligned.slips
        for event in [slip.step.event if slip.step else None]
    ]


def compare_selections(
    replay: Replay, file: str | os.PathLike[str], player_id: int | None = None
) -> SelectionComparison:
    """Another tracker's rows for this game against ours; every player's by default.

    Raises ConfigError for a bad file, and where there is nothing to compare.
    """
    game = Game(replay)
    if not game.selections.changes(player_id):
        raise ConfigError(f"{replay.file} holds no selection to compare")
    rows = read_selection_rows(Path(file), replay)
    users = {user: player for user, player in replay.player_ids.items() if player_id in (None, player)}
    aligned = {
        user: Alignment([step for step in game.steps if step.event.user_id == user], rows.get(user, []))
        for user in users
    }
    next_step = {user: iter(alignment.steps).__next__ for user, alignment in aligned.items()}
    steps = [next_step[step.event.user_id]() if step.event.user_id in users else step for step in game.steps]
    ours, theirs = (
        {player: checks[player] for player in users.values()}
        for checks in (
            verify_selections(game),
            check_selections(replay, steps, read_orders(replay, steps), game.truth),
        )
    )
    differences = []
    for user, player in users.items():
        lead = theirs[player].violations - ours[player].violations
        differences += _differences(game, user, aligned[user], rows.get(user, []), lead)
    return SelectionComparison(
        rows=sum(len(rows.get(user, [])) for user in users),
        events=sum(len(alignment.steps) for alignment in aligned.values()),
        differing=sum(our.after != their.after for our, their in zip(game.steps, steps, strict=True)),
        differences=sorted(differences, key=lambda difference: difference.loop),
        our_checks=ours,
        their_checks=theirs,
    )
