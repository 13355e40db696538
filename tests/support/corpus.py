"""Finds the public replays, which are listed in the repository but not stored in it."""

import csv
import os
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import pytest

REPLAYS = Path(__file__).parents[2] / "replays"
SCRIPTED = REPLAYS / "scripted"
BLIND = "recent/"
"""Nothing may be tuned on these games or derived from them, so only a glob that names the set gives them."""
MISSING = "needs the public replays"
ADVICE = "Run `sc2harness fetch`, or set SC2HARNESS_CORPUS to a folder that holds them."

# Resolved once, because tests change the working directory.
_FOLDERS = [Path(folder).resolve() for folder in (os.environ.get("SC2HARNESS_CORPUS"), REPLAYS) if folder]


@cache
def _names():
    with (REPLAYS / "MANIFEST.csv").open(encoding="utf-8", newline="") as file:
        return sorted(row["file"] for row in csv.DictReader(file))


def manifest_names(glob="*"):
    """Names for parametrising. They are the same with or without the files."""
    names = [name for name in _names() if fnmatchcase(name, glob)]
    names = [name for name in names if name.startswith(BLIND) == glob.startswith(BLIND)]
    if not names:
        raise LookupError(f"nothing in the manifest matches {glob!r}")
    return names


def public(name):
    """One public replay. Without it the test is skipped, or fails where the corpus is required."""
    if name not in _names():
        raise LookupError(f"{name!r} is not in the manifest")
    for folder in _FOLDERS:
        if (folder / name).is_file():
            return folder / name
    if os.environ.get("SC2HARNESS_REQUIRE_CORPUS", "0") not in ("", "0"):
        pytest.fail(f"{name} is missing, and SC2HARNESS_REQUIRE_CORPUS is set. {ADVICE}", pytrace=False)
    pytest.skip(MISSING)


def public_files(glob):
    """The paths of all the public replays that match; never only some of them."""
    return [public(name) for name in manifest_names(glob)]
