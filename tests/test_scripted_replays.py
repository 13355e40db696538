"""The games in replays/scripted/ are what the script writes, and are games that could have been played."""

import io

import mpyq
import pytest

from sc2harness import load, model
from sc2harness.reading import schemas
from sc2harness.validation import validate
from tests.support import oracle
from tests.support.corpus import SCRIPTED
from tests.support.samples import SAMPLES, sample
from tests.support.writers import replay_bytes, write


def test_the_folder_holds_the_samples_only():
    assert sorted(path.name for path in SCRIPTED.iterdir()) == sorted(SAMPLES)


@pytest.mark.parametrize("name", SAMPLES)
def test_the_file_is_what_the_script_writes(name, tmp_path):
    written = write(sample(*SAMPLES[name]), tmp_path / name)
    assert written.read_bytes() == (SCRIPTED / name).read_bytes(), "run python -m tests.support.samples"


@pytest.mark.parametrize("name", SAMPLES)
def test_nobody_overspends(name):
    samples = [
        event for event in sample(*SAMPLES[name]).tracker_events if isinstance(event, model.PlayerStats)
    ]
    assert len(samples) > 40
    assert all(stats.minerals >= 0 and stats.supply_used <= stats.supply_made for stats in samples)


@pytest.mark.parametrize("name", SAMPLES)
def test_both_formats_pass_with_equal_scores(name, tmp_path):
    game = sample(*SAMPLES[name])
    binary, extracted = (validate(load(write(game, tmp_path / file))) for file in ("a.SC2Replay", "a.json"))
    assert binary.status == "passed"
    assert binary.players == extracted.players


def test_mpyq_and_s2protocol_read_what_the_scripter_writes():
    game = sample("Terran", "Zerg")
    archive, protocol = mpyq.MPQArchive(io.BytesIO(replay_bytes(game))), schemas.protocol(game.base_build)
    header = protocol.decode_replay_header(archive.header["user_data_header"]["content"])
    assert (header["m_version"]["m_baseBuild"], header["m_elapsedGameLoops"]) == (75689, game.loops)
    assert protocol.decode_replay_details(archive.read_file("replay.details"))["m_title"] == b"Scripted"
    lobby = protocol.decode_replay_initdata(archive.read_file("replay.initData"))["m_syncLobbyState"]
    assert [slot["m_userId"] for slot in lobby["m_lobbyState"]["m_slots"]] == [0, 1]
    assert oracle.game_events(archive.read_file("replay.game.events"), 75689) == game.game_events
    assert oracle.tracker_events(archive.read_file("replay.tracker.events"), 75689) == game.tracker_events
