"""The evidence of one game: what its tracker shows of each rule, and what an emulator does."""

from dataclasses import dataclass, field
from typing import Literal

from sc2harness.diagnosis.case import Case, read_case
from sc2harness.diagnosis.evidence import Evidence, Notes, pool
from sc2harness.diagnosis.flights import read_flights
from sc2harness.diagnosis.income import Stretch, read_stretches
from sc2harness.diagnosis.observed import observe
from sc2harness.diagnosis.opening import try_opening
from sc2harness.diagnosis.outcomes import read_outcomes
from sc2harness.diagnosis.speeds import Flier, observe_speeds, try_speeds
from sc2harness.diagnosis.trials import Trials
from sc2harness.emulator.protocol import EmulatorFactory
from sc2harness.errors import EmulatorError, RaceNotPlayedError, TableError
from sc2harness.fit.effects import read_effects
from sc2harness.game import Game
from sc2harness.model import STANDARD_MODES
from sc2harness.production import trace
from sc2harness.validation import Options, briefing, wholeness
from sc2harness.validation.playing import conduct


@dataclass(frozen=True, slots=True)
class GameNote:
    """A game is `failed` where a part of it is missing, no table fits it, or the emulator broke down."""

    file: str
    status: Literal["used", "skipped", "failed", "unreadable"]
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class Examined:
    note: GameNote
    evidence: Evidence = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Prepared:
    """All of one player's game that is the same for every emulator."""

    file: str
    case: Case
    stretches: list[Stretch]
    observed: Evidence
    fliers: list[Flier]

    def try_out(self, emulator: EmulatorFactory) -> Evidence:
        notes = Notes(self.file, self.case.setup)
        pool(notes.evidence, self.observed)
        trials = Trials(self.case, notes)
        prediction = conduct(emulator, self.case.setup, trials.script)
        read_outcomes(self.case, trials, prediction, notes)
        if "positions" in (prediction.declaration.models or ()):
            try_speeds(self.case, self.fliers, emulator, notes)
        else:
            notes.unjudged(("speed",), "the emulator does not model positions")
        try_opening(self.case, self.stretches, emulator, notes)
        return dict(notes.evidence)


def prepare(game: Game, options: Options) -> list[Prepared]:
    """One for each wanted player who gave orders. Raises TableError where no table fits."""
    replay, truth, made = game.replay, game.truth, trace(game)
    assert truth
    effects, prepared = read_effects(truth), []
    flights = list(read_flights(game))
    for player in filter(options.wants, replay.players):
        if player.user_ids and player.race and briefing.starting_units(truth, player.player_id):
            case = read_case(game, made, player, min(options.until or replay.loops, replay.loops))
            notes = Notes(replay.file, case.setup)
            observe(case, player, truth, effects, notes)
            rows = [cause.row for cause in made.causes if cause.row.player_id == player.player_id]
            stretches = read_stretches(case, truth, rows, notes)
            fliers = observe_speeds(replay.file, case, truth, flights, notes)
            prepared.append(Prepared(replay.file, case, stretches, dict(notes.evidence), fliers))
    return [player for player in prepared if player.case.purchases]


def examine(game: Game, options: Options) -> Examined:
    file = game.replay.file
    if not game.truth or not briefing.resources(game.truth):
        return Examined(GameNote(file, "skipped", "it has no tracker events from the start of the game"))
    if game.replay.mode not in STANDARD_MODES:
        return Examined(GameNote(file, "skipped", f"its mode, {game.replay.mode}, has rules of its own"))
    if missing := wholeness.missing_parts(game, min(options.until or game.replay.loops, game.replay.loops)):
        return Examined(GameNote(file, "failed", "; ".join(missing)))
    evidence: Evidence = {}
    reason = f"no {' or '.join(options.players) or 'human or bot'} player made anything"
    try:
        for player in prepare(game, options):
            try:
                pool(evidence, player.try_out(options.emulator))
            except RaceNotPlayedError as error:
                reason = str(error)
    except (TableError, EmulatorError) as error:
        return Examined(GameNote(file, "failed", str(error)))
    return Examined(GameNote(file, "used") if evidence else GameNote(file, "skipped", reason), evidence)
