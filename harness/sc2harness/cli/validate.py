"""`sc2harness validate`: checks selections, table fit and the emulator against the tracker."""

import sys
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from sc2harness.cli import common
from sc2harness.cli.groups import filter_options, limit_options, option_groups
from sc2harness.cli.options import (
    DEFAULT_TIME_LIMIT,
    Emulator,
    EmulatorCmd,
    EmulatorTimeout,
    Jobs,
    Movement,
    Paths,
    Players,
    Scheduler,
    Tables,
    TimeLimit,
    Until,
)
from sc2harness.errors import ConfigError

if TYPE_CHECKING:
    from sc2harness.dataset.filters import Filters
    from sc2harness.dataset.verdict import Run
    from sc2harness.validation.tolerances import Tolerance

_Format = Literal["text", "json", "csv", "junit"]


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


@option_groups(filters=filter_options, limits=limit_options)
def command(
    paths: Paths,
    *,
    output_format: Annotated[_Format, typer.Option("--format", help="Output format.")] = "text",
    until: Until = None,
    ticks: Annotated[bool, typer.Option("--ticks", help="Put every tick into the JSON.")] = False,
    movement: Movement = False,
    without_tracker: Annotated[
        bool, typer.Option("--without-tracker", help="Tell the emulator only estimated buildings and deaths.")
    ] = False,
    tables: Tables = None,
    filters: "Filters",
    players: Players = None,
    jobs: Jobs = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    scheduler: Scheduler = None,
    out: Annotated[Path | None, _option("DIR", "Keep each result here, and reuse those kept.")] = None,
    config: Annotated[Path | None, _option("FILE", "Tolerances, in place of pyproject.toml's.")] = None,
    limits: "list[Tolerance]",
    baseline: Annotated[Path | None, _option("FILE", "Fail only where a game got worse than here.")] = None,
    baseline_by: Annotated[
        Literal["game", "run"], typer.Option(help="Judge each game, or the run as a whole.")
    ] = "game",
    baseline_slack: Annotated[float, _option("SHARE", "How far a measure may move unremarked.")] = 0,
    save_baseline: Annotated[Path | None, _option("FILE", "Save this run's scores.")] = None,
    emulator: Emulator = None,
    emulator_cmd: EmulatorCmd = None,
    emulator_timeout: EmulatorTimeout = 10,
    log: Annotated[Path | None, _option("DIR", "Write one game's exchange with the emulator here.")] = None,
) -> None:
    """Check an emulator, the selections and the names of orders against what happened in each game.

    A LIMIT is a number or `off`, and may name a time and a race: 2, 0.5@3:00, 3@Zerg, 1@6:00@Zerg.
    """
    from sc2harness.dataset import baseline as baselines
    from sc2harness.dataset.results import Results, Store
    from sc2harness.dataset.settings import checked_options
    from sc2harness.dataset.validating import ValidationJob
    from sc2harness.dataset.verdict import Run
    from sc2harness.emulator.external import chosen_emulator
    from sc2harness.emulator.logged import Logged
    from sc2harness.validation.config import configured
    from sc2harness.validation.tolerances import is_of_movement

    theirs = chosen_emulator(emulator, emulator_cmd, emulator_timeout)
    # A cluster's workers may have an emulator that this machine lacks.
    if theirs and not scheduler:
        theirs.check()
    from_file = configured(config)
    options = checked_options(
        from_file,
        limits,
        until=until,
        ticks=ticks and output_format == "json",
        tables=tables,
        emulator=theirs,
        players=players or (),
        without_tracker=without_tracker,
        movement=movement or any(map(is_of_movement, limits)),
    )
    if ticks and not options.ticks:
        common.warn("--ticks shows only with --format json")
    baselines.check_slack(baseline_slack)
    comparer = (
        baselines.Comparer(baseline, options.until, baseline_slack, options.players, without_tracker)
        if baseline
        else None
    )
    if comparer and comparer.scoring == 1:
        common.warn(f"{baseline} has no scores for supply or money given; save it again to guard them")
    if baseline_by == "run" and not baseline:
        raise ConfigError("--baseline-by run needs --baseline FILE")
    if save_baseline:
        baselines.check_destination(save_baseline)
    sources = common.games(paths)
    if log:
        if len(sources) > 1 or out or scheduler:
            raise ConfigError("--log takes one game, and goes with neither --out nor --scheduler")
        log.mkdir(parents=True, exist_ok=True)
        options = replace(options, emulator=Logged(options.emulator, log.absolute()))
    job = ValidationJob(options, filters)
    store = Store(out, job) if out else None

    with Results(sources) as results:
        with (
            suppress(KeyboardInterrupt),
            redirect_stdout(sys.stderr),
            common.open_executor(jobs, time_limit, scheduler) as executor,
            common.progress(len(sources)) as advance,
        ):
            results.fill(job.detached() if scheduler else job, executor, store, advance)
        if results.reused:
            common.warn(f"reused {results.reused} of {len(sources)} results from {out}")
        run = Run(results, options.tolerances, comparer, [*from_file, *limits], baseline_by == "run")
        _report(run, output_format)
        _stop_if_incomplete(run, resumable=out is not None)
        if run.verdict == "failed" and baseline and save_baseline and _same_file(baseline, save_baseline):
            common.warn(f"{baseline} is left as it is, because this run fails against it")
        elif save_baseline:
            baselines.save_baseline(save_baseline, results, options.until, options.players, without_tracker)
            common.warn(f"saved the baseline {save_baseline}")
    if run.verdict == "failed":
        raise typer.Exit(common.FAILED)


def _same_file(first: Path, second: Path) -> bool:
    return second.exists() and first.samefile(second)


def _report(run: "Run", output_format: _Format) -> None:
    if output_format == "text":
        from sc2harness.reports.validation_text import text_report

        common.emit(text_report(run))
    elif output_format == "junit":
        from sc2harness.reports.junit import junit_report

        common.emit(junit_report(run))
    else:
        from sc2harness.reports.validation_data import csv_report, json_report

        common.emit(json_report(run) if output_format == "json" else csv_report(run))
    sys.stdout.flush()


def _stop_if_incomplete(run: "Run", resumable: bool) -> None:
    if run.verdict == "interrupted":
        advice = "run the same command to go on" if resumable else "with --out DIR a run can be resumed"
        common.warn(f"interrupted with {run.summary.not_run} games to go; {advice}")
        raise typer.Exit(common.INTERRUPTED)
    if run.verdict == "nothing checked":
        raise ConfigError(run.unchecked)
