"""What went wrong in one game, in words. The terminal, JUnit and pytest all show these lines."""

from collections.abc import Iterator

from sc2harness.clock import format_time
from sc2harness.dataset.baseline import Change
from sc2harness.reports.terminal import safe
from sc2harness.validation.results import Divergence, GameResult, PlayerResult

_VIOLATIONS_SHOWN = 3
_TAGS_SHOWN = 8


def moment(loop: int) -> str:
    return f"{format_time(loop)} (loop {loop})"


def explanation(game: GameResult) -> list[str]:
    """The reason, then each failing player's failures and lasting divergence, as indented safe lines."""
    reason = game.reason or ""
    # What only repeats a player's failure is shown under that player.
    for player in game.players:
        for failure in player.failures:
            reason = reason.replace(f"player {player.player_id}: {failure}", "", 1)
    lines = reason.strip("; ").splitlines()
    for player in game.players:
        if player.failures:
            lines.append(f"player {player.player_id}, {player.race or 'race unknown'}:")
            lines += (f"  {line}" for line in _player(player))
    return [safe(line) for line in lines]


def _player(player: PlayerResult) -> Iterator[str]:
    for failure in player.failures:
        yield from failure.splitlines()
    for found in player.selection.findings[:_VIOLATIONS_SHOWN]:
        tags = " ".join(map(str, found.unit_tags[:_TAGS_SHOWN])) or "none"
        more = " ..." if len(found.unit_tags) > _TAGS_SHOWN else ""
        where = f"user {found.user_id}, group {found.group}"
        yield f"{found.check} at {moment(found.loop)}: {where}, tags {tags}{more}"
    if player.lasting_divergence:
        yield from _divergence(player.lasting_divergence)


def _divergence(first: Divergence) -> Iterator[str]:
    counts = f"true {first.true}, emulated {first.emulated}"
    yield f"first lasting divergence at {moment(first.loop)}: {first.unit_type}, {counts}"
    if first.orders:
        yield "orders just before it:"
    for order in first.orders:
        repeat = ", repeat" if order.repeat else ""
        yield f"  {moment(order.loop)} {order.name or 'unknown order'}{repeat}, {order.selected} selected"


def change_line(change: Change) -> str:
    before, after = (
        "not measured" if value is None else value if isinstance(value, str) else f"{value:.10g}"
        for value in (change.before, change.after)
    )
    whose = "" if change.player_id is None else f"player {change.player_id} "
    return f"{'worse' if change.worse else 'better'}: {whose}{change.measure} {before} -> {after}"
