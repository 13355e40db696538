"""Chrono boost and power, which set the pace of a Protoss building."""

import pytest
from pytest import approx

from tests.support.emulation import exact, rich

HOTS, LASTING, PATCH_4_0, LOTV = 38215, 39576, 59587, 76052


def boost(bench, loop, building, *nexuses):
    bench.order(loop, "ChronoBoost", *(nexuses or [bench.hall]), target=building)


def loops_gained(bench, gateway):
    """By a queue of three Zealots from loop 0."""
    for _ in range(3):
        bench.order(0, "TrainZealot", gateway)
    return lambda: 3 * bench.constants.loops["TrainZealot"] - 2 - bench.born(9000, "Zealot")[-1]


@pytest.mark.parametrize(("base_build", "gain"), [(HOTS, 160), (PATCH_4_0, 224), (LOTV, 224)])
def test_what_one_boost_gains(base_build, gain):
    bench = exact("Protoss", base_build=base_build, workers=0)
    gained = loops_gained(bench, gateway := bench.building("Gateway"))
    boost(bench, 10, gateway)
    assert gained() == approx(gain, abs=1)


def test_a_second_boost_restarts_the_first_and_adds_no_speed():
    bench = exact("Protoss", workers=0)
    gained = loops_gained(bench, gateway := bench.building("Gateway"))
    for loop in (10, 110):
        boost(bench, loop, gateway)
    assert gained() == approx((100 + 448) / 2, abs=1)


def test_a_boost_needs_a_finished_nexus_and_a_building():
    bench = exact("Protoss", workers=0)
    gained = loops_gained(bench, gateway := bench.building("Gateway"))
    boost(bench, 10, gateway, gateway, bench.start(0, "Nexus", (20, 20)))
    boost(bench, 10, bench.geyser)
    boost(bench, 10, bench.places[gateway])
    assert gained() == 0


@pytest.mark.parametrize(("base_build", "count"), [(HOTS, 2), (PATCH_4_0, 1), (LOTV, 1)])
def test_a_new_nexus_has_fifty_energy_for_boosts(base_build, count):
    bench = rich("Protoss", base_build=base_build)
    bench.finish(3000, nexus := bench.start(0, "Nexus", (20, 20)))
    for _ in range(4):
        boost(bench, 3000, bench.hall, nexus)
    assert bench.state.refusals == 4 - count


@pytest.mark.parametrize(
    ("repeats", "boosted"), [(0, "AFFORDABLE"), (1, "AFFORDABLE"), (None, "UNAFFORDABLE")]
)
@pytest.mark.parametrize(
    ("spell", "base_build"),
    {"StrategicRecall": 76052, "BatteryOvercharge": 80188, "EnergyRecharge": 93333}.items(),
)
def test_each_spell_of_a_nexus_takes_the_energy_of_one_boost(spell, base_build, repeats, boosted):
    bench = rich("Protoss", base_build=base_build)
    loop = 1422 if repeats is None else 1423
    for number in range(1 + (repeats or 0)):
        bench.order(loop, spell, bench.hall, target=(9, 9), repeat=number > 0)
    boost(bench, loop, bench.hall)
    assert bench.reasons == ["CLIENT_CHECKED", boosted]


def boosted_among(bench, *buildings):
    """Which of these Nexuses and Gateways work at the speed of a lasting boost."""
    found = []
    for building in buildings:
        unit, start = "Probe" if bench.types[building] == "Nexus" else "Zealot", bench.loop
        bench.order(start, f"Train{unit}", building)
        found.append(bench.born(start + 700, unit)[-1] - start < bench.constants.loops[f"Train{unit}"])
    return found


def two_of_each():
    bench = exact("Protoss", base_build=LASTING, workers=0)
    return bench, bench.hall, *(bench.building(name) for name in ("Nexus", "Gateway", "Gateway"))


@pytest.mark.parametrize(
    ("wait", "boosted"), [(63, [False, False, True, True]), (64, [True, False, False, True])]
)
def test_the_nearest_nexus_whose_cooldown_is_over_moves_its_lasting_boost(wait, boosted):
    bench, far, near, one, other = two_of_each()
    boost(bench, 0, one, far, near)
    boost(bench, wait, other, far, near)
    assert boosted_among(bench, far, near, one, other) == boosted


def test_only_a_selected_nexus_moves_its_lasting_boost_and_not_onto_another_boost():
    bench, first, second, one, other = two_of_each()
    boost(bench, 0, one, second)
    boost(bench, 0, one, first)
    assert boosted_among(bench, first, second, one, other) == [True, False, True, False]


def test_a_lasting_boost_ends_with_its_nexus():
    bench, _, second, one, _ = two_of_each()
    boost(bench, 0, one, second)
    bench.lose(0, second)
    assert boosted_among(bench, one) == [False]


@pytest.mark.parametrize(
    ("building", "cells", "finished", "powered"),
    [
        ("Pylon", 7.5, True, True),
        ("Pylon", 7.6, True, False),
        ("Pylon", 1, False, False),
        ("Forge", 1, True, False),
    ],
)
def test_when_a_pylon_dies_another_must_be_finished_and_in_reach(building, cells, finished, powered):
    bench = exact("Protoss", workers=0)
    gateway, pylon = bench.building("Gateway", (20, 20)), bench.building("Pylon", (20, 22))
    other = bench.start(0, building, (20 + cells, 20))
    if finished:
        bench.finish(0, other)
    bench.lose(0, pylon)
    bench.order(0, "TrainZealot", gateway)
    bench.order(0, "TrainProbe", bench.hall)
    assert (bench.born(1000, "Probe"), bench.born(1000, "Zealot")) == ([272], [608] * powered)


def test_only_a_finished_nexus_recalls():
    bench = rich("Protoss")
    others = bench.building("Gateway"), bench.start(0, "Nexus", (20, 20))
    bench.order(10, "StrategicRecall", *others, target=(9, 9))
    assert bench.reasons == []


def test_power_is_doubted_only_once_a_pylon_has_died():
    bench = exact("Protoss", workers=0)
    gateway = bench.building("Gateway", (20, 20))
    bench.building("Pylon", (90, 90))
    bench.order(0, "TrainZealot", gateway)
    assert bench.born(1000, "Zealot") == [608]
