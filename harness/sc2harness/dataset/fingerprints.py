"""Digests that say whether two games, or two versions of some code, are the same."""

import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from sc2harness.model import Command, Replay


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


def of_game(replay: Replay) -> str | None:
    """The same for a replay and its JSON. None where there are no commands to tell games apart by."""
    commands = [
        (event.loop, event.link, event.index) for event in replay.game_events if type(event) is Command
    ]
    facts = (replay.base_build, replay.loops, replay.tracker_events is None, commands)
    return of_bytes(repr(facts).encode()) if commands else None
