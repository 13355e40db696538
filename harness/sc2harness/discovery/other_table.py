"""Judges another project's ability table by what the games show of each link and index."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from sc2harness.discovery.derive import derive
from sc2harness.discovery.evidence import Evidence, gather
from sc2harness.discovery.spellings import Vocabulary, plain
from sc2harness.errors import ConfigError
from sc2harness.fit.usage import Usage
from sc2harness.model import STANDARD_MODES, Replay
from sc2harness.reading.rows import bad_value, read_rows, whole
from sc2harness.tables import load_tables
from sc2harness.tables.history import by_hand
from sc2harness.tables.model import Ability, Pair, Table

Status: TypeAlias = Literal["agrees", "conflict", "unjudged", "missing"]

_MANY_COMMANDS = 20
"""With fewer, a caster and target alone can mislead: a Command Center both lands and scans at a point."""


@dataclass(frozen=True, slots=True)
class Entry:
    """One pair of their table, or one that it lacks. `file` and `loop` show a command that used it."""

    link: int
    index: int
    theirs: str | None
    ours: str | None
    status: Status
    reason: str | None
    table: str
    commands: int
    file: str | None
    loop: int | None


def read_names(path: Path) -> dict[Pair, str]:
    """Their name for each pair; it is empty where they have none."""
    names: dict[Pair, str] = {}
    for row, values in read_rows(path, {"link": whole, "index": whole, "name": str}):
        link, index, name = values.values()
        if names.setdefault((link, index), name) != name:
            raise bad_value(path, row, "name", f"an earlier row calls {link}/{index} {names[link, index]!r}")
    return names


class _Judge:
    def __init__(self, names: dict[Pair, str], known: Iterable[Table]) -> None:
        self.abilities = abilities = [ability for table in known for ability in table.abilities.values()]
        self.vocabulary = Vocabulary(abilities)
        # A prefix that the whole table shares, such as `SC2_`, is no part of any name.
        distinct = set(names.values()) - {""}
        heads = {re.sub(r"(?<=[\W_]).*", "", name) for name in distinct}
        self.prefix = heads.pop() if len(heads) == 1 < len(distinct) else ""
        self.in_our_words = {plain(name.removeprefix(self.prefix)) for name in names.values()} & {
            plain(name) for name in {ability.name for ability in abilities} if name
        }

    def verdict(self, theirs: str, ours: Ability, usage: Usage) -> tuple[Status, str | None]:
        name, short = ours.name or "", theirs.removeprefix(self.prefix)
        meanings = self.vocabulary.meanings(theirs) or self.vocabulary.meanings(short)
        casters = [caster for meant, caster in meanings if meant == name]
        # `TrainZealot` may mean the warp-in, but not in a table that also has `WarpInZealot`.
        told_apart = plain(short) != plain(name) and {plain(short), plain(name)} <= self.in_our_words
        if not meanings:
            return "unjudged", "the name cannot be matched"
        if not told_apart:
            if any(caster is None or usage.caster_share(caster) >= 0.5 for caster in casters):
                return "agrees", None
            if casters and (name in by_hand("signatures")["shared"] or not usage.sampled):
                return "unjudged", "the games do not show whose ability it is"
            if not casters and any(_is_part(meant, name) for meant, _ in meanings):
                return "unjudged", "the name is too vague"
        if ours.known_by == "caster and target" and usage.sampled < _MANY_COMMANDS:
            meant = {meant for meant, _ in meanings}
            if any(known.name in meant and not usage.contradicts(known) for known in self.abilities):
                return "unjudged", "its few commands fit either name"
        return "conflict", _evidence(ours, usage)


def _is_part(meant: str, name: str) -> bool:
    """Whether `meant` is a loose word for `name`, as `Rally` is for `RallyWorkers`. A product never is."""
    return not meant.startswith(("Train", "Build", "Morph")) and bool(re.search(f"{meant}(?![a-z])", name))


def _evidence(ours: Ability, usage: Usage) -> str:
    caster = f"{usage.caster} selected" if usage.caster else "various casters"
    if ours.product:
        return f"{caster}; {ours.product} followed {ours.support} of {usage.first_commands} commands"
    return f"{caster}; target {usage.aim or 'varies'}"


def _entries(names: dict[Pair, str], table: Table, evidence: Evidence, judge: _Judge) -> Iterator[Entry]:
    used = {pair: table.abilities[pair] for pair in evidence.usages}
    for pair in dict.fromkeys([*names, *sorted(pair for pair in used if used[pair].name)]):
        theirs, ours, usage = names.get(pair) or None, used.get(pair), evidence.usages.get(pair)
        verdict: tuple[Status, str | None]
        if not ours or not usage:
            yield Entry(*pair, theirs, None, "unjudged", "no player used it", table.name, 0, None, None)
            continue
        if not ours.name:
            verdict = "unjudged", "the games do not show what it is"
        else:
            verdict = judge.verdict(theirs, ours, usage) if theirs else ("missing", _evidence(ours, usage))
        yield Entry(*pair, theirs, ours.name, *verdict, table.name, usage.commands, *usage.example)


def judge_names(names: dict[Pair, str], derived: Sequence[tuple[Table, Evidence]]) -> list[Entry]:
    """The entries of their table in its order, then the missing ones; once for each derived table."""
    judge = _Judge(names, [*load_tables(), *(table for table, _ in derived)])
    return [entry for table, evidence in derived for entry in _entries(names, table, evidence, judge)]


def require_judged(entries: Sequence[Entry]) -> None:
    """Raises ConfigError unless the games of each table bear on at least one of their names."""
    judged = {entry.table for entry in entries if entry.status in ("agrees", "conflict")}
    if not entries:
        raise ConfigError("nothing was judged: no game has commands and tracker events")
    if blank := sorted({entry.table for entry in entries} - judged):
        raise ConfigError(
            f"nothing was judged: no pair used in games of {', '.join(blank)} has a name that we can match"
        )


def corrected_names(entries: Sequence[Entry]) -> list[tuple[int, int, str | None]]:
    """Their table, with our name for each entry that is in conflict or missing."""
    if len(tables := sorted({entry.table for entry in entries})) > 1:
        raise ConfigError(f"no one table is right for these games, whose links differ: {', '.join(tables)}")
    return [(e.link, e.index, e.ours if e.status in ("conflict", "missing") else e.theirs) for e in entries]


def judge_table(replays: Iterable[Replay], file: str | os.PathLike[str]) -> list[Entry]:
    """Another project's table, held against these games. Raises ConfigError if no entry can be judged."""
    names = read_names(Path(file))
    usable = (replay for replay in replays if replay.tracker_events and replay.mode in STANDARD_MODES)
    entries = judge_names(names, derive((game for game in map(gather, usable) if game.usages), load_tables()))
    require_judged(entries)
    return entries
