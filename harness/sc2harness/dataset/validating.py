"""The job that validates one game, in whichever process it lands."""

import re
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from sc2harness.dataset import fingerprints
from sc2harness.errors import ConfigError
from sc2harness.model import Race, Replay
from sc2harness.reading import Source
from sc2harness.tables import table_files
from sc2harness.validation import Options, matchup, validate
from sc2harness.validation.results import GameResult


@dataclass(frozen=True, slots=True)
class Filters:
    """A game is wanted if it meets one value of each field that has any."""

    races: tuple[Race, ...] = ()
    matchups: tuple[str, ...] = ()
    builds: tuple[range, ...] = ()

    def admit(self, replay: Replay) -> bool:
        return (
            (not self.races or any(player.race in self.races for player in replay.players))
            and (not self.matchups or matchup(replay) in self.matchups)
            and (not self.builds or any(replay.base_build in builds for builds in self.builds))
        )


def parse_matchup(text: str) -> str:
    """`ZvP`, in any case and either order, as `matchup` spells it."""
    if not (match := re.fullmatch(r"([PTZ])V([PTZ])", text.strip().upper())):
        raise ConfigError(f"{text!r} is not a matchup; write two races' letters, as in PvZ")
    return "v".join(sorted(match.groups()))


def parse_builds(text: str) -> range:
    """One base build, or `FIRST-LAST`."""
    match = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", text.strip(), re.ASCII)
    if not match or not (builds := range(int(match[1]), int(match[2] or match[1]) + 1)):
        raise ConfigError(f"{text!r} is not a base build; write 75689, or a range such as 75689-76052")
    return builds


@dataclass(frozen=True, slots=True)
class Validated:
    result: GameResult | None
    """None for a game that the filters leave out."""
    game: str | None = None
    """The game's fingerprint, by which duplicates are known."""


@dataclass(frozen=True, slots=True)
class ValidationJob:
    options: Options
    filters: Filters = Filters()
    tables: tuple[tuple[str, bytes], ...] = ()
    """The user's table files, for a worker that cannot see their folder."""

    def detached(self) -> "ValidationJob":
        """The same job for a machine without this disk."""
        if self.options.tables is None:
            return self
        tables = tuple((path.name, path.read_bytes()) for path in table_files(self.options.tables))
        return replace(self, tables=tables)

    def __call__(self, source: Source) -> Validated:
        replay = source.load()
        if not self.filters.admit(replay):
            return Validated(None)
        with ExitStack() as stack:
            options = self.options
            if self.tables:
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="sc2harness-")))
                for name, content in self.tables:
                    (folder / name).write_bytes(content)
                options = replace(options, tables=folder)
            return Validated(validate(replay, options), fingerprints.of_game(replay))
