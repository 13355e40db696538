"""Whatever a player presses, in whatever order."""

from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tests.support.emulation import Bench

BUILDINGS = {
    "Terran": ("SupplyDepot", "Barracks", "BarracksReactor"),
    "Protoss": ("Pylon", "Gateway", "Forge"),
    "Zerg": ("Hatchery", "SpawningPool"),
}
ORDERS = {
    "Terran": ("TrainSCV", "TrainMarine", "CancelLast", "BuildSupplyDepot", "Smart", "MorphOrbitalCommand"),
    "Protoss": ("TrainProbe", "TrainZealot", "CancelLast", "ChronoBoost", "Smart", "BuildPylon"),
    "Zerg": (
        "TrainDrone",
        "TrainZergling",
        "TrainQueen",
        "CancelEgg",
        "CancelLast",
        "MorphOverseer",
        "Smart",
    ),
}
STEPS = st.lists(
    st.tuples(
        st.sampled_from([0, 1, 3, 30, 300]),
        st.sampled_from(["order"] * 8 + ["repeat"] * 6 + ["lose", "deselect"]),
        st.integers(0, 999),
    ),
    min_size=20,
    max_size=80,
)


def play(race, steps):
    """Yields the bench after each step."""
    bench = Bench(race)
    buildings = [bench.building(name, (44 + 3 * (n == 2), 44)) for n, name in enumerate(BUILDINGS[race])]
    for _ in buildings if race == "Zerg" else ():
        bench.lose(0, bench.workers.pop(), killed=False)
    everything = [bench.hall, *buildings, *bench.workers[:2], *bench.larvae, *bench.overlords]
    for wait, action, choice in steps:
        loop = bench.loop + wait
        if action == "deselect":
            bench.deselect(loop)
        elif action == "lose" and buildings:
            bench.lose(loop, buildings.pop(choice % len(buildings)))
        else:
            name = ORDERS[race][choice % len(ORDERS[race])]
            target = {"Smart": bench.fields[0], "ChronoBoost": bench.hall}.get(name)
            target = (choice % 40, 30) if name.startswith("Build") else target
            bench.order(
                loop, name, *everything, target=target, repeat=action == "repeat", withheld=choice % 5
            )
        yield bench


@given(st.sampled_from(list(ORDERS)), STEPS)
def test_nothing_is_made_from_nothing(race, steps):
    for bench in play(race, steps):
        assert min(bench.state.minerals, bench.state.gas) >= -1e-6
        for building in bench.emulation._world.buildings.values():
            assert len(building.queue) <= 8 if race == "Terran" else len(building.queue) <= 5
    # Once there is room and time for everything, what was spent is the price of what there is.
    world = bench.emulation._world
    for number in range(25):
        if race == "Zerg":
            bench.gain(bench.loop, "Overlord")
        else:
            bench.building(BUILDINGS[race][0], (44 + number / 100, 46))
    state = bench.at(bench.loop + 20_000)
    prices, supply = bench.constants.prices, bench.constants.supply
    born = sum(prices[name][0] / (2 if name == "Zergling" else 1) for _, name in bench.births)
    built = sum(prices[name][0] for name in BUILDINGS[race]) + 25 * 100 * (race != "Zerg")
    # A morph that the tracker never confirms counts as cancelled, which forfeits a quarter of its price.
    forfeited = world.bank.minerals.spent - born - built
    assert forfeited >= -1e-6
    assert (
        forfeited % (prices["OrbitalCommand"][0] / 4) == approx(0)
        if race == "Terran"
        else forfeited == approx(0)
    )
    assert state.supply_used == sum(supply.get(name, 0) * count for name, count in state.units.items())


@given(st.sampled_from(list(ORDERS)), STEPS)
def test_the_same_orders_give_the_same_result_however_often_we_ask(race, steps):
    *_, first = play(race, steps)
    for second in play(race, steps):
        second.at(second.loop)
    end = first.loop + 2000
    for loop in range(second.loop, end, 97):
        second.at(loop)
    first.at(end), second.at(end)
    assert (first.births, first.state.minerals, first.state.units) == (
        second.births,
        second.state.minerals,
        second.state.units,
    )
