"""One test for each game: pytest examples/test_replays.py --sc2-replays=replays/scripted -n auto"""


def test_game(sc2_replay, assert_sc2_valid):
    assert_sc2_valid(sc2_replay)
