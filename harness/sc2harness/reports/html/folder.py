"""A report's folder. Other files in it are left alone, and an earlier report stays until the new is whole."""

import re
import tempfile
from pathlib import Path
from typing import Self

from sc2harness.errors import ConfigError

INDEX = "index.html"

_PAGE_NAME = re.compile(r"game-\d+-player-\d+\.html|games-\d+\.html")
_SIGNATURE = b'<meta name="generator" content="sc2harness report'
_HEAD_BYTES = 1024


def _is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return _SIGNATURE in file.read(_HEAD_BYTES)


class Folder:
    """Pages wait in a hidden folder until `publish`. A foreign file in the way raises ConfigError."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._require_free(INDEX)
        path.mkdir(parents=True, exist_ok=True)
        self._drafts = tempfile.TemporaryDirectory(prefix=".sc2harness-", dir=path)
        self._names: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._drafts.cleanup()

    def _require_free(self, name: str) -> None:
        path = self._path / name
        if (path.exists() or path.is_symlink()) and not _is_ours(path):
            raise ConfigError(
                f"{path} is in the way, and is no page of a report; move it, or use another --out"
            )

    def write(self, name: str, page: str) -> None:
        self._require_free(name)
        Path(self._drafts.name, name).write_text(page, encoding="utf-8", newline="\n")
        self._names.add(name)

    def publish(self) -> None:
        for name in sorted(self._names, key=lambda name: name == INDEX):
            Path(self._drafts.name, name).replace(self._path / name)
        # An earlier report's pages would pass for this one's.
        for old in self._path.iterdir():
            if old.name not in self._names and _PAGE_NAME.fullmatch(old.name) and _is_ours(old):
                old.unlink()
