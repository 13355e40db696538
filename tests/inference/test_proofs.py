"""What a Terran's checked order proves of earlier guesses. For warp-ins, see test_warp_ins.py."""

import pytest

from tests.support.emulation import counting, exact, miners

MARINE = 400
NEED_AN_IDLE_BUILDING = [
    ("Barracks", "Marine", "BuildBarracksReactor"),
    ("Barracks", "Marine", "Lift"),
    ("CommandCenter", "SCV", "MorphOrbitalCommand"),
]


def two_in_the_queue(building="Barracks", unit="Marine", gap=2, **rules):
    bench = exact("Terran", took_effect=False, workers=0, **rules)
    host = bench.building(building)
    for loop in (10, 10 + gap):
        bench.order(loop, f"Train{unit}", host)
    return bench, host


@pytest.mark.parametrize(("building", "unit", "order"), NEED_AN_IDLE_BUILDING)
def test_an_order_that_needs_an_idle_building_disproves_its_doubtful_item(building, unit, order):
    bench, host = two_in_the_queue(building, unit)
    bench.order(450, order, host)
    assert bench.reasons[1] == "DISPROVED"
    assert "IMPOSSIBLE" not in bench.reasons
    assert (len(bench.born(900, unit)), bench.state.supply_used) == (1, 1)


@pytest.mark.parametrize(
    ("gap", "loop", "rules"),
    [(20, 450, {}), (2, 100, {}), (2, 2 * MARINE - 5, {}), (2, 450, {"queue_memory_loops": 400})],
    ids=["both were checked", "two items", "nearly done", "long ago"],
)
def test_otherwise_the_queue_stays(gap, loop, rules):
    bench, barracks = two_in_the_queue(gap=gap, **rules)
    bench.order(loop, "Lift", barracks)
    assert len(bench.born(900, "Marine")) == 2


def test_another_selected_building_may_be_the_idle_one():
    bench, barracks = two_in_the_queue()
    bench.order(450, "BuildBarracksReactor", barracks, bench.building("Barracks", (70, 70)))
    assert len(bench.born(900, "Marine")) == 2


@pytest.mark.parametrize(("limit", "depots", "marines"), [(2, 1, 1), (3, 1, 2), (200, 0, 2)])
def test_an_item_proves_its_supply_only_at_the_limit(limit, depots, marines):
    bench, barracks = two_in_the_queue(max_supply=limit, **{"starting_supply_cap.CommandCenter": 2})
    for _ in range(depots):
        bench.building("SupplyDepot", (70, 70))
    bench.order(900, "TrainMarine", barracks)
    assert bench.state.units["Marine"] == marines


@pytest.mark.parametrize(("gap", "reason", "start"), [(2, "DISPROVED", 500), (20, "CLIENT_CHECKED", 30)])
def test_research_that_is_ordered_again_had_not_begun_unless_the_client_had_checked_it(gap, reason, start):
    bench = exact("Terran", took_effect=False, workers=0)
    bay, research = bench.building("EngineeringBay"), "ResearchTerranInfantryArmorsLevel1"
    bench.order(10, "TrainSCV", bench.hall)
    bench.order(10 + gap, research, bay)
    bench.order(500, research, bay)
    bench.at(5000)
    assert bench.reasons[1] == reason
    assert [loop for loop, _ in bench.upgrades] == [start + bench.constants.loops[research]]
    assert bench.spent() == (125 + 50 + 100, 100)


@pytest.mark.parametrize(("limit", "workers"), [(2, 1), (3, 2)])
def test_a_worker_that_is_taken_back_stops_mining(limit, workers):
    bench = counting("Terran", took_effect=False, workers=0, max_supply=limit)
    for loop in (10, 12):
        bench.order(loop, "TrainSCV", bench.hall)
    bench.order(900, "TrainMarine", bench.building("Barracks"))
    assert bench.state.units["SCV"] == workers
    assert miners(bench, 1500) == [workers]
