"""What the commands share: finding games, running a job over them, and writing output.

    def command(paths: Paths, jobs: Jobs = None, time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
                scheduler: Scheduler = None) -> None:
        results = run_games(job, games(paths), jobs, time_limit, scheduler)
        emit(csv_lines(HEADERS, rows_of(results)))

A command ends with `typer.Exit(FAILED)` or by raising one of our errors. It imports anything slow
inside its body, so that `--help` stays quick.
"""

import logging
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sc2harness.cli.options import DEFAULT_TIME_LIMIT
from sc2harness.errors import ConfigError
from sc2harness.reading import Source

if TYPE_CHECKING:
    from sc2harness.dataset import Executor, Failure
    from sc2harness.dataset.filters import Filters

T = TypeVar("T")

FAILED = 1
"""A check failed, or a file was unreadable."""
NOTHING_CHECKED = 2
"""Wrong usage, no input found, or every game skipped."""
INTERRUPTED = 130
PIPE_CLOSED = 141


def emit(text: str | Iterable[str]) -> None:
    """Writes results to standard output, as they come. The text brings its own line ends."""
    for piece in [text] if isinstance(text, str) else text:
        sys.stdout.write(piece)


def warn(message: str) -> None:
    """One line on standard error."""
    from sc2harness.reports.terminal import safe

    print(f"sc2harness: {safe(message)}", file=sys.stderr)


def games(paths: Sequence[Path]) -> list[Source]:
    """The games under the paths. A path that is missing or holds no game is wrong usage."""
    from sc2harness.dataset.stream import searched

    search = searched(paths)
    if others := search.passed_over:
        files = "1 file that holds" if len(others) == 1 else f"{len(others)} files that hold"
        warn(f"passed over {files} no game: {others[0]}{', ...' if others[1:] else ''}")
    return search.games


def one_game(path: Path) -> Source:
    sources = games([path])
    if len(sources) > 1:
        raise ConfigError(f"{path} holds {len(sources)} games, and this command takes one")
    return sources[0]


def open_executor(jobs: int | None, time_limit: float, scheduler: str | None) -> "Executor":
    from sc2harness.dataset import InProcess, Processes
    from sc2harness.dataset.cluster import Cluster

    limit = time_limit if 0 < time_limit < math.inf else None
    if scheduler is None:
        return InProcess() if jobs == 0 else Processes(jobs, limit)
    if jobs is not None:
        raise ConfigError("--jobs does not go with --scheduler: the cluster's own workers set the pace")
    # Dask logs a traceback for each failed reconnection. What matters reaches the user as our error.
    logging.disable(logging.ERROR)
    try:
        return Cluster(scheduler, limit)
    except ImportError as error:
        raise ConfigError(f"--scheduler needs the extra `dask` of sc2harness ({error})") from error


@contextmanager
def progress(total: int) -> Iterator[Callable[..., None]]:
    """A bar with the time left, on a terminal only. Call what it yields once for each game done."""
    if total < 2 or not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TextColumn("games, time left"),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda *_: bar.advance(task)


def run_games(
    job: Callable[[Source], T],
    sources: Sequence[Source],
    jobs: int | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    scheduler: str | None = None,
    filters: "Filters | None" = None,
    quick: bool = False,
) -> Iterator[tuple[Source, "T | Failure"]]:
    """`dataset.run` with a progress bar, on the executor that the options ask for.

    The games that `filters` leave out are only counted. With `quick`, no filter reads events.
    """
    from sc2harness.dataset import run
    from sc2harness.dataset.filters import Filtered, Filters

    left_out = 0
    with open_executor(jobs, time_limit, scheduler) as executor, progress(len(sources)) as advance:
        for source, result in run(Filtered(job, filters or Filters(), quick), sources, executor, advance):
            if result is None:
                left_out += 1
            else:
                yield source, result
    if left_out == len(sources):
        raise ConfigError("no game meets the filters")
    if left_out:
        warn(f"the filters left out {left_out} of {len(sources)} games")
