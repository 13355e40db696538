"""One player's hotkey and attention measures for one game."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

from sc2harness.game import Game
from sc2harness.model import ACTIVE_SELECTION, Replay
from sc2harness.multitask.actions import Activity, Press, auto_repeats, game_actions_of, read_activities
from sc2harness.multitask.attention import count_screen_changes, find_cycles, find_fixations
from sc2harness.multitask.roles import ROLES, Role, Roles, complete_truth
from sc2harness.multitask.timeline import contents, held_longest, loops_held, timeline_of


@dataclass(frozen=True, slots=True)
class GroupUse:
    group: int
    sets: int
    appends: int
    steals: int
    recalls: int
    holds: Role | None = None
    """What the group held for longest."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Multitasking:
    """A measure that the game gives nothing to compute from is None. In archon mode both users count."""

    minutes: float
    commands: int
    apm: float | None
    """As the game counts it."""
    net_apm: float | None
    """Only what the player pressed, and each order once."""
    apm_without_held_keys: float | None = None
    sets: int
    appends: int
    steals: int
    recalls: int
    recalls_per_minute: float | None
    recalls_per_minute_without_held_keys: float | None = None
    pacs_per_minute: float | None
    pac_latency_ms: float | None
    actions_per_pac: float | None
    screen_changes_per_minute: float | None
    switches_per_minute: float | None = None
    longest_production_gap_seconds: float | None = None
    army_unhotkeyed_share: float | None = None
    time_share: dict[Role, float] | None = None
    command_share: dict[Role, float] | None = None
    recall_share: dict[Role, float] | None = None
    groups: tuple[GroupUse, ...]


class _ByPlayer(dict[int, Multitasking]):
    def __missing__(self, player_id: object) -> Multitasking:
        raise KeyError(f"expected the id of a player with a user, one of {list(self)}, not {player_id!r}")


def measure_multitasking(replay: Replay) -> dict[int, Multitasking]:
    """The measures of every player with a user, by player id."""
    return measure_game(Game(replay))


def measure_game(game: Game) -> dict[int, Multitasking]:
    truth = complete_truth(game)
    by_player: dict[int, list[Activity]] = defaultdict(list)
    for activity in read_activities(game):
        by_player[activity.player_id].append(activity)
    results, pace = _ByPlayer(), game.replay.loops_per_second
    for player_id, users in by_player.items():
        measures = _from_game_events(users, pace)
        results[player_id] = (
            _with_roles(measures, users, Roles(truth, player_id), pace) if truth else measures
        )
    return results


def _per(amount: float, whole: float) -> float | None:
    return amount / whole if whole else None


def _from_game_events(users: list[Activity], loops_per_second: float) -> Multitasking:
    minutes = max(user.end_loop for user in users) / (60 * loops_per_second)
    commands = sum(len(user.orders) for user in users)
    presses = Counter((press.kind, press.group) for user in users for press in user.presses)
    groups = tuple(
        GroupUse(n, presses["set", n], presses["append", n], presses["steal", n], presses["recall", n])
        for n in range(ACTIVE_SELECTION)
    )
    recalls = sum(group.recalls for group in groups)
    held = sum(presses["held", n] for n in range(ACTIVE_SELECTION))
    actions = sum(user.game_actions for user in users)
    repeats = [repeat for user in users for repeat in auto_repeats(user)]
    repeated_actions = sum(1 if isinstance(repeat, Press) else game_actions_of(repeat) for repeat in repeats)
    repeated_recalls = sum(isinstance(repeat, Press) and repeat.kind == "recall" for repeat in repeats)
    fixations = [find_fixations(user) for user in users]
    cycles = [cycle for user, own in zip(users, fixations, strict=True) for cycle in find_cycles(user, own)]
    # The client records one camera position by itself, also for a bot that never looks.
    minutes_looking = minutes if any(len(user.camera) > 1 for user in users) else 0
    cycles = cycles if minutes_looking else []
    return Multitasking(
        minutes=minutes,
        commands=commands,
        apm=_per(actions, minutes),
        apm_without_held_keys=_per(actions - repeated_actions, minutes),
        net_apm=_per(commands + presses.total() - held, minutes),
        sets=sum(group.sets for group in groups),
        appends=sum(group.appends for group in groups),
        steals=sum(group.steals for group in groups),
        recalls=recalls,
        recalls_per_minute=_per(recalls, minutes),
        recalls_per_minute_without_held_keys=_per(recalls - repeated_recalls, minutes),
        pacs_per_minute=_per(len(cycles), minutes_looking),
        pac_latency_ms=fmean(c.latency_loops for c in cycles) * 1000 / loops_per_second if cycles else None,
        actions_per_pac=fmean(cycle.actions for cycle in cycles) if cycles else None,
        screen_changes_per_minute=_per(sum(map(count_screen_changes, fixations)), minutes_looking),
        groups=groups,
    )


def _with_roles(
    measures: Multitasking, users: list[Activity], roles: Roles, loops_per_second: float
) -> Multitasking:
    timelines = [timeline_of(user, roles) for user in users]
    holds = [held_longest(span for t in timelines for span in t.groups[n]) for n in range(ACTIVE_SELECTION)]
    selected = loops_held(span for timeline in timelines for span in timeline.active)
    commanded = Counter(roles.of(o.selection, o.loop).role or "other" for user in users for o in user.orders)
    recalls = (press for user in users for press in user.presses if press.kind == "recall")
    recalled = Counter(roles.of(press.selection, press.loop).role or "other" for press in recalls)
    gap = _longest_production_gap(users, roles)
    return replace(
        measures,
        switches_per_minute=_per(sum(_count_switches(user, roles) for user in users), measures.minutes),
        longest_production_gap_seconds=None if gap is None else gap / loops_per_second,
        army_unhotkeyed_share=_army_unhotkeyed(users, roles),
        time_share=_shares(selected, sum(user.end_loop for user in users)),
        command_share=_shares(commanded, measures.commands),
        recall_share=_shares(recalled, measures.recalls),
        groups=tuple(replace(use, holds=held) for use, held in zip(measures.groups, holds, strict=True)),
    )


def _shares(amounts: Counter[Role], whole: int) -> dict[Role, float] | None:
    return {role: amounts[role] / whole for role in ROLES} if whole else None


def _count_switches(user: Activity, roles: Roles) -> int:
    chosen = (roles.of(p.selection, p.loop).role for p in user.presses if p.kind in ("select", "recall"))
    return sum(old != new for old, new in pairwise(role for role in chosen if role not in (None, "other")))


def _longest_production_gap(users: list[Activity], roles: Roles) -> int | None:
    visits = []
    for user in users:
        selected = contents(user, ACTIVE_SELECTION)
        visits += [(start, end) for start, end, tags in selected if roles.of(tags, start).can_produce]
        # A visit can be over within its loop.
        visits += [(p.loop, p.loop) for p in user.presses if roles.of(p.selection, p.loop).can_produce]
    gaps = [start - end for (_, end), (start, _) in pairwise(_union(visits))]
    return max(gaps, default=None)


def _army_unhotkeyed(users: list[Activity], roles: Roles) -> float | None:
    service = roles.army_service(max(user.end_loop for user in users))
    grouped: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for user in users:
        for group in range(ACTIVE_SELECTION):
            for start, end, tags in contents(user, group):
                for tag in service.keys() & tags:
                    grouped[tag].append((start, end))
    served = sum(end - start for stretches in service.values() for start, end in stretches)
    hotkeyed = sum(
        max(0, min(end, left) - max(start, joined))
        for tag, memberships in grouped.items()
        for joined, left in _union(memberships)
        for start, end in service[tag]
    )
    return _per(served - hotkeyed, served)


def _union(stretches: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(stretches):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged
