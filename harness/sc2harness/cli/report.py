"""`sc2harness report`: validates games and writes the result as static HTML."""

import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
    Tables,
    TimeLimit,
    Until,
)
from sc2harness.errors import ConfigError
from sc2harness.reading import Source

if TYPE_CHECKING:
    from sc2harness.dataset.filters import Filters
    from sc2harness.validation import Options, Tolerance


@option_groups(filters=filter_options, limits=limit_options)
def command(
    paths: Paths,
    *,
    out: Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="Where the pages go.")],
    pages: Annotated[int, typer.Option(metavar="N", min=0, help="Draw the N failed and worst games.")] = 30,
    until: Until = None,
    movement: Movement = False,
    tables: Tables = None,
    filters: "Filters",
    players: Players = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="Tolerances, as for validate.")] = None,
    limits: "list[Tolerance]",
    emulator: Emulator = None,
    emulator_cmd: EmulatorCmd = None,
    emulator_timeout: EmulatorTimeout = 10,
    jobs: Jobs = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
) -> None:
    """Validate and diagnose games, and draw the results as HTML pages. Start at index.html.

    A LIMIT is a tolerance, as for validate.
    """
    from sc2harness import dataset
    from sc2harness.dataset.closeup import by_urgency
    from sc2harness.dataset.results import Results
    from sc2harness.dataset.settings import checked_options
    from sc2harness.dataset.validating import ValidationJob
    from sc2harness.dataset.verdict import Run
    from sc2harness.diagnosis import conclude
    from sc2harness.emulator.external import chosen_emulator
    from sc2harness.reports import html
    from sc2harness.reports.terminal import safe
    from sc2harness.validation.config import configured
    from sc2harness.validation.tolerances import is_of_movement

    theirs = chosen_emulator(emulator, emulator_cmd, emulator_timeout)
    if theirs:
        theirs.check()
    asked = [*configured(config), *limits]
    movement = movement or any(map(is_of_movement, limits))
    options = checked_options(
        asked, until=until, tables=tables, emulator=theirs, players=players or (), movement=movement
    )
    sources = common.games(paths)

    with (
        html.Folder(out) as folder,
        Results(sources) as results,
        redirect_stdout(sys.stderr),
        common.open_executor(jobs, time_limit, None) as executor,
    ):
        with common.progress(len(sources)) as advance:
            results.fill(ValidationJob(options, filters, diagnosing=True), executor, None, advance)
        run = Run(results, options.tolerances, asked=asked)
        if not run.summary.overall.games:
            raise ConfigError(run.unchecked)
        diagnosis = conclude(row.examined for row in results if row.examined and not row.duplicate_of)
        urgent = by_urgency(row.result for row in results if not row.duplicate_of)
        ranks = {file: rank for rank, file in enumerate(urgent, 1)}
        chosen = {s.name: number for number, s in enumerate(sources) if ranks.get(s.name, pages + 1) <= pages}
        drawn: dict[str, dict[int, str]] = {}
        job = partial(_draw, options, chosen)
        with common.progress(len(chosen)) as advance:
            for source, outcome in dataset.run(job, [sources[n] for n in chosen.values()], executor, advance):
                if isinstance(outcome, dataset.Failure):
                    common.warn(f"{source.name}: its pages could not be drawn: {outcome.reason}")
                    continue
                drawn[source.name] = {
                    player: html.page_name(chosen[source.name], player) for player in outcome
                }
                for player_id, name in drawn[source.name].items():
                    folder.write(name, outcome[player_id])
        for name, page in html.index_pages(run, diagnosis, ranks, drawn, pages, options.until).items():
            folder.write(name, page)
        folder.publish()

    games = run.summary.overall.games
    common.emit(f"{safe(str(out / 'index.html'))}: {run.verdict}; pages for {len(drawn)} of {games} games\n")
    if diagnosis.wrong:
        common.warn(f"rules that the emulator has wrong: {len(diagnosis.wrong)}; they head the index")
    if run.verdict == "failed" or len(drawn) < len(chosen):
        raise typer.Exit(common.FAILED)
    if run.verdict != "passed":
        raise ConfigError(run.unchecked)


def _draw(options: "Options", numbers: dict[str, int], source: Source) -> dict[int, str]:
    """The game's pages by player id."""
    from sc2harness.dataset.closeup import closeups
    from sc2harness.reports.html import player_page

    found = {closeup.player: closeup for closeup in closeups(source.load(), options)}
    return {
        player.player_id: player_page(
            closeup, numbers[source.name], [other for other in found if other != player]
        )
        for player, closeup in found.items()
    }
