"""`sc2harness diagnose`: names the rules that an emulator has wrong."""

import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sc2harness.cli import common, options
from sc2harness.cli.groups import filter_options, option_groups
from sc2harness.errors import ConfigError

if TYPE_CHECKING:
    from sc2harness.dataset.filters import Filters

_FORMAT = 1
_Format = Annotated[Literal["text", "json", "junit"], typer.Option("--format", help="Output format.")]


@option_groups(filters=filter_options)
def command(
    paths: options.Paths,
    *,
    output_format: _Format = "text",
    every_rule: Annotated[
        bool, typer.Option("--all", help="List the right and unchecked rules too.")
    ] = False,
    until: options.Until = None,
    tables: options.Tables = None,
    filters: "Filters",
    players: options.Players = None,
    jobs: options.Jobs = None,
    time_limit: options.TimeLimit = options.DEFAULT_TIME_LIMIT,
    scheduler: options.Scheduler = None,
    emulator: options.Emulator = None,
    emulator_cmd: options.EmulatorCmd = None,
    emulator_timeout: options.EmulatorTimeout = 10,
) -> None:
    """Name the rules that an emulator has wrong: times, prices, supply, income and more."""
    import msgspec

    from sc2harness.dataset.diagnosing import DiagnosisJob, diagnosis_of
    from sc2harness.dataset.settings import checked_options
    from sc2harness.emulator.external import chosen_emulator
    from sc2harness.reports import diagnosis as reports
    from sc2harness.reports.data import json_text

    theirs = chosen_emulator(emulator, emulator_cmd, emulator_timeout)
    if theirs and not scheduler:
        theirs.check()
    job = DiagnosisJob(checked_options(until=until, tables=tables, emulator=theirs, players=players or ()))
    sources = common.games(paths)
    with redirect_stdout(sys.stderr):
        job = job.detached() if scheduler else job
        diagnosis = diagnosis_of(common.run_games(job, sources, jobs, time_limit, scheduler, filters))
    if output_format == "json":
        common.emit(json_text({"format": _FORMAT, **msgspec.to_builtins(diagnosis)}))
    elif output_format == "junit":
        common.emit(reports.junit_report(diagnosis))
    else:
        common.emit(reports.text_report(diagnosis, every_rule))
    if diagnosis.verdict == "nothing checked":
        raise ConfigError("nothing was checked: no rule had enough cases to be judged")
    if diagnosis.verdict == "failed":
        raise typer.Exit(common.FAILED)
