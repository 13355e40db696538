"""What a tag tells of a unit's birth."""

from math import inf
from types import SimpleNamespace

import pytest

from sc2harness.emulator.protocol import BuildingStarted, StartingUnit
from sc2harness.inference.tag_dates import Date, TagDates
from sc2harness.model import pack_tag


def dates(*buildings, start=((100, 1),)):
    """Each building is a loop, a slot's index and its uses."""
    units = [StartingUnit(pack_tag(*slot), "Probe", 0, 0) for slot in start]
    constants = SimpleNamespace(rules={"slot_pace_loops": 1000, "loops_per_slot": 110})
    found = TagDates(SimpleNamespace(units=units, resources=(), constants=constants))
    for loop, *slot in buildings:
        found.started(BuildingStarted(loop, pack_tag(*slot), "Pylon", 0, 0))
    return found


@pytest.mark.parametrize(("uses", "latest"), [(1, 2000), (2, inf)])
def test_a_slot_between_two_buildings_was_opened_between_their_starts(uses, latest):
    found = dates((1000, 110, 1), (2000, 130, 1), (3000, 200, 1))
    assert found.of(pack_tag(115, uses), 9000) == Date(1000, 1250, latest)


def test_a_building_in_a_used_slot_dates_nothing():
    assert dates((500, 105, 2), (1000, 110, 1)).of(pack_tag(106, 1), 9000) == Date(0, 600, 1000)


@pytest.mark.parametrize(("now", "likeliest"), [(9000, 6100), (6050, 6050)])
def test_past_the_last_building_the_recent_pace_goes_on_until_now(now, likeliest):
    found = dates((4000, 110, 1), (5500, 200, 1), (6000, 210, 1))
    assert found.of(pack_tag(215, 1), now) == Date(6000, likeliest, inf)


@pytest.mark.parametrize("start", [[(100, 1)], [(100, 1), (9000, 0)]], ids=["real", "one made up"])
def test_before_the_first_building_slots_open_at_the_usual_pace(start):
    assert dates(start=start).of(pack_tag(103, 1), 9000) == Date(0, 330, inf)
