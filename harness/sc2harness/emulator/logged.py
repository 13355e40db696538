"""Any emulator, with all that it is told and all that it answers written to a file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from sc2harness.emulator import wire
from sc2harness.emulator.protocol import EmulatorFactory, Input, Setup, State

T = TypeVar("T")


def _plain(value: Any) -> object:
    """A reply that is being debugged may hold anything."""
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else repr(value)


@dataclass(frozen=True, slots=True)
class Logged:
    """An EmulatorFactory that writes `player-N.jsonl`, or `movement.jsonl`, into `folder`."""

    factory: EmulatorFactory
    folder: Path

    @property
    def declaration(self) -> object:
        return getattr(self.factory, "declaration", None)

    def __call__(self, setup: Setup) -> "_Exchange":
        name = "movement" if setup.teams else f"player-{setup.player_id}"
        return _Exchange(self.factory, setup, self.folder / f"{name}.jsonl")


class _Exchange:
    """Each line is on the disk at once, so the message on which an emulator hangs is there to read."""

    def __init__(self, factory: EmulatorFactory, setup: Setup, path: Path) -> None:
        self._path = path
        path.write_bytes(wire.setup_line(setup))
        self._emulator = self._noting_errors(lambda: factory(setup))
        self.declaration = getattr(self._emulator, "declaration", None)
        self.close = getattr(self._emulator, "close", None)
        self._note(
            {"protocol": wire.PROTOCOL} | ({"declaration": self.declaration} if self.declaration else {})
        )

    def advance(self, loop: int, inputs: Sequence[Input]) -> State:
        self._append(wire.advance_line(loop, inputs))
        state = self._noting_errors(lambda: self._emulator.advance(loop, inputs))
        self._note({"loop": loop} | {name: getattr(state, name) for name in State.__dataclass_fields__})
        return state

    def _noting_errors(self, call: Callable[[], T]) -> T:
        try:
            return call()
        except Exception as error:
            self._note({"error": f"{type(error).__name__}: {error}"})
            raise

    def _note(self, reply: Mapping[str, object]) -> None:
        self._append(msgspec.json.encode(reply, enc_hook=_plain) + b"\n")

    def _append(self, line: bytes) -> None:
        with self._path.open("ab") as file:
            file.write(line)
