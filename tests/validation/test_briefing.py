"""What an emulator is told from the tracker, and what is kept from it."""

import pytest

from sc2harness import model
from sc2harness.emulator.protocol import BuildingStarted, InterceptorLost, UnitGained, UnitLost
from sc2harness.game import Game
from sc2harness.truth import read_truth
from sc2harness.validation import briefing
from tests.support.script import Script


def seats(race):
    script = Script()
    return script, script.player(race), script.player("Zerg")


def news(script, player_id=1):
    return list(briefing.tracker_news(read_truth(script.replay(1000).tracker_events), player_id, []))


def test_the_resources_are_the_fields_and_the_geysers():
    script, *both = seats("Terran")
    script.birth(0, "XelNagaTower", 0, (5, 5))
    told = {unit.unit_tag for unit in briefing.resources(read_truth(script.replay(22).tracker_events))}
    assert told == {tag for seat in both for tag in (*seat.mineral_fields, *seat.geysers)}


def test_an_interceptors_death_is_told_to_its_owner_and_its_birth_to_nobody():
    script, protoss, other = seats("Protoss")
    protoss.death(50, protoss.birth(30, "Interceptor"))
    other.death(60, other.birth(30, "Interceptor"))
    assert news(script) == [InterceptorLost(50)]


def test_only_the_deaths_that_bear_on_the_economy_are_told():
    script, terran, _ = seats("Terran")
    for unit_type in ("Marine", "MULE", "KD8Charge"):
        terran.death(50, terran.birth(30, unit_type), killer=2)
    terran.death(60, terran.mineral_fields[0])
    terran.death(70, script.birth(0, "DestructibleRock6x6", 0, (5, 5)), killer=1)
    assert sorted(lost.unit_type for lost in news(script)) == ["MULE", "Marine", "MineralField"]


def test_a_cocoon_that_hatches_is_a_birth_and_so_is_kept_secret():
    script, zerg, _ = seats("Zerg")
    zerg.death(50, zerg.birth(30, "Egg"))
    zerg.death(60, zerg.birth(30, "Egg"), killer=2)
    assert [lost.loop for lost in news(script)] == [60]


def test_a_hallucinations_death_is_not_told():
    script, protoss, _ = seats("Protoss")
    protoss.death(50, protoss.birth(30, "Phoenix", protoss.birth(0, "Sentry"), "HallucinationPhoenix"), 2)
    assert news(script) == []


def test_a_building_that_its_owner_ends_before_it_is_finished_was_cancelled():
    script, terran, _ = seats("Terran")
    terran.death(50, tag := terran.start(30, "Barracks", place=(5, 6)), killer=1)
    assert news(script) == [
        BuildingStarted(30, tag, "Barracks", 5, 6),
        UnitLost(50, tag, "Barracks", 5, 6, killed=False, finished=False),
    ]


def test_a_unit_that_changes_hands_is_lost_to_one_and_gained_by_the_other():
    script, terran, _ = seats("Terran")
    script.tracker_events.append(model.UnitOwnerChanged(40, tag := terran.birth(30, "Marine"), 2))
    terran.death(900, tag, killer=1)
    assert news(script) == [UnitLost(40, tag, "Marine", 0, 0, killed=False, finished=True)]
    assert news(script, 2) == [
        UnitGained(40, tag, "Marine"),
        UnitLost(900, tag, "Marine", *terran.home, True, True),
    ]


@pytest.mark.parametrize(
    ("building", "killer", "killed"),
    [("Bunker", 1, False), ("SensorTower", 1, False), ("Bunker", 2, True), ("SupplyDepot", 1, True)],
)
def test_a_bunker_or_sensor_tower_that_its_owner_ends_was_salvaged(building, killer, killed):
    lost = ended_after_an_order(building, killer)
    assert (lost.unit_type, lost.killed) == (building, killed)


@pytest.mark.parametrize(
    "order",
    [{"loop": 700}, {"loop": 901}, {"selected": False}, {"target": model.TargetPoint(5, 5)}],
    ids=["long before", "afterwards", "to another building", "with a target"],
)
def test_a_bunker_that_ends_without_an_order_to_salvage_it_burnt_down(order):
    assert ended_after_an_order("Bunker", 1, **order).killed


def ended_after_an_order(building, killer, loop=820, selected=True, target=None):
    script = Script()
    terran = script.player("Terran")
    tag = terran.start(10, building, finish=650)
    terran.select(660, tag if selected else terran.town_hall)
    terran.order(loop, 63, target=target)
    terran.death(900, tag, killer=killer)
    game = Game(script.replay())
    *_, lost = briefing.tracker_news(game.truth, 1, game.unnamed_orders)
    return lost
