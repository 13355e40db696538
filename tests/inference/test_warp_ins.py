"""Which warp-ins took effect: by the room at their place, and by what later ones prove."""

import pytest

from tests.support.emulation import exact

WARP, COOLDOWN = 81, 448


def with_gates(count, **rules):
    bench = exact("Protoss", took_effect=False, workers=0, **rules)
    return bench, [bench.building("WarpGate") for _ in range(count)]


def burst(bench, gates, unit, *columns, loop=10):
    for number, column in enumerate(columns):
        bench.order(loop + number, f"WarpIn{unit}", *gates, target=(column, 48))


@pytest.mark.parametrize(
    ("unit", "radius"), [("Zealot", 0.5), ("Stalker", 0.625), ("HighTemplar", 0.375), ("DarkTemplar", 0.375)]
)
def test_a_warp_in_fails_within_seven_eighths_of_the_radius_of_another(unit, radius):
    least = radius * 7 / 8
    for apart, reason in ((least - 0.01, "CROWDED"), (least + 0.01, "AFFORDABLE")):
        bench, gates = with_gates(2)
        burst(bench, gates, unit, 40, 40 + apart)
        assert bench.reasons == ["CLIENT_CHECKED", reason]


@pytest.mark.parametrize(("third", "reason"), [(41.4, "CROWDED"), (41.6, "AFFORDABLE")])
def test_a_warp_in_that_was_moved_aside_is_in_the_way_where_it_ended_up(third, reason):
    bench, gates = with_gates(3)
    burst(bench, gates, "Zealot", 40, 40.6, third)
    assert bench.reasons == ["CLIENT_CHECKED", "AFFORDABLE", reason]


def test_the_client_has_checked_the_place_against_older_warp_ins():
    bench, gates = with_gates(2)
    burst(bench, gates, "Zealot", 40)
    burst(bench, gates, "Zealot", 40, loop=40)
    assert bench.reasons == ["CLIENT_CHECKED"] * 2


@pytest.mark.parametrize(
    ("loop", "reason", "births", "paid"),
    [(50, "DISPROVED", 2, 2), (200, "NEVER_SHOWED", 3, 3)],
    ids=["still warping in", "already born"],
)
def test_a_checked_warp_in_proves_that_a_gate_was_free(loop, reason, births, paid):
    bench, gates = with_gates(2)
    before = bench.bank()[0]
    burst(bench, gates, "Zealot", 40, 43)
    burst(bench, gates, "Zealot", 46, loop=loop)
    state = bench.at(400)
    assert bench.reasons == ["CLIENT_CHECKED", reason, "CLIENT_CHECKED"]
    assert (state.units["Zealot"], state.supply_used, len(bench.births)) == (2, 4, births)
    assert before - state.minerals == 100 * paid


def test_a_disproved_warp_in_is_restored_when_its_unit_shows():
    bench, gates = with_gates(2)
    burst(bench, gates, "Zealot", 40, 43)
    burst(bench, gates, "Zealot", 46, loop=50)
    bench.see_new(200, "Zealot", 3)
    assert (bench.reasons[1], bench.at(201).units["Zealot"]) == ("SHOWED_ITSELF", 3)


def test_units_that_have_all_shown_themselves_are_never_withdrawn():
    bench, gates = with_gates(2)
    burst(bench, gates, "Zealot", 40, 43)
    bench.see_new(150, "Zealot", 2)
    burst(bench, gates, "Zealot", 46, loop=200)
    assert bench.at(400).units["Zealot"] == 3


def test_a_warp_in_whose_gate_has_cooled_down_is_not_to_blame():
    bench, gates = with_gates(2)
    burst(bench, gates, "Zealot", 40, 43)
    for number in range(3):
        burst(bench, gates, "Zealot", 46 + 2 * number, loop=20 + COOLDOWN + 20 * number)
    assert bench.at(800).units["Zealot"] == 5


def test_a_doubtful_warp_in_proves_nothing():
    bench, gates = with_gates(2)
    burst(bench, gates, "Zealot", 40, 43, 46)
    assert bench.reasons == ["CLIENT_CHECKED", "AFFORDABLE", "UNAFFORDABLE"]


@pytest.mark.parametrize(("cap", "probes"), [(5, 3), (4, 2), (3, 1), (2, 1)])
def test_a_checked_warp_in_proves_the_supply_and_takes_back_only_doubtful_units(cap, probes):
    bench, gates = with_gates(1)
    for loop in (10, 11, 12):
        bench.order(loop, "TrainProbe", bench.hall)
    bench.at(900)
    bench.rules["max_supply"] = cap
    burst(bench, gates, "Zealot", 40, loop=1000)
    state = bench.at(1000 + WARP)
    assert (state.units["Probe"], state.units["Zealot"]) == (probes, 1)


def test_a_checked_warp_in_that_has_a_gate_and_supply_overturns_nothing():
    bench, gates = with_gates(3)
    burst(bench, gates, "Zealot", 40, 43)
    burst(bench, gates, "Zealot", 46, loop=50)
    assert bench.reasons == ["CLIENT_CHECKED", "AFFORDABLE", "CLIENT_CHECKED"]


def test_a_probe_is_not_to_blame_for_a_gate():
    bench, gates = with_gates(1)
    for loop in (1, 2):
        bench.order(loop, "TrainProbe", bench.hall)
    for loop in (600, 700):
        burst(bench, gates, "Zealot", 40, loop=loop)
    assert bench.at(800).units["Probe"] == 2
