def test_opening(sc2_replay, assert_sc2_valid):
    result = assert_sc2_valid(sc2_replay, until="2:00", type_error_max=1)
    assert result.players


def test_selections(sc2_replay, assert_sc2_selections):
    assert_sc2_selections(sc2_replay)
