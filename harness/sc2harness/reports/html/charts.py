"""Charts over game time, as SVG to put inline. However long a game is, a chart has a bounded size."""

import io
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup, escape

from sc2harness.clock import LOOPS_PER_MINUTE, LOOPS_PER_SECOND, format_time
from sc2harness.multitask import Role, Span, Timeline
from sc2harness.multitask.timeline import held_longest
from sc2harness.reports.terminal import safe
from sc2harness.validation import Tolerance

# matplotlib takes half a second to import, so that waits for the first chart.
if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The palette of Okabe and Ito, made for colour-blind readers. The two lines also differ in weight.
TRUE, EMULATED, BAND, DIVERGENCE = "#000000", "#D55E00", "#56B4E9", "#0072B2"
ROLE_COLOURS: dict[Role | None, str] = {
    "army": "#D55E00",
    "casters": "#CC79A7",
    "production": "#0072B2",
    "town_halls": "#56B4E9",
    "workers": "#F0E442",
    "other": "#BBBBBB",
    None: "#BBBBBB",
}

_MAX_POINTS = 700
_STEPS_IN_SECONDS = (1, 5, 15, 30, 60, 120, 180, 300, 600, 1200, 1800, 3600, 7200, 21600)
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "sc2harness",
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E4E4E4",
}


class Point(NamedTuple):
    loop: int
    true: float
    emulated: float


def role_name(role: Role | None) -> str:
    return "bases" if role == "town_halls" else role or "units of unknown type"


@contextmanager
def _axes(
    title: str, unit: str, end_loop: int, width: float, height: float, margin: float = 0.66
) -> Iterator["Axes"]:
    import matplotlib.style
    from matplotlib.figure import Figure

    # The user's own matplotlibrc must not change a report.
    with matplotlib.style.context(["default", _STYLE]):
        figure = Figure(figsize=(width, height))
        figure.subplots_adjust(margin / width, 0.45 / height, 1 - 0.2 / width, 1 - 0.3 / height)
        axes = figure.add_subplot(title=safe(title), xlabel="game time (min:s)", ylabel=unit)
        wanted = end_loop / LOOPS_PER_SECOND / ((width - margin) * 1.7)
        step = next((step for step in _STEPS_IN_SECONDS if step >= wanted), _STEPS_IN_SECONDS[-1])
        seconds = range(0, int(end_loop / LOOPS_PER_SECOND) + 1, step)
        loops = [math.ceil(second * LOOPS_PER_MINUTE / 60) for second in seconds]
        axes.set_xticks(loops, [format_time(loop) for loop in loops])
        axes.set_xlim(0, max(end_loop, 1))
        yield axes


def _svg(axes: "Axes", title: str) -> Markup:
    from matplotlib.figure import Figure

    text, figure = io.StringIO(), axes.figure
    assert isinstance(figure, Figure)
    figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    box, _, body = text.getvalue().partition("viewBox=")[2].partition(">")
    # Every chart numbers its groups alike, and ids must differ within a page.
    body = re.sub(r'<g id="[^"]*"', "<g", body)
    return Markup(f'<svg role="img" aria-label="{escape(safe(title))}" viewBox={box}>{body}')


def _mark(axes: "Axes", loop: int | None) -> None:
    """The triangle shows even where the line lies on an axis."""
    if loop is not None:
        axes.axvline(
            loop, color=DIVERGENCE, linestyle="--", linewidth=1.2, marker="v", markevery=[1], clip_on=False
        )


def _thinned(points: Sequence[Point]) -> list[Point]:
    """Of each run of points the one furthest off, so that thinning hides no error."""
    size = max(math.ceil(len(points) / _MAX_POINTS), 1)
    runs = (points[first : first + size] for first in range(0, len(points), size))
    return [max(run, key=lambda point: abs(point.true - point.emulated)) for run in runs]


def comparison(
    title: str,
    unit: str,
    points: Sequence[Point],
    bands: Sequence[Tolerance],
    end: int,
    divergence: int | None,
) -> Markup:
    """True against emulated. Each tolerance is a band around the truth, up to the end of its window."""
    loops, true, emulated = zip(*_thinned(points), strict=True)
    with _axes(title, unit, end, 4.7, 2.6) as axes:
        for band in bands:
            shown = sum(band.until is None or loop <= band.until for loop in loops)
            low, high = ([value + sign * band.limit for value in true[:shown]] for sign in (-1, 1))
            axes.fill_between(loops[:shown], low, high, color=BAND, alpha=0.35, linewidth=0)
        axes.plot(loops, true, color=TRUE, linewidth=2.0)
        axes.plot(loops, emulated, color=EMULATED, linewidth=1.1)
        _mark(axes, divergence)
        axes.set_ylim(min(0, *emulated), max(axes.get_ylim()[1], 1))
        axes.locator_params("y", nbins=5, integer=True, steps=[1, 2, 5, 10])
        axes.grid(axis="y")
        return _svg(axes, title)


def _columns(spans: Sequence[Span], width: int) -> Iterator[tuple[int, int, str]]:
    """The start, end and colour of runs of columns `width` loops wide, each in what it held for longest."""
    held: dict[int, Counter[str]] = {}
    for span in spans:
        for start in range(span.start_loop // width * width, span.end_loop, width):
            loops = min(span.end_loop, start + width) - max(span.start_loop, start)
            held.setdefault(start // width, Counter())[ROLE_COLOURS[span.role]] += loops
    colours = (
        (column - at, column, loops.most_common(1)[0][0]) for at, (column, loops) in enumerate(held.items())
    )
    for (_, colour), run in groupby(colours, key=lambda item: (item[0], item[2])):
        columns = [column for _, column, _ in run]
        yield columns[0] * width, (columns[-1] + 1) * width, colour


def control_groups(timeline: Timeline, title: str, inches: float) -> Markup:
    """The active selection, then the groups in use in keyboard order, each with its recalls beneath it."""
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path

    order = [group for group in (*range(1, 10), 0) if timeline.groups[group] or timeline.recalls[group]]
    roles = (held_longest(timeline.groups[group]) for group in order)
    labels = [
        f"{role_name(role)} {group}" if role else str(group) for role, group in zip(roles, order, strict=True)
    ]
    width = max(math.ceil(timeline.end_loop / (inches * 60)), 1)
    boxes: dict[str, list[Path]] = {}
    for row, spans in enumerate([timeline.active, *(timeline.groups[group] for group in order)]):
        top, bottom = row - 0.4, row + (0.15 if row else 0.4)
        for start, end, colour in _columns(spans, width):
            corners = [(start, top), (end, top), (end, bottom), (start, bottom), (start, top)]
            boxes.setdefault(colour, []).append(Path(corners, closed=True))
    recalls = [
        Path([((column + 0.5) * width, row + 0.17), ((column + 0.5) * width, row + 0.42)])
        for row, group in enumerate(order, 1)
        for column in sorted({loop // width for loop in timeline.recalls[group]})
    ]
    height = 1.1 + 0.28 * len(order)
    with _axes(title, "", timeline.end_loop, inches, height, margin=0.95) as axes:
        for colour, paths in boxes.items():
            axes.add_artist(PathPatch(Path.make_compound_path(*paths), facecolor=colour, linewidth=0))
        if recalls:
            axes.add_artist(PathPatch(Path.make_compound_path(*recalls), fill=False, linewidth=0.5))
        axes.set_yticks(range(len(order) + 1), ["selected", *labels])
        axes.set_ylim(len(order) + 0.6, -0.6)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        return _svg(axes, title)
