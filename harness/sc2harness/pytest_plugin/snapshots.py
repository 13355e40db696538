"""Selection snapshots for syrupy: the extension that stores them, and the gate that a game must pass."""

import hashlib
import os
from pathlib import Path
from typing import Any

import pytest
from syrupy.assertion import SnapshotAssertion
from syrupy.data import SnapshotCollection
from syrupy.extensions.base import AbstractSyrupyExtension
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from sc2harness.game import Game
from sc2harness.model import Replay
from sc2harness.reports.snapshot import selection_snapshot
from sc2harness.validation.selections import verify_selections
from sc2harness.validation.wholeness import missing_parts

_NAME_BYTES = 100


class TextSnapshotExtension(SingleFileSnapshotExtension):
    """One `.txt` file for each snapshot, in UTF-8 with LF line ends on every system.

    syrupy drops slashes from a name and cuts a long one, so two tests could share a file. Such a name ends in
    a digest of the whole, unless the snapshot is there already under syrupy's name.
    """

    file_extension = "txt"
    _write_mode = WriteMode.TEXT
    takes_shared_names = True

    @classmethod
    def get_snapshot_name(cls, *, test_location: Any, index: Any = 0) -> str:
        whole = AbstractSyrupyExtension.get_snapshot_name(test_location=test_location, index=index)
        shared = super().get_snapshot_name(test_location=test_location, index=index)
        if shared == whole and len(whole.encode()) <= _NAME_BYTES:
            return whole
        digest = hashlib.sha256(whole.encode()).hexdigest()[:10]
        own = f"{shared.encode()[:_NAME_BYTES].decode(errors='ignore')}-{digest}"
        folder = cls.dirname(test_location=test_location)
        # Unlike Path's, this `isfile` takes a name that is too long for a file.
        recorded = [name for name in (own, shared) if os.path.isfile(Path(folder, f"{name}.txt"))]  # noqa: PTH113
        return shared if cls.takes_shared_names and recorded == [shared] else own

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
    game = Game(replay)
    results = verify_selections(game)
    problems = missing_parts(game, replay.loops) + [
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
