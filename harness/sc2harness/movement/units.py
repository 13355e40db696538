"""One unit on the map, and how it carries out its tasks. A place is the complex number `x + yj`."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from sc2harness.movement.kinds import SPEED_LOOPS, Kind

Verb: TypeAlias = Literal["move", "follow", "attack", "patrol", "hold", "cast", "board", "fetch", "unload"]


@dataclass(frozen=True, slots=True)
class Task:
    """Go to within `reach` of `target`, or of `place` where there is none, and do what `verb` says."""

    verb: Verb
    place: complex
    target: "Unit | None" = None
    reach: float = 0


@dataclass(slots=True, eq=False)
class Unit:
    unit_type: str
    player_id: int
    team: int
    kind: Kind
    ready: bool
    place: complex
    loop: int
    """The loop for which `place` holds."""
    alive: bool = True
    tasks: list[Task] = field(default_factory=list)
    rally: list[Task] = field(default_factory=list)
    """The first tasks of what it makes or unloads."""
    foe: "Unit | None" = None
    """The enemy that it closes on or fires at. Its tasks wait meanwhile."""
    fighting: bool = False
    carrier: "Unit | None" = None
    cargo: list["Unit"] = field(default_factory=list)
    on_creep: bool = False
    boost: float = 1
    boost_ends: int = 0
    next_jump: int = 0

    def range_to(self, other: "Unit") -> float:
        """From centre to centre; 0 if it has no weapon for the other."""
        cells = self.kind.air if other.kind.flies else self.kind.ground
        return cells and cells + self.kind.radius + other.kind.radius

    def stop(self) -> None:
        self.tasks, self.foe = [], None

    def jump(self, place: complex, loops: int = 0) -> None:
        """Puts it at `place`, where it can move again after `loops`."""
        self.stop()
        self.place, self.loop = place, self.loop + loops

    def load(self, passenger: "Unit") -> None:
        if not passenger.carrier and len(self.cargo) < self.kind.seats:
            passenger.stop()
            passenger.carrier = self
            self.cargo.append(passenger)

    def alight(self) -> None:
        if self.carrier:
            self.carrier.cargo.remove(self)
            self.place, self.carrier = self.carrier.place, None

    def unload(self) -> None:
        for passenger in self.cargo[:]:
            passenger.alight()
            passenger.tasks = self.rally[:]

    def stride(self, loops: float) -> float:
        """The cells that it covers in so many loops."""
        return loops * self.kind.speed / SPEED_LOOPS * (self.kind.creep if self.on_creep else 1)

    def walk(self, loop: int) -> None:
        """Plays the unit up to `loop`."""
        if loop <= self.loop:
            return
        loops: float = loop - self.loop
        if self.boost_ends > self.loop:
            loops += (self.boost - 1) * (min(loop, self.boost_ends) - self.loop)
        self.loop = loop
        if self.carrier:
            self.place = self.carrier.place
        elif self.foe:
            self._approach(self.foe.place, self.range_to(self.foe), self.stride(loops))
        elif self.tasks and self.ready and self.kind.speed:
            self._work(self.stride(loops))

    def _approach(self, place: complex, reach: float, cells: float) -> float:
        """Returns the cells left over, which are negative if it has not arrived."""
        way = place - self.place
        needed = abs(way) - reach
        if needed <= 0:
            return cells
        self.place += way * (min(cells, needed) / abs(way))
        return cells - needed

    def _work(self, cells: float) -> None:
        for _ in range(len(self.tasks)):
            task = self.tasks[0]
            target = task.target
            if task.verb == "hold":
                return
            if target and not target.alive:
                del self.tasks[0]
                continue
            cells = self._approach(target.place if target else task.place, task.reach, cells)
            if cells < 0 or (target and task.verb in ("follow", "attack")):
                return
            del self.tasks[0]
            if task.verb == "patrol":
                self.tasks.append(task)
            elif task.verb == "unload":
                self.unload()
            elif target and task.verb == "fetch":
                self.load(target)
            elif target and task.verb == "board":
                target.load(self)
                return
