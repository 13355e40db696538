"""The arguments and options that several commands share, as annotations for their parameters."""

from pathlib import Path
from typing import Annotated, Literal

import typer

DEFAULT_TIME_LIMIT = 300.0

Paths = Annotated[
    list[Path],
    typer.Argument(
        metavar="PATH", help="Replays, SC2EGSet JSON files, zips, or folders of these.", show_default=False
    ),
]
OnePath = Annotated[
    Path,
    typer.Argument(metavar="PATH", help="One game: a replay, or an SC2EGSet JSON file.", show_default=False),
]
Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs",
        "-j",
        min=0,
        metavar="N",
        help="Worker processes; one per core by default. 0 runs in this process, with no time limit.",
    ),
]
TimeLimit = Annotated[
    float, typer.Option("--time-limit", min=0, metavar="SECONDS", help="For each game; 0 for none.")
]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
]
Tables = Annotated[
    Path | None,
    typer.Option(
        "--tables",
        metavar="DIR",
        exists=True,
        file_okay=False,
        help="Your own ability tables, as written by `discover --write`.",
    ),
]
Player = Annotated[int | None, typer.Option("--player", metavar="N", help="Only the player with this id.")]
Movement = Annotated[bool, typer.Option("--movement", help="Check positions and who fought too.")]
Players = Annotated[
    list[str] | None,
    typer.Option("--players", metavar="RACE", help="Only the players of this race; may be repeated."),
]
Until = Annotated[str | None, typer.Option(metavar="M:SS", help="Check each game only up to this time.")]
Emulator = Annotated[str | None, typer.Option(metavar="MODULE:FACTORY", help="Check this Python emulator.")]
EmulatorCmd = Annotated[
    str | None, typer.Option(metavar="COMMAND", help="Check this program, over JSON lines.")
]
EmulatorTimeout = Annotated[float, typer.Option(metavar="SECONDS", help="For each reply of that program.")]

GamesFormat = Annotated[Literal["text", "json", "csv"], typer.Option("--format", help="Output format.")]
RowsFormat = Annotated[Literal["text", "jsonl", "csv"], typer.Option("--format", help="Output format.")]
