"""Checks what StarCraft II players pressed against what happened in their replays.

docs/python.md lists the public interface. Each name here is imported on first use, because pytest imports
this package at every start.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sc2harness.diagnosis import diagnose
    from sc2harness.discovery.other_table import judge_table
    from sc2harness.flat import to_rows
    from sc2harness.game import named_orders, read_balance, read_selections
    from sc2harness.multitask import measure_multitasking
    from sc2harness.production import read_production
    from sc2harness.reading import find_games, load
    from sc2harness.reading.info import game_info
    from sc2harness.truth import read_truth
    from sc2harness.validation import Options, Tolerance, validate
    from sc2harness.validation.exports import export_players, validate_export
    from sc2harness.validation.other_tracker import compare_selections
    from sc2harness.validation.positions import compare_positions, read_positions

__all__ = [
    "Options",
    "Tolerance",
    "compare_positions",
    "compare_selections",
    "diagnose",
    "export_players",
    "find_games",
    "game_info",
    "judge_table",
    "load",
    "measure_multitasking",
    "named_orders",
    "read_balance",
    "read_positions",
    "read_production",
    "read_selections",
    "read_truth",
    "to_rows",
    "validate",
    "validate_export",
]

_HOMES = {
    "diagnosis": ("diagnose",),
    "discovery.other_table": ("judge_table",),
    "flat": ("to_rows",),
    "game": ("named_orders", "read_balance", "read_selections"),
    "multitask": ("measure_multitasking",),
    "production": ("read_production",),
    "reading": ("find_games", "load"),
    "reading.info": ("game_info",),
    "truth": ("read_truth",),
    "validation": ("Options", "Tolerance", "validate"),
    "validation.exports": ("export_players", "validate_export"),
    "validation.other_tracker": ("compare_selections",),
    "validation.positions": ("compare_positions", "read_positions"),
}


_MODULES = (
    *("commands", "dataset", "emulator", "errors", "model"),
    *("multitask", "reading", "selection_history", "unit_types"),
)


def __getattr__(name: str) -> object:
    if name in _MODULES:
        return import_module(f"{__name__}.{name}")
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_MODULES]
