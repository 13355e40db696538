"""What a player made: the rows that users get, and the drafts from which they are written."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal, TypeAlias

from sc2harness.orders import Order
from sc2harness.tables.model import Constants, Kind
from sc2harness.unit_types import NO_WORKER_BUILDINGS, base_type

Outcome: TypeAlias = Literal["finished", "cancelled", "lost", "unfinished"]
Source: TypeAlias = Literal["tracker", "estimated"]

PER_EGG = {"Zergling": 2}
_MORPHED_FROM = {
    "Baneling": "Zergling",
    "Ravager": "Roach",
    "LurkerMP": "Hydralisk",
    "BroodLord": "Corruptor",
    "Mothership": "MothershipCore",
}


@dataclass(frozen=True, slots=True)
class ProductionRow:
    """One unit, building, morph or upgrade. `docs/production.md` defines the fields."""

    player_id: int
    product: str
    kind: Kind
    order_loop: int | None
    start_loop: int | None
    end_loop: int | None
    outcome: Outcome
    unit_tag: int | None
    producer_tag: int | None
    x: float | None
    y: float | None
    supply: float | None
    boosted: bool
    certain: bool
    source: Source


@dataclass(frozen=True, slots=True, eq=False)
class Press:
    """An order with its place in the game's orders, which tells identical presses on one loop apart."""

    index: int
    order: Order
    loop: int


@dataclass(slots=True, eq=False)
class Work:
    """What one press set going. An egg of Zerglings is one piece of work with two `unit_tags`."""

    product: str
    kind: Kind
    start: int | None
    end: int | None
    outcome: Outcome = "finished"
    unit_tags: tuple[int, ...] = ()
    producer_tag: int | None = None
    place: tuple[float, float] | None = None
    press: Press | None = None
    boosted: bool = False
    certain: bool = True

    @property
    def count(self) -> int:
        return PER_EGG.get(self.product, 1)

    def supply_taken(self, constants: Constants, zerg: bool) -> float:
        """What it adds to the supply used as it starts."""
        supply = constants.supply.get(base_type(self.product), 0)
        if self.kind == "build":
            return -constants.supply["Drone"] if zerg and self.product not in NO_WORKER_BUILDINGS else 0
        if self.kind in ("morph", "building_morph"):
            source = _MORPHED_FROM.get(self.product)
            return supply - constants.supply.get(source, supply) if source else 0
        return supply * self.count


@dataclass(frozen=True, slots=True)
class Cause:
    """A row, and the press that caused it. The rows of a pair of Zerglings share one press."""

    row: ProductionRow
    press: Press | None


def _supply_before(
    changes: list[tuple[int, int, float, Work | None]], samples: Sequence[tuple[int, float]]
) -> dict[Work | None, float]:
    """Each start's supply: the last sample, which precedes its own loop's orders, and the changes since."""
    before, used, taken = {}, 0.0, 0
    for loop, _, change, work in sorted(changes, key=lambda change: change[:2]):
        if (due := bisect_right(samples, (loop + 1,))) > taken:
            used, taken = samples[due - 1][1], due
        before[work] = max(used, 0)
        used += change
    return before


def write_rows(
    player_id: int,
    works: Sequence[Work],
    taken: Sequence[float],
    samples: Sequence[tuple[int, float]],
    freed: Iterable[tuple[int, float]],
    source: Source,
    most: float = inf,
) -> list[Cause]:
    """`taken` is each work's supply, `samples` the supply used at some loops, and `freed` that of deaths.

    No row has more supply than `most`, as an estimate would where it misses deaths.
    """
    changes: list[tuple[int, int, float, Work | None]] = [(loop, -2, -supply, None) for loop, supply in freed]
    for work, supply in zip(works, taken, strict=True):
        if work.start is not None:
            changes.append((work.start, work.press.index if work.press else -1, supply, work))
            if work.end is not None and work.outcome != "finished":
                changes.append((work.end, -2, -supply, None))
    before = _supply_before(changes, samples) if samples else {}
    return [
        Cause(
            ProductionRow(
                player_id,
                work.product,
                work.kind,
                work.press.loop if work.press else None,
                work.start,
                work.end,
                work.outcome,
                unit_tag,
                work.producer_tag,
                work.place[0] if work.place else None,
                work.place[1] if work.place else None,
                min(before[work], most) if work in before else None,
                work.boosted,
                work.certain,
                source,
            ),
            work.press,
        )
        for work in works
        for unit_tag in work.unit_tags or [None] * work.count
    ]


def first_loop(row: ProductionRow) -> int:
    """When the row belongs in a build order: its start, or what is known of it in place of that."""
    return next(loop for loop in (row.start_loop, row.order_loop, row.end_loop, 0) if loop is not None)
