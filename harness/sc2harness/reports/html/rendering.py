"""The templates. Whatever comes from a replay or a file name is escaped, and cut to a sane length."""

from dataclasses import replace
from functools import cache

import jinja2
from markupsafe import Markup

from sc2harness.clock import format_seconds, format_time
from sc2harness.reports.html import charts
from sc2harness.reports.terminal import safe
from sc2harness.validation import Tolerance

_MAX_TEXT = 500
_MAX_REASON = 8000


def page_name(game_number: int, player_id: int) -> str:
    return f"game-{game_number + 1}-player-{player_id}.html"


def _cut(text: str, size: int) -> str:
    """The end stays, since that is where a path has its file and a traceback its error."""
    return text if len(text) <= size else f"{text[: size // 2]} ... {text[-size // 2 :]}"


def _shown(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return safe(_cut(value, _MAX_TEXT))
    return "-" if value is None else value


def _lines(reason: str) -> Markup:
    return Markup("\n").join(safe(line.expandtabs(4)) for line in _cut(reason, _MAX_REASON).splitlines())


def _number(value: object, style: str = ".2f") -> str | None:
    return format(value, style) if isinstance(value, int | float) else None


def _limit(tolerance: Tolerance, checked_to: int | None) -> str:
    if checked_to is not None and tolerance.until is not None:
        tolerance = replace(tolerance, until=min(tolerance.until, checked_to))
    side = "at least" if tolerance.measure.endswith("_matched") else "at most"
    window = "" if tolerance.until is None else f" to {format_time(tolerance.until)}"
    race = f" for {tolerance.race}" if tolerance.race else ""
    return f"{tolerance.measure.replace('_', ' ')}{window}{race} {side} {tolerance.limit:g}"


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("sc2harness.reports.html"),
        autoescape=True,
        finalize=_shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"time": format_time, "duration": format_seconds, "number": _number}
    environment.filters |= {"limit": _limit, "lines": _lines, "role": charts.role_name}
    environment.globals |= {"page_name": page_name, "charts": charts}
    return environment
