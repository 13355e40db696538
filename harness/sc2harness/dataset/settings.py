"""Validation options from what a user wrote, checked before any game is read."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from sc2harness.emulator.external import CommandEmulator, PythonEmulator
from sc2harness.errors import ConfigError, TableError
from sc2harness.tables import load_tables
from sc2harness.validation import Options
from sc2harness.validation.config import layered, parse_race, parse_until
from sc2harness.validation.tolerances import Tolerance, is_of_movement


def checked_options(
    *tolerance_layers: Iterable[Tolerance],
    until: str | None = None,
    ticks: bool = False,
    tables: Path | None = None,
    emulator: PythonEmulator | CommandEmulator | None = None,
    players: Iterable[str] = (),
    movement: bool = False,
    without_tracker: bool = False,
) -> Options:
    """Raises ConfigError for what would otherwise fail every game alike."""
    if movement and without_tracker:
        raise ConfigError(
            "movement starts from the tracker's places of birth, so it cannot be checked without"
        )
    if tables is not None:
        try:
            load_tables(tables)
        except TableError as error:
            raise ConfigError(str(error)) from error
    options = Options(
        until=None if until is None else parse_until(until),
        ticks=ticks,
        tolerances=tuple(t for t in layered(*tolerance_layers) if movement or not is_of_movement(t)),
        movement=movement,
        without_tracker=without_tracker,
        tables=tables and tables.absolute(),
        players=tuple(sorted(set(map(parse_race, players)))),
    )
    return replace(options, emulator=emulator) if emulator else options
