"""Scores saved from one run, so that a later one fails only where a game got worse."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Annotated, Literal, TypeAlias

import msgspec

from sc2harness.dataset import paired
from sc2harness.dataset.results import Row
from sc2harness.dataset.stored import read_stored, write_stored
from sc2harness.errors import ConfigError
from sc2harness.model import Race
from sc2harness.validation.config import MEASURES, format_until
from sc2harness.validation.results import PlayerResult, Status
from sc2harness.validation.tolerances import Measure, measured

_COUNTS = ("selection_violations", "failures")
_DECIMALS = 4
_FIRST_MEASURES = MEASURES[: MEASURES.index("gas_error") + 1]
_LATER_BREACH = re.compile(r"player \d+: (supply_|(minerals|gas)_given|(births|upgrades)_matched)")
"""A failure on a measure that the first scoring lacks, or computes in another way."""
_NEW_FAILURES = 0.02
"""The share of games, or else one game, that may cross a tolerance by chance."""
_RANKS: dict[Status, int] = {"passed": 0, "failed": 1, "skipped": 2, "unreadable": 3}

_Figures: TypeAlias = dict[
    Literal[Measure, "selection_violations", "failures"], Annotated[float, msgspec.Meta(ge=0, le=1e15)]
]


class _Game(msgspec.Struct, forbid_unknown_fields=True):
    file: str
    sha256: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]
    status: Status
    players: dict[str, _Figures]
    game: str | None = None
    """The game's fingerprint, which outlasts a change of line ends or of format."""


class Baseline(msgspec.Struct, forbid_unknown_fields=True):
    kind: Literal["baseline"]
    until: int | None
    games: list[_Game]
    players: list[Race] = []
    scoring: Literal[1, 2] = 1
    """1 has the measures up to `gas_error`, and its shares matched are those that are now called found."""
    without_tracker: bool = False


@dataclass(frozen=True, slots=True)
class Change:
    """`before` or `after` is None where there was nothing to measure; `player_id` is None for the status."""

    player_id: int | None
    measure: str
    before: float | str | None
    after: float | str | None
    worse: bool

    @property
    def beyond_chance(self) -> bool:
        """Whether no harmless change to an emulator could have caused this."""
        lost = self.after in (None, "skipped", "unreadable", "cut off")
        return self.worse and (lost or self.measure == "selection_violations")


@dataclass(frozen=True, slots=True)
class Comparison:
    """A game with any change for the worse is `worse`. One that the baseline lacks is `new`."""

    verdict: Literal["same", "better", "worse", "new"]
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True, slots=True)
class RunComparison:
    """`games` are those that both runs scored. `failures` has a sentence for each way of being worse."""

    games: int
    shifts: tuple[paired.Shift, ...]
    failures: tuple[str, ...]


def _figures(player: PlayerResult, scoring: int) -> _Figures:
    # A result that was stored under the first scoring has no shares found, and needs no change.
    if scoring == 1 and (player.births_found, player.upgrades_found) != (None, None):
        player = replace(player, births_matched=player.births_found, upgrades_matched=player.upgrades_found)
    figures: _Figures = {
        "selection_violations": player.selection.violations,
        "failures": len(player.failures),
    }
    for measure in _FIRST_MEASURES if scoring == 1 else MEASURES:
        if (value := measured(player, measure)) is not None:
            figures[measure] = round(value, _DECIMALS)
    return figures


def _entry(row: Row, scoring: int = 2) -> _Game:
    players = {str(player.player_id): _figures(player, scoring) for player in row.result.players}
    return _Game(row.result.file.replace("\\", "/"), row.sha256 or "", row.result.status, players, row.game)


def check_destination(path: Path) -> None:
    """Raises ConfigError, before a long run, if saving would fail or would destroy some other file."""
    if not path.parent.is_dir():
        raise ConfigError(f"{path} cannot be written: its folder does not exist")
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise ConfigError(f"{path} cannot be written: {error.strerror}") from None
    if path.exists() and not os.access(path, os.W_OK):
        raise ConfigError(f"{path} cannot be written: it is read-only")
    if path.exists() and not (path.is_file() and path.stat().st_size == 0):
        try:
            read_stored(path, Baseline, "a baseline")
        except ConfigError as error:
            raise ConfigError(f"{error}; it is left as it is, so remove it or choose another name") from None


def save_baseline(
    path: Path,
    rows: Iterable[Row],
    until: int | None,
    players: Iterable[Race] = (),
    without_tracker: bool = False,
) -> None:
    """Raises ConfigError, and writes nothing, if a game was cut off: it could never get worse."""
    games: dict[str, _Game] = {}
    for row in rows:
        if not row.finished:
            raise ConfigError(f"no baseline is saved, because {row.result.file} was not checked to its end")
        if row.sha256:
            games.setdefault(row.sha256, _entry(row))
    ordered = sorted(games.values(), key=lambda game: game.file)
    write_stored(
        path, Baseline("baseline", until, ordered, sorted(set(players)), 2, without_tracker), indent=1
    )


def check_slack(slack: float) -> None:
    """From 1 on, no share matched could ever be worse."""
    if not 0 <= slack < 1:
        raise ConfigError(f"{slack:g} is not a usable slack; write a share below 1, such as 0.05 for 5%")


def _stretch(until: int | None) -> str:
    return "whole games" if until is None else f"games up to {format_until(until)}"


class Comparer:
    """Compares rows with a saved baseline. Games are matched by content, so they may move or be renamed.

    An error may grow by the share `slack` of its old value, and a share matched may fall by as much.
    """

    def __init__(
        self,
        path: Path,
        until: int | None,
        slack: float = 0,
        players: Iterable[Race] = (),
        without_tracker: bool = False,
    ) -> None:
        baseline = read_stored(path, Baseline, "a baseline saved by --save-baseline")
        if baseline.until != until:
            raise ConfigError(
                f"{path} scores {_stretch(baseline.until)} and this run {_stretch(until)}; "
                "give both the same --until"
            )
        if set(baseline.players) != set(players):
            whom = " and ".join(baseline.players) or "all"
            raise ConfigError(f"{path} scores {whom} players; give both runs the same --players")
        if baseline.without_tracker != without_tracker:
            raise ConfigError(f"give --without-tracker to both {path}'s run and this one, or to neither")
        check_slack(slack)
        self._games = {game.sha256: game for game in baseline.games}
        if not self._games or len(self._games) < len(baseline.games):
            raise ConfigError(f"{path} lists {'a game twice' if self._games else 'no games'}")
        if not all(key.isdecimal() for game in baseline.games for key in game.players):
            raise ConfigError(f"{path} has a player whose id is not a number")
        self._by_fingerprint = {game.game: game for game in baseline.games if game.game}
        self._slack = slack
        self.scoring = baseline.scoring

    def _before(self, row: Row) -> _Game | None:
        return self._games.get(row.sha256 or "") or self._by_fingerprint.get(row.game or "")

    def _after(self, before: _Game, row: Row) -> _Game:
        """The row as the baseline would have it. A check that is newer than the baseline undoes no pass."""
        after = _entry(row, self.scoring)
        reasons = (row.result.reason or "").split("; ")
        if self.scoring == 1 and before.status == "passed" and all(map(_LATER_BREACH.match, reasons)):
            after.status = "passed"
        return after

    def compare(self, row: Row) -> Comparison:
        before = self._before(row)
        if before is None:
            return Comparison("new")
        changes = tuple(self._changes(before, self._after(before, row)))
        if not row.finished and not any(change.worse for change in changes):
            changes = (Change(None, "status", before.status, "cut off", True),)
        if any(change.worse for change in changes):
            return Comparison("worse", changes)
        return Comparison("better" if changes else "same", changes)

    def compare_run(self, rows: Iterable[Row]) -> RunComparison:
        figures: dict[Measure, list[tuple[float, float]]] = {measure: [] for measure in paired.NEGLIGIBLE}
        new_failures = 0
        for row in rows:
            if row.duplicate_of is None and (before := self._before(row)):
                after = self._after(before, row)
                new_failures += (after.status == "failed") - (before.status == "failed")
                players = [(old, after.players.get(key, {})) for key, old in before.players.items()]
                for name, of_games in figures.items():
                    both = [(old[name], new[name]) for old, new in players if name in old and name in new]
                    if both:
                        of_games.append((fmean(was for was, _ in both), fmean(now for _, now in both)))
        games = len(figures["unit_error"])
        shifts = tuple(paired.shift(name, pairs, self._slack) for name, pairs in figures.items() if pairs)
        failures = [
            f"{s.measure} {s.before:g} -> {s.after:g}: {s.games_worse} games worse, {s.games_better} better"
            for s in shifts
            if s.worse
        ]
        if new_failures > max(1, games * _NEW_FAILURES):
            failures.append(f"{new_failures} more games fail")
        return RunComparison(games, shifts, tuple(failures))

    def missing(self, rows: Iterable[Row]) -> list[str]:
        """The baseline's games that are not among the rows."""
        present = {before.sha256 for row in rows if (before := self._before(row))}
        return [game.file for sha256, game in self._games.items() if sha256 not in present]

    def _changes(self, before: _Game, after: _Game) -> Iterator[Change]:
        if before.status != after.status:
            # A game that begins to fail is never better, whatever kept it from being checked before.
            worse = after.status == "failed" or _RANKS[after.status] > _RANKS[before.status]
            yield Change(None, "status", before.status, after.status, worse)
        for player_id in sorted(before.players.keys() | after.players.keys(), key=int):
            old, new = before.players.get(player_id, {}), after.players.get(player_id, {})
            # The failures of the first scoring were counted under fewer tolerances.
            for measure in (*(_COUNTS[:1] if self.scoring == 1 else _COUNTS), *MEASURES):
                was, now = old.get(measure), new.get(measure)
                if (lost := self._got_worse(measure, was, now)) is not None:
                    yield Change(int(player_id), measure, was, now, lost)

    def _got_worse(self, measure: str, was: float | None, now: float | None) -> bool | None:
        """None for no change worth showing."""
        if was is None or now is None:
            # Whether these have anything to measure depends on what the emulator bought or invented.
            may_vanish = measure.endswith("_given") or (measure.endswith("_matched") and not (was or now))
            return None if was == now or may_vanish else now is None
        if abs(now - was) <= (0 if measure in _COUNTS else was * self._slack):
            return None
        return now < was if measure.endswith("_matched") else now > was
