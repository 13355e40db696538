"""The constants of every shipped build are possible, follow the patches, and say where they come from."""

import re
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from sc2harness.tables import balance_for, constants_for, load_tables
from sc2harness.tables.history import patches, patches_of_table
from sc2harness.tables.model import Measurement

TABLES = load_tables()
BUILDS = [(table, build) for table in TABLES for build in table.base_builds]


def nearest(build):
    return min(TABLES, key=lambda table: (table.distance(build), -table.games))


def noon(day):
    return day and datetime.fromisoformat(f"{day}T12:00").replace(tzinfo=UTC)


def constants(build, day=None, expansion=None):
    return constants_for(build, nearest(build), TABLES, noon(day), expansion)


def source(balance, subject):
    return next(constant for constant in balance.constants if constant.subject == subject)


def impossible(known, upgrades):
    for name, (minerals, gas) in known.prices.items():
        if name in upgrades and not (minerals == gas and 50 <= gas <= 300):
            yield name
        if name != "Interceptor" and (minerals % 25 or gas % 25 or max(minerals, gas) > 400):
            yield name
    for name, loops in known.loops.items():
        if not {"Train": 272, "Resea": 960}.get(name[:5], 80) <= loops <= 4000:
            yield name
    for values in (known.prices, known.loops):
        for name in (name for name in values if "Level" in name):
            below = re.sub(r"(?<=Level)\d", lambda level: str(int(level[0]) - 1), name)
            if below != name and below in values and values[below] >= values[name]:
                yield name
    yield from (name for name, supply in known.supply.items() if supply not in (0.5, 1, 2, 3, 4, 5, 6, 8))


UPGRADES = {a.product for table in TABLES for a in table.abilities.values() if a.kind == "research"}


def test_no_shipped_build_has_an_impossible_constant():
    found = [
        (table.name, build, name)
        for table, build in BUILDS
        for day in (None, "2030-01-01")
        for name in impossible(constants_for(build, table, TABLES, noon(day)), UPGRADES)
    ]
    assert len(BUILDS) > 40 and found == []


def test_the_search_for_impossible_constants_finds_them():
    known = constants(93333)
    known.prices.update(ProtossShieldsLevel2=(700, 700), TerranShipWeaponsLevel2=(50, 50))
    known.loops.update(TrainVoidRay=176)
    assert {"ProtossShieldsLevel2", "TerranShipWeaponsLevel2", "TrainVoidRay"} <= set(
        impossible(known, UPGRADES)
    )


def test_every_shipped_measurement_is_firm_and_agrees_with_the_history():
    entered, seen = patches()[-1].entries, {}
    for table in TABLES:
        for found in table.measurements:
            assert found.firm, (table.name, found)
            for build in found.base_builds:
                assert not all(patch.denies(found) for patch in patches_of_table(table, build)), found
            if found.key not in entered:
                assert seen.setdefault(found.key, found.values) == found.values, "a change needs its patch"


def test_the_patches_are_in_order():
    starts = [(patch.from_build, str(patch.from_date or "")) for patch in patches()]
    assert starts == sorted(set(starts))


@pytest.mark.parametrize(
    ("quantity", "subject", "builds", "values"),
    [
        ("price", "ProtossShieldsLevel2", (86383, 89165, 89720), (225, 225)),
        ("price", "ProtossShieldsLevel2", (93333, 95299), (200, 200)),
        ("loops", "ResearchProtossShieldsLevel2", (75025, 80188, 86383), (3440,)),
        ("loops", "ResearchProtossShieldsLevel2", (42253,), (3040,)),
        ("price", "ObserverGraviticBooster", (77379, 80188, 97563), (100, 100)),
        ("price", "GraviticDrive", (24944, 75025), (100, 100)),
        ("price", "TerranShipWeaponsLevel2", (93333, 95299, 97563), (175, 175)),
        ("price", "ZergFlyerArmorsLevel1", (38996, 39576, 55505), (150, 150)),
        ("loops", "TrainVoidRay", (81102, 82457, 86383), (832,)),
        ("loops", "TrainVoidRay", (80949, 89165), (960,)),
        ("loops", "TrainCarrier", (24944, 67926), (1920,)),
        ("loops", "ResearchProtossGroundWeaponsLevel1", (24944, 71663), (2560,)),
        ("rule", "inject_larvae", (24944, 38215, 38749), (4,)),
        ("rule", "inject_larvae", (38996,), (3,)),
        ("loops", "TrainReaper", (97425,), (762,)),
        ("rule", "warp_in_loops", (97364, 97563), (90,)),
        ("rule", "slow_warp_in_loops", (97364, 97563), (90,)),
        ("rule", "slow_warp_in_loops", (95841,), (256,)),
    ],
)
def test_known_values(quantity, subject, builds, values):
    assert [constants(build).values(quantity, subject) for build in builds] == [values] * len(builds)


@pytest.mark.parametrize(
    ("subject", "before", "after"),
    [
        ("BansheeCloak", (24944, "2013-07-10", (200, 200)), (24944, "2013-07-11", (100, 100))),
        ("Interceptor", (48645, "2016-12-19", (5, 0)), (48645, "2016-12-20", (10, 0))),
        ("TrainOracle", (59587, "2017-11-27", 800), (59587, "2017-11-28", 960)),
        ("Ghost", (59587, "2017-11-27", (200, 100)), (60196, None, (150, 125))),
        ("ShieldBattery", (59587, "2017-11-27", (75, 0)), (59587, "2017-11-28", (100, 0))),
        ("SmartServos", (59587, "2017-11-27", (150, 150)), (59587, "2017-11-28", (100, 100))),
        ("DrillClaws", (59587, "2017-11-27", (150, 150)), (59587, "2017-11-28", (75, 75))),
        ("RoboticsBay", (70154, "2018-11-20", (200, 200)), (70154, "2018-11-21", (150, 150))),
        ("RoboticsFacility", (70154, "2018-11-29", (200, 100)), (71663, None, (150, 100))),
        ("BlinkTech", (70154, "2018-11-29", (150, 150)), (71663, None, (100, 100))),
        ("BlinkTech", (72282, "2019-03-24", (100, 100)), (72282, "2019-03-25", (150, 150))),
        ("MorphOverlordTransport", (91115, None, 266), (92138, None, 335)),
    ],
)
def test_a_value_changes_with_its_own_patch(subject, before, after):
    for build, day, value in (before, after):
        known = constants(build, day)
        assert (known.prices | known.loops)[subject] == value


def test_balance_changes_within_a_build_by_date():
    chrono = [constants(60321, day).rules for day in ("2017-12-18", "2017-12-19")]
    assert [(rules["chrono_speed"], rules["chrono_loops"]) for rules in chrono] == [(2, 224), (1.5, 448)]
    assert constants(59587).rules["chrono_speed"] == 2
    assert [constants(70154, day).loops["TrainCarrier"] for day in ("2018-11-16", "2018-11-29")] == [
        1920,
        1440,
    ]
    gateways = [constants(97425, day).rules for day in ("2026-07-15", "2026-07-16")]
    assert [1 / rules["gateway_speed_after_research"] for rules in gateways] == pytest.approx([0.6, 0.5])
    # The larva timer was measured on this build, but before the change.
    assert [constants(97364, day).rules["larva_loops"] for day in ("2026-06-29", "2026-06-30")] == [213, 222]


@pytest.mark.parametrize(
    ("build", "day", "expansion", "patch", "reason"),
    [
        (93333, "2025-05-24", "LotV", "5.0.14", "its base build, 93333"),
        (75800, "2019-08-25", "LotV", "August 2019", "its date, 2019-08-25"),
        (75800, None, None, "March 2019", "for lack of a date"),
        (75689, "2026-03-01", "LotV", "5.0.14", "measured in the games of table 75689"),
        (47185, "2016-10-20", "HotS", "April 2015", "its expansion, HotS"),
    ],
)
def test_the_choice_of_patch_is_explained(build, day, expansion, patch, reason):
    balance = balance_for(build, nearest(build), TABLES, noon(day), expansion)
    assert balance.patch == patch and reason in balance.chosen_by


def test_an_earlier_expansion_on_a_later_client_has_its_own_start():
    rules = constants(47185, expansion="HotS").rules
    assert (rules["starting_workers"], rules["inject_larvae"], rules["chrono_energy"]) == (6, 4, 25)


def test_each_constant_says_where_it_comes_from():
    balance = balance_for(93333, nearest(93333), TABLES)
    assert (source(balance, "TrainMarine").origin, source(balance, "TrainMarine").votes > 100) == (
        "measured",
        True,
    )
    assert "since 5.0.11, from the patch notes" in source(balance, "ResearchProtossShieldsLevel2").source
    later = source(balance_for(94137, nearest(94137), TABLES), "TrainStalker")
    assert (later.origin, later.base_build, later.values) == ("carried", 93333, (608,))


def test_a_firm_measurement_beats_an_entry_and_says_so_but_a_guess_does_not():
    def void_ray(votes):
        mine = replace(
            nearest(93333), measurements=(Measurement("loops", "TrainVoidRay", (800,), votes, (93333,)),)
        )
        return source(balance_for(93333, mine, (mine, *TABLES)), "TrainVoidRay")

    assert (void_ray(9).values, "replaces 960, entered by hand" in void_ray(9).source) == ((800,), True)
    assert void_ray(1).values == (960,)


def test_an_entry_names_the_measurement_that_it_replaces():
    table = replace(nearest(97364), measurements=(Measurement("rule", "larva_loops", (213,), 7, (97364,)),))
    timer = source(balance_for(97364, table, (table,), noon("2026-07-01")), "larva_loops")
    assert (timer.origin, "213 was measured on build 97364" in timer.source) == ("entered", True)
