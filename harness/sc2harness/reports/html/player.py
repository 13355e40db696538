"""A player's page: how the player played, and how well the emulator followed."""

from collections.abc import Iterator, Sequence

from sc2harness.dataset.closeup import Closeup
from sc2harness.model import Player
from sc2harness.reports.build_order import ESTIMATE, steps
from sc2harness.reports.html import charts
from sc2harness.reports.html.charts import Comparison, ControlGroups, Point
from sc2harness.reports.html.rendering import templates

_WIDE, _NARROW = 673, 241
_MAX_STEPS = 2000
_BANK_CHARTS = (
    ("Supply used", "supply", "supply_used", "supply_error"),
    ("Minerals in the bank", "minerals", "minerals", "mineral_error"),
    ("Gas in the bank", "gas", "gas", "gas_error"),
)


def _comparisons(closeup: Closeup) -> Iterator[Comparison]:
    result = closeup.standing.result
    if not result or not result.ticks:
        return
    marked = closeup.divergence.loop if closeup.divergence else None

    def chart(title: str, unit: str, points: list[Point], measure: str = "") -> Comparison:
        bands = [band for band in closeup.tolerances if band.measure.removesuffix("_max") == measure]
        return charts.comparison(title, unit, points, bands, closeup.checked_to, marked)

    for name, why in closeup.charted_types.items():
        counts = [Point(t.loop, t.true.get(name, 0), t.emulated.get(name, 0)) for t in result.ticks]
        yield chart(f"{name[:24]}, {why}", "units", counts)
    totals = [Point(t.loop, sum(t.true.values()), sum(t.emulated.values())) for t in result.ticks]
    yield chart("Workers, army and Overlords", "units", totals, "unit_error")
    for title, unit, name, measure in _BANK_CHARTS:
        if result.samples and name not in result.not_checked:
            points = [Point(s.loop, getattr(s.true, name), getattr(s.emulated, name)) for s in result.samples]
            yield chart(title, unit, points, measure)


def _timelines(closeup: Closeup) -> Iterator[list[ControlGroups]]:
    """Each user's chart, for a wide screen and for a narrow one."""
    player = closeup.player
    names = player.name.split(" & ")
    by_user = dict(zip(player.user_ids, names, strict=True)) if len(names) == len(player.user_ids) else {}
    for timeline in closeup.timelines:
        user = by_user.get(timeline.user_id, f"user {timeline.user_id}")[:24]
        title = f"Control groups of {user}" if closeup.timelines[1:] else "What each key held"
        yield [charts.control_groups(timeline, title, width) for width in (_WIDE, _NARROW)]


def player_page(closeup: Closeup, game_number: int, others: Sequence[Player]) -> str:
    """`others` are the game's other players who have a page."""
    build_order = list(steps(closeup.production or []))
    return (
        templates()
        .get_template("player.html")
        .render(
            closeup=closeup,
            comparisons=list(_comparisons(closeup)),
            timelines=list(_timelines(closeup)),
            build_order=build_order[:_MAX_STEPS],
            estimate=ESTIMATE,
            steps_left_out=len(build_order[_MAX_STEPS:]),
            game_number=game_number,
            others=others,
        )
    )
