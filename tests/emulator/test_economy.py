import pytest
from pytest import approx

from sc2harness.emulator.protocol import MoneyTraded
from tests.support.emulation import Bench, exact, rich

MINUTE = 1344


def on_eight_fields(workers):
    paired = workers - 8
    return 8 * 58.7 + paired * 56.2 * (1 + 0.11 * (1 - paired / 8))


def income(bench, start):
    """Minerals and gas over the minute from `start`."""
    before, after = bench.at(start), bench.at(start + MINUTE)
    return after.minerals - before.minerals, after.gas - before.gas


def test_twelve_workers_on_eight_fields():
    assert income(Bench("Protoss"), 200) == approx((on_eight_fields(12), 0))


def test_the_near_fields_gain_is_gone_once_every_field_has_a_pair():
    assert income(Bench("Protoss", workers=16), 200) == approx((8 * (58.7 + 56.2), 0))


def test_a_field_that_runs_out_crowds_the_rest():
    bench = Bench("Protoss")
    for field in bench.fields[:5]:
        bench.lose(100, field, killed=False)
    assert income(bench, 200)[0] == approx(3 * (58.7 + 56.2 + 28))


@pytest.mark.parametrize(("workers", "gas"), [(0, 0), (1, 62), (3, 162.5), (5, 162.5)])
def test_gas_comes_from_the_workers_ordered_there(workers, gas):
    bench = Bench("Protoss")
    bench.order(0, "BuildAssimilator", bench.workers[-1], target=bench.geyser)
    bench.order(1, "Smart", bench.workers[-1], target=bench.fields[0], queued=True)
    bench.building("Assimilator", bench.places[bench.geyser])
    bench.order(10, "Smart", *bench.workers[:workers], target=bench.geyser)
    assert income(bench, 200)[1] == approx(gas)


def test_a_geyser_runs_dry():
    bench = Bench("Protoss")
    bench.building("Assimilator", bench.places[bench.geyser])
    bench.order(10, "Smart", *bench.workers[:3], target=bench.geyser)
    assert bench.at(30 * MINUTE).gas == approx(2250, abs=1)


def test_workers_sent_away_or_killed_stop_mining():
    bench = Bench("Terran")
    bench.order(200, "Smart", *bench.workers[:4], target=(120, 120))
    bench.lose(200, bench.workers[4])
    assert income(bench, 200)[0] == approx(7 * 58.7 * (1 + 0.11 / 8))
    assert bench.state.units["SCV"] == 11


def test_an_scv_is_away_until_its_building_is_finished():
    bench = Bench("Terran")
    bench.order(200, "BuildBarracks", bench.workers[0], target=(44, 44))
    bench.order(201, "Smart", bench.workers[0], target=bench.fields[0], queued=True)
    barracks = bench.start(250, "Barracks", (44, 44))
    assert income(bench, 300)[0] == approx(on_eight_fields(11))
    bench.finish(1700, barracks)
    assert income(bench, 2000)[0] == approx(on_eight_fields(12))


def test_no_town_hall_no_income():
    bench = Bench("Terran")
    bench.change(200, bench.hall, "CommandCenterFlying")
    assert income(bench, 200) == approx((0, 0))


def test_a_mule_needs_energy_and_brings_its_load():
    with_mule, without = Bench("Terran"), Bench("Terran")
    for bench in (with_mule, without):
        bench.change(1000, bench.hall, "OrbitalCommand")
    with_mule.order(1010, "MULE", with_mule.hall, target=with_mule.fields[4])
    with_mule.order(1011, "MULE", with_mule.hall, target=with_mule.fields[0], repeat=True)
    assert with_mule.at(4000).minerals - without.at(4000).minerals == approx(225)
    assert with_mule.state.refusals == 1


def test_a_building_is_paid_at_the_order_and_only_once():
    bench = rich("Protoss")
    bench.order(10, "BuildGateway", bench.workers[0], target=(40, 40))
    assert bench.at(11).minerals == approx(9850)
    gateway = bench.start(90, "Gateway", (40, 40))
    assert bench.at(91).minerals == approx(9850)
    bench.lose(200, gateway, killed=False, finished=False)
    assert bench.at(201).minerals == approx(9850 + 150 * 0.75)


@pytest.mark.parametrize("called_off", [True, False])
def test_a_building_that_never_starts_is_refunded(called_off):
    bench = rich("Protoss")
    bench.order(10, "BuildGateway", bench.workers[0], target=(40, 40))
    if called_off:
        bench.order(20, "Stop", bench.workers[0])
    assert bench.at(30).minerals == approx(10_000 if called_off else 9850)
    assert bench.at(1000).minerals == approx(10_000)


def test_supply_from_depots_drops_and_the_cap():
    bench = rich("Terran")
    bench.change(0, bench.hall, "OrbitalCommand")
    depot = bench.building("SupplyDepot")
    assert bench.state.supply_cap == 23
    bench.order(10, "SupplyDrop", bench.hall, target=depot)
    assert bench.at(100).supply_cap == 31
    bench.lose(110, depot)
    assert bench.state.supply_cap == 15
    for number in range(30):
        bench.building("SupplyDepot", (10, 3 * number))
    assert bench.state.supply_cap == 200


def test_5_0_16_starts_with_less_supply():
    assert (Bench("Protoss", 97563).state.supply_cap, Bench("Zerg", 97563).state.supply_cap) == (13, 12)


def test_before_patch_2_1_a_rounded_place_is_still_the_one_that_was_ordered():
    bench = rich("Protoss", base_build=26490)
    bench.order(10, "BuildGateway", bench.workers[0], target=(43.5, 43.5))
    bench.start(60, "Gateway", (40, 40))
    assert bench.at(61).minerals == approx(9850)


@pytest.mark.parametrize("amounts", [(300, 50), (-300, -50)])
def test_a_trade_with_an_ally_moves_the_bank(amounts):
    bench = exact("Terran")
    bench.at(10, MoneyTraded(10, *amounts))
    assert (bench.spent(), bench.state.overdrafts) == ((-amounts[0], -amounts[1]), 0)


def test_a_gift_beyond_the_estimated_bank_leaves_no_debt():
    bench = exact("Terran", credit=0)
    bench.at(10, MoneyTraded(10, -300, -50))
    assert (bench.bank(), bench.state.overdrafts) == ((0, 0), 1)
