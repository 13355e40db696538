"""The job that validates one game, in whichever process it lands."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sc2harness.dataset import fingerprints
from sc2harness.dataset.filters import Filters
from sc2harness.game import Game
from sc2harness.model import Player, Replay, Speed
from sc2harness.reading import Source
from sc2harness.tables import table_files
from sc2harness.validation import Options
from sc2harness.validation.exports import is_export, validate_export
from sc2harness.validation.game import validate_game
from sc2harness.validation.results import GameResult

if TYPE_CHECKING:
    from sc2harness.diagnosis import Examined


@dataclass(frozen=True, slots=True)
class About:
    """What a reader knows a game by."""

    players: tuple[Player, ...]
    map_name: str
    played_at: datetime | None
    speed: Speed | None
    seconds: float

    @classmethod
    def of(cls, replay: Replay) -> Self:
        return cls(replay.players, replay.map_name, replay.played_at, replay.speed, replay.seconds)


@dataclass(frozen=True, slots=True)
class Validated:
    result: GameResult | None
    """None for a game that the filters leave out."""
    game: str | None = None
    """The game's fingerprint, by which duplicates are known."""
    about: About | None = None
    examined: "Examined | None" = None


@dataclass(frozen=True, slots=True)
class Job:
    """Work on one game under some options, which may travel to another machine."""

    options: Options
    filters: Filters = field(default_factory=Filters)
    tables: tuple[tuple[str, bytes], ...] = ()
    """The user's table files, for a worker that cannot see their folder."""

    def detached(self) -> Self:
        """The same job for a machine without this disk."""
        if self.options.tables is None:
            return self
        tables = tuple((path.name, path.read_bytes()) for path in table_files(self.options.tables))
        return replace(self, tables=tables)

    @contextmanager
    def _options_here(self) -> Iterator[Options]:
        if not self.tables:
            yield self.options
            return
        with tempfile.TemporaryDirectory(prefix="sc2harness-") as folder:
            for name, content in self.tables:
                Path(folder, name).write_bytes(content)
            yield replace(self.options, tables=Path(folder))


@dataclass(frozen=True, slots=True)
class ValidationJob(Job):
    diagnosing: bool = False
    """Also gather the evidence for a diagnosis."""

    def __call__(self, source: Source) -> Validated:
        may_be_export = ".jsonl" in source.name.lower() and self.filters == Filters()
        if may_be_export and is_export(content := source.read_bytes()):
            result = validate_export(content, self.options, source.name)
            return Validated(result if result.players or not self.options.players else None)
        if not self.filters.admit(source):
            return Validated(None)
        replay = source.load(observers=False)
        if not self.options.wants_any(replay):
            return Validated(None)
        with self._options_here() as options:
            game = Game(replay, options.tables)
            result = validate_game(game, options)
            examined = None
            if self.diagnosing:
                # It needs numpy, which is slow to import.
                from sc2harness.diagnosis.examining import examine

                examined = examine(game, options)
        return Validated(result, fingerprints.of_game(game), About.of(replay), examined)
