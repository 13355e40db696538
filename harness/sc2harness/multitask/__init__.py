"""Hotkey and attention measures. `docs/multitasking.md` defines each of them."""

from sc2harness.multitask.measures import GroupUse, Multitasking, measure_multitasking
from sc2harness.multitask.roles import ROLES, Role
from sc2harness.multitask.timeline import Span, Timeline, read_timelines

__all__ = [
    "ROLES",
    "GroupUse",
    "Multitasking",
    "Role",
    "Span",
    "Timeline",
    "measure_multitasking",
    "read_timelines",
]
