"""`sc2harness multitask`: hotkey and attention measures, one row per player and game."""

from collections.abc import Iterator
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Any

import typer

from sc2harness.cli.common import FAILED, NOTHING_CHECKED, emit, games, run_games, warn
from sc2harness.cli.groups import filter_options, option_groups
from sc2harness.cli.options import DEFAULT_TIME_LIMIT, GamesFormat, Jobs, Paths, Scheduler, TimeLimit
from sc2harness.model import ACTIVE_SELECTION
from sc2harness.reading import Source

if TYPE_CHECKING:
    from sc2harness.dataset.filters import Filters

_FORMAT = 1
_DECIMALS = 4
_GAME = ("file", "status", "reason", "base_build")
_PLAYER = (
    "player_id",
    "user_ids",
    "race",
    "result",
    "selection_checks",
    "selection_violations",
    "stated_apm",
)
_SHARES = ("time_share", "command_share")
_WHERE = ("map_name", "played_at")
_WHO = ("name", "toon", "mmr", "team")
_LAST = (*_WHERE, *_WHO, "apm_without_held_keys", "recalls_per_minute_without_held_keys")
"""The CSV's later columns, so that the earlier ones keep their places."""
_TEXT_COLUMNS = {
    "APM": ("apm", ".0f"),
    "PACs/min": ("pacs_per_minute", ".1f"),
    "latency ms": ("pac_latency_ms", ".0f"),
    "recalls/min": ("recalls_per_minute", ".1f"),
    "switches/min": ("switches_per_minute", ".1f"),
    "production gap s": ("longest_production_gap_seconds", ".0f"),
    "no hotkey": ("army_unhotkeyed_share", ".0%"),
    "violations": ("selection_violations", "d"),
}
_ESTIMATED = "tracker events are missing, so the types of units are estimated"

_Record = dict[str, Any]


@option_groups(filters=filter_options)
def command(
    paths: Paths,
    filters: "Filters",
    output_format: GamesFormat = "text",
    jobs: Jobs = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    scheduler: Scheduler = None,
) -> None:
    """Measure hotkey use and attention, one row per player and game."""
    from sc2harness.dataset import Failure
    from sc2harness.reports.data import json_text

    records = []
    for source, result in run_games(_measure, games(paths), jobs, time_limit, scheduler, filters):
        if isinstance(result, Failure):
            result = {
                "status": "unreadable",
                "reason": result.reason,
                **dict.fromkeys(("base_build", *_WHERE)),
                "players": [],
            }
        if not result["players"]:
            warn(f"{source.name}: {result['reason']}")
        records.append({"file": source.name, **result})
    if output_format == "json":
        emit(json_text({"format": _FORMAT, "games": records}))
    else:
        emit(_csv(records) if output_format == "csv" else _text(records))
    if output_format == "text" and any(game["reason"] == _ESTIMATED for game in records):
        warn("for games without tracker events, the types and deaths of units are estimated")
    doubtful = [game for game in records if any(player["selection_violations"] for player in game["players"])]
    for game in doubtful:
        warn(f"{game['file']}: the selections have violations, so the measures may be wrong")
    if doubtful or any(game["status"] == "unreadable" for game in records):
        raise typer.Exit(FAILED)
    if not any(game["players"] for game in records):
        raise typer.Exit(NOTHING_CHECKED)


def _measure(source: Source) -> _Record:
    from sc2harness.game import Game
    from sc2harness.multitask.measures import measure_game
    from sc2harness.multitask.roles import has_whole_tracker
    from sc2harness.validation.selections import verify_selections

    replay = source.load()
    game = Game(replay)
    measures, checked = measure_game(game), verify_selections(game)
    players = []
    for player in replay.players:
        if player.user_ids:
            result = checked[player.player_id]
            who = (player.player_id, player.user_ids, player.race, player.result)
            facts = dict(zip(_PLAYER, (*who, result.checks, result.violations, player.apm), strict=True))
            facts |= {name: getattr(player, name) for name in _WHO}
            players.append(_rounded(facts | asdict(measures[player.player_id])))
    status, reason = "ok", None
    if not players:
        status, reason = "skipped", "no player has a user, so there is nobody to measure"
    elif any(player["minutes"] and player["time_share"] is None for player in players):
        status, reason = "partial", "tracker events are missing, and so are the measures that need unit types"
    elif not has_whole_tracker(replay):
        status, reason = "partial", _ESTIMATED
    about = {name: getattr(replay, name) for name in ("base_build", *_WHERE)}
    return {"status": status, "reason": reason, **about, "players": players}


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    return round(value, _DECIMALS) if isinstance(value, float) else value


def _csv(records: list[_Record]) -> Iterator[str]:
    from sc2harness.flat import to_rows
    from sc2harness.multitask import ROLES, GroupUse, Multitasking
    from sc2harness.reports.data import csv_lines

    elsewhere = (*_SHARES, *_LAST, "recall_share", "groups")
    headers = [
        *_GAME,
        *_PLAYER,
        *(field.name for field in fields(Multitasking) if field.name not in elsewhere),
    ]
    headers += [f"{share}_{role}" for share in _SHARES for role in ROLES]
    headers += [f"group_{n}_{field.name}" for n in range(ACTIVE_SELECTION) for field in fields(GroupUse)[1:]]
    headers += [*_LAST, *(f"recall_share_{role}" for role in ROLES)]
    return csv_lines(headers, ([row.get(header) for header in headers] for row in to_rows(records)))


def _text(records: list[_Record]) -> Iterator[str]:
    from sc2harness.reports.terminal import listing

    rows = []
    for game in records:
        for player in game["players"] or [{}]:
            who = [player.get(name) for name in ("player_id", "race", "result")]
            values = [(player.get(name), style) for name, style in _TEXT_COLUMNS.values()]
            cells = [None if value is None else format(value, style) for value, style in values]
            rows.append([game["file"], game["base_build"], *who, *cells, player.get("name") or None])
    return listing(
        ["game", "build", "player", "race", "result", *_TEXT_COLUMNS, "name"], rows, right=_TEXT_COLUMNS
    )
