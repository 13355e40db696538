"""Names the pairs whose effect shows in the tracker: production, research and changes of mode."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import cast

from sc2harness.discovery.correlation import DELAYED, Correlation, Outcome
from sc2harness.discovery.evidence import Evidence
from sc2harness.fit.usage import made_at
from sc2harness.tables.history import by_hand
from sc2harness.tables.model import Ability, Kind, Pair, order_name
from sc2harness.unit_types import WORKERS

GAME_SECOND = 16
"""The game's data gives durations in seconds of this many loops, nearly always in whole ones."""

_KNOWN_BY = {"larva": "egg", "warp_in": "place", "build": "place", "add_on": "place"}
_BUILDERS = (*WORKERS, "Queen", "CreepTumor", "NydusNetwork")
_LEVELS = (1, 2, 3)
_LEAD = 1.2
_POSSIBLE = 1e-6
"""The score of a pair that is unlikely to be the cause, but could be."""

_MANY_EFFECTS = 3
_COMMANDS_PER_EFFECT = 2
"""One birth can follow many commands, but with cancels and refusals it accounts for about this many."""


def outcome_name(outcome: Outcome) -> str:
    kind, product = outcome
    if kind != "mode":
        return order_name(kind, product)
    modes: dict[str, str] = by_hand("signatures")["modes"]
    named = (name for pattern, name in modes.items() if fnmatchcase(product, pattern))
    return next(named, "MorphTo" + product.rpartition(" ")[2])


def whole_seconds(lag: int, kind: str) -> bool:
    """A building's morph counts the loop of its command, so it shows one loop early."""
    return (lag + (kind == "building_morph")) % GAME_SECOND == 0


def _caster(evidence: Evidence, pair: Pair, outcome: Outcome) -> str | None:
    kind, product = outcome
    usage = evidence.usages[pair]
    actors = sorted(evidence.correlations[pair, outcome].actors)
    known = {
        "train": [trainer] if (trainer := made_at("trained_at", product)) else actors,
        "warp_in": ["WarpGate"],
        "build": list(_BUILDERS),
        "research": [made_at("researched_at", product) or usage.caster or ""],
        "add_on": [product.removesuffix("Reactor").removesuffix("TechLab")],
    }.get(kind, actors)
    if product == "Archon":
        return None
    best = max(known, key=usage.caster_share, default="")
    return best if usage.caster_share(best) >= 0.6 else None


def _exact_votes(found: Correlation, kind: str) -> int:
    return max((votes for lag, votes in found.lags.items() if whole_seconds(lag, kind)), default=0)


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
    exact = _exact_votes(found, kind)
    followed = min(followed, _COMMANDS_PER_EFFECT * found.effects / given)
    # Gateways also turn into Warp Gates by themselves, so most have no command before them.
    on_time = exact >= max(2, given * 0.6)
    if preceded < 0.6 and not on_time:
        return 0
    if followed < (0.2 if exact else 0.5):
        return _POSSIBLE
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
    ability = Ability(
        *pair, outcome_name(outcome), caster=_caster(evidence, pair, outcome), known_by=known_by
    )
    return ability if kind == "mode" else replace(ability, kind=cast(Kind, kind), product=product)


def _clear_best(evidence: Evidence, outcome: Outcome, rivals: dict[Pair, float]) -> Pair | None:
    ranked = sorted(((score, pair) for pair, score in rivals.items()), reverse=True)
    if not ranked or ranked[0][0] <= _POSSIBLE:
        return None
    (score, best), *others = ranked
    found = evidence.correlations[best, outcome]
    # Units of one building are ordered in quick turns, and a boost blurs their lags.
    if outcome[0] == "train" and others and _exact_votes(found, "train") < _MANY_EFFECTS:
        return None
    # With few effects and several pairs, only an exact, unboosted lag that no other has settles it.
    if outcome[0] in DELAYED and found.effects < _MANY_EFFECTS and others:
        exact = [pair for _, pair in ranked if _exact_votes(evidence.correlations[pair, outcome], outcome[0])]
        if exact != [best] or not any(whole_seconds(lag, outcome[0]) for lag in found.plain_lags):
            return None
    return None if others and score < _LEAD * others[0][0] else best


def _torn(evidence: Evidence, pair: Pair, outcome: Outcome, scores: dict[Outcome, dict[Pair, float]]) -> bool:
    """Whether the pair was rarely on time for this, and may as well make something else still open."""
    if (
        outcome[0] not in DELAYED
        or _exact_votes(evidence.correlations[pair, outcome], outcome[0]) >= _MANY_EFFECTS
    ):
        return False
    others = (rivals.get(pair, 0) for other, rivals in scores.items() if other != outcome)
    return any(score * _LEAD > scores[outcome][pair] for score in others)


def split_level(upgrade: str) -> tuple[str, int]:
    """Its name without the number, and the number. That is 0 for an upgrade without levels."""
    line, word, level = upgrade.rpartition("Level")
    return (line + word, int(level)) if line and level.isdigit() else (upgrade, 0)


def infer_levels(found: Sequence[Ability]) -> list[Ability]:
    """The other levels of each upgrade that was found. They are neighbouring indexes of one link."""
    levels = []
    for ability in found:
        line, level = split_level(ability.product or "")
        if level and (first := ability.index - level + 1) >= 0:
            for index, product in enumerate((f"{line}{n}" for n in _LEVELS), first):
                name = order_name(ability.kind, product)
                levels.append(replace(ability, index=index, name=name, product=product, known_by="same link"))
    return levels


def _out_of_line(pair: Pair, outcome: Outcome, named: Mapping[Pair, Ability]) -> bool:
    """The levels of an upgrade are neighbouring indexes of one link."""
    line, level = split_level(outcome[1])
    if not level:
        return False
    others = ((known, *split_level(known.product)) for known in named.values() if known.product)
    return any(
        pair != (known.link, known.index + level - its_level)
        for known, its_line, its_level in others
        if its_line == line
    )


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
        if kind in ("spawn", "cancel") or pair in named or _out_of_line(pair, outcome, named):
            continue
        caster = _caster(evidence, pair, outcome) if kind == "mode" else None
        if (outcome_name(outcome), caster) not in settled and (
            score := _score(evidence, pair, outcome, found)
        ):
            scores[outcome][pair] = score
    while True:
        clear = []
        for outcome, rivals in scores.items():
            if (best := _clear_best(evidence, outcome, rivals)) and not _torn(
                evidence, best, outcome, scores
            ):
                found = evidence.correlations[best, outcome]
                seen = found.effects
                sure = min(seen, _exact_votes(found, outcome[0]) + 1) if outcome[0] in DELAYED else seen
                if sure >= (1 if outcome[0] in _KNOWN_BY else least_effects):
                    clear.append((rivals[best] * seen / (seen + 1), outcome, best))
        if not clear:
            return
        _, outcome, pair = max(clear)
        yield (ability := _ability(evidence, pair, outcome))
        del scores[outcome]
        for other, rivals in scores.items():
            for rival in [r for r in rivals if r == pair or _out_of_line(r, other, {pair: ability})]:
                del rivals[rival]
