"""Which presses took effect, from game events alone. It drives the rules in `emulator`."""

from sc2harness.inference.emulation import Emulation
from sc2harness.inference.referee import Reason, Verdict

__all__ = ["Emulation", "Reason", "Verdict"]
