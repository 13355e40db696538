"""Names the pairs whose effect shows in the tracker: production, research and changes of mode."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import cast

from sc2harness.discovery.correlation import DELAYED, Correlation, Outcome
from sc2harness.discovery.evidence import Evidence
from sc2harness.tables.constants import by_hand
from sc2harness.tables.model import Ability, Kind, Pair
from sc2harness.unit_types import WORKERS

GAME_SECOND = 16
"""The game's data gives durations in seconds of this many loops, nearly always in whole ones."""

_VERBS = {
    "train": "Train",
    "larva": "Train",
    "warp_in": "WarpIn",
    "build": "Build",
    "add_on": "Build",
    "morph": "Morph",
    "building_morph": "Morph",
    "research": "Research",
}
_KNOWN_BY = {"larva": "egg", "warp_in": "place", "build": "place", "add_on": "place"}
_BUILDERS = (*WORKERS, "Queen", "CreepTumor", "NydusNetwork")
_LEAD = 1.2


def order_name(outcome: Outcome) -> str:
    kind, product = outcome
    if kind != "mode":
        return _VERBS[kind] + product[:1].upper() + product[1:]
    modes: dict[str, str] = by_hand("signatures")["modes"]
    named = (name for pattern, name in modes.items() if fnmatchcase(product, pattern))
    return next(named, "MorphTo" + product.rpartition(" ")[2])


def whole_seconds(lag: int, kind: str) -> bool:
    """A building's morph counts the loop of its command, so it shows one loop early."""
    return (lag + (kind == "building_morph")) % GAME_SECOND == 0


def _researched_at(upgrade: str) -> str | None:
    places: dict[str, list[str]] = by_hand("signatures")["researched_at"]
    return next((at for at, names in places.items() if any(fnmatchcase(upgrade, n) for n in names)), None)


def _caster(evidence: Evidence, pair: Pair, outcome: Outcome) -> str | None:
    kind, product = outcome
    usage = evidence.usages[pair]
    known = {
        "warp_in": ["WarpGate"],
        "build": list(_BUILDERS),
        "research": [_researched_at(product) or usage.caster or ""],
        "add_on": [product.removesuffix("Reactor").removesuffix("TechLab")],
    }.get(kind, sorted(evidence.correlations[pair, outcome].actors))
    if product == "Archon":
        return None
    best = max(known, key=usage.caster_share, default="")
    return best if usage.caster_share(best) >= 0.6 else None


def _score(evidence: Evidence, pair: Pair, outcome: Outcome, found: Correlation) -> float:
    """How well the pair explains the outcome; 0 where it cannot be the cause."""
    kind, product = outcome
    given = evidence.usages[pair].first_commands
    if not given or not (_caster(evidence, pair, outcome) or product == "Archon"):
        return 0
    followed, preceded = found.commands / given, found.effects / evidence.outcomes[outcome]
    if kind not in DELAYED:
        least = 0.5 if kind == "mode" else 0.15
        return followed * preceded if followed >= least and preceded >= 0.5 else 0
    exact = max((votes for lag, votes in found.lags.items() if whole_seconds(lag, kind)), default=0)
    # Gateways also turn into Warp Gates by themselves, so most have no command before them.
    on_time = exact >= max(2, given * 0.6)
    if (preceded < 0.6 and not on_time) or followed < (0.2 if exact else 0.5):
        return 0
    return preceded * (followed + 2 * exact / found.effects)


def with_support(ability: Ability, evidence: Evidence) -> Ability:
    """The entry with the counts that this evidence gives it."""
    usage = evidence.usages.get(ability.pair)
    if usage is None:
        return replace(ability, commands=0, support=0, contradictions=0)
    if ability.product:
        found = evidence.correlations.get((ability.pair, (ability.kind, ability.product)))
        support, out_of = found.commands if found else 0, usage.first_commands
    else:
        support, out_of = usage.casters[ability.caster] if ability.caster else usage.sampled, usage.sampled
    return replace(
        ability,
        target=usage.aim or ability.target,
        commands=usage.commands,
        support=support,
        contradictions=out_of - support,
    )


def _ability(evidence: Evidence, pair: Pair, outcome: Outcome) -> Ability:
    kind, product = outcome
    known_by = "lag" if kind in DELAYED else _KNOWN_BY.get(kind, "type change")
    ability = Ability(*pair, order_name(outcome), caster=_caster(evidence, pair, outcome), known_by=known_by)
    return ability if kind == "mode" else replace(ability, kind=cast(Kind, kind), product=product)


def infer_products(
    evidence: Evidence, named: Mapping[Pair, Ability], least_effects: int
) -> Iterator[Ability]:
    """Entries for pairs not yet `named`, from outcomes seen `least_effects` times or more.

    An outcome goes to the pair that explains it clearly best, the surest first. That takes the pair
    away from the other outcomes, which may settle them in turn.
    """
    settled = {(ability.name, ability.caster if not ability.product else None) for ability in named.values()}
    scores: dict[Outcome, dict[Pair, float]] = defaultdict(dict)
    for (pair, outcome), found in evidence.correlations.items():
        kind = outcome[0]
        if kind in ("spawn", "cancel") or pair in named:
            continue
        caster = _caster(evidence, pair, outcome) if kind == "mode" else None
        if (order_name(outcome), caster) not in settled and (score := _score(evidence, pair, outcome, found)):
            scores[outcome][pair] = score
    while True:
        clear = []
        for outcome, rivals in scores.items():
            ranked = sorted(((score, pair) for pair, score in rivals.items()), reverse=True)
            if ranked and (len(ranked) == 1 or ranked[0][0] >= _LEAD * ranked[1][0]):
                seen = evidence.correlations[ranked[0][1], outcome].effects
                if seen >= (1 if outcome[0] in _KNOWN_BY else least_effects):
                    clear.append((ranked[0][0] * seen / (seen + 1), outcome, ranked[0][1]))
        if not clear:
            return
        _, outcome, pair = max(clear)
        yield _ability(evidence, pair, outcome)
        del scores[outcome]
        for rivals in scores.values():
            rivals.pop(pair, None)
