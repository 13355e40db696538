"""Jobs and emulators for workers to import. Each game's name says how its job misbehaves."""

import os
import subprocess
import sys
import time
from pathlib import Path
from weakref import WeakSet

import psutil

from sc2harness.emulator.protocol import State
from sc2harness.reading import Source

_PATIENCE_SECONDS = 60
_KNOTS = WeakSet()


def sources(*names):
    return [Source(name, name.encode()) for name in names]


def eventually(condition):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def announce(path, pid):
    """Whoever waits for the file never sees it half written."""
    draft = Path(f"{path}.{os.getpid()}")
    draft.write_text(str(pid))
    draft.replace(path)


def announced(path):
    eventually(path.exists)
    return int(path.read_text())


class _Knot:
    def __init__(self):
        self.own = self


def act(source):
    action, _, argument = source.name.partition(" ")
    if action == "load":
        source.load()
    elif action == "raise":
        raise KeyError("oops")
    elif action == "exit":
        sys.exit(3)
    elif action == "die":
        os._exit(1)
    elif action == "unpicklable":
        return lambda: None
    elif action == "pid":
        return os.getpid()
    elif action == "knot":
        _KNOTS.add(_Knot())
        return len(_KNOTS)
    elif action == "touch":
        Path(argument).touch()
    elif action == "await":
        eventually(Path(argument).exists)
    elif action == "hang":
        child = subprocess.Popen([sys.executable, "-c", f"import time; time.sleep({_PATIENCE_SECONDS * 2})"])
        announce(argument, child.pid)
        child.wait()
    elif action == "stall-once" and not Path(argument).exists():
        announce(argument, os.getppid())
        time.sleep(_PATIENCE_SECONDS * 2)
    return source.read_bytes().decode().upper()


class Idle:
    """An emulator whose player never makes anything."""

    def __init__(self, setup):
        print("emulators may print")
        self.units = {}
        for unit in setup.units:
            if unit.unit_type in ("SCV", "Probe", "Drone", "Overlord"):
                self.units[unit.unit_type] = self.units.get(unit.unit_type, 0) + 1

    def advance(self, loop, inputs):
        return State(self.units, 50, 0)


def stalls_on_zerg(setup):
    """Stalls until the file named by $STALLED exists, which it then makes."""
    if setup.race == "Zerg" and not Path(os.environ["STALLED"]).exists():
        announce(os.environ["STALLED"], os.getpid())
        time.sleep(_PATIENCE_SECONDS * 2)
    return Idle(setup)


def dies_on_zerg(setup):
    if setup.race == "Zerg":
        os._exit(1)
    return Idle(setup)
