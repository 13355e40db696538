"""A validation run for people: one row per player, then the reasons, the summary and the verdict."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice

from rich.text import Text

from sc2harness.clock import format_time
from sc2harness.dataset.summary import Group, Summary
from sc2harness.dataset.verdict import Judged, Run
from sc2harness.reports.findings import change_line, explanation
from sc2harness.reports.movement import movement_text
from sc2harness.reports.terminal import listing, safe, table, would_wrap
from sc2harness.validation.config import describe
from sc2harness.validation.results import PlayerResult
from sc2harness.validation.tolerances import Measure

_HEADERS = ("game", "player", "race", "selection violations", "unit error", "lasting divergence", "verdict")
_STYLES = {"passed": "green", "failed": "bold red", "unreadable": "bold red", "skipped": "yellow"}
_DRAWN_GAMES = 200
"""A longer table is listed plainly, which takes far less time and memory."""
_SUMMARISED_FROM = 5
_MISSING_SHOWN = 5
_GROUP_MEASURES: tuple[Measure, ...] = ("unit_error", "type_error", "births_matched")


def text_report(run: Run) -> Iterator[str]:
    games = sum(run.summary.statuses.values())
    if games:
        yield from _table(run, coloured=games <= _DRAWN_GAMES)
    for game in run:
        yield from _details(game)
    yield from _notes(run)
    if games >= _SUMMARISED_FROM:
        yield from _summary(run.summary)
    if run.summary.movement:
        yield "\n" + movement_text(run.summary.movement)
    yield "\n"
    if run.summary.statuses["failed"]:
        yield f"Tolerances: {', '.join(map(describe, run.tolerances)) or 'none'}.\n"
    yield from _baseline(run)
    left_out = f" Not checked: {', '.join(run.summary.not_checked)}." if run.summary.not_checked else ""
    yield f"{_counts(run.summary)}.{left_out} Verdict: {run.verdict}.\n"


def _table(run: Run, coloured: bool) -> Iterator[str]:
    def lines(first_column: int) -> Iterator[str]:
        rows = (row[first_column:] for game in run for row in _rows(game))
        arguments = _HEADERS[first_column:], rows, ("player", "selection violations")
        return iter(table(*arguments).splitlines(keepends=True)) if coloured else listing(*arguments)

    wide = lines(0)
    if not would_wrap(header := next(wide)):
        yield from chain([header], wide)
        return
    # Each game's name gets a line of its own.
    narrow = lines(1)
    yield next(narrow)
    for game in run:
        yield safe(game.row.result.file) + "\n"
        yield from islice(narrow, len(game.row.result.players) or 1)


def _rows(game: Judged) -> Iterator[tuple[object, ...]]:
    result = game.row.result
    against = f" ({game.comparison.verdict})" if game.comparison else ""
    if not result.players:
        yield result.file, *[None] * 5, Text(result.status + against, _STYLES[result.status])
    blamed = any(player.failures for player in result.players)
    for player in result.players:
        scored_well = blamed and not player.failures and player.unit_error
        status = "passed" if scored_well else result.status
        verdict = Text(status + against, _STYLES[status])
        if player.race in player.not_checked and not player.failures:
            verdict = Text("not checked", _STYLES["skipped"])
        yield result.file, *_player_cells(player), verdict


def _player_cells(player: PlayerResult) -> tuple[object, ...]:
    error, first = player.unit_error, player.lasting_divergence
    return (
        player.player_id,
        player.race,
        f"{player.selection.violations} of {player.selection.checks}",
        error and f"{error.mean:.2f} (max {error.max:g})",
        f"{format_time(first.loop)} {first.unit_type}" if first else error and "none",
    )


def _details(game: Judged) -> Iterator[str]:
    result = game.row.result
    changes = game.comparison.changes if game.comparison and (game.fails or not game.by_run) else ()
    lines = [change_line(change) for change in changes]
    # The table already says so where the emulator plays nobody's race.
    unplayed = result.players and all(player.race in player.not_checked for player in result.players)
    if game.fails or (result.status == "skipped" and not unplayed):
        lines += explanation(result)
    if game.row.duplicate_of is not None:
        lines.append(f"the same game as {safe(game.row.duplicate_of)}")
    if lines:
        yield f"\n{safe(result.file)}: {result.status}\n"
        yield from (f"  {line}\n" for line in lines)


def _notes(run: Run) -> Iterator[str]:
    files: dict[str, list[str]] = defaultdict(list)
    for game in run:
        if (fit := game.row.result.table) and fit.note:
            files[fit.note].append(game.row.result.file)
    if files:
        yield "\n"
    for note, (first, *others) in files.items():
        more = f" and {len(others)} more" if others else ""
        yield safe(f"Note on {first}{more}: {note}") + "\n"


def _group_row(name: object, group: Group) -> tuple[object, ...]:
    spreads = (group.measures.get(measure) for measure in _GROUP_MEASURES)
    cells = (spread and f"{spread.p50:.2f}/{spread.p90:.2f}/{spread.worst:.2f}" for spread in spreads)
    return name, group.games, group.passed, group.failed, group.selection_violations, *cells


def _summary(summary: Summary) -> Iterator[str]:
    headers = ("games", "passed", "failed", "violations", *(m.replace("_", " ") for m in _GROUP_MEASURES))
    yield "\nPlayers' scores as median/90th percentile/worst:\n"
    groups = [
        ("all", summary.overall),
        *summary.by_matchup.items(),
        *((f"build {build}", group) for build, group in summary.by_build.items()),
    ]
    yield table(("", *headers), (_group_row(*named) for named in groups), headers)
    if summary.worst_games:
        yield "\n"
        worst = ((w.file, w.player_id, w.race, f"{w.type_error:.2f}") for w in summary.worst_games)
        yield table(("worst games", "player", "race", "type error"), worst, ("player", "type error"))
    if summary.lasting_divergences:
        yield "\n"
        common = (
            (f"{d.emulated} {d.unit_type}", d.players, format_time(d.median_loop))
            for d in summary.lasting_divergences
        )
        yield table(
            ("common lasting divergences", "players", "median time"), common, ("players", "median time")
        )


def _baseline(run: Run) -> Iterator[str]:
    if not run.baseline:
        return
    counts = ", ".join(f"{count} {verdict}" for verdict, count in run.baseline.verdicts.items())
    yield f"Against the baseline: {counts}.\n"
    if whole := run.baseline.run:
        yield f"As a whole, over {whole.games} games: {'worse' if whole.failures else 'no worse'}.\n"
        yield from (f"  {failure}\n" for failure in whole.failures)
    if missing := run.baseline.missing:
        names = ", ".join(missing[:_MISSING_SHOWN]) + (", ..." if len(missing) > _MISSING_SHOWN else "")
        yield f"In the baseline but not in this run: {len(missing)} ({safe(names)}).\n"


def _counts(summary: Summary) -> str:
    games = sum(summary.statuses.values())
    statuses = ", ".join(f"{count} {status}" for status, count in summary.statuses.items() if count)
    others = {
        "duplicated": summary.duplicates,
        "left out by the filters": summary.filtered_out,
        "not reached": summary.not_run,
    }
    parts = [f"{games} {'game' if games == 1 else 'games'}{': ' if games else ''}{statuses}"]
    return "; ".join(parts + [f"{count} {what}" for what, count in others.items() if count])
