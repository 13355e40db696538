"""Sorts games into layouts, the sets of games that share their links, and pools the evidence of each."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from tempfile import TemporaryFile

from sc2harness.discovery.evidence import Evidence
from sc2harness.discovery.products import infer_levels, infer_products, with_support
from sc2harness.discovery.signatures import infer_siblings, infer_signatures
from sc2harness.tables.model import Ability, Pair, is_untried

SURE_EFFECTS, FEW_COMMANDS = 3, 3
_SHOWN_AT_ONCE = ("KD8Charge", "PsionicTransfer")
"""One cast shows these. Their links are high, where a patch moves the most."""

_NEAR_BUILDS = 3000
"""Over a longer gap, a lack of conflict says too little about the links that a few games never use."""


@dataclass(slots=True, eq=False)
class Layout:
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
        tried = {pair: ability for pair, ability in self.abilities.items() if not is_untried(ability)}
        found = list(infer_products(self.total, tried, least_effects))
        found += infer_levels(found)
        names = {ability.name for ability in found}
        self.abilities = {p: a for p, a in self.abilities.items() if p in tried or a.name not in names}
        self.learn(found)
        self.learn(infer_siblings(self.total, self.abilities))

    def infer_signatures(self, least_commands: int, plain_too: bool = True) -> None:
        self.learn(infer_signatures(self.total, self.abilities, least_commands, plain_too))


@dataclass(frozen=True, slots=True)
class _Game:
    build: int
    day: int | None
    landmarks: dict[str, int]


def _landmarks(game: Evidence) -> dict[str, int]:
    """Numbers that one game shows beyond doubt. Games that differ in any do not share a table."""
    found = {f"unit {name}": link for link, name in game.unit_links.items()}
    single = Layout(total=game)
    single.infer_products(SURE_EFFECTS)
    single.infer_signatures(FEW_COMMANDS)
    for ability in single.abilities.values():
        name = ability.name or ""
        sure = ability.known_by in ("egg", "place") or name.startswith(("Train", "ChronoBoost", "Morph"))
        if (sure and ability.support >= SURE_EFFECTS) or name in _SHOWN_AT_ONCE:
            found[name] = ability.link
    workers = [int(value) for name, value in game.rules if name == "starting_workers"]
    return found | {"starting workers": workers[0]} if workers else found


def _homes(games: Sequence[_Game], by_build: dict[int, list[Layout]]) -> list[Layout]:
    """The layout of each game.

    A hotfix, or a tournament's own balance, may move only links that a game never uses. Then several layouts
    admit it, and it joins the one that was surely played nearest in time.
    """
    admitting = [[known for known in by_build[game.build] if known.admits(game.landmarks)] for game in games]
    days: dict[Layout, set[int]] = defaultdict(set)
    for game, (first, *others) in zip(games, admitting, strict=True):
        if game.day and not others:
            days[first].add(game.day)
    homes = []
    for game, layouts in zip(games, admitting, strict=True):
        gaps = {
            known: min((abs(day - game.day) for day in days[known] if game.day), default=inf)
            for known in layouts
            if known.admits(game.landmarks)
        }
        homes.append(home := min(gaps, key=gaps.__getitem__))
        home.landmarks |= game.landmarks
    return homes


def _within_builds(evidence: Iterable[Evidence]) -> dict[int, list[Layout]]:
    """The evidence waits in a file until all layouts are known, because a game's takes half a megabyte."""
    by_build: dict[int, list[Layout]] = defaultdict(list)
    games = []
    with TemporaryFile() as waiting:
        for one in evidence:
            pickle.dump(one, waiting)
            games.append(game := _Game(one.base_builds[0], one.day, _landmarks(one)))
            layout = next((known for known in by_build[game.build] if known.admits(game.landmarks)), None)
            if layout is None:
                by_build[game.build].append(layout := Layout())
            layout.landmarks |= game.landmarks
        waiting.seek(0)
        for game, home in zip(games, _homes(games, by_build), strict=True):
            home.builds[game.build].add(pickle.load(waiting))
    return {build: [layout for layout in layouts if layout.builds] for build, layouts in by_build.items()}


def sort_into_layouts(games: Iterable[Evidence]) -> list[Layout]:
    """A layout runs on into the next build if that is near, and its games agree."""
    by_build = _within_builds(games)
    merged: list[Layout] = []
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
