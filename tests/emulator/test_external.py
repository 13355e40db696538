import json
import sys

import pytest

from sc2harness.emulator.external import CommandEmulator, PythonEmulator, chosen_emulator
from sc2harness.emulator.protocol import Finished, Setup, StartingUnit, State, UnitLost
from sc2harness.errors import ConfigError, EmulatorError
from sc2harness.model import TargetPoint
from sc2harness.orders import Order
from sc2harness.tables.model import Ability, Constants, Table
from tests.support.jobs import announced, eventually, has_ended

ABILITY = Ability(1, 0, "TrainProbe", "train", "Probe")
CHILD = "import subprocess; child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])\n"
CHILD += "open(sys.argv[1], 'w').write(str(child.pid))\n"
READY = "input(); print('{\"protocol\": 1}', flush=True); input()\n"


def game(resources=0):
    return Setup(
        75689,
        1,
        "Protoss",
        (StartingUnit(7, "Probe", 1, 2),),
        (StartingUnit(8, "MineralField", 3, 4),) * resources,
        Table("t", (75689,), {(1, 0): ABILITY}),
        Constants({"Probe": (50, 0)}, {}, {}, {}),
    )


@pytest.fixture
def program(tmp_path):
    def write(code, reply_seconds=20):
        path = tmp_path / "my sim.py"
        path.write_text(f"import os, sys, time\n{code}")
        return CommandEmulator(f'"{sys.executable}" -S "{path}" "{tmp_path / "note"}"', reply_seconds)

    return write


def test_the_messages_are_those_documented(program, tmp_path):
    reply = '{"loop": 22, "units": {"Probe": 2}, "minerals": 5, "gas": 0, '
    reply += '"births": [{"loop": 9, "name": "Probe"}]}'
    emulator = program(
        f"first = input(); print('{{\"protocol\": 1}}', flush=True)\n"
        f"second = input(); print({reply!r}, flush=True)\n"
        f"sys.stdin.read(); open(sys.argv[1], 'w').write(first + '\\n' + second)"
    )(game())
    order = Order(3, 1, 0, 1, 0, ABILITY, False, True, TargetPoint(1.5, 2), (7,), None)
    state = emulator.advance(22, [order, UnitLost(4, 7, "Probe", 1, 2, True, True)])
    emulator.close()

    assert state == State({"Probe": 2}, 5, 0, births=(Finished(9, "Probe"),))
    setup, advance = map(json.loads, (tmp_path / "note").read_text().splitlines())
    assert (setup["type"], setup["protocol"], setup["race"]) == ("setup", 1, "Protoss")
    assert setup["units"] == [{"unit_tag": 7, "unit_type": "Probe", "x": 1, "y": 2}]
    assert setup["table"]["abilities"][0]["product"] == "Probe"
    assert setup["constants"]["prices"] == {"Probe": [50, 0]}
    assert (advance["type"], advance["loop"]) == ("advance", 22)
    sent, lost = advance["inputs"]
    assert (sent["type"], sent["name"], sent["selection"]) == ("Order", "TrainProbe", [7])
    assert sent["target"] == {"type": "TargetPoint", "x": 1.5, "y": 2}
    assert (lost["type"], lost["unit_type"]) == ("UnitLost", "Probe")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("sys.exit('no such map')", "ended with status 1 at the setup\nits last error output: no such map"),
        ("print('Welcome!')", "bad reply at the setup.*\nits last reply: Welcome!"),
        ("print('{\"protocol\": 2}')", "bad reply at the setup.*protocol"),
        (READY + "1 / 0", "(?s)ended with status 1 at loop 22.*ZeroDivisionError"),
        (READY + "print('{\"loop\": 22}')", "bad reply at loop 22.*missing required field `units`"),
        (READY + "print('{\"birth\": []}')", "unknown field `birth`"),
        (READY + 'print(\'{"loop": 0, "units": {}, "minerals": 0, "gas": 0}\')', "it is for loop 0"),
        (READY + "os.write(1, b'\\xff\\n')", "bad reply at loop 22"),
        (READY + "while True: sys.stdout.write('x' * 9999)", "a reply of over 1,000,000 bytes"),
    ],
)
def test_a_crash_or_a_bad_reply_is_reported_with_the_last_output(program, code, message):
    with pytest.raises(EmulatorError, match=message):
        program(code)(game()).advance(22, [])


@pytest.mark.heavy
def test_a_hang_is_reported_and_the_program_ends_with_its_children(program, tmp_path):
    start = CHILD + "print('thinking', file=sys.stderr, flush=True)\n"
    emulator = program(start + READY + "time.sleep(99)", reply_seconds=1)(game())
    with pytest.raises(EmulatorError, match=r"(?s)gave no reply within 1 s at loop 22.*thinking"):
        emulator.advance(22, [])
    assert eventually(lambda: has_ended(announced(tmp_path / "note")))


@pytest.mark.heavy
def test_a_program_that_does_not_read_cannot_block_us(program):
    with pytest.raises(EmulatorError, match=r"did not read its input within 0\.6 s at the setup"):
        program("time.sleep(99)", reply_seconds=0.1)(game(resources=50_000))


@pytest.mark.heavy
def test_a_slow_start_and_a_flood_of_logging_are_no_hang(program):
    reply = '{"loop": 22, "units": {}, "minerals": 7, "gas": 0}'
    code = f"time.sleep(1.2); sys.stderr.write('log\\n' * 100_000)\n{READY}print({reply!r})"
    emulator = program(code, reply_seconds=1)(game())
    assert emulator.advance(22, []).minerals == 7
    emulator.close()


@pytest.mark.parametrize(
    ("emulator", "message"),
    [
        (PythonEmulator("json"), "not of the form"),
        (PythonEmulator("no_such_module:f"), "ModuleNotFoundError"),
        (PythonEmulator("json:nothing"), "AttributeError"),
        (PythonEmulator("math:pi"), "not a class or a function"),
        (CommandEmulator(" "), "is empty"),
        (CommandEmulator("'open"), "cannot be split"),
        (CommandEmulator("no-such-program x"), "'no-such-program' is not found"),
        (CommandEmulator("python", 0), "not a usable time"),
    ],
)
def test_an_emulator_that_could_play_no_game_is_wrong_usage(emulator, message):
    with pytest.raises(ConfigError, match=message):
        emulator.check()


def test_only_one_emulator_can_be_chosen():
    with pytest.raises(ConfigError, match="not both"):
        chosen_emulator("a:b", "c")


@pytest.mark.heavy
def test_what_a_program_leaves_running_is_ended(program, tmp_path):
    program(CHILD + READY)(game()).close()
    assert eventually(lambda: has_ended(announced(tmp_path / "note")))


@pytest.mark.heavy
def test_a_crash_is_reported_although_a_child_holds_the_output_open(program, tmp_path):
    with pytest.raises(EmulatorError, match="ended with status 3 at loop 22"):
        program(CHILD + READY + "os._exit(3)")(game()).advance(22, [])
    assert eventually(lambda: has_ended(announced(tmp_path / "note")))


def test_the_log_is_shown_as_plain_text_while_the_program_runs(program, capsys):
    emulator = program("print('\\x1b[2Jloading', file=sys.stderr, flush=True)\n" + READY)(game())
    assert eventually(lambda: capsys.readouterr().err) == "\\x1b[2Jloading\n"
    emulator.close()


def test_the_modules_beside_a_script_count_as_its_code(program, tmp_path):
    modules = [tmp_path / name for name in ("rules.py", "sim/__init__.py", "sim/zerg/larva.py")]
    for path in modules:
        path.parent.mkdir(exist_ok=True)
        path.touch()
    assert set(modules) < set(program("import rules").files())
