"""What the harness accepts as an emulator's reply."""

from dataclasses import replace

import pytest

from sc2harness.emulator.protocol import Declaration, Finished, Position, Setup, State
from sc2harness.errors import EmulatorError
from sc2harness.tables.model import Constants, Table
from sc2harness.validation.playing import play

SETUP = Setup(75689, 1, "Protoss", (), (), Table("empty", (75689,), {}), Constants({}, {}, {}, {}))
PLAIN = State({"Probe": 12}, 50, 0)


class Replying:
    """Its own factory. It gives a plain reply at loop 22, and one with these changes at loop 44."""

    def __init__(self, **changes):
        self.changes, self.closed = changes, False

    def __call__(self, setup):
        return self

    def advance(self, loop, inputs):
        return replace(PLAIN, **self.changes) if loop == 44 else PLAIN

    def close(self):
        self.closed = True


def played(emulator):
    return play(emulator, SETUP, [], [22, 44], [])


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"births": [Finished(22, "Probe")]}, "Probe finished at loop 22, which is not since the last state"),
        ({"upgrades": [Finished(45, "Charge")]}, "Charge finished at loop 45"),
        ({"units": {"Probe": 12.5}}, "12.5 is not a number of Probe units"),
        ({"units": {"Probe": True}}, "True is not a number"),
        ({"positions": [Position(7, 1, 1), Position(7, 2, 2)]}, "unit 7 has two positions"),
    ],
    ids=["backdated", "foretold", "half a unit", "a truth value", "in two places"],
)
def test_a_reply_that_cannot_be_true_is_refused(reply, cause):
    emulator = Replying(**reply)
    with pytest.raises(EmulatorError, match=f"at loop 44: .*{cause}"):
        played(emulator)
    assert emulator.closed


def test_no_number_may_be_absurdly_far_below_zero():
    for name in ("minerals", "gas", "supply_used", "supply_cap", "refusals", "overdrafts"):
        with pytest.raises(EmulatorError, match=f"{name} is -1e"):
            played(Replying(**{name: -1e16}))


def test_a_count_of_zero_is_no_count():
    assert played(Replying(units={"Probe": 1, "Zealot": 0})).units[44] == {"Probe": 1}


def test_a_factory_may_declare_for_its_emulators():
    def factory(setup):
        return Replying(births=[Finished(20, "Probe")])

    factory.declaration = Declaration(step=4)
    assert played(factory).births == [Finished(20, "Probe")]
