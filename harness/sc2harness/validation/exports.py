"""One player's game as a file of JSON lines, and back. docs/your-emulator.md describes the file."""

import codecs
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal, NoReturn

import msgspec

from sc2harness.emulator import wire
from sc2harness.emulator.protocol import Finished, Input, Setup
from sc2harness.errors import DamagedError, ExportError, RaceNotPlayedError
from sc2harness.game import Game
from sc2harness.model import Replay
from sc2harness.orders import Order
from sc2harness.reading.source import EXPORT_START
from sc2harness.tables import constants_for, load_tables
from sc2harness.truth import Truth
from sc2harness.validation.game import Options, concluded, exam_for, validate_game
from sc2harness.validation.measures import TICK_LOOPS, Actual
from sc2harness.validation.playing import in_turns
from sc2harness.validation.results import Bank, GameResult, PlayerResult, TableFit
from sc2harness.validation.scoring import Exam, scored
from sc2harness.validation.selections import SelectionResult

_DEFAULTS = Options()


class About(msgspec.Struct):
    format: Literal[1]
    last_loop: int
    loops: int
    matchup: str | None
    table: TableFit
    user_ids: tuple[int, ...]


class Opening(msgspec.Struct):
    """The answer to the setup, in an export."""

    protocol: Literal[1]
    export: About


class Answer(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The true state, in an export. It has `bank`'s four fields only where the replay has a sample."""

    loop: int
    units: dict[str, Annotated[int, msgspec.Meta(ge=0, le=10**9)]]
    minerals: float | None = None
    gas: float | None = None
    supply_used: float | None = None
    supply_cap: float | None = None
    births: list[Finished] = []
    upgrades: list[Finished] = []


def _lines(exam: Exam, truth: Truth, about: About) -> Iterator[bytes]:
    actual = exam.actual
    yield wire.setup_line(exam.setup)
    yield msgspec.json.encode(Opening(1, about)) + b"\n"
    last = -1
    for loop, inputs in in_turns(exam.inputs, sorted({*actual.ticks, *actual.banks})):
        units = actual.ticks.get(loop) or dict(sorted(truth.counted_at(exam.setup.player_id, loop).items()))
        answer = Answer(
            loop,
            units,
            **msgspec.to_builtins(actual.banks.get(loop, {})),
            births=[birth for birth in actual.births if last < birth.loop <= loop],
            upgrades=[upgrade for upgrade in actual.upgrades if last < upgrade.loop <= loop],
        )
        yield wire.advance_line(loop, inputs)
        yield msgspec.json.encode(answer) + b"\n"
        last = loop


def _nobody(setup: Setup) -> NoReturn:
    raise RaceNotPlayedError


def export_players(replay: Replay, options: Options = _DEFAULTS) -> dict[int, bytes]:
    """The content of each player's file, by player id.

    Raises ExportError for a game that fails a check of its own, or that no emulator could be scored on.
    """
    game = Game(replay, options.tables)
    result = validate_game(game, replace(options, emulator=_nobody))
    # These are the players whom an emulator would have been scored on.
    declined = {player.player_id for player in result.players if player.race in player.not_checked}
    if result.status == "failed" or not declined or not result.table or not game.truth:
        raise ExportError(result.reason or result.status, result.status == "failed")
    until = min(replay.loops, options.until or replay.loops)
    files = {}
    for player in replay.players:
        if player.player_id in declined and (exam := exam_for(game, player, until)):
            about = About(
                1, exam.actual.last_loop, replay.loops, result.matchup, result.table, player.user_ids
            )
            files[player.player_id] = b"".join(_lines(exam, game.truth, about))
    return files


def is_export(content: bytes) -> bool:
    return content.removeprefix(codecs.BOM_UTF8).startswith(EXPORT_START)


def _with_later_rules(setup: Setup) -> Setup:
    """An emulator may read a rule that came after the file was written. The file's own values stand."""
    build, tables = setup.base_build, load_tables()
    like = min(tables, key=lambda table: (table.name != setup.table.name, table.distance(build)))
    today = constants_for(build, like, tables).rules
    return replace(setup, constants=replace(setup.constants, rules=today | setup.constants.rules))


def _read(content: bytes, name: str, until: int | None) -> tuple[Exam, About]:
    lines = content.removeprefix(codecs.BOM_UTF8).rstrip().split(b"\n")
    inputs: list[Input] = []
    actual = Actual({}, {}, [], [])
    number, last = 1, -1
    try:
        setup = _with_later_rules(wire.read_setup(lines[0]))
        number = 2
        about = msgspec.json.decode(b"".join(lines[1:2]), type=Opening).export
        for first in range(2, len(lines) - 1, 2):
            number = first + 1
            loop, told = wire.read_advance(lines[first])
            number += 1
            answer = msgspec.json.decode(lines[first + 1], type=Answer)
            if not last < loop == answer.loop <= (max(last, 0) // TICK_LOOPS + 1) * TICK_LOOPS:
                raise ValueError(f"loop {answer.loop} does not follow loop {last}")
            last = loop
            if until is None or loop <= until:
                inputs += told
                _take(answer, actual)
        if last != about.last_loop:
            raise ValueError(f"it ends at loop {last} of {about.last_loop}")
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise DamagedError(name, f"line {number} is not as `export` writes it: {error}") from None
    return Exam(setup, inputs, actual), about


def _take(answer: Answer, actual: Actual) -> None:
    if answer.loop and not answer.loop % TICK_LOOPS:
        actual.ticks[answer.loop] = answer.units
    if answer.minerals is not None:
        actual.banks[answer.loop] = msgspec.convert(answer, Bank, from_attributes=True)
    actual.births.extend(answer.births)
    actual.upgrades.extend(answer.upgrades)


def validate_export(content: bytes, options: Options = _DEFAULTS, name: str = "export") -> GameResult:
    """Plays an exported file back, with the scores that its game would give. Raises UnreadableError."""
    exam, about = _read(content, name, options.until)
    setup = exam.setup
    result = GameResult(
        file=name,
        status="skipped",
        base_build=setup.base_build,
        loops=about.loops,
        matchup=about.matchup,
        table=about.table,
    )
    if options.players and setup.race not in options.players:
        return replace(result, reason=f"no player is {' or '.join(options.players)}")
    if not exam.actual.ticks or not exam.actual.banks:
        return replace(result, reason="the stretch is too short for a tick and a sample")
    player = PlayerResult(
        player_id=setup.player_id,
        user_ids=about.user_ids,
        race=setup.race,
        selection=SelectionResult(0, 0),
        orders=sum(isinstance(event, Order) for event in exam.inputs),
    )
    player = scored(player, exam, options.emulator, options.tolerances, options.ticks)
    if options.movement:
        player = replace(player, not_checked=(*player.not_checked, "positions"))
    return concluded(result, [player])
