"""Names the pairs that make nothing, from who casts them and at what."""

from collections.abc import Iterator, Mapping
from functools import cache

import msgspec

from sc2harness.discovery.evidence import Evidence
from sc2harness.fit.usage import NEARLY_ALL
from sc2harness.tables.history import by_hand
from sc2harness.tables.model import Ability, Pair
from sc2harness.unit_types import is_building

_LEAD = 2
_SOME = 0.03
_FOLLOWED = 0.25
_COMMON_RIVAL = {"none": "Stop", "point": "Attack", "enemy": "Attack"}


class Signature(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    target: list[str]
    caster: str | None = None
    some: tuple[str, ...] = ()
    index: int = 0
    effect: str | None = None
    each: bool = False
    after: str | None = None
    most_per_game: int | None = None
    siblings: dict[int, str] = {}

    @property
    def plain(self) -> bool:
        """Whether nothing but its caster sets it apart from other abilities."""
        telling = self.effect or self.some or self.index or any(" " in label for label in self.target)
        return not telling

    @property
    def family(self) -> str | None:
        return None if self.caster is None or self.caster.startswith("any ") else self.caster


@cache
def _signatures() -> list[Signature]:
    return msgspec.convert(by_hand("signatures")["signatures"], list[Signature], str_keys=True)


def _weight(signature: Signature, pair: Pair, evidence: Evidence) -> float:
    """How many commands speak for the pair having this name; 0 where it cannot have it."""
    usage = evidence.usages[pair]
    if pair[1] != signature.index or usage.target_share(*signature.target) < NEARLY_ALL:
        return 0
    if signature.most_per_game and usage.commands > signature.most_per_game * usage.games:
        return 0
    if any(usage.target_share(label) < _SOME for label in signature.some):
        return 0
    if signature.caster:
        general = signature.family is None
        if usage.caster_share(signature.caster) < NEARLY_ALL or (general and usage.caster):
            return 0
    if signature.plain and signature.family:
        # Of types that are selected together, only one that is there more often than the rest is the caster.
        (top, count), *rest = usage.main_casters()
        if top != signature.family or (rest and rest[0][1] == count):
            return 0
    if not signature.effect:
        return usage.first_commands
    kind, _, product = signature.effect.rpartition(" ")
    found = evidence.correlations.get((pair, (kind or "spawn", product)))
    followed = found.commands / usage.first_commands if found and found.commands else 0
    return usage.first_commands * followed**2 if followed >= _FOLLOWED else 0


def _is_due(signature: Signature, settled: set[tuple[str | None, str | None]]) -> bool:
    """Whether it is still open, and what it could be mistaken for is out of the way."""
    if (signature.name, signature.family) in settled and not signature.each:
        return False
    if signature.after and (signature.after, signature.family) not in settled:
        return False
    if signature.family is None or signature.index or signature.effect or is_building(signature.family):
        return True
    common = _COMMON_RIVAL.get(signature.target[0])  # Any unit can stop or attack.
    return common is None or (common, None) in settled


def infer_signatures(
    evidence: Evidence, named: Mapping[Pair, Ability], least_commands: int, plain_too: bool
) -> Iterator[Ability]:
    """Entries for pairs given `least_commands` times or more, on links that nothing has named yet.

    A command that had the signature's effect counts three times.
    """
    links = {link for link, _ in named}
    settled = {(ability.name, ability.caster) for ability in named.values()}
    for signature in _signatures():
        if not _is_due(signature, settled) or (signature.plain and not plain_too):
            continue
        free = (pair for pair in evidence.usages if pair[0] not in links)
        fitting = sorted(((_weight(signature, pair, evidence), pair) for pair in free), reverse=True)
        if not signature.each:
            fitting = fitting[:1] if len(fitting) < 2 or fitting[0][0] >= _LEAD * fitting[1][0] else []
        for weight, (link, index) in fitting:
            if weight * (3 if signature.effect else 1) >= least_commands:
                known_by = "effect" if signature.effect else "caster and target"
                yield Ability(link, index, signature.name, caster=signature.family, known_by=known_by)
                for other, name in signature.siblings.items():
                    yield Ability(link, other, name, caster=signature.family, known_by="same link")
                    settled.add((name, signature.family))
                links.add(link)
                settled.add((signature.name, signature.family))


def infer_siblings(evidence: Evidence, named: Mapping[Pair, Ability]) -> Iterator[Ability]:
    """Entries for the cancels that share a link with a morph or a build ability."""
    for ability in named.values():
        for index, name in by_hand("signatures")["siblings"].get(ability.kind, {}).items():
            pair = ability.link, int(index)
            usage = evidence.usages.get(pair)
            if pair not in named and ability.product != "Archon" and (usage is None or usage.aim == "none"):
                yield Ability(*pair, name, target="none", known_by="same link")
