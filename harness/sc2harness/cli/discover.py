"""`sc2harness discover`: derives ability tables and constants, and compares them with those in use."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sc2harness.cli.common import FAILED, NOTHING_CHECKED, emit, games, run_games, warn
from sc2harness.cli.groups import filter_options, option_groups
from sc2harness.cli.options import DEFAULT_TIME_LIMIT, Jobs, Paths, Scheduler, Tables, TimeLimit
from sc2harness.errors import ConfigError

if TYPE_CHECKING:
    from sc2harness.dataset.filters import Filters
    from sc2harness.discovery.other_table import Entry


@option_groups(filters=filter_options)
def command(
    paths: Paths,
    filters: "Filters",
    from_scratch: Annotated[
        bool,
        typer.Option("--from-scratch", help="Use no table, and assume nothing about the order of links."),
    ] = False,
    rebuild: Annotated[
        bool,
        typer.Option("--rebuild", help="Use no table, but line these games' builds up with one another."),
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Show the differences from the tables in use; fail on a conflict.")
    ] = False,
    write: Annotated[
        Path | None, typer.Option("--write", metavar="DIR", file_okay=False, help="Save the tables here.")
    ] = None,
    tables: Tables = None,
    output_format: Annotated[
        Literal["text", "json"], typer.Option("--format", help="Output format.")
    ] = "text",
    jobs: Jobs = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    scheduler: Scheduler = None,
    against: Annotated[
        Path | None,
        typer.Option("--against", metavar="FILE", help="Judge another project's table; fail on a conflict."),
    ] = None,
    corrected: Annotated[
        Path | None,
        typer.Option("--corrected", metavar="FILE", dir_okay=False, help="Save that table, corrected, here."),
    ] = None,
) -> None:
    """Work out from replays what each command means, and the prices and times of their patch."""
    from sc2harness.discovery.compare import differences
    from sc2harness.discovery.derive import derive
    from sc2harness.discovery.evidence import Evidence, gather_from
    from sc2harness.discovery.other_table import judge_names, read_names
    from sc2harness.reports.discovery import differences_text, discovery_json, discovery_text
    from sc2harness.tables import load_tables, write_tables

    if from_scratch and rebuild:
        raise ConfigError("--from-scratch does not go with --rebuild")
    _check_against(against, corrected, check or write is not None)
    names = read_names(against) if against else None
    in_use = load_tables(tables) if check or not (from_scratch or rebuild) else ()
    left_out: list[dict[str, str]] = []

    def evidence() -> Iterator[Evidence]:
        for source, result in run_games(gather_from, games(paths), jobs, time_limit, scheduler, filters):
            if isinstance(result, Evidence):
                yield result
            else:
                status, reason = (
                    ("skipped", result) if isinstance(result, str) else ("unreadable", result.reason)
                )
                left_out.append({"file": source.name, "status": status, "reason": reason})

    derived = derive(evidence(), None if from_scratch else () if rebuild else in_use)
    if names is not None:
        _show_entries(judge_names(names, derived), left_out, output_format, corrected)
        return
    found = (
        [item for table, pooled in derived for item in differences(table, pooled, in_use)] if check else None
    )
    if write and derived:
        for path in write_tables([table for table, _ in derived], write, replace_covered=rebuild):
            warn(f"wrote {path}")
    if output_format == "json":
        emit(discovery_json(derived, found, left_out))
    elif derived:
        emit(discovery_text(derived) if found is None else differences_text(derived, found))
    for game in left_out:
        warn("{file}: {status}: {reason}".format(**game))
    if any(game["status"] == "unreadable" for game in left_out) or any(item.conflict for item in found or ()):
        raise typer.Exit(FAILED)
    if not derived:
        warn("no game had anything to derive a table from")
        raise typer.Exit(NOTHING_CHECKED)


def _check_against(against: Path | None, corrected: Path | None, own_tables: bool) -> None:
    if against and own_tables:
        raise ConfigError("--against does not go with --check or --write; --corrected FILE saves its table")
    if corrected and not against:
        raise ConfigError("--corrected needs --against")
    if corrected and against and corrected.exists() and against.exists() and corrected.samefile(against):
        raise ConfigError("--corrected writes only link, index and name, so give it a file of its own")


def _show_entries(
    entries: "list[Entry]", left_out: list[dict[str, str]], output_format: str, corrected: Path | None
) -> None:
    from sc2harness._system.files import write_whole
    from sc2harness.discovery.other_table import corrected_names, require_judged
    from sc2harness.reports.against import entries_json, entries_text
    from sc2harness.reports.data import csv_lines

    emit(entries_json(entries, left_out) if output_format == "json" else entries_text(entries))
    for game in left_out:
        warn("{file}: {status}: {reason}".format(**game))
    unreadable = any(game["status"] == "unreadable" for game in left_out)
    if entries or not unreadable:
        require_judged(entries)
    if corrected and entries:
        write_whole(corrected, "".join(csv_lines(("link", "index", "name"), corrected_names(entries))))
        warn(f"wrote {corrected}")
    if unreadable or any(entry.status == "conflict" for entry in entries):
        raise typer.Exit(FAILED)
