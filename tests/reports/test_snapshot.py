from sc2harness.reports.snapshot import selection_snapshot
from tests.support.script import Script


def _snapshot(second_minute_worker):
    seat = Script(map_name="Secret map").player("Terran", name="Secret name")
    seat.select(1344, seat.town_hall)
    seat.set_group(1344, 4)
    seat.select(1345, seat.workers[second_minute_worker])
    seat.recall(1400, 4)
    seat.select(3000, seat.workers[5])
    return selection_snapshot(seat.script.replay(6000))


def test_a_snapshot_reads_by_the_minute_and_names_nobody():
    lines = [line.partition(", digest")[0] for line in _snapshot(0).splitlines()]
    assert lines == [
        "sc2harness selections, format 1",
        "base build 75689, melee, 6000 loops",
        "",
        "player 1, user 0, Terran",
        "delta: 2 ZeroIndices, 1 no mask",
        "recall: 1 no mask",
        "set: 1 no mask",
        *("to 1:00, 2 changes", "  selected: 1 CommandCenter", "  4: 1 CommandCenter"),
        *("to 2:00, 2 changes", "  selected: 1 CommandCenter", "  4: 1 CommandCenter"),
        *("to 3:00, 1 changes", "  selected: 1 SCV", "  4: 1 CommandCenter"),
    ]


def test_one_other_unit_for_a_moment_changes_that_minute_alone():
    pairs = zip(_snapshot(0).splitlines(), _snapshot(1).splitlines(), strict=True)
    assert [old.partition(",")[0] for old, new in pairs if old != new] == ["to 2:00"]
