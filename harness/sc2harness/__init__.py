"""Checks what StarCraft II players pressed against what happened in their replays."""

from sc2harness.reading import load

__all__ = ["load"]
