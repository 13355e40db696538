"""What is right for each odd public replay, and that every public replay opens."""

from collections import Counter

import pytest

from sc2harness import load, model
from sc2harness.errors import UnreadableError
from tests.support.corpus import manifest_names, public

pytestmark = pytest.mark.corpus

# The mode, then each player as its race's letter and its users, or `c` for the computer.
ODD = {
    "anonymised-korean": "melee T0 P1",
    "anonymised-pack": "melee P0 Z1",
    "arcade": "arcade T0 T1 P2 T3 T4 P5",
    "archon-mode": "archon Z0+2 T1+3",
    "baneling-link-2016": "melee Z0 T1",
    "chinese-client": "melee P0 Pc",
    "coop-factions": "coop T0 Z1 Pc Pc ?c Zc Pc",
    "coop-revive": "coop Z0 P1 Pc Pc",
    "dead-mutalisk-recalled": "melee Z5 P6",
    "drone-link-2013": "melee T0 Z1",
    "five-seconds": "melee T0 Z1",
    "free-for-all": "melee T0 Z1 T2 P3",
    "gameheart": "arcade Z0 Z1 P2 T3 T4 P5 T6",
    "greek-name": "melee Z0 Z1",
    "instant-leave": "melee Z0 T1",
    "local-api-game": "melee Z0 Pc",
    "move-contradicted": "melee T6 P8",
    "no-player-setup-2013": "melee T1 P2",
    "no-table-2013": "melee T0 P1 Zc",
    "no-tracker-2013": "melee T0 P1",
    "normal-speed": "melee T0 Tc",
    "observers": "melee Z6 P7",
    "resumed-2013": "melee P0 Z1",
    "resumed-users-swap": "melee P0 Z1",
    "russian-client-80188": "melee T0 T1",
    "swarm-on-3.0": "melee Z0 P1 T2 P3 T4 T5 Z6 T7",
    "team-2v2": "melee P0 T1 P2 Z3",
    "team-vs-computer": "melee T0 Z1 Pc Zc",
    "terran-surplus": "melee Z1 T2",
    "two-tables-one-build": "melee T0 T1",
    "very-long": "melee T0 Z1",
    "zerg-shortfall": "melee T3 Z4",
}
REFUSED = {
    "beta-37164": "no published schema decodes build 37164",
    "resumed-no-tracker": "patch 2.0.3 is too old",
    "wings-of-liberty": "patch 1.5.2 is too old",
}


def odd(name):
    return load(public(f"odd/{name}.SC2Replay"))


def seating(replay):
    users = ("c" if p.is_computer else "+".join(map(str, p.user_ids)) for p in replay.players)
    return " ".join(
        [replay.mode, *((p.race or "?")[0] + u for p, u in zip(replay.players, users, strict=True))]
    )


def assert_users_select_their_own_units(replay):
    """Evidence for the seating that does not come from the lobby."""
    owners = {
        e.unit_tag: e.player_id for e in replay.tracker_events if hasattr(e, "x") and hasattr(e, "player_id")
    }
    for user_id, player_id in replay.player_ids.items():
        deltas = [
            e for e in replay.game_events if isinstance(e, model.SelectionDelta) and e.user_id == user_id
        ]
        selected = Counter(owners[tag] for delta in deltas for tag in delta.unit_tags if owners.get(tag))
        assert selected[player_id] >= 0.8 * selected.total()


@pytest.mark.parametrize("file", manifest_names("odd/*"))
def test_odd_replay(file):
    name = file.removeprefix("odd/").removesuffix(".SC2Replay")
    if name in REFUSED:
        with pytest.raises(UnreadableError, match=REFUSED[name]):
            odd(name)
        return
    replay = odd(name)
    assert seating(replay) == ODD[name]
    numbers = [1, 2, 4] if name == "no-table-2013" else list(range(1, len(replay.players) + 1))
    assert [player.player_id for player in replay.players] == numbers
    assert (replay.tracker_events is None) == name.startswith(("anonymised", "no-tracker", "normal-speed"))
    if replay.tracker_events and replay.mode != "arcade":
        assert_users_select_their_own_units(replay)


def test_user_ids_stay_with_the_seat_when_other_people_resume_the_game():
    replay = odd("resumed-users-swap")
    assert replay.resumed_at == 3153
    # The tracker starts only at the resume, so this is about what happened afterwards.
    assert replay.tracker_events[0].loop == 3200
    assert_users_select_their_own_units(replay)


def test_names_lose_their_markup_and_keep_their_letters():
    assert any(
        letter.isalpha() and not letter.isascii()
        for player in odd("greek-name").players
        for letter in player.name
    )
    assert not any(set(player.name) & set("<&;") for player in odd("team-2v2").players)


def test_results_and_stated_apm():
    assert [(player.result, player.apm) for player in odd("anonymised-korean").players] == [
        ("loss", 144),
        ("win", 111),
    ]


@pytest.mark.parametrize(
    ("name", "player_ids"),
    [
        pytest.param("26490-752286b6", [1, 8], id="the map skips player numbers"),
        pytest.param("32283-5f5377bf", [1, 2], id="the neutral and hostile players are announced"),
        pytest.param("28667-5affa0c1", [1, 2], id="players are announced again by an overflowing gap"),
        pytest.param("39576-0d849b74", [1, 2], id="no schema fits the lobby"),
    ],
)
def test_quirks_of_old_builds(name, player_ids):
    replay = load(public(f"patches/{name}.SC2Replay"))
    assert (replay.mode, [player.player_id for player in replay.players]) == ("melee", player_ids)
    assert all(player.name and player.race for player in replay.players)
    assert_users_select_their_own_units(replay)


@pytest.mark.parametrize("name", {name[:13]: name for name in manifest_names("patches/*")}.values())
def test_a_game_of_each_build_opens(name):
    replay = load(public(name))
    assert replay.base_build == int(name.removeprefix("patches/")[:5])
    assert len(replay.players) == 2
    assert replay.player_ids
    assert_users_select_their_own_units(replay)


@pytest.mark.parametrize(("name", "step"), [("26490-fc4961d6", 4), ("28667-5affa0c1", 1)])
def test_the_tracker_and_the_commands_put_a_mineral_field_in_the_same_place(name, step):
    replay = load(public(f"patches/{name}.SC2Replay"))
    born = (event for event in replay.tracker_events if isinstance(event, model.UnitBorn))
    fields = {event.unit_tag: event for event in born if event.unit_type == "MineralField"}
    targets = [event.target for event in replay.game_events if isinstance(event, model.Command)]
    clicked = [target for target in targets if getattr(target, "unit_tag", None) in fields]
    assert clicked
    for target in clicked:
        field = fields[target.unit_tag]
        assert (field.x, field.y) == (target.x // step * step, target.y // step * step)
