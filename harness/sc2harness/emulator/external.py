"""Other people's emulators: a Python factory by name, or a program in any language.

Both are picklable EmulatorFactories that hold only a name, so each worker loads or starts its own.
"""

import importlib
import os
import pkgutil
import queue
import shlex
import shutil
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import msgspec
import psutil

from sc2harness._system.process_tree import kill_orphans, kill_tree
from sc2harness.emulator import wire
from sc2harness.emulator.protocol import Emulator, EmulatorFactory, Input, Setup, State
from sc2harness.errors import ConfigError, EmulatorError

DEFAULT_REPLY_SECONDS = 10.0
START_FACTOR = 6
"""The first reply may take this many times longer, because a runtime has to start."""
MAX_REPLY_BYTES = 1_000_000

_EXIT_SECONDS = 2
_POLL_SECONDS = 0.1
_SHOWN_BYTES = 100_000
_SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".lua", ".jl", ".sh")
_TAIL_LINES = 12
_TAIL_LINE_BYTES = 400


@dataclass(frozen=True, slots=True)
class PythonEmulator:
    """`name` is `package.module:factory`. The working folder is searched too, as `python -m` does."""

    name: str

    def __call__(self, setup: Setup) -> Emulator:
        return self._factory()(setup)

    @property
    def declaration(self) -> object:
        return getattr(self._factory(), "declaration", None)

    def check(self) -> None:
        """Raises ConfigError if no game could be played."""
        self._factory()

    def files(self) -> list[Path]:
        """The code whose change makes stored results stale: the factory's whole top-level package."""
        self._factory()
        top = importlib.import_module(self.name.partition(":")[0].partition(".")[0])
        if not hasattr(top, "__path__"):
            return [Path(file)] if (file := getattr(top, "__file__", None)) else []
        code = (".py", ".so", ".pyd")
        return sorted(p for folder in top.__path__ for p in Path(folder).rglob("*") if p.suffix in code)

    def _factory(self) -> EmulatorFactory:
        module, _, attribute = self.name.partition(":")
        if not module or not attribute:
            raise ConfigError(f"the emulator {self.name!r} is not of the form package.module:factory")
        if (here := str(Path.cwd())) not in sys.path:
            sys.path.insert(0, here)
        try:
            with redirect_stdout(sys.stderr):
                factory: EmulatorFactory = pkgutil.resolve_name(self.name)
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            raise ConfigError(f"the emulator {self.name!r} cannot be loaded: {cause}") from error
        if not callable(factory):
            raise ConfigError(f"the emulator {self.name!r} is not a class or a function")
        return factory


@dataclass(frozen=True, slots=True)
class CommandEmulator:
    """Starts `command`, without a shell, once for each player of each game."""

    command: str
    reply_seconds: float = DEFAULT_REPLY_SECONDS

    def __call__(self, setup: Setup) -> Emulator:
        program = _Program(self._arguments(), self.reply_seconds)
        try:
            program.start(setup)
        except BaseException:
            program.kill()
            raise
        return program

    def check(self) -> None:
        """Raises ConfigError if no game could be played."""
        if not 0 < self.reply_seconds * START_FACTOR < threading.TIMEOUT_MAX:
            raise ConfigError(f"{self.reply_seconds:g} seconds is not a usable time for an emulator's reply")
        if not shutil.which(program := self._arguments()[0]):
            raise ConfigError(f"the emulator's program {program!r} is not found, or is not executable")

    def files(self) -> list[Path]:
        """The code whose change makes stored results stale: what the command names, and its neighbours."""
        program, *arguments = self._arguments()
        # Unlike Path's, this `isfile` takes an argument that is too long to be a file's name.
        named = [Path(name) for name in (shutil.which(program) or "", *arguments) if os.path.isfile(name)]  # noqa: PTH113
        scripts = [(path.parent, path.suffix) for path in named if path.suffix in _SCRIPTS]
        if "-m" in arguments:
            scripts.append((Path(), ".py"))
        return named + sorted(path for folder, suffix in scripts for path in _modules(folder, suffix))

    def _arguments(self) -> list[str]:
        words = shlex.shlex(self.command, posix=True)
        words.whitespace_split, words.commenters = True, ""
        if os.name == "nt":
            words.escape = ""
        try:
            arguments = list(words)
        except ValueError as error:
            raise ConfigError(f"the emulator's command cannot be split into words: {error}") from None
        if not arguments:
            raise ConfigError("the emulator's command is empty")
        return arguments


def _modules(folder: Path, suffix: str) -> list[Path]:
    """What a script in `folder` may import: its like there and one folder down, and all of a package."""
    packages = [path for init in folder.glob("*/__init__.py") for path in init.parent.rglob(f"*{suffix}")]
    nearby = {*folder.glob(f"*{suffix}"), *folder.glob(f"*/*{suffix}"), *packages}
    return [path for path in nearby if os.access(path, os.R_OK) and path.is_file()]


def chosen_emulator(
    name: str | None, command: str | None, reply_seconds: float = DEFAULT_REPLY_SECONDS
) -> PythonEmulator | CommandEmulator | None:
    """The emulator that a pair of options asks for; None for ours."""
    if name is not None and command is not None:
        raise ConfigError("give an emulator either as a Python factory or as a command, not both")
    if command is not None:
        return CommandEmulator(command, reply_seconds)
    return None if name is None else PythonEmulator(name)


class _Program:
    """Threads do the reading and writing, because a pipe cannot be given a time limit on every system."""

    def __init__(self, arguments: list[str], reply_seconds: float) -> None:
        self._reply_seconds = reply_seconds
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._tail: deque[bytes] = deque(maxlen=_TAIL_LINES)
        self._last_reply = b""
        self._writing = False
        program, pipe = shutil.which(arguments[0]) or arguments[0], subprocess.PIPE
        try:
            self._process = psutil.Popen(
                [program, *arguments[1:]], stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise EmulatorError(f"the emulator's program {program!r} did not start: {error}") from None
        self._listener = threading.Thread(target=self._listen, args=[self._process.stderr], daemon=True)
        self._listener.start()
        pipes = [self._process.stdin, self._process.stdout]
        threading.Thread(target=self._converse, args=pipes, daemon=True).start()

    def _listen(self, stderr: IO[bytes]) -> None:
        """Passes the program's log on as it comes, as plain text, and keeps its end for a failure."""
        room = _SHOWN_BYTES
        with stderr:
            while line := stderr.readline(_TAIL_LINE_BYTES):
                self._tail.append(line)
                if room > 0:
                    room -= len(line)
                    text = line.decode(errors="replace").replace("\r\n", "\n")
                    shown = "".join(c if c.isprintable() or c in "\t\n" else ascii(c)[1:-1] for c in text)
                    cut = (
                        f"\n(no more of this log is shown after {_SHOWN_BYTES:,} bytes)\n"
                        if room <= 0
                        else ""
                    )
                    with suppress(OSError, ValueError):
                        print(shown + cut, end="", file=sys.stderr, flush=True)

    def _converse(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        with stdout, suppress(OSError), stdin:
            while request := self._requests.get():
                self._writing = True
                # A program that has ended may still have left a line, or else the end of its output.
                with suppress(OSError):
                    stdin.write(request)
                    stdin.flush()
                self._writing = False
                self._replies.put(stdout.readline(MAX_REPLY_BYTES))
            stdin.close()
            while stdout.read(MAX_REPLY_BYTES):
                pass

    def start(self, setup: Setup) -> None:
        when = "at the setup"
        reply = self._ask(wire.setup_line(setup), self._reply_seconds * START_FACTOR, when)
        try:
            self.declaration = wire.read_ready(reply)
        except (ValueError, msgspec.DecodeError) as error:
            raise self._failure(f"gave a bad reply {when}: {error}") from None

    def advance(self, loop: int, inputs: Sequence[Input]) -> State:
        when = f"at loop {loop}"
        reply = self._ask(wire.advance_line(loop, inputs), self._reply_seconds, when)
        try:
            return wire.read_state(reply, loop)
        except (ValueError, msgspec.DecodeError) as error:
            raise self._failure(f"gave a bad reply {when}: {error}") from None

    def _ask(self, request: bytes, seconds: float, when: str) -> bytes:
        self._requests.put(request)
        try:
            reply = self._next_reply(seconds)
        except queue.Empty:
            what = "did not read its input" if self._writing else "gave no reply"
            advice = "it must read each line, answer with one line, and flush"
            raise self._failure(f"{what} within {seconds:g} s {when}; {advice}") from None
        if not reply:
            status = self._wait()
            what = "closed its output" if status is None else f"ended with status {status}"
            raise self._failure(f"{what} {when}")
        self._last_reply = reply
        if len(reply) == MAX_REPLY_BYTES and not reply.endswith(b"\n"):
            raise self._failure(f"gave a reply of over {MAX_REPLY_BYTES:,} bytes {when}")
        return reply

    def _next_reply(self, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > _POLL_SECONDS:
            with suppress(queue.Empty):
                return self._replies.get(timeout=_POLL_SECONDS)
            # The children of a program that has crashed may hold its output open.
            if self._process.poll():
                kill_orphans(self._process)
        return self._replies.get(timeout=max(left, 0))

    def _failure(self, what: str) -> EmulatorError:
        self.kill()
        self._listener.join(_EXIT_SECONDS)
        outputs = {"reply": self._last_reply[:_TAIL_LINE_BYTES], "error output": b"".join(self._tail.copy())}
        lines = [f"the emulator {what}"]
        for name, output in outputs.items():
            if text := output.decode(errors="replace").strip():
                lines.append(f"its last {name}: {text}")
        return EmulatorError("\n".join(lines))

    def _wait(self) -> int | None:
        try:
            return self._process.wait(_EXIT_SECONDS)
        except psutil.TimeoutExpired:
            return None

    def kill(self) -> None:
        self._requests.put(b"")
        if self._process.poll() is None:
            kill_tree(self._process)
        kill_orphans(self._process)
        self._wait()

    def close(self) -> None:
        """The end of its input tells the program to exit."""
        self._requests.put(b"")
        try:
            self._wait()
        finally:
            self.kill()
        self._listener.join(_EXIT_SECONDS)
