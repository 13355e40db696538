"""Games as test parameters."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from sc2harness.dataset import require_games
from sc2harness.errors import ConfigError, UnreadableError
from sc2harness.model import Replay
from sc2harness.reading import Source
from sc2harness.reading.finding import matching
from sc2harness.reports.terminal import safe


def parameters(paths: list[Path], mark: pytest.MarkDecorator) -> Iterator[object]:
    """Each game, with an id that does not depend on where its folder lies or on the system."""
    if not paths:
        reason = "no games were given: pass --sc2-replays=PATH, or set sc2_replays in the configuration"
        yield pytest.param(None, id="no-games", marks=[mark, pytest.mark.skip(reason=reason)])
        return
    try:
        sources = require_games(paths)
    except ConfigError as error:
        raise pytest.UsageError(f"sc2harness: {error}") from None
    paths = [Path(name) for path in paths for name in matching(path)]
    # One folder needs no name. Several are told apart by theirs.
    roots = [path if len(paths) == 1 and path.is_dir() else path.parent for path in paths]
    given = zip(paths, roots, strict=True)
    path, root = next(given)
    for source in sources:
        name = Path(source.name)
        # The games come in the order of their paths.
        while not (name.is_relative_to(path) or source.name.startswith(f"{path}:")):
            path, root = next(given)
        yield pytest.param(source, id=name.relative_to(root).as_posix(), marks=mark)


def loaded(source: object) -> Replay:
    assert isinstance(source, Source)
    try:
        return source.load()
    except UnreadableError as error:
        raise pytest.fail.Exception(safe(f"unreadable: {error}"), pytrace=False) from None
