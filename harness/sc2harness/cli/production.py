"""`sc2harness production`: what each player made, and by which press."""

from typing import Annotated

import typer

from sc2harness.cli.common import emit, one_game, warn
from sc2harness.cli.options import OnePath, Player, RowsFormat, Tables
from sc2harness.clock import parse_time
from sc2harness.errors import ConfigError

Until = Annotated[
    str | None, typer.Option("--until", metavar="M:SS", help="Only what was begun by this time.")
]


def command(
    path: OnePath,
    player: Player = None,
    until: Until = None,
    without_tracker: Annotated[
        bool, typer.Option("--without-tracker", help="Estimate from game events alone.")
    ] = False,
    tables: Tables = None,
    output_format: RowsFormat = "text",
) -> None:
    """Show each player's build order: every unit, building, morph and upgrade, with its key press."""
    from sc2harness.game import Game
    from sc2harness.production import ProductionRow, production_rows
    from sc2harness.production.rows import first_loop
    from sc2harness.reports.build_order import build_orders
    from sc2harness.reports.data import record_lines
    from sc2harness.tables import load_tables

    last = None if until is None else parse_time(until)
    load_tables(tables)
    game = Game(one_game(path).load(), tables)
    game = game.without_tracker if without_tracker else game
    players = [one for one in game.replay.players if player in (None, one.player_id)]
    if player is not None and not players:
        known = [one.player_id for one in game.replay.players]
        raise ConfigError(f"{game.replay.file} has no player {player}; it has {known}")
    rows = [
        row
        for row in production_rows(game)
        if player in (None, row.player_id) and (last is None or first_loop(row) <= last)
    ]
    if output_format == "text":
        emit(build_orders(players, rows, estimated=not game.replay.tracker_events))
    else:
        emit(record_lines(ProductionRow, rows, output_format))
    if game.choice.note:
        warn(game.choice.note)
