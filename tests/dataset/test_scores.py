"""Summaries and baselines, on results whose figures are known."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from sc2harness.dataset import Executor, fingerprints
from sc2harness.dataset.baseline import Comparer, save_baseline
from sc2harness.dataset.results import Results, Row, _Kept
from sc2harness.dataset.stored import read_stored
from sc2harness.dataset.summary import CommonDivergence, Percentiles, summarise
from sc2harness.dataset.validating import Validated
from sc2harness.dataset.verdict import Run
from sc2harness.errors import ConfigError
from sc2harness.reports.validation_text import text_report
from sc2harness.validation.results import Divergence, GameResult, PlayerResult, Spread
from sc2harness.validation.selections import SelectionResult
from tests.support.jobs import sources

STORED = Path(__file__).parent / "format-1"


def game(status="passed", error=1.0, births=0.9, violations=0, name="a", **facts):
    player = PlayerResult(
        player_id=1,
        user_ids=(0,),
        race="Zerg",
        selection=SelectionResult(10, violations),
        unit_error=None if error is None else Spread(error, 5),
        type_error=None if error is None else Spread(error, 5),
        births_matched=births,
        first_divergence=facts.get("first"),
        lasting_divergence=facts.pop("first", None),
    )
    return GameResult(file=name, status=status, players=(player,), **{"base_build": 1} | facts)


def row(result, finished=True):
    return Row(result, fingerprints.of_bytes(b"a"), finished=finished)


class Canned(Executor):
    slots = 0

    def __init__(self, games):
        self.games = {game.file: game for game in games}

    def call(self, job, source):
        return Validated(self.games[source.name])

    def close(self):
        pass


def results_of(games):
    results = Results(sources(*(game.file for game in games)))
    results.fill(None, Canned(games))
    return results


def test_summary():
    games = [
        game(
            "failed" if n > 8 else "passed",
            error=n,
            births=n / 10,
            name=f"g{n}",
            matchup="PvZ" if n % 2 else "ZvZ",
            base_build=1 if n <= 3 else 2,
            first=Divergence(n * 100, "Drone", 1, 2) if n <= 3 else Divergence(n * 100, "Roach", 2, 1),
        )
        for n in range(1, 11)
    ]
    with results_of(games) as results:
        summary = summarise(results)
        text = "".join(text_report(Run(results, ())))
    assert summary.statuses == {"passed": 8, "failed": 2, "skipped": 0, "unreadable": 0}
    assert summary.overall.measures["unit_error"] == Percentiles(5, 9, 10)
    assert summary.overall.measures["births_matched"] == Percentiles(0.6, 0.2, 0.1)
    assert summary.by_matchup["PvZ"].measures["type_error"] == Percentiles(5, 9, 9)
    assert [(group.games, group.failed) for group in summary.by_build.values()] == [(3, 0), (7, 2)]
    assert [worst.file for worst in summary.worst_games] == ["g10", "g9", "g8", "g7", "g6"]
    assert summary.first_divergences == [
        CommonDivergence("Roach", "too few", 7, 700),
        CommonDivergence("Drone", "too many", 3, 200),
    ]
    assert "5.00/9.00/10.00" in text
    assert "too few Roach" in text


@pytest.mark.parametrize(
    ("before", "after", "slack", "verdict"),
    [
        (game(), game(), 0, "same"),
        (game("failed", 9), game("failed", 9), 0, "same"),
        (game(), game(error=0.5), 0, "better"),
        (game(), game(births=0.95), 0, "better"),
        (game(), game(error=1.01), 0, "worse"),
        (game(), game(error=1.01), 0.02, "same"),
        (game(), game(births=0.8), 0.02, "worse"),
        (game(), game(error=0.5, births=0.8), 0, "worse"),
        (game("failed", violations=100), game("failed", violations=101), 0.5, "worse"),
        (game(), game("failed"), 0, "worse"),
        (game("failed"), game("failed", None), 0, "worse"),
        (game("failed"), replace(game("failed"), players=()), 0, "worse"),
        (game("failed"), game("skipped"), 0, "worse"),
        (game("skipped", None), game("failed"), 0, "worse"),
        (game("skipped", None), game(), 0, "better"),
    ],
)
def test_what_counts_as_worse(tmp_path, before, after, slack, verdict):
    save_baseline(tmp_path / "b.json", [row(before)], None)
    assert Comparer(tmp_path / "b.json", None, slack).compare(row(after)).verdict == verdict


def test_a_measure_may_vanish_only_if_there_was_nothing_to_lose(tmp_path):
    def verdict(measure, was, now):
        before, after = (replace(game().players[0], **{measure: value}) for value in (was, now))
        save_baseline(tmp_path / "b.json", [row(replace(game(), players=(before,)))], None)
        return Comparer(tmp_path / "b.json", None).compare(row(replace(game(), players=(after,)))).verdict

    assert verdict("minerals_given", 0.1, None) == verdict("upgrades_matched", 0, None) == "same"
    assert verdict("upgrades_matched", 0.5, None) == verdict("gas_error", Spread(0, 0), None) == "worse"
    assert verdict("upgrades_matched", None, 0.5) == "better"


def test_a_new_baseline_holds_the_shares_matched_and_not_those_found(tmp_path):
    def finding(births):
        return row(replace(game(), players=(replace(game(births=births).players[0], births_found=1),)))

    save_baseline(tmp_path / "b.json", [finding(0.9)], None)
    assert Comparer(tmp_path / "b.json", None).compare(finding(0.5)).verdict == "worse"


def test_no_baseline_is_saved_of_a_game_that_was_cut_off(tmp_path):
    with pytest.raises(ConfigError, match="a was not checked to its end"):
        save_baseline(tmp_path / "b.json", [row(game("failed"), finished=False)], None)
    assert not (tmp_path / "b.json").exists()


def test_one_scored_game_is_enough_wherever_it_comes():
    games = [game(name="a"), GameResult(file="b", status="skipped")]
    for ordered in (games, games[::-1]):
        with results_of(ordered) as results:
            assert Run(results, ()).verdict == "passed"


def test_a_run_that_did_not_reach_every_game_does_not_pass():
    with Results(sources("a", "b")) as results:
        with pytest.raises(KeyError):
            results.fill(None, Canned([game(name="a")]))
        assert (Run(results, ()).verdict, len(list(results))) == ("interrupted", 1)


def test_a_game_that_was_cut_off_is_never_the_same(tmp_path):
    failed = GameResult(file="a", status="failed")
    save_baseline(tmp_path / "b.json", [row(failed)], None)
    assert Comparer(tmp_path / "b.json", None).compare(row(failed, finished=False)).verdict == "worse"


def test_a_baseline_of_games_without_scores_does_not_make_a_pass(tmp_path):
    failed = GameResult(file="a", status="failed")
    save_baseline(tmp_path / "b.json", [row(failed)], None)
    with results_of([failed]) as results:
        assert Run(results, (), Comparer(tmp_path / "b.json", None)).verdict == "nothing checked"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_baseline_of_format_1_still_opens(tmp_path, encoding):
    (tmp_path / "b.json").write_text((STORED / "baseline.json").read_text(), encoding, newline="\r\n")
    comparer = Comparer(tmp_path / "b.json", 4032)
    assert comparer.compare(row(game())).verdict == "same"
    changes = comparer.compare(row(game(births=0.5))).changes
    assert [(c.measure, c.before, c.after) for c in changes] == [("births_matched", 0.9, 0.5)]


@pytest.mark.parametrize(
    ("reason", "verdict"),
    [
        ("player 1: gas_given is 0.9; player 1: supply_error to 6:00 is 9", "same"),
        ("player 1: gas_given is 0.9; player 1: unit_error is 1", "worse"),
        ("the game events stop at 1:00; player 1: gas_given is 0.9", "worse"),
    ],
)
def test_only_a_newer_check_leaves_an_old_baselines_pass_standing(tmp_path, reason, verdict):
    failed = row(game("failed", reason=reason))
    assert Comparer(STORED / "baseline.json", 4032).compare(failed).verdict == verdict
    save_baseline(tmp_path / "new.json", [row(game())], None)
    assert Comparer(tmp_path / "new.json", None).compare(failed).verdict == "worse"


def test_a_stored_result_of_format_1_still_opens():
    result = read_stored(STORED / "result.json", _Kept, "a result").result
    assert (result.status, result.matchup) == ("failed", "PvZ")
    first = result.players[0].first_divergence
    assert (first.unit_type, first.true, first.emulated, first.orders[0].name) == (
        "Probe",
        13,
        12,
        "TrainProbe",
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda b: b.update(format=2), "has format 2, and this release reads format 1"),
        (lambda b: b.pop("format"), "no format version"),
        (lambda b: b.pop("kind"), "not a baseline"),
        (lambda b: b.update(until=None), "scores whole games and this run games up to 3:00"),
        (lambda b: b.update(games=[]), "lists no games"),
        (lambda b: b.update(games=b["games"] * 2), "lists a game twice"),
        (lambda b: b["games"][0]["players"]["1"].update(unit_eror=1), "unit_eror"),
        (lambda b: b["games"][0]["players"]["1"].update(unit_error=float("nan")), "not a baseline"),
        (lambda b: b["games"][0]["players"].update(x={}), "id is not a number"),
    ],
)
def test_a_wrong_baseline_is_refused(tmp_path, change, message):
    baseline = json.loads((STORED / "baseline.json").read_text())
    change(baseline)
    (tmp_path / "b.json").write_text(json.dumps(baseline))
    with pytest.raises(ConfigError, match=message):
        Comparer(tmp_path / "b.json", 4032)
