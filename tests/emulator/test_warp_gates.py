"""Warp-ins, Archons and the Mothership."""

import pytest

from sc2harness.emulator.protocol import UnitLost
from tests.support.emulation import exact, rich

FAST, SLOW = 81, 256


def with_gates(count, bench=None):
    bench = bench or rich("Protoss", workers=0)
    bench.constants.prices["Gateway"] = (0, 0)
    gates = [bench.building("Gateway", (20, 20 + number)) for number in range(count)]
    for gate in gates:
        bench.change(0, gate, "WarpGate")
    return bench, *gates


def ready(bench, loop, *gates):
    """Whether a warp-in takes effect although it comes too soon after an order for the client to check it."""
    bench.order(loop, "TrainProbe", bench.hall)
    bench.order(loop, "WarpInZealot", *gates, target=(loop % 100, 9))
    return bench.emulation.verdicts[-1].took_effect


@pytest.mark.parametrize(
    ("unit", "cooldown"),
    {
        "Zealot": 448,
        "Adept": 448,
        "Stalker": 512,
        "Sentry": 512,
        "HighTemplar": 720,
        "DarkTemplar": 720,
    }.items(),
)
def test_each_unit_has_its_cooldown(unit, cooldown):
    bench, gate = with_gates(1)
    bench.order(100, f"WarpIn{unit}", gate, target=(30, 30))
    assert [ready(bench, 100 + cooldown + late, gate) for late in (-1, 0)] == [False, True]


@pytest.mark.parametrize("killed", [True, False])
def test_a_warp_in_that_is_cut_off_leaves_its_gate_ready_unless_it_was_killed(killed):
    bench, gate, other = with_gates(2)
    bench.order(80, "WarpInStalker", other, target=(20, 30))
    bench.order(100, "WarpInZealot", gate, target=(30, 30))
    bench.lose(150, 999, "Zealot", killed=killed, finished=False)
    assert [ready(bench, 160, other), ready(bench, 180, gate)] == [False, not killed]


def test_a_boost_shortens_what_is_left_of_a_cooldown():
    bench, gate = with_gates(1)
    bench.order(100, "WarpInZealot", gate, target=(30, 30))
    bench.order(100 + 148, "ChronoBoost", bench.hall, target=gate)
    assert [ready(bench, 100 + 148 + 200 + late, gate) for late in (-1, 0)] == [False, True]


def test_with_no_gate_ready_a_checked_warp_in_uses_the_one_that_is_nearest_to_it():
    bench, first, second = with_gates(2)
    bench.order(100, "WarpInDarkTemplar", first, target=(30, 30))
    bench.order(120, "WarpInZealot", second, target=(32, 30))
    bench.order(500, "WarpInZealot", first, second, target=(34, 30))
    assert [ready(bench, 820, second), ready(bench, 820, first)] == [False, True]


def test_neither_a_gateway_nor_a_gate_without_power_is_ready():
    bench, gate = with_gates(1)
    bench.lose(0, bench.building("Pylon", (22, 22)))
    assert [ready(bench, 100, gate), ready(bench, 200, bench.building("Gateway"))] == [False, False]


def test_a_gateway_that_becomes_a_warp_gate_refunds_its_queue_and_trains_no_more():
    bench = exact("Protoss")
    gateway = bench.building("Gateway")
    bench.constants.prices["WarpGate"] = (25, 25)
    bench.order(0, "TrainZealot", gateway)
    bench.change(100, gateway, "WarpGate")
    bench.order(200, "TrainZealot", gateway)
    assert (bench.born(1000, "Zealot"), bench.spent()) == ([], (150 + 25, 25))


@pytest.mark.parametrize(("presses", "paid"), [(1, 1), (5, 2)])
def test_a_warp_gate_is_paid_for_at_the_press_and_only_once(presses, paid):
    bench = exact("Protoss")
    bench.constants.prices["WarpGate"] = (25, 25)
    busy, *idle = gateways = [bench.building("Gateway", (44, 44 + 3 * n)) for n in range(3)]
    bench.order(0, "TrainZealot", busy)
    for _ in range(presses):
        bench.order(10, "MorphWarpGate", bench.hall, *gateways)
    assert bench.spent()[1] == 25 * paid
    bench.change(170, idle[1], "WarpGate")
    assert bench.spent()[1] == 25 * paid
    bench.change(170, idle[0], "WarpGate")
    assert bench.spent()[1] == 50


def test_a_warp_in_takes_its_price_and_supply_at_once():
    bench, gate = with_gates(1, exact("Protoss"))
    bench.order(100, "WarpInStalker", gate, target=(30, 30))
    assert (bench.spent(), bench.state.supply_used, bench.state.units) == ((125, 50), 14, {"Probe": 12})


def test_an_unchecked_warp_in_needs_free_supply():
    bench, gate = with_gates(1, rich("Protoss", workers=13))
    assert not ready(bench, 100, gate)


@pytest.mark.parametrize(("killed", "spent"), [(True, (350, 100)), (False, (225, 50))])
def test_the_warp_in_nearest_to_a_loss_ends_and_is_refunded_unless_it_was_killed(killed, spent):
    bench, gate = with_gates(1, exact("Protoss"))
    for loop, unit, place in ((0, "Zealot", (50, 50)), (1, "Stalker", (30, 30)), (2, "Stalker", (48, 48))):
        bench.order(loop, f"WarpIn{unit}", gate, target=place)
    bench.lose(50, 999, "Stalker", killed=killed, finished=False)
    bench.at(1000)
    assert (bench.births, bench.spent()) == ([(FAST, "Zealot"), (1 + FAST, "Stalker")], spent)


def test_a_unit_that_dies_unfinished_is_none_of_those_that_are_counted():
    bench = exact("Protoss")
    bench.gain(0, "Zealot")
    bench.lose(50, 999, "Zealot", finished=False)
    assert (bench.state.units["Zealot"], bench.state.supply_used) == (1, 14)


@pytest.mark.parametrize(
    ("buildings", "loops"),
    [
        ([("Pylon", (106.5, 100))], SLOW),
        ([("Pylon", (106.6, 100))], FAST),
        ([("Forge", (101, 100))], FAST),
        ([("Pylon", (100, 100)), ("WarpGate", (106, 99.5))], FAST),
        ([("Pylon", (100, 100)), ("Nexus", (106.5, 99.5))], FAST),
        ([("Pylon", (100, 100)), ("Nexus", (106.6, 99.5))], SLOW),
        ([("Pylon", (100, 100)), ("WarpGate", (106.1, 99.5))], SLOW),
        ([("Pylon", (100, 100)), ("Gateway", (103, 100))], SLOW),
        ([("Pylon", (96, 100)), ("Pylon", (104, 100)), ("Nexus", (109, 100))], FAST),
        ([("Pylon", (96, 100)), ("Pylon", (106.7, 100)), ("Nexus", (109, 100))], SLOW),
    ],
)
def test_a_warp_in_is_slow_if_it_is_in_a_pylons_field_with_no_nexus_or_warp_gate(buildings, loops):
    bench, gate = with_gates(1, exact("Protoss"))
    for building in buildings:
        bench.building(*building)
    bench.order(0, "WarpInZealot", gate, target=(100, 100))
    assert bench.born(1000, "Zealot") == [loops]


def test_a_warp_prism_is_taken_to_be_where_no_pylon_is():
    bench, *gates = with_gates(2, exact("Protoss"))
    bench.building("Pylon", (100, 100))
    bench.order(0, "MorphToWarpPrismPhasing", bench.gain(0, "WarpPrism"))
    bench.order(0, "WarpInZealot", *gates, target=(101, 101))
    bench.order(1, "WarpInZealot", *gates, target=(150, 150))
    assert bench.born(1000, "Zealot") == [1 + FAST, SLOW]


@pytest.mark.parametrize("pylon", [(48, 48), (100, 100)])
def test_from_5_0_16_every_warp_in_takes_four_seconds(pylon):
    bench, gate = with_gates(1, exact("Protoss", base_build=97563))
    bench.building("Pylon", pylon)
    bench.order(0, "WarpInZealot", gate, target=(pylon[0] - 2, pylon[1]))
    assert bench.born(1000, "Zealot") == [90]


def test_every_second_templar_that_merges_makes_an_archon_whatever_its_kind():
    bench = exact("Protoss", workers=0)
    for loop, name in enumerate(["DarkTemplar", "Zealot", "HighTemplar", "DarkTemplar", "DarkTemplar"], 1):
        bench.lose(loop, bench.gain(loop, name), killed=False)
    assert (bench.born(10, "Archon"), bench.state.supply_used) == ([3, 5], 8)


@pytest.mark.parametrize("pairs", [1, 2])
def test_an_archon_that_is_killed_as_it_forms_is_never_born(pairs):
    bench = exact("Protoss", workers=0)
    templars = [bench.gain(0, "HighTemplar") for _ in range(2 * pairs)]
    merged = [UnitLost(10, tag, "HighTemplar", 9, 9, killed=False, finished=True) for tag in templars]
    state = bench.at(10, *merged, UnitLost(10, 999, "Archon", 9, 9, killed=True, finished=False))
    left = pairs - 1
    assert (len(state.births), state.units["Archon"], state.supply_used) == (left, left, 4 * left)


@pytest.mark.parametrize("survives", [True, False])
def test_a_core_becomes_the_mothership_if_it_lives_that_long(survives):
    bench = exact("Protoss", base_build=32283, workers=0)
    for loop in (0, 10, 600):
        bench.order(loop, "TrainMothershipCore", bench.hall)
    for repeat in (False, True, True):
        bench.order(2000, "MorphMothership", bench.hall, repeat=repeat)
    if not survives:
        bench.lose(2100, 999, "MothershipCore")
    assert bench.born(5000, "Mothership") == [2000 + bench.constants.loops["MorphMothership"]] * survives
    assert (bench.state.units["MothershipCore"], bench.state.supply_used) == (0, 8 * survives)
    assert bench.spent() == (100 + 300, 100 + 300)


def test_a_checked_warp_in_happens_even_if_we_know_of_no_gate_for_it():
    bench = rich("Protoss")
    bench.order(0, "WarpInZealot", bench.hall, target=(30, 30))
    assert bench.born(1000, "Zealot") == [FAST]
