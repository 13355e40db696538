"""Our complete emulator: the rules of the game, with a referee to say which orders took effect."""

from collections.abc import Sequence
from functools import partial

from sc2harness.emulator import protocol
from sc2harness.emulator.protoss import Protoss
from sc2harness.emulator.simulation import Simulation
from sc2harness.emulator.world import Request
from sc2harness.emulator.zerg import Morph, Zerg
from sc2harness.inference.builders import BuilderWatch
from sc2harness.inference.census import Census
from sc2harness.inference.client import Client
from sc2harness.inference.close_calls import CloseCalls
from sc2harness.inference.eggs import EggWatch
from sc2harness.inference.estimate import Estimate
from sc2harness.inference.geysers import GeyserWatch
from sc2harness.inference.idle_buildings import IdleWatch
from sc2harness.inference.presses import Presses
from sc2harness.inference.proofs import Proofs
from sc2harness.inference.referee import Reason, Referee, Verdict
from sc2harness.inference.research import ResearchWatch
from sc2harness.inference.waves import WaveWatch
from sc2harness.inference.worker_tags import WorkerTags
from sc2harness.model import TargetPoint, TargetUnit
from sc2harness.orders import Order


class Emulation(Simulation):
    """Plays one player's economy and production from every press. It implements `protocol.Emulator`."""

    declaration = protocol.Declaration(models=("minerals", "gas", "supply", "upgrades", "positions"))

    def __init__(self, setup: protocol.Setup) -> None:
        super().__init__(setup)
        self._mover: protocol.Emulator | None = None
        if setup.teams:
            # It needs numpy, which is slow to import.
            from sc2harness.movement.mover import Mover

            self._mover = Mover(setup)
        world, race, self._took_effect = self._world, self._race, setup.took_effect
        self._client = client = Client(world.agenda, world.rules, setup.race)
        self._referee = referee = Referee(world, client)
        self._estimate = bank = Estimate(world.agenda, world.bank, world.rules)
        self._presses = Presses(world, race, client, referee, bank)
        self._close_calls = CloseCalls(world, self._production, client, referee, bank)
        self._worker_tags = WorkerTags(setup, self._workers, world.ended)
        self._builders = BuilderWatch(world, self._workers, setup.race)
        GeyserWatch(world, self._mining, self._workers, client)
        self._census = Census(setup, world, referee, race)
        self._proofs = Proofs(world, self._production, referee, self._census)
        self._research = ResearchWatch(world, self._production, referee)
        self._idle = IdleWatch(world, self._production, client, referee, bank)
        self._waves = WaveWatch(world, referee, self._census, bank)
        self._eggs = EggWatch(setup, race, client, referee, bank) if isinstance(race, Zerg) else None

    @property
    def verdicts(self) -> list[Verdict]:
        """One for each order so far that the game could have refused. Later evidence may overturn it."""
        return list(self._referee.verdicts.values())

    def advance(self, loop: int, inputs: Sequence[protocol.Input]) -> protocol.State:
        if self._mover:
            return self._mover.advance(loop, inputs)
        state = super().advance(loop, inputs)
        state.refusals = self._referee.refusals
        return state

    def _ordered(self, order: Order) -> None:
        self._client.ordered(order)
        self._worker_tags.ordered(order)
        self._builders.ordered(order)
        if self._took_effect:
            super()._ordered(order)
        else:
            self._judge(order)
        if order.ability and order.ability.kind == "build":
            self._builders.sent_to_build(order)

    def _judge(self, order: Order) -> None:
        self._presses.ordered(order)
        self._close_calls.review()
        self._research.ordered(order)
        request = self._take(order)
        self._proofs.ordered(order, request)
        press = self._census.ordered(order, request)
        if not request:
            return
        if self._eggs and isinstance(request, Morph):
            self._eggs.judge(request)
        elif press and press.kind == "warp_in":
            self._referee.judge(press.request, partial(self._warp_in, press.request), Reason.CROWDED)
            self._waves.pressed(press)
        elif press and press.kind == "train":
            self._idle.ordered(order)
            self._referee.judge(press.request, press.request.grant)
            self._close_calls.judged(press.request, press.held)
        elif self._referee.judge(request, request.grant).reason is Reason.UNAFFORDABLE:
            self._research.refused(request)
        self._presses.judged(request)

    def _warp_in(self, request: Request) -> bool:
        """The client checks a warp-in's place, but cannot see those that began within its delay."""
        order, race = request.order, self._race
        assert isinstance(race, Protoss) and isinstance(order.target, TargetPoint | TargetUnit)
        since = order.loop - self._client.delay
        return not race.in_the_way(order.product or "", order.target, since) and request.grant()

    def _selected(self, event: protocol.SelectionChanged) -> None:
        if self._eggs:
            self._eggs.selected(event)
        self._client.selected(event)
        self._census.selected(event)

    def _seen(self, event: protocol.UnitsSeen) -> None:
        super()._seen(event)
        self._worker_tags.seen(event)
        if self._took_effect:
            return
        self._client.seen(event)
        if self._eggs:
            self._eggs.seen(event)
        self._census.seen(event)
        self._waves.count()

    def _started(self, event: protocol.BuildingStarted) -> None:
        self._worker_tags.started(event)
        super()._started(event)

    def _changed(self, event: protocol.BuildingChanged) -> None:
        if event.unit_tag in self._world.buildings:
            self._client.changed(event.unit_tag)
        super()._changed(event)

    def _lost(self, event: protocol.UnitLost) -> None:
        self._client.changed(event.unit_tag)
        self._census.lost(event)
        self._worker_tags.lost(event)
        super()._lost(event)

    def _gained(self, event: protocol.UnitGained) -> None:
        self._census.gained(event.unit_tag)
        super()._gained(event)
