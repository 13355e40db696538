"""The index: the verdict of a run, and a row for each player."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from sc2harness.dataset.closeup import standings
from sc2harness.dataset.verdict import Run
from sc2harness.diagnosis import Diagnosis
from sc2harness.reports.diagnosis import counts, sentence
from sc2harness.reports.html.folder import INDEX
from sc2harness.reports.html.rendering import templates

_TABLE_BYTES = 800_000


def _shared_folder(files: Sequence[str]) -> str:
    """What is left of each path without it still tells the games apart."""
    return re.sub(r"[^/\\]*$", "", os.path.commonprefix(files))  # noqa: RUF071 - names need not be this system's paths


def _tables(games: Iterable[Markup]) -> list[list[Markup]]:
    tables: list[list[Markup]] = [[]]
    size = 0
    for rows in games:
        size += len(rows.encode())
        if size > _TABLE_BYTES and tables[-1]:
            tables.append([])
            size = len(rows.encode())
        tables[-1].append(rows)
    return tables


def index_pages(
    run: Run,
    diagnosis: Diagnosis,
    ranks: Mapping[str, int],
    drawn: Mapping[str, Mapping[int, str]],
    pages: int,
    until: int | None,
) -> dict[str, str]:
    """`index.html`, and as many further pages as the table needs, by file name.

    By a game's file, `ranks` has the `--pages` that would draw it, and `drawn` each player's page.
    """
    folder = _shared_folder([game.row.result.file for game in run])
    macros: Any = templates().get_template("game_rows.html").module
    games, statuses = [], Counter[str]()
    for game in run:
        row, file = game.row, game.row.result.file
        statuses[row.result.status] += not row.duplicate_of
        rank = ranks.get(file)
        rows = macros.game_rows(
            row, standings(row.result, row.about), folder, drawn.get(file, {}), rank, pages
        )
        games.append(((not game.fails, rank or len(ranks) + 1), rows))
    tables = _tables(rows for _, rows in sorted(games, key=lambda pair: pair[0]))
    names = [INDEX, *(f"games-{number}.html" for number in range(2, len(tables) + 1))]
    shared: dict[str, object] = {
        "run": run,
        "statuses": +statuses,
        "folder": folder,
        "names": names,
        "until": until,
    }
    shared |= {
        "diagnosis": diagnosis,
        "wrong": [(rule, sentence(rule, diagnosis)) for rule in diagnosis.wrong],
        "rule_counts": list(counts(diagnosis)),
        "drawn": drawn,
    }
    template = templates().get_template("index.html")
    return {
        name: template.render(shared, rows=table, name=name, drawable=len(ranks))
        for name, table in zip(names, tables, strict=True)
    }
