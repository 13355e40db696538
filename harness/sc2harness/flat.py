"""Any result as flat rows, for a data frame."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from sc2harness.selections.history import SelectionHistory, SelectionState

Row = dict[str, Any]

_ROW_LISTS = ("players", "rules", "differences", "units")
"""A record with one of these lists gives a row for each of its items."""
_PROPERTIES = ("name", "product", "seconds")


def to_rows(result: object) -> list[Row]:
    """Rows whose every value is a number, a text, a time or None: `pandas.DataFrame(to_rows(result))`.

    A game gives a row for each player. A nested field is named by its path, as in `unit_error_mean`, and a
    list of plain values is joined by spaces. Lists of records inside a row, such as `ticks`, are left out;
    they can be given to this function themselves.
    """
    rows = list(_rows(result))
    # A record that is None has one column, where the others have a column for each of its fields.
    columns = dict.fromkeys(name for row in rows for name in row)
    nested = {name[:at] for name in columns for at, letter in enumerate(name) if letter == "_"}
    kept = [name for name in columns if name not in nested or any(row.get(name) is not None for row in rows)]
    return [{name: row.get(name) for name in kept} for row in rows]


def _record(value: object) -> dict[Any, Any] | None:
    if is_dataclass(value):
        return {
            field.name: getattr(value, field.name)
            for field in fields(value)
            if not field.metadata.get("internal")
        }
    return dict(value) if isinstance(value, Mapping) else None


def _rows(result: Any) -> Iterator[Row]:
    record = _record(result)
    if record is None:
        items = result.changes() if isinstance(result, SelectionHistory) else result
        if isinstance(items, str | bytes) or not isinstance(items, Iterable):
            raise TypeError(
                f"to_rows takes a result of sc2harness or a list of them, not {type(result).__name__}"
            )
        yield from (row for item in items for row in _rows(item))
    elif record and all(isinstance(key, int) for key in record):
        yield from ({"player_id": key} | row for key, value in record.items() for row in _rows(value))
    elif isinstance(result, SelectionState):
        for group, units in enumerate([*record.pop("groups"), record.pop("active")]):
            yield from (record | {"group": group} | row for row in _rows(units))
    else:
        record |= {name: getattr(result, name) for name in _PROPERTIES if hasattr(result, name)}
        name = next((name for name in _ROW_LISTS if isinstance(record.get(name), list | tuple)), None)
        items = record.pop(name) if name else ()
        own = dict(_cells(record))
        yield from [own | row for row in _rows(items)] or [own]


def _cells(record: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        name = f"{prefix}{key}"
        if (inner := _record(value)) is not None:
            yield from _cells(inner, f"{name}_")
        elif key == "groups":
            for use in filter(None, map(_record, value)):
                yield from _cells(use, f"{prefix}group_{use.pop('group')}_")
        elif not isinstance(value, list | tuple | set):
            yield name, value
        elif not any(is_dataclass(item) or isinstance(item, Mapping) for item in value):
            yield name, " ".join(map(str, value)) or None
