"""What it means to run a job on a game, wherever that happens."""

import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, TypeVar

from sc2harness._system.collector import collector_paused
from sc2harness.errors import HarnessError, UnreadableError
from sc2harness.reading import Source

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a job gave no result. `reason` does not repeat the game's name."""

    kind: Literal["unreadable", "error", "time limit", "worker lost"]
    reason: str

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        if isinstance(error, UnreadableError):
            return cls("unreadable", str(error).removeprefix(error.file).lstrip(",: "))
        if isinstance(error, HarnessError):
            return cls("error", str(error))
        frames = traceback.extract_tb(error.__traceback__)
        place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
        return cls("error", f"unexpected {type(error).__name__}: {error}{place}")


def attempt(job: Callable[[Source], T], source: Source) -> T | Failure:
    """Runs the job in this process."""
    try:
        with collector_paused():
            return job(source)
    except (Exception, SystemExit) as error:
        return Failure.of(error)


class Executor(ABC):
    """A place where jobs run. Leaving its `with` block stops whatever is still running."""

    slots: int
    """How many threads may be in `call` at once; 0 if only the caller's own thread may."""

    @abstractmethod
    def call(self, job: Callable[[Source], T], source: Source) -> T | Failure:
        """Runs one job to its end. Raises only if no further job could run either."""

    @abstractmethod
    def close(self) -> None:
        """Frees the workers, and makes any `call` in progress return soon."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class InProcess(Executor):
    """No workers and so no time limit: for debuggers and profilers."""

    slots = 0

    def call(self, job: Callable[[Source], T], source: Source) -> T | Failure:
        return attempt(job, source)

    def close(self) -> None:
        """There is nothing to free."""
