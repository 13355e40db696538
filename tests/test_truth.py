import pytest

from sc2harness import load, model, read_truth
from tests.support.corpus import public
from tests.support.script import Script


def test_upgrades_and_resources_are_one_players_as_of_a_loop():
    script = Script()
    protoss, _ = script.player("Protoss"), script.player("Zerg")
    protoss.select(5, protoss.town_hall)
    protoss.train(10, "Probe")
    script.tracker_events += [
        model.UpgradeFinished(100, 1, "Charge", 1),
        model.UpgradeFinished(100, 1, "SprayProtoss", 1),
        model.UpgradeFinished(50, 2, "Burrow", 1),
    ]
    truth = read_truth(script.replay(400).tracker_events)
    assert [truth.upgrades_at(1, loop) for loop in (99, 100)] == [set(), {"Charge"}]
    assert truth.resources_at(1, 0) is truth.resources_at(3, 400) is None
    samples = [truth.resources_at(1, loop) for loop in (159, 160, 400)]
    assert [(stats.player_id, stats.loop) for stats in samples] == [(1, 1), (1, 160), (1, 320)]


def _hallucinated(unit_type, *later, producer="Stargate"):
    """The verdict on a unit born beside a building, in a build that names no creators."""
    events = [
        model.UnitBorn(0, 1, producer, 1, 20, 20),
        model.UnitBorn(500, 2, unit_type, 1, 22, 20),
        *later,
    ]
    return read_truth(sorted(events, key=lambda event: event.loop)).unit(2, 500).hallucinated


def test_a_unit_is_real_only_beside_a_building_that_could_train_it():
    assert not _hallucinated("Phoenix")
    assert _hallucinated("Phoenix", producer="Nexus")
    assert _hallucinated("Phoenix", model.UnitDied(400, 1, 2, 20, 20))
    assert not _hallucinated("Zealot", producer="Gateway")
    assert _hallucinated("Zealot", model.UnitTypeChanged(300, 1, "WarpGate"), producer="Gateway")
    assert _hallucinated("Archon", producer="Gateway")


def test_a_unit_that_fades_after_a_minute_was_a_hallucination():
    assert _hallucinated("Phoenix", model.UnitDied(1460, 2, 1, 50, 50))
    assert not _hallucinated("Phoenix", model.UnitDied(1460, 2, 2, 50, 50))


@pytest.mark.corpus
def test_phoenixes_at_home_without_a_stargate():
    truth = read_truth(load(public("patches/26490-af7ee3ea.SC2Replay")).tracker_events)
    phoenixes = {unit.first_loop: unit.hallucinated for unit in truth.units if unit.types[0][1] == "Phoenix"}
    assert {8113, 9221} <= phoenixes.keys() and all(phoenixes.values())
