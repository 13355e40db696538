"""Turns the pooled evidence of each layout into a table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from sc2harness.discovery.alignment import line_up
from sc2harness.discovery.evidence import Evidence
from sc2harness.discovery.layouts import FEW_COMMANDS, SURE_EFFECTS, Layout, sort_into_layouts
from sc2harness.discovery.measuring import has_enough_votes, measure, out_of_order
from sc2harness.tables.history import patches_of_build
from sc2harness.tables.model import Ability, Key, Measurement, Pair, Table, Values, is_lent

_SURE_COMMANDS = 12
_NEIGHBOURS = 8


def _borrow(layout: Layout, lenders: Sequence[Table]) -> None:
    """Line a layout up with its nearest neighbours, and then with those that know the most."""
    build = layout.total.base_builds[0]
    nearest = sorted(lenders, key=lambda table: table.distance(build))
    richest = sorted(lenders, key=lambda table: -table.games)
    for table in dict.fromkeys(nearest[:_NEIGHBOURS] + richest[: _NEIGHBOURS // 2]):
        # A name that was lent, and that no command then confirmed, is not lent on.
        shown = {p: a for p, a in table.abilities.items() if a.name and (a.support or not is_lent(a))}
        layout.learn(line_up(layout.total, layout.abilities, shown, table.base_builds[0]))


def _name(layouts: list[Layout], neighbours: Sequence[Table] | None) -> None:
    """The surer evidence first: effects and telling targets, then a neighbour, then the caster alone."""

    def lenders(among: Iterable[Layout]) -> list[Table]:
        new = (Table("", own.total.base_builds, own.abilities, games=own.total.games) for own in among)
        return [] if neighbours is None else [*neighbours, *new]

    layouts = sorted(layouts, key=lambda layout: -layout.total.games)
    for number, layout in enumerate(layouts):
        layout.infer_products(SURE_EFFECTS)
        layout.infer_signatures(_SURE_COMMANDS // 2, plain_too=False)
        _borrow(layout, lenders(layouts[:number]))
        layout.infer_signatures(_SURE_COMMANDS)
    for _ in range(2):
        for layout in layouts:
            _borrow(layout, lenders(other for other in layouts if other is not layout))
            layout.infer_products(1)
            layout.infer_signatures(FEW_COMMANDS)


def _measurements(layout: Layout) -> list[Measurement]:
    """Builds of one balance add their votes up."""
    votes: dict[tuple[Key, Values, int], Counter[int]] = defaultdict(Counter)
    for build, evidence in layout.builds.items():
        entries = patches_of_build(build)[0].entries
        for quantity, subject, values, count in measure(evidence, layout.abilities):
            entry = entries.get((quantity, subject))
            votes[(quantity, subject), values, entry.since if entry else 0][build] = count
    return [
        Measurement(
            *key,
            tuple(int(value) if value == int(value) else value for value in values),
            builds.total(),
            tuple(sorted(builds)),
        )
        for (key, values, _), builds in sorted(votes.items())
    ]


def _entered(base_build: int) -> dict[Key, Values]:
    return {key: entry.values for key, entry in patches_of_build(base_build)[-1].entries.items()}


def _settled(found: list[Measurement], abilities: Mapping[Pair, Ability]) -> tuple[Measurement, ...]:
    """Those with enough votes that are also possible beside the other levels of their upgrade."""
    firm = [one for one in found if has_enough_votes(one, abilities)]

    def possible(one: Measurement) -> bool:
        beside = {other.key: other.values for other in firm if one.base_builds[0] in other.base_builds}
        return not out_of_order(one, _entered(one.base_builds[0]) | beside)

    return tuple(one for one in firm if "Level" not in one.subject or possible(one))


def _table(
    layout: Layout, name: str, measurements: tuple[Measurement, ...], guesses: list[Measurement]
) -> Table:
    """`guesses` may have too few votes to be constants, but nothing known speaks against them."""
    evidence = layout.total
    times = sorted(
        (m.votes, m.subject, int(m.values[0])) for m in (*measurements, *guesses) if m.quantity == "loops"
    )
    loops = {subject: value for _, subject, value in times}
    warp_in = max(
        ((m.votes, int(m.values[0])) for m in measurements if m.subject == "warp_in_loops"), default=None
    )
    abilities = {
        pair: replace(
            known, loops=warp_in[1] if warp_in and known.kind == "warp_in" else loops.get(known.name or "")
        )
        for pair, known in layout.abilities.items()
    }
    for pair, usage in evidence.usages.items():
        unknown = Ability(*pair, None, caster=usage.caster, target=usage.aim, commands=usage.commands)
        abilities.setdefault(pair, unknown)
    by_pair = dict(sorted(abilities.items()))
    return Table(name, evidence.base_builds, by_pair, evidence.unit_links, measurements, evidence.games)


def derive(games: Iterable[Evidence], neighbours: Sequence[Table] | None) -> list[tuple[Table, Evidence]]:
    """A table, and its evidence, for each set of games that share their links.

    What the games leave open is lined up with `neighbours` and with the other new tables. With None
    for `neighbours` nothing is lined up, and so nothing is assumed about the order of links.
    """
    layouts = sort_into_layouts(games)
    _name(layouts, neighbours)
    taken: Counter[str] = Counter()
    tables = []
    measured = [_measurements(layout) for layout in layouts]
    settled = [_settled(found, layout.abilities) for layout, found in zip(layouts, measured, strict=True)]
    known = {
        one.key: one.values
        for found in (*(t.measurements for t in neighbours or ()), *settled)
        for one in found
    }
    for layout, found, kept in zip(layouts, measured, settled, strict=True):
        expected = known | _entered(layout.total.base_builds[0])
        guesses = [one for one in found if expected.get(one.key, one.values) == one.values]
        builds = layout.total.base_builds
        name = "-".join(map(str, dict.fromkeys((builds[0], builds[-1]))))
        taken[name] += 1
        name += f".{taken[name]}" if taken[name] > 1 else ""
        tables.append((_table(layout, name, kept, guesses), layout.total))
    return tables
