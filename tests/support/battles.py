"""Scripted games in which units move, with the tracker's samples of where they were."""

from dataclasses import replace

from sc2harness import model
from tests.support.script import Script

# The links of base build 75689.
ATTACK, MOVE, PATROL, HOLD, STOP = (45, 0), (42, 0), (42, 1), (42, 2), (40, 0)


class Battle:
    """Protoss against Zerg. The armies meet well away from both bases, at y = 200."""

    def __init__(self):
        self.script = Script()
        self.protoss, self.zerg = self.script.player("Protoss"), self.script.player("Zerg")
        self._samples = {}
        for seat in (self.protoss, self.zerg):
            seat.select(1, seat.workers[0])
            seat.right_click(2, seat.mineral_fields[0])

    def unit(self, seat, unit_type, x, y=200):
        return self.script.birth(0, unit_type, seat.player_id, (x, y))

    def give(self, seat, loop, tag, ability=(None, None), to=None, queued=False):
        seat.select(loop, tag)
        seat.order(loop, *ability, to and model.TargetPoint(*map(float, to)), queued)

    def sample(self, loop, tag, x, y=200):
        self._samples.setdefault(loop, []).append((tag >> 18, int(x), int(y)))

    def replay(self, loops):
        samples = [model.UnitPositions(loop, sorted(units)) for loop, units in sorted(self._samples.items())]
        return replace(self.script.replay(loops), unit_positions=samples)


def skirmish(loops=2400):
    """Four Stalkers walk 30 cells, stop at their range, and fire at four Overlords, which are sampled too."""
    battle = Battle()
    for y in (180, 200, 220, 240):
        stalker = battle.unit(battle.protoss, "Stalker", 20, y)
        overlord = battle.unit(battle.zerg, "Overlord", 58, y)
        battle.give(battle.protoss, 10, stalker, ATTACK, (120, y))
        for loop in range(240, loops + 1, 240):
            battle.sample(loop, stalker, 50, y)
            battle.sample(loop, overlord, 58, y)
    return battle.replay(loops)
