"""Names the rules that an emulator has wrong, by testing each where nothing else can be to blame."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sc2harness._system.collector import collector_paused
from sc2harness.diagnosis.evidence import Evidence, pool
from sc2harness.diagnosis.examining import Examined, GameNote, examine
from sc2harness.diagnosis.judging import Finding, judge
from sc2harness.game import Game
from sc2harness.model import Replay
from sc2harness.tables import load_tables
from sc2harness.validation import Options

__all__ = ["Diagnosis", "Examined", "Finding", "GameNote", "conclude", "diagnose", "examine_replay"]


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """The field names are those of the JSON output."""

    verdict: Literal["passed", "failed", "nothing checked"]
    rules: tuple[Finding, ...]
    games: tuple[GameNote, ...]

    @property
    def wrong(self) -> list[Finding]:
        return [rule for rule in self.rules if rule.status == "wrong"]


def examine_replay(replay: Replay, options: Options) -> Examined:
    load_tables(options.tables)
    with collector_paused():
        return examine(Game(replay, options.tables), options)


def conclude(games: Iterable[Examined]) -> Diagnosis:
    evidence: Evidence = {}
    notes = []
    for game in games:
        pool(evidence, game.evidence)
        notes.append(game.note)
    rules = judge(evidence)
    statuses = {rule.status for rule in rules} | {note.status for note in notes}
    if statuses & {"wrong", "failed", "unreadable"}:
        return Diagnosis("failed", rules, tuple(notes))
    return Diagnosis("passed" if "right" in statuses else "nothing checked", rules, tuple(notes))


def diagnose(replays: Replay | Iterable[Replay], options: Options | None = None) -> Diagnosis:
    """Judges each rule of `options.emulator` over all the games together. Tolerances play no part."""
    each = replays if isinstance(replays, Iterable) else [replays]
    return conclude(examine_replay(replay, options or Options()) for replay in each)
