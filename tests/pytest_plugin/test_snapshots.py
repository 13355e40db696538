from dataclasses import replace

import pytest

from sc2harness.pytest_plugin.snapshots import checked_snapshot
from tests.support.samples import sample
from tests.support.script import Script

_TESTS = """
import pytest
from sc2harness.pytest_plugin.snapshots import TextSnapshotExtension, checked_snapshot
from tests.support.script import Script

@pytest.mark.parametrize("game", ["a", "b"])
def test_game(game, snapshot):
    seat = Script().player("Zerg")
    seat.select(1, seat.town_hall)
    if game == {broken!r}:
        seat.change_selection(2, add=[seat.town_hall])
    stored = snapshot.use_extension(TextSnapshotExtension)
    assert checked_snapshot(seat.script.replay(), stored) == stored
"""


@pytest.mark.heavy
def test_an_update_neither_records_nor_deletes_a_game_with_violations(pytester, pytestconfig):
    def update(broken):
        pytester.makepyfile(test_it=_TESTS.format(broken=broken))
        root = pytestconfig.rootpath.as_posix()
        result = pytester.runpytest_subprocess("--snapshot-update", "-o", f"pythonpath='{root}'")
        return result, {path.name: path.read_bytes() for path in pytester.path.rglob("*.txt")}

    _, recorded = update(None)
    result, kept = update("a")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*not fit for a snapshot*", "*unit added twice*"])
    assert len(recorded) == 2
    assert kept == recorded


def test_a_game_with_nothing_to_check_is_refused():
    with pytest.raises(pytest.fail.Exception, match="no player made a selection"):
        checked_snapshot(Script().player("Zerg").script.replay(100))


def test_a_game_that_lacks_a_player_is_refused():
    game = sample("Zerg", "Terran")
    with pytest.raises(pytest.fail.Exception, match="player 2 is matched to no user"):
        checked_snapshot(replace(game, players=game.players[:1]))
