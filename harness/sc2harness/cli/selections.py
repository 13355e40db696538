"""`sc2harness selections`: selections and control groups over time, or at one moment."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from sc2harness.cli.common import FAILED, emit, one_game
from sc2harness.cli.options import OnePath, Player, RowsFormat
from sc2harness.clock import format_time, parse_time
from sc2harness.errors import ConfigError
from sc2harness.model import ACTIVE_SELECTION, Replay
from sc2harness.selections.history import SelectedUnit, SelectionState, describe_state, describe_units

_FIELDS = ("loop", "player_id", "user_id", "group", "unit_tags", "unit_types", "dead_tags")

_Row = tuple[int, int, int, int, tuple[SelectedUnit, ...]]


def command(
    path: OnePath,
    player: Player = None,
    at: Annotated[
        str | None, typer.Option("--at", metavar="M:SS", help="Show every list at this time.")
    ] = None,
    living: Annotated[
        bool, typer.Option("--living", help="Leave out the dead units that a list still holds.")
    ] = False,
    output_format: RowsFormat = "text",
    against: Annotated[
        Path | None,
        typer.Option("--against", metavar="FILE", help="Compare another tracker's rows with ours."),
    ] = None,
) -> None:
    """Show selections and control groups over time, or at one moment."""
    if against and (at is not None or living):
        raise ConfigError("--against compares whole lists over the whole game, so without --at or --living")
    replay = one_game(path).load()
    if against:
        _compare(replay, against, player, output_format)
        return
    from sc2harness.game import read_selections

    history = read_selections(replay)
    rows: Iterable[_Row]
    if at is None:
        changes = history.changes(player)
        if not changes:
            raise ConfigError(f"{replay.file} holds no selection to show")
        rows = [
            (c.loop, c.player_id, c.user_id, c.group, history.units(c.unit_tags, c.loop, living=living))
            for c in changes
        ]
        text = _listing(rows)
    else:
        loop = parse_time(at)
        if loop > replay.loops:
            raise ConfigError(f"--at {at} is after the end of the game, {format_time(replay.loops)}")
        player_ids = [p.player_id for p in replay.players if p.user_ids] if player is None else [player]
        if not player_ids:
            raise ConfigError(f"{replay.file} has no player with a user")
        states = [
            history.at(player_id, loop, living=living, user_id=user_id)
            for player_id in player_ids
            for user_id in history.user_ids(player_id)
        ]
        rows = [
            (loop, state.player_id, state.user_id, group, units)
            for state in states
            for group, units in enumerate((*state.groups, state.active))
        ]
        text = _moment(states, at.strip())
    emit(text if output_format == "text" else _data(rows, output_format))


def _compare(replay: Replay, file: Path, player: int | None, output_format: str) -> None:
    from sc2harness.reports.against import comparison_text
    from sc2harness.reports.data import record_lines
    from sc2harness.validation.other_tracker import SelectionDifference, compare_selections

    compared = compare_selections(replay, file, player)
    if output_format == "text":
        emit(comparison_text(compared))
    else:
        emit(record_lines(SelectionDifference, compared.differences, output_format))
    if compared.differences:
        raise typer.Exit(FAILED)


def _moment(states: list[SelectionState], time: str) -> Iterator[str]:
    from sc2harness.reports.terminal import safe

    for state in states:
        gap = "" if state is states[0] else "\n"
        yield f"{gap}player {state.player_id}, user {state.user_id}, at {time}\n"
        yield from (f"{safe(line)}\n" for line in describe_state(state))


def _listing(rows: Iterable[_Row]) -> Iterator[str]:
    from sc2harness.reports.terminal import listing

    cells = (
        (
            format_time(loop),
            loop,
            *who,
            "selected" if group == ACTIVE_SELECTION else group,
            describe_units(units),
        )
        for loop, *who, group, units in rows
    )
    return listing(("time", "loop", "player", "user", "group", "units"), cells, right=("time", "loop"))


def _data(rows: Iterable[_Row], output_format: str) -> Iterator[str]:
    from sc2harness.reports.data import csv_lines, json_lines

    # A list in a CSV cell cannot hold an empty item.
    unknown = "unknown" if output_format == "csv" else None
    records = (
        (
            *key,
            [unit.unit_tag for unit in units],
            [unit.unit_type or unknown for unit in units],
            [unit.unit_tag for unit in units if unit.alive is False],
        )
        for *key, units in rows
    )
    if output_format == "csv":
        return csv_lines(_FIELDS, records)
    return json_lines(dict(zip(_FIELDS, record, strict=True)) for record in records)
