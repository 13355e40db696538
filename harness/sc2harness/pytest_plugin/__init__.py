"""A pytest plugin that gives one test per game. docs/ci.md shows its use.

It loads into every pytest run of whoever installs the harness, so the rest is imported only on demand.
"""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from sc2harness.model import Replay
    from sc2harness.pytest_plugin.assertions import AssertRules, AssertValid

_FIXTURE = "sc2_replay"
_VALIDATES = "assert_sc2_valid"
_RUN_NO_TEST = ("collectonly", "setuponly", "showfixtures", "show_fixtures_per_test")
_GAMES = pytest.StashKey[list[object]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("sc2harness", "StarCraft II replays")
    replays = "games for the tests that take `sc2_replay`: a replay, SC2EGSet JSON, a zip or a folder"
    group.addoption("--sc2-replays", action="append", metavar="PATH", help=f"{replays}; may be repeated")
    parser.addini("sc2_replays", replays, type="paths")
    group.addoption("--sc2-until", metavar="M:SS", help="check each game only up to this time")
    group.addoption("--sc2-players", action="append", metavar="RACE", help="check only this race's players")
    group.addoption("--sc2-config", metavar="FILE", help="tolerances, in place of pyproject.toml's")
    group.addoption("--sc2-tables", metavar="DIR", help="your own ability tables")
    group.addoption("--sc2-emulator", metavar="MODULE:FACTORY", help="check this Python emulator")
    group.addoption("--sc2-emulator-cmd", metavar="COMMAND", help="check this program, over JSON lines")


def _paths(config: pytest.Config) -> list[Path]:
    given = [config.invocation_params.dir / path for path in config.getoption("sc2_replays") or ()]
    return given or config.getini("sc2_replays")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"{_FIXTURE}: set on each test that is given a game by sc2harness")
    if config.getoption("sc2_replays"):
        # A wrong path stops the run here, once, and not in each module of each worker.
        _games(config)
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(_SomethingChecked(config))


def _games(config: pytest.Config) -> list[object]:
    if _GAMES not in config.stash:
        from sc2harness.pytest_plugin.games import parameters

        config.stash[_GAMES] = list(parameters(_paths(config), getattr(pytest.mark, _FIXTURE)))
    return config.stash[_GAMES]


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    # Another fixture or parameter may have the same name, and then it is not ours to fill.
    if _FIXTURE in metafunc.fixturenames and "_sc2_source" in metafunc.fixturenames:
        metafunc.parametrize("_sc2_source", _games(metafunc.config))


def pytest_itemcollected(item: pytest.Item) -> None:
    if "assert_sc2_rules" in getattr(item, "fixturenames", ()):
        item.add_marker(_FIXTURE)
    # Keywords are what a report carries from an xdist worker.
    if _VALIDATES in getattr(item, "fixturenames", ()):
        item.keywords[_VALIDATES] = True


@pytest.fixture
def sc2_replay(_sc2_source: object) -> "Replay":
    """One game of --sc2-replays, fully decoded. It is read only by the process that runs the test."""
    from sc2harness.pytest_plugin.games import loaded

    return loaded(_sc2_source)


@pytest.fixture(scope="session")
def assert_sc2_valid(pytestconfig: pytest.Config) -> "AssertValid":
    """`assert_sc2_valid(replay, until="3:00", unit_error=1)`: the checks of `sc2harness validate`."""
    from sc2harness.pytest_plugin.assertions import AssertValid

    return AssertValid(pytestconfig)


@pytest.fixture(scope="session")
def assert_sc2_rules(pytestconfig: pytest.Config) -> "AssertRules":
    """`assert_sc2_rules()`: `sc2harness diagnose` finds no wrong rule in all the games of --sc2-replays."""
    from sc2harness.pytest_plugin.assertions import AssertRules

    return AssertRules(pytestconfig, _paths(pytestconfig))


@pytest.fixture
def assert_sc2_selections(request: pytest.FixtureRequest) -> Callable[["Replay"], None]:
    """`assert_sc2_selections(replay)`: the selections have no violation, and match their snapshot."""
    try:
        snapshot = request.getfixturevalue("snapshot")
        from sc2harness.pytest_plugin.selections import AssertSelections
    except (pytest.FixtureLookupError, ImportError):
        raise pytest.fail.Exception("assert_sc2_selections needs syrupy 5.5 or later", False) from None
    return AssertSelections(snapshot)


class _SomethingChecked:
    """Fails a run in which games were asked for and none was checked. It sees xdist's reports too."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._outcomes: defaultdict[str | None, set[str]] = defaultdict(set)
        self._complaint = ""

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" or not report.passed:
            for kind in (None, *{_FIXTURE, _VALIDATES}.intersection(report.keywords)):
                self._outcomes[kind].add(
                    "expected failure" if hasattr(report, "wasxfail") else report.outcome
                )

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        option = self._config.getoption
        # An option is not there at all where its part of pytest is turned off.
        if session.exitstatus != pytest.ExitCode.OK or any(option(name, False) for name in _RUN_NO_TEST):
            return
        skipped = {kind for kind, outcomes in self._outcomes.items() if outcomes == {"skipped"}}
        # A project's other tests may run without any games.
        if skipped & {_FIXTURE, _VALIDATES} and (_paths(self._config) or None in skipped):
            self._complaint = f"every {'game' if _FIXTURE in skipped else 'validation'} was skipped"
        elif _FIXTURE not in self._outcomes and option("sc2_replays"):
            self._complaint = f"--sc2-replays was given, but no test that ran takes `{_FIXTURE}`"
        if self._complaint:
            session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if self._complaint:
            terminalreporter.write_line(f"sc2harness: nothing was checked: {self._complaint}", red=True)
