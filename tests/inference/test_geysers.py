"""A fourth worker that stays in a geyser is taken for a mistake of ours."""

import pytest

from tests.support.emulation import as_bot, counting

GEYSER, NEAR, FAR = (50, 57), (43, 50), (90, 90)


def crowded(other=None, finished=True, tagged=3):
    """Three starting Probes are in a geyser, and a fourth that was rallied there yields by loop 400."""
    bench = counting("Protoss", workers=tagged, more=[("VespeneGeyser", other)] if other else [])
    bench.building("Assimilator", GEYSER)
    if other:
        assimilator = bench.start(0, "Assimilator", other)
        if finished:
            bench.finish(0, assimilator)
    bench.order(0, "Smart", *bench.workers, target=bench.geyser)
    bench.order(0, "RallyWorkers", bench.hall, target=bench.geyser)
    bench.order(0, "TrainProbe", bench.hall)
    return bench


@pytest.mark.parametrize(
    ("other", "finished", "at_work"),
    [(None, True, (1, 3)), (NEAR, True, (0, 4)), (NEAR, False, (1, 3)), (FAR, True, (1, 3))],
)
def test_after_a_while_it_is_in_a_geyser_nearby_that_has_room_or_else_on_minerals(other, finished, at_work):
    bench = crowded(other, finished)
    assert [bench.income(loop, 1) for loop in (500, 700)] == [(0, 3), at_work]


def test_a_third_worker_stays():
    assert crowded(tagged=2).income(700, 1) == (0, 3)


def test_workers_that_were_ordered_there_all_stay():
    assert crowded(tagged=4).income(700, 1) == (1, 3)


@pytest.mark.parametrize(("ordered", "at_work"), [(False, (1, 3)), (True, (0, 3))])
def test_one_that_was_selected_is_moved_too_unless_it_was_ordered_there(ordered, at_work):
    bench = crowded()
    (probe,) = bench.see_new(280, "Probe", 1)
    bench.see(281, probe, *bench.workers)
    bench.order(282, "Smart" if ordered else "ReturnCargo", probe, target=bench.geyser if ordered else None)
    assert bench.income(700, 1) == at_work


def test_a_bot_may_leave_it_there():
    bench = as_bot(crowded())
    assert bench.income(700, 1) == (0, 3)
