"""Digests that say whether two games, or two versions of some code, are the same."""

import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from sc2harness.game import Game


def of_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def of_files(paths: Iterable[Path]) -> str:
    """By their content alone, wherever they lie."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


@cache
def of_harness() -> str:
    """Our version, code and data. Installs from different commits can share a version number."""
    package = Path(__file__).parents[1]
    files = [path for path in package.rglob("*") if path.suffix in (".py", ".json", ".toml", ".csv")]
    return f"{version('sc2harness')}+{of_files(sorted(files, key=Path.as_posix))[:12]}"


@cache
def _of_version(path: str, modified: int, size: int) -> str:
    return of_files([Path(path)])[:16]


def of_module(name: str) -> str | None:
    """Of the file that importing `name` reads now; None where there is no such file."""
    try:
        spec = importlib.util.find_spec(name)
        if spec and spec.origin and spec.has_location:
            stat = os.stat(spec.origin)  # noqa: PTH116 (A Path for each of thousands of modules is slow.)
            return _of_version(spec.origin, stat.st_mtime_ns, stat.st_size)
    except Exception:  # Finding a module imports its package, which may do anything.
        return None
    return None


def of_imports() -> dict[str, str]:
    """Each module that this process has imported, other than Python's own and ours."""
    known = {*sys.stdlib_module_names, "sc2harness", "__main__", "__mp_main__"}
    # An alias, such as those that `six` makes, cannot be found again under its name.
    names = [
        name
        for name, module in sys.modules.copy().items()
        if name.partition(".")[0] not in known
        and getattr(getattr(module, "__spec__", None), "name", None) == name
    ]
    return {name: digest for name in sorted(names) if (digest := of_module(name))}


def of_game(game: Game) -> str | None:
    """The same for a replay and its JSON. None where there are no commands to tell games apart by."""
    replay, commands = game.replay, [(command.loop, command.link, command.index) for command in game.commands]
    facts = (replay.base_build, replay.loops, replay.tracker_events is None, commands)
    return of_bytes(repr(facts).encode()) if commands else None
