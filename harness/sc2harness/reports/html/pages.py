"""Fills the templates. Whatever comes from a replay or a file name is escaped, and cut to a sane length."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from sc2harness.clock import format_time
from sc2harness.dataset.closeup import Closeup, urgency
from sc2harness.dataset.verdict import Run
from sc2harness.reports.html import charts
from sc2harness.reports.html.charts import Point
from sc2harness.reports.terminal import safe
from sc2harness.validation import Tolerance

PAGE_NAME = re.compile(r"game-\d+-player-\d+\.html|games-\d+\.html")
"""Every page but the index."""

_MAX_TEXT = 500
_TABLE_BYTES = 600_000
_WIDE, _NARROW = 10.5, 4.5


def page_name(game_number: int, player_id: int) -> str:
    return f"game-{game_number + 1}-player-{player_id}.html"


def _shown(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return safe(value if len(value) <= _MAX_TEXT else f"{value[:_MAX_TEXT]}...")
    return "-" if value is None else value


def _number(value: object, style: str = ".2f") -> str | None:
    return format(value, style) if isinstance(value, int | float) else None


def _limit(tolerance: Tolerance) -> str:
    side = "at least" if tolerance.measure.endswith("_matched") else "at most"
    window = "" if tolerance.until is None else f" to {format_time(tolerance.until)}"
    race = f" for {tolerance.race}" if tolerance.race else ""
    return f"{tolerance.measure.replace('_', ' ')}{window}{race} {side} {tolerance.limit:g}"


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("sc2harness.reports.html"),
        autoescape=True,
        finalize=_shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"time": format_time, "number": _number, "limit": _limit}
    environment.filters["basename"] = lambda name: re.split(r"[/\\]", name)[-1]
    environment.globals |= {"page_name": page_name, "charts": charts}
    return environment


def _comparisons(closeup: Closeup) -> Iterator[Markup]:
    result = closeup.result
    if not result:
        return
    divergence = result.first_divergence.loop if result.first_divergence else None
    end = max(
        (moment.loop for moments in (result.ticks, result.samples) for moment in moments or ()), default=0
    )

    def chart(title: str, unit: str, points: list[Point], measure: str = "") -> Markup:
        bands = [band for band in closeup.tolerances if band.measure.removesuffix("_max") == measure]
        return charts.comparison(title, unit, points, bands, end, divergence)

    if ticks := result.ticks:
        totals = [Point(tick.loop, sum(tick.true.values()), sum(tick.emulated.values())) for tick in ticks]
        yield chart("Workers, army and Overlords", "units", totals, "unit_error")
    if samples := result.samples:
        for title, unit, name, measure in (
            ("Supply used", "supply", "supply_used", ""),
            ("Minerals in the bank", "minerals", "minerals", "mineral_error"),
            ("Gas in the bank", "gas", "gas", "gas_error"),
        ):
            points = [Point(s.loop, getattr(s.true, name), getattr(s.emulated, name)) for s in samples]
            yield chart(title, unit, points, measure)
    for rank, name in zip(("furthest off", "next furthest off"), closeup.worst_types, strict=False):
        counts = [
            Point(tick.loop, tick.true.get(name, 0), tick.emulated.get(name, 0)) for tick in ticks or ()
        ]
        yield chart(f"{name[:24]}, the type {rank}", "units", counts)


def player_page(closeup: Closeup, game_number: int, player_ids: Sequence[int]) -> str:
    """`player_ids` are those of the game's players who have a page."""
    first = closeup.result.first_divergence if closeup.result else None
    timelines = []
    for timeline in closeup.timelines:
        title = (
            f"Control groups of user {timeline.user_id}" if closeup.timelines[1:] else "What each key held"
        )
        marked = first.loop if first else None
        timelines.append(
            [charts.control_groups(timeline, title, width, marked) for width in (_WIDE, _NARROW)]
        )
    return (
        _templates()
        .get_template("player.html")
        .render(
            closeup=closeup,
            first=first,
            comparisons=list(_comparisons(closeup)),
            timelines=timelines,
            game_number=game_number,
            player_ids=player_ids,
        )
    )


def index_pages(run: Run, drawn: Mapping[int, Sequence[int]], until: int | None) -> dict[str, str]:
    """`index.html`, and as many further pages as the table of games needs, by file name.

    `drawn` has the ids of the players with a page, by the number of the game in the run.
    """
    module: Any = _templates().get_template("game_row.html").module
    game_row: Callable[..., Markup] = module.game_row
    rows = [
        ((game.fails, urgency(game.row.result)), game_row(number, game.row, drawn.get(number, ())))
        for number, game in enumerate(run)
    ]
    tables: list[list[Markup]] = [[]]
    size = 0
    for _, row in sorted(rows, key=lambda pair: pair[0], reverse=True):
        size += len(row.encode())
        if size > _TABLE_BYTES:
            tables.append([])
            size = len(row.encode())
        tables[-1].append(row)
    names = ["index.html", *(f"games-{number}.html" for number in range(2, len(tables) + 1))]
    template = _templates().get_template("index.html")
    return {
        name: template.render(run=run, rows=table, name=name, names=names, drawn=len(drawn), until=until)
        for name, table in zip(names, tables, strict=True)
    }
