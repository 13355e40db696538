"""What each player made, and by which press."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sc2harness.errors import HarnessError
from sc2harness.game import Game
from sc2harness.model import Replay
from sc2harness.production.estimated import estimate
from sc2harness.production.hindsight import look_back
from sc2harness.production.hindsight.boosts import Boost
from sc2harness.production.rows import Cause, ProductionRow, first_loop

__all__ = [
    "Boost",
    "Cause",
    "ProductionRow",
    "Trace",
    "effects",
    "production_rows",
    "read_production",
    "trace",
]


@dataclass(frozen=True, slots=True)
class Trace:
    """Every row with its press, and every chrono boost that was applied, each in order of time."""

    causes: list[Cause]
    boosts: list[Boost]


def _in_order(causes: Iterable[Cause]) -> list[Cause]:
    return sorted(
        causes, key=lambda c: (first_loop(c.row), c.row.player_id, c.press.index if c.press else -1)
    )


def trace(game: Game) -> Trace:
    """Ties what the tracker shows to `game.orders`. Raises TableError where no table fits."""
    if game.truth is None:
        raise HarnessError(f"{game.replay.file} has no tracker events")
    causes, boosts = look_back(game.replay, game.truth, game.orders, game.constants)
    return Trace(_in_order(causes), sorted(boosts, key=lambda boost: boost.loop))


def effects(game: Game) -> list[bool | None]:
    """For each of `game.orders`, whether it made its product. None if it has none, or nothing can tell."""
    if not game.replay.tracker_events:
        return [None] * len(game.orders)
    worked = {cause.press.index for cause in trace(game).causes if cause.press}
    since = game.replay.tracker_events[0].loop
    return [
        index in worked or (False if order.product and order.loop >= since else None)
        for index, order in enumerate(game.orders)
    ]


def production_rows(game: Game) -> list[ProductionRow]:
    causes = trace(game).causes if game.replay.tracker_events else _in_order(estimate(game.survey))
    return [cause.row for cause in causes]


def read_production(
    replay: Replay, tables: Path | None = None, *, without_tracker: bool = False
) -> list[ProductionRow]:
    """A row for each unit, building, morph and upgrade that a player began, in order of their starts.

    `tables` is a folder of one's own tables. Raises TableError where no table fits.
    The rows are estimated where the game has no tracker events, or with `without_tracker`.
    """
    game = Game(replay, tables)
    return production_rows(game.without_tracker if without_tracker else game)
