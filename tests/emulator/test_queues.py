"""Which building takes an order, and what a cancel or a morph does to its queue."""

from dataclasses import replace

import pytest

from sc2harness.errors import EmulatorError
from sc2harness.model import TargetData
from tests.support.emulation import exact


def roomy(race, **options):
    return exact(race, workers=0, **options)


def test_an_order_takes_both_resources_and_the_state_of_its_loop_is_from_before_it():
    bench = roomy("Terran")
    barracks = bench.building("Barracks")
    before = bench.bank(10)
    bench.order(10, "TrainReaper", barracks)
    assert (bench.state.minerals, bench.state.gas) == before
    assert bench.bank() == (before[0] - 50, before[1] - 50)


@pytest.mark.parametrize("state", ["unfinished", "flying", "of another type"])
def test_a_building_that_cannot_train_takes_no_order(state):
    bench = roomy("Terran")
    tag = bench.start(0, "Factory" if state == "of another type" else "Barracks", (30, 30))
    if state != "unfinished":
        bench.finish(0, tag)
    if state == "flying":
        bench.change(0, tag, "BarracksFlying")
    bench.order(10, "TrainMarine", tag)
    assert bench.born(1000, "Marine") == []


@pytest.mark.parametrize(
    ("host", "unit"),
    [
        ("Barracks", "Marauder"),
        ("Barracks", "Ghost"),
        ("Factory", "SiegeTank"),
        ("Factory", "Thor"),
        ("Starport", "Raven"),
        ("Starport", "Banshee"),
        ("Starport", "Battlecruiser"),
    ],
)
def test_what_needs_a_tech_lab(host, unit):
    bench = roomy("Terran")
    building = bench.building(host, (30, 30))
    bench.order(0, f"Train{unit}", building)
    bench.building(f"{host}TechLab", (33, 30))
    bench.order(10, f"Train{unit}", building)
    assert bench.born(5000, unit) == [10 + bench.constants.loops[f"Train{unit}"]]


def test_a_mode_is_born_as_its_base_type():
    bench = roomy("Terran")
    bench.order(0, "TrainHellionTank", bench.building("Factory"))
    assert (bench.born(1000, "Hellion"), bench.state.supply_used) == ([480], 2)


def test_the_work_ahead_is_what_is_left_of_it():
    bench = roomy("Terran")
    first, second = bench.building("Barracks", (30, 30)), bench.building("Barracks", (30, 40))
    bench.order(0, "TrainReaper", second)
    bench.order(400, "TrainMarine", first)
    bench.order(410, "TrainMarine", first, second)
    assert bench.born(2000, "Marine") == [800, 720 + 399]


def test_the_work_ahead_is_that_of_the_whole_queue():
    bench = roomy("Terran")
    first, second = bench.building("Barracks", (30, 30)), bench.building("Barracks", (30, 40))
    for name, building in (("Marine", first), ("Marine", first), ("Reaper", second)):
        bench.order(0, f"Train{name}", building)
    bench.order(10, "TrainMarine", first, second)
    assert bench.born(2000, "Marine") == [400, 799, 720 + 399]


def test_a_cancelled_unit_does_not_hurry_the_next():
    bench = roomy("Terran")
    bench.order(0, "TrainSCV", bench.hall)
    bench.order(100, "CancelLast", bench.hall)
    bench.order(200, "TrainSCV", bench.hall)
    assert bench.born(1000, "SCV") == [472]


@pytest.mark.parametrize("cancel", ["CancelLast", "CancelSlot", "CancelResearch"])
def test_cancelled_research_is_refunded_in_full_and_can_begin_again(cancel):
    bench = roomy("Terran")
    bay = bench.building("EngineeringBay")
    before = bench.bank()
    bench.order(0, "ResearchHiSecAutoTracking", bay)
    bench.order(100, cancel, bay)
    assert bench.bank() == before
    bench.order(200, "ResearchHiSecAutoTracking", bay)
    bench.order(2000, "ResearchHiSecAutoTracking", bay)
    bench.at(5000)
    assert bench.upgrades == [(200 + 1280, "HiSecAutoTracking")]


@pytest.mark.parametrize(
    ("cancel", "queue", "born"),
    [
        ("CancelSlot", "Marine Reaper", {"Reaper": 820}),
        ("CancelLast", "Marine Reaper", {"Marine": 400}),
        ("CancelSlot", "Marine Marine Reaper", {"Marine": 400, "Reaper": 1119}),
        ("CancelSlot", "Marine Marine", {"Marine": 400}),
    ],
)
def test_a_click_takes_what_is_in_the_way_of_the_last_item(cancel, queue, born):
    bench = roomy("Terran")
    barracks = bench.building("Barracks")
    for unit in queue.split():
        bench.order(0, f"Train{unit}", barracks)
    bench.order(100, cancel, barracks)
    bench.at(3000)
    assert bench.births == [(loop, unit) for unit, loop in born.items()]


@pytest.mark.parametrize(("loop", "kept"), [(1270, "Armors"), (1290, "Weapons")])
def test_a_click_spares_research_that_is_more_than_half_done(loop, kept):
    bench = roomy("Terran")
    bay = bench.building("EngineeringBay")
    for upgrade in ("Weapons", "Armors"):
        bench.order(0, f"ResearchTerranInfantry{upgrade}Level1", bay)
    bench.order(loop, "CancelSlot", bay, target=TargetData(7))
    bench.at(6000)
    assert [name for _, name in bench.upgrades] == [f"TerranInfantry{kept}Level1"]


@pytest.mark.parametrize(("items", "born"), [((7, 7), 2), ((7, 8), 1), ((7, 8, 7), 1)])
def test_a_second_click_on_an_item_cancels_no_other(items, born):
    bench = roomy("Terran")
    for _ in range(3):
        bench.order(0, "TrainSCV", bench.hall)
    for item in items:
        bench.order(100, "CancelSlot", bench.hall, target=TargetData(item))
    assert len(bench.born(1000, "SCV")) == born


@pytest.mark.parametrize(
    ("cancel", "born"), [("CancelLast", 0), ("CancelSlot", 0), ("CancelResearch", 1), ("CancelMorph", 1)]
)
def test_which_cancels_reach_a_unit(cancel, born):
    bench = roomy("Zerg")
    bench.order(0, "TrainQueen", bench.hall)
    bench.order(100, cancel, bench.hall)
    assert len(bench.born(1000, "Queen")) == born


def test_research_of_unknown_length_is_left_out_but_a_unit_of_unknown_length_is_an_error():
    bench = roomy("Zerg")
    for pair, ability in bench.table.abilities.items():
        if ability.name == "TrainQueen":
            bench.table = replace(
                bench.table, abilities={**bench.table.abilities, pair: replace(ability, loops=None)}
            )
    del bench.constants.loops["ResearchBurrow"], bench.constants.loops["TrainQueen"]
    bench.order(0, "ResearchBurrow", bench.hall)
    assert bench.spent() == (0, 0)
    with pytest.raises(EmulatorError, match="how long TrainQueen takes"):
        bench.order(0, "TrainQueen", bench.hall)


MORPHS = [
    ("Terran", "CommandCenter", "OrbitalCommand", (150, 0)),
    ("Terran", "CommandCenter", "PlanetaryFortress", (150, 150)),
    ("Zerg", "Hatchery", "Lair", (150, 100)),
    ("Zerg", "Lair", "Hive", (200, 150)),
    ("Zerg", "Spire", "GreaterSpire", (100, 150)),
]


@pytest.mark.parametrize(("race", "source", "product", "price"), MORPHS)
@pytest.mark.parametrize("ordered", [True, False])
def test_a_morph_is_paid_once_at_its_order_or_else_at_its_end(race, source, product, price, ordered):
    bench = roomy(race)
    building = bench.building(source)
    bench.constants.prices[source] = (999, 999)
    before = bench.spent()
    if ordered:
        bench.order(0, f"Morph{product}", building)
    at_the_order = bench.spent()
    bench.change(bench.constants.loops[f"Morph{product}"], building, product)
    paid = (before[0] + price[0], before[1] + price[1])
    assert (at_the_order, bench.spent(5000)) == (paid if ordered else before, paid)


@pytest.mark.parametrize("state", ["unfinished", "busy", "grown"])
def test_only_a_finished_and_idle_building_of_the_right_type_morphs(state):
    bench = roomy("Zerg")
    hall = bench.start(0, "Hatchery", (20, 20)) if state == "unfinished" else bench.hall
    if state == "busy":
        bench.order(0, "TrainQueen", hall)
    elif state == "grown":
        bench.change(0, hall, "Lair")
    before = bench.bank()
    bench.order(10, "MorphLair", hall)
    assert bench.bank() == before


def test_a_cancelled_morph_forfeits_a_quarter():
    bench = roomy("Zerg")
    bench.order(0, "MorphLair", bench.hall)
    bench.order(50, "CancelLast", bench.hall)
    assert bench.spent() == (150, 100)
    bench.order(100, "CancelMorph", bench.hall)
    assert bench.spent() == (37.5, 25)


def test_a_morph_that_is_eight_loops_overdue_was_cancelled():
    bench = roomy("Terran")
    bench.order(0, "MorphOrbitalCommand", bench.hall)
    assert [bench.spent(559 + late)[0] for late in (7, 8)] == [150, 37.5]


@pytest.mark.parametrize(("base_build", "share"), [(76052, 1), (97563, 0.5)])
def test_from_5_0_16_the_warp_gate_research_speeds_up_a_gateway(base_build, share):
    bench = roomy("Protoss", base_build=base_build)
    gateway, core = bench.building("Gateway"), bench.building("CyberneticsCore")
    zealot, probe = bench.constants.loops["TrainZealot"], bench.constants.loops["TrainProbe"]
    bench.order(0, "ResearchWarpGateResearch", core)
    bench.order(0, "TrainZealot", gateway)
    bench.order(5000, "TrainZealot", gateway)
    bench.order(5000, "TrainProbe", bench.hall)
    assert bench.born(9000, "Zealot") == [zealot, 5000 + zealot * share]
    assert bench.born(9000, "Probe") == [5000 + probe]


def test_of_two_equal_queues_a_cancel_takes_from_the_one_without_a_reactor():
    bench = roomy("Terran")
    plain, double = bench.building("Barracks", (30, 0)), bench.building("Barracks", (30, 10))
    bench.building("BarracksReactor", (33, 10))
    for name, building in (("Reaper", plain), ("Marine", double), ("Marine", double)):
        bench.order(0, f"Train{name}", building)
    bench.order(10, "CancelLast", plain, double)
    assert (bench.born(1000, "Reaper"), bench.born(1000, "Marine")) == ([], [400, 400])


def test_two_units_in_a_reactor_each_take_their_full_time():
    bench = roomy("Terran")
    barracks = bench.building("Barracks", (30, 0))
    bench.building("BarracksReactor", (33, 0))
    for loop in (0, 1):
        bench.order(loop, "TrainMarine", barracks)
    assert bench.born(1000, "Marine") == [400, 401]


def test_each_item_is_on_record_with_its_order_its_building_and_how_it_went():
    bench = roomy("Protoss")
    for loop in (0, 1, 2):
        bench.order(loop, "TrainProbe", bench.hall)
    bench.order(10, "CancelLast", bench.hall)
    bench.order(272, "ChronoBoost", bench.hall, target=bench.hall)
    bench.at(500)
    jobs = bench.emulation._world.jobs
    assert {job.building_tag for job in jobs} == {bench.hall}
    assert [(job.order.loop, job.started, job.ended, job.finished, job.boosted) for job in jobs] == [
        (0, 0, 272, True, False),
        (1, 271, 272 + 181, True, True),
        (2, None, 10, False, False),
    ]


@pytest.mark.parametrize(("start", "boosted"), [(447, True), (448, False)])
def test_an_item_is_on_record_as_boosted_if_any_of_its_work_was(start, boosted):
    bench = roomy("Protoss")
    bench.order(0, "ChronoBoost", bench.hall, target=bench.hall)
    bench.order(start, "TrainProbe", bench.hall)
    bench.at(1000)
    assert [job.boosted for job in bench.emulation._world.jobs] == [boosted]


TERRAN_TABS = "OrbitalCommand CommandCenter PlanetaryFortress Barracks Factory Starport EngineeringBay Armory"
PROTOSS_TABS = "Nexus WarpGate Gateway RoboticsFacility Stargate Forge"


@pytest.mark.parametrize(
    ("race", "tabs", "name"),
    [
        ("Terran", TERRAN_TABS, "ResearchTerranShipWeaponsLevel1"),
        ("Protoss", PROTOSS_TABS, "ResearchProtossShieldsLevel1"),
    ],
)
def test_tab_comes_to_each_type_of_building_in_its_turn(race, tabs, name):
    bench = roomy(race)
    buildings = [bench.building(unit_type) for unit_type in tabs.split()]
    before = bench.bank()
    bench.order(0, name, buildings[-1])
    refunded = []
    for subgroup in range(len(buildings)):
        bench.order(10, "CancelLast", *buildings, subgroup=subgroup)
        refunded.append(bench.bank() == before)
    assert refunded.index(True) == len(buildings) - 1
