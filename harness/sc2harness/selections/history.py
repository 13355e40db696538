"""A player's active selection and control groups at any loop, with what each unit is."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol, TypeAlias

from sc2harness.errors import ConfigError
from sc2harness.model import ACTIVE_SELECTION, Replay, Tags
from sc2harness.selections.tracker import Step


class KnownUnit(Protocol):
    def type_at(self, loop: int) -> str: ...
    def alive_at(self, loop: int) -> bool: ...


UnitLookup: TypeAlias = Callable[[int, int], KnownUnit | None]
"""The unit that had a tag at a loop."""


@dataclass(frozen=True, slots=True)
class SelectedUnit:
    """`unit_type` and `alive` are None where the tracker does not know the unit."""

    unit_tag: int
    unit_type: str | None
    alive: bool | None


_selected = lru_cache(maxsize=4096)(SelectedUnit)
"""The same units turn up in list after list."""


@dataclass(frozen=True, slots=True)
class SelectionState:
    """One user's lists at the end of a loop. `groups[n]` is control group n."""

    loop: int
    player_id: int
    user_id: int
    active: tuple[SelectedUnit, ...]
    groups: tuple[tuple[SelectedUnit, ...], ...]


@dataclass(slots=True)
class SelectionChange:
    """The new content of one list. Group 10 is the active selection."""

    loop: int
    player_id: int
    user_id: int
    group: int
    unit_tags: Tags


class SelectionHistory:
    """Made by `read_selections`. A query is a binary search in each list's changes."""

    def __init__(self, replay: Replay, steps: list[Step], unit: UnitLookup | None) -> None:
        self._replay = replay
        self._unit = unit
        player_ids = replay.player_ids
        self._changes = [
            SelectionChange(step.event.loop, player_ids[user_id], user_id, step.group, step.after)
            for step in steps
            if (user_id := step.event.user_id) in player_ids and step.after != step.before
        ]
        self._by_list: dict[tuple[int, int], list[SelectionChange]] = defaultdict(list)
        for change in self._changes:
            self._by_list[change.user_id, change.group].append(change)

    def changes(self, player_id: int | None = None) -> list[SelectionChange]:
        """Every event that changed one of a player's lists, in order; all players' by default."""
        if player_id is None:
            return list(self._changes)
        user_ids = self.user_ids(player_id)
        return [change for change in self._changes if change.user_id in user_ids]

    def user_ids(self, player_id: int) -> tuple[int, ...]:
        """The users who command a player. Raises ConfigError for one who has no selections."""
        users = {player.player_id: player.user_ids for player in self._replay.players}
        if player_id not in users:
            raise ConfigError(f"there is no player {player_id}; the players are {list(users)}")
        if not users[player_id]:
            raise ConfigError(f"player {player_id} has no user, and the computer selects nothing")
        return users[player_id]

    def at(
        self, player_id: int, loop: int, *, living: bool = False, user_id: int | None = None
    ) -> SelectionState:
        """The lists after all events of `loop`. Archon mode needs `user_id` to say whose.

        A group keeps its dead, as it does in the game; `living` leaves them out.
        """
        user_ids = self.user_ids(player_id)
        if user_id is None and len(user_ids) == 1:
            user_id = user_ids[0]
        if user_id is None or user_id not in user_ids:
            raise ConfigError(f"user_id must be one of player {player_id}'s users, {list(user_ids)}")
        if not 0 <= loop <= self._replay.loops:
            raise ConfigError(f"loop {loop} is outside the game, which ends at loop {self._replay.loops}")
        lists = []
        for group in range(ACTIVE_SELECTION + 1):
            changes = self._by_list.get((user_id, group), [])
            count = bisect_right(changes, loop, key=lambda change: change.loop)
            lists.append(self.units(changes[count - 1].unit_tags if count else (), loop, living=living))
        return SelectionState(loop, player_id, user_id, lists.pop(), tuple(lists))

    def units(self, unit_tags: Tags, loop: int, *, living: bool = False) -> tuple[SelectedUnit, ...]:
        """What each tag is at `loop`. `living` leaves out the units known to be dead."""
        if living and self._unit is None:
            raise ConfigError(f"{self._replay.file} has no tracker events, so nothing tells who is alive")
        units = []
        for tag in unit_tags:
            unit = self._unit(tag, loop) if self._unit else None
            if unit is None:
                units.append(SelectedUnit(tag, None, None))
            elif (alive := unit.alive_at(loop)) or not living:
                units.append(_selected(tag, unit.type_at(loop), alive))
        return tuple(units)


def describe_units(units: Iterable[SelectedUnit]) -> str:
    """Counts by type, the largest first, as in `24 Zergling, 6 Roach (+2 dead)`."""
    counts = Counter(None if unit.alive is False else unit.unit_type or "unknown" for unit in units)
    dead = counts.pop(None, 0)
    living = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    text = ", ".join(f"{count} {unit_type}" for unit_type, count in living) or "nothing"
    return f"{text} (+{dead} dead)" if dead else text


def describe_state(state: SelectionState) -> list[str]:
    """A line for the active selection, and one for each group in use."""
    groups = [f"{number}: {describe_units(units)}" for number, units in enumerate(state.groups) if units]
    return [f"selected: {describe_units(state.active)}", *groups]
