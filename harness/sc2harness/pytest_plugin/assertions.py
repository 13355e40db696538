"""The checks of `sc2harness validate` and `diagnose` as assertions."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from sc2harness._system.collector import collector_paused
from sc2harness.dataset import InProcess, require_games, run
from sc2harness.dataset.diagnosing import DiagnosisJob, diagnosis_of
from sc2harness.dataset.settings import checked_options
from sc2harness.diagnosis import Diagnosis
from sc2harness.emulator.external import chosen_emulator
from sc2harness.emulator.protocol import EmulatorFactory
from sc2harness.errors import ConfigError
from sc2harness.model import Replay
from sc2harness.reports.diagnosis import text_report
from sc2harness.reports.findings import explanation
from sc2harness.reports.terminal import safe
from sc2harness.validation import Options, Tolerance, validate
from sc2harness.validation.config import MEASURES, configured, describe, parse_limit
from sc2harness.validation.results import GameResult
from sc2harness.validation.tolerances import is_of_movement, unmeasured


@contextmanager
def _failing_plainly() -> Iterator[None]:
    try:
        yield
    except ConfigError as error:
        raise pytest.fail.Exception(safe(f"sc2harness: {error}"), pytrace=False) from None


class _Configured:
    """What pytest's options and the configuration file ask for."""

    def __init__(self, config: pytest.Config) -> None:
        here = config.invocation_params.dir

        def path(option: str) -> Path | None:
            given: str | None = config.getoption(option)
            return None if given is None else here / given

        self._until: str | None = config.getoption("sc2_until")
        self._players: list[str] = config.getoption("sc2_players") or []
        self._tables = path("sc2_tables")
        with _failing_plainly():
            # pytest takes a folder of replays for a test path when it picks its root, so that comes second.
            self._configured = configured(path("sc2_config"), here) or (
                [] if path("sc2_config") else configured(None, config.rootpath)
            )
            self._emulator = chosen_emulator(*map(config.getoption, ("sc2_emulator", "sc2_emulator_cmd")))
            if self._emulator:
                self._emulator.check()

    def _options(
        self, asked: list[Tolerance], until: str | None, emulator: EmulatorFactory | None
    ) -> Options:
        options = checked_options(
            self._configured,
            asked,
            until=until or self._until,
            tables=self._tables,
            emulator=self._emulator,
            players=self._players,
            movement=any(map(is_of_movement, asked)),
        )
        return replace(options, emulator=emulator) if emulator else options


class AssertRules(_Configured):
    def __init__(self, config: pytest.Config, paths: list[Path]) -> None:
        super().__init__(config)
        self._paths = paths

    def __call__(self, *, until: str | None = None, emulator: EmulatorFactory | None = None) -> Diagnosis:
        """Fails the test if a rule is wrong, or if none could be judged."""
        __tracebackhide__ = True
        if not self._paths:
            pytest.skip("no games were given: pass --sc2-replays=PATH, or set sc2_replays")
        with _failing_plainly():
            job = DiagnosisJob(self._options([], until, emulator))
            diagnosis = diagnosis_of(run(job, require_games(self._paths), InProcess()))
        if diagnosis.verdict != "passed":
            raise AssertionError("".join(text_report(diagnosis)))
        return diagnosis


class AssertValid(_Configured):
    def __call__(
        self,
        replay: Replay,
        *,
        until: str | None = None,
        emulator: EmulatorFactory | None = None,
        **limits: float | str,
    ) -> GameResult:
        """Fails the test unless the game passes, and skips it if the game cannot be emulated.

        `limits` are by measure, and are written like the options: `unit_error=2`, `type_error="0@3:00"`.
        """
        __tracebackhide__ = True
        if unknown := limits.keys() - MEASURES:
            raise TypeError(f"unknown measure {min(unknown)!r}; the measures are {', '.join(MEASURES)}")
        with _failing_plainly():
            asked = [parse_limit(measure, str(limits[measure])) for measure in MEASURES if measure in limits]
            options = self._options(asked, until, emulator)
        with collector_paused():
            result = validate(replay, options)
        if result.status == "skipped":
            pytest.skip(safe(result.reason or "the game cannot be emulated"))
        if result.status != "passed":
            note = [safe(result.table.note)] if result.table and result.table.note else []
            lines = [f"{safe(result.file)}: {result.status}", *explanation(result), *note]
            raise AssertionError("\n".join(lines))
        if idle := unmeasured((limit for limit in asked if limit.limit < math.inf), result.players):
            pytest.skip(f"there was nothing to measure for the limit {', '.join(map(describe, idle))}")
        return result
