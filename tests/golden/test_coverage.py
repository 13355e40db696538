"""The golden games reach as far as the manifest does."""

import pytest

from sc2harness.reading import schemas
from tests.support.golden import CHOICES, golden_games, manifest_rows, snapshot_path


@pytest.mark.parametrize(
    "stream", ["game_event_types", "tracker_event_types", "replay_initdata_typeid", "game_details_typeid"]
)
def test_every_schema_in_the_manifest_has_a_golden_game(stream):
    names = {game.name for game in golden_games()}
    rows = [row for row in manifest_rows() if row["file"] not in CHOICES["left_out"]]
    by_build = {
        row["base_build"]: next(schemas.candidates(int(row["base_build"]), stream))[1] for row in rows
    }
    covered = {by_build[row["base_build"]] for row in rows if row["file"] in names}
    assert [build for build, schema in by_build.items() if schema not in covered] == []


def test_the_public_snapshots_hold_every_race_mode_event_and_mask_kind():
    paths = [snapshot_path("selections", game.name) for game in golden_games() if not game.local_path]
    text = "".join(path.read_text(encoding="utf-8") for path in paths if path.exists())
    wanted = [
        "Terran",
        "Protoss",
        "Zerg",
        "melee",
        "archon",
        "coop",
        "arcade",
        " Mask",
        "OneIndices",
        "ZeroIndices",
    ]
    wanted += [f"\n{kind}:" for kind in ("delta", "delta to a group", "set", "append", "recall", "clear")]
    assert [word for word in [*wanted, "steal and set", "steal and append"] if word not in text] == []
