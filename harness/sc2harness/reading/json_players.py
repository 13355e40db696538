"""Who sat in an SC2EGSet game, from its tracker, its `ToonPlayerDescMap` and, failing both, its events."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct, field

from sc2harness import model
from sc2harness.reading import seats
from sc2harness.reading.json_events import Whole
from sc2harness.reading.seats import Seat

_RESULTS: dict[str, Literal["win", "loss", "tie"]] = {
    "Win": "win",
    "Victory": "win",
    "Loss": "loss",
    "Defeat": "loss",
    "Tie": "tie",
}
_CLAN_TAG = re.compile(r"^(&lt;.+?&gt;|\[.+?\])(?=.)")
"""The extractor drops the `<sp/>` that parts it from the name."""


class Described(Struct):
    player_id: Whole = field(name="playerID")
    user_id: Whole | None = field(name="userID")
    nickname: str = ""
    race: str = ""
    result: str = ""
    apm: float | None = field(name="APM", default=None)
    mmr: float | None = field(name="MMR", default=None)
    picked_race: str = field(name="selectedRace", default="")


def described_seats(
    announced: list[Seat],
    by_toon: Mapping[str, Described],
    game_events: Sequence[model.GameEvent],
    tracked: Sequence[model.TrackerEvent],
) -> list[Seat]:
    """The tracker's seats come first: only they tell the computer from user 0."""
    # For a game without metadata, older extractors give every entry the player and user 0.
    numbered = {toon: one for toon, one in by_toon.items() if one.player_id}
    has_toons = any(map(seats.toon, numbered))
    listed = [
        Seat(one.player_id, None, is_computer=True)
        if one.user_id is None or (has_toons and not seats.toon(toon))
        else Seat(one.player_id, one.user_id)
        for toon, one in numbered.items()
    ]
    seated = announced or listed
    sampled = {event.player_id for event in tracked if type(event) is model.PlayerStats}
    computers = {seat.player_id for seat in listed if seat.is_computer}
    for player_id in sorted(sampled - {seat.player_id for seat in seated}):
        seated.append(Seat(player_id, None, player_id in computers))
    if vacant := [seat for seat in seated if seat.user_id is None and not seat.is_computer]:
        offered = [*listed, *_seats_by_selections(game_events, tracked)]
        for seat in vacant:
            taken = {other.user_id for other in seated}
            free = (
                one.user_id for one in offered if one.player_id == seat.player_id and one.user_id not in taken
            )
            seat.user_id = next(free, None)

    unnumbered = {toon: one for toon, one in by_toon.items() if toon not in numbered}
    races = {player.player_id: player.race for player in seats.players(seated, tracked)} if unnumbered else {}
    for seat in seated:
        own = [toon for toon, one in numbered.items() if one.player_id == seat.player_id]
        if own:
            toon = max(own, key=lambda toon: numbered[toon].user_id == seat.user_id)
            _describe(seat, toon, by_toon[toon], seat.is_computer or seat.user_id == by_toon[toon].user_id)
        elif (race := races.get(seat.player_id)) and list(races.values()).count(race) == 1:
            # Only the race then tells who is who. Where two share one, no name beats a wrong one.
            for toon, one in unnumbered.items():
                if seats.RACE_CODES.get(one.race[:4]) == race:
                    _describe(seat, toon, one, same_person=True)
    return seated


def _describe(seat: Seat, toon: str, one: Described, same_person: bool) -> None:
    if same_person:
        seat.name, seat.toon = seats.plain_name(_CLAN_TAG.sub("", one.nickname)), seats.toon(toon)
    seat.mmr, seat.picked_race = seats.rating(one.mmr), seats.PICKED_CODES.get(one.picked_race[:4])
    seat.race = seats.RACE_CODES.get(one.race[:4])
    seat.result, seat.apm = _RESULTS.get(one.result), one.apm or None


def _seats_by_selections(
    game_events: Sequence[model.GameEvent], tracked: Sequence[model.TrackerEvent]
) -> list[Seat]:
    """Each user who gives orders, as the player who owns most of what that user selects."""
    owners = {e.unit_tag: e.player_id for e in tracked if isinstance(e, model.UnitBorn | model.UnitStarted)}
    commanding = {event.user_id for event in game_events if type(event) is model.Command}
    selected: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for event in game_events:
        if type(event) is model.SelectionDelta and event.user_id in commanding:
            selected[event.user_id].update(owners[tag] for tag in event.unit_tags if owners.get(tag))
    return [Seat(counts.most_common(1)[0][0], user_id) for user_id, counts in selected.items() if counts]
