"""Reads the rows that another program wrote: JSON Lines, or CSV as spreadsheets save it.

    for row, values in read_rows(path, {"loop": whole, "x": number, "fighting": flag}, optional={"fighting"}):

A column's reader takes the cell as text and raises ValueError with what is wrong. Rows are numbered as a
spreadsheet or an editor shows them. Other columns are ignored.
"""

import csv
import io
import json
import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from sc2harness.errors import ConfigError

Columns: TypeAlias = Mapping[str, Callable[[str], Any]]
_Cells: TypeAlias = Iterator[tuple[int, dict[str, str]]]

MOST_BYTES = 256 << 20
_HEADER_WITHIN = 20
"""A title and notes may stand above the header, in fewer rows than this."""
_QUOTED_LENGTH = 40

# `1.000` is left out: in half of the world it is a thousand.
_WHOLE = re.compile(r"([0-9]{1,18})(?:[.,]00?)?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+")
_FLAGS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


def whole(cell: str) -> int:
    if match := _WHOLE.fullmatch(cell):
        return int(match[1])
    raise ValueError("is not a whole number from 0 up, in plain digits")


def wholes(cell: str) -> tuple[int, ...]:
    """Items joined by spaces, commas or semicolons, with or without brackets. There may be none."""
    if _THOUSANDS.fullmatch(cell):
        raise ValueError("may be one number or several; leave out thousands separators")
    try:
        return tuple(map(whole, re.sub("[,;|']", " ", cell.strip("[]()")).split()))
    except ValueError:
        raise ValueError("is not a list of whole numbers in plain digits") from None


def number(cell: str) -> float:
    """With a decimal point or a decimal comma, so it is for values that stay below a thousand."""
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError("is not a number")
    return value


def flag(cell: str) -> bool:
    if cell.lower() not in _FLAGS:
        raise ValueError("is not true or false")
    return _FLAGS[cell.lower()]


def bad_value(path: Path, row: int, column: str, cause: str) -> ConfigError:
    return ConfigError(f"{path}, row {row}, column {column}: {cause}")


def read_rows(
    path: Path, columns: Columns, optional: Collection[str] = ()
) -> list[tuple[int, dict[str, Any]]]:
    """Each row's number and values. An `optional` column that is absent or empty gives None.

    Raises ConfigError for a file that has no rows, lacks a column, or holds a bad value.
    """
    text = _read_text(path)
    required = [name for name in columns if name not in optional]
    is_json = re.match(r"\s*[{\[]", text)
    rows = []
    for row, cells in (
        _json_cells(path, text, columns) if is_json else _csv_cells(path, text, columns, required)
    ):
        values = dict.fromkeys(columns)
        for name, read in columns.items():
            cell = cells.get(name)
            if not cell and name in optional:
                continue
            if cell is None:
                raise bad_value(path, row, name, "it is missing")
            try:
                values[name] = read(cell)
            except ValueError as error:
                shown = cell if len(cell) <= _QUOTED_LENGTH else f"{cell[:_QUOTED_LENGTH]}..."
                raise bad_value(path, row, name, f"{shown!r} {error}") from None
        rows.append((row, values))
    if not rows:
        raise ConfigError(f"{path} has no rows below its header")
    return rows


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise ConfigError(f"{path} cannot be read: {error.strerror}") from error
    if len(data) > MOST_BYTES:
        raise ConfigError(f"{path} is larger than the limit of {MOST_BYTES >> 20} MB")
    # The columns that we read are ASCII, so a name in another code page beside them does no harm.
    text = data.decode("utf-8-sig", errors="replace")
    if "\0" in text:
        raise ConfigError(f"{path} is not UTF-8 text; save it as CSV or JSON Lines in UTF-8")
    if not text.strip():
        raise ConfigError(f"{path} is empty")
    return text


def _json_cells(path: Path, text: str, columns: Columns) -> _Cells:
    for row, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise ConfigError(f"{path}, row {row}: JSON Lines needs one whole JSON object on each line")
        present = ((name, record[name]) for name in columns if name in record)
        yield row, {name: "" if value is None else str(value).strip() for name, value in present}


def _records(path: Path, text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    row = 0
    lines = io.StringIO(text, newline="")
    try:
        for row, cells in enumerate(
            csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict), 1
        ):
            yield row, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise ConfigError(f"{path}, row {row + 1}: not valid CSV ({error}); check its quotes") from None


def _header(path: Path, text: str, required: list[str]) -> tuple[str, int, list[str]]:
    """The delimiter, row and column names of the first row that has most of the `required` columns."""
    candidates = (
        (delimiter, row, [re.sub(r"[\s-]+", "_", cell.lower()) for cell in cells])
        for delimiter in ",;\t|"
        for row, cells in islice(_records(path, text, delimiter, strict=False), _HEADER_WITHIN)
    )
    delimiter, row, names = max(candidates, key=lambda found: len(set(required) & set(found[2])))
    if missing := [name for name in required if name not in names]:
        raise ConfigError(
            f"{path} has no column {', '.join(missing)}; its header needs {', '.join(required)}"
        )
    return delimiter, row, names


def _csv_cells(path: Path, text: str, columns: Columns, required: list[str]) -> _Cells:
    delimiter, header_row, names = _header(path, text, required)
    for name in columns:
        if names.count(name) > 1:
            raise bad_value(path, header_row, name, "the header has it twice")
    for row, cells in islice(_records(path, text, delimiter, strict=True), header_row, None):
        if any(cells[len(names) :]):
            raise ConfigError(
                f"{path}, row {row}: more cells than the header has; quote a cell that holds {delimiter!r}"
            )
        if any(cells):
            # Some spreadsheets leave out the empty cells at the end of a row.
            yield row, dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
