"""Writes what sc2reader makes of a replay, as CSV for `sc2harness`. It needs `pip install sc2reader`.

python sc2reader_adapter.py selections GAME > rows.csv    # for `sc2harness selections GAME --against`
python sc2reader_adapter.py abilities GAME > table.csv    # for `sc2harness discover GAME --against`
"""

import argparse
import csv
import sys

import sc2reader
from sc2reader.engine import GameEngine
from sc2reader.engine.plugins import ContextLoader, SelectionTracker
from sc2reader.events import GetControlGroupEvent

ACTIVE_SELECTION = 10


class Recorder:
    """A plugin that runs after the tracker, and notes the list that each event wrote."""

    name = "Recorder"

    def __init__(self):
        self.rows = [("loop", "player_id", "user_id", "group", "unit_tags")]

    def handleSelectionEvent(self, event, replay):
        if event.player in replay.players:  # Observers select units too.
            group = ACTIVE_SELECTION if isinstance(event, GetControlGroupEvent) else event.control_group
            tags = " ".join(str(unit.id) for unit in event.player.selection[group])
            self.rows.append((event.frame, event.player.pid, event.pid, group, tags))

    handleControlGroupEvent = handleSelectionEvent


def selections(game, tracker=SelectionTracker):
    recorder = Recorder()
    replay = sc2reader.load_replay(game, engine=GameEngine([ContextLoader(), tracker(), recorder]))
    if replay.plugin_failures:
        sys.exit(f"sc2reader failed on {game}: {replay.plugin_result}")
    return recorder.rows


def abilities(game):
    """The table that sc2reader uses for this game's build. Its ids are `link << 5 | index`."""
    table = sc2reader.load_replay(game, load_level=2, engine=None).datapack.abilities
    rows = [(key >> 5, key & 31, ability.name) for key, ability in sorted(table.items())]
    return [("link", "index", "name"), *rows]


if __name__ == "__main__":
    jobs = {"selections": selections, "abilities": abilities}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("game")
    arguments = parser.parse_args()
    csv.writer(sys.stdout, lineterminator="\n").writerows(jobs[arguments.job](arguments.game))
