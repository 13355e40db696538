"""The selection snapshot as an assertion. Its diff is plain text, which CI logs and JUnit files keep."""

import difflib
from pathlib import Path

from syrupy.assertion import SnapshotAssertion

from sc2harness.model import Replay
from sc2harness.pytest_plugin.snapshots import TextSnapshotExtension, checked_snapshot


class _OwnFileExtension(TextSnapshotExtension):
    takes_shared_names = False


class AssertSelections:
    def __init__(self, snapshot: SnapshotAssertion) -> None:
        self._snapshot = snapshot.use_extension(TextSnapshotExtension)

    def __call__(self, replay: Replay) -> None:
        __tracebackhide__ = True
        text = checked_snapshot(replay, self._snapshot)
        snapshot = self._snapshot
        if snapshot.update_snapshots:
            # A file under a shared name may be another game's, so it is never written over.
            path = Path(
                snapshot.extension.get_location(test_location=snapshot.test_location, index=snapshot.index)
            )
            if path.is_file() and path.read_text(encoding="utf-8", errors="replace") != text:
                snapshot = snapshot(extension_class=_OwnFileExtension)
        if snapshot == text:
            return
        attempt = self._snapshot.executions[self._snapshot.num_executions - 1]
        if attempt.exception:
            raise attempt.exception
        if attempt.recalled_data is None:
            raise AssertionError("This game has no snapshot yet. Record one with --snapshot-update.")
        stored = str(attempt.recalled_data).splitlines()
        diff = difflib.unified_diff(stored, text.splitlines(), "snapshot", "now", lineterm="")
        advice = "The selections differ from their snapshot. If that is right, run with --snapshot-update."
        raise AssertionError("\n".join([advice, *diff]))
