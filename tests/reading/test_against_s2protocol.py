"""Our decoder beside s2protocol's, on every distinct schema: generated events, then real games."""

import io
from random import Random

import mpyq
import pytest

from sc2harness import load
from sc2harness.reading import lobby, schemas
from sc2harness.reading.archive import Archive
from sc2harness.reading.game_events import decode_game_events
from sc2harness.reading.tracker_events import decode_tracker_events, scale_to_cells
from tests.support import oracle
from tests.support.corpus import manifest_names, public
from tests.support.wire import Bits
from tests.support.writers import game_stream, tracker_stream


def distinct(name):
    return [build for build, _ in schemas.candidates(0, name)]


def anything(shape, random):
    """A value of the shape. Hypothesis would be far slower, drawing each of a thousand fields."""
    match shape:
        case ("int", low, bits):
            return low + random.getrandbits(random.choice([bits, random.randint(0, bits)]))
        case ("blob", (_, least, bits)):
            return random.randbytes(least + random.randrange(min(1 << bits, 80)))
        case ("bitarray", (_, _, bits)):
            length = random.choice(
                [0, (1 << bits) - 1, random.getrandbits(bits), random.getrandbits(bits) % 70]
            )
            return length, {position for position in range(length) if random.random() < 0.5}
        case ("optional", part):
            return anything(part, random) if random.random() < 0.6 else None
        case ("array", (_, least, bits), part):
            return [anything(part, random) for _ in range(least + random.randrange(min(1 << bits, 4)))]
        case ("choice", _, parts):
            name, _, part = random.choice(parts)
            return {name.removeprefix("m_"): anything(part, random)}
        case ("struct", parts):
            fields = {name.removeprefix("m_"): anything(part, random) for name, _, part in parts}
            return fields.pop("__parent", {}) | fields
    return {"bool": random.random() < 0.5, "fourcc": random.randbytes(4), "null": None}[shape[0]]


def one_of_each(build, name, random):
    loop = 0
    for _, event, shape in random.sample(schemas.schema(build, name), len(schemas.schema(build, name))):
        fields = anything(shape, random)
        if event == "SSelectionDeltaEvent":
            fields["controlGroupId"] %= 11
            for run in fields["delta"]["addSubgroups"]:
                run["count"] %= 5
            count = sum(run["count"] for run in fields["delta"]["addSubgroups"])
            fields["delta"]["addUnitTags"] = [random.getrandbits(32) for _ in range(count)]
        elif event == "SControlGroupUpdateEvent":
            fields["controlGroupIndex"] %= 10
            fields["controlGroupUpdate"] %= 6
        elif event == "SUnitPositionsEvent":
            fields["items"] = [random.randrange(256) for _ in range(3 * random.choice([0, 1, 40, 400]))]
        loop += random.choice([0, 1, 63, 64, 16383, 16384])
        yield loop, random.randrange(17), event[1:-5], fields


@pytest.mark.parametrize("build", distinct("game_event_types"))
def test_generated_game_events(build):
    for random in map(Random, range(20)):
        data = game_stream(one_of_each(build, "game_event_types", random), build)
        events, trades, _ = decode_game_events(data, schemas.schema(build, "game_event_types"))
        assert len(events) >= 5
        assert events + trades == oracle.game_events(data, build)


@pytest.mark.parametrize("build", distinct("tracker_event_types"))
def test_generated_tracker_events(build):
    for random in map(Random, range(50)):
        data = tracker_stream(one_of_each(build, "tracker_event_types", random), build)
        events, positions, _ = decode_tracker_events(data, schemas.schema(build, "tracker_event_types"))
        assert len(events) == 8
        assert events == oracle.tracker_events(data, build)
        assert len(positions) == 1
        assert positions == oracle.unit_positions(data, build)


@pytest.mark.parametrize(("written", "read"), [(26490, 75689), (75689, 26490)])
def test_tracker_events_with_more_or_fewer_fields_than_the_schema(written, read):
    for random in map(Random, range(10)):
        events = [
            event for event in one_of_each(written, "tracker_event_types", random) if "Setup" not in event[2]
        ]
        data = tracker_stream(events, written)
        decoded, _, _ = decode_tracker_events(data, schemas.schema(read, "tracker_event_types"))
        assert decoded == oracle.tracker_events(data, read)


@pytest.mark.parametrize("build", distinct("replay_initdata_typeid"))
def test_generated_lobbies(build):
    for random in map(Random, range(5)):
        shape, bits = schemas.schema(build, "replay_initdata_typeid"), Bits()
        value = anything(shape, random)
        for slot in value["syncLobbyState"]["lobbyState"]["slots"]:
            slot |= {"control": 2, "observe": 0}
        bits.value(shape, value)
        theirs = schemas.protocol(build).decode_replay_initdata(bytes(bits.data))
        users = theirs["m_syncLobbyState"]["m_userInitialData"]
        ratings = {user_id: user.get("m_scaledRating") for user_id, user in enumerate(users)}
        assert lobby.decode_slots(bytes(bits.data), shape) == [
            lobby.Slot(
                *(2, slot["m_userId"], 0, slot["m_racePref"]["m_race"], slot["m_workingSetSlotId"]),
                *(slot.get("m_tandemLeaderId"), slot.get("m_commander"), ratings.get(slot["m_userId"])),
            )
            for slot in theirs["m_syncLobbyState"]["m_lobbyState"]["m_slots"]
        ]


# One game for each distinct schema of game events, which between them have every tracker schema.
REAL = [
    "odd/no-player-setup-2013.SC2Replay",
    "aiarena/Nothing_4720937.SC2Replay",
    "ladder/26490-92a715ae.SC2Replay",
    *(manifest_names(f"patches/{build}-*")[0] for build in (26490, 28667, 38215, 51702, 64469, 65895, 95299)),
]


@pytest.mark.corpus
@pytest.mark.parametrize("name", REAL)
def test_real_games(name):
    data = public(name).read_bytes()
    replay, archive = load(public(name)), mpyq.MPQArchive(io.BytesIO(data))
    for stream, ours, decode in (
        ("replay.game.events", replay.game_events + replay.trades, oracle.game_events),
        ("replay.tracker.events", replay.tracker_events, oracle.tracker_events),
    ):
        theirs = decode(archive.read_file(stream), replay.schemas[stream])
        scale_to_cells(theirs, replay.base_build)
        assert ours
        assert ours == theirs
    tracker = "replay.tracker.events"
    positions = oracle.unit_positions(archive.read_file(tracker), replay.schemas[tracker])
    scale_to_cells(positions, replay.base_build)
    assert replay.unit_positions == positions
    for member in map(bytes.decode, archive.files):
        assert Archive(data, name).read(member) == (archive.read_file(member) or b"")


@pytest.mark.corpus
def test_the_real_games_cover_every_schema():
    used = [load(public(name)).schemas for name in REAL]
    for stream, name in (("game", "game_event_types"), ("tracker", "tracker_event_types")):
        covered = {schemas.schema(builds[f"replay.{stream}.events"], name) for builds in used}
        assert covered == {schemas.schema(build, name) for build in distinct(name)}
