"""Lines another selection tracker's rows up with the events that they answer.

One wrong list spoils many later ones. So each event is also played on *their* lists, and is blamed only
where their row is neither that outcome nor ours.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sc2harness.model import ACTIVE_SELECTION, Replay, SelectionDelta, Tags
from sc2harness.reading.rows import bad_value, read_rows, whole, wholes
from sc2harness.selections.tracker import Step, track_selections

_COLUMNS = {"loop": whole, "player_id": whole, "user_id": whole, "group": whole, "unit_tags": wholes}


class Row(NamedTuple):
    number: int
    loop: int
    group: int
    unit_tags: Tags


@dataclass(frozen=True, slots=True)
class Slip:
    """Where their list goes wrong by itself. `step` is ours, and None where no event wrote the list."""

    loop: int
    group: int
    row: int | None
    step: Step | None
    before: Tags
    ours: Tags
    theirs: Tags


def read_selection_rows(path: Path, replay: Replay) -> dict[int, list[Row]]:
    """Each user's rows, in the order of time. Raises ConfigError for one that cannot be of this game."""
    users = {player.player_id: player.user_ids for player in replay.players if player.user_ids}
    rows = defaultdict(list)
    for number, values in read_rows(path, _COLUMNS, optional={"user_id"}):
        loop, player_id, user_id, group, unit_tags = values.values()
        if loop > replay.loops:
            raise bad_value(path, number, "loop", f"{loop} is after this game's last loop, {replay.loops}")
        if player_id not in users:
            raise bad_value(path, number, "player_id", f"{player_id} is not one of the players {list(users)}")
        if group > ACTIVE_SELECTION:
            raise bad_value(path, number, "group", f"{group} is not 0 to 9, or 10 for the active selection")
        own = users[player_id]
        if len(own) > 1 and user_id not in own:
            raise bad_value(path, number, "user_id", f"archon mode needs one of the users {list(own)}")
        rows[user_id if len(own) > 1 else own[0]].append(Row(number, loop, group, tuple(sorted(unit_tags))))
    return {user_id: sorted(own, key=lambda row: row.loop) for user_id, own in rows.items()}


def _played_on(lists: list[Tags], step: Step) -> Step:
    event = step.event
    held = [
        SelectionDelta(event.loop, event.user_id, group, None, lists[group], ())
        for group in (event.group, ACTIVE_SELECTION)
    ]
    return track_selections([*held, event])[-1]


class Alignment:
    """One user's rows as `steps`, one for each of ours, and the `slips` among them.

    A tracker may write a row for each change, for each event, or for each loop.
    """

    def __init__(self, steps: list[Step], rows: list[Row]) -> None:
        self.steps: list[Step] = []
        self.slips: list[Slip] = []
        self._ours: list[Tags] = [()] * (ACTIVE_SELECTION + 1)
        self._theirs = list(self._ours)
        self._changes: dict[int, dict[int, deque[Row]]] = defaultdict(lambda: defaultdict(deque))
        self._repeats: dict[tuple[int, int], int] = {}
        written = list(self._ours)
        for row in rows:
            if row.unit_tags == written[row.group]:
                self._repeats.setdefault((row.loop, row.group), row.number)
            else:
                self._changes[row.loop][row.group].append(row)
            written[row.group] = row.unit_tags
        # Without two rows for any list in one loop, the rows claim nothing about the middle of a loop.
        self._loop_ends_only = len({(row.loop, row.group) for row in rows}) == len(rows)
        by_loop = defaultdict(list)
        for step in steps:
            by_loop[step.event.loop].append(step)
        for loop in sorted({*by_loop, *self._changes}):
            self.slips += self._play(loop, by_loop[loop])

    def _play(self, loop: int, steps: list[Step]) -> Iterator[Slip]:
        waiting, at_start = self._changes[loop], list(self._theirs)
        to_come: dict[int, deque[Step]] = defaultdict(deque)
        for step in steps:
            to_come[step.group].append(step)
        for step in steps:
            group, later = step.group, to_come[step.group]
            later.popleft()
            played, before = _played_on(self._theirs, step), self._theirs[group]
            right = (played.after, step.after)
            if later and self._loop_ends_only:
                row, after = None, played.after
            elif waiting[group] and self._answers(waiting[group], right, later, before in right):
                row, _, _, after = waiting[group].popleft()
            else:
                row = self._repeats.get((loop, group))
                after = at_start[group] if self._loop_ends_only else before
            self._ours[group], self._theirs[group] = step.after, after
            self.steps.append(Step(step.event, played.masked, group, before, after))
            if after not in right:
                yield Slip(loop, group, row, step, before, step.after, after)
        for number, _, group, after in sorted(row for rows in waiting.values() for row in rows):
            before, self._theirs[group] = self._theirs[group], after
            if after != self._ours[group]:
                yield Slip(loop, group, number, None, before, self._ours[group], after)

    def _answers(self, rows: deque[Row], right: tuple[Tags, ...], later: deque[Step], idle: bool) -> bool:
        """Whether the first of `rows` is for this event, and not for a `later` one of the loop and list."""
        tags = rows[0].unit_tags
        if tags in right or len(rows) > len(later):
            return True
        return not idle and tags not in (later[0].after, _played_on(self._theirs, later[0]).after)
