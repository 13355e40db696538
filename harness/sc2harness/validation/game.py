"""Validates one game: its selections, the fit of its table, and the emulator."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from sc2harness.clock import format_time
from sc2harness.emulator.protocol import EmulatorFactory
from sc2harness.errors import TableError
from sc2harness.game import Game
from sc2harness.inference import Emulation
from sc2harness.model import Player, Race, Replay
from sc2harness.tables import load_tables
from sc2harness.validation import briefing, wholeness
from sc2harness.validation.measures import TICK_LOOPS, read_actual
from sc2harness.validation.movement import MovementRun
from sc2harness.validation.results import GameResult, PlayerResult, Status, TableFit
from sc2harness.validation.scoring import Exam, scored, shows_anything
from sc2harness.validation.selections import SelectionResult, verify_selections
from sc2harness.validation.tolerances import DEFAULT_TOLERANCES, Tolerance

_NO_TRACKER = "the replay has no tracker events to compare with"
_NOT_EMULATED = {
    "coop": "a co-op game has rules of its own, so only its selections were checked",
    "arcade": "an arcade game has rules of its own, so only its selections were checked",
}


@dataclass(frozen=True, slots=True)
class Options:
    """What to check, and with which emulator."""

    until: int | None = None
    """The last loop to validate."""
    ticks: bool = False
    """Keep every tick and bank sample in the result."""
    tolerances: tuple[Tolerance, ...] = DEFAULT_TOLERANCES
    """They replace the defaults. To add one, give `Options().tolerances + (yours,)`."""
    tables: Path | None = None
    """A folder of one's own ability tables."""
    emulator: EmulatorFactory = Emulation
    """Called with each player's Setup."""
    players: tuple[Race, ...] = ()
    """Check only the players of these races; all if there are none."""
    movement: bool = False
    """Check positions and who fought as well."""
    without_tracker: bool = False
    """Tell the emulator only what can be estimated from game events. The tracker still scores it."""

    def wants(self, player: Player) -> bool:
        return not self.players or player.race in self.players

    def wants_any(self, replay: Replay) -> bool:
        return not self.players or any(self.wants(player) for player in replay.players if player.user_ids)


def matchup(replay: Replay) -> str | None:
    """Such as `PvZ`, for a game of two players whose races are known."""
    letters = sorted(player.race[0] for player in replay.players if player.race)
    return "v".join(letters) if len(letters) == len(replay.players) == 2 else None


def _unscored(player: Player, selection: SelectionResult, orders: int, idle: bool) -> PlayerResult:
    failures = []
    if not orders and not idle:
        failures.append("no orders were extracted")
    if not selection.checks and not idle:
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


def exam_for(game: Game, player: Player, until: int, without_tracker: bool = False) -> Exam | None:
    """None where the tracker has no starting units or no stats for the player."""
    replay, truth = game.replay, game.truth
    assert truth
    # Once a player has left, the units belong to nobody's orders, however long the replay runs on.
    if (left := wholeness.left_at(replay, player)) is not None and replay.resumed_at is None:
        until = min(until, max(left, TICK_LOOPS))
    actual = read_actual(truth, player.player_id, until)
    if player.race is None or not actual.ticks.get(TICK_LOOPS) or not actual.banks:
        return None
    if without_tracker:
        return Exam(*game.survey.briefing(player.player_id), actual)
    return Exam(briefing.setup(game, player), briefing.inputs(game, player), actual)


def _scored(
    game: Game,
    player: Player,
    result: PlayerResult,
    until: int,
    options: Options,
    movement: MovementRun | None,
) -> PlayerResult:
    if not (exam := exam_for(game, player, until, options.without_tracker)):
        lacking = "the tracker has no starting units or no stats for this player"
        return replace(result, failures=(*result.failures, lacking))
    exam = replace(exam, movement=partial(movement.tally, player)) if movement else exam
    judged = scored(result, exam, options.emulator, options.tolerances, options.ticks)
    out_of_tolerance = judged.unit_error and judged.failures != result.failures
    if out_of_tolerance and (hint := wholeness.ally_left(game.replay, player, exam.actual.last_loop)):
        return replace(judged, failures=(*judged.failures[:-1], f"{judged.failures[-1]}\n{hint}"))
    return judged


def concluded(result: GameResult, players: list[PlayerResult]) -> GameResult:
    """The verdict on players whom an emulator has been given."""
    unchecked = None
    if not any(player.unit_error for player in players):
        races = sorted({race for player in players for race in player.not_checked})
        unchecked = f"the emulator does not play {' or '.join(races)}"
    elif not any(map(shows_anything, players)):
        unchecked = "no unit is born in this stretch and the emulator keeps no bank, so nothing was checked"
    return _verdict(result, players, unchecked)


def _verdict(result: GameResult, players: list[PlayerResult], not_emulated: str | None = None) -> GameResult:
    failures = [f"player {player.player_id}: {failure}" for player in players for failure in player.failures]
    status: Status = "failed" if failures else "skipped" if not_emulated else "passed"
    return replace(result, status=status, reason="; ".join(failures) or not_emulated, players=tuple(players))


def validate(replay: Replay, options: Options = Options()) -> GameResult:
    """Checks one game's selections, the fit of its ability table, and the emulator.

    A disagreement with the replay is in the result. Only unusable `options.tables` raise.
    """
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
    humans = [player for player in replay.players if player.user_ids]
    if truth is None and not (humans and replay.game_events):
        return replace(result, status="skipped", reason=_NO_TRACKER)
    if not humans:
        return replace(result, reason="no player is matched to a user, so no command has an owner")
    if not (humans := list(filter(options.wants, humans))):
        return replace(result, status="skipped", reason=f"no player is {' or '.join(options.players)}")
    orders = game.unnamed_orders
    selections = verify_selections(game, options.until)
    given = [order.player_id for order in orders if order.loop <= until]
    idle = {player: why for player in humans if (why := wholeness.why_idle(game, player))}
    players = [_unscored(p, selections[p.player_id], given.count(p.player_id), p in idle) for p in humans]
    if missing := wholeness.missing_parts(game, until):
        result = _verdict(result, players)
        return replace(result, status="failed", reason="; ".join(filter(None, [*missing, result.reason])))
    if truth is None:
        return _verdict(result, players, f"{_NO_TRACKER}, so only its selections were checked")
    if replay.mode in _NOT_EMULATED:
        return _verdict(result, players, _NOT_EMULATED[replay.mode])
    if replay.resumed_at is not None and not briefing.resources(truth):
        return _verdict(
            result, players, "the tracker starts where the game was resumed, with no state at loop 0"
        )
    if idle and (len(idle) == len(humans) or replay.loops <= wholeness.AT_ONCE_LOOPS):
        return _verdict(result, players, "; ".join(dict.fromkeys(idle.values())))
    if until < TICK_LOOPS:
        return _verdict(result, players, f"{until} loops are too few for a single tick")
    try:
        choice = (game.without_tracker if options.without_tracker else game).choice
    except TableError as error:
        return replace(result, reason=str(error), players=tuple(players))
    movement = MovementRun(game, options.emulator, until) if options.movement else None
    players = [
        own if player in idle else _scored(game, player, own, until, options, movement)
        for player, own in zip(humans, players, strict=True)
    ]
    fit = None if choice.fit is None else round(choice.fit, 4)
    result = replace(result, table=TableFit(choice.table.name, fit, choice.note))
    result = _verdict(result, players, "; ".join(idle.values())) if idle else concluded(result, players)
    if choice.fault and result.status == "failed":
        return replace(result, reason=f"{choice.fault}; {result.reason}")
    return result
