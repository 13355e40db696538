"""An emulator of economy and production, and the protocol that any emulator follows."""

from sc2harness.emulator.emulation import Emulation

__all__ = ["Emulation"]
