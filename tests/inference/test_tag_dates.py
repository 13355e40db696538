"""What a tag tells of a unit's birth."""

from types import SimpleNamespace

import pytest

from sc2harness.emulator.protocol import BuildingStarted, StartingUnit
from sc2harness.inference.tag_dates import Date, TagDates
from sc2harness.model import pack_tag

FRESH, FREED, USED = 60, 10, 600


def dates(*buildings, start=((100, 1),), ended=()):
    """Each building, and each unit that ended, is a loop, a slot's index and its uses."""
    units = [StartingUnit(pack_tag(*slot), "Probe", 0, 0) for slot in start]
    rules = {"date_spread.fresh": FRESH, "date_spread.freed": FREED, "date_spread.used": USED}
    setup = SimpleNamespace(units=units, resources=(), constants=SimpleNamespace(rules=rules))
    found = TagDates(setup, {pack_tag(*slot): loop for loop, *slot in ended})
    for loop, *slot in buildings:
        found.started(BuildingStarted(loop, pack_tag(*slot), "Pylon", 0, 0))
    return found


@pytest.mark.parametrize(("uses", "latest", "spread"), [(1, 2000, FRESH), (2, 9000, USED)])
def test_a_slot_between_two_buildings_was_opened_between_their_starts(uses, latest, spread):
    found = dates((1000, 110, 1), (2000, 130, 1), (3000, 200, 1))
    assert found.of(pack_tag(115, uses), 9000) == Date(1000, 1250, latest, spread)


def test_any_higher_tag_shows_that_a_slot_was_open_but_only_a_fresh_building_that_it_was_not():
    found = dates((500, 105, 2))
    found.showed(pack_tag(110, 3), 1000)
    assert found.of(pack_tag(106, 1), 9000) == Date(0, 600, 1000, FRESH)


@pytest.mark.parametrize("slot", [(110, 2), (107, 1), (9000, 0)], ids=["as high", "lower", "made up"])
def test_a_tag_that_is_not_the_highest_so_far_dates_nothing(slot):
    found = dates((1000, 110, 1))
    found.showed(pack_tag(*slot), 1500)
    found.showed(pack_tag(120, 1), 2000)
    assert found.of(pack_tag(112, 1), 9000) == Date(1000, 1200, 2000, FRESH)


@pytest.mark.parametrize("start", [[(100, 1)], [(100, 1), (9000, 0)]], ids=["real", "one made up"])
def test_the_highest_tag_so_far_is_of_a_unit_that_was_born_just_now(start):
    assert dates(start=start).of(pack_tag(103, 1), 900) == Date(0, 900, 900, FRESH)


@pytest.mark.parametrize(("uses", "spread"), [(2, FREED), (3, USED), (6, USED)])
def test_a_slot_is_taken_again_soon_after_it_is_freed(uses, spread):
    found = dates((1000, 110, 1), ended=[(4000, 105, 1)])
    assert found.of(pack_tag(105, uses), 9000) == Date(4001, 4001, 9000, spread)


def test_an_egg_that_we_hatched_after_its_slot_showed_again_dates_nothing():
    found = dates((1000, 110, 1), ended=[(4000, 105, 1)])
    assert found.of(pack_tag(105, 2), 3000) == Date(0, 500, 3000, USED)
