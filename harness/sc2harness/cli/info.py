"""`sc2harness info`: one row per game, with its build, schemas, streams, mode and players."""

from collections.abc import Iterator

import typer

from sc2harness.cli.common import FAILED, emit, games, run_games
from sc2harness.cli.options import DEFAULT_TIME_LIMIT, GamesFormat, Jobs, Paths, Scheduler, TimeLimit
from sc2harness.clock import format_time
from sc2harness.model import Player
from sc2harness.reading.info import GameInfo, game_info

_FORMAT = 1
_COLUMNS = (
    *("file", "status", "reason", "base_build", "version", "file_format"),
    *("loops", "map_name", "mode", "resumed_at", "streams"),
)
_SCHEMAS = {
    "game_schema": "replay.game.events",
    "tracker_schema": "replay.tracker.events",
    "lobby_schema": "replay.initData",
}


def command(
    paths: Paths,
    output_format: GamesFormat = "text",
    jobs: Jobs = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    scheduler: Scheduler = None,
) -> None:
    """Show each game's build, schemas, streams, mode, players and their users."""
    from sc2harness.reports.data import json_text

    records = [
        result if isinstance(result, GameInfo) else GameInfo(source.name, "unreadable", result.reason)
        for source, result in run_games(game_info, games(paths), jobs, time_limit, scheduler)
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
        ]
        for game in records
    )
    return csv_lines([*_COLUMNS, *_SCHEMAS, "players"], rows)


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
            None if game.loops is None else format_time(game.loops),
            " - ".join(filter(None, [_players(game), game.reason])),
        ]
        for game in records
    ]
    return listing(
        ["game", "status", "build", "schema", "streams", "mode", "length", "players"], rows, ["length"]
    )
