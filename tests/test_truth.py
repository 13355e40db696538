from sc2harness import model, read_truth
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
