"""Our own JSON files. Each has a format version, and is replaced whole or not at all."""

import json
from pathlib import Path
from typing import TypeVar

import msgspec

from sc2harness._system.files import write_whole
from sc2harness.errors import ConfigError

T = TypeVar("T")

FORMAT = 1


def write_stored(path: Path, value: object, indent: int | None = None) -> None:
    """`value` is a dataclass; its fields follow `format` in the file."""
    text = json.dumps({"format": FORMAT, **msgspec.to_builtins(value)}, indent=indent) + "\n"
    try:
        write_whole(path, text)
    except OSError as error:
        raise ConfigError(f"{path} cannot be written: {error.strerror}") from None


def read_stored(path: Path, kind: type[T], what: str) -> T:
    """Raises ConfigError, which says that the file is not `what`, and why."""
    try:
        document = json.loads(path.read_bytes())
        found = document.pop("format", None) if isinstance(document, dict) else None
        if type(found) is not int:
            raise ValueError("it has no format version, as a whole number under `format`")
        if found != FORMAT:
            raise ConfigError(f"{path} has format {found}, and this release reads format {FORMAT}")
        return msgspec.convert(document, kind)
    except OSError as error:
        raise ConfigError(f"{path} cannot be read: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise ConfigError(f"{path} is not valid JSON: {error}") from None
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise ConfigError(f"{path} is not {what}: {error}") from None
