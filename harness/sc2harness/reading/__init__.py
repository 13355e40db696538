"""Every supported file format, read into the same Replay."""

import gc
import os
from pathlib import Path

from sc2harness.model import Replay
from sc2harness.reading.binary import read_binary


def load(path: str | os.PathLike[str]) -> Replay:
    """One game, fully decoded."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        return read_binary(Path(path).read_bytes(), os.fspath(path))
    finally:
        if collecting:
            gc.enable()
