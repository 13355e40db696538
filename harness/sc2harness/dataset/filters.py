"""Which games of a run are wanted, told without their events wherever that is possible."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Generic, TypeVar

from sc2harness.errors import ConfigError
from sc2harness.model import Race, Replay
from sc2harness.reading import Source

T = TypeVar("T")

_NO_LIMIT = 10**9


@dataclass(frozen=True, slots=True)
class Filters:
    """A game is wanted if it meets one value of each field that has any. What it lacks meets nothing."""

    races: tuple[Race, ...] = ()
    matchups: tuple[str, ...] = ()
    builds: tuple[range, ...] = ()
    names: tuple[str, ...] = ()
    """Names or toons."""
    maps: tuple[str, ...] = ()
    """Parts of a name, or whole hashes."""
    dates: tuple[tuple[str, str], ...] = ()
    """The first and the last year, month or day, as ISO 8601 writes them."""
    ratings: tuple[range, ...] = ()

    def admit(self, source: Source, quick: bool = False) -> bool:
        """Events are read only where the races are in doubt, and never if `quick`. Raises UnreadableError."""
        if self == Filters():
            return True
        outline = source.outline()
        if not self._admit_facts(outline):
            return False
        # Some maps seat their observers as players, and only the tracker tells them apart.
        in_doubt = len(outline.players) != 2 or not all(player.race for player in outline.players)
        needs_events = in_doubt and (self.races or self.matchups) and not quick
        return self._admit_races(source.load() if needs_events else outline)

    def _admit_races(self, replay: Replay) -> bool:
        races = [player.race for player in replay.players]
        met = "v".join(sorted((race or "?")[0] for race in races))
        return (not self.races or any(race in self.races for race in races)) and (
            not self.matchups or met in self.matchups
        )

    def _admit_facts(self, replay: Replay) -> bool:
        day = replay.played_at.date().isoformat() if replay.played_at else None
        people = {
            label.casefold()
            for player in replay.players
            for label in (*player.name.split(" & "), player.toon)
            if label
        }
        title = replay.map_name.casefold()
        outcomes = (
            [replay.base_build in builds for builds in self.builds],
            [name.casefold() in people for name in self.names],
            [part.casefold() in title or part.lower() == replay.map_hash for part in self.maps],
            [day is not None and first <= day and day[: len(last)] <= last for first, last in self.dates],
            [any(p.mmr in ratings for p in replay.players if p.mmr) for ratings in self.ratings],
        )
        return all(any(values) for values in outcomes if values)


@dataclass(frozen=True, slots=True)
class Filtered(Generic[T]):
    """A job that gives None for the games that are left out."""

    job: Callable[[Source], T]
    filters: Filters
    quick: bool = False

    def __call__(self, source: Source) -> T | None:
        return self.job(source) if self.filters.admit(source, self.quick) else None


def parse_matchup(text: str) -> str:
    """`ZvP`, in any case and either order, as `matchup` spells it."""
    if not (match := re.fullmatch(r"([PTZ])V([PTZ])", text.strip().upper())):
        raise ConfigError(f"{text!r} is not a matchup; write two races' letters, as in PvZ")
    return "v".join(sorted(match.groups()))


def parse_builds(text: str) -> range:
    """One base build, or `FIRST-LAST`."""
    match = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", text.strip(), re.ASCII)
    if not match or not (builds := range(int(match[1]), int(match[2] or match[1]) + 1)):
        raise ConfigError(f"{text!r} is not a base build; write 75689, or a range such as 75689-76052")
    return builds


def parse_ratings(text: str) -> range:
    """`LOWEST-HIGHEST`, of which one may be left out."""
    match = re.fullmatch(r"(\d{1,5})?-(\d{1,5})?", text.strip(), re.ASCII)
    ratings = range(int(match[1] or 0), int(match[2] or _NO_LIMIT) + 1) if match else None
    if not ratings or text.strip() == "-":
        raise ConfigError(f"{text!r} is not a range of ratings; write 4000-5000, or 4000- for 4000 and up")
    return ratings


def parse_dates(text: str) -> tuple[str, str]:
    """A year, a month or a day, or `FIRST..LAST`, of which one may be left out."""
    first, dots, last = text.strip().partition("..")
    last = last if dots else first
    given = [period for period in (first, last) if period]
    if not given or not all(map(_is_period, given)) or first[: len(last)] > last:
        raise ConfigError(f"{text!r} is not a date; write 2019, 2019-08, 2019-08-03 or 2019-08..2020")
    return first, last


def _is_period(text: str) -> bool:
    try:
        date.fromisoformat(f"{text}-01-01"[:10])
    except ValueError:
        return False
    return bool(re.fullmatch(r"\d{4}(-\d\d){0,2}", text, re.ASCII))


def parse_words(text: str) -> str:
    """An empty name would be part of every map's."""
    if not text.strip():
        raise ConfigError("a name or a map to filter by cannot be empty")
    return text.strip()
