"""The verdict on a rule, from cases whose values are known."""

from collections import Counter

import pytest

from sc2harness.diagnosis import Examined, GameNote, conclude
from sc2harness.diagnosis.evidence import Rule, Tally


def tally(true, emulated, slack=0, **more):
    return Tally(Counter(true), Counter(emulated), Counter([slack]), **more)


def findings(evidence, players=1):
    return conclude([Examined(GameNote("a game", "used"), evidence)] * players).rules


def found(kind, subject, listed, true, emulated, players=1, race="Terran", **more):
    (finding,) = findings({Rule(kind, subject, race, listed): tally(true, emulated, **more)}, players)
    return finding


def judged(*arguments, **more):
    return found(*arguments, **more).status


@pytest.mark.parametrize(
    ("kind", "subject", "listed", "true", "votes", "status"),
    [
        ("time", "Reaper", 762, 1161, 7, "unchecked"),
        ("time", "Reaper", 762, 1161, 8, "wrong"),
        ("time", "Reaper", 762, 720, 3, "wrong"),
        ("gas_price", "Stimpack", 100, 125, 7, "unchecked"),
        ("gas_price", "Reaper", 50, 75, 3, "wrong"),
        ("gas_price", "Factory", 100, 125, 3, "wrong"),
        ("mineral_price", "Stimpack", 100, 125, 3, "wrong"),
        ("time", "Reaper", 762, 764, 3, "right"),
    ],
)
def test_a_few_doubtful_cases_do_not_overrule_the_table(kind, subject, listed, true, votes, status):
    assert judged(kind, subject, listed, {true: votes}, {listed: 9}) == status


@pytest.mark.parametrize(
    ("share", "players", "status"), [(0.8, 3, "unchecked"), (0.8, 4, "wrong"), (0.5, 1, "wrong")]
)
def test_a_few_players_show_only_a_gross_error_in_gas(share, players, status):
    assert judged("income", "gas", None, {300: 20}, {share: 20}, players) == status


def test_gas_that_is_short_for_only_some_players_is_no_wrong_rate():
    assert judged("income", "gas", None, {300: 20}, {0.88: 13, 1: 7}, 9) == "unchecked"
    assert judged("income", "gas", None, {300: 20}, {0.88: 13, 0.95: 7}, 9) == "wrong"
    assert judged("income", "gas", None, {300: 20}, {0.88: 13, 1: 7}, 9, "Zerg") == "wrong"


def test_only_gas_is_excused_for_a_few_players():
    assert judged("income", "minerals", None, {300: 20}, {0.88: 13, 1: 7}, 9) == "wrong"
    assert judged("income", "gas", None, {300: 20}, {1.2: 20}, 9) == "wrong"
    assert judged("income", "gas", None, {300: 20}, {1: 20}, 1) == "right"


def test_income_that_is_wrong_at_one_saturation_is_wrong():
    bands = {"full": tally({300: 20}, {1: 20}), "over": tally({300: 20}, {1.3: 20})}
    finding = found("income", "minerals", None, {300: 200}, {1: 180, 1.3: 20}, 4, bands=bands)
    assert (finding.status, [band.status for band in finding.by_saturation]) == ("wrong", ["right", "wrong"])


def test_cases_that_scatter_to_one_side_are_not_right():
    assert judged("time", "Marine", 400, {400: 9}, {400: 5, 450: 4}) == "unchecked"


def test_a_sighting_overrules_the_table_only_if_it_stands_out():
    for rivals, true in (({}, 360), ({340: 5, 300: 1}, 400), ({380: 5}, 400), ({361: 5}, 360)):
        assert found("time", "Marine", 400, {360: 9} | rivals, {400: 9}).true == true, rivals


def test_a_price_needs_more_cases_from_a_restless_bank_and_is_let_off_nothing():
    for cases, status in ((3, "unchecked"), (12, "wrong")):
        assert judged("mineral_price", "Marine", 50, {50: 9}, {75: cases}, slack=40) == status


def test_the_lateness_of_an_emulators_steps_is_allowed_for_only_where_it_applies():
    def statuses(late, products=("SCV", "Marine", "Reaper"), slack=15):
        evidence = {
            Rule("time", name, "Terran", 400): tally({400: 9}, {400 + late: 9}, 15) for name in products
        }
        evidence[Rule("time", "Ghost", "Terran", 400)] = tally({400: 9}, {400 + 25: 9}, slack)
        evidence[Rule("inject", "time", "Zerg", 640)] = tally({640: 9}, {640 + 25: 9}, 15)
        return {rule.subject: rule.status for rule in findings(evidence)}

    assert (statuses(12)["Ghost"], statuses(12)["time"], statuses(0)["Ghost"]) == ("right", "wrong", "wrong")
    assert statuses(12, products=["SCV"])["Ghost"] == "wrong"
    assert statuses(12, slack=0)["Ghost"] == "wrong"
    assert statuses(40)["Marine"] == "wrong"


def test_an_unchecked_rule_says_why():
    reasons = [
        found("time", "Marine", 400, {400: 9}, {}, unjudged="it was never made").reason,
        found("time", "Marine", 400, {400: 9}, {400: 2}, unjudged="it was never made").reason,
        found("time", "Marine", None, {}, {}).reason,
        found("time", "Marine", None, {}, {400: 9}).reason,
        found("speed", "Viking", None, dict.fromkeys(range(1, 14), 1), {4: 1}).reason,
        found("speed", "Viking", None, {4: 20}, {}, unjudged="it has no positions").reason,
    ]
    assert reasons == [
        *("it was never made", "too few cases", "too few cases", "nothing shows its true value"),
        *("the cases disagree", "it has no positions"),
    ]


def test_the_most_harmful_wrong_rule_comes_first_whichever_way_it_errs():
    emulated = {"Ghost": 440, "Marine": 200, "Reaper": 500}
    evidence = {Rule("time", name, "Terran", 400): tally({400: 9}, {n: 9}) for name, n in emulated.items()}
    assert [rule.subject for rule in findings(evidence)] == ["Marine", "Reaper", "Ghost"]
