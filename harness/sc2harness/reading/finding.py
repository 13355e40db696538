"""Lists the games under the paths that a user gave, without decoding any."""

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from sc2harness.errors import ConfigError, NotAReplayError, UnreadableError
from sc2harness.reading.listing import Listing, is_clutter, is_note, promises_games
from sc2harness.reading.source import Location, Source, as_unreadable


def find_games(paths: Iterable[str | os.PathLike[str]]) -> list[Source]:
    """Every game under `paths`, in the order given and by name within a folder or archive.

    A file that is reached twice is listed once. One that may hold a game but cannot be read is a Source that
    fails to load. Raises ConfigError for a path that does not exist.
    """
    return Search([paths] if isinstance(paths, str | os.PathLike) else paths).games


def matching(path: str | os.PathLike[str]) -> list[str]:
    """The path if it exists, or else what its `*` and `?` match: Windows' shells leave that to us."""
    name = os.fspath(path)
    if os.path.lexists(name):
        return [name]
    # Brackets are common in the names of replays, and are no pattern on Windows.
    return sorted(glob.glob(name.replace("[", "[[]"), recursive=True))  # noqa: PTH207 - it may be absolute


class Search:
    """`games` is as `find_games` gives it. `passed_over` has the files, and `empty` the paths, with none."""

    def __init__(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        self.games: list[Source] = []
        self.passed_over: list[str] = []
        self.empty: list[str] = []
        self._holds_games: dict[str, bool] = {}
        matches = {os.fspath(path): matching(path) for path in paths}
        for path, names in matches.items():
            if not names:
                raise ConfigError(f"{path}: no such file or folder")
        for path, names in matches.items():
            # What a pattern matches is taken like the files of a folder.
            held = [self._visit(name, named=name == path) for name in names]
            if not any(held):
                self.empty.append(path)

    def _visit(self, name: str, named: bool) -> bool:
        """Whether there are games under `name`, be they listed already under another."""
        real = Path(os.path.realpath(name))
        known = self._holds_games.get(str(real))
        if known or (known is not None and not named):
            return known
        self._holds_games[str(real)] = False
        before, held = len(self.games), []
        try:
            with as_unreadable(name):
                if real.is_dir():
                    entries = sorted(path.name for path in real.iterdir() if not is_clutter(path.name))
                    held = [self._visit(str(Path(name, entry)), named=False) for entry in entries]
                else:
                    self.games += self._in_file(name, real, named)
        except UnreadableError as error:
            self.games.append(Source(name, error))
        self._holds_games[str(real)] = any(held) or len(self.games) > before
        return self._holds_games[str(real)]

    def _in_file(self, name: str, real: Path, named: bool) -> Iterator[Source]:
        if real.is_file():
            yield from Listing(real, self.passed_over).games(name, Location(real), named)
        elif not real.exists() and not is_note(name):
            raise NotAReplayError(name, f"this is a link to {real}, which does not exist")
        elif named or promises_games(name):
            raise NotAReplayError(name, "this is not a regular file")
        else:
            self.passed_over.append(name)
