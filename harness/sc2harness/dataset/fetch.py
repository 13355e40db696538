"""Brings the public replays of the manifest into a folder. Nothing else in the package downloads."""

import csv
import time
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal
from urllib.parse import quote

import requests
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from sc2harness._system.files import drafted
from sc2harness.dataset import fingerprints
from sc2harness.errors import ConfigError, FetchError
from sc2harness.reading.limits import MAX_GAME_BYTES, MEGABYTE

GITHUB = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 30
_WAITS = (0.5, 1, 2)
_LONGEST_WAIT_SECONDS = 120
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
_PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True, slots=True)
class PublicReplay:
    file: str
    sha256: str
    address: str
    """Below the host: the repository, a commit and the path."""


def manifest(patterns: Sequence[str] = ()) -> list[PublicReplay]:
    """The replays whose name or folder matches one of the patterns; all of them without patterns."""
    # Building the package copies the list into it. A checkout has it beside the replays.
    path = _PACKAGE / "MANIFEST.csv"
    text = (path if path.exists() else _PACKAGE.parents[1] / "replays" / path.name).read_text(
        encoding="utf-8"
    )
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
    if target.is_file() and fingerprints.of_bytes(target.read_bytes()) == replay.sha256:
        return "present"
    if isinstance(origin, Path):
        address = str(origin / replay.file)
        if not Path(address).is_file():
            raise FetchError(f"{replay.file}: not in {origin}")
        content = Path(address).read_bytes()
    else:
        address = f"{origin.rstrip('/')}/{replay.address}"
        try:
            content = _download(address)
        except (requests.HTTPError, requests.exceptions.ChunkedEncodingError) as error:
            raise FetchError(f"{replay.file}: {error}") from None
        except requests.RequestException as error:
            raise ConfigError(f"cannot download from {origin}: {error}") from None
    if fingerprints.of_bytes(content) != replay.sha256:
        raise FetchError(f"{replay.file}: the SHA-256 of {address} is not the manifest's")
    target.parent.mkdir(parents=True, exist_ok=True)
    with drafted(target) as draft:
        draft.write_bytes(content)
    return "fetched"


def _download(address: str) -> bytes:
    """Tries again after a passing fault. The adapter's own retries would not cover a body that breaks off."""
    for seconds in _WAITS:
        try:
            return _get(address)
        except requests.HTTPError as error:
            assert error.response is not None
            asked = _wait_asked(error.response)
            if asked is None and error.response.status_code not in _PASSING_STATUSES:
                raise
            if asked and asked > _LONGEST_WAIT_SECONDS:
                raise ConfigError(
                    f"the host asks to wait {asked:.0f} s; run the command again then"
                ) from None
            time.sleep(seconds if asked is None else asked)
        except (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError):
            time.sleep(seconds)
    return _get(address)


def _get(address: str) -> bytes:
    with requests.get(address, timeout=_TIMEOUT_SECONDS, stream=True) as response:
        response.raise_for_status()
        content = bytearray()
        for piece in response.iter_content(MEGABYTE):
            content += piece
            if len(content) > MAX_GAME_BYTES:
                break
        return bytes(content)


def _wait_asked(response: requests.Response) -> float | None:
    try:
        return Retry().parse_retry_after(response.headers["Retry-After"])
    except (KeyError, InvalidHeader):
        return None
