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


@pytest.mark.parametrize("step", [1, -1], ids=["born first", "born second"])
@pytest.mark.parametrize(
    ("rallies", "camera", "left"),
    [
        pytest.param(["minerals", "gas"], (54, 54), (0, 1), id="one in gas last"),
        pytest.param([(52, 45), "minerals"], BASE, (1, 0), id="an idle one first"),
        pytest.param(["minerals", AWAY], BASE, (0, 0), id="but not one off the screen"),
        pytest.param([AWAY, "minerals"], None, (1, 0), id="with no camera, from anywhere"),
        pytest.param([AWAY, "minerals"], (9, 9), (1, 0), id="or with one that shows no worker"),
    ],
)
def test_which_worker_a_player_picks(rallies, camera, left, step):
    assert send_one_away(new_workers(*rallies[::step]), camera) == left


def two_born_around_a_pylon():
    """The first Probe is on minerals and the second in gas. A Pylon opened slot 50 between their births."""
    bench = new_workers("minerals", "gas")
    bench.at(400, protocol.BuildingStarted(400, pack_tag(50, 1), "Pylon", 40, 40))
    return bench


def probe(bench, index, uses=1, unit_type="Probe"):
    bench.types[tag := pack_tag(index, uses)] = unit_type
    return tag


@pytest.mark.parametrize("camera", [BASE, GEYSER, AWAY, None])
@pytest.mark.parametrize(("index", "left"), [(49, (0, 1)), (51, (1, 0))])
def test_a_tag_below_a_buildings_is_of_a_worker_born_before_it(index, left, camera):
    bench = two_born_around_a_pylon()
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
    assert miners(bench, 1800 + walk + 99, 1800 + walk + 100) == [0, 1]


@pytest.mark.parametrize(("shown", "left"), [(400, (0, 1)), (700, (1, 0))])
@pytest.mark.parametrize("by", ["see", "lose"])
def test_a_higher_tag_of_any_unit_dates_a_worker(by, shown, left):
    bench = new_workers("minerals", "gas")
    getattr(bench, by)(shown, probe(bench, 50, unit_type="Zealot"))
    bench.see(1800, tag := probe(bench, 49))
    bench.order(1800, "Move", tag, target=(9, 9))
    assert bench.income(1800, 1) == left


@pytest.mark.parametrize(("died", "left"), [(500, (1, 0)), (None, (0, 1))])
def test_a_worker_in_a_dead_units_slot_was_born_after_that_death(died, left):
    bench = new_workers("minerals", "gas")
    if died:
        bench.lose(died, probe(bench, 49, unit_type="Zealot"))
    bench.see(1800, tag := probe(bench, 49, 2))
    bench.order(1800, "Move", tag, target=(9, 9))
    assert bench.income(1800, 1) == left


@pytest.mark.parametrize(("egg", "left"), [(0, (1, 1)), (1, (2, 0))])
def test_a_drone_in_an_eggs_slot_was_the_next_to_hatch(egg, left):
    bench = counting("Zerg", workers=0)
    bench.building("Extractor", GEYSER)
    larvae = [probe(bench, 40 + number, unit_type="Larva") for number in range(3)]
    for number, target in enumerate((bench.fields[0], bench.fields[0], bench.geyser)):
        bench.order(20 * number, "TrainDrone", larvae[number])
        bench.order(20 * number, "Smart", larvae[number], target=target)
    bench.see(1800, tag := probe(bench, 40 + egg, 2, "Drone"))
    bench.order(1800, "Move", tag, target=(9, 9))
    assert bench.income(1800, 1) == left


@pytest.mark.parametrize(("ordered", "left"), [(False, (0, 1)), (True, (1, 0))])
def test_a_tag_that_has_taken_no_order_gives_up_its_worker_to_one_that_fits_better(ordered, left):
    bench = two_born_around_a_pylon()
    bench.see(1700, vague := probe(bench, 10, 9), bench.hall)
    if ordered:
        bench.order(1700, "Smart", vague, target=bench.fields[0])
    bench.see(1800, tag := probe(bench, 49))
    bench.order(1800, "Move", tag, target=(9, 9))
    assert bench.income(1800, 1) == left


def test_a_tag_keeps_a_worker_that_it_needs_more_than_a_later_one():
    bench = two_born_around_a_pylon()
    bench.see(1700, sure := probe(bench, 49), bench.hall)
    bench.see(1750, probe(bench, 10, 9), bench.hall, camera=BASE)
    bench.order(1800, "Move", sure, target=(9, 9))
    assert bench.income(1800, 1) == (0, 1)


def test_a_worker_that_died_without_an_order_is_no_rival():
    bench = two_born_around_a_pylon()
    bench.see(1700, dead := probe(bench, 49), bench.hall)
    bench.lose(1750, dead)
    assert send_one_away(bench, None) == (0, 0)


@pytest.mark.parametrize(("first_seen", "left"), [(400, (0, 1)), (580, (1, 0)), (1700, (0, 1))])
def test_a_worker_was_born_before_it_is_first_selected_and_often_just_before(first_seen, left):
    bench = new_workers("minerals", "gas")
    bench.see(first_seen, tag := probe(bench, 0, 9))
    bench.see(1800, tag)
    bench.order(1800, "Move", tag, target=(9, 9))
    assert bench.income(1800, 1) == left


def test_a_worker_that_waits_at_a_bare_geyser_is_not_spared_like_one_in_gas():
    bench = new_workers("gas", "minerals")
    bench.lose(1000, *(tag for tag, name in bench.types.items() if name == "Assimilator"))
    bench.see(1800, tag := probe(bench, 0, 900), camera=(54, 54))
    bench.order(1800, "Move", tag, target=(9, 9))
    assert bench.income(1800, 1) == (1, 0)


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
