"""The rules of economy and production, and the protocol that any emulator follows."""

from typing import TYPE_CHECKING

from sc2harness.emulator import protocol

if TYPE_CHECKING:
    from sc2harness.inference import Emulation

__all__ = ["Emulation", "protocol"]


def __getattr__(name: str) -> object:
    """This is the released home of `Emulation`, which is these rules with inference to drive them."""
    if name != "Emulation":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from sc2harness.inference import Emulation

    return Emulation
