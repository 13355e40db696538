"""What each control group and the active selection held, from the start of a game to its end."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sc2harness.game import Game
from sc2harness.model import ACTIVE_SELECTION, Replay, Tags
from sc2harness.multitask.actions import Activity, read_activities
from sc2harness.multitask.roles import ROLES, Role, Roles, complete_truth


@dataclass(frozen=True, slots=True)
class Span:
    """A list held `role` from `start_loop` until just before `end_loop`. None: no unit types are known."""

    start_loop: int
    end_loop: int
    role: Role | None


@dataclass(frozen=True, slots=True)
class Timeline:
    """One user's lists. `groups[n]` and `recalls[n]` are for group n. An empty or dead list has no span."""

    player_id: int
    user_id: int
    end_loop: int
    groups: tuple[tuple[Span, ...], ...]
    active: tuple[Span, ...]
    recalls: tuple[tuple[int, ...], ...]
    """The loops at which the user recalled each group."""


def loops_held(spans: Iterable[Span]) -> Counter[Role]:
    loops: Counter[Role] = Counter()
    for span in spans:
        loops[span.role or "other"] += span.end_loop - span.start_loop
    return loops


def held_longest(spans: Iterable[Span]) -> Role | None:
    held = loops_held(span for span in spans if span.role)
    return max(ROLES, key=held.__getitem__) if held else None


def read_timelines(replay: Replay) -> list[Timeline]:
    """One for each user who commands a player."""
    return game_timelines(Game(replay))


def game_timelines(game: Game) -> list[Timeline]:
    truth = complete_truth(game)
    return [
        timeline_of(activity, Roles(truth, activity.player_id) if truth else None)
        for activity in read_activities(game)
    ]


def timeline_of(activity: Activity, roles: Roles | None) -> Timeline:
    lists = [_spans(activity, group, roles) for group in range(ACTIVE_SELECTION + 1)]
    recalls = [press for press in activity.presses if press.kind == "recall"]
    loops = [tuple(p.loop for p in recalls if p.group == group) for group in range(ACTIVE_SELECTION)]
    active = lists.pop()
    return Timeline(
        activity.player_id, activity.user_id, activity.end_loop, tuple(lists), active, tuple(loops)
    )


def contents(activity: Activity, group: int) -> Iterator[tuple[int, int, Tags]]:
    """Each stretch of one or more loops in which a list held the same units, and was not empty."""
    start, held = 0, Tags()
    for step in activity.steps:
        if step.group == group and step.after != held:
            if held and start < step.event.loop:
                yield start, step.event.loop, held
            start, held = step.event.loop, step.after
    if held and start < activity.end_loop:
        yield start, activity.end_loop, held


def _spans(activity: Activity, group: int, roles: Roles | None) -> tuple[Span, ...]:
    spans: list[Span] = []
    for start, last, tags in contents(activity, group):
        while start < last:
            content = roles.of(tags, start) if roles else None
            role, end = (content.role, min(content.until, last)) if content else (None, last)
            if role or not roles:
                continues = spans and spans[-1].end_loop == start and spans[-1].role == role
                spans.append(Span(spans.pop().start_loop if continues else start, end, role))
            start = end
    return tuple(spans)
