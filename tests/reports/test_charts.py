"""Each chart is read as a person would read it: its lines are measured against the labels on its axes."""

from statistics import linear_regression
from xml.etree import ElementTree

import pytest

from sc2harness.clock import parse_time
from sc2harness.multitask import Span, Timeline
from sc2harness.reports.html import charts
from sc2harness.reports.html.charts import Point
from sc2harness.reports.html.rendering import templates
from sc2harness.validation import Tolerance

MINUTE = parse_time("1:00")
POINTS = [Point(0, 50, 50), Point(MINUTE, 400, 250), Point(2 * MINUTE, 300, 900)]


class Drawn:
    def __init__(self, macro, chart):
        self.text = getattr(templates().get_template("charts.html").module, macro)(chart)
        self.svg = ElementTree.fromstring(self.text)
        self.times = {label.text: float(label.get("x")) for label in self.svg.find("g[@class='times']")}
        self.values = {label.text: float(label.get("y")) for label in self.svg.find("g[@class='values']")}

    def lines(self, attribute, colour):
        """Each as its corners, in pixels."""
        paths = "".join(path.get("d") for path in self.svg.iterfind(f".//path[@{attribute}='{colour}']"))
        return [[tuple(map(float, xy.split(","))) for xy in line.split()] for line in paths.split("M")[1:]]

    def minutes(self, x):
        slope, start = linear_regression(list(self.times.values()), list(map(parse_time, self.times)))
        return round((start + slope * x) / MINUTE, 1)

    def value(self, y):
        """To the nearest ten."""
        slope, start = linear_regression(list(self.values.values()), list(map(float, self.values)))
        return round(start + slope * y, -1)

    def read(self, attribute, colour):
        return [[(self.minutes(x), self.value(y)) for x, y in line] for line in self.lines(attribute, colour)]

    def row(self, line):
        middle = sum(y for _, y in line) / len(line)
        return min(self.values, key=lambda label: abs(self.values[label] - middle))


def compared(points=POINTS, tolerances=(), divergence=None, title="Minerals"):
    chart = charts.comparison(title, "minerals", points, tolerances, points[-1].loop, divergence)
    return Drawn("comparison", chart)


def test_both_lines_are_where_the_axes_say():
    chart = compared()
    assert chart.read("stroke", charts.TRUE) == [[(0, 50), (1, 400), (2, 300)]]
    assert chart.read("stroke", charts.EMULATED) == [[(0, 50), (1, 250), (2, 900)]]
    assert list(chart.values) == ["0", "200", "400", "600", "800"]
    assert list(chart.times) == ["0:00", "0:30", "1:00", "1:30", "2:00"]


def test_a_debt_is_drawn_below_zero():
    chart = compared([Point(0, 50, 50), Point(MINUTE, 100, -230)])
    assert chart.read("stroke", charts.EMULATED) == [[(0, 50), (1, -230)]]
    assert list(chart.values) == ["-200", "-100", "0", "100"]


def test_a_band_lies_around_the_truth_until_its_window_ends_and_stops_at_the_axis():
    tolerances = [Tolerance("mineral_error", 100, until=MINUTE), Tolerance("mineral_error", 700)]
    assert compared(tolerances=tolerances).read("fill", charts.BAND) == [
        [(0, 150), (1, 500), (1, 300), (0, 0)],
        [(0, 750), (1, 1100), (2, 1000), (2, 0), (1, 0), (0, 0)],
    ]


def test_a_window_that_ends_before_the_first_point_has_no_band():
    assert compared(POINTS[1:], [Tolerance("mineral_error", 100, until=22)]).lines("fill", charts.BAND) == []


@pytest.mark.parametrize(("loop", "minutes"), [(None, []), (0, [0]), (MINUTE, [1])])
def test_the_divergence_is_marked(loop, minutes):
    chart = compared(divergence=loop)
    marks = [path.get("d") for path in chart.svg.iterfind(f".//path[@stroke='{charts.DIVERGENCE}']")]
    assert [chart.minutes(float(mark[1:].partition(",")[0])) for mark in marks] == minutes


def test_a_chart_of_nothing_still_has_a_scale():
    chart = compared([Point(0, 0, 0)])
    assert (list(chart.times), list(chart.values)) == (["0:00"], ["0", "1"])


def test_the_largest_tolerance_still_has_a_scale():
    assert list(compared(tolerances=[Tolerance("gas_error", 1.79e308)]).values) == ["0", "500M", "1000M"]


def test_a_large_bank_has_short_labels():
    assert list(compared([Point(0, 0, 15_000)]).values) == ["0", "5000", "10k", "15k"]


def test_a_title_stays_text():
    chart = compared(title='"$x<b>\x07')
    assert chart.svg.get("aria-label") == chart.svg.find("text").text
    assert chart.svg.find("text").text.startswith('"$x<b>')


def test_each_group_in_use_has_a_row_in_keyboard_order():
    groups, recalls = [()] * 10, [()] * 10
    groups[0] = (Span(0, MINUTE, "workers"), Span(MINUTE, 3 * MINUTE, "army"))
    groups[4] = (Span(2 * MINUTE, 4 * MINUTE, "town_halls"),)
    recalls[4], recalls[7] = (2 * MINUTE, 3 * MINUTE), (MINUTE,)
    timeline = Timeline(1, 0, 4 * MINUTE, tuple(groups), (Span(0, MINUTE, "casters"),), tuple(recalls))
    chart = Drawn("control_groups", charts.control_groups(timeline, "Keys", 673))

    def shown(attribute, colour):
        lines = chart.lines(attribute, colour)
        return [(chart.row(line), *sorted({chart.minutes(x) for x, _ in line})) for line in lines]

    assert sorted(chart.values, key=chart.values.get) == ["selected", "bases 4", "7", "army 0"]
    assert shown("fill", charts.ROLE_COLOURS["casters"]) == [("selected", 0, 1)]
    assert shown("fill", charts.ROLE_COLOURS["town_halls"]) == [("bases 4", 2, 4)]
    assert shown("fill", charts.ROLE_COLOURS["workers"]) == [("army 0", 0, 1)]
    assert shown("fill", charts.ROLE_COLOURS["army"]) == [("army 0", 1, 3)]
    assert shown("class", "recalls") == [("bases 4", 2), ("bases 4", 3), ("7", 1)]


def test_charts_of_a_very_long_game_stay_small_and_keep_the_one_bad_tick():
    loops = range(0, 300_000, 22)
    chart = compared([Point(loop, loop % 7, 4000 if loop == 2222 else loop % 5) for loop in loops])
    [emulated] = chart.read("stroke", charts.EMULATED)
    assert (max(value for _, value in emulated), round(emulated[-1][0])) == (4000, loops.stop // MINUTE)
    spans = tuple(Span(loop, loop + 22, ("army", "workers")[loop // 22 % 2]) for loop in loops)
    timeline = Timeline(1, 0, loops.stop, ((),) * 10, spans, (tuple(loops),) * 10)
    assert (
        len(chart.text) + len(Drawn("control_groups", charts.control_groups(timeline, "", 673)).text)
        < 200_000
    )
