"""Per-build ability links, costs and times, as data."""

from functools import cache, lru_cache
from pathlib import Path

from sc2harness.errors import TableError
from sc2harness.tables.constants import Balance, balance_for, constants_for
from sc2harness.tables.files import read_table, write_tables
from sc2harness.tables.history import DATA
from sc2harness.tables.model import Ability, Constants, Table

__all__ = [
    "Ability",
    "Balance",
    "Constants",
    "Table",
    "balance_for",
    "constants_for",
    "is_shipped",
    "load_tables",
    "table_files",
    "write_tables",
]


def table_files(folder: Path | None = None) -> list[Path]:
    """The table files in a user's folder, or without one the shipped files."""
    folder = folder or DATA / "builds"
    if not folder.is_dir():
        raise TableError(f"{folder} is not a folder of ability tables")
    files = sorted(
        path for path in folder.iterdir() if path.suffix.lower() == ".json" and not path.name.startswith(".")
    )
    if not files:
        raise TableError(f"{folder} holds no ability table; `sc2harness discover --write` makes them")
    return files


@cache
def _shipped() -> tuple[Table, ...]:
    return tuple(read_table(path) for path in table_files())


@lru_cache(maxsize=8)
def _with_own(stamped_files: tuple[tuple[Path, int, int], ...]) -> tuple[Table, ...]:
    own = tuple(read_table(path) for path, _, _ in stamped_files)
    return own + _shipped()


def load_tables(folder: Path | None = None) -> tuple[Table, ...]:
    """The tables in use: those in `folder`, then the shipped ones."""
    if folder is None:
        return _shipped()
    return _with_own(
        tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in table_files(folder))
    )


def is_shipped(table: Table) -> bool:
    return table in _shipped()
