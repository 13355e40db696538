"""The rows of `positions`: our mover's, and anyone's scored against the tracker."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sc2harness.clock import format_time
from sc2harness.emulator.battlefield import SAMPLE_LOOPS, Position
from sc2harness.errors import ConfigError
from sc2harness.game import Game
from sc2harness.model import STANDARD_MODES, Player, Replay
from sc2harness.reading.rows import bad_value, flag, number, read_rows, whole
from sc2harness.validation import briefing
from sc2harness.validation.movement import (
    MovementCheck,
    Positions,
    emulate,
    has_row,
    read_samples,
    sample_loops,
)
from sc2harness.validation.movement_scores import MISSING_CELLS, MovementScores
from sc2harness.validation.results import Scores
from sc2harness.validation.tolerances import MOVEMENT_TOLERANCES, breaches

_COLUMNS = {"loop": whole, "unit_tag": whole, "x": number, "y": number, "fighting": flag}


@dataclass(frozen=True, slots=True)
class PositionRow:
    loop: int
    player_id: int
    unit_tag: int
    unit_type: str
    x: float
    y: float
    fighting: bool
    """Whether it dealt or took damage since the previous 240th loop."""


@dataclass(frozen=True, slots=True)
class PositionsResult:
    status: Literal["passed", "failed"]
    failures: tuple[str, ...]
    not_checked: tuple[str, ...]
    movement: MovementScores


def _players(game: Game, player_id: int | None) -> list[Player]:
    """The one asked for, or else all. Raises ConfigError for a game in which nothing can be moved."""
    replay = game.replay
    if not game.truth or not briefing.resources(game.truth):
        raise ConfigError(f"{replay.file} has no tracker events from the start of the game, so no births")
    if replay.mode not in STANDARD_MODES:
        raise ConfigError(f"{replay.file} is of the mode {replay.mode}, which has units of its own")
    known = {player.player_id: player for player in replay.players if player.race}
    if not known or (player_id is not None and player_id not in known):
        raise ConfigError(
            f"{replay.file} has no player {player_id or 'of a known race'}; it has {list(known)}"
        )
    return [player for player in known.values() if player_id in (None, player.player_id)]


def read_positions(
    replay: Replay,
    *,
    player_id: int | None = None,
    at: int | None = None,
    anchored: bool = False,
    tables: Path | None = None,
) -> list[PositionRow]:
    """Where our mover has each army unit and Overlord at every 240th loop, or only at the loop `at`.

    With `anchored`, a unit is put back on its true place after each row for which the tracker has one.
    """
    from sc2harness.movement.mover import Mover

    game = Game(replay, tables)
    players = _players(game, player_id)
    if at is not None and not 0 <= at <= replay.loops:
        raise ConfigError(f"{replay.file} ends at {format_time(replay.loops)}")
    loops = sample_loops(replay.loops) if at is None else [*sample_loops(at - 1), at]
    assert game.truth and game.choice
    positions = emulate(game, players[0], Mover, loops, read_samples(game) if anchored else ())
    wanted = {player.player_id for player in players}
    rows = [
        PositionRow(loop, owner, tag, unit.type_at(loop), round(row.x, 2), round(row.y, 2), row.fighting)
        for loop, units in positions.items()
        if at in (None, loop)
        for tag, row in units.items()
        if (unit := game.truth.unit(tag, loop)) and has_row(unit, loop)
        if (owner := unit.owner_at(loop)) in wanted
    ]
    return sorted(rows, key=lambda row: (row.loop, row.player_id, row.unit_tag))


def _read_theirs(path: Path, replay: Replay) -> tuple[Positions, bool]:
    """Their positions, and whether they say who fought."""
    positions: dict[int, dict[int, Position]] = defaultdict(dict)
    says_who_fought = False
    for row, values in read_rows(path, _COLUMNS, optional={"fighting"}):
        loop, unit_tag, x, y, fighting = values.values()
        if loop > replay.loops + SAMPLE_LOOPS:
            raise bad_value(path, row, "loop", f"{loop} is after this game's last loop, {replay.loops}")
        if unit_tag in positions[loop]:
            raise bad_value(path, row, "unit_tag", f"{unit_tag} already has a row at loop {loop}")
        for column in ("x", "y"):
            if abs(values[column]) > 4 * MISSING_CELLS:
                raise bad_value(path, row, column, f"{values[column]:g} is far off the map; give map cells")
        positions[loop][unit_tag] = Position(unit_tag, x, y, bool(fighting))
        says_who_fought |= fighting is not None
    return positions, says_who_fought


def compare_positions(
    replay: Replay, path: str | Path, *, player_id: int | None = None, tables: Path | None = None
) -> PositionsResult:
    """Scores a file's rows for one player, or else for all but the computer, by the default tolerances.

    Raises ConfigError for a file that cannot be used, and for a game without samples.
    """
    game = Game(replay, tables)
    scored = [one.player_id for one in _players(game, player_id) if one.user_ids or player_id is not None]
    positions, says_who_fought = _read_theirs(Path(path), replay)
    scores = MovementCheck(game).tally(positions, scored, replay.loops).scores()
    if scores is None:
        raise ConfigError(f"nothing was checked: {replay.file} has no sample of these players' armies")
    measures = Scores(position_error=scores.median, fights_matched=scores.f1 if says_who_fought else None)
    failures = (*scores.lacking(), *breaches(list(MOVEMENT_TOLERANCES), {None: measures}, replay.loops))
    return PositionsResult(
        "failed" if failures else "passed", failures, () if says_who_fought else ("fighting",), scores
    )
