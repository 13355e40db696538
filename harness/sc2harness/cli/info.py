"""`sc2harness info`: one row per game, with who played it, when and where, and how it was read."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from sc2harness.cli.common import FAILED, emit, games, run_games
from sc2harness.cli.groups import filter_options, option_groups
from sc2harness.cli.options import DEFAULT_TIME_LIMIT, GamesFormat, Jobs, Paths, Scheduler, TimeLimit
from sc2harness.clock import format_seconds
from sc2harness.model import Player
from sc2harness.reading.info import GameInfo, game_info

if TYPE_CHECKING:
    from sc2harness.dataset.filters import Filters

_FORMAT = 1
_WORTH_A_WORKER = 500
"""Starting a worker takes as long as reading some hundreds of games without their events."""
_COLUMNS = (
    *("file", "status", "reason", "base_build", "version", "file_format"),
    *("loops", "map_name", "mode", "resumed_at", "streams"),
)
_WHEN_AND_WHERE = ("played_at", "region", "map_hash", "speed", "expansion", "seconds")
_PER_PLAYER = {"toons": "toon", "mmrs": "mmr", "teams": "team", "picked_races": "picked_race"}
_SCHEMAS = {
    "game_schema": "replay.game.events",
    "tracker_schema": "replay.tracker.events",
    "lobby_schema": "replay.initData",
}


@option_groups(filters=filter_options)
def command(
    paths: Paths,
    filters: "Filters",
    output_format: GamesFormat = "text",
    quick: Annotated[bool, typer.Option("--quick", help="Read no events: for cataloguing.")] = False,
    jobs: Jobs = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    scheduler: Scheduler = None,
) -> None:
    """Show who played each game, when and where, and how it was read."""
    from sc2harness.reports.data import json_text

    job, sources = partial(game_info, quick=quick), games(paths)
    if quick and not scheduler and (jobs == 1 or len(sources) < _WORTH_A_WORKER):
        jobs = 0
    records = [
        result if isinstance(result, GameInfo) else GameInfo(source.name, "unreadable", result.reason)
        for source, result in run_games(job, sources, jobs, time_limit, scheduler, filters, quick)
    ]
    if output_format == "json":
        emit(json_text({"format": _FORMAT, "games": records}))
    else:
        emit(_csv(records) if output_format == "csv" else _text(records))
    if any(game.status == "unreadable" for game in records):
        raise typer.Exit(FAILED)


def _player(player: Player) -> str:
    users = "computer" if player.is_computer else f"user {'+'.join(map(str, player.user_ids)) or '?'}"
    return " ".join(filter(None, [f"{player.player_id}:", player.name, f"({player.race or '?'}, {users})"]))


def _players(game: GameInfo) -> str | None:
    return "; ".join(map(_player, game.players)) or None


def _csv(records: list[GameInfo]) -> Iterator[str]:
    from sc2harness.reports.data import csv_lines

    rows = (
        [
            *(getattr(game, name) for name in _COLUMNS),
            *map(game.schemas.get, _SCHEMAS.values()),
            _players(game),
            *(getattr(game, name) for name in _WHEN_AND_WHERE),
            *([getattr(player, name) or "?" for player in game.players] for name in _PER_PLAYER.values()),
        ]
        for game in records
    )
    return csv_lines([*_COLUMNS, *_SCHEMAS, "players", *_WHEN_AND_WHERE, *_PER_PLAYER], rows)


def _text(records: list[GameInfo]) -> Iterator[str]:
    from sc2harness.reports.terminal import listing

    rows = [
        [
            game.file,
            game.status,
            game.base_build,
            game.schemas.get("replay.game.events"),
            "+".join(game.streams) or None,
            game.mode,
            game.played_at and game.played_at.date().isoformat(),
            game.map_name or None,
            None if game.seconds is None else format_seconds(game.seconds),
            " - ".join(filter(None, [_players(game), game.reason])),
        ]
        for game in records
    ]
    return listing(
        ["game", "status", "build", "schema", "streams", "mode", "date", "map", "length", "players"],
        rows,
        ["length"],
    )
