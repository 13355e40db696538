"""`sc2harness report`: validates games and writes the result as static HTML."""

import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sc2harness.cli import common
from sc2harness.cli.options import DEFAULT_TIME_LIMIT, Jobs, Paths, Players, Tables, TimeLimit
from sc2harness.errors import ConfigError
from sc2harness.reading import Source

if TYPE_CHECKING:
    from sc2harness.validation import Options

_Text = str | None


def command(
    paths: Paths,
    out: Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="Where the pages go.")],
    pages: Annotated[int, typer.Option(metavar="N", min=0, help="Draw the N failed and worst games.")] = 30,
    until: Annotated[
        _Text, typer.Option(metavar="M:SS", help="Check each game only up to this time.")
    ] = None,
    tables: Tables = None,
    players: Players = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="Tolerances, as for validate.")] = None,
    emulator: Annotated[_Text, typer.Option(metavar="MODULE:FACTORY", help="As for validate.")] = None,
    emulator_cmd: Annotated[_Text, typer.Option(metavar="COMMAND", help="As for validate.")] = None,
    emulator_timeout: Annotated[float, typer.Option(metavar="SECONDS", help="As for validate.")] = 10,
    jobs: Jobs = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
) -> None:
    """Validate games and write self-contained HTML pages; index.html is the entry."""

    from sc2harness import dataset
    from sc2harness.dataset.closeup import worth_a_look
    from sc2harness.dataset.results import Results
    from sc2harness.dataset.settings import checked_options
    from sc2harness.dataset.validating import ValidationJob
    from sc2harness.dataset.verdict import Run
    from sc2harness.emulator.external import chosen_emulator
    from sc2harness.reports import html
    from sc2harness.reports.terminal import safe
    from sc2harness.validation.config import configured

    theirs = chosen_emulator(emulator, emulator_cmd, emulator_timeout)
    if theirs:
        theirs.check()
    asked = configured(config)
    options = checked_options(asked, until=until, tables=tables, emulator=theirs, players=players or ())
    sources = common.games(paths)
    out.mkdir(parents=True, exist_ok=True)

    def write(name: str, page: str) -> None:
        (out / name).write_text(page, encoding="utf-8", newline="\n")

    with (
        Results(sources) as results,
        redirect_stdout(sys.stderr),
        common.open_executor(jobs, time_limit, None) as executor,
    ):
        with common.progress(len(sources)) as advance:
            results.fill(ValidationJob(options), executor, None, advance)
        run = Run(results, options.tolerances, asked=asked)
        originals = ((number, row.result) for number, row in enumerate(results) if not row.duplicate_of)
        chosen = worth_a_look(originals, pages)
        # An earlier report's pages would pass for this one's.
        for old in out.iterdir():
            if old.name == "index.html" or html.PAGE_NAME.fullmatch(old.name):
                old.unlink()
        drawn: dict[int, list[int]] = {}
        job = partial(_draw, options, {sources[number].name: number for number in chosen})
        with common.progress(len(chosen)) as advance:
            outcomes = dataset.run(job, [sources[number] for number in chosen], executor, advance)
            for number, (source, outcome) in zip(chosen, outcomes, strict=True):
                if isinstance(outcome, dataset.Failure):
                    common.warn(f"{source.name}: its pages could not be drawn: {outcome.reason}")
                    continue
                drawn[number] = list(outcome)
                for player_id, page in outcome.items():
                    write(html.page_name(number, player_id), page)
        for name, page in html.index_pages(run, drawn, options.until).items():
            write(name, page)

    common.emit(
        f"{safe(str(out / 'index.html'))}: {run.verdict}; pages for {len(drawn)} of {len(sources)} games\n"
    )
    if run.verdict == "failed" or len(drawn) < len(chosen):
        raise typer.Exit(common.FAILED)
    if run.verdict != "passed":
        raise ConfigError(run.unchecked)


def _draw(options: "Options", numbers: dict[str, int], source: Source) -> dict[int, str]:
    """The game's pages by player id."""
    from sc2harness.dataset.closeup import closeups
    from sc2harness.reports.html import player_page

    by_player = {closeup.player.player_id: closeup for closeup in closeups(source.load(), options)}
    number, player_ids = numbers[source.name], list(by_player)
    return {player_id: player_page(closeup, number, player_ids) for player_id, closeup in by_player.items()}
