"""One player's share of a game: units, presses and samples, indexed for looking back."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter

from sc2harness.clock import LOOPS_PER_MINUTE
from sc2harness.model import Player, Replay, position_step
from sc2harness.production.rows import Press, Work
from sc2harness.tables.model import Constants
from sc2harness.truth import Truth, Unit
from sc2harness.unit_types import COUNTED, base_type, is_building

QUEUED_KINDS = ("train", "research", "building_morph")
SURE, LIKELY = 0, 1
"""The two lowest doubts about a press. Above them, a doubt grows with the money that was missing."""

_CLIENT_DELAY = 8
"""The client sends only what is possible in the state that it sees, which is about this many loops old."""
_BANK_SLACK = 15
_LOOP = attrgetter("loop")


def between(presses: Sequence[Press], first: float, last: float) -> Sequence[Press]:
    return presses[bisect_left(presses, first, key=_LOOP) : bisect_right(presses, last, key=_LOOP)]


class Side:
    def __init__(
        self, replay: Replay, player: Player, truth: Truth, constants: Constants, presses: list[Press]
    ) -> None:
        self.player, self.truth, self.constants, self.presses = player, truth, constants, presses
        self.last_loop = replay.loops
        self.step = position_step(replay.base_build)
        self.samples = truth.stats.get(player.player_id, [])
        # A resumed game's tracker opens with all that existed by then.
        self.opening = replay.tracker_events[0].loop if replay.tracker_events else 0
        own = [unit for unit in truth.units if unit.owners[0][1] == player.player_id]
        self.units = [unit for unit in own if not unit.hallucinated]
        self.buildings = {unit.unit_tag: unit for unit in own if is_building(unit.types[0][1])}
        self.supply_freed = list(self._deaths())
        self._named: dict[str | None, list[Press]] = defaultdict(list)
        for press in presses:
            self._named[press.order.name].append(press)
        self._making: dict[tuple[str | None, bool], list[Press]] = defaultdict(list)
        for press in presses:
            if ability := press.order.ability:
                self._making[ability.product, ability.kind in QUEUED_KINDS].append(press)

    def named(self, name: str) -> list[Press]:
        return self._named.get(name, [])

    def making(self, product: str, *, queued: bool) -> list[Press]:
        """The presses for a product. A Zealot has both those that go into a queue, and warp-ins."""
        return self._making.get((product, queued), [])

    def selected(self, press: Press) -> list[Unit]:
        return [unit for tag in press.order.selection if (unit := self.truth.unit(tag, press.loop))]

    def _deaths(self) -> Iterator[tuple[int, float]]:
        for unit in self.units:
            if unit.died_loop and unit.killer_player_id and unit.finished_loop is not None:
                names = (base_type(name) for _, name in reversed(unit.types))
                if name := next((name for name in names if name in COUNTED), None):
                    yield unit.died_loop, self.constants.supply.get(name, 0)

    def blocked(self, product: str, loop: int) -> bool:
        """Whether the last sample had too little free supply for the product."""
        sample = self.truth.resources_at(self.player.player_id, loop)
        needed = self.constants.supply.get(base_type(product), 0)
        return bool(sample and needed and sample.supply_used + needed > sample.supply_made)

    def doubts(self, visible: list[Work]) -> dict[Press, float]:
        """How unlikely each press for a queue is to have worked, by its timing and the bank's samples."""
        worked = {work.press for work in visible}
        doubts: dict[Press, float] = {}
        previous, last_sample, spent = None, None, [0.0, 0.0]
        for press in self.presses:
            ability, sample = press.order.ability, self.truth.resources_at(self.player.player_id, press.loop)
            if not ability or not ability.product:
                continue
            if sample is not last_sample:
                last_sample, spent = sample, [0, 0]
            price = self.constants.prices.get(ability.product, (0, 0))
            if ability.kind in QUEUED_KINDS:
                doubts[press] = SURE
                if previous and sample and press.loop - previous.loop <= _CLIENT_DELAY:
                    minutes = (press.loop - sample.loop) / LOOPS_PER_MINUTE
                    bank = (
                        sample.minerals + sample.mineral_rate * minutes,
                        sample.gas + sample.gas_rate * minutes,
                    )
                    lack = max(cost + gone - had for cost, gone, had in zip(price, spent, bank, strict=True))
                    doubts[press] = LIKELY + max(0, lack - _BANK_SLACK)
            if press in worked or doubts.get(press) in (SURE, LIKELY):
                spent = [spent[0] + price[0], spent[1] + price[1]]
                previous = press
        return doubts
