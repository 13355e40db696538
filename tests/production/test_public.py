"""`production` with tracker events, on public games. docs/production.md has the figures; these are bounds."""

from collections import Counter
from statistics import fmean

import pytest

from benchmarks.production import TRAIN_TIMES, UNIT_KINDS, WHOLE_SELECTION, Anchors
from sc2harness import load
from sc2harness.game import Game
from sc2harness.production import effects, production_rows
from tests.support.corpus import public_files

pytestmark = pytest.mark.corpus


@pytest.fixture(scope="module")
def games():
    return [(game, production_rows(game)) for game in map(Game, map(load, public_files("pro/*-e*")))]


def test_orders_with_an_effect_and_rows_agree_one_to_one(games):
    for game, rows in games:
        worked = Counter(
            (order.player_id, order.loop, order.product)
            for order, effect in zip(game.orders, effects(game), strict=True)
            if effect
        )
        pressed = Counter((r.player_id, r.order_loop, r.product) for r in rows if r.order_loop is not None)
        assert worked.keys() == pressed.keys() != set()
        for key, count in worked.items():
            if key[2] not in WHOLE_SELECTION:
                assert pressed[key] == count * (2 if key[2] == "Zergling" else 1), (game.replay.file, key)


def test_finished_units_have_a_press_an_exact_time_and_a_reason_for_their_start(games):
    tied, exact, anchored = [], [], []
    for game, rows in games:
        anchors = Anchors(game)
        for row in (row for row in rows if row.outcome == "finished" and row.kind in UNIT_KINDS):
            tied.append(row.order_loop is not None)
            if row.product in TRAIN_TIMES:
                exact.append(row.end_loop - row.start_loop == TRAIN_TIMES[row.product])
            if row.kind == "train":
                anchored.append(anchors.under(row, row.start_loop) != "nothing")
    assert fmean(tied) >= 0.99
    assert fmean(exact) >= 0.97
    assert fmean(anchored) >= 0.9
