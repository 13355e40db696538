"""One player's game, cut down to what took effect."""

from dataclasses import dataclass, replace

from sc2harness.emulator.protocol import Input, InterceptorLost, MoneyTraded, Setup
from sc2harness.game import Game
from sc2harness.model import Player
from sc2harness.orders import Order
from sc2harness.production import Boost, ProductionRow, Trace
from sc2harness.truth import Truth
from sc2harness.validation import briefing

CREDIT = 1_000_000
OPENING_LOOPS = 8064
"""6:00. Later, fights disturb the mining too much."""
_MULE_DROP_LOOPS = 100
_COSTLY = ("ChronoBoost", "MULE", "SupplyDrop", "ArmNuke")
GIVEN_UP = ("cancelled", "lost")


@dataclass(frozen=True, slots=True)
class Purchase:
    """`order` goes to the one unit that carried it out, where that is known."""

    row: ProductionRow
    order: Order


@dataclass(frozen=True, slots=True)
class Case:
    setup: Setup
    until: int
    background: list[Input]
    """The briefing, less trades, Interceptors, and orders that make or cancel or may have lacked energy."""
    purchases: list[Purchase]
    """Those that were not given up later."""
    given_up: list[Order]
    """The orders for buildings that were then cancelled or lost. They say which worker went."""
    boosts: list[Boost]
    mules: list[Order]
    trades: list[MoneyTraded]


def _narrowed(order: Order, row: ProductionRow) -> Order:
    alone = row.producer_tag in order.selection and row.kind not in ("build", "warp_in")
    selection = (row.producer_tag,) if alone and row.producer_tag else order.selection
    return replace(order, selection=selection, repeat=False, withheld=0)


def _mules(orders: list[Order], truth: Truth, player_id: int) -> list[Order]:
    """For each MULE that came down, the press that called it."""
    presses = [order for order in orders if order.name == "MULE"]
    called = []
    for unit in truth.units if presses else ():
        if unit.types[0][1] == "MULE" and unit.owners[0][1] == player_id:
            timely = (p for p in presses if 0 <= unit.first_loop - p.loop <= _MULE_DROP_LOOPS)
            if press := next(timely, None):
                presses.remove(press)
                called.append(press)
    return called


def _is_background(event: Input) -> bool:
    if not isinstance(event, Order):
        return not isinstance(event, MoneyTraded | InterceptorLost)
    name = event.name or ""
    return not (event.product or name in _COSTLY or name.startswith("Cancel"))


def read_case(game: Game, trace: Trace, player: Player, until: int) -> Case:
    assert game.truth
    told = [event for event in briefing.inputs(game, player) if event.loop <= until]
    own = {
        cause.press: Purchase(cause.row, _narrowed(cause.press.order, cause.row))
        for cause in trace.causes
        if cause.press and cause.row.player_id == player.player_id == cause.press.order.player_id
        if cause.press.loop <= until
    }
    purchases = [own[press] for press in sorted(own, key=lambda press: press.index)]
    return Case(
        replace(briefing.setup(game, player), credit=CREDIT, took_effect=True),
        until,
        list(filter(_is_background, told)),
        [p for p in purchases if p.row.outcome not in GIVEN_UP],
        [p.order for p in purchases if p.row.outcome in GIVEN_UP and p.row.kind == "build"],
        [boost for boost in trace.boosts if boost.player_id == player.player_id and boost.loop <= until],
        _mules([event for event in told if isinstance(event, Order)], game.truth, player.player_id),
        [event for event in told if isinstance(event, MoneyTraded)],
    )
