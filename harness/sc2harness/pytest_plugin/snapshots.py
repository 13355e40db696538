"""Selection snapshots for syrupy: the extension that stores them, and the gate that a game must pass."""

from pathlib import Path
from typing import Any

import pytest
from syrupy.assertion import SnapshotAssertion
from syrupy.data import SnapshotCollection
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from sc2harness.game import Game
from sc2harness.model import Replay
from sc2harness.reports.snapshot import selection_snapshot
from sc2harness.validation.selections import verify_selections


class TextSnapshotExtension(SingleFileSnapshotExtension):
    """One `.txt` file for each snapshot, in UTF-8 with LF line ends on every system."""

    file_extension = "txt"
    _write_mode = WriteMode.TEXT

    def serialize(self, data: Any, **_: Any) -> str:
        if not isinstance(data, str):
            raise TypeError(f"a text snapshot takes a str, not {type(data).__name__}")
        return data

    @classmethod
    def write_snapshot_collection(cls, *, snapshot_collection: SnapshotCollection, **_: Any) -> None:
        # syrupy's own text mode writes the system's line ends. Its reader accepts either.
        (snapshot,) = snapshot_collection
        Path(snapshot_collection.location).write_bytes(str(snapshot.data).encode())


def checked_snapshot(replay: Replay, stored: SnapshotAssertion | None = None) -> str:
    """The game's selection snapshot. Fails the test instead if the selections are not proved right.

    It fails before syrupy sees any text, so `--snapshot-update` cannot record such a game. Pass the
    assertion as `stored`, or else an update deletes the game's old snapshot as unused.
    """
    __tracebackhide__ = True
    results = verify_selections(Game(replay))
    problems = [
        f"player {player_id}, violations: {result.violations}; the first is {result.findings[0]}"
        for player_id, result in results.items()
        if result.violations
    ]
    if not any(result.checks for result in results.values()):
        problems.append("no player made a selection that could be checked")
    if problems:
        if stored is not None:
            # A comparison that fails in `serialize` marks the file as in use, and writes nothing.
            _ = stored == problems
        pytest.fail("\n".join(["These selections are not fit for a snapshot:", *problems]), pytrace=False)
    return selection_snapshot(replay)
