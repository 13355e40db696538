"""Which results are kept for a later run, and when they are stale."""

from dataclasses import replace

import pytest

from sc2harness import Options
from sc2harness.dataset import InProcess
from sc2harness.dataset.results import Results, Store
from sc2harness.dataset.validating import Validated, ValidationJob
from sc2harness.emulator.external import CommandEmulator
from sc2harness.errors import ConfigError
from tests.dataset.test_scores import game
from tests.support.jobs import Idle, sources

OURS, THEIRS = Options(), Options(emulator=CommandEmulator("their-simulator"))


def is_reused(folder, options, result):
    class Canned(ValidationJob):
        def __call__(self, source):
            return Validated(result)

    job = Canned(options)
    for _ in range(2):
        with Results(sources("a")) as results:
            results.fill(job, InProcess(), Store(folder, job))
    return results.reused == 1


def test_only_a_game_on_which_someones_emulator_gave_no_score_is_tried_again(tmp_path):
    scored, crashed = game("failed"), game("failed", error=None)
    cases = [
        (THEIRS, None, True),
        (THEIRS, scored, True),
        (THEIRS, replace(crashed, status="skipped"), True),
        (OURS, crashed, True),
        (THEIRS, crashed, False),
        (THEIRS, replace(scored, players=()), False),
        (THEIRS, replace(scored, players=scored.players + crashed.players), False),
    ]
    reused = [is_reused(tmp_path / str(n), options, result) for n, (options, result, _) in enumerate(cases)]
    assert reused == [expected for *_, expected in cases]


def test_results_are_not_stored_for_an_emulator_whose_code_is_unknown(tmp_path):
    with pytest.raises(ConfigError, match="by name or command"):
        Store(tmp_path, ValidationJob(Options(emulator=Idle)))
