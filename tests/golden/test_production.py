import pytest

from sc2harness import read_production
from sc2harness.errors import HarnessError
from sc2harness.production.rows import first_loop
from tests.support.golden import assert_no_orphans, golden_games, golden_params

_SHOWN_LOOPS = 6 * 1344
"""The opening is listed row by row, and the rest of the game by product."""


def _line(row):
    times = " ".join(
        "-" if loop is None else str(loop) for loop in (row.order_loop, row.start_loop, row.end_loop)
    )
    notes = (
        [row.outcome] * (row.outcome != "finished") + ["boosted"] * row.boosted + ["?"] * (not row.certain)
    )
    return " ".join([times, "-" if row.supply is None else f"{row.supply:g}", row.product, *notes])


def render(replay):
    lines = ["build orders, format 1: press, start, end, supply, product"]
    try:
        rows = read_production(replay)
    except HarnessError as error:
        return f"{lines[0]}\n{type(error).__name__}\n"
    for player in replay.players:
        own = [row for row in rows if row.player_id == player.player_id]
        lines += [f"player {player.player_id}, {player.race}"]
        lines += [_line(row) for row in own if first_loop(row) <= _SHOWN_LOOPS]
        later = [row for row in own if first_loop(row) > _SHOWN_LOOPS]
        for product in sorted({row.product for row in later}):
            alike = [row for row in later if row.product == product]
            finished = sum(row.outcome == "finished" for row in alike)
            pressed = sum(row.order_loop is not None for row in alike)
            starts = sum(row.start_loop or 0 for row in alike) // len(alike)
            lines += [
                f"later {product}: {len(alike)}, {finished} finished, {pressed} pressed, mean start {starts}"
            ]
    return "".join(f"{line}\n" for line in lines)


@pytest.mark.parametrize("game", golden_params())
def test_build_orders(game, golden):
    assert "\n".join(map(render, game.replays())) == golden("production", game.name)


def test_every_snapshot_has_a_game():
    assert_no_orphans("production", [game.name for game in golden_games()])
