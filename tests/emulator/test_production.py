from pytest import approx

from tests.support.emulation import Bench, rich


def terran(*add_ons):
    """A Barracks for each add-on name, or for each None."""
    bench, all_barracks = rich("Terran"), []
    for number in range(3):
        bench.building("SupplyDepot", (10, 3 * number))
    for number, add_on in enumerate(add_ons):
        all_barracks.append(bench.building("Barracks", (30, 10 * number)))
        if add_on:
            bench.building(f"Barracks{add_on}", (33, 10 * number))
    return bench, *all_barracks


def train(bench, name, *buildings, times=1):
    for _ in range(times):
        bench.order(bench.loop + 10, f"Train{name}", *buildings)


def test_a_queued_unit_comes_one_loop_sooner():
    bench = rich("Protoss")
    train(bench, "Probe", bench.hall, times=2)
    assert bench.born(1000, "Probe") == [282, 553]


def test_a_queue_holds_five_and_eight_with_a_reactor():
    bench, plain, reactor = terran(None, "Reactor")
    train(bench, "Marine", plain, times=7)
    train(bench, "Marine", reactor, times=10)
    assert (len(bench.born(5000, "Marine")), bench.state.refusals) == (13, 4)


def test_orders_go_to_the_least_work_ahead_and_a_reactor_first():
    bench, plain, reactor = terran(None, "Reactor")
    train(bench, "Marine", plain, reactor, times=2)
    bench.lose(100, plain)
    assert bench.born(1000, "Marine") == [410, 420]
    bench, lab, other = terran("TechLab", "TechLab")
    train(bench, "Ghost", lab)
    train(bench, "Marine", other)
    train(bench, "Marauder", lab, other)
    assert bench.born(2000, "Marauder") == [20 + 400 + 479]


def test_a_marauder_needs_the_tech_lab_wherever_that_has_gone():
    bench, first, second = terran("TechLab", None)
    lab = next(tag for tag, name in bench.types.items() if name == "BarracksTechLab")
    train(bench, "Marauder", second)
    for barracks in (first, second):
        bench.change(20, barracks, "BarracksFlying")
    bench.change(20, lab, "TechLab")
    bench.order(30, "Land", second, target=(30.5, 0.5))
    bench.change(200, second, "Barracks")
    bench.change(200, lab, "BarracksTechLab")
    train(bench, "Marauder", second)
    assert bench.born(2000, "Marauder") == [690]


def test_an_add_on_is_paid_at_the_order_and_only_once():
    bench, barracks = terran(None)
    before = bench.at(5).minerals
    bench.order(10, "BuildBarracksReactor", barracks, target=(30.5, 0.5))
    assert before - bench.at(11).minerals == approx(50)
    bench.start(60, "BarracksReactor", (33, 0))
    assert before - bench.at(2000).minerals == approx(50)


def test_a_cancel_takes_a_waiting_item_first_then_the_highest_tag():
    bench, first, second = terran(None, None)
    before = bench.at(5).minerals
    train(bench, "Marine", first, second, times=3)
    for loop in (50, 60):
        bench.order(loop, "CancelLast", first, second)
    assert bench.born(2000, "Marine") == [415]
    assert (before - bench.state.minerals, bench.state.supply_used) == approx((50, 13))


def test_a_cancel_takes_the_item_that_would_start_last():
    bench, first, second = terran(None, None)
    for barracks in (second, first, second, first):
        train(bench, "Marine", barracks)
    bench.order(50, "CancelLast", first, second)
    assert bench.born(2000, "Marine") == [410, 420, 809]


def test_of_items_that_have_begun_a_cancel_takes_the_one_at_a_tech_lab():
    bench, lab, plain = terran("TechLab", None)
    for barracks in (lab, plain):
        train(bench, "Marine", barracks)
    bench.order(50, "CancelLast", lab, plain)
    assert bench.born(2000, "Marine") == [420]


def test_a_building_that_dies_refunds_its_queue():
    bench, barracks = terran(None)
    before = bench.at(5).minerals
    train(bench, "Marine", barracks, times=3)
    bench.lose(100, barracks)
    assert (bench.born(2000, "Marine"), bench.state.supply_used) == ([], 12)
    assert bench.state.minerals == approx(before)


def test_a_supply_block_holds_the_queue_until_there_is_room():
    bench = rich("Protoss")
    train(bench, "Probe", bench.hall, times=4)
    assert len(bench.born(2000, "Probe")) == 3
    bench.building("Pylon")
    assert bench.born(3000, "Probe")[-1] == 2272


def test_research_finishes_once():
    bench = rich("Terran")
    bays = [bench.building("EngineeringBay", (30, 10 * number)) for number in range(2)]
    for loop, bay in zip((10, 30), bays, strict=True):
        bench.order(loop, "ResearchTerranInfantryWeaponsLevel1", bay)
    bench.at(5000)
    assert (bench.upgrades, bench.state.refusals) == ([(2570, "TerranInfantryWeaponsLevel1")], 1)


def test_a_morphing_town_hall_trains_nothing():
    bench = rich("Terran")
    bench.order(10, "MorphOrbitalCommand", bench.hall)
    train(bench, "SCV", bench.hall)
    bench.change(569, bench.hall, "OrbitalCommand")
    assert (bench.born(2000, "SCV"), bench.state.minerals) == ([], approx(9850))


def test_an_order_hard_on_the_heels_of_another_needs_the_money():
    bench = Bench("Protoss")
    bench.order(10, "TrainProbe", bench.hall)
    bench.order(12, "TrainProbe", bench.hall, repeat=True)
    assert (bench.born(1000, "Probe"), bench.state.refusals, bench.state.overdrafts) == ([282], 1, 0)


def test_an_order_that_the_client_checked_is_trusted_and_counts_as_an_overdraft():
    bench = Bench("Protoss")
    bench.order(10, "TrainProbe", bench.hall)
    bench.order(30, "TrainProbe", bench.hall, repeat=True)
    assert bench.at(31).minerals == approx(0)
    assert (len(bench.born(1000, "Probe")), bench.state.refusals, bench.state.overdrafts) == (2, 0, 1)


def test_a_later_repeat_proves_that_an_earlier_one_worked():
    bench = Bench("Protoss", starting_minerals=80)
    for loop in (10, 11, 12, 17):
        bench.order(loop, "TrainProbe", bench.hall, repeat=loop > 10)
    assert (len(bench.born(1000, "Probe")), bench.state.refusals) == (2, 2)


def test_a_cancel_goes_to_the_active_subgroup_only():
    for subgroup, left in ((0, "Hellion"), (1, "Marine")):
        bench, barracks = terran(None)
        factory = bench.building("Factory", (20, 20))
        train(bench, "Marine", barracks, factory)
        train(bench, "Hellion", barracks, factory)
        for loop in (30, 31):
            bench.order(loop, "CancelLast", barracks, factory, subgroup=subgroup)
        bench.at(2000)
        assert [name for _, name in bench.births] == [left]


def test_a_cancel_finds_the_busy_building_where_the_subgroups_cannot_be_counted():
    bench, barracks = terran(None)
    factory = bench.building("Factory", (20, 20))
    train(bench, "Marine", barracks)
    bench.order(30, "CancelLast", bench.workers[0], barracks, factory, subgroup=1)
    assert bench.born(2000, "Marine") == []


def test_a_cancel_counts_a_reactors_second_slot_as_no_queue():
    bench, plain, reactor = terran(None, "Reactor")
    train(bench, "Reaper", plain, times=2)
    train(bench, "Marine", reactor, times=2)
    bench.order(50, "CancelLast", plain, reactor)
    assert (len(bench.born(3000, "Reaper")), len(bench.born(3000, "Marine"))) == (1, 2)


def test_a_marine_leaves_the_tech_lab_free_for_the_marauder():
    bench, lab, plain = terran("TechLab", None)
    train(bench, "Marine", lab, plain)
    train(bench, "Marauder", lab, plain)
    assert bench.born(2000, "Marauder") == [500]


def test_two_idle_reactors_take_turns():
    bench, first, second = terran("Reactor", "Reactor")
    train(bench, "Marine", first, second, times=2)
    bench.lose(100, first)
    assert bench.born(1000, "Marine") == [420]


def test_a_building_takes_no_order_while_it_builds_an_add_on():
    bench, barracks = terran(None)
    reactor = bench.start(5, "BarracksReactor", (33, 0))
    train(bench, "Marine", barracks)
    bench.finish(100, reactor)
    assert (bench.born(2000, "Marine"), bench.state.refusals) == ([], 1)


def test_at_the_supply_limit_a_queued_unit_is_dropped_and_refunded():
    bench = rich("Terran", max_supply=13)
    train(bench, "SCV", bench.hall, times=3)
    assert bench.at(100).minerals == approx(10_000 - 150)
    bench.lose(400, bench.workers[0])
    assert (bench.born(2000, "SCV"), bench.state.minerals) == ([282], approx(10_000 - 50))


def test_units_that_show_themselves_undo_a_refusal_but_add_nothing_else():
    bench = Bench("Terran")
    bench.order(10, "TrainSCV", bench.hall)
    bench.order(12, "TrainSCV", bench.hall, repeat=True)
    assert (bench.at(700).units["SCV"], bench.state.refusals) == (13, 1)
    bench.see_new(700, "SCV", 5)
    assert (bench.state.units["SCV"], bench.state.refusals, bench.state.supply_used) == (14, 0, 14)


def test_a_salvaged_bunker_gives_back_three_quarters():
    bench = rich("Terran")
    bench.lose(100, bench.building("Bunker"), killed=False)
    assert bench.at(101).minerals == approx(10_000 - 25)


def test_a_lost_tech_lab_cancels_only_what_waits_and_needs_it():
    bench, barracks = terran("TechLab")
    lab = next(tag for tag, name in bench.types.items() if name == "BarracksTechLab")
    for name in ("Marauder", "Marauder", "Marine"):
        train(bench, name, barracks)
    before = bench.bank(100)
    bench.lose(100, lab)
    assert bench.bank() == approx((before[0] + 100, before[1] + 25))
    assert (bench.born(2000, "Marauder"), bench.born(2000, "Marine")) == ([490], [889])
