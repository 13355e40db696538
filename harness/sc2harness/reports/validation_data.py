"""A validation run as JSON and as CSV."""

from collections.abc import Iterator
from typing import Any

import msgspec

from sc2harness.dataset.verdict import Judged, Run
from sc2harness.reports.data import csv_lines, json_text
from sc2harness.validation.config import MEASURES
from sc2harness.validation.results import PlayerResult
from sc2harness.validation.tolerances import measured

FORMAT = 1

_GAME_COLUMNS = ("file", "status", "reason", "base_build", "matchup", "loops", "table", "table_fit")
_RUN_COLUMNS = ("table_note", "duplicate_of", "baseline")
_EARLY, _LATE = MEASURES[:8], MEASURES[8:12]
"""New columns go at the end, so that none moves."""
_DIVERGENCE = ("loop", "unit_type", "true", "emulated")
_PLAYER_COLUMNS = (
    *("player_id", "user_ids", "race", "selection_checks", "selection_violations"),
    *(*_EARLY, *(f"divergence_{name}" for name in _DIVERGENCE), "failures"),
    *(*_LATE, *(f"lasting_{name}" for name in _DIVERGENCE), "not_checked"),
    *MEASURES[12:],
)


def _one_spelling(value: Any) -> Any:
    """A stored 2 comes back as 2.0, and a resumed run must give the same bytes as a fresh one."""
    if isinstance(value, dict):
        return {key: _one_spelling(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_one_spelling(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _game(game: Judged) -> dict[str, Any]:
    document: dict[str, Any] = _one_spelling(msgspec.to_builtins(game.row.result))
    for player in document["players"]:
        del player["movement_tally"]
        for only_on_request in ("ticks", "samples"):
            if player[only_on_request] is None:
                del player[only_on_request]
    row = game.row
    return document | {"sha256": row.sha256, "duplicate_of": row.duplicate_of, "baseline": game.comparison}


def json_report(run: Run) -> Iterator[str]:
    """One document, written a game to a line so that it is never in memory as a whole."""
    yield f'{{"format": {FORMAT}, "games": ['
    for number, game in enumerate(run):
        yield (",\n" if number else "\n") + json_text(_game(game), indent=None).rstrip()
    rest = {
        "verdict": run.verdict,
        "summary": run.summary,
        "tolerances": run.tolerances,
        "baseline": run.baseline,
    }
    yield "\n]," + json_text(rest).removeprefix("{")


def _player_cells(player: PlayerResult) -> tuple[object, ...]:
    return (
        player.player_id,
        player.user_ids,
        player.race,
        player.selection.checks,
        player.selection.violations,
        *(measured(player, measure) for measure in _EARLY),
        *(getattr(player.first_divergence, name, None) for name in _DIVERGENCE),
        "; ".join(player.failures),
        *(measured(player, measure) for measure in _LATE),
        *(getattr(player.lasting_divergence, name, None) for name in _DIVERGENCE),
        player.not_checked,
        *(measured(player, measure) for measure in MEASURES[12:]),
    )


def _csv_rows(game: Judged) -> Iterator[tuple[object, ...]]:
    result = game.row.result
    cells = (
        *(result.file, result.status, result.reason, result.base_build, result.matchup, result.loops),
        *((result.table.name, result.table.fit, result.table.note) if result.table else [None] * 3),
        game.row.duplicate_of,
        game.comparison and game.comparison.verdict,
    )
    for player_cells in [*map(_player_cells, result.players)] or [(None,) * len(_PLAYER_COLUMNS)]:
        yield *cells, *player_cells


def csv_report(run: Run) -> Iterator[str]:
    """A row for each player, and one for a game without any."""
    headers = (*_GAME_COLUMNS, *_RUN_COLUMNS, *_PLAYER_COLUMNS)
    return csv_lines(headers, (row for game in run for row in _csv_rows(game)))
