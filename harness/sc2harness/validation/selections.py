"""Checks tracked selections against the evidence that the replay itself holds."""

from dataclasses import dataclass

from sc2harness.commands import Order
from sc2harness.model import Replay, Tags
from sc2harness.selection import Step
from sc2harness.truth import Truth


@dataclass(frozen=True, slots=True)
class Violation:
    check: str
    loop: int
    user_id: int
    group: int
    unit_tags: Tags


@dataclass(frozen=True, slots=True)
class SelectionResult:
    """`findings` holds the first violations; `violations` counts them all."""

    checks: int
    violations: int
    findings: tuple[Violation, ...] = ()


def check_selections(
    replay: Replay, steps: list[Step], orders: list[Order], truth: Truth | None, until: int | None = None
) -> dict[int, SelectionResult]:
    """A result for every player with a user, by player id, up to and including loop `until`."""
    results = {}
    for player in replay.players:
        masked = [
            (step, step.event.mask.positions[-1])
            for step in steps
            if step.event.user_id in player.user_ids and step.event.mask and step.event.mask.positions
            if until is None or step.event.loop <= until
        ]
        found = tuple(
            Violation("mask past the end", step.event.loop, step.event.user_id, step.group, step.masked)
            for step, last in masked
            if last >= len(step.masked)
        )
        if player.user_ids:
            results[player.player_id] = SelectionResult(len(masked), len(found), found)
    return results
