"""Writes a file whole or not at all."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_WAITS = (0.01, 0.05, 0.25)


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """A new file beside `path`. It takes that name if the block ends well, and is removed otherwise."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield draft
        for seconds in _WAITS:
            try:
                draft.replace(path)
                return
            except PermissionError:
                # Windows refuses while anyone has either file open, as a virus scanner does for a moment.
                time.sleep(seconds)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, text: str) -> None:
    """As UTF-8 with LF line ends. If this raises OSError, an earlier file of that name is as it was."""
    with drafted(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
