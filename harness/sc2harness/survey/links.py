"""Chooses the ability table, and names the unit links, by what was selected when each order was given."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from statistics import fmean

from sc2harness.errors import TableError
from sc2harness.model import TargetData
from sc2harness.orders import Order
from sc2harness.survey.sightings import Sighting
from sc2harness.tables.history import by_hand
from sc2harness.tables.model import Ability, Pair, Table
from sc2harness.unit_types import family

_SAMPLE = 5
_ENOUGH_PAIRS = 12
_LEAST_FIT = 0.75
"""On public games the right table has 0.8 or more, and one whose links have moved has at most 0.65."""
_AS_GOOD = 0.1


class Uses:
    """A few commands of each player and pair: the unit links selected, and whether there was a target."""

    def __init__(self, orders: Iterable[Order], seen: Mapping[int, Sighting]) -> None:
        self.seen = seen
        given: dict[tuple[int, Pair], list[Order]] = defaultdict(list)
        for order in orders:
            if order.link is not None and order.index is not None and order.selection and not order.repeat:
                given[order.player_id, (order.link, order.index)].append(order)
        self._uses = {
            key: [
                (
                    {seen[tag].link_at(order.loop) for tag in order.selection if tag in seen},
                    order.target is not None and not isinstance(order.target, TargetData),
                )
                for order in alike[:: len(alike) // _SAMPLE + 1]
            ]
            for key, alike in given.items()
        }

    def unit_links(self, table: Table) -> dict[int, str]:
        """The table's unit links, completed from this game's casters and the fixed order of the types."""
        casters: Counter[tuple[int, str]] = Counter()
        for (_, pair), uses in self._uses.items():
            if (ability := table.abilities.get(pair)) and ability.caster:
                casters.update((min(links), ability.caster) for links, _ in uses if len(links) == 1)
        listed: dict[int, str] = {}
        moved = False
        for run in by_hand("unit_order")["run"]:
            usual = Counter(link - run[name][0] for link, name in table.unit_links.items() if name in run)
            shifts = Counter(link - run[name][0] for link, name in casters if name in run)
            shifts.update(2 * [shift for shift, _ in usual.most_common(1)])
            for shift, _ in shifts.most_common(1):
                listed |= {link + shift: name for name, links in run.items() for link in links}
                moved |= shift not in usual
        learnt = {link: name for (link, name), _ in reversed(casters.most_common())}
        return learnt | ({} if moved else table.unit_links) | listed

    def fit(self, table: Table) -> float | None:
        """The share of the pairs in use that the table names rightly, for all players or else the worst.

        A name is wrong where the order mostly lacks its caster, or has another sort of target.
        """
        families = {link: family(name) for link, name in self.unit_links(table).items()}
        known = set(families.values())

        def agrees(ability: Ability, links: set[int], aimed: bool) -> bool:
            if ability.caster in known and ability.caster not in map(families.get, links):
                return False
            either = ability.kind == "add_on" or ability.target is None
            return either or aimed == (ability.target not in ("none", "data"))

        verdicts: dict[int, list[bool]] = defaultdict(list)
        for (player_id, pair), uses in self._uses.items():
            ability = table.abilities.get(pair)
            agreeing = sum(agrees(ability, *use) for use in uses) if ability and ability.name else 0
            verdicts[player_id].append(2 * agreeing >= len(uses))
        groups = [own for own in verdicts.values() if len(own) >= _ENOUGH_PAIRS]
        return min(map(fmean, [*groups, list(chain(*verdicts.values()))])) if verdicts else None

    def choose(self, base_build: int, tables: Sequence[Table]) -> tuple[Table, float | None]:
        """The first of the tables that fits about as well as any. Raises TableError where none fits."""
        fits: dict[Table, float] = {}
        for table in tables:
            fit = self.fit(table)
            if fit is None or (fit >= 1 - _AS_GOOD and not fits):
                return table, fit
            fits[table] = fit
        best = max(fits, key=fits.__getitem__)
        if fits[best] < _LEAST_FIT:
            raise TableError(
                f"no ability table fits this game of base build {base_build}: the best, {best.name}, agrees "
                f"with the selection for {fits[best]:.0%} of the abilities used, and {_LEAST_FIT:.0%} are "
                "needed; `sc2harness discover` derives a new one from games that have tracker events"
            )
        return next(entry for entry in fits.items() if entry[1] >= max(_LEAST_FIT, fits[best] - _AS_GOOD))
