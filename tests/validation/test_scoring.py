"""What counts against an emulator, and what is left unchecked. Each check is shown its own fault."""

import math
from dataclasses import replace

import msgspec
import pytest

from sc2harness import Options, load, model, validate
from sc2harness.emulator import Emulation
from sc2harness.emulator.protocol import Declaration, Finished, State
from tests.support.broken import WRONG_RULES, answering, income, scaled
from tests.support.corpus import SCRIPTED
from tests.support.script import Script

GAME = load(SCRIPTED / "protoss-zerg.SC2Replay")
BIRTHS = [284, 555, 826, 1097]


def protoss(emulator, replay=GAME, **options):
    return validate(replay, Options(emulator=emulator, players=("Protoss",), **options)).players[0]


def failed(player):
    return {failure.split()[0] for failure in player.failures}


def four_probes(*upgrades):
    script = Script()
    seat = script.player("Protoss")
    seat.select(10, seat.town_hall)
    for loop in (12, 200, 400, 600):
        seat.train(loop, "Probe")
    script.tracker_events += [model.UpgradeFinished(loop, 1, name, 1) for loop, name in upgrades]
    return seat, lambda: script.replay(1500)


def reporting(field, events, declared=None):
    def change(state, loop):
        due = [Finished(*event) for event in waiting if event[0] <= loop]
        del waiting[: len(due)]
        return {field: due}

    waiting = sorted(events)
    return answering(change, declared=declared)


def probes(loops):
    return [(loop, "Probe") for loop in loops]


def test_our_emulator_is_checked_in_full_and_is_given_next_to_nothing():
    for player in validate(GAME).players:
        assert (player.not_checked, player.failures, player.supply_cap_error.max) == ((), (), 0)
        assert player.minerals_given < 0.04


@pytest.mark.parametrize(
    "emulator",
    [income(0), income(0.5), scaled("prices", 2)],
    ids=["no income", "half the income", "twice the prices"],
)
def test_money_given_is_what_the_bank_knows_though_it_reports_no_overdraft(emulator):
    def kept(setup):
        played.append(emulator(setup))
        return played[0]

    played = []
    quiet = answering(lambda state, loop: {"overdrafts": 0}, kept)
    (player,) = validate(GAME, Options(emulator=quiet, players=("Zerg",))).players
    books = played[0]._world.bank.minerals
    share = books.corrected / (books.spent + books.balance(GAME.loops))
    assert player.minerals_given == pytest.approx(share, abs=0.03)
    assert "minerals_given" in failed(player)


def test_payments_that_empty_the_bank_still_show_a_price_that_is_too_high():
    assert protoss(scaled("prices", 2)).minerals_given > 0.05


@pytest.mark.parametrize(
    "hide",
    [
        lambda state, loop: {"births": ()},
        lambda state, loop: {"minerals": 0},
        lambda state, loop: {"minerals": state.minerals + 60},
        lambda state, loop: {"minerals": state.minerals or -500},
    ],
    ids=["no births", "an empty bank", "a cushion", "a debt that is forgiven"],
)
def test_money_given_cannot_be_hidden(hide):
    assert "minerals_given" in failed(protoss(answering(hide, income(0.5))))


@pytest.mark.parametrize(
    ("emulator", "measure"),
    [
        (WRONG_RULES["every supply cost halved"], "supply_error"),
        (answering(lambda state, loop: {"supply_cap": state.supply_cap + 8}), "supply_cap_error"),
    ],
)
def test_supply_is_scored(emulator, measure):
    assert failed(protoss(emulator)) == {measure}


@pytest.mark.parametrize(
    ("births", "matched", "found"),
    [
        (probes(BIRTHS), 1, 1),
        (probes(BIRTHS[:3]), 0.75, 0.75),
        (probes([*BIRTHS, 700]), 0.75, 1),
        ([*probes(BIRTHS), (700, "Archon")], 0.75, 1),
        (probes([*BIRTHS[:3], 1200]), 0.75, 0.75),
        ([*probes(BIRTHS[:3]), (1097, "Zealot")], 0.5, 0.75),
        (probes(range(1, 1500, 10)), 0, 1),
        (probes([*BIRTHS, 1490]), 1, 1),
    ],
    ids=["right", "missed", "invented", "an invented Archon", "late", "another type", "spam", "at the end"],
)
def test_an_invented_birth_costs_as_much_as_a_missed_one(births, matched, found):
    player = protoss(reporting("births", births), four_probes()[1]())
    assert (player.births_matched, player.births_found) == (matched, found)


def test_an_archon_earns_nothing():
    seat, replay = four_probes()
    seat.birth(700, "Archon", seat.town_hall, "ArchonWarp")
    player = protoss(reporting("births", [(284, "Probe"), (700, "Archon")]), replay())
    assert (player.births, player.births_matched, player.births_found) == (4, 0.25, 0.4)


@pytest.mark.parametrize(
    ("true", "emulated", "matched"),
    [
        ([(900, "Charge")], [(900, "Charge")], 1),
        ([(900, "Charge")], [(1350, "Charge")], 0),
        ([], [(9, "Charge")], 0),
    ],
)
def test_upgrades_are_matched_by_default(true, emulated, matched):
    player = protoss(reporting("upgrades", emulated), four_probes(*true)[1]())
    assert (player.upgrades_matched, "upgrades_matched" in failed(player)) == (matched, not matched)


def test_an_optional_field_that_is_never_reported_is_not_checked_unless_it_is_declared():
    def silent(state, loop):
        return {"supply_used": 0, "supply_cap": 0, "births": (), "upgrades": ()}

    replay = four_probes((900, "Charge"))[1]()
    player = protoss(answering(silent), replay)
    assert (player.not_checked, player.failures) == (("supply_used", "supply_cap", "births", "upgrades"), ())
    assert (player.supply_error, player.births_matched, player.upgrades_matched) == (None, None, None)
    declared = protoss(answering(silent, declared=Emulation.declaration), replay)
    assert failed(declared) == {"supply_error", "supply_cap_error", "upgrades_matched"}


def test_what_a_declaration_leaves_out_is_not_checked():
    def wrong_gas(state, loop):
        return {"gas": 999}

    assert "gas_error" in failed(protoss(answering(wrong_gas)))
    player = protoss(answering(wrong_gas, declared=Declaration(models=("minerals", "supply"))))
    assert (player.not_checked, player.failures, player.gas_error) == (("gas", "upgrades"), (), None)


def test_a_factory_is_not_called_for_a_race_that_it_does_not_declare():
    def only_protoss(setup):
        assert setup.race == "Protoss"
        return Emulation(setup)

    only_protoss.declaration = Declaration(races=("Protoss",))
    result = validate(GAME, Options(emulator=only_protoss))
    assert (result.status, [player.not_checked for player in result.players]) == ("passed", [(), ("Zerg",)])
    result = validate(GAME, Options(emulator=only_protoss, players=("Zerg",)))
    assert (result.status, result.reason) == ("skipped", "the emulator does not play Zerg")


@pytest.mark.parametrize(
    "wrong", [{"races": ()}, {"races": "Protoss"}, {"models": ("vespene",)}, {"step": 0}, {"step": 113}]
)
def test_a_wrong_declaration_is_refused(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        Declaration(**wrong)


@pytest.mark.parametrize(("step", "late", "matched"), [(1, 23, 0), (22, 43, 1), (22, 44, 0)])
def test_a_declared_step_widens_the_window_for_births_by_as_much(step, late, matched):
    emulator = reporting("births", probes(loop + late for loop in BIRTHS), Declaration(step=step))
    assert protoss(emulator, four_probes()[1]()).births_matched == matched


def test_a_passing_difference_is_the_first_divergence_but_not_the_lasting_one():
    def off(state, loop):
        return {"units": {"Probe": state.units["Probe"] + (88 <= loop < 300) - (loop >= 660)}}

    player = protoss(answering(off), four_probes()[1]())
    first, lasting = player.first_divergence, player.lasting_divergence
    assert (first.loop, first.emulated - first.true) == (88, 1)
    assert (lasting.loop, lasting.true, lasting.emulated) == (660, 14, 13)
    assert [order.loop for order in lasting.orders] == [12, 200, 400, 600]


def test_a_stretch_in_which_doing_nothing_is_right_checks_nothing():
    class Idle:
        def __init__(self, setup):
            pass

        def advance(self, loop, inputs):
            return State({"Probe": 12}, 0, 0)

    replay = four_probes()[1]()
    statuses = [validate(replay, Options(until, emulator=Idle)).status for until in (280, 290)]
    assert statuses == ["skipped", "failed"]
    assert validate(replay, Options(280)).status == "passed"


@pytest.mark.parametrize(
    "reply",
    [{"refusals": math.nan}, {"overdrafts": math.inf}, {"minerals": 1e16}, {"supply_cap": math.nan}],
    ids=lambda reply: next(iter(reply)),
)
def test_a_number_that_is_none_or_is_absurd_is_a_bad_reply(reply):
    (failure,) = protoss(answering(lambda state, loop: reply)).failures
    assert f"{next(iter(reply))} is " in failure


def test_numpys_numbers_are_numbers():
    numpy = pytest.importorskip("numpy")

    def change(state, loop):
        return {
            "units": {name: numpy.int64(count) for name, count in state.units.items()},
            "births": [replace(birth, loop=numpy.int32(birth.loop)) for birth in state.births],
            "minerals": numpy.float64(state.minerals),
            "refusals": numpy.int64(state.refusals),
        }

    theirs = protoss(answering(change, declared=Emulation.declaration), ticks=True)
    assert msgspec.json.encode(theirs) == msgspec.json.encode(protoss(Emulation, ticks=True))
