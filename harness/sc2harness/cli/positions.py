"""`sc2harness positions`: where the armies were, by our mover, or a score for anyone else's rows."""

from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sc2harness.cli.common import FAILED, emit, one_game, warn
from sc2harness.cli.options import OnePath, Player, RowsFormat, Tables
from sc2harness.clock import format_time, parse_time
from sc2harness.errors import ConfigError

if TYPE_CHECKING:
    from sc2harness.validation.positions import PositionRow, PositionsResult


def command(
    path: OnePath,
    player: Player = None,
    at: Annotated[str | None, typer.Option(metavar="M:SS", help="Only this moment.")] = None,
    anchored: Annotated[
        bool, typer.Option("--anchored", help="Put units back on the tracker's positions as they come.")
    ] = False,
    against: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score these rows, in JSON Lines or CSV, instead.")
    ] = None,
    tables: Tables = None,
    output_format: RowsFormat = "text",
) -> None:
    """Show where each army unit was and whether it fought, as emulated from the orders."""
    from sc2harness.tables import load_tables
    from sc2harness.validation.positions import compare_positions, read_positions

    if against and (anchored or at is not None):
        raise ConfigError("--against scores a file's rows for the whole game; leave out --at and --anchored")
    loop = None if at is None else parse_time(at)
    load_tables(tables)
    replay = one_game(path).load()
    if against:
        result = compare_positions(replay, against, player_id=player, tables=tables)
        _show_result(result, output_format)
        raise typer.Exit(FAILED if result.failures else 0)
    rows = read_positions(replay, player_id=player, at=loop, anchored=anchored, tables=tables)
    _show_rows(rows, output_format)
    if not rows:
        warn("there is no army unit or Overlord to show")
    if any(not one.user_ids and player in (None, one.player_id) for one in replay.players):
        warn("a replay has none of the computer's orders, so its units move only to fight")


def _show_rows(rows: "list[PositionRow]", output_format: str) -> None:
    from sc2harness.reports.data import record_lines
    from sc2harness.reports.terminal import listing
    from sc2harness.validation.positions import PositionRow

    if output_format == "text":
        headers = ("time", "loop", "player", "unit", "type", "x", "y", "fighting")
        lines = (
            (format_time(row.loop), *astuple(row)[:4], f"{row.x:.1f}", f"{row.y:.1f}", "yes" * row.fighting)
            for row in rows
        )
        emit(listing(headers, lines, ("time", "loop", "unit", "x", "y")))
    else:
        emit(record_lines(PositionRow, rows, output_format))


def _show_result(result: "PositionsResult", output_format: str) -> None:
    from sc2harness.flat import to_rows
    from sc2harness.reports.data import csv_lines, json_lines
    from sc2harness.reports.movement import movement_text

    if output_format == "text":
        left_out = "Not checked: who fought, which the rows do not say. " * bool(result.not_checked)
        failures = "".join(f"  {failure}\n" for failure in result.failures)
        emit(f"{movement_text(result.movement)}{failures}{left_out}Verdict: {result.status}.\n")
    elif output_format == "csv":
        (row,) = to_rows(result)
        emit(csv_lines(list(row), [list(row.values())]))
    else:
        emit(json_lines([result]))
