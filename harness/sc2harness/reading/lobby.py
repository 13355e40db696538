"""Who sat in a binary replay, from its lobby (`initData`), its details and its metadata."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Literal

import msgspec

from sc2harness import model
from sc2harness.reading.bitpacked import compile_reader
from sc2harness.reading.details import Details
from sc2harness.reading.schemas import Shape, StreamError
from sc2harness.reading.seats import PICKED_CODES, RACE_CODES, Seat, plain_name, rating, toon

_HUMAN, _COMPUTER = 2, 3
_RESULTS: dict[int, Literal["win", "loss", "tie"]] = {1: "win", 2: "loss", 3: "tie"}
_CHOSEN_RACES: dict[int | None, model.Race] = {0: "Terran", 1: "Zerg", 2: "Protoss"}
_SPELLINGS: dict[model.Race, str] = {
    "Terran": "Terran Terrano Терраны 테란 人类",
    "Protoss": "Protoss Протоссы 프로토스 星灵 神族",
    "Zerg": "Zerg Зерги 저그 异虫",
}
"""In the client's language. They matter only for a Random player with neither tracker events nor metadata."""
_SPELLED_RACES = {name: race for race, names in _SPELLINGS.items() for name in names.split()}

_ATTRIBUTES_START = 9
_ATTRIBUTE = struct.Struct("<IIB4s")
_CONTROL_OPTION, _RACE_OPTION, _ROLE_OPTION = 500, 3001, 3007

_SLOT_FIELDS = (
    "m_control m_userId m_observe m_racePref.m_race m_workingSetSlotId m_tandemLeaderId m_commander"
)
_SLOT_PATHS = (
    "m_syncLobbyState.m_userInitialData.m_scaledRating",
    *(f"m_syncLobbyState.m_lobbyState.m_slots.{field}" for field in _SLOT_FIELDS.split()),
)


@dataclass(slots=True)
class Slot:
    control: int
    user_id: int | None
    observing: int
    race: int | None
    working_id: int | None
    leader_id: int | None
    """In archon mode, the working id of the slot whose player this one shares."""
    commander: bytes | None
    rating: int | None = None


class _Stated(msgspec.Struct):
    player_id: int = msgspec.field(name="PlayerID")
    apm: float | None = msgspec.field(name="APM", default=None)
    race: str = msgspec.field(name="AssignedRace", default="")
    picked_race: str = msgspec.field(name="SelectedRace", default="")
    mmr: float | None = msgspec.field(name="MMR", default=None)


class _Metadata(msgspec.Struct):
    players: list[_Stated] = msgspec.field(name="Players", default_factory=list)


def _slots(loop: int, user_id: int, ratings: list[int | None], *columns: list[Any] | None) -> list[Slot]:
    slots = [Slot(*row) for row in zip_longest(*(column or () for column in columns))]
    for slot in slots:
        if slot.user_id is not None and slot.user_id < len(ratings):
            slot.rating = ratings[slot.user_id]
    return slots


def decode_slots(data: bytes, shape: Shape) -> list[Slot]:
    """The slots of those who play. Only a stream that ends cleanly is accepted."""
    found: list[list[Slot]] = []
    try:
        end = compile_reader(shape, 0, _slots, _SLOT_PATHS)(data, 0, 0, 0, found.append)
    except (IndexError, ValueError):
        end = -1
    if end != len(data):
        raise StreamError("the lobby does not end where the stream does", 0)
    return [slot for slot in found[0] if slot.control in (_HUMAN, _COMPUTER) and not slot.observing]


def lobby_seats(
    listed: Sequence[dict[str, Any]], slots: Sequence[Slot], tracker_events: Sequence[model.TrackerEvent]
) -> list[Seat]:
    """For a game whose tracker announces no players. Without a lobby their users are unknown.

    Players are numbered in the order of the details. A map may skip numbers, which the tracker then shows.
    """
    seats: list[Seat] = []
    player_ids: dict[int | None, int] = {}
    for number, entry in enumerate(listed):
        slot = _slot_of(entry, number, slots)
        following = max((seat.player_id for seat in seats), default=0) + 1
        player_id = player_ids.get(slot.leader_id, following) if slot else following
        if slot and slot.working_id is not None:
            player_ids[slot.working_id] = player_id
        control = slot.control if slot else entry.get("control")
        seats.append(Seat(player_id, slot.user_id if slot else None, is_computer=control == _COMPUTER))
    sampled = sorted({event.player_id for event in tracker_events if isinstance(event, model.PlayerStats)})
    if len(sampled) == len({seat.player_id for seat in seats}):
        for seat in seats:
            seat.player_id = sampled[seat.player_id - 1]
    return seats


def _slot_of(entry: dict[str, Any], number: int, slots: Sequence[Slot]) -> Slot | None:
    if (working_id := entry.get("workingSetSlotId")) is None:
        return slots[number] if number < len(slots) else None
    return next((slot for slot in slots if slot.working_id == working_id), None)


def described_seats(
    seats: list[Seat], details: Details, slots: Sequence[Slot], metadata: bytes
) -> list[Seat]:
    """The seats with all that is known of the people in them.

    Raises msgspec.DecodeError or UnicodeDecodeError where the metadata is not what the game writes.
    """
    stated = msgspec.json.decode(metadata, type=_Metadata).players if metadata else []
    by_player = {player.player_id: player for player in stated}
    # The details list the seats by player. Should the counts differ, no name beats a wrong one.
    seats = sorted(seats, key=lambda seat: seat.player_id)
    entries = details.listed if len(seats) == len(details.listed) else []
    for number, seat in enumerate(seats):
        slot = _slot_of(entries[number], number, slots) if entries else None
        if entries:
            _describe(seat, entries[number], slot, in_a_lobby=details.played_at is not None)
        player = by_player.get(seat.player_id)
        if player:
            seat.apm = player.apm
            seat.race = RACE_CODES.get(player.race, seat.race)
            seat.picked_race = PICKED_CODES.get(player.picked_race, seat.picked_race)
        # The lobby has the rating on this game's ladder. The metadata has that for 1v1, in any kind of game.
        on_ladder = slot.rating if slot else None
        seat.mmr = rating(player.mmr if player and on_ladder is None else on_ladder)
    return seats


def add_picked_races(seats: Sequence[Seat], attributes: bytes) -> None:
    """For a game with neither lobby nor metadata, from the options that the lobby showed for each slot."""
    options: dict[int, dict[int, str]] = {}
    records = attributes[_ATTRIBUTES_START:]
    for _, option, slot, value in _ATTRIBUTE.iter_unpack(
        records if len(records) % _ATTRIBUTE.size == 0 else b""
    ):
        options.setdefault(slot, {})[option] = value[::-1].decode(errors="replace")
    picked = [
        own.get(_RACE_OPTION, "")
        for _, own in sorted(options.items())
        if own.get(_CONTROL_OPTION) in ("Humn", "Comp") and own.get(_ROLE_OPTION) != "Watc"
    ]
    if len(picked) == len({seat.player_id for seat in seats}) == len(seats):
        for seat, code in zip(seats, picked, strict=True):
            seat.picked_race = seat.picked_race or PICKED_CODES.get(code.title())


def _describe(seat: Seat, entry: dict[str, Any], slot: Slot | None, in_a_lobby: bool) -> None:
    seat.name = plain_name(entry.get("name", b"").decode(errors="replace"))
    seat.result = _RESULTS.get(entry.get("result", 0))
    chosen = _CHOSEN_RACES.get(slot.race if slot else None)
    seat.race = _SPELLED_RACES.get(entry.get("race", b"").decode(errors="replace")) or chosen
    account = entry.get("toon", {})
    seat.toon = toon(f"{account.get('region')}-S2-{account.get('realm')}-{account.get('id')}")
    if in_a_lobby:
        seat.team = entry["teamId"] + 1 if "teamId" in entry else None
        seat.picked_race = (chosen or "Random") if slot else None
