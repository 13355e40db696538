"""Tables as readable, versioned JSON files: one row per ability and per constant."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import astuple, fields
from pathlib import Path
from typing import Annotated, Any

import msgspec

from sc2harness._system.files import write_whole
from sc2harness.errors import TableError
from sc2harness.tables.model import Ability, Measurement, Table

FORMAT = 1
MAX_BYTES = 4 * 2**20


class _Version(msgspec.Struct):
    format: int


class _Rows(msgspec.Struct, forbid_unknown_fields=True):
    columns: list[str]
    rows: list[list[Any]]

    def records(self, kind: type[Ability | Measurement]) -> list[dict[str, Any]]:
        known = [column.name for column in fields(kind)]
        if sorted(self.columns) != sorted(known):
            raise ValueError(f"its columns are {self.columns}, and should be {known}")
        for row in self.rows:
            if len(row) != len(known):
                raise ValueError(f"the row {row} has {len(row)} values for {len(known)} columns")
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


class _File(_Version, forbid_unknown_fields=True):
    base_builds: Annotated[tuple[int, ...], msgspec.Meta(min_length=1)]
    games: int
    abilities: _Rows
    constants: _Rows
    unit_links: dict[int, str]


def _check(abilities: list[Ability], measurements: tuple[Measurement, ...]) -> None:
    seen = set()
    for ability in abilities:
        if ability.pair in seen:
            raise ValueError(f"{ability.link}/{ability.index} is listed twice")
        if (ability.kind == "other") != (ability.product is None) or (ability.product and not ability.name):
            raise ValueError(f"{ability.link}/{ability.index} needs a name, a kind and a product together")
        seen.add(ability.pair)
    for found in measurements:
        if len(found.values) != (2 if found.quantity == "price" else 1) or not found.base_builds:
            raise ValueError(f"the {found.quantity} of {found.subject} lacks a value or a build")
        if min(found.values) < (1 if found.quantity == "loops" else 0):
            raise ValueError(f"the {found.quantity} of {found.subject} is too small")


def read_table(path: Path) -> Table:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES >> 20} MB")
        text = path.read_text(encoding="utf-8-sig")
        version = msgspec.json.decode(text, type=_Version).format
        if version != FORMAT:
            raise ValueError(f"it has format {version}, and this release reads format {FORMAT}")
        stored = msgspec.json.decode(text, type=_File)
        abilities = msgspec.convert(stored.abilities.records(Ability), list[Ability])
        measurements = msgspec.convert(stored.constants.records(Measurement), tuple[Measurement, ...])
        _check(abilities, measurements)
    except UnicodeDecodeError as error:
        raise TableError(f"{path} is not an ability table: it is not saved as UTF-8") from error
    except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise TableError(f"{path} is not an ability table: {error}") from error
    by_pair = {ability.pair: ability for ability in abilities}
    return Table(path.stem, stored.base_builds, by_pair, stored.unit_links, measurements, stored.games)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _rows(kind: type[Ability | Measurement], records: Iterable[Ability | Measurement]) -> str:
    rows = ",\n".join(_json(astuple(record)) for record in records)
    return f'{{"columns": {_json([column.name for column in fields(kind)])}, "rows": [\n{rows}\n]}}'


def table_text(table: Table) -> str:
    unit_links = ",\n".join(f'"{link}":{_json(name)}' for link, name in sorted(table.unit_links.items()))
    return (
        f'{{"format": {FORMAT},\n"base_builds": {_json(table.base_builds)},\n"games": {table.games},\n'
        f'"abilities": {_rows(Ability, (table.abilities[pair] for pair in sorted(table.abilities)))},\n'
        f'"constants": {_rows(Measurement, table.measurements)},\n'
        f'"unit_links": {{\n{unit_links}\n}}}}\n'
    )


def write_table(table: Table, folder: Path) -> Path:
    """Save the table as `<name>.json`. An earlier file of that name is replaced only by a whole one."""
    path = folder / f"{table.name}.json"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(path, table_text(table))
    except OSError as error:
        raise TableError(f"cannot write {path}: {error.strerror}") from error
    return path


def write_tables(tables: list[Table], folder: Path, replace_covered: bool = False) -> list[Path]:
    """With `replace_covered`, also removes the folder's other tables whose builds these all cover."""
    written = [write_table(table, folder) for table in tables]
    covered = {build for table in tables for build in table.base_builds}
    others = [path for path in folder.glob("*.json") if path not in written] if replace_covered else []
    for path in others:
        with suppress(TableError):  # Not ours to remove.
            if covered.issuperset(read_table(path).base_builds):
                path.unlink()
    return written
