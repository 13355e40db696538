"""What a selection or a control group holds, in one word."""

import sys
from bisect import bisect_right
from typing import Literal, NamedTuple, TypeAlias, get_args

from sc2harness.errors import HarnessError
from sc2harness.game import Game
from sc2harness.model import Replay, Tags
from sc2harness.truth import Truth, Unit
from sc2harness.unit_types import ARMY, COCOONS, PRODUCTION_BUILDINGS, TOWN_HALLS, WORKERS, base_type

Role: TypeAlias = Literal["army", "casters", "production", "town_halls", "workers", "other"]
ROLES: tuple[Role, ...] = get_args(Role)
"""A tie between roles goes to the earlier one."""

_CASTERS = "Ghost Raven Sentry HighTemplar Oracle MothershipCore Queen Infestor Viper"
_Part: TypeAlias = Role | Literal["egg"] | None
_PARTS: dict[str, _Part] = {
    **dict.fromkeys([*ARMY, *COCOONS - {"TransportOverlordCocoon"}], "army"),
    **dict.fromkeys(_CASTERS.split(), "casters"),
    **dict.fromkeys([*PRODUCTION_BUILDINGS, "Larva"], "production"),
    **dict.fromkeys(TOWN_HALLS, "town_halls"),
    **dict.fromkeys([*WORKERS, "MULE"], "workers"),
    "Egg": "egg",
}


def has_whole_tracker(replay: Replay) -> bool:
    """False without tracker events, and where they begin only when the game was resumed."""
    events = replay.tracker_events or []
    return bool(events) and (replay.resumed_at is None or events[0].loop == 0)


def complete_truth(game: Game) -> Truth | None:
    """The tracker's units, or else estimated ones. None where not even those can be had."""
    if has_whole_tracker(game.replay):
        return game.truth
    try:
        survey = game.survey
    except HarnessError:
        return None
    truth = Truth()
    for player_id, own in survey.holdings.items():
        for life in own.lives:
            unit = Unit(
                life.unit_tag, 0, 0, life.start, life.finished, life.types, [(0, player_id)], life.died
            )
            truth.lives.setdefault(life.unit_tag, [unit])
    return truth


class Content(NamedTuple):
    """What a list holds from loop `since` until just before `until`."""

    role: Role | None
    """That of most of its living units; None if it has none."""
    can_produce: bool
    since: int
    until: int


class Roles:
    """The part that each unit plays for one player over time. A dead unit plays none."""

    def __init__(self, truth: Truth, player_id: int) -> None:
        self._truth = truth
        self._player_id = player_id
        self._histories: dict[int, tuple[list[int], list[_Part]]] = {}
        self._contents: dict[Tags, Content] = {}

    def of(self, unit_tags: Tags, loop: int) -> Content:
        """A player goes back to the same few lists all game, so each one's last answer is kept."""
        content = self._contents.get(unit_tags)
        if content is None or not content.since <= loop < content.until:
            content = self._contents[unit_tags] = self._content(unit_tags, loop)
        return content

    def army_service(self, end_loop: int) -> dict[int, list[tuple[int, int]]]:
        """For each unit, the stretches before `end_loop` in which it is finished army or a caster."""
        service: dict[int, list[tuple[int, int]]] = {}
        for tag, lives in self._truth.lives.items():
            finished = lives[0].finished_loop
            if finished is not None and any(owner == self._player_id for _, owner in lives[0].owners):
                loops, parts = self._history(tag)
                for start, end, part in zip(loops, [*loops[1:], end_loop], parts, strict=True):
                    if part in ("army", "casters") and max(start, finished) < min(end, end_loop):
                        service.setdefault(tag, []).append((max(start, finished), min(end, end_loop)))
        return service

    def _content(self, unit_tags: Tags, loop: int) -> Content:
        since, until, held = -1, sys.maxsize, []
        for loops, parts in map(self._history, unit_tags):
            after = bisect_right(loops, loop)
            held.append(parts[after - 1])
            if loops[after - 1] > since:
                since = loops[after - 1]
            if after < len(loops) and loops[after] < until:
                until = loops[after]
        role: Role | None = max(ROLES, key=held.count)
        if role not in held:
            # Eggs count only where there is nothing else: players add them to an army before they hatch.
            role = "production" if "egg" in held else None
        return Content(role, "production" in held, since, until)

    def _history(self, unit_tag: int) -> tuple[list[int], list[_Part]]:
        if unit_tag not in self._histories:
            # Until the tracker has seen a unit, nothing is known of it.
            loops: list[int] = [-1]
            parts: list[_Part] = ["other"]
            for unit in self._truth.lives.get(unit_tag, ()):
                died = [] if unit.died_loop is None else [unit.died_loop]
                for loop in sorted([at for at, _ in (*unit.types, *unit.owners)] + died):
                    if (part := self._part(unit, loop)) != parts[-1]:
                        loops.append(loop)
                        parts.append(part)
            self._histories[unit_tag] = loops, parts
        return self._histories[unit_tag]

    def _part(self, unit: Unit, loop: int) -> _Part:
        if not unit.alive_at(loop):
            return None
        if unit.owner_at(loop) != self._player_id or unit.hallucinated:
            return "other"
        return _PARTS.get(base_type(unit.type_at(loop)), "other")
