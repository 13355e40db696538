"""An emulator neither sees what it is scored against, nor reaches into the harness."""

import json
from dataclasses import FrozenInstanceError, dataclass, replace

import pytest

from sc2harness import Options, load, model, named_orders, validate
from sc2harness.emulator import Emulation, protocol, wire
from sc2harness.unit_types import COUNTED, base_type
from tests.support.corpus import SCRIPTED, public

GAME = SCRIPTED / "terran-protoss.SC2Replay"


def falsified(event):
    """Births that still fit the table, since its choice does look at them, and a bank that is all wrong."""
    if isinstance(event, model.PlayerStats):
        return replace(
            event, minerals=12345, gas=678, supply_used=1, supply_made=2, mineral_rate=9, workers=99
        )
    if isinstance(event, model.UnitBorn) and event.loop and base_type(event.unit_type) in COUNTED:
        return replace(event, loop=event.loop - 40)
    return event


@pytest.mark.parametrize(
    "name", [None, pytest.param("pro/76052-3ead793f.SC2Replay", marks=pytest.mark.corpus)]
)
def test_false_births_and_a_false_bank_change_the_scores_and_none_of_the_answers(name):
    replay = load(public(name) if name else GAME)
    lies = sorted(map(falsified, replay.tracker_events), key=lambda event: event.loop)
    honest, misled = (
        validate(game, Options(ticks=True)) for game in (replay, replace(replay, tracker_events=lies))
    )
    assert (honest.status, misled.status, len(misled.players)) == ("passed", "failed", 2)
    for one, other in zip(honest.players, misled.players, strict=True):
        for ours, theirs in ((one.ticks, other.ticks), (one.samples, other.samples)):
            assert [item.emulated for item in ours] == [item.emulated for item in theirs]
            assert [item.true for item in ours] != [item.true for item in theirs]


def test_an_emulator_that_edits_its_setup_harms_no_later_one():
    def vandal(setup):
        setup.constants.loops["TrainProbe"] = setup.constants.loops["TrainSCV"] = 1
        setup.constants.prices.clear()
        setup.table.abilities.clear()
        return Emulation(setup)

    before = validate(load(GAME))
    assert validate(load(GAME), Options(emulator=vandal)).status == "failed"
    assert validate(load(GAME)) == before


def test_an_order_cannot_be_changed():
    with pytest.raises(FrozenInstanceError):
        named_orders(load(GAME))[0].ability = None


def test_a_field_that_is_not_listed_is_not_sent(monkeypatch):
    @dataclass
    class BuildingFinished(protocol.BuildingFinished):
        secret: int = 7

    monkeypatch.setitem(wire.FIELDS, BuildingFinished, wire.FIELDS[protocol.BuildingFinished])
    (sent,) = json.loads(wire.advance_line(22, [BuildingFinished(20, 5)]))["inputs"]
    assert sent == {"type": "BuildingFinished", "loop": 20, "unit_tag": 5}
