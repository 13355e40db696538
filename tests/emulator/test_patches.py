"""The rules as entered by hand for each patch. They hold wherever no game has measured them."""

import pytest

from sc2harness.tables.history import patches
from tests.support.emulation import exact

HOTS, LOTV = "Heart of the Swarm", "Legacy of the Void"


def on(patch, race):
    entries = next(found.entries for found in patches() if found.name == patch)
    rules = {name: entry.values[0] for (quantity, name), entry in entries.items() if quantity == "rule"}
    return exact(race, workers=0, **rules)


@pytest.mark.parametrize(
    ("patch", "caps"), [(HOTS, [11, 10, 10]), (LOTV, [15, 15, 14]), ("5.0.16", [13, 13, 12])]
)
def test_the_starting_caps(patch, caps):
    assert [on(patch, race).state.supply_cap for race in ("Terran", "Protoss", "Zerg")] == caps


@pytest.mark.parametrize(("patch", "loops"), [(HOTS, 240), ("5.0.16", 213), ("5.0.16 hotfix", 222)])
def test_how_soon_a_larva_grows(patch, loops):
    bench = on(patch, "Zerg")
    bench.order(0, "TrainDrone", *bench.larvae)
    assert [bench.at(loop).larvae for loop in (loops - 1, loops)] == [2, 3]


@pytest.mark.parametrize(("patch", "gas"), [("5.0.15", 2250), ("5.0.16", 2500), ("5.0.16 hotfix", 2000)])
def test_how_much_a_geyser_holds(patch, gas):
    bench = on(patch, "Terran")
    refinery = bench.building("Refinery", bench.places[bench.geyser])
    bench.order(0, "Smart", bench.hall, target=refinery)
    for _ in range(3):
        bench.order(0, "TrainSCV", bench.hall)
    assert bench.spent(60_000)[1] == pytest.approx(-gas, abs=1)


@pytest.mark.parametrize(("patch", "births"), [(HOTS, [80, 80]), (LOTV, [81, 256]), ("5.0.16", [90, 90])])
def test_a_warp_in_at_home_and_one_at_a_distant_pylon(patch, births):
    bench = on(patch, "Protoss")
    gate = bench.building("WarpGate")
    for place in ((48, 48), (100, 100)):
        bench.building("Pylon", place)
        bench.order(0, "WarpInZealot", gate, target=place)
    assert bench.born(1000, "Zealot") == births


@pytest.mark.parametrize(("patch", "share"), [(LOTV, 1), ("5.0.16", 0.6), ("5.0.16b", 0.5)])
def test_a_gateways_time_after_the_research(patch, share):
    bench = on(patch, "Protoss")
    bench.order(0, "ResearchWarpGateResearch", bench.building("CyberneticsCore"))
    bench.order(3000, "TrainZealot", bench.building("Gateway"))
    assert bench.born(4000, "Zealot") == [3000 + round(608 * share)]


@pytest.mark.parametrize(
    ("base_build", "needed"), [(39576, True), (67188, False), (76052, True), (92440, False), (93333, True)]
)
def test_when_a_cyclone_needs_a_tech_lab(base_build, needed):
    bench = exact("Terran", base_build=base_build, workers=0)
    bench.order(0, "TrainCyclone", bench.building("Factory"))
    assert len(bench.born(2000, "Cyclone")) == (0 if needed else 1)
