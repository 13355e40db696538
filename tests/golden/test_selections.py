import pytest

from sc2harness.game import Game
from sc2harness.pytest_plugin.snapshots import checked_snapshot
from sc2harness.reports.snapshot import selection_snapshot
from sc2harness.validation.selections import verify_selections
from tests.support.golden import (
    CHOICES,
    assert_no_orphans,
    golden_games,
    golden_params,
    manifest_rows,
    snapshot_path,
)


@pytest.mark.parametrize("game", golden_params())
def test_selections(game, golden):
    replays = game.replays()
    if exception := CHOICES["exceptions"].get(game.name):
        found = sum(
            result.violations for replay in replays for result in verify_selections(Game(replay)).values()
        )
        assert found == exception["violations"], "the exception in golden/games.toml does not explain this"
    render = selection_snapshot if exception else checked_snapshot
    assert "\n".join(map(render, replays)) == golden("selections", game.name)


def test_every_snapshot_has_a_game():
    assert_no_orphans("selections", [game.name for game in golden_games()])


def test_every_game_has_a_snapshot_even_where_its_replay_is_absent(pytestconfig):
    if pytestconfig.getoption("update_snapshots"):
        pytest.skip("the snapshots are being written")
    missing = [game.name for game in golden_games() if not snapshot_path("selections", game.name).exists()]
    assert not missing, f"games without a snapshot; run `tox -e golden-update`: {missing}"


def test_choices_name_real_games_and_give_reasons():
    listed = {row["file"] for row in manifest_rows()}
    assert {*CHOICES["sampled"]["games"], *CHOICES["left_out"]} <= listed
    assert set(CHOICES["exceptions"]) <= {game.name for game in golden_games()}
    assert all(CHOICES["left_out"].values())
    assert all(exception["why"] and exception["violations"] for exception in CHOICES["exceptions"].values())
