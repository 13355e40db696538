"""A new worker's tag is not told. Which of them did the player pick?"""

import pytest

from sc2harness.emulator import protocol
from sc2harness.model import pack_tag
from tests.support.emulation import BASE, MINUTE, counting, in_gas, miners

AWAY = (120, 120)
GEYSER = (50, 57)


def new_workers(*rallies, **options):
    """One Probe for each rally, in this order. All have arrived by loop 1800."""
    bench = counting("Protoss", **{"workers": 0} | options)
    bench.building("Assimilator", GEYSER)
    for number, rally in enumerate(rallies):
        target = {"minerals": bench.fields[0], "gas": bench.geyser}.get(rally, rally)
        bench.order(300 * number, "RallyWorkers", bench.hall, target=target)
        bench.order(300 * number, "TrainProbe", bench.hall)
    return bench


def send_one_away(bench, camera, unit_type="Probe"):
    """How many are then on minerals, and how many in gas."""
    bench.order(1800, "Move", *bench.see_new(1800, unit_type, 1, camera), target=(9, 9))
    return bench.income(1800, 1)


@pytest.mark.parametrize(
    ("rallies", "camera", "left"),
    [
        pytest.param(["gas", "minerals"], GEYSER, (0, 1), id="one in gas last"),
        pytest.param([(45, 45), "minerals"], BASE, (1, 0), id="an idle one first"),
        pytest.param([AWAY, "minerals"], BASE, (0, 0), id="but not one off the screen"),
        pytest.param([(BASE[0], BASE[1] + 16), "minerals"], BASE, (1, 0), id="at the edge of the screen"),
        pytest.param([(BASE[0], BASE[1] + 17), "minerals"], BASE, (0, 0), id="beyond the edge"),
        pytest.param([AWAY, "minerals"], None, (1, 0), id="with no camera, from anywhere"),
    ],
)
def test_which_worker_a_player_picks(rallies, camera, left):
    assert send_one_away(new_workers(*rallies), camera) == left


def two_born_around_a_pylon(**options):
    """The first Probe is on minerals and the second in gas. A Pylon opened slot 50 between their births."""
    bench = new_workers("minerals", "gas", **options)
    bench.at(400, protocol.BuildingStarted(400, pack_tag(50, 1), "Pylon", 40, 40))
    return bench


def probe(bench, index):
    bench.types[tag := pack_tag(index, 1)] = "Probe"
    return tag


@pytest.mark.parametrize("camera", [BASE, GEYSER, AWAY, None])
@pytest.mark.parametrize(("index", "left"), [(49, (0, 1)), (51, (1, 0))])
def test_a_tag_below_a_buildings_is_of_a_worker_born_before_it(index, left, camera):
    bench = two_born_around_a_pylon(loops_per_cell_away=10_000)
    bench.see(1800, tag := probe(bench, index), camera=camera)
    bench.order(1800, "Move", tag, target=(9, 9))
    assert bench.income(1800, 1) == left


@pytest.mark.parametrize(("index", "left"), [(49, (0, 1)), (51, (1, 0))])
def test_a_worker_that_dies_unselected_is_dated_too(index, left):
    bench = two_born_around_a_pylon()
    bench.lose(1800, probe(bench, index))
    assert bench.income(1800, 1) == left


@pytest.mark.parametrize(
    ("index", "camera", "walk"), [(25, None, 0), (50, None, 41), (36, (60, 50), 0), (36, (66, 50), 41)]
)
def test_of_two_alike_the_nearer_to_the_date_and_the_camera_is_picked(index, camera, walk):
    bench = new_workers((60, BASE[1]), (66, BASE[1]))
    bench.at(600, protocol.BuildingStarted(600, pack_tag(51, 1), "Pylon", 40, 40))
    bench.see(1800, tag := probe(bench, index), camera=camera)
    bench.order(1800, "Smart", tag, target=bench.fields[0])
    assert miners(bench, 1800 + walk + 89, 1800 + walk + 90) == [0, 1]


@pytest.mark.parametrize("unit_type", ["Zealot", "SCV"])
def test_another_type_is_no_worker_of_ours(unit_type):
    assert send_one_away(new_workers("minerals"), BASE, unit_type) == (1, 0)


@pytest.mark.parametrize(("together", "left"), [(1, 0), (2, 1)])
def test_a_worker_that_is_selected_alone_may_be_the_enemys_until_it_takes_an_order(together, left):
    bench = new_workers("minerals", workers=1)
    bench.order(300, "Stop", *bench.workers)
    bench.see(1700, bench.new("Probe"), *bench.workers[: together - 1])
    assert send_one_away(bench, None) == (left, 0)


@pytest.mark.parametrize(("camera", "mining"), [(BASE, 1), (None, 0)])
def test_a_worker_whose_birth_we_missed_appears_at_the_camera(camera, mining):
    bench = new_workers()
    bench.order(100, "Smart", *bench.see_new(100, "Probe", 1, camera), target=bench.geyser)
    assert (in_gas(bench, 400), bench.state.units) == ([mining], {})


def test_a_dead_worker_that_is_still_in_a_selection_takes_no_other_workers_place():
    bench = new_workers("minerals", workers=1)
    bench.lose(1700, bench.workers[0])
    bench.see(1701, bench.workers[0], bench.hall, camera=BASE)
    assert send_one_away(bench, None) == (0, 0)


def test_a_worker_that_dies_between_its_selection_and_its_order_takes_no_other_with_it():
    bench = new_workers("minerals", "minerals")
    (probe,) = bench.see_new(1700, "Probe", 1)
    bench.lose(1701, probe)
    bench.order(1702, "Move", probe, target=AWAY)
    assert (miners(bench, 1702), send_one_away(bench, None)) == ([1], (0, 0))


def test_the_first_workers_show_their_number_better_than_the_table():
    bench = new_workers("minerals", workers=1, links={"Probe": 7777})
    assert send_one_away(bench, BASE) == (1, 0)


def test_after_the_first_minute_a_first_worker_may_be_in_another_mode():
    bench = new_workers("minerals", workers=1)
    bench.see_egg(MINUTE, bench.workers[0])
    assert send_one_away(bench, BASE) == (1, 0)
