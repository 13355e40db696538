"""Writes a file whole or not at all."""

import uuid
from pathlib import Path


def write_whole(path: Path, text: str) -> None:
    """As UTF-8 with LF line ends. If this raises OSError, an earlier file of that name is as it was."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_text(text, encoding="utf-8", newline="\n")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
