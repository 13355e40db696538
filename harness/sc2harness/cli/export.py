"""`sc2harness export`: writes what an emulator is told, with the true answers."""

import re
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sc2harness.cli import common
from sc2harness.cli.groups import filter_options, option_groups
from sc2harness.cli.options import DEFAULT_TIME_LIMIT, Jobs, Paths, Players, Tables, TimeLimit
from sc2harness.errors import ConfigError, ExportError
from sc2harness.reading import Source

if TYPE_CHECKING:
    from sc2harness.dataset.filters import Filters
    from sc2harness.validation import Options

_LONGEST_STEM = 50


@option_groups(filters=filter_options)
def command(
    paths: Paths,
    out: Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="Where the files go.")],
    filters: "Filters",
    until: Annotated[str | None, typer.Option(metavar="M:SS", help="Each game only up to this time.")] = None,
    players: Players = None,
    tables: Tables = None,
    jobs: Jobs = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
) -> None:
    """Save what an emulator is told and the true answers, as test data for your own project."""
    from sc2harness._system.files import write_whole
    from sc2harness.dataset import Failure
    from sc2harness.dataset.settings import checked_options
    from sc2harness.reports.terminal import safe

    job = partial(_export, checked_options(until=until, tables=tables, players=players or ()))
    sources = common.games(paths)
    out.mkdir(parents=True, exist_ok=True)
    stems: set[str] = set()
    failed = False
    for source, result in common.run_games(job, sources, jobs, time_limit, None, filters):
        if isinstance(result, Failure | ExportError):
            common.warn(f"{source.name} is not exported: {result.reason}")
            failed = failed or isinstance(result, Failure) or result.failed
            continue
        assert result is not None
        stem = _stem(source.name, stems)
        for player_id, content in result.items():
            write_whole(path := out / f"{stem}.player-{player_id}.jsonl", content.decode())
            common.emit(f"{safe(str(path))}\n")
    if failed:
        raise typer.Exit(common.FAILED)
    if not stems:
        raise ConfigError("nothing was exported")


def _export(options: "Options", source: Source) -> dict[int, bytes] | ExportError | None:
    from sc2harness.validation.exports import export_players

    replay = source.load()
    try:
        return export_players(replay, options) if options.wants_any(replay) else None
    except ExportError as error:
        return error


def _stem(name: str, taken: set[str]) -> str:
    """A name that every file system accepts, and that no other game of the run has."""
    plain = re.sub(r"(?i)\.(SC2Replay|jsonl?|gz)\b", "", re.split(r"[/\\]", name)[-1])
    plain = re.sub(r"[^\w-]+", "-", plain)[:_LONGEST_STEM]
    stems = (plain if number == 1 else f"{plain}-{number}" for number in count(1))
    stem = next(stem for stem in stems if stem.casefold() not in taken)
    taken.add(stem.casefold())
    return stem
