"""Records what the harness on the path offers and stores. `first/` was made with that of commit 9fbac0d:

    PYTHONPATH=RELEASE/harness python tests/released/record.py tests/released/first

Never record it again with later code: it stands for what users already have.
"""

import dataclasses
import enum
import inspect
import json
import os
import pkgutil
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import typer.main
from typer.testing import CliRunner

from sc2harness.cli import app

SCRIPTED = Path(__file__).resolve().parents[2] / "replays" / "scripted"
GAME = "games/protoss-zerg.SC2Replay"
NAIVE = "--emulator naive_emulator:NaiveEmulator"
PLUGIN = ("-p", "sc2harness", "-p", "syrupy", "--sc2-replays=games", "plugin_tests.py")

NAMES = {
    "sc2harness": "Options Tolerance find_games load measure_multitasking named_orders read_selections "
    "read_truth validate",
    "sc2harness.commands": "Order",
    "sc2harness.dataset": "Executor Failure InProcess Processes require_games run",
    "sc2harness.dataset.cluster": "Cluster",
    "sc2harness.emulator": "Emulation",
    "sc2harness.emulator.protocol": "BuildingChanged BuildingFinished BuildingStarted Emulator "
    "EmulatorFactory Finished Input Order SelectionChanged Setup StartingUnit State UnitGained UnitLost "
    "UnitsSeen",
    "sc2harness.errors": "ConfigError DamagedError EmulatorError FetchError HarnessError NotAReplayError "
    "TableError TooLargeError UnreadableError UnsupportedBuildError",
    "sc2harness.model": "ACTIVE_SELECTION CameraMove Command CommandRepeat GameEvent GroupAction GroupUpdate "
    "Mask MaskKind Mode Player PlayerStats QUEUED_FLAG Race Replay Retarget STANDARD_MODES SelectionDelta "
    "Tags Target TargetData TargetPoint TargetUnit TrackerEvent UnitBorn UnitDied UnitFinished "
    "UnitOwnerChanged UnitStarted UnitTypeChanged UpgradeFinished UserLeft pack_tag position_step",
    "sc2harness.multitask": "GroupUse Multitasking Span Timeline measure_multitasking read_timelines",
    "sc2harness.reading": "Source find_games load",
    "sc2harness.selection_history": "SelectedUnit SelectionChange SelectionState read_selections",
    "sc2harness.unit_types": "COUNTED base_type",
}
"""Every name that the release's manual or examples showed."""

_OUTPUTS = {
    f"validate {GAME} -j0 --ticks --until 1:00 --baseline naive.json {NAIVE}": ("json", "csv", "junit"),
    f"validate {GAME} -j0 --until 1:00 --type-error 0 --emulator naive_emulator:idle": ("json", "junit"),
    f"selections {GAME}": ("jsonl", "csv"),
    f"selections {GAME} --at 1:00": ("jsonl", "csv"),
    f"commands {GAME}": ("jsonl", "csv"),
    f"discover {GAME} -j0 --check": ("json",),
    f"multitask {GAME} -j0": ("json", "csv"),
    f"info {GAME} -j0": ("json", "csv"),
}


def sc2harness(arguments):
    return CliRunner().invoke(app, arguments.split(), catch_exceptions=False)


def lay_out_games():
    shutil.copytree(SCRIPTED, "games")
    Path("games/round 1").mkdir()
    Path("games/terran-protoss.SC2Replay").rename("games/round 1/terran-protoss.SC2Replay")


def options():
    """Each command's options, with their defaults."""
    return {
        name: [f"{option}={one.default}" for one in command.params for option in one.opts if option[0] == "-"]
        for name, command in typer.main.get_command(app).commands.items()
    }


def signatures():
    """For each name, the parameters in order. `*` marks keywords, and `=` those with a default."""
    found = {}
    for module, names in NAMES.items():
        for name in names.split():
            value = pkgutil.resolve_name(f"{module}:{name}")
            if isinstance(value, enum.EnumType):
                # Its signature is Python's own, and differs between versions. Its members are ours.
                found[f"{module}.{name}"] = [f"{member.name}:{member.value}" for member in value]
                continue
            has_one = inspect.isfunction(value) or dataclasses.is_dataclass(value)
            has_one = has_one or (inspect.isclass(value) and inspect.isfunction(value.__init__))
            found[f"{module}.{name}"] = [
                f"{'*' * (one.kind is one.KEYWORD_ONLY)}{one.name}{'=' * (one.default is not one.empty)}"
                for one in (inspect.signature(value).parameters.values() if has_one else ())
            ]
    return found


def fields():
    """The fields of each output: paths in JSON, columns in CSV, and elements and attributes in JUnit."""
    found = {}
    for command, formats in _OUTPUTS.items():
        for name in formats:
            text = sc2harness(f"{command} --format {name}").stdout
            if name == "csv":
                names = text.splitlines()[0].split(",")
            elif name == "junit":
                elements = ElementTree.fromstring(text).iter()
                names = sorted({f"{one.tag}.{key}" for one in elements for key in one.attrib})
            else:
                records = text.splitlines() if name == "jsonl" else [text]
                names = sorted(set(_paths([json.loads(record) for record in records], "")))
            found[f"{command} --format {name}"] = names
    return found


def _paths(value, path):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _paths(inner, f"{path}.{key}".lstrip("."))
    elif isinstance(value, list) and value:
        for inner in value:
            yield from _paths(inner, path)
    else:
        yield path


def _record(folder):
    shutil.copytree(folder, ".", dirs_exist_ok=True)
    lay_out_games()
    sc2harness("validate games -j0 --save-baseline baseline.json")
    sc2harness(f"validate games -j0 --until 1:00 {NAIVE} --save-baseline naive.json")
    sc2harness(f"validate {GAME} -j0 --out results")
    sc2harness("discover games -j0 --write tables")
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    subprocess.run(
        [sys.executable, "-m", "pytest", *PLUGIN, "--snapshot-update"], env=environment, check=True
    )
    Path("program.txt").write_bytes(subprocess.check_output([sys.executable, "program.py"]))
    parts = {"options": options(), "signatures": signatures(), "fields": fields()}
    interface = {part: {key: " ".join(words) for key, words in rows.items()} for part, rows in parts.items()}
    Path("interface.json").write_text(json.dumps(interface, indent=1) + "\n", encoding="utf-8")
    # Under its own name, syrupy would take these for the project's own unused snapshots.
    Path("__snapshots__").rename("snapshots")
    shutil.copytree(".", folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("games", ".*", "__*"))


if __name__ == "__main__":
    destination = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        _record(destination)
