import gc
import os
from contextlib import suppress
from functools import cache

import pytest
import typer.testing
from hypothesis import HealthCheck, settings

from tests.support import corpus

pytest_plugins = ["pytester"]

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

# The runner would build every command's parser again for each of hundreds of calls.
typer.testing._get_command = cache(typer.main.get_command)
# At its usual pace the garbage collector takes a seventh of the time, nearly all on objects that stay.
gc.set_threshold(500_000)
# Each test sends xdist six messages. Linux would stop a worker for every one, unless the work is a batch.
with suppress(AttributeError, OSError):
    os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


class Backwards(pytest.Dir):
    def collect(self):
        return list(super().collect())[::-1]


def pytest_collect_directory(path, parent):
    """Every worker imports every file. Working from both ends, each finds half of them already compiled."""
    if os.environ.get("PYTEST_XDIST_WORKER", "").endswith(tuple("13579")):
        return Backwards.from_parent(parent, path=path)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path)


def pytest_collection_finish():
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_sessionfinish():
    """The process is about to end, so nothing is gained by a last search for garbage."""
    gc.freeze()


def pytest_runtest_teardown(item, nextitem):
    """What outlives a file of tests is mostly modules and caches, which need not be searched for garbage."""
    if nextitem and nextitem.path != item.path:
        gc.freeze()


def pytest_report_teststatus(report):
    """A quick pass gets no dot. tox starts a thread for every one, which takes the workers' time."""
    if report.when == "call" and report.passed and report.duration < 0.01:
        return "passed", "", "PASSED"
    return None


def pytest_configure(config):
    config.addinivalue_line("markers", "corpus: reads public replays, which are not in the repository")


def pytest_terminal_summary(terminalreporter):
    # Counted from the reports, which also arrive from xdist's workers.
    skipped = [r for r in terminalreporter.stats.get("skipped", []) if corpus.MISSING in str(r.longrepr)]
    if skipped:
        terminalreporter.write_line(
            f"Skipped for want of the public replays: {len(skipped)}. {corpus.ADVICE}", yellow=True
        )
