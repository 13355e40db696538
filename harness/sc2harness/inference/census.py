"""Second thoughts on orders for units, from counting the units that show themselves.

A unit that is selected, or dies, exists. When more of a type have shown themselves than we can have
made, a refused order took effect after all. And players soon select their whole army, so when one of
our soldiers stays unaccounted for, a doubtful order had no effect.

Only a guess is ever overturned. No unit is added without a refused order, and none is taken away if
the client had checked its order, so a wrong rule still shows.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import inf
from operator import attrgetter

from msgspec import Struct

from sc2harness.emulator.bank import Price
from sc2harness.emulator.protocol import SelectionChanged, Setup, UnitLost, UnitsSeen
from sc2harness.emulator.race import RaceRules
from sc2harness.emulator.world import Request, World
from sc2harness.emulator.zerg import PER_EGG
from sc2harness.inference.referee import MAY_HAVE_FAILED, Reason, Referee
from sc2harness.orders import Order
from sc2harness.unit_types import ARMY, COUNTED, WORKERS, base_type

_LACK = attrgetter("lack")
_REVIEW_LOOPS = 64
_HALLUCINATION_LOOPS = 960
_NEW_UNITS = ("train", "warp_in", "larva")
_MAY_HAVE_WORKED = (
    Reason.UNAFFORDABLE,
    Reason.CROWDED,
    Reason.DISPROVED,
    Reason.NEVER_PAID,
    Reason.STAYED_UNCHANGED,
)


class Press(Struct):
    name: str
    kind: str
    loop: int
    request: Request
    held: Price
    """What our bank held before it."""
    lack: float
    """By how much our bank fell short of the price."""
    earliest: int
    """Before this loop its unit cannot show itself."""


class Census:
    def __init__(self, setup: Setup, world: World, referee: Referee, race: RaceRules) -> None:
        self._world, self._referee, self._race = world, referee, race
        self._top_speed = world.rules["chrono_speed"] if setup.race == "Protoss" else 1
        types = {link: base_type(name) for link, name in setup.table.unit_links.items()}
        self._types = {link: name for link, name in types.items() if name in COUNTED}
        self._soldiers = {name for name in self._types.values() if name in ARMY}
        """Those that we would recognise in a selection. Workers and Overlords may never be selected."""
        self._presses: dict[str, list[Press]] = defaultdict(list)
        self._known = {unit.unit_tag for unit in setup.units}
        self._alone: dict[int, str] = {}
        """Units seen on their own. They may be the enemy's until they take an order or join others."""
        self._shown: Counter[str] = Counter()
        self.picked: dict[str, list[int]] = defaultdict(list)
        """The loop at which each unit was first selected, by type."""
        self._missing_since: dict[str, int] = {}
        self._army: set[int] = set()
        """The living soldiers that have shown themselves."""
        self._gathered_at = -1
        self._left_out_at: dict[str, int] = {}
        self._hallucinations: list[int] = []
        self._patience = world.rules["unseen_loops"]
        self._review()

    def _earliest(self, order: Order, kind: str) -> int:
        return order.loop + (0 if kind == "warp_in" else round(self._world.loops_of(order) / self._top_speed))

    def ordered(self, order: Order, request: Request | None) -> Press | None:
        """Call this before the order is judged. Returns the press, if it is for a new unit."""
        if self._alone and len(order.selection) == 1 and order.selection[0] in self._alone:
            self._pick(order.selection[0], self._alone.pop(order.selection[0]))
        if (ability := order.ability) and ability.name == "Hallucination":
            self._hallucinations.append(order.loop)
        elif request and ability and ability.product and ability.kind in _NEW_UNITS:
            name, kind, bank = base_type(ability.product), ability.kind, self._world.bank
            earliest = self._earliest(order, kind)
            press = Press(
                name, kind, order.loop, request, bank.balances(), bank.lacks(request.price), earliest
            )
            self._presses[name].append(press)
            return press
        return None

    def awaited(self, name: str) -> bool:
        """Whether some unit of this type, living or on its way, has yet to show itself."""
        return min(self._unshown(name), self._world.units[name]) + self._race.arriving(name) > 0

    def unproven(self) -> Iterator[Press]:
        """The guesses for each type of which some unit has yet to show itself."""
        for name in filter(self.awaited, self._presses):
            yield from self._guesses(name, MAY_HAVE_FAILED, self._world.agenda.now)

    def weakest(self, name: str, since: float) -> Press | None:
        """Of the guesses since then that an order for this type took effect, the one that lacked the most."""
        guesses = self._guesses(base_type(name), MAY_HAVE_FAILED, inf)
        return max((press for press in guesses if press.loop > since), key=_LACK, default=None)

    def withdraw(self, presses: Iterable[Press]) -> Press | None:
        """Overturns the one that lacked the most money, if there is any."""
        for press in sorted(presses, key=_LACK, reverse=True):
            count = PER_EGG.get(press.name, 1)
            if self._race.withdraw(press.request.order):
                self._referee.rule(press.request, Reason.DISPROVED)
            elif self._world.units[press.name] >= count:
                self._referee.rule(press.request, Reason.NEVER_SHOWED)
                self._recount(press.name, -count)
                if press.name in WORKERS:
                    self._race.workers.never_born()
            else:
                continue
            return press
        return None

    def selected(self, event: SelectionChanged) -> None:
        if self._alone and len(event.unit_tags) > 1 and not self._alone.keys().isdisjoint(event.unit_tags):
            for tag in filter(self._alone.__contains__, event.unit_tags):
                self._pick(tag, self._alone.pop(tag))
        if event.loop == self._gathered_at:
            self._gathered(event)

    def _gathered(self, event: SelectionChanged) -> None:
        """A player who gathers every soldier that we know of has probably selected the whole army."""
        rules, now, army = self._world.rules, event.loop, self._army
        if not rules["whole_army"] <= len(army) <= len(event.unit_tags) or army.difference(event.unit_tags):
            return
        for name, since in self._missing_since.items():
            if self._unshown(name) < PER_EGG.get(name, 1):
                continue
            first = self._left_out_at.get(name, -1)
            if first < since:
                self._left_out_at[name] = now
            elif now - first >= rules["left_out_loops"]:
                guesses = self._guesses(name, MAY_HAVE_FAILED, first)
                self.withdraw(press for press in guesses if press.lack > -rules["left_out_spare"])

    def seen(self, event: UnitsSeen) -> None:
        if len(event.unit_tags) > 1:
            self._gathered_at = event.loop
        if not (self._known.issuperset(event.unit_tags) or self._types.keys().isdisjoint(event.unit_links)):
            for tag, link in zip(event.unit_tags, event.unit_links, strict=True):
                if tag not in self._known and (name := self._types.get(link)):
                    if len(event.unit_tags) > 1:
                        self._pick(tag, name)
                    else:
                        self._alone[tag] = name

    def gained(self, unit_tag: int) -> None:
        self._known.add(unit_tag)

    def lost(self, event: UnitLost) -> None:
        name = base_type(event.unit_type)
        if name in COUNTED and event.finished:
            self._met(event.unit_tag, name)
        elif name in COUNTED and event.unit_tag in self._known:
            self._shown[name] -= 1  # It was seen as it warped in, and will never be made.
        self._known.add(event.unit_tag)  # The client lags, and may yet select it.
        self._army.discard(event.unit_tag)

    def _guesses(self, name: str, reasons: tuple[Reason, ...], until: float) -> list[Press]:
        verdicts = self._referee.verdicts
        presses = (press for press in self._presses[name] if press.earliest <= until)
        return [press for press in presses if verdicts[press.request].reason in reasons]

    def _unshown(self, name: str) -> int:
        return self._world.made[name] - self._shown[name]

    def _explained(self, name: str) -> bool:
        """Whether we have made, or are about to, as many as have shown themselves."""
        spare, now = self._unshown(name) + self._race.arriving(name), self._world.agenda.now
        if spare >= 0:
            return True
        jobs = (job for building in self._world.buildings.values() for job in building.queue)
        late = sum(base_type(j.product) == name and self._earliest(j.order, j.kind) <= now for j in jobs)
        return spare + late >= 0

    def _pick(self, unit_tag: int, name: str) -> None:
        if unit_tag not in self._known:
            self.picked[name].append(self._world.agenda.now)
            self._met(unit_tag, name)

    def _met(self, unit_tag: int, name: str) -> None:
        if unit_tag in self._known:
            return
        now = self._world.agenda.now
        self._known.add(unit_tag)
        self._shown[name] += 1
        if name in ARMY:
            self._army.add(unit_tag)
        if self._unshown(name) < PER_EGG.get(name, 1) and name in self._missing_since:
            # This player can leave a real soldier alone for so long.
            self._patience = max(self._patience, now - self._missing_since.pop(name))
        if self._explained(name):
            return
        self._hallucinations = [at for at in self._hallucinations if now - at < _HALLUCINATION_LOOPS]
        refused = self._guesses(name, _MAY_HAVE_WORKED, now)
        if self._hallucinations:
            del self._hallucinations[0]
            self._shown[name] -= 1
        elif warping := list(filter(self._still_warping, refused)):
            self._add(self._likeliest(warping))
        elif withdrawn := self._guesses(name, (Reason.NEVER_SHOWED,), now):
            self._referee.rule(self._likeliest(withdrawn).request, Reason.SHOWED_ITSELF)
            self._recount(name, PER_EGG.get(name, 1))
        elif refused:
            self._add(self._likeliest(refused))
        else:
            self._shown[name] -= 1

    def _likeliest(self, presses: list[Press]) -> Press:
        """The one that was nearest to being affordable, and not long ago."""
        per_loop = self._world.rules["lack_per_loop_unseen"]
        return min(presses, key=lambda press: max(0, press.lack) - press.earliest * per_loop)

    def _still_warping(self, press: Press) -> bool:
        world = self._world
        return press.kind == "warp_in" and world.agenda.now < press.loop + world.rules["warp_in_loops"]

    def _add(self, press: Press) -> None:
        world, request, name = self._world, press.request, press.name
        count = PER_EGG.get(name, 1)
        self._referee.rule(request, Reason.SHOWED_ITSELF)
        if self._still_warping(press):
            request.grant()
        else:
            world.bank.pay_late(request.price)
            world.supply_used += world.supply_of(name) * count
            world.born(name, count)

    def _recount(self, name: str, count: int) -> None:
        """Changes the count alone, since a birth that was reported cannot be taken back."""
        world = self._world
        world.units[name] += count
        world.made[name] += count
        world.free_supply(-world.supply_of(name) * count)

    def _had_cause_to_fail(self, press: Press) -> bool:
        """Training needs only money. A warp-in also needs a gate and a place, and an egg a larva."""
        return press.kind != "train" or press.lack >= -self._world.rules["ample_spare"]

    def _review(self) -> None:
        world, now = self._world, self._world.agenda.now
        world.agenda.after(_REVIEW_LOOPS, self._review)
        for name in filter(self._soldiers.__contains__, self._presses):
            count, unshown = PER_EGG.get(name, 1), self._unshown(name)
            if unshown < count:
                self._missing_since.pop(name, None)
                continue
            since = self._missing_since.setdefault(name, now)
            many = unshown > world.rules["few_unseen"] * count
            if now - since < self._patience or many:
                continue
            if self.withdraw(filter(self._had_cause_to_fail, self._guesses(name, MAY_HAVE_FAILED, since))):
                self._missing_since[name] = now - round(self._patience / 2)
