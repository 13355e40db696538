"""`sc2harness commands`: one row per command given, repeats included."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import typer

from sc2harness.cli.common import FAILED, emit, one_game, warn
from sc2harness.cli.options import OnePath, Player, RowsFormat, Tables
from sc2harness.clock import format_time
from sc2harness.errors import ConfigError, HarnessError, TableError
from sc2harness.model import STANDARD_MODES, Target, TargetData, TargetPoint

if TYPE_CHECKING:
    from sc2harness.game import Game
    from sc2harness.orders import Order

_FIELDS = (
    *("loop", "player_id", "user_id", "link", "index", "name", "product"),
    *("repeat", "queued", "target", "selection"),
)


def command(
    path: OnePath, player: Player = None, tables: Tables = None, output_format: RowsFormat = "text"
) -> None:
    """Show every order with its name, selection and target."""
    from sc2harness.game import Game
    from sc2harness.production import effects
    from sc2harness.tables import load_tables

    load_tables(tables)
    replay = one_game(path).load()
    commanding = sorted(set(replay.player_ids.values()))
    if player is not None and player not in commanding:
        raise ConfigError(f"{replay.file} has no player {player} with a user; it has {commanding}")
    game = Game(replay, tables)
    if not any(player in (None, order.player_id) for order in game.unnamed_orders):
        raise HarnessError(f"{replay.file}: no orders were extracted")
    try:
        orders, problem, status = game.orders, game.choice.note or "", 0
        worked = effects(game)
    except TableError as error:
        orders, worked = game.unnamed_orders, [None] * len(game.unnamed_orders)
        problem, status = (
            f"{error}. The orders are left unnamed",
            FAILED if replay.mode in STANDARD_MODES else 0,
        )
    shown = [
        (order, effect)
        for order, effect in zip(orders, worked, strict=True)
        if player in (None, order.player_id)
    ]
    emit(_text(shown) if output_format == "text" else _data(game, shown, output_format))
    if problem:
        warn(problem)
    raise typer.Exit(status)


def _target_text(target: Target | None) -> str | None:
    if target is None:
        return None
    if isinstance(target, TargetData):
        return f"data {target.value}"
    place = f"{target.x:.1f} {target.y:.1f}"
    return f"point {place}" if isinstance(target, TargetPoint) else f"unit {target.unit_tag} at {place}"


def _text(orders: list[tuple["Order", bool | None]]) -> Iterator[str]:
    from sc2harness.reports.terminal import listing

    rows = (
        (
            format_time(order.loop),
            order.loop,
            order.player_id,
            None if order.link is None else f"{order.link}/{order.index}",
            (order.name or "unknown")
            + " repeat" * order.repeat
            + " queued" * order.queued
            + " (no effect)" * (effect is False),
            _target_text(order.target),
            " ".join(map(str, order.selection[:4]))
            + f" and {len(order.selection) - 4} more" * (len(order.selection) > 4),
        )
        for order, effect in orders
    )
    return listing(("time", "loop", "player", "link", "order", "target", "selection"), rows, ("time", "loop"))


def _record(game: "Game", order: "Order", effect: bool | None) -> dict[str, Any]:
    # The order found the units as they were before its loop: a larva, and not yet an egg.
    units = game.selections.units(order.selection, order.loop - 1)
    added = {"effect": effect, "selection_types": [unit.unit_type for unit in units]}
    return {name: getattr(order, name) for name in _FIELDS} | added


def _cells(record: dict[str, Any]) -> list[object]:
    types = [name or "unknown" for name in record["selection_types"]]
    return list((record | {"target": _target_text(record["target"]), "selection_types": types}).values())


def _data(game: "Game", orders: list[tuple["Order", bool | None]], output_format: str) -> Iterator[str]:
    from sc2harness.reports.data import csv_lines, json_lines

    records = (_record(game, *pair) for pair in orders)
    if output_format == "csv":
        return csv_lines((*_FIELDS, "effect", "selection_types"), map(_cells, records))
    return json_lines(row | {"target": row["target"] and asdict(row["target"])} for row in records)
