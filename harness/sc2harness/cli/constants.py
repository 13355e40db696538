"""`sc2harness constants`: a game's prices, times and rules, and where each comes from."""

from typing import Annotated, Literal

import typer

from sc2harness.cli.common import emit, one_game
from sc2harness.cli.options import OnePath, Tables


def command(
    path: OnePath,
    tables: Tables = None,
    output_format: Annotated[
        Literal["text", "json"], typer.Option("--format", help="Output format.")
    ] = "text",
) -> None:
    """Show a game's prices, times and rules, and where each comes from."""
    from sc2harness.game import read_balance
    from sc2harness.reports.discovery import balance_json, balance_text

    balance = read_balance(one_game(path).load(), tables)
    emit(balance_json(balance) if output_format == "json" else balance_text(balance))
