"""Works out the players and the mode from what either format says about the people in a game."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from sc2harness import model
from sc2harness.unit_types import TOWN_HALLS, WORKERS

RACE_CODES: dict[str, model.Race] = {"Terr": "Terran", "Prot": "Protoss", "Zerg": "Zerg"}
PICKED_CODES: dict[str, model.PickedRace] = {**RACE_CODES, "Rand": "Random"}
_REGIONS = {"1": "us", "2": "eu", "3": "kr", "5": "cn", "6": "sea", "98": "xx"}
_SERVERS = {"US": "us", "EU": "eu", "KR": "kr", "CN": "cn", "SG": "sea", "XX": "xx"}


@dataclass(slots=True)
class Seat:
    """One user or computer who commands a player. In archon mode a player has two."""

    player_id: int
    user_id: int | None
    is_computer: bool = False
    name: str = ""
    race: model.Race | None = None
    result: Literal["win", "loss", "tie"] | None = None
    apm: float | None = None
    toon: str | None = None
    mmr: int | None = None
    team: int | None = None
    picked_race: model.PickedRace | None = None


def first_announced(seats: Iterable[Seat | None]) -> list[Seat]:
    """Each user and computer once. Game events keep their first user ids when a game is resumed."""
    first: dict[tuple[int | None, int | None], Seat] = {}
    for seat in filter(None, seats):
        first.setdefault((seat.user_id, seat.player_id if seat.user_id is None else None), seat)
    return list(first.values())


def plain_name(listed: str) -> str:
    """A name without the clan tag and the markup that the game puts around it."""
    return listed.rpartition("<sp/>")[2].replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def toon(handle: str) -> str | None:
    """None for the computer, bots and anonymised players, whose handles are empty or all zeros."""
    return handle if re.fullmatch(r"[1-9]\d*-S2-\d+-[1-9]\d*", handle, re.ASCII) else None


def rating(stated: float | None) -> int | None:
    """The game writes -36400 for an unranked player, and SC2EGSet writes 0 for none."""
    return round(stated) if stated and stated > 0 else None


def region(playing: Sequence[model.Player], server: str | None = None) -> str | None:
    """That of the players' accounts, or else of the server that the map came from."""
    accounts = (_REGIONS.get(player.toon.partition("-")[0]) for player in playing if player.toon)
    return next(accounts, None) or _SERVERS.get(server or "")


def players(seats: Sequence[Seat], tracker_events: Sequence[model.TrackerEvent]) -> tuple[model.Player, ...]:
    """A player's first worker gives the race, in any language and after a choice of Random."""
    by_player: defaultdict[int, list[Seat]] = defaultdict(list)
    for seat in seats:
        by_player[seat.player_id].append(seat)
    races: dict[int, model.Race] = {}
    for event in tracker_events:
        if isinstance(event, model.UnitBorn) and event.unit_type in WORKERS:
            races.setdefault(event.player_id, WORKERS[event.unit_type])
            if races.keys() >= by_player.keys():
                break
    return tuple(
        model.Player(
            player_id,
            tuple(seat.user_id for seat in own if seat.user_id is not None),
            races.get(player_id, own[0].race),
            " & ".join(seat.name for seat in own if seat.name),
            own[0].is_computer,
            own[0].result,
            own[0].apm,
            own[0].toon,
            own[0].mmr,
            own[0].team,
            own[0].picked_race,
        )
        for player_id, own in sorted(by_player.items())
    )


def mode(
    playing: Sequence[model.Player], tracker_events: Sequence[model.TrackerEvent], has_commanders: bool
) -> model.Mode:
    """No flag in a replay marks an arcade map, so it is told by a start without town halls and workers."""
    starts: defaultdict[int, set[str]] = defaultdict(set)
    for event in takewhile(lambda event: event.loop == 0, tracker_events):
        if isinstance(event, model.UnitBorn):
            starts[event.player_id].add(event.unit_type)
    if has_commanders or any(name.startswith("CoopCaster") for types in starts.values() for name in types):
        return "coop"
    if starts and not all(
        starts[player.player_id] & TOWN_HALLS and starts[player.player_id] & WORKERS.keys()
        for player in playing
    ):
        return "arcade"
    return "archon" if any(len(player.user_ids) > 1 for player in playing) else "melee"
