import pytest

from sc2harness import validate
from tests.support.golden import assert_no_orphans, golden_games, golden_params


def _line(window, scores):
    spreads = {
        name: getattr(scores, f"{name}_error") for name in ("unit", "type", "mineral", "gas", "supply")
    }
    shares = {name: getattr(scores, f"{name}_matched") for name in ("births", "upgrades")}
    shares["given"] = scores.minerals_given
    parts = [
        f"{name} error {found.mean:.2f} (max {found.max:.0f})" for name, found in spreads.items() if found
    ]
    parts += [f"{name} {share:.1%}" for name, share in shares.items() if share is not None]
    return f"  {window}: {', '.join(parts)}"


def render(result):
    lines = ["scores, format 1", result.status + (f": {result.reason}" if result.reason else "")]
    if result.table:
        lines.append(f"table {result.table.name}, fit {result.table.fit}")
    for player in result.players:
        if player.unit_error:
            lines.append(
                f"player {player.player_id}, {player.race}: {player.orders} orders, "
                f"{player.refusals} refused, {player.overdrafts} overdrafts"
            )
            lines += [_line(f"to {time}", scores) for time, scores in player.windows.items()]
            lines.append(_line("whole game", player))
        if found := player.first_divergence:
            lines.append(f"  first off at {found.loop}: {found.emulated} {found.unit_type} for {found.true}")
    return "".join(f"{line}\n" for line in lines)


@pytest.mark.parametrize("game", golden_params())
def test_scores(game, golden):
    assert "\n".join(render(validate(replay)) for replay in game.replays()) == golden("scores", game.name)


def test_every_snapshot_has_a_game():
    assert_no_orphans("scores", [game.name for game in golden_games()])
