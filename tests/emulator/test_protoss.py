import pytest

from sc2harness.emulator.protocol import InterceptorLost, UnitGained
from tests.support.emulation import exact, rich


def warp_gates(count, pylon=(46, 46), **options):
    bench = rich("Protoss", **options)
    bench.building("Pylon", pylon)
    gates = [bench.building("Gateway", (44, 44 + number)) for number in range(count)]
    for gate in gates:
        bench.change(0, gate, "WarpGate")
    return bench, gates


@pytest.mark.parametrize(("base_build", "birth"), [(76052, 10 + 182), (39576, 10 + 237)])
def test_chrono_boost_in_each_form(base_build, birth):
    bench = rich("Protoss", base_build=base_build)
    bench.order(0, "ChronoBoost", bench.hall, target=bench.hall)
    bench.order(10, "TrainProbe", bench.hall)
    assert bench.born(1000, "Probe") == [birth]


def test_the_lasting_boost_of_2016_leaves_when_it_is_moved():
    bench = rich("Protoss", base_build=39576)
    bench.order(0, "ChronoBoost", bench.hall, target=bench.building("Gateway"))
    bench.order(10, "TrainProbe", bench.hall)
    assert bench.born(1000, "Probe") == [282]


def test_a_gateway_without_power_waits():
    bench = rich("Protoss")
    pylon, gateway = bench.building("Pylon", (46, 46)), bench.building("Gateway")
    bench.order(10, "TrainZealot", gateway)
    bench.lose(110, pylon)
    bench.at(1110)
    bench.building("Pylon", (46, 46))
    assert bench.born(3000, "Zealot") == [10 + 608 + 1000]


def test_a_held_key_warps_in_one_unit_for_each_gate():
    bench, gates = warp_gates(2)
    for number in range(4):
        bench.order(10 + number, "WarpInZealot", *gates, target=(46 + 2 * number, 48), repeat=number > 0)
    assert bench.born(1000, "Zealot") == [91, 92]


def test_two_warp_ins_cannot_share_a_place():
    bench, gates = warp_gates(2)
    for loop in (10, 11):
        bench.order(loop, "WarpInZealot", *gates, target=(46, 48), repeat=loop > 10)
    assert bench.born(1000, "Zealot") == [91]


@pytest.mark.parametrize(("base_build", "birth"), [(76052, 266), (38215, 90)])
def test_a_distant_pylon_is_slow_from_legacy_of_the_void_on(base_build, birth):
    bench, gates = warp_gates(1, pylon=(120, 120), base_build=base_build)
    bench.order(10, "WarpInZealot", *gates, target=(121, 121))
    assert bench.born(1000, "Zealot") == [birth]


@pytest.mark.parametrize(("nexus", "birth"), [((122, 113), 91), ((119, 127), 266)])
def test_a_nexus_in_the_field_makes_a_pylon_fast_as_soon_as_it_is_placed(nexus, birth):
    bench, gates = warp_gates(1, pylon=(120, 120))
    bench.start(5, "Nexus", nexus)
    bench.order(10, "WarpInZealot", *gates, target=(121, 121))
    assert bench.born(1000, "Zealot") == [birth]


def test_a_unit_killed_while_warping_in_is_never_born():
    bench, gates = warp_gates(1)
    bench.order(10, "WarpInZealot", *gates, target=(46, 48))
    bench.lose(50, 999, "Zealot", finished=False)
    assert (bench.born(1000, "Zealot"), bench.state.supply_used) == ([], 12)


def test_two_templars_make_an_archon():
    bench = rich("Protoss")
    templars = [bench.gain(0, "HighTemplar") for _ in range(3)]
    bench.lose(100, templars.pop())
    for templar in templars:
        bench.lose(300, templar, killed=False)
    assert bench.born(400, "Archon") == [300]
    assert (bench.state.units["HighTemplar"], bench.state.supply_used) == (0, 16)


def test_there_is_one_mothership_at_a_time():
    bench = rich("Protoss")
    for number in range(3):
        bench.building("Pylon", (10, 3 * number))
    for loop in (10, 100, 4000):
        bench.order(loop, "TrainMothership", bench.hall)
    assert len(bench.born(10_000, "Mothership")) == 1


def new_carrier(base_build):
    """The bench, and the loop at which its Carrier is born. By then 600 minerals are spent."""
    bench = exact("Protoss", base_build=base_build)
    bench.building("Pylon", (46, 46))
    bench.order(0, "TrainCarrier", bench.building("Stargate"))
    birth = bench.constants.loops["TrainCarrier"]
    assert bench.spent(birth - 1) == (600, 400)
    return bench, birth


@pytest.mark.parametrize(
    ("base_build", "price", "loops"), [(26490, 25, 128), (75025, 15, 256), (76811, 15, 192)]
)
def test_a_new_carrier_pays_for_four_interceptors_one_after_another(base_build, price, loops):
    bench, birth = new_carrier(base_build)
    paid = [bench.spent(birth + after)[0] - 600 for after in (0, loops - 1, loops, 3 * loops, 9 * loops)]
    assert paid == [price, price, 2 * price, 4 * price, 4 * price]


def test_without_a_carrier_no_interceptor_is_paid_for():
    bench, birth = new_carrier(76811)
    bench.lose(birth + 1, bench.new("Carrier"))
    assert bench.spent(birth + 2000) == (615, 400)


def full_carriers(count):
    """On a patch where an Interceptor costs 15 and takes 192 loops."""
    bench = exact("Protoss", base_build=76811)
    carriers = [bench.new("Carrier") for _ in range(count)]
    bench.at(0, *(UnitGained(0, tag, "Carrier") for tag in carriers))
    return bench, carriers


def lose_interceptors(bench, loop, count):
    bench.at(loop, *[InterceptorLost(loop)] * count)


@pytest.mark.parametrize(("carriers", "paid"), [(1, [15, 15, 30, 45]), (2, [30, 30, 45, 45])])
def test_each_carrier_replaces_one_lost_interceptor_at_a_time(carriers, paid):
    bench, _ = full_carriers(carriers)
    lose_interceptors(bench, 10, 3)
    assert [bench.spent(loop)[0] for loop in (11, 202, 203, 2000)] == paid


@pytest.mark.parametrize("lost_earlier", [0, 6])
def test_the_places_of_a_lost_carrier_are_not_filled_and_those_of_the_others_still_are(lost_earlier):
    bench, (carrier, _) = full_carriers(2)
    lose_interceptors(bench, 10, lost_earlier)
    begun = bench.spent(20)[0]
    lose_interceptors(bench, 20, 8 - lost_earlier)
    bench.lose(20, carrier)
    assert bench.spent(2000)[0] == begun
    lose_interceptors(bench, 2000, 1)
    assert bench.spent(4000)[0] == begun + 15


def test_a_later_carrier_does_not_replace_the_interceptors_that_outlived_the_last():
    bench, _ = full_carriers(0)
    lose_interceptors(bench, 10, 2)
    bench.at(20, UnitGained(20, bench.new("Carrier"), "Carrier"))
    lose_interceptors(bench, 30, 1)
    assert bench.spent(2000) == (15, 0)
