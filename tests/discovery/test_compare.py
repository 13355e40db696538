"""What `discover --check` makes of each way in which games can differ from the table in use."""

from collections import Counter
from dataclasses import replace

import pytest

from sc2harness.discovery.compare import differences
from sc2harness.discovery.evidence import Evidence
from sc2harness.fit.usage import Usage
from sc2harness.tables import load_tables
from sc2harness.tables.model import Ability, Measurement, Table

BUILD = 75689
MARINE = Ability(1, 0, "TrainMarine", "train", "Marine", "Barracks", "none", support=3, known_by="birth")
REAPER = replace(MARINE, name="TrainReaper", product="Reaper")
BLINK = Ability(1, 0, "Blink", caster="Stalker", target="point", support=3, known_by="caster and target")
BOOST = replace(BLINK, name="ChronoBoost", caster="Nexus", target="unit")
UNNAMED = Ability(1, 0, None, caster="Barracks", target="none")


def table(name, *abilities, constants=()):
    return Table(name, (BUILD,), {ability.pair: ability for ability in abilities}, measurements=constants)


def found(derived, *tables):
    """The games used each pair of `derived` with that entry's own caster and target."""
    evidence = Evidence()
    for pair, ability in derived.abilities.items():
        casters, targets = Counter({ability.caster: 5}), Counter({ability.target: 5})
        evidence.usages[pair] = Usage(("game", 7), 5, 5, 5, casters=casters, targets=targets)
    return differences(derived, evidence, tables)


def kinds(shown, listed):
    return [difference.kind for difference in found(table("games", *shown), table("mine", *listed))]


def elsewhere(ability):
    return replace(ability, link=2)


@pytest.mark.parametrize(
    ("shown", "listed", "expected"),
    [
        pytest.param(MARINE, MARINE, [], id="the same"),
        pytest.param(REAPER, MARINE, ["contradicted"], id="another product"),
        pytest.param(replace(REAPER, support=2), MARINE, [], id="another product, but only twice"),
        pytest.param(replace(REAPER, support=1, known_by="egg"), MARINE, ["contradicted"], id="one egg"),
        pytest.param(BOOST, BLINK, ["contradicted"], id="another caster"),
        pytest.param(replace(BLINK, name="Other"), BLINK, [], id="just another reading"),
        pytest.param(UNNAMED, BLINK, ["contradicted"], id="another caster, and no name"),
        pytest.param(replace(MARINE, caster="SCV"), MARINE, [], id="stray presses, but the product follows"),
        pytest.param(replace(MARINE, caster="SCV", support=0), MARINE, ["contradicted"], id="only strays"),
        pytest.param(replace(REAPER, caster="SCV"), MARINE, ["contradicted"], id="strays of another product"),
        pytest.param(replace(BLINK, target="none"), BLINK, ["contradicted"], id="the name, but no target"),
        pytest.param(MARINE, UNNAMED, ["new"], id="a name at last"),
        pytest.param(UNNAMED, UNNAMED, [], id="still no name"),
    ],
)
def test_a_pair_that_the_table_has(shown, listed, expected):
    assert kinds([shown], [listed]) == expected


def test_a_pair_that_the_table_lacks_is_new_and_no_conflict():
    (difference,) = found(table("games", UNNAMED), table("mine", elsewhere(UNNAMED)))
    assert (difference.kind, difference.conflict) == ("new", False)
    assert (difference.link, difference.index, difference.file, difference.loop) == (1, 0, "game", 7)


@pytest.mark.parametrize(
    ("shown", "kind"),
    [
        (replace(MARINE, support=1), "moved"),
        (replace(MARINE, support=1, known_by="effect"), "moved"),
        (BLINK, "moved"),
        (replace(BLINK, support=2), "new"),
        (replace(BLINK, caster=None, support=12), "moved"),
        (replace(BLINK, caster=None, support=11), "new"),
        (replace(BLINK, known_by="effect", support=2), "moved"),
        (replace(BLINK, known_by="effect", support=1), "new"),
        (replace(BLINK, known_by="same link", support=1), "moved"),
    ],
)
def test_a_link_has_moved_only_on_more_than_a_stray_press(shown, kind):
    assert kinds([shown], [elsewhere(shown)]) == [kind]


def test_a_name_that_is_also_still_at_its_old_link_has_not_moved():
    assert kinds([MARINE, elsewhere(MARINE)], [elsewhere(MARINE)]) == ["new"]


def test_a_constant_is_the_same_or_contradicted_or_new():
    def prices(**minerals):
        return tuple(Measurement("price", name, (price, 0), 9, (BUILD,)) for name, price in minerals.items())

    games = table("games", constants=prices(Marine=50, Zealot=125, Novelty=75))
    assert [(one.kind, one.detail) for one in found(games, *load_tables())] == [
        ("contradicted", "price of Zealot is 125/0, not 100/0"),
        ("new", "price of Novelty is 75/0"),
    ]


def test_of_two_tables_for_the_build_the_one_that_agrees_is_used():
    assert found(table("games", MARINE), table("wrong", REAPER), table("right", MARINE)) == []


def test_a_right_shipped_table_does_not_hide_a_wrong_one_of_ones_own():
    shipped = next(known for known in load_tables() if BUILD in known.base_builds)
    marine = next(ability for ability in shipped.abilities.values() if ability.name == "TrainMarine")
    mine = table("mine", replace(REAPER, link=marine.link))
    assert found(table("games", marine), shipped) == []
    assert [(one.table, one.kind) for one in found(table("games", marine), mine, shipped)] == [
        ("mine", "contradicted")
    ]
