"""Second thoughts from counting the units that show themselves."""

import pytest

from tests.support.emulation import exact

PATIENCE = 2000
MARINE = 400


def with_barracks(minerals):
    bench = exact("Terran", took_effect=False, credit=0, starting_minerals=minerals + 150, workers=0)
    return bench, bench.building("Barracks")


def two_marines(minerals=100, gap=2):
    bench, barracks = with_barracks(minerals)
    bench.order(10, "TrainMarine", barracks)
    bench.order(10 + gap, "TrainMarine", barracks, repeat=True)
    return bench


def two_zealots():
    """With money for one."""
    bench = exact("Protoss", took_effect=False, credit=0, starting_minerals=400, workers=0)
    gates = [bench.building("Gateway", (20, y)) for y in (20, 30)]
    for gate in gates:
        bench.change(0, gate, "WarpGate")
    for loop in (10, 12):
        bench.order(loop, "WarpInZealot", *gates, target=(loop, 9), repeat=loop > 10)
    return bench, gates


def marines(bench, loop):
    state = bench.at(loop)
    assert state.supply_used == state.units["Marine"]
    return state.units["Marine"]


def test_a_doubtful_soldier_that_never_shows_is_withdrawn():
    bench = two_marines()
    assert [marines(bench, 10 + MARINE + PATIENCE + late) for late in (0, 128)] == [2, 1]
    assert (bench.reasons, bench.state.refusals) == (["CLIENT_CHECKED", "NEVER_SHOWED"], 1)


def test_an_order_that_the_client_checked_is_never_withdrawn():
    assert marines(two_marines(gap=20), 9000) == 2


def an_army_and_a_doubtful_marine(soldiers=8, minerals=100, bench=None):
    """The first Marine has shown itself. The second is born at loop 809, and has not."""
    bench = bench or two_marines(minerals)
    bench.at(500)
    army = [bench.see_new(500, "Marine", 1)[0]]
    bench.order(500, "Stop", *army)
    for _ in range(soldiers - 1):
        bench.emulation._world.born("Marauder")
        army.append(bench.new("Marauder"))
    bench.see(500, *army)
    return bench, army


def gather(bench, loop, tags):
    bench.see(loop, *tags)
    bench.select(loop, *tags)


@pytest.mark.parametrize(
    ("change", "left"),
    [({}, 1), ({"apart": 199}, 2), ({"soldiers": 7}, 2), ({"minerals": 180}, 2), ({"minerals": 179}, 1)],
    ids=str,
)
def test_a_doubtful_soldier_that_is_twice_left_out_of_the_whole_army_is_withdrawn(change, left):
    bench, army = an_army_and_a_doubtful_marine(change.get("soldiers", 8), change.get("minerals", 100))
    gather(bench, 900, army)
    assert bench.state.units["Marine"] == 2
    gather(bench, 900 + change.get("apart", 200), army)
    assert bench.state.units["Marine"] == left


@pytest.mark.parametrize(("died", "left"), [(False, 2), (True, 1)])
def test_the_whole_army_is_every_soldier_that_lives(died, left):
    bench, army = an_army_and_a_doubtful_marine(soldiers=9)
    if died:
        bench.lose(600, army[-1])
    for loop in (900, 1100):
        gather(bench, loop, [*army[:-1], bench.hall])
    assert bench.state.units["Marine"] == left


def test_a_soldier_that_was_left_out_once_and_then_showed_counts_against_no_other():
    bench, barracks = with_barracks(150)
    for loop in (10, 12, 14):
        bench.order(loop, "TrainMarine", barracks)
    _, army = an_army_and_a_doubtful_marine(bench=bench)
    gather(bench, 900, army)
    army.append(bench.new("Marine"))
    gather(bench, 950, army)
    gather(bench, 1300, army)
    assert bench.state.units["Marine"] == 3
    for _ in range(2):
        gather(bench, 1500, army)
    assert bench.state.units["Marine"] == 2


def test_a_recalled_group_is_not_the_whole_army():
    bench, army = an_army_and_a_doubtful_marine()
    for loop in (900, 1100):
        bench.select(loop, *army)
    assert bench.state.units["Marine"] == 2


def test_soldiers_that_were_selected_stay():
    bench = two_marines()
    bench.see_new(900, "Marine", 2)
    assert marines(bench, 9000) == 2


def test_a_worker_need_not_show():
    bench, _ = with_barracks(100)
    for loop in (10, 12):
        bench.order(loop, "TrainSCV", bench.hall, repeat=loop > 10)
    assert bench.at(9000).units["SCV"] == 2


def test_a_withdrawn_soldier_comes_back_without_a_second_birth():
    bench = two_marines()
    assert marines(bench, 3000) == 1
    bench.see_new(3000, "Marine", 2)
    assert (marines(bench, 3001), len(bench.births), bench.state.refusals) == (2, 2, 0)


@pytest.mark.parametrize(("ordered", "count"), [(False, 1), (True, 2)])
def test_a_unit_that_is_selected_alone_may_be_the_enemys_until_it_takes_an_order(ordered, count):
    bench = two_marines(minerals=50)
    bench.lose(900, 999, "Marine")
    (marine,) = bench.see_new(901, "Marine", 1)
    if ordered:
        bench.order(902, "Smart", marine, target=(9, 9))
    assert len(bench.born(903, "Marine")) == count


@pytest.mark.parametrize(("joins", "count"), [(False, 1), (True, 2)])
def test_a_unit_that_is_added_to_others_is_ours_since_an_enemy_can_only_be_selected_alone(joins, count):
    bench = two_marines(minerals=50)
    bench.lose(900, 999, "Marine")
    (marine,) = bench.see_new(901, "Marine", 1)
    bench.select(901, marine, *[bench.hall] * joins)
    assert len(bench.born(903, "Marine")) == count


@pytest.mark.parametrize(("feigned", "count"), [(False, 2), (True, 1)])
def test_a_hallucination_proves_no_order(feigned, count):
    bench = exact("Protoss", took_effect=False, credit=0, starting_minerals=50, workers=0)
    for loop in (10, 12):
        bench.order(loop, "TrainProbe", bench.hall, repeat=loop > 10)
    if feigned:
        bench.order(600, "Hallucination", bench.gain(600, "Sentry"))
    bench.see_new(610, "Probe", 2)
    assert bench.state.units["Probe"] == count


def test_a_refused_warp_in_that_is_selected_arrives_on_time():
    bench, _ = two_zealots()
    assert bench.reasons == ["CLIENT_CHECKED", "UNAFFORDABLE"]
    bench.see_new(40, "Zealot", 2)
    assert bench.born(200, "Zealot") == [91, 93]


def test_a_warp_in_that_is_selected_just_after_its_death_is_no_further_unit():
    bench, gates = two_zealots()
    zealot = bench.new("Zealot")
    bench.lose(40, zealot, finished=False)
    bench.see(41, zealot, gates[0])
    assert (bench.born(200, "Zealot"), bench.reasons) == ([], ["CLIENT_CHECKED", "UNAFFORDABLE"])


@pytest.mark.parametrize(("count", "withdrawn"), [(3, True), (4, False)])
def test_many_soldiers_that_never_show_were_left_alone(count, withdrawn):
    bench, barracks = with_barracks(300)
    for number in range(count):
        bench.order(10 + number, "TrainMarine", barracks, repeat=number > 0)
    assert (marines(bench, 9000) < count) == withdrawn


@pytest.mark.parametrize(("spare", "left"), [(400, 1), (401, 2)])
def test_training_with_ample_money_stands_however_long_its_unit_goes_unseen(spare, left):
    assert marines(two_marines(100 + spare), 9000) == left
