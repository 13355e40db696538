"""Carries names over from a neighbouring build.

A patch inserts or removes abilities and so shifts all later links, but it keeps their order and
their command indexes. Between two builds the shift is therefore constant over long runs of links.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from sc2harness.discovery.evidence import Evidence
from sc2harness.fit.usage import NEARLY_ALL, Usage
from sc2harness.tables.model import Ability, Pair

_ANCHOR, _AGREES, _DIFFERS, _SHIFT_CHANGE = 6.0, 2.0, -3.0, 2.5
_MARGIN = 2.0
_SLACK = 12
"""How far a shift may lie beyond those that commonly named abilities show."""

_LEAST_ANCHORS = 3


def _agrees(usage: Usage, ability: Ability) -> bool:
    aims = {usage.aim, ability.target}
    swapped = aims in ({"point", "unit"}, {"point", "own building"}) and not ability.product
    rare_caster = (
        ability.caster and not ability.contradictions and usage.caster_share(ability.caster) < NEARLY_ALL
    )
    return not (swapped or usage.contradicts(ability) or (usage.sampled and rare_caster))


def _likeness(ours: Ability | None, theirs: Ability, usage: Usage) -> float:
    if ours is not None:
        return _ANCHOR if ours.identity == theirs.identity else _DIFFERS
    if not usage.sampled:
        return 0
    if not _agrees(usage, theirs):
        return _DIFFERS
    return _AGREES if theirs.caster else _AGREES / 2


def _best_paths(scores: list[list[float]]) -> list[list[float]]:
    """For each link and shift, the best total of a path through the earlier links that ends there."""
    totals = [scores[0]]
    for row in scores[1:]:
        changed = max(totals[-1]) - _SHIFT_CHANGE
        totals.append([max(kept, changed) + score for kept, score in zip(totals[-1], row, strict=True)])
    return totals


def _shifts(
    evidence: Evidence, named: Mapping[Pair, Ability], theirs: Mapping[Pair, Ability]
) -> dict[int, int]:
    """The shift at each link in use here, where one shift explains the commands better than any other."""
    their_links = {ability.identity: ability.link for ability in theirs.values()}
    anchors = sorted(
        ability.link - their_links[ability.identity]
        for ability in named.values()
        if ability.identity in their_links and ability.pair in evidence.usages
    )
    if len(anchors) < _LEAST_ANCHORS:
        return {}
    middle = anchors[len(anchors) // 2]
    options = sorted({*anchors, *range(min(0, 3 * middle) - _SLACK, max(0, 3 * middle) + _SLACK + 1)})
    by_link = {link: [0.0] * len(options) for link, _ in sorted(evidence.usages)}
    for (link, index), usage in evidence.usages.items():
        for column, shift in enumerate(options):
            if candidate := theirs.get((link - shift, index)):
                by_link[link][column] += _likeness(named.get((link, index)), candidate, usage)
    scores = list(by_link.values())
    forward, backward = _best_paths(scores), _best_paths(scores[::-1])[::-1]
    shifts = {}
    for link, own, ahead, behind in zip(by_link, scores, forward, backward, strict=True):
        through = sorted(
            (a + b - s, s, shift) for a, b, s, shift in zip(ahead, behind, own, options, strict=True)
        )
        total, score, shift = through[-1]
        if total >= through[-2][0] + _MARGIN and score > 0:
            shifts[link] = shift
    return shifts


def line_up(
    evidence: Evidence, named: Mapping[Pair, Ability], theirs: Mapping[Pair, Ability], base_build: int
) -> Iterator[Ability]:
    """The entries of `theirs`, from `base_build`, that are missing here and whose link here is certain."""
    shifts = _shifts(evidence, named, theirs)
    sure = sorted((link - shift, shift) for link, shift in shifts.items())
    missing = Counter(a.identity for a in theirs.values()) - Counter(a.identity for a in named.values())
    made = {ability.name for ability in named.values() if ability.product}
    for ability in theirs.values():
        after = bisect_left(sure, (ability.link,))
        if (after < len(sure) and sure[after][0] == ability.link) or (
            0 < after < len(sure) and sure[after - 1][1] == sure[after][1]
        ):
            shift = sure[after][1]
        else:
            continue
        pair = ability.link + shift, ability.index
        usage = evidence.usages.get(pair)
        wanted = missing[ability.identity] and ability.name not in made
        if wanted and pair not in named and (usage is None or _agrees(usage, ability)):
            yield replace(ability, link=pair[0], loops=None, known_by=f"build {base_build}")
