"""JSON, JSON lines and CSV. Values may be dataclasses, mappings, sequences or plain values."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, fields
from datetime import datetime
from typing import Any

import msgspec

from sc2harness.reports.terminal import safe

_FORMULA_STARTS = ("=", "+", "-", "@")


def json_text(value: object, indent: int | None = 2) -> str:
    """One document and a line end. It is ASCII, so it suits any console and any reader's encoding."""
    return json.dumps(msgspec.to_builtins(value), indent=indent, allow_nan=False) + "\n"


def json_lines(values: Iterable[object]) -> Iterator[str]:
    return (json_text(value, indent=None) for value in values)


def _csv_cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, datetime):
        return msgspec.to_builtins(value)
    text = safe(" ".join(map(str, value)) if isinstance(value, list | tuple) else str(value))
    # Spreadsheets skip leading spaces, and some accept the full-width signs.
    is_formula = unicodedata.normalize("NFKC", text).lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if is_formula else text


def csv_lines(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The header and each row. None is empty, and the items of a list are joined by spaces.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    yield _csv_line(headers)
    yield from map(_csv_line, rows)


def record_lines(kind: type[Any], records: Iterable[Any], output_format: str) -> Iterator[str]:
    """Dataclasses of one kind, as CSV or else as JSON lines."""
    if output_format == "csv":
        return csv_lines([field.name for field in fields(kind)], map(astuple, records))
    return json_lines(records)


def _csv_line(row: Sequence[object]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_csv_cell, row))
    return line.getvalue()
