"""Checks tracked selections against the evidence that the replay itself holds."""

import sys
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from operator import attrgetter

from sc2harness.game import Game
from sc2harness.model import STANDARD_MODES, Player, Replay, SelectionDelta, Tags
from sc2harness.orders import Order
from sc2harness.selections.tracker import Step
from sc2harness.truth import Truth
from sc2harness.validation import selection_evidence as evidence

_FINDINGS_KEPT = 20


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
    unjudged: int = 0
    """Selections of units that the tracker never announces, where a map's own rules allow that."""


def _own(steps: list[Step], player: Player, until: int) -> list[Step]:
    users, end = player.user_ids, bisect_right(steps, until, key=attrgetter("event.loop"))
    return [step for step in islice(steps, end) if step.event.user_id in users]


def run_checks(
    replay: Replay, player: Player, steps: list[Step], orders: list[Order], truth: Truth | None, until: int
) -> Iterator[tuple[str, evidence.Outcome]]:
    """Each check that this game has the evidence for, under the name of its violation."""
    users = player.user_ids
    own = _own(steps, player, until)
    # A co-op or arcade map gives orders of its own, swaps and revives units, and has casterless abilities.
    standard_rules = replay.mode in STANDARD_MODES
    deltas = [step for step in own if type(step.event) is SelectionDelta]
    yield "mask past the end", evidence.masks_fit(own)
    yield "unit added twice", evidence.additions_are_new(deltas)
    if standard_rules:
        given = [order for order in orders if order.user_id in users and order.loop <= until]
        yield "order with nothing selected", evidence.orders_have_actors(given)
    if truth is None:
        return
    # Resuming a game loses the births of that moment, and in the builds of 2013 all earlier ones too.
    if replay.resumed_at is None:
        yield (
            "unknown unit selected",
            evidence.units_exist(deltas if standard_rules else evidence.announced(deltas, truth), truth),
        )
    yield (
        "dead unit selected",
        evidence.selected_are_alive(own, evidence.end_loops(truth, not standard_rules)),
    )
    if standard_rules:
        yield "wrong unit morphed", evidence.removals_are_morphs(deltas, own, truth)
        # Allies can share control, so anyone's order counts.
        units = [unit for unit in truth.units if unit.owners[0][1] == player.player_id]
        yield "larva not selected", evidence.larvae_were_selected(units, orders, until)
        yield "creator not selected", evidence.creators_were_selected(units, orders, until)


def check_selections(
    replay: Replay, steps: list[Step], orders: list[Order], truth: Truth | None, until: int | None = None
) -> dict[int, SelectionResult]:
    """A result for every player with a user, by player id, up to and including loop `until`."""
    results = {}
    for player in replay.players:
        if not player.user_ids:
            continue
        checks, found = 0, []
        last_loop = sys.maxsize if until is None else until
        for name, (made, failures) in run_checks(replay, player, steps, orders, truth, last_loop):
            checks += made
            found += [
                Violation(name, loop, player.user_ids[0] if user_id is None else user_id, group, unit_tags)
                for loop, user_id, group, unit_tags in failures
            ]
        found.sort(key=attrgetter("loop"))
        unjudged = 0
        if truth and replay.mode not in STANDARD_MODES:
            own = _own(steps, player, last_loop)
            unjudged = len(own) - len(evidence.announced(own, truth))
        results[player.player_id] = SelectionResult(
            checks, len(found), tuple(found[:_FINDINGS_KEPT]), unjudged
        )
    return results


def verify_selections(game: Game, until: int | None = None) -> dict[int, SelectionResult]:
    return check_selections(game.replay, game.steps, game.unnamed_orders, game.truth, until)
