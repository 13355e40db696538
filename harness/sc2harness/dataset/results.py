"""Validates many games, keeps each result as it comes, and takes up a run where it stopped."""

import pickle
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Self

from sc2harness.dataset import fingerprints
from sc2harness.dataset.executors import Executor, Failure
from sc2harness.dataset.stored import read_stored, write_stored
from sc2harness.dataset.stream import in_order
from sc2harness.dataset.validating import Validated, ValidationJob
from sc2harness.emulator.external import CommandEmulator, PythonEmulator
from sc2harness.errors import ConfigError, UnreadableError
from sc2harness.reading import Source
from sc2harness.tables import table_files
from sc2harness.validation import Options
from sc2harness.validation.results import GameResult


@dataclass(frozen=True, slots=True)
class Row:
    """One game of a run. `sha256` is of its file, and None if that could not be read at all."""

    result: GameResult
    sha256: str | None = None
    duplicate_of: str | None = None
    finished: bool = True
    """False where the job was cut off, so that the result says nothing about the game."""


@dataclass(frozen=True, slots=True)
class _Outcome:
    validated: Validated
    sha256: str | None
    finished: bool = True
    reused: bool = False


class Store:
    """A folder of results, one file per game, named by a digest of all that the result depends on."""

    def __init__(self, folder: Path, job: ValidationJob) -> None:
        options = job.options
        code: list[Path] = []
        settings = {field.name: getattr(options, field.name) for field in fields(options)}
        if isinstance(options.emulator, PythonEmulator | CommandEmulator):
            code = options.emulator.files()
        elif settings.pop("emulator") is not Options().emulator:
            raise ConfigError("results can be stored only for an emulator that is given by name or command")
        tables = table_files(options.tables) if settings.pop("tables") else []
        depends_on = (
            fingerprints.of_harness(),
            settings,
            job.filters,
            fingerprints.of_files(tables),
            fingerprints.of_files(code),
        )
        self._settings = ascii(depends_on)
        self._folder = folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ConfigError(f"{folder} cannot hold results: {error.strerror}") from None

    def _path(self, sha256: str) -> Path:
        return self._folder / f"{fingerprints.of_bytes((sha256 + self._settings).encode())[:32]}.json"

    def get(self, sha256: str) -> Validated | None:
        # A result that is missing or damaged is simply computed again.
        with suppress(ConfigError):
            return read_stored(self._path(sha256), Validated, "a stored result")
        return None

    def put(self, sha256: str, validated: Validated) -> None:
        write_stored(self._path(sha256), validated)


def _outcome(job: ValidationJob, executor: Executor, store: Store | None, source: Source) -> _Outcome:
    try:
        sha256 = fingerprints.of_bytes(source.read_bytes())
    except UnreadableError as error:
        return _failed(source, Failure.of(error), None)
    if store and (kept := store.get(sha256)):
        return _Outcome(kept, sha256, reused=True)
    validated = executor.call(job, source)
    if isinstance(validated, Failure):
        return _failed(source, validated, sha256)
    if store and _repeatable(job, validated.result):
        store.put(sha256, validated)
    return _Outcome(validated, sha256)


def _repeatable(job: ValidationJob, result: GameResult | None) -> bool:
    """Someone's emulator that crashed or hung gets another try, like a game whose worker was lost."""
    if result is None or result.status != "failed" or job.options.emulator is Options().emulator:
        return True
    return bool(result.players) and all(player.unit_error for player in result.players)


def _failed(source: Source, failure: Failure, sha256: str | None) -> _Outcome:
    unreadable = failure.kind == "unreadable"
    result = GameResult(
        file=source.name, status="unreadable" if unreadable else "failed", reason=failure.reason
    )
    return _Outcome(Validated(result), sha256, finished=unreadable)


class Results:
    """The rows of a run in input order, as often as they are asked for.

    They wait in a temporary file, so that memory does not grow with the dataset.
    """

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - closed by __exit__
        self._offsets: list[int | None] = [None] * len(sources)
        self.filtered_out = 0
        self.reused = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    @property
    def not_run(self) -> int:
        """Games that an interrupted `fill` did not reach."""
        return self._offsets.count(None)

    def fill(
        self,
        job: ValidationJob,
        executor: Executor,
        store: Store | None = None,
        on_done: Callable[[], object] = lambda: None,
    ) -> None:
        """Validates every source. If it is interrupted, the rows that were finished stay."""

        def keep(index: int, outcome: _Outcome) -> None:
            offset = self._file.seek(0, 2)
            self._file.write(pickle.dumps(outcome))
            self._offsets[index] = offset
            self.filtered_out += outcome.validated.result is None
            self.reused += outcome.reused
            on_done()

        outcome_of = partial(_outcome, job, executor, store)
        indices = range(len(self._sources))
        for _ in in_order(lambda index: outcome_of(self._sources[index]), indices, executor.slots, keep):
            pass

    def __iter__(self) -> Iterator[Row]:
        first_seen: dict[str, int] = {}
        for index, offset in enumerate(self._offsets):
            if offset is None:
                continue
            self._file.seek(offset)
            outcome: _Outcome = pickle.load(self._file)
            if (result := outcome.validated.result) is None:
                continue
            # An empty or foreign file is no game, and so is no duplicate of another.
            game = None if result.status == "unreadable" else outcome.validated.game or outcome.sha256
            first = first_seen.setdefault(game, index) if game else index
            yield Row(
                replace(result, file=self._sources[index].name),
                outcome.sha256,
                None if first == index else self._sources[first].name,
                outcome.finished,
            )
