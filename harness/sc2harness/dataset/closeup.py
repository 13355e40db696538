"""One player's game in all the detail that a report's page shows, and the choice of games to show."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sc2harness.clock import parse_time
from sc2harness.dataset.army_map import ArmyMap, army_maps
from sc2harness.dataset.validating import About
from sc2harness.errors import HarnessError
from sc2harness.game import Game
from sc2harness.model import Player, Replay
from sc2harness.multitask import Multitasking, Timeline
from sc2harness.multitask.measures import measure_game
from sc2harness.multitask.timeline import game_timelines
from sc2harness.orders import RIGHT_CLICK, Order
from sc2harness.production import ProductionRow, production_rows
from sc2harness.validation import GameResult, Options, PlayerResult, Tolerance
from sc2harness.validation.game import validate_game
from sc2harness.validation.measures import TICK_LOOPS
from sc2harness.validation.results import Divergence, Scores, Status
from sc2harness.validation.scoring import shows_anything
from sc2harness.validation.tolerances import in_force

_NEARBY_ORDERS = 6
_MOVES = (
    RIGHT_CLICK,
    "Move",
    "ScanMove",
    "Attack",
    "Stop",
    "HoldPosition",
    "Patrol",
    "Gather",
    "ReturnCargo",
)


@dataclass(frozen=True, slots=True)
class Standing:
    """How one player came out of a validation. `player` is None where the game has none to show."""

    player: Player | None
    result: PlayerResult | None
    status: Status
    reasons: tuple[str, ...]


def standings(game: GameResult, about: About | None) -> list[Standing]:
    """A player answers for the game's verdict only where that is no player's own."""
    players = {player.player_id: player for player in about.players if player.user_ids} if about else {}
    blamed = any(result.failures for result in game.players)
    of_the_game = (game.reason,) if game.reason and not blamed else ()

    def standing(result: PlayerResult) -> Standing:
        player = players.get(result.player_id)
        if result.failures:
            return Standing(player, result, "failed", result.failures)
        if game.status == "failed" and not blamed:
            return Standing(player, result, "failed", of_the_game)
        return Standing(player, result, "passed" if shows_anything(result) else "skipped", of_the_game)

    return (
        [standing(result) for result in game.players]
        or [Standing(player, None, game.status, of_the_game) for player in players.values()]
        or [Standing(None, None, game.status, of_the_game)]
    )


@dataclass(frozen=True, slots=True)
class Closeup:
    game: GameResult
    about: About
    player: Player
    standing: Standing
    checked_to: int
    windows: dict[str, Scores]
    """Only those that end before `checked_to`."""
    tolerances: list[Tolerance]
    divergence: Divergence | None
    """The first that lasts, or else the first."""
    charted_types: dict[str, str]
    """The unit types that deserve a chart, and why."""
    nearby_orders: list[Order]
    """The last orders before the divergence and the first after it, without moves and attacks."""
    multitasking: Multitasking
    timelines: list[Timeline]
    production: list[ProductionRow] | None
    """None where it cannot be told."""
    army_map: ArmyMap | None


def closeups(replay: Replay, options: Options) -> list[Closeup]:
    """One for each player who has a user and is wanted."""
    view, about = Game(replay, options.tables), About.of(replay)
    game = validate_game(view, replace(options, ticks=True))
    measures, timelines = measure_game(view), game_timelines(view)
    made = None
    with suppress(HarnessError):
        made = production_rows(view)
    maps = _army_maps(view, game, options)

    def closeup(standing: Standing, player: Player) -> Closeup:
        result, own = standing.result, player.player_id
        checked_to = _checked_to(result, min(options.until or replay.loops, replay.loops))
        windows = result.windows if result else {}
        divergence = (result.lasting_divergence or result.first_divergence) if result else None
        return Closeup(
            game,
            about,
            player,
            standing,
            checked_to,
            {end: scores for end, scores in windows.items() if parse_time(end) < checked_to},
            in_force(options.tolerances, player.race),
            divergence,
            _charted_types(result) if result else {},
            _nearby(view.orders, own, divergence.loop) if divergence else [],
            measures[own],
            [timeline for timeline in timelines if timeline.player_id == own],
            None if made is None else [row for row in made if row.player_id == own],
            maps.get(own),
        )

    return [
        closeup(one, one.player) for one in standings(game, about) if one.player and options.wants(one.player)
    ]


def _army_maps(view: Game, game: GameResult, options: Options) -> dict[int, ArmyMap]:
    """Another emulator is asked for positions only where the user asked for them too."""
    scored = {p.player_id for p in game.players if (p.movement if options.movement else p.unit_error)}
    players = [player for player in view.replay.players if player.player_id in scored]
    if not players or not (options.movement or options.emulator is Options().emulator):
        return {}
    return army_maps(
        view, players, options.emulator, min(options.until or view.replay.loops, view.replay.loops)
    )


def _checked_to(result: PlayerResult | None, end: int) -> int:
    """The ticks stop early where the player left."""
    last = result.ticks[-1].loop if result and result.ticks else end
    return end if end - last < TICK_LOOPS else last


def _nearby(orders: Sequence[Order], player_id: int, loop: int) -> list[Order]:
    own = [order for order in orders if order.player_id == player_id and order.name not in _MOVES]
    middle = sum(order.loop <= loop for order in own)
    return own[max(middle - _NEARBY_ORDERS, 0) : middle + _NEARBY_ORDERS]


def _charted_types(result: PlayerResult) -> dict[str, str]:
    errors: Counter[str] = Counter()
    for tick in result.ticks or ():
        for name in sorted(tick.true.keys() | tick.emulated.keys()):
            errors[name] += abs(tick.true.get(name, 0) - tick.emulated.get(name, 0))
    charted: dict[str, str] = {}
    for found, why in (
        (result.lasting_divergence, "first to stay off"),
        (result.first_divergence, "first to differ"),
    ):
        if found:
            charted.setdefault(found.unit_type, why)
    for (name, _), why in zip((+errors).most_common(), ("furthest off", "next furthest off"), strict=False):
        charted.setdefault(name, why)
    return charted


def by_urgency(games: Iterable[GameResult]) -> list[str]:
    """The files of the games that were read: the failed first, and each kind by its worst mean type error."""
    keyed = [
        (
            game.status == "failed",
            max((p.type_error.mean for p in game.players if p.type_error), default=-1),
            game.file,
        )
        for game in games
        if game.base_build is not None
    ]
    return [file for *_, file in sorted(keyed, key=lambda keys: keys[:2], reverse=True)]
