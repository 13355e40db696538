"""A player's army on the map at a few moments, true beside emulated, for a report's page."""

from collections import Counter
from dataclasses import dataclass
from statistics import median

from sc2harness.emulator.protocol import EmulatorFactory
from sc2harness.game import Game
from sc2harness.model import Player
from sc2harness.validation import briefing
from sc2harness.validation.movement import emulate, read_samples, sample_loops

_MOMENTS = 6


@dataclass(frozen=True, slots=True)
class Moment:
    loop: int
    units: list[tuple[complex, complex | None]]
    """The true and the emulated place of each unit that fought."""

    @property
    def error(self) -> float | None:
        errors = [abs(true - emulated) for true, emulated in self.units if emulated is not None]
        return median(errors) if errors else None


@dataclass(frozen=True, slots=True)
class ArmyMap:
    resources: list[complex]
    moments: list[Moment]


def army_maps(game: Game, players: list[Player], emulator: EmulatorFactory, until: int) -> dict[int, ArmyMap]:
    """For each player who fought, the largest fight in each sixth of the times at which there was one."""
    assert game.truth
    samples = [sample for sample in read_samples(game) if sample.loop <= until]
    positions = emulate(game, players[0], emulator, sample_loops(until)) if samples else {}
    resources = [complex(unit.x, unit.y) for unit in briefing.resources(game.truth)]
    maps = {}
    for player in players:
        own = [sample for sample in samples if sample.unit.owner_at(sample.loop) == player.player_id]
        sizes = Counter(sample.loop for sample in own)
        loops, moments = list(sizes), []
        for part in range(_MOMENTS):
            if stretch := loops[part * len(loops) // _MOMENTS : (part + 1) * len(loops) // _MOMENTS]:
                loop = max(stretch, key=sizes.__getitem__)
                emulated = {tag: complex(row.x, row.y) for tag, row in positions.get(loop, {}).items()}
                pairs = [(s.place, emulated.get(s.unit.unit_tag)) for s in own if s.loop == loop]
                moments.append(Moment(loop, pairs))
        if moments:
            maps[player.player_id] = ArmyMap(resources, moments)
    return maps
