"""Pools the evidence of games that share their links, and turns each pool into a table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from sc2harness.discovery.alignment import line_up
from sc2harness.discovery.evidence import Evidence
from sc2harness.discovery.measuring import has_enough_votes, measure, out_of_order
from sc2harness.discovery.products import infer_products, with_support
from sc2harness.discovery.signatures import infer_siblings, infer_signatures
from sc2harness.tables.history import patches_of_build
from sc2harness.tables.model import Ability, Key, Measurement, Pair, Table, Values

_SURE_EFFECTS, _SURE_COMMANDS, _FEW_COMMANDS = 3, 12, 3
_SHOWN_AT_ONCE = ("KD8Charge", "PsionicTransfer")
"""One cast shows these. Their links are high, where a patch moves the most."""

_NEIGHBOURS = 8
_NEAR_BUILDS = 3000
"""Over a longer gap, a lack of conflict says too little about the links that a few games never use."""


@dataclass(slots=True)
class _Layout:
    """Games whose links agree, by build and in total."""

    builds: dict[int, Evidence] = field(default_factory=lambda: defaultdict(Evidence))
    total: Evidence = field(default_factory=Evidence)
    landmarks: dict[str, int] = field(default_factory=dict)
    abilities: dict[Pair, Ability] = field(default_factory=dict)

    def admits(self, landmarks: dict[str, int]) -> bool:
        return all(self.landmarks.get(name, number) == number for name, number in landmarks.items())

    def learn(self, found: Iterable[Ability]) -> None:
        for ability in list(found):
            self.abilities.setdefault(ability.pair, with_support(ability, self.total))

    def infer_products(self, least_effects: int) -> None:
        self.learn(infer_products(self.total, self.abilities, least_effects))
        self.learn(infer_siblings(self.total, self.abilities))

    def infer_signatures(self, least_commands: int, plain_too: bool = True) -> None:
        self.learn(infer_signatures(self.total, self.abilities, least_commands, plain_too))


def _landmarks(game: Evidence) -> dict[str, int]:
    """Numbers that one game shows beyond doubt. Games that differ in any do not share a table."""
    found = {f"unit {name}": link for link, name in game.unit_links.items()}
    single = _Layout(total=game)
    single.infer_products(_SURE_EFFECTS)
    single.infer_signatures(_FEW_COMMANDS)
    for ability in single.abilities.values():
        name = ability.name or ""
        sure = ability.known_by in ("egg", "place") or name.startswith(("Train", "ChronoBoost", "Morph"))
        if (sure and ability.support >= _SURE_EFFECTS) or name in _SHOWN_AT_ONCE:
            found[name] = ability.link
    workers = [int(value) for name, value in game.rules if name == "starting_workers"]
    return found | {"starting workers": workers[0]} if workers else found


def _layouts(games: Iterable[Evidence]) -> list[_Layout]:
    by_build: dict[int, list[_Layout]] = defaultdict(list)
    for game in games:
        (build,), landmarks = game.base_builds, _landmarks(game)
        layout = next((known for known in by_build[build] if known.admits(landmarks)), None)
        if layout is None:
            by_build[build].append(layout := _Layout())
        layout.builds[build].add(game)
        layout.landmarks |= landmarks
    merged: list[_Layout] = []
    for previous, build in pairwise([0, *sorted(by_build)]):
        for layout in by_build[build]:
            near = (
                known for known in merged if previous in known.builds and build - previous <= _NEAR_BUILDS
            )
            earlier = next((known for known in near if known.admits(layout.landmarks)), None)
            if earlier is None:
                merged.append(layout)
            else:
                earlier.builds[build].add(layout.builds[build])
                earlier.landmarks |= layout.landmarks
    for layout in merged:
        for evidence in layout.builds.values():
            layout.total.add(evidence)
    return merged


def _borrow(layout: _Layout, lenders: Sequence[Table]) -> None:
    """Line a layout up with its nearest neighbours, and then with those that know the most."""
    build = layout.total.base_builds[0]
    nearest = sorted(lenders, key=lambda table: table.distance(build))
    richest = sorted(lenders, key=lambda table: -table.games)
    for table in dict.fromkeys(nearest[:_NEIGHBOURS] + richest[: _NEIGHBOURS // 2]):
        # A name that was lent, and that no command then confirmed, is not lent on.
        shown = {p: a for p, a in table.abilities.items() if a.name and (a.support or not _is_lent(a))}
        layout.learn(line_up(layout.total, layout.abilities, shown, table.base_builds[0]))


def _name(layouts: list[_Layout], neighbours: Sequence[Table] | None) -> None:
    """The surer evidence first: effects and telling targets, then a neighbour, then the caster alone."""

    def lenders(among: Iterable[_Layout]) -> list[Table]:
        new = (Table("", own.total.base_builds, own.abilities, games=own.total.games) for own in among)
        return [] if neighbours is None else [*neighbours, *new]

    layouts = sorted(layouts, key=lambda layout: -layout.total.games)
    for number, layout in enumerate(layouts):
        layout.infer_products(_SURE_EFFECTS)
        layout.infer_signatures(_SURE_COMMANDS // 2, plain_too=False)
        _borrow(layout, lenders(layouts[:number]))
        layout.infer_signatures(_SURE_COMMANDS)
    for _ in range(2):
        for layout in layouts:
            _borrow(layout, lenders(other for other in layouts if other is not layout))
            layout.infer_products(1)
            layout.infer_signatures(_FEW_COMMANDS)


def _is_lent(ability: Ability) -> bool:
    return (ability.known_by or "").startswith("build ")


def _measurements(layout: _Layout) -> list[Measurement]:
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
    layout: _Layout, name: str, measurements: tuple[Measurement, ...], guesses: list[Measurement]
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
    layouts = _layouts(games)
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
