"""Validates many games, keeps each result as it comes, and takes up a run where it stopped."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sc2harness._system import temporary
from sc2harness.dataset import fingerprints
from sc2harness.dataset.executors import Executor, Failure
from sc2harness.dataset.stored import read_stored, write_stored
from sc2harness.dataset.stream import in_order
from sc2harness.dataset.validating import About, Validated, ValidationJob
from sc2harness.emulator.external import CommandEmulator, PythonEmulator
from sc2harness.errors import ConfigError, UnreadableError
from sc2harness.reading import Source
from sc2harness.tables import table_files
from sc2harness.validation import Options
from sc2harness.validation.results import GameResult

if TYPE_CHECKING:
    from sc2harness.diagnosis import Examined


@dataclass(frozen=True, slots=True)
class Row:
    """One game of a run. `sha256` is of its file, and None if that could not be read at all."""

    result: GameResult
    sha256: str | None = None
    duplicate_of: str | None = None
    finished: bool = True
    """False where the job was cut off, so that the result says nothing about the game."""
    game: str | None = None
    """The game's fingerprint, which is the same however its file was saved."""
    about: About | None = None
    examined: "Examined | None" = None


@dataclass(frozen=True, slots=True)
class _Outcome:
    validated: Validated
    sha256: str | None
    finished: bool = True
    reused: bool = False


@dataclass(frozen=True, slots=True)
class _Kept:
    result: GameResult | None
    game: str | None = None
    imports: dict[str, str] | None = None
    """For someone's Python emulator, the digest of each module that had been imported by the game's end."""


def _with_imports(job: ValidationJob, source: Source) -> _Kept:
    validated = job(source)
    imports = fingerprints.of_imports() if isinstance(job.options.emulator, PythonEmulator) else None
    return _Kept(validated.result, validated.game, imports)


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
        self._of_module = cache(fingerprints.of_module)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ConfigError(f"{folder} cannot hold results: {error.strerror}") from None

    def _path(self, sha256: str) -> Path:
        return self._folder / f"{fingerprints.of_bytes((sha256 + self._settings).encode())[:32]}.json"

    def get(self, sha256: str) -> Validated | None:
        # A result that is missing or damaged is simply computed again.
        with suppress(ConfigError):
            kept = read_stored(self._path(sha256), _Kept, "a stored result")
            if all(self._of_module(name) == digest for name, digest in (kept.imports or {}).items()):
                return Validated(kept.result, kept.game)
        return None

    def put(self, sha256: str, kept: _Kept) -> None:
        write_stored(self._path(sha256), kept)


def _outcome(job: ValidationJob, executor: Executor, store: Store | None, source: Source) -> _Outcome:
    try:
        sha256 = fingerprints.of_bytes(source.read_bytes())
    except UnreadableError as error:
        return _failed(source, Failure.of(error), None)
    if store and (kept := store.get(sha256)):
        return _Outcome(kept, sha256, reused=True)
    done = executor.call(partial(_with_imports, job), source) if store else executor.call(job, source)
    if isinstance(done, Failure):
        return _failed(source, done, sha256)
    if store and isinstance(done, _Kept) and _repeatable(job, done.result):
        store.put(sha256, done)
    return _Outcome(Validated(done.result, done.game) if isinstance(done, _Kept) else done, sha256)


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
        self._file = temporary.temporary_file()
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
            temporary.append(self._file, pickle.dumps(outcome))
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
                outcome.validated.game,
                outcome.validated.about,
                outcome.validated.examined,
            )
