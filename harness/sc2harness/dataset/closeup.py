"""One player's game in all the detail that a report's page shows, and the choice of games to show."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sc2harness.game import Game
from sc2harness.model import Player, Replay
from sc2harness.multitask import Multitasking, Timeline
from sc2harness.multitask.measures import measure_game
from sc2harness.multitask.timeline import game_timelines
from sc2harness.orders import RIGHT_CLICK, Order
from sc2harness.validation import GameResult, Options, PlayerResult, Tolerance
from sc2harness.validation.game import validate_game
from sc2harness.validation.results import Tick
from sc2harness.validation.tolerances import in_force

_NEARBY_ORDERS = 6
_WORST_TYPES = 2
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
class Closeup:
    game: GameResult
    map_name: str
    player: Player
    result: PlayerResult | None
    """None where the game could not be validated at all."""
    tolerances: list[Tolerance]
    worst_types: list[str]
    """The unit types that add most to the type error."""
    nearby_orders: list[Order]
    """The last orders before the first divergence and the first after it, without moves and attacks."""
    multitasking: Multitasking
    timelines: list[Timeline]


def closeups(replay: Replay, options: Options) -> list[Closeup]:
    """One for each player who has a user."""
    view = Game(replay, options.tables)
    game = validate_game(view, replace(options, ticks=True))
    results = {result.player_id: result for result in game.players}
    measures, timelines = measure_game(view), game_timelines(view)
    diverged = any(result.first_divergence for result in game.players)
    orders = view.orders if diverged else []
    return [
        Closeup(
            game,
            replay.map_name,
            player,
            result := results.get(player.player_id),
            in_force(options.tolerances, player.race),
            _worst_types(result.ticks or ()) if result else [],
            _nearby(orders, result) if result else [],
            measures[player.player_id],
            [timeline for timeline in timelines if timeline.player_id == player.player_id],
        )
        for player in replay.players
        if player.user_ids and options.wants(player)
    ]


def _nearby(orders: Sequence[Order], result: PlayerResult) -> list[Order]:
    if not result.first_divergence:
        return []
    own = [order for order in orders if order.player_id == result.player_id and order.name not in _MOVES]
    middle = sum(order.loop <= result.first_divergence.loop for order in own)
    return own[max(middle - _NEARBY_ORDERS, 0) : middle + _NEARBY_ORDERS]


def _worst_types(ticks: Iterable[Tick]) -> list[str]:
    errors: Counter[str] = Counter()
    for tick in ticks:
        for name in sorted(tick.true.keys() | tick.emulated.keys()):
            errors[name] += abs(tick.true.get(name, 0) - tick.emulated.get(name, 0))
    return [name for name, error in errors.most_common(_WORST_TYPES) if error]


def urgency(game: GameResult) -> tuple[bool, float]:
    """Sorts the failed games above the others, and each kind by its worst player's mean type error."""
    errors = [player.type_error.mean for player in game.players if player.type_error]
    return game.status == "failed", max(errors, default=-1.0)


def worth_a_look(games: Iterable[tuple[int, GameResult]], count: int) -> list[int]:
    """The numbers of the `count` most urgent games that were read."""
    readable = ((number, game) for number, game in games if game.base_build is not None)
    return sorted(number for number, _ in heapq.nlargest(count, readable, key=lambda pair: urgency(pair[1])))
