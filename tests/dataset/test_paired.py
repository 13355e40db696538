"""A run judged as a whole against its baseline, on results whose figures are known."""

import json
from dataclasses import replace

import pytest

from sc2harness.dataset.baseline import Comparer, save_baseline
from sc2harness.dataset.paired import shift
from sc2harness.dataset.verdict import Run
from sc2harness.errors import ConfigError
from sc2harness.reports.junit import junit_report
from sc2harness.reports.validation_text import text_report
from sc2harness.validation.results import Spread
from tests.dataset.test_scores import STORED, game, results_of, row

SAME = [{}] * 12


def judged(tmp_path, changes):
    with results_of([game(name=f"g{number}") for number in range(len(changes))]) as before:
        save_baseline(tmp_path / "b.json", before, None)
    with results_of([game(name=f"g{number}", **change) for number, change in enumerate(changes)]) as after:
        run = Run(after, (), Comparer(tmp_path / "b.json", None), by_run=True)
        return run.verdict, "".join(text_report(run)), "".join(junit_report(run))


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ([{"error": 2.0}, {"error": 0.1}] * 6, "passed"),
        ([{"error": 1.05}] * 12, "passed"),
        ([{"error": 0.5}] * 12, "passed"),
        ([{"error": 5.0}, *SAME], "passed"),
        ([{"status": "failed"}, *SAME], "passed"),
        ([{"error": 1.2}] * 12, "failed"),
        ([{"births": 0.88}] * 12, "failed"),
        ([{"status": "failed"}] * 2 + SAME, "failed"),
        ([{"status": "failed", "error": None}, *SAME], "failed"),
        ([{"violations": 1}, *SAME], "failed"),
        ([{"error": 9.0}] * 3, "nothing checked"),
    ],
    ids=[
        *("both ways", "too small", "better", "one game", "one new failure", "one way", "births"),
        *("two new failures", "a crash", "a violation", "too few games"),
    ],
)
def test_what_fails_a_run(tmp_path, changes, verdict):
    assert judged(tmp_path, changes)[0] == verdict


def test_copies_of_one_game_count_once(tmp_path):
    save_baseline(tmp_path / "b.json", [row(game())], None)
    worse = row(game(error=2.0))
    run = Comparer(tmp_path / "b.json", None).compare_run([worse, *[replace(worse, duplicate_of="a")] * 20])
    assert (run.games, run.failures) == (1, ())


def test_games_that_did_not_change_count_neither_way():
    moved = shift("unit_error", [(1, 2)] * 12 + [(1, 1)] * 12, 0)
    assert (moved.games_worse, moved.games_better, moved.worse) == (12, 0, True)


def test_the_reports_name_the_measure(tmp_path):
    _, text, junit = judged(tmp_path, [{"births": 0.8}] * 12)
    sentence = "0.8: 12 games worse, 0 better"
    assert f"births_matched 0.9 -> {sentence}" in text
    assert (junit.count("<failure"), sentence in junit) == (1, True)


@pytest.mark.parametrize(("measure", "worse"), [("position_error", 0.9), ("fights_matched", 0.5)])
def test_worse_movement_fails_a_run(tmp_path, measure, worse):
    def rows(value):
        results = (game(name=f"g{number}") for number in range(12))
        return [row(replace(one, players=(replace(one.players[0], **{measure: value}),))) for one in results]

    save_baseline(tmp_path / "b.json", rows(0.7), None)
    (failure,) = Comparer(tmp_path / "b.json", None).compare_run(rows(worse)).failures
    assert measure in failure


def test_the_chance_is_that_of_the_signed_rank_test():
    """The losses have the ranks 1 to 10, and only the third is a gain: 52 of 55, or z = 24 / 9.81."""
    games = [(1, 1 + loss) for loss in (1, 2, -3, 4, 5, 6, 7, 8, 9, 10)]
    assert shift("unit_error", games, 0).p_value == pytest.approx(0.0072, abs=0.0001)


def test_a_baseline_of_the_first_scoring_is_compared_on_its_own_terms():
    def verdict(**scores):
        (player,) = (result := game()).players
        changed = replace(result, players=(replace(player, **scores),))
        return Comparer(STORED / "baseline.json", 4032).compare(row(changed)).verdict

    assert verdict(births_matched=0.5, births_found=0.9, supply_error=Spread(1, 1)) == "same"
    assert verdict(births_found=0.8) == "worse"


def test_a_baseline_is_for_the_same_players(tmp_path):
    save_baseline(tmp_path / "b.json", [row(game())], None, ["Zerg"])
    assert json.loads((tmp_path / "b.json").read_text())["players"] == ["Zerg"]
    assert Comparer(tmp_path / "b.json", None, players=["Zerg"]).compare(row(game())).verdict == "same"
    with pytest.raises(ConfigError, match="same --players"):
        Comparer(tmp_path / "b.json", None)
