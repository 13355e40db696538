"""Brings the public replays of the manifest into a folder. Nothing else in the package downloads."""

import csv
import logging
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from importlib.resources import files
from pathlib import Path
from typing import Literal
from urllib.parse import quote

import pooch
import requests

from sc2harness.errors import ConfigError, FetchError

GITHUB = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 30


@dataclass(frozen=True, slots=True)
class PublicReplay:
    file: str
    sha256: str
    address: str
    """Below the host: the repository, a commit and the path."""


def manifest(patterns: Sequence[str] = ()) -> list[PublicReplay]:
    """The replays whose name or folder matches one of the patterns; all of them without patterns."""
    text = files("sc2harness").joinpath("public_replays.csv").read_text(encoding="utf-8")
    listed = [
        PublicReplay(row["file"], row["sha256"], quote(f"{row['repository']}/{row['commit']}/{row['path']}"))
        for row in csv.DictReader(text.splitlines())
    ]

    def matches(replay: PublicReplay, pattern: str) -> bool:
        return fnmatchcase(replay.file, pattern) or replay.file.startswith(f"{pattern.rstrip('/')}/")

    for pattern in patterns:
        if not any(matches(replay, pattern) for replay in listed):
            raise ConfigError(f"no replay in the manifest matches {pattern!r}; try aiarena or 'pro/76052-*'")
    return [replay for replay in listed if not patterns or any(matches(replay, p) for p in patterns)]


def fetch(replay: PublicReplay, folder: Path, origin: Path | str = GITHUB) -> Literal["present", "fetched"]:
    """Puts one replay under `folder`, from another folder or from the host at an address.

    Only a file with the right hash ever gets the replay's name. Raises FetchError where this one replay
    cannot be had, and ConfigError where the host does not answer at all.
    """
    target = folder / replay.file
    if target.is_file() and pooch.file_hash(str(target)) == replay.sha256:
        return "present"
    download: Callable[[str, str, object], object]
    if isinstance(origin, Path):
        address, download = str(origin / replay.file), lambda found, copy, _: shutil.copyfile(found, copy)
        if not Path(address).is_file():
            raise FetchError(f"{replay.file}: not in {origin}")
    else:
        address, download = (
            f"{origin.rstrip('/')}/{replay.address}",
            pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS),
        )
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        pooch.retrieve(address, f"sha256:{replay.sha256}", target.name, target.parent, downloader=download)
    except (requests.HTTPError, requests.exceptions.ChunkedEncodingError) as error:
        raise FetchError(f"{replay.file}: {error}") from None
    except requests.RequestException as error:
        raise ConfigError(f"cannot download from {origin}: {error}") from None
    except ValueError:
        raise FetchError(f"{replay.file}: the SHA-256 of {address} is not the manifest's") from None
    return "fetched"
