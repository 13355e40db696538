"""The layout of `--help`: commands and options in groups, whole summaries, and an example of each command."""

import inspect
from typing import Any

from typer.core import TyperCommand, TyperGroup

from sc2harness.cli.groups import filter_options, limit_options

_GAMES = "replays/scripted"
_GAME = f"{_GAMES}/protoss-zerg.SC2Replay"
_COMMANDS = {
    "Check an emulator": {
        "validate": f"{_GAMES} --until 2:00 --unit-error 0.5",
        "diagnose": f"{_GAMES} --all",
        "report": f"{_GAME} --out report",
        "export": f"{_GAMES} --players Protoss --out fixtures",
    },
    "Look into games": {
        "info": f"{_GAMES} --matchup PvZ",
        "production": f"{_GAME} --player 2",
        "selections": f"{_GAME} --at 2:00",
        "commands": f"{_GAME} --format csv",
        "positions": f"{_GAME} --at 2:30",
        "multitask": f"{_GAMES} --format csv",
    },
    "Keep up with patches and replays": {
        "discover": f"{_GAMES} --check",
        "constants": _GAME,
        "fetch": "aiarena",
    },
}
EXAMPLES = {
    name: f"sc2harness {name} {arguments}"
    for group in _COMMANDS.values()
    for name, arguments in group.items()
}
"""Every command, in the order of the help."""

_OPTIONS = {
    "Which games": {*inspect.signature(filter_options).parameters},
    "Your own emulator": {"emulator", "emulator_cmd", "emulator_timeout", "log"},
    "Tolerances": {"config", *inspect.signature(limit_options).parameters},
    "Baselines": {"baseline", "baseline_by", "baseline_slack", "save_baseline"},
    "Many games at once": {"jobs", "time_limit", "scheduler"},
}


class Program(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, EXAMPLES))
        for heading, names in _COMMANDS.items():
            summaries = [(self.commands[name].help or "").split("\n\n")[0] for name in names]
            with formatter.section(heading):
                formatter.write_dl([(n.ljust(width), text) for n, text in zip(names, summaries, strict=True)])
        formatter.write("\n`sc2harness COMMAND --help` shows a command's options and an example.\n")


class Command(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        # Not wrapped, so that it can be copied.
        formatter.write(f"\nExample:\n  {EXAMPLES[str(self.name)]}\n")
        rows: dict[str, list[tuple[str, str]]] = {name: [] for name in ("Arguments", "Options", *_OPTIONS)}
        for parameter in self.get_params(ctx):
            plain = "Arguments" if parameter.param_type_name == "argument" else "Options"
            heading = next((name for name, members in _OPTIONS.items() if parameter.name in members), plain)
            if row := parameter.get_help_record(ctx):
                rows[heading].append(row)
        for heading in filter(rows.get, rows):
            with formatter.section(heading):
                formatter.write_dl(rows[heading])
