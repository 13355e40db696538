"""Which games have golden snapshots, and where those are kept. docs/goldens.md describes the routine."""

import csv
import tomllib
from dataclasses import dataclass
from pathlib import Path

import pytest
from syrupy.data import SnapshotCollections

from sc2harness.pytest_plugin.snapshots import TextSnapshotExtension
from sc2harness.reading import find_games
from tests.support.corpus import BLIND, REPLAYS, SCRIPTED, public

GOLDEN = REPLAYS.parent / "golden"
_FOLDERS = {"scripted": SCRIPTED, "own": GOLDEN / "replays"}
_ENDINGS = (".sc2replay", ".json", ".zip")

CHOICES = tomllib.loads((GOLDEN / "games.toml").read_text(encoding="utf-8"))
assert CHOICES["format"] == 1, "golden/games.toml has a format that these tests do not know"


@dataclass(frozen=True)
class GoldenGame:
    """`name` is as in the manifest, or `scripted/FILE` or `own/FILE`. A public game has no `local_path`."""

    name: str
    local_path: Path | None = None

    def replays(self):
        """One game, unless the file is a pack. Skips the test if a public file is absent."""
        sources = find_games([self.local_path or public(self.name)])
        assert sources, f"{self.name} holds no game"
        return [source.load() for source in sources]


def manifest_rows():
    with (REPLAYS / "MANIFEST.csv").open(encoding="utf-8", newline="") as file:
        return [row for row in csv.DictReader(file) if not row["file"].startswith(BLIND)]


def _is_golden(row):
    name, sampled = row["file"], CHOICES["sampled"]
    in_sampled_set = (
        name.partition("/")[0] in sampled["sets"] and int(row["base_build"]) <= sampled["up_to_build"]
    )
    return name not in CHOICES["left_out"] and (name in sampled["games"] or not in_sampled_set)


def golden_games():
    """The same list with or without the public replays."""
    local = [
        GoldenGame(f"{prefix}/{path.relative_to(folder).as_posix()}", path)
        for prefix, folder in _FOLDERS.items()
        for path in folder.rglob("*")
        if path.suffix.lower() in _ENDINGS
    ]
    listed = [GoldenGame(row["file"]) for row in manifest_rows() if _is_golden(row)]
    return sorted(local + listed, key=lambda game: game.name)


def golden_params():
    """For `pytest.mark.parametrize("game", golden_params())`."""
    return [
        pytest.param(game, id=game.name, marks=() if game.local_path else pytest.mark.corpus)
        for game in golden_games()
    ]


def snapshot_path(folder, name):
    return GOLDEN / folder / f"{name}.txt"


def assert_no_orphans(folder, names):
    """Fails if `golden/<folder>/` holds a file that is not the snapshot of one of `names`."""
    expected = {snapshot_path(folder, name) for name in names}
    stored = set((GOLDEN / folder).rglob("*.txt"))
    orphans = sorted(path.relative_to(GOLDEN.parent).as_posix() for path in stored - expected)
    assert not orphans, f"snapshots without a game; delete them, or bring the game back: {orphans}"


def extension_for(path):
    class GoldenExtension(TextSnapshotExtension):
        @classmethod
        def get_location(cls, **_):
            return str(path)

        @classmethod
        def matches_test_location(cls, **_):
            return True

        def discover_snapshots(self, **_):
            # syrupy deletes what it discovers and no test compared, as with a game absent or refused.
            return SnapshotCollections()

    return GoldenExtension
