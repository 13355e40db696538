"""Income, by who is at which source and how far that is from a town hall."""

import pytest
from pytest import approx

from sc2harness.emulator.obstacles import sidestep
from sc2harness.emulator.world import Building
from sc2harness.model import TargetPoint
from tests.support.emulation import MINUTE, Bench, counting, in_gas, miners, walk

SETTLED = 2000
"""By this loop every walk is over."""


def rates(bench, resource="minerals"):
    return [bench.rules[f"{resource}_per_minute.{place}"] for place in ("first", "second", "third")]


def expansion(types, workers, hall=(100, 50)):
    """All the workers go to fields in a row from (107, 50)."""
    bench = Bench("Protoss", workers=workers, more=[(name, (107, 50 + n)) for n, name in enumerate(types)])
    bench.building("Nexus", hall)
    bench.order(0, "Smart", *bench.workers, target=bench.more[0])
    return bench


def test_a_game_starts_with_fifty_minerals_and_any_credit():
    assert (Bench("Zerg").bank(), Bench("Zerg", credit=300).bank()) == ((50, 0), (350, 300))


@pytest.mark.parametrize(("base_build", "trip"), [(38215, 100), (76052, 106)])
def test_the_first_workers_need_no_order_and_yield_after_their_first_trip(base_build, trip):
    bench = Bench("Zerg", base_build)
    assert bench.bank(trip)[0] == 50 < bench.bank(trip + 1)[0]


@pytest.mark.parametrize(("workers", "places"), [(8, 1), (16, 2), (24, 3), (30, 3)])
def test_each_field_has_room_for_three_workers_and_each_adds_less(workers, places):
    bench = Bench("Terran", workers=workers)
    assert bench.income(SETTLED) == approx((8 * sum(rates(bench)[:places]), 0))


@pytest.mark.parametrize(("rich", "factor"), [(0, 1), (1, 1.2), (2, 1.4)])
def test_a_rich_field_yields_seven_for_five(rich, factor):
    bench = expansion(["RichMineralField"] * rich + ["MineralField"] * (2 - rich), workers=2)
    assert bench.income(SETTLED)[0] == approx(2 * rates(bench)[0] * factor)


def test_a_rich_geyser_yields_double():
    bench = counting("Protoss", more=[("RichVespeneGeyser", (43, 50))])
    bench.building("AssimilatorRich", (43, 50))
    bench.order(0, "Smart", bench.workers[0], target=bench.more[0])
    assert in_gas(bench, 500) == [2]


@pytest.mark.parametrize(
    ("rows", "fields"),
    [
        ((47, 53), 2),
        ((45, 55, 50), 3),
        ((46, 47, 48, 49, 50, 56), 6),
        ((46, 47, 48, 49, 50, 57), 5),
        ((41, 42, 43, 44, 56, 57, 58, 59), 8),
        ((41, 42, 43, 44, 57, 58, 59, 60), 4),
    ],
)
def test_fields_within_six_cells_are_one_base_and_so_are_two_halves_within_twelve(rows, fields):
    bench = counting("Protoss", workers=24, more=[("MineralField", (107, row)) for row in rows])
    bench.building("Nexus", (102, 50))
    bench.order(0, "Smart", *bench.workers, target=bench.more[0])
    assert miners(bench, SETTLED) == [3 * fields]


@pytest.mark.parametrize("further", [0, 1, 20])
def test_a_long_haul_adds_the_way_there_and_back_to_each_load_of_five(further):
    bench = expansion(["MineralField"], workers=1, hall=(107 - 9 - further, 50))
    trip = 5 / rates(bench)[0] * MINUTE + 2 * further * walk(1000) / 1000
    assert bench.income(SETTLED)[0] == approx(5 * MINUTE / trip, rel=1e-4)


def laid_out(resource, place, workers, pace=0.1, base_build=76052):
    """What one source yields at this place, where the town hall is at (100, 50)."""
    paces = {f"pace_per_cell.{name}": pace for name in ("minerals", "gas")}
    usual = {"usual_cells.minerals": 6, "usual_cells.gas": 7}
    source = "MineralField" if resource == "minerals" else "VespeneGeyser"
    bench = Bench("Protoss", base_build, workers, more=[(source, place)], **paces, **usual)
    bench.building("Nexus", (100, 50))
    if resource == "gas":
        bench.building("Assimilator", place)
    bench.order(0, "Smart", *bench.workers, target=bench.more[0])
    return bench.income(SETTLED)[resource == "gas"] / sum(rates(bench, resource)[:workers])


@pytest.mark.parametrize(
    ("resource", "place", "share"),
    [
        ("minerals", (107, 50), 1.05),
        ("minerals", (93, 50), 0.95),
        ("minerals", (100, 57), 0.95),
        ("minerals", (103, 50), 1.1),
        ("gas", (107, 50), 1),
        ("gas", (107, 53), 0.9384),
        ("gas", (108, 54), 0.9),
    ],
)
def test_the_way_to_the_town_hall_paces_two_workers_but_three_keep_a_source_busy(resource, place, share):
    assert [laid_out(resource, place, workers) for workers in (1, 2, 3)] == approx(
        [share, share, 1], abs=1e-4
    )


def test_a_third_worker_never_brings_more_than_the_second():
    two, three = (
        laid_out("gas", (108, 54), workers, pace=0.3) * rate for workers, rate in ((2, 124), (3, 162.5))
    )
    assert three == approx(1.5 * two)


def test_before_patch_2_1_places_are_too_coarse_to_set_a_pace():
    assert laid_out("minerals", (104, 48), 1, base_build=26490) == approx(1)


def mineral_line(workers=1):
    """The way runs due east, from the Command Center's middle at (100.5, 50.5) to a field at 107."""
    rules = {"pace_per_cell.minerals": 0.1, "usual_cells.minerals": 6.5, "way_round_cells": 2}
    bench = Bench("Terran", workers=workers, more=[("MineralField", (108, 50))], **rules)
    bench.building("CommandCenter", (100, 50))
    bench.order(0, "Smart", *bench.workers, target=bench.more[0])
    return bench


def put_up(bench, building, place):
    """Whoever built it is sent back to the field."""
    tag = bench.start(SETTLED, building, place)
    bench.finish(SETTLED, tag)
    bench.order(SETTLED, "Smart", *bench.workers, target=bench.more[0])
    return tag


def share_mined(bench, start=2 * SETTLED):
    return bench.income(start)[0] / sum(rates(bench)[: len(bench.workers)])


@pytest.mark.parametrize(
    ("building", "place", "aside"),
    [
        ("EngineeringBay", (104, 50), 1.875),
        ("EngineeringBay", (104, 49), 0.875),
        ("EngineeringBay", (104, 53), 0),
        ("EngineeringBay", (96, 50), 0),
        ("EngineeringBay", (108, 51), 0),
        ("MissileTurret", (104, 50), 0),
    ],
    ids=["in the way", "half in the way", "beside", "behind the hall", "beyond", "a small one"],
)
def test_a_building_in_the_mineral_line_lengthens_the_way_by_the_square_of_the_step(building, place, aside):
    bench = mineral_line()
    put_up(bench, building, place)
    assert share_mined(bench) == approx(1 / (1 + 2 * aside**2 * 0.1))


def test_the_step_aside_is_measured_across_a_slanting_way():
    hall, forge = Building(1, "Nexus", 100, 50, True), Building(2, "Forge", 104, 53, True)
    fields = [TargetPoint(106.5, 56), TargetPoint(93, 50.5)]
    assert sidestep(hall, fields, [hall, forge]) == approx((1.875 - 0.5**0.5) ** 2 / 2)


def test_a_building_is_in_the_way_from_its_start_and_at_a_base_that_is_not_worked_yet():
    def income(place, before):
        bench = Bench(
            "Protoss", workers=2, more=[("MineralField", (108, 50))], **{"pace_per_cell.minerals": 0.1}
        )
        bench.building("Nexus", (100, 50))
        if before:
            bench.start(0, "Forge", place)
        bench.order(0, "Smart", *bench.workers, target=bench.more[0])
        if not before:
            bench.start(SETTLED, "Forge", place)
        bench.order(SETTLED, "Smart", *bench.workers, target=bench.more[0])
        return bench.income(2 * SETTLED)[0]

    assert income((104, 51), before=True) == income((104, 51), before=False) < income((104, 55), before=False)


def test_the_way_is_clear_while_a_building_is_lifted_and_once_it_is_gone():
    bench = mineral_line()
    barracks = put_up(bench, "Barracks", (104, 51))
    blocked = share_mined(bench)
    bench.change(6000, barracks, "BarracksFlying")
    lifted = share_mined(bench, 6000)
    bench.change(8000, barracks, "Barracks")
    landed = share_mined(bench, 8000)
    bench.lose(10_000, barracks)
    assert (blocked < 0.9, lifted, landed, share_mined(bench, 10_000)) == (
        True,
        *map(approx, (1, blocked, 1)),
    )


def test_a_third_worker_makes_up_for_a_building_in_the_way():
    bench = mineral_line(workers=3)
    put_up(bench, "EngineeringBay", (104, 51))
    assert share_mined(bench) == approx(1)


def test_a_long_haul_has_its_detours_already():
    def income(place):
        bench = expansion(["MineralField"], workers=1, hall=(78, 50))
        bench.rules["pace_per_cell.minerals"] = 0.1
        put_up(bench, "Forge", place)
        return bench.income(2 * SETTLED)

    assert income((82, 50)) == income((74, 50))


def test_on_a_long_haul_more_workers_fit_on_a_field():
    one, three = (expansion(["MineralField"], workers, hall=(78, 50)) for workers in (1, 3))
    assert three.income(SETTLED)[0] == approx(3 * one.income(SETTLED)[0])


def test_the_haul_is_short_only_while_a_finished_town_hall_stands_near():
    bench = expansion(["MineralField"], workers=1, hall=(78, 50))
    far = bench.income(SETTLED)
    nexus = bench.start(4000, "Nexus", (100, 50))
    bench.building("Nexus", (10, 10))
    assert bench.income(4000) == approx(far)
    bench.finish(6000, nexus)
    assert bench.income(6000)[0] == approx(rates(bench)[0])
    bench.lose(8000, nexus)
    assert bench.income(8000) == approx(far)


def test_a_geyser_yields_only_while_a_finished_building_stands_on_it():
    bench = counting("Protoss")
    assimilator = bench.start(0, "Assimilator", bench.places[bench.geyser])
    bench.order(0, "Smart", *bench.workers[:2], target=bench.geyser)
    assert in_gas(bench, 479) == [0]
    bench.finish(480, assimilator)
    assert in_gas(bench, 480) == [2]
    bench.lose(600, assimilator)
    assert in_gas(bench, 600) == [0]


@pytest.mark.parametrize(("base_build", "gas"), [(38215, 2500), (39576, 2000), (76052, 2250)])
def test_a_geyser_holds_what_its_patch_put_there_however_the_work_is_shared(base_build, gas):
    bench = counting("Protoss", base_build=base_build)
    bench.building("Assimilator", bench.places[bench.geyser])
    for number, loop in enumerate((0, 500)):
        bench.order(loop, "Smart", bench.workers[number], target=bench.geyser)
    assert -bench.spent(10_000)[1] == approx(gas, abs=2)


def test_a_base_yields_nothing_once_its_last_field_has_run_out():
    bench = counting("Terran")
    for field in bench.fields[1:] * 2:
        bench.lose(200, field, killed=False)
    assert miners(bench, 200) == [3]
    bench.lose(300, bench.fields[0], killed=False)
    assert miners(bench, 300) == [0]


def test_before_patch_2_1_a_click_finds_a_field_whose_place_was_rounded_down_to_four_cells():
    bench = counting("Protoss", base_build=26490, workers=1, more=[("MineralField", (104, 48))])
    bench.building("Nexus", (100, 48))
    bench.places[bench.more[0]] = (107.5, 51.5)
    bench.order(0, "Smart", *bench.workers, target=bench.more[0])
    assert miners(bench, SETTLED) == [1]


@pytest.mark.parametrize(("cells", "in_full"), [(12, True), (16, False)])
def test_before_patch_2_1_a_town_hall_may_seem_three_cells_further_off(cells, in_full):
    bench = counting("Protoss", base_build=26490, workers=1, more=[("MineralField", (104, 48))])
    bench.building("Nexus", (104 - cells, 48))
    bench.order(0, "Smart", *bench.workers, target=bench.more[0])
    assert (miners(bench, SETTLED) == [1]) == in_full


def test_each_third_worker_on_a_field_adds_the_same():
    bench = Bench("Terran", workers=20)
    first, second, third = rates(bench)
    assert bench.income(SETTLED)[0] == approx(8 * (first + second) + 4 * third)


def test_the_rates_before_legacy_of_the_void():
    one, two, three = (Bench("Terran", 38215, workers=n).income(SETTLED)[0] for n in (8, 12, 24))
    assert (one, two, three) == approx((8 * 58.5, 8 * 58.5 + 4 * 56, 8 * (58.5 + 56 + 27)))


def test_the_rates_from_legacy_of_the_void_until_4_0():
    some, three = (Bench("Terran", 39576, workers=n).income(SETTLED)[0] for n in (12, 24))
    assert (some, three) == approx((8 * 58.5 + (4 + 0.05 * 2) * 54.5, 8 * (58.5 + 54.5 + 31)))


@pytest.mark.parametrize(("base_build", "minerals"), [(38215, 270), (39576, 225)])
def test_what_a_mule_brought_in_earlier_patches(base_build, minerals):
    bench = Bench("Terran", base_build, workers=0)
    bench.change(0, bench.hall, "OrbitalCommand")
    bench.order(0, "MULE", bench.hall, target=bench.fields[4])
    assert bench.income(0, 5000) == (minerals, 0)


@pytest.mark.parametrize("columns", [(104, 110), (110, 104)])
def test_fields_six_cells_apart_from_west_to_east_are_one_base(columns):
    bench = counting("Protoss", more=[("MineralField", (column, 50)) for column in columns])
    bench.building("Nexus", (107, 56))
    bench.order(0, "Smart", *bench.workers, target=bench.more[0])
    assert miners(bench, SETTLED) == [6]
