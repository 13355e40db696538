"""Charts over game time, for `charts.html` to draw. However long a game is, a chart has a bounded size.

They need only lines, areas and labels. matplotlib would add 100 MB to every install for that.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby
from typing import NamedTuple, TypeAlias

from markupsafe import Markup

from sc2harness.clock import LOOPS_PER_MINUTE, LOOPS_PER_SECOND
from sc2harness.multitask import Role, Span, Timeline
from sc2harness.multitask.timeline import held_longest
from sc2harness.validation import Tolerance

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
_PIXELS_PER_TIME_LABEL = 42
_PIXELS_PER_COLUMN = 1.2
_MAX_GRID_LINES = 5
_TALLEST_BAND = 10**9

Line: TypeAlias = Sequence[tuple[float, float]]
"""Its corners, each a loop and a value."""


@dataclass(frozen=True, slots=True)
class Frame:
    """A chart's axes. Their size is in the SVG's pixels, and the page scales those to its own width."""

    title: str
    width: int
    height: int
    end_loop: int
    low: float
    high: float
    labels: dict[int, str]
    """The text beside each marked value."""

    def x(self, loop: float) -> float:
        return round(self.width * loop / max(self.end_loop, 1), 1)

    def y(self, value: float) -> float:
        """An SVG's y runs downwards. A value beyond the axis is drawn at its end."""
        share = (self.high - value) / (self.high - self.low)
        return round(self.height * min(max(share, 0), 1), 1)

    def path(self, lines: Iterable[Line]) -> Markup:
        """As Markup, since a page cuts plain text short."""
        corners = (" ".join(f"{self.x(loop):g},{self.y(value):g}" for loop, value in line) for line in lines)
        return Markup("".join(f"M{line}" for line in corners))

    def marked_loops(self) -> list[int]:
        """At round times, as many as there is room to label."""
        seconds = self.end_loop / LOOPS_PER_SECOND
        wanted = seconds * _PIXELS_PER_TIME_LABEL / self.width
        step = next((step for step in _STEPS_IN_SECONDS if step >= wanted), _STEPS_IN_SECONDS[-1])
        return [math.ceil(second * LOOPS_PER_MINUTE / 60) for second in range(0, int(seconds) + 1, step)]


class Comparison(NamedTuple):
    frame: Frame
    unit: str
    true: Line
    emulated: Line
    bands: list[Line]
    divergence: int | None


class ControlGroups(NamedTuple):
    frame: Frame
    bars: dict[str, list[Line]]
    """By colour."""
    recalls: list[Line]


class Point(NamedTuple):
    loop: int
    true: float
    emulated: float


def role_name(role: Role | None) -> str:
    return "bases" if role == "town_halls" else role or "units of unknown type"


def _thinned(points: Sequence[Point]) -> list[Point]:
    """Of each run of points the one furthest off, so that thinning hides no error."""
    size = max(math.ceil(len(points) / _MAX_POINTS), 1)
    runs = (points[first : first + size] for first in range(0, len(points), size))
    return [max(run, key=lambda point: abs(point.true - point.emulated)) for run in runs]


def _band(true: Line, tolerance: Tolerance) -> Line:
    """Around the truth, up to the end of the tolerance's window."""
    within = [(loop, value) for loop, value in true if tolerance.until is None or loop <= tolerance.until]
    limit = min(tolerance.limit, _TALLEST_BAND)
    upper = [(loop, value + limit) for loop, value in within]
    return upper + [(loop, value - limit) for loop, value in reversed(within)]


def _short(value: int) -> str:
    if abs(value) >= 10**6:
        return f"{value / 10**6:g}M"
    return f"{value / 1000:g}k" if abs(value) >= 10_000 else str(value)


def _round_values(low: float, high: float) -> dict[int, str]:
    steps = (digit * 10**zeros for zeros in count() for digit in (1, 2, 5))
    step = next(step for step in steps if step * _MAX_GRID_LINES >= high - low)
    values = range(math.ceil(low / step) * step, math.floor(high) + 1, step)
    return {value: _short(value) for value in values}


def comparison(
    title: str,
    unit: str,
    points: Sequence[Point],
    tolerances: Sequence[Tolerance],
    end: int,
    divergence: int | None,
) -> Comparison:
    """True against emulated, with a band for each tolerance."""
    shown = _thinned(points)
    true = [(point.loop, point.true) for point in shown]
    emulated = [(point.loop, point.emulated) for point in shown]
    bands = [band for tolerance in tolerances if (band := _band(true, tolerance))]
    low = min(0, *(value for _, value in true + emulated))
    high = 1.05 * max(1, *(value for line in (true, emulated, *bands) for _, value in line))
    frame = Frame(title, 276, 133, end, low, high, _round_values(low, high))
    return Comparison(frame, unit, true, emulated, bands, divergence)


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


def control_groups(timeline: Timeline, title: str, pixels: int) -> ControlGroups:
    """The active selection, then the groups in use in keyboard order, each with its recalls beneath it.

    The rows are at the values 0, -1, -2 and so on.
    """
    width = max(math.ceil(timeline.end_loop / pixels * _PIXELS_PER_COLUMN), 1)
    labels = {0: "selected"}
    bars: dict[str, list[Line]] = {}
    recalls: list[Line] = []

    def add_bars(spans: Sequence[Span], top: float, bottom: float) -> None:
        for start, end, colour in _columns(spans, width):
            bars.setdefault(colour, []).append([(start, top), (end, top), (end, bottom), (start, bottom)])

    add_bars(timeline.active, 0.4, -0.4)
    in_use = [group for group in (*range(1, 10), 0) if timeline.groups[group] or timeline.recalls[group]]
    for row, group in zip(count(-1, -1), in_use):
        role = held_longest(timeline.groups[group])
        labels[row] = f"{role_name(role)} {group}" if role else str(group)
        add_bars(timeline.groups[group], row + 0.4, row - 0.15)
        middles = {(loop // width + 0.5) * width for loop in timeline.recalls[group]}
        recalls += [[(loop, row - 0.17), (loop, row - 0.42)] for loop in sorted(middles)]
    frame = Frame(title, pixels, 25 + 20 * len(in_use), timeline.end_loop, min(labels) - 0.6, 0.6, labels)
    return ControlGroups(frame, bars, recalls)
