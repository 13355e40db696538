"""What a run says as a whole. A duplicate counts as a row, but only its original enters the figures."""

import heapq
import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from sc2harness.dataset.results import Results
from sc2harness.model import Race
from sc2harness.validation.movement_scores import MovementScores, MovementTally
from sc2harness.validation.results import GameResult, Status
from sc2harness.validation.tolerances import Measure, measured

_MEASURES: tuple[Measure, ...] = ("unit_error", "type_error", "births_matched", "mineral_error", "gas_error")
_LISTED = 5


@dataclass(frozen=True, slots=True)
class Percentiles:
    """Over players, by nearest rank from best to worst: 90% of them did as well as `p90`, or better."""

    p50: float
    p90: float
    worst: float


@dataclass(frozen=True, slots=True)
class Group:
    games: int
    passed: int
    failed: int
    selection_violations: int
    measures: dict[Measure, Percentiles]


@dataclass(frozen=True, slots=True)
class WorstGame:
    """A game by its player with the highest mean type error."""

    file: str
    player_id: int
    race: Race | None
    type_error: float


@dataclass(frozen=True, slots=True)
class CommonDivergence:
    unit_type: str
    emulated: Literal["too many", "too few"]
    players: int
    median_loop: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    statuses: dict[Status, int]
    duplicates: int
    filtered_out: int
    not_run: int
    overall: Group
    by_matchup: dict[str, Group]
    by_build: dict[int, Group]
    worst_games: list[WorstGame]
    first_divergences: list[CommonDivergence]
    lasting_divergences: list[CommonDivergence]
    not_checked: dict[str, int]
    """For how many players each thing was not checked."""
    movement: MovementScores | None = None
    """Over the samples of all players together."""


def _rank(best_first: Sequence[float], percent: int) -> float:
    return best_first[math.ceil(len(best_first) * percent / 100) - 1]


class _Tally:
    def __init__(self) -> None:
        self.statuses: Counter[Status] = Counter()
        self.violations = 0
        self.values = {measure: array("d") for measure in _MEASURES}

    def add(self, game: GameResult) -> None:
        self.statuses[game.status] += 1
        for player in game.players:
            self.violations += player.selection.violations
            for measure, values in self.values.items():
                if (value := measured(player, measure)) is not None:
                    values.append(value)

    def group(self) -> Group:
        measures = {}
        for measure, values in self.values.items():
            if ranked := sorted(values, reverse=measure.endswith("_matched")):
                measures[measure] = Percentiles(_rank(ranked, 50), _rank(ranked, 90), ranked[-1])
        statuses = self.statuses
        return Group(statuses.total(), statuses["passed"], statuses["failed"], self.violations, measures)


def _worst(games: Iterable[WorstGame], count: int) -> list[WorstGame]:
    return heapq.nlargest(count, games, key=lambda game: game.type_error)


def _common(loops: dict[tuple[str, bool], list[int]]) -> list[CommonDivergence]:
    return [
        CommonDivergence(name, "too many" if excess else "too few", len(at), int(_rank(sorted(at), 50)))
        for (name, excess), at in sorted(loops.items(), key=lambda item: (-len(item[1]), item[0]))[:_LISTED]
    ]


def summarise(results: Results) -> Summary:
    statuses: dict[Status, int] = dict.fromkeys(get_args(Status), 0)
    duplicates = 0
    overall = _Tally()
    by_matchup: dict[str, _Tally] = defaultdict(_Tally)
    by_build: dict[int, _Tally] = defaultdict(_Tally)
    worst: list[WorstGame] = []
    firsts: dict[tuple[str, bool], list[int]] = defaultdict(list)
    lasting: dict[tuple[str, bool], list[int]] = defaultdict(list)
    not_checked: Counter[str] = Counter()
    movement = MovementTally()
    for row in results:
        game = row.result
        statuses[game.status] += 1
        if row.duplicate_of is not None:
            duplicates += 1
            continue
        overall.add(game)
        if game.base_build is not None:
            by_build[game.base_build].add(game)
            by_matchup[game.matchup or "other"].add(game)
        players = (
            WorstGame(game.file, player.player_id, player.race, player.type_error.mean)
            for player in game.players
            if player.type_error and player.type_error.mean
        )
        worst = _worst(worst + _worst(players, 1), _LISTED)
        for player in game.players:
            not_checked.update(player.not_checked)
            if player.movement_tally:
                movement.add(player.movement_tally)
            for found, loops in ((player.first_divergence, firsts), (player.lasting_divergence, lasting)):
                if found:
                    loops[found.unit_type, found.emulated > found.true].append(found.loop)

    return Summary(
        statuses=statuses,
        duplicates=duplicates,
        filtered_out=results.filtered_out,
        not_run=results.not_run,
        overall=overall.group(),
        by_matchup={name: by_matchup[name].group() for name in sorted(by_matchup)},
        by_build={build: by_build[build].group() for build in sorted(by_build)},
        worst_games=worst,
        first_divergences=_common(firsts),
        lasting_divergences=_common(lasting),
        not_checked=dict(sorted(not_checked.items())),
        movement=movement.scores(),
    )
