"""`sc2harness fetch`: brings the manifest's public replays into a folder."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from sc2harness.cli.common import FAILED, emit, progress, warn
from sc2harness.errors import ConfigError, FetchError


def command(
    patterns: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME", help="Only these sets or names, as in aiarena or 'pro/76052-*'."),
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="DIR", exists=True, file_okay=False, help="Copy from this folder."),
    ] = None,
    folder: Annotated[
        Path, typer.Option("--to", metavar="DIR", file_okay=False, help="Where the replays go.")
    ] = Path("replays"),
    mirror: Annotated[
        str | None,
        typer.Option(metavar="URL", help="A host that serves REPOSITORY/COMMIT/PATH as GitHub does."),
    ] = None,
) -> None:
    """Download the public replays into replays/, and check their hashes."""
    from sc2harness.dataset.fetch import GITHUB, fetch, manifest
    from sc2harness.reports.terminal import safe

    if source and mirror:
        raise ConfigError("--from does not go with --mirror")
    replays = manifest(patterns or ())
    counts: Counter[str] = Counter()
    with progress(len(replays)) as advance:
        for replay in replays:
            try:
                counts[fetch(replay, folder, source or mirror or GITHUB)] += 1
            except FetchError as error:
                warn(str(error))
                counts["failed"] += 1
            advance()
    summary = f"{counts['fetched']} fetched, {counts['present']} already there, {counts['failed']} failed"
    emit(f"{safe(str(folder))}: {summary}\n")
    if counts["failed"]:
        raise typer.Exit(FAILED)
