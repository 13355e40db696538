"""Second thoughts on warp-ins, from how many of a wave the player selects.

Units that warp in together stand together, and players select them together, often before they have arrived.
So where all but one of them are selected, a doubtful order had no effect.
"""

from bisect import bisect_right

from sc2harness.emulator.world import World
from sc2harness.inference.census import Census, Press
from sc2harness.inference.estimate import Estimate
from sc2harness.inference.referee import MAY_HAVE_FAILED, Reason, Referee


class WaveWatch:
    def __init__(self, world: World, referee: Referee, census: Census, bank: Estimate) -> None:
        self._world, self._referee, self._census, self._bank = world, referee, census, bank
        self._wave: dict[str, list[Press]] = {}
        """The latest wave's presses by type, until that type has been counted."""
        self._due = 0
        """The last loop before its first unit can arrive. Presses until then belong to it."""

    def pressed(self, press: Press) -> None:
        world = self._world
        if world.agenda.now >= self._due:
            self._wave, self._due = {}, world.agenda.now + round(world.rules["warp_in_loops"]) - 1
            world.agenda.at(self._due, self.count)
        self._wave.setdefault(press.name, []).append(press)

    def count(self) -> None:
        """Until the wave is due, the player may yet select the rest."""
        if self._wave and self._world.agenda.now >= self._due:
            self._wave = {name: wave for name, wave in self._wave.items() if not self._settle(name, wave)}

    def _settle(self, name: str, wave: list[Press]) -> bool:
        """False while too few have been selected to tell."""
        census, verdicts = self._census, self._referee.verdicts
        picks = census.picked[name]
        picked = len(picks) - bisect_right(picks, wave[0].loop)
        if not picked:
            return False
        taken = [press for press in wave if verdicts[press.request].took_effect and press.loop < picks[-1]]
        guesses = [press for press in taken if verdicts[press.request].reason in MAY_HAVE_FAILED]
        left_out = len(taken) - picked
        if left_out <= 0:
            for press in guesses:
                self._referee.rule(press.request, Reason.SHOWED_ITSELF)
        elif left_out == 1 and census.awaited(name) and (failed := census.withdraw(guesses)):
            self._keep_price(failed)
        return left_out <= 1

    def _keep_price(self, press: Press) -> None:
        """A warp-in that is withdrawn on its way is refunded. A resource that was tight was never there."""
        if self._referee.verdicts[press.request].reason is not Reason.DISPROVED:
            return
        beliefs = self._bank.minerals, self._bank.gas
        for belief, amount, held in zip(beliefs, press.request.price, press.held, strict=True):
            if held - amount < self._world.rules["left_out_spare"]:
                belief.correct(self._world.agenda.now, -amount)
