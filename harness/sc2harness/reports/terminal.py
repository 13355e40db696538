"""Text for a terminal or a log. Whatever a replay or a file name holds stays plain text."""

import io
import shutil
import sys
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence

from rich.cells import cell_len

# Control and format characters, lone surrogates, line and paragraph separators.
_UNSAFE_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}
_NOT_IN_XML = "\ufffe\uffff"
_UNLIMITED_WIDTH = 1_000_000


def safe(text: str) -> str:
    """`text` on one line, with a visible escape for whatever could steer a terminal or break XML."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in _UNSAFE_CATEGORIES or char in _NOT_IN_XML else char
        for char in text
    )


def _cell(value: object) -> str:
    return "-" if value is None else safe(str(value))


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], right: Collection[str] = ()) -> str:
    """A table with one whole row per line, coloured on a terminal.

    None shows as `-`. A `rich.text.Text` cell keeps its style. `right` names the right-aligned columns.
    """
    if not sys.stdout.isatty():
        return "".join(listing(headers, rows, right))
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    drawn = Table(box=None, pad_edge=False, header_style="bold")
    for header in headers:
        drawn.add_column(Text(header), justify="right" if header in right else "left")
    for row in rows:
        drawn.add_row(*(Text(_cell(cell), cell.style if isinstance(cell, Text) else "") for cell in row))
    text = io.StringIO()
    Console(
        file=text,
        force_terminal=not Console().legacy_windows,
        force_jupyter=False,
        legacy_windows=False,
        width=_UNLIMITED_WIDTH,
        height=1,
    ).print(drawn)
    return "".join(f"{line.rstrip()}\n" for line in text.getvalue().splitlines())


def would_wrap(line: str) -> bool:
    """Whether standard output is a terminal that is too narrow for the line."""
    from rich.text import Text

    return sys.stdout.isatty() and Text.from_ansi(line).cell_len > shutil.get_terminal_size().columns


def listing(
    headers: Sequence[str], rows: Iterable[Sequence[object]], right: Collection[str] = ()
) -> Iterator[str]:
    """The lines of a `table` without colour, quick enough for tens of thousands of rows."""
    lines = [list(headers), *([_cell(cell) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = []
        for header, width, cell in zip(headers, widths, line, strict=True):
            padding = " " * (width - cell_len(cell))
            cells.append(padding + cell if header in right else cell + padding)
        yield "  ".join(cells).rstrip() + "\n"
