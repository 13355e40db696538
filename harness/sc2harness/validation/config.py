"""Tolerances in three layers: the defaults, a configuration file, and options."""

import difflib
import math
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, get_args

import msgspec

from sc2harness.clock import format_time, parse_time
from sc2harness.errors import ConfigError
from sc2harness.model import Race
from sc2harness.validation.tolerances import DEFAULT_TOLERANCES, Measure, Tolerance, is_share

MEASURES: tuple[Measure, ...] = get_args(Measure)
RACES: tuple[Race, ...] = get_args(Race)

_SECTION = "sc2harness"
_Error = Annotated[float, msgspec.Meta(ge=0)]
_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


def parse_race(text: str) -> Race:
    """A race by its name or first letter, in any case."""
    for race in RACES:
        if text.strip().lower() in (race.lower(), race[0].lower()):
            return race
    raise ConfigError(f"{text!r} is not a race; write Terran, Protoss or Zerg")


def _limit(measure: Measure, value: object) -> float:
    """Infinity stands for `off`."""
    if value == "off":
        return math.inf
    share = is_share(measure)
    try:
        limit: float = msgspec.convert(value, _Share if share else _Error)
    except msgspec.ValidationError:
        wanted = "a share from 0 to 1, such as 0.9" if share else "a number from 0 up, such as 2.5"
        raise ConfigError(f'{measure} is {value!r}; write {wanted} without quotes, or "off"') from None
    return limit


def _window(text: object) -> int:
    if not isinstance(text, str):
        raise ConfigError(f'until is {text}; write minutes and seconds in quotes, as in "5:00"')
    return parse_until(text)


def parse_until(text: str) -> int:
    """The end of a stretch of game to check."""
    if loop := parse_time(text):
        return loop
    raise ConfigError("there is nothing to check up to 0:00")


def format_until(loop: int) -> str:
    """The time that `parse_until` made this loop of. The loop itself can fall just short of it."""
    return format_time(loop + 1)


def describe(tolerance: Tolerance) -> str:
    sign = ">=" if tolerance.measure.endswith("_matched") else "<="
    window = "" if tolerance.until is None else f" to {format_until(tolerance.until)}"
    race = f" for {tolerance.race}" if tolerance.race else ""
    return f"{tolerance.measure} {sign} {tolerance.limit:g}{window}{race}"


def parse_limit(measure: Measure, text: str) -> Tolerance:
    """An option's value: `LIMIT`, then `@M:SS` for a window and `@RACE` for a race, both optional."""
    limit, *scopes = (part.strip() for part in text.split("@"))
    windows = [parse_until(scope) for scope in scopes if scope[:1].isdigit()]
    races = [parse_race(scope) for scope in scopes if not scope[:1].isdigit()]
    if len(windows) > 1 or len(races) > 1:
        raise ConfigError(f"{text!r} may name one time and one race; repeat the option for more")
    value: object
    try:
        value = float(limit)
    except ValueError:
        value = limit
    return Tolerance(measure, _limit(measure, value), next(iter(windows), None), next(iter(races), None))


def _known_keys(table: object, known: Sequence[str]) -> Mapping[str, Any]:
    if not isinstance(table, dict):
        raise ConfigError(f"expected a table with keys among {', '.join(known)}, and found {table!r}")
    for key in table:
        if key not in known:
            close = difflib.get_close_matches(key.lower(), known, 1)
            hint = f"did you mean {close[0]!r}?" if close else f"the keys here are {', '.join(known)}"
            raise ConfigError(f"unknown key {key!r}; {hint}")
    return table


def _entry(table: object) -> list[Tolerance]:
    entry = _known_keys(table, (*MEASURES, "until", "race"))
    until = _window(entry["until"]) if "until" in entry else None
    race = parse_race(str(entry["race"])) if "race" in entry else None
    if not (measures := [measure for measure in MEASURES if measure in entry]):
        raise ConfigError(f"an entry of tolerances sets no measure; the measures are {', '.join(MEASURES)}")
    return [Tolerance(measure, _limit(measure, entry[measure]), until, race) for measure in measures]


def _our_section(document: dict[str, Any]) -> object:
    tools = document.get("tool")
    if not isinstance(tools, dict):
        return None
    for name in tools:
        if name != _SECTION and difflib.get_close_matches(name.lower(), [_SECTION], cutoff=0.85):
            raise ConfigError(f"unknown section [tool.{name}]; did you mean [tool.{_SECTION}]?")
    return tools.get(_SECTION)


def _read(path: Path, named: bool) -> list[Tolerance] | None:
    """None for a `pyproject.toml` that we came across, and that says nothing to us."""
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        section = _our_section(document)
        if section is None:
            if not named:
                return None
            if not document or document.keys() & {"tool", "project", "build-system"}:
                raise ConfigError(f"it has neither [tool.{_SECTION}] nor [[tolerances]]")
            section = document
        elif "tolerances" in document:
            raise ConfigError(f"[[tolerances]] is outside the section; write [[tool.{_SECTION}.tolerances]]")
        entries = _known_keys(section, ["tolerances"]).get("tolerances", [])
        entries = entries if isinstance(entries, list) else [entries]
        return _once_each([tolerance for entry in entries for tolerance in _entry(entry)])
    except UnicodeDecodeError:
        raise ConfigError(f"{path}: it is not UTF-8 text; save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ConfigError(f"{path}: it is not valid TOML: {error}") from None
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from None


def _once_each(layer: list[Tolerance]) -> list[Tolerance]:
    seen: dict[object, Tolerance] = {}
    for tolerance in layer:
        if seen.setdefault((tolerance.measure, tolerance.until, tolerance.race), tolerance) != tolerance:
            raise ConfigError(f"{tolerance.measure} has two limits for the same time and race")
    return layer


def configured(config: Path | None = None, start: Path | None = None) -> list[Tolerance]:
    """What `config` sets, or else the nearest `pyproject.toml` with our section, from `start` upwards."""
    if config is not None:
        return _read(config, named=True) or []
    start = (start or Path()).resolve()
    for folder in (start, *start.parents):
        path = folder / "pyproject.toml"
        if path.is_file() and (found := _read(path, named=False)) is not None:
            return found
        if (folder / ".git").exists():
            break
    return []


def layered(*layers: Iterable[Tolerance]) -> tuple[Tolerance, ...]:
    """The defaults, overridden by each layer in turn.

    Within a layer, a limit for one race beats one for all. A limit without a time replaces all the lower
    layers' limits on its measure, so that none is left to fail a game that the user meant to allow.
    """
    limits: dict[Race, dict[tuple[Measure, int | None], float]] = {race: {} for race in RACES}
    for given in (DEFAULT_TOLERANCES, *layers):
        layer = sorted(given, key=lambda tolerance: tolerance.race is not None)
        for race in RACES:
            new = {(t.measure, t.until): t.limit for t in layer if t.race in (None, race)}
            limits[race] = {key: old for key, old in limits[race].items() if (key[0], None) not in new} | new

    tolerances = []
    keys = {key for of_race in limits.values() for key in of_race}
    for measure, until in sorted(keys, key=lambda key: (MEASURES.index(key[0]), key[1] or math.inf)):
        by_race = {race: float(limits[race].get((measure, until), math.inf)) for race in RACES}
        if len(set(by_race.values())) == 1:
            tolerances.append(Tolerance(measure, by_race[RACES[0]], until))
        else:
            tolerances += [Tolerance(measure, limit, until, race) for race, limit in by_race.items()]
    return tuple(tolerance for tolerance in tolerances if tolerance.limit != math.inf)
