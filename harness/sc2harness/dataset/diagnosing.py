"""The job that gathers one game's evidence for a diagnosis, and the pooling of many."""

from collections.abc import Iterable

from sc2harness.dataset.executors import Failure
from sc2harness.dataset.validating import Job
from sc2harness.diagnosis import Diagnosis, Examined, GameNote, conclude, examine_replay
from sc2harness.reading import Source


class DiagnosisJob(Job):
    def __call__(self, source: Source) -> Examined:
        with self._options_here() as options:
            return examine_replay(source.load(observers=False), options)


def _examined(source: Source, result: Examined | Failure) -> Examined:
    if isinstance(result, Examined):
        return result
    return Examined(
        GameNote(source.name, "unreadable" if result.kind == "unreadable" else "failed", result.reason)
    )


def diagnosis_of(results: Iterable[tuple[Source, Examined | Failure]]) -> Diagnosis:
    return conclude(_examined(source, result) for source, result in results)
