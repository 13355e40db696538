"""A user's script, with each call of the first release's manual."""

from pathlib import Path

import sc2harness
from sc2harness.dataset import InProcess, run
from sc2harness.emulator import Emulation
from sc2harness.errors import UnreadableError
from sc2harness.multitask import read_timelines
from sc2harness.reading import find_games
from sc2harness.selection_history import read_selections

replay = sc2harness.load("games/protoss-zerg.SC2Replay")
print([(player.player_id, player.user_ids, player.race, player.result) for player in replay.players])

history = read_selections(replay)
print([(unit.unit_tag, unit.unit_type, unit.alive) for unit in history.at(1, 3584, living=True).groups[1]])
print([(change.loop, change.group, change.unit_tags) for change in history.changes(player_id=1)[:2]])
print([(order.loop, order.name, order.product) for order in sc2harness.named_orders(replay, None)[:3]])

truth = sc2harness.read_truth(replay.tracker_events)
print(sorted(truth.counted_at(2, 3584).items()), len(truth.owned_at(2, 3584)), truth.upgrades_at(2, 3584))
print(truth.resources_at(2, 3584).minerals)

exact = (sc2harness.Tolerance("type_error_max", 0, 2000, "Zerg"),)
result = sc2harness.validate(replay, sc2harness.Options(2688, True, exact, Path("tables"), Emulation))
print(result.status, result.matchup, result.table.name, result.table.fit)
for player in result.players:
    print(player.selection.checks, player.unit_error.mean, player.births_matched, len(player.ticks))
    print(player.windows["3:00"].births, player.first_divergence, player.failures)

measures = sc2harness.measure_multitasking(replay)[1]
print(measures.apm, measures.net_apm, measures.recalls, measures.groups[4].holds)
print([timeline.recalls[4][:2] for timeline in read_timelines(replay)])

with InProcess() as executor:
    print([loops for _, loops in run(lambda source: source.load().loops, find_games(["games"]), executor)])
try:
    sc2harness.load("program.py")
except UnreadableError as error:
    print(type(error).__name__, error.file)
