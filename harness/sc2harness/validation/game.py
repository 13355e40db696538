"""Validates one game: its selections, the fit of its table, and the emulator."""

from dataclasses import dataclass, fields, replace
from pathlib import Path

from sc2harness.clock import format_time
from sc2harness.emulator.protocol import EmulatorFactory
from sc2harness.errors import EmulatorError, TableError
from sc2harness.game import Game
from sc2harness.inference import Emulation
from sc2harness.model import Player, Replay, UserLeft
from sc2harness.orders import Order
from sc2harness.tables import load_tables
from sc2harness.unit_types import base_type
from sc2harness.validation import briefing
from sc2harness.validation.measures import TICK_LOOPS, Comparison, read_actual
from sc2harness.validation.playing import play
from sc2harness.validation.results import (
    Divergence,
    GameResult,
    PlayerResult,
    RecentOrder,
    Scores,
    Status,
    TableFit,
)
from sc2harness.validation.selections import SelectionResult, verify_selections
from sc2harness.validation.tolerances import DEFAULT_TOLERANCES, Tolerance, breaches, in_force

_WINDOWS = (4032, 8064)
"""3:00 and 6:00."""

_RECENT_ORDERS = 5
_NOT_EMULATED = {
    "coop": "a co-op game has rules of its own, so only its selections were checked",
    "arcade": "an arcade game has rules of its own, so only its selections were checked",
}


@dataclass(frozen=True, slots=True)
class Options:
    until: int | None = None
    """The last loop to validate."""
    ticks: bool = False
    """Keep every tick and bank sample in the result."""
    tolerances: tuple[Tolerance, ...] = DEFAULT_TOLERANCES
    tables: Path | None = None
    emulator: EmulatorFactory = Emulation


def matchup(replay: Replay) -> str | None:
    """Such as `PvZ`, for a game of two players whose races are known."""
    letters = sorted(player.race[0] for player in replay.players if player.race)
    return "v".join(letters) if len(letters) == len(replay.players) == 2 else None


def _unscored(player: Player, selection: SelectionResult, orders: int) -> PlayerResult:
    failures = []
    if not orders:
        failures.append("no orders were extracted")
    if not selection.checks:
        failures.append("no selection could be checked")
    if selection.violations:
        first = selection.findings[0]
        when = format_time(first.loop)
        failures.append(f"selection violations: {selection.violations}, first '{first.check}' at {when}")
    return PlayerResult(
        player_id=player.player_id,
        user_ids=player.user_ids,
        race=player.race,
        selection=selection,
        orders=orders,
        failures=tuple(failures),
    )


def _divergence(comparison: Comparison, orders: list[Order], player_id: int) -> Divergence | None:
    difference = comparison.first_difference()
    if difference is None:
        return None
    loop, unit_type = difference[:2]
    earlier = [order for order in orders if order.player_id == player_id and order.loop <= loop]
    making = [order for order in earlier if order.product and base_type(order.product) == unit_type]
    recent = (making or [order for order in earlier if order.link is not None])[-_RECENT_ORDERS:]
    return Divergence(
        *difference, tuple(RecentOrder(o.loop, o.name, o.repeat, len(o.selection)) for o in recent)
    )


def _scored(game: Game, player: Player, result: PlayerResult, until: int, options: Options) -> PlayerResult:
    replay, truth = game.replay, game.truth
    assert truth
    # Once a player has left, the units belong to nobody's orders, however long the replay runs on.
    left = [e.loop for e in replay.game_events if type(e) is UserLeft and e.user_id in player.user_ids]
    if len(left) >= len(player.user_ids) and replay.resumed_at is None:
        until = min(until, max(*left, TICK_LOOPS))
    actual = read_actual(truth, player.player_id, until)
    if player.race is None or not actual.ticks.get(TICK_LOOPS) or not actual.banks:
        lacking = "the tracker has no starting units or no stats for this player"
        return replace(result, failures=(*result.failures, lacking))
    setup = briefing.setup(game, player)
    inputs = briefing.inputs(game, player)
    try:
        prediction = play(options.emulator, setup, inputs, actual.ticks, actual.banks)
    except EmulatorError as error:
        return replace(result, failures=(*result.failures, str(error)))
    comparison = Comparison(actual, prediction)
    tolerances = in_force(options.tolerances, player.race)
    ends = sorted({*_WINDOWS, *(tolerance.until for tolerance in tolerances if tolerance.until is not None)})
    scores = {end: comparison.scores(until if end is None else min(end, until)) for end in (None, *ends)}
    return replace(
        result,
        **{field.name: getattr(scores[None], field.name) for field in fields(Scores)},
        refusals=prediction.refusals,
        overdrafts=prediction.overdrafts,
        first_divergence=_divergence(comparison, game.orders, player.player_id),
        windows={format_time(end): scores[end] for end in ends},
        failures=(*result.failures, *breaches(tolerances, scores)),
        ticks=comparison.ticks() if options.ticks else None,
        samples=comparison.samples if options.ticks else None,
    )


def _verdict(result: GameResult, players: list[PlayerResult], not_emulated: str | None = None) -> GameResult:
    failures = [f"player {player.player_id}: {failure}" for player in players for failure in player.failures]
    status: Status = "failed" if failures else "skipped" if not_emulated else "passed"
    return replace(result, status=status, reason="; ".join(failures) or not_emulated, players=tuple(players))


def validate(replay: Replay, options: Options = Options()) -> GameResult:
    """A disagreement with the replay is in the result. Only unusable `options.tables` raise."""
    return validate_game(Game(replay, options.tables), options)


def validate_game(game: Game, options: Options) -> GameResult:
    load_tables(game.tables)
    replay, truth = game.replay, game.truth
    result = GameResult(
        file=replay.file,
        status="failed",
        base_build=replay.base_build,
        loops=replay.loops,
        matchup=matchup(replay),
    )
    until = replay.loops if options.until is None else min(options.until, replay.loops)
    if truth is None:
        return replace(result, status="skipped", reason="the replay has no tracker events to compare with")
    humans = [player for player in replay.players if player.user_ids]
    if not humans:
        return replace(result, reason="no player is matched to a user, so no command has an owner")
    orders = game.unnamed_orders
    selections = verify_selections(game, options.until)
    given = [order.player_id for order in orders if order.loop <= until]
    players = [_unscored(p, selections[p.player_id], given.count(p.player_id)) for p in humans]
    if replay.mode in _NOT_EMULATED:
        return _verdict(result, players, _NOT_EMULATED[replay.mode])
    if replay.resumed_at is not None and not briefing.resources(truth):
        return _verdict(
            result, players, "the tracker starts where the game was resumed, with no state at loop 0"
        )
    if until < TICK_LOOPS:
        return _verdict(result, players, f"{until} loops are too few for a single tick")
    try:
        choice = game.choice
    except TableError as error:
        return replace(result, reason=str(error), players=tuple(players))
    players = [
        _scored(game, player, own, until, options) for player, own in zip(humans, players, strict=True)
    ]
    fit = None if choice.fit is None else round(choice.fit, 4)
    return _verdict(replace(result, table=TableFit(choice.table.name, fit, choice.note)), players)
