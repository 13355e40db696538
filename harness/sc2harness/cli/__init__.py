"""The `sc2harness` command. Each subcommand is the function `command` of the module with its name."""

import errno
import functools
import io
import os
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Annotated

import typer

from sc2harness.cli import helping
from sc2harness.cli.common import FAILED, INTERRUPTED, NOTHING_CHECKED, PIPE_CLOSED, emit, warn
from sc2harness.errors import ConfigError, HarnessError

app = typer.Typer(
    name="sc2harness",
    cls=helping.Program,
    help="Checks what StarCraft II players pressed against what happened in their replays.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        emit(f"sc2harness {version('sc2harness')}\n")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def _is_closed_pipe(error: Exception) -> bool:
    """Windows reports one as an invalid argument. So it does a bad file name, but then with that name."""
    if isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def _with_exit_status(command: Callable[..., None]) -> Callable[..., None]:
    """Turns what a user can cause into one line and an exit status. A traceback is always our bug."""

    @functools.wraps(command)
    def guarded(**arguments: object) -> None:
        try:
            try:
                command(**arguments)
            finally:
                sys.stdout.flush()
        except KeyboardInterrupt:
            warn("interrupted")
            status = INTERRUPTED
        except (HarnessError, OSError) as error:
            if _is_closed_pipe(error):
                # Python flushes once more on exit, and would complain.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                status = PIPE_CLOSED
            else:
                warn(f"error: {error}")
                status = NOTHING_CHECKED if isinstance(error, ConfigError | OSError) else FAILED
        else:
            return
        # Raised out here so that no traceback keeps a half-read run, and its workers, alive.
        raise typer.Exit(status)

    return guarded


for _name in helping.EXAMPLES:
    _command = import_module(f"{__name__}.{_name}").command
    app.command(_name, cls=helping.Command)(_with_exit_status(_command))


def main() -> None:
    # A terminal shows what it can. A pipe or a file gets the same bytes on every system.
    if isinstance(sys.stdout, io.TextIOWrapper):
        if sys.stdout.isatty():
            sys.stdout.reconfigure(errors="backslashreplace")
        else:
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    app(prog_name="sc2harness")
