"""A verdict on each rule, from the cases of all games together."""

from collections import Counter
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, median, quantiles
from typing import Literal, TypeAlias

from sc2harness.diagnosis.evidence import Evidence, Example, Rule, Tally
from sc2harness.diagnosis.speeds import shown_speed
from sc2harness.model import Race
from sc2harness.unit_types import COUNTED, base_type, is_building

Status: TypeAlias = Literal["wrong", "right", "unchecked"]

_TOLERANCES = {
    "time": (4, 0.01),
    "warp_in": (4, 0),
    "mineral_price": (10, 0),
    "gas_price": (10, 0),
    "supply": (0.25, 0),
    "supply_cap": (0.5, 0),
    "income": (0, 0.03),
    "mule": (0, 0.15),
    "chrono": (0, 0.04),
    "larva": (0, 0.04),
    "inject": (0.5, 0.01),
}
"""How far off a rule is still right: by an amount or by a share, whichever is more."""

_BAND_TOLERANCE = 0.1
_RIGHT_SPEED, _WRONG_SPEED = 0.05, 0.14
_LEAST_CASES, _LEAST_NOISY_CASES, _LEAST_STRETCHES = 3, 12, 20
_GROSS_ERROR, _LEAST_STRETCHES_IF_GROSS = {"minerals": 0.15, "gas": 0.33}, 4
"""An emulator with far too little income soon falls behind, and so gives few stretches."""
_CALM_RIPPLE = 3
_LEAST_VOTES, _VOTES_AGAINST_TABLE = 3, 8
_LEAST_PLAYERS = 4
"""One player's stretches err alike, as when the emulator sent the wrong workers to a geyser."""
_DISPUTED = "a few cases contradict our table"
_SURE = 2.6
"""In standard deviations: 99%."""


@dataclass(frozen=True, slots=True)
class Band:
    """Income at one saturation."""

    saturation: str
    status: Status
    true: float
    emulated: float
    cases: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """The field names are those of the JSON output."""

    kind: str
    subject: str
    race: Race
    status: Status
    true: float | None
    emulated: float | None
    cases: int
    example: Example | None
    true_from: Literal["replays", "table"] | None = None
    base_builds: tuple[int, ...] = ()
    reason: str | None = None
    """Why it is unchecked."""
    by_saturation: tuple[Band, ...] = ()


def _middle(values: Counter[float]) -> float:
    return median(values.elements())


def _status(values: Counter[float], true: float, tolerance: float, least: int) -> Status:
    """By the median, and the range in which the median of all such cases surely lies."""
    ordered = sorted(value - true for value in values.elements())
    if len(ordered) < least:
        return "unchecked"
    outside = max(0, int((len(ordered) - _SURE * sqrt(len(ordered))) / 2))
    low, high, off = ordered[outside], ordered[-1 - outside], median(ordered)
    if abs(off) > tolerance:
        return "wrong" if max(low, -high) > tolerance / 3 else "unchecked"
    return "right" if max(-low, high) <= 2 * tolerance else "unchecked"


def _tolerance(rule: Rule, true: float) -> float:
    amount, share = _TOLERANCES[rule.kind]
    return max(amount, share * true)


def _may_mislead(rule: Rule, value: float, tolerance: float) -> bool:
    """A few units can all have waited alike in a queue, and the gas of a research is only estimated."""
    if rule.listed is None or abs(value - rule.listed) <= tolerance:
        return False
    is_research = not is_building(rule.subject) and base_type(rule.subject) not in COUNTED
    return value > rule.listed if rule.kind == "time" else rule.kind == "gas_price" and is_research


def _true(rule: Rule, votes: Counter[float]) -> tuple[float | None, Literal["replays", "table"] | None]:
    """The commonest sighting, where it stands out. The others are waits, or something else at that moment.

    There is none where it contradicts the table, but rests on too few cases to overrule that.
    """
    value, most = max(votes.items(), key=lambda vote: vote[1], default=(0, 0))
    tolerance = _tolerance(rule, value)
    second = max((n for other, n in votes.items() if abs(other - value) > tolerance), default=0)
    if most < _LEAST_VOTES or (value != rule.listed and most <= 2 * second):
        return rule.listed, None if rule.listed is None else "table"
    if most < _VOTES_AGAINST_TABLE and _may_mislead(rule, value, tolerance):
        return None, None
    return value, "replays"


def _tidy(value: float | None) -> float | None:
    if value is None:
        return None
    return round(value) if value == round(value) or abs(value) >= 20 else round(value, 2)


def _lacks_only_workers(rule: Rule, tally: Tally, tolerance: float) -> bool:
    """Workers that are born at the wrong time miss their order to a geyser, but not in every game.

    So too little gas shows a wrong rate only if the best quarter of the cases has too little as well.
    A Drone has its order from its egg, whenever it hatches.
    """
    if rule.subject != "gas" or rule.race == "Zerg":
        return False
    _, middle, upper = quantiles(tally.emulated.elements())
    return middle < 1 and upper > 1 - tolerance / 2


def _income(rule: Rule, tally: Tally, tolerance: float) -> tuple[Status, float, float]:
    """Its emulated values are shares of the true income."""
    true = fmean(tally.true.elements())
    status = _status(tally.emulated, 1, tolerance, _LEAST_STRETCHES)
    if status == "wrong" and (tally.players < _LEAST_PLAYERS or _lacks_only_workers(rule, tally, tolerance)):
        status = "unchecked"
    gross = _GROSS_ERROR[rule.subject]
    if _status(tally.emulated, 1, gross, _LEAST_STRETCHES_IF_GROSS) == "wrong":
        status = "wrong"
    return status, round(true), round(true * _middle(tally.emulated))


def _rounding(evidence: Evidence) -> float:
    """By how many loops an emulator that works in steps is late with every product alike."""
    stepped = [
        max(-step, min(_middle(tally.emulated) - true, step))
        for rule, tally in evidence.items()
        if rule.kind == "time" and tally.emulated and (step := _middle(tally.slack))
        if (true := _true(rule, tally.true)[0])
    ]
    return median(stepped) if len(stepped) >= _LEAST_CASES else 0


def _finding(rule: Rule, tally: Tally, rounding: float) -> Finding:
    (true, source), cases = _true(rule, tally.true), tally.emulated.total()
    status: Status = "unchecked"
    emulated, bands, least = _middle(tally.emulated) if cases else None, [], _LEAST_CASES
    if rule.kind == "income" and cases:
        (status, true, emulated), source, least = (
            _income(rule, tally, _tolerance(rule, 1)),
            "replays",
            _LEAST_STRETCHES,
        )
        for name, band in sorted(tally.bands.items()):
            bands.append(Band(name, *_income(rule, band, _BAND_TOLERANCE), band.emulated.total()))
        status = "wrong" if any(band.status == "wrong" for band in bands) else status
    elif true is not None and cases:
        slack, tolerance = _middle(tally.slack), _tolerance(rule, true)
        if rule.kind.endswith("_price"):
            least, slack = _LEAST_NOISY_CASES if slack > _CALM_RIPPLE else least, 0
        late = rounding if slack and rule.kind in ("time", "warp_in") else 0
        status = _status(tally.emulated, true + late, max(tolerance, slack), least)
    reason = None
    if status == "unchecked":
        reason = "too few cases" if cases < least else "the cases disagree"
        if cases and true is None:
            reason = "nothing shows its true value" if rule.listed is None else _DISPUTED
    return Finding(
        kind=rule.kind,
        subject=rule.subject,
        race=rule.race,
        status=status,
        true=_tidy(true),
        emulated=_tidy(emulated),
        cases=cases,
        example=tally.example,
        true_from=source,
        base_builds=tuple(sorted(tally.base_builds)),
        reason=(not cases and tally.unjudged) or reason,
        by_saturation=tuple(bands),
    )


def _speed(rule: Rule, tally: Tally) -> Finding:
    """Here the emulator's value is sure, and the cases are the flights that show the true one."""
    true, emulated = shown_speed(tally.true), _middle(tally.emulated) if tally.emulated else None
    status: Status = "unchecked"
    reason = "the cases disagree" if tally.true.total() >= _LEAST_NOISY_CASES else "too few cases"
    if true and emulated is not None:
        off, reason = abs(emulated / true - 1), "too near to call"
        status = "right" if off <= _RIGHT_SPEED else "wrong" if off > _WRONG_SPEED else status
    return Finding(
        kind=rule.kind,
        subject=rule.subject,
        race=rule.race,
        status=status,
        true=true and _tidy(true),
        emulated=emulated and _tidy(emulated),
        cases=tally.true.total(),
        example=tally.example,
        true_from="replays" if true else None,
        base_builds=tuple(sorted(tally.base_builds)),
        reason=((emulated is None and tally.unjudged) or reason) if status == "unchecked" else None,
    )


def _harm(finding: Finding) -> float:
    """How far off it is, times how often it comes up."""
    true, emulated = finding.true or 0, finding.emulated or 0
    return abs(emulated - true) / max(true, emulated, 1) * sqrt(finding.cases)


def judge(evidence: Evidence) -> tuple[Finding, ...]:
    """The wrong rules, worst first; then the right ones and the unchecked ones."""
    rounding = _rounding(evidence)
    findings = [
        _speed(rule, tally) if rule.kind == "speed" else _finding(rule, tally, rounding)
        for rule, tally in evidence.items()
    ]
    findings.sort(key=lambda found: (found.race, found.kind, found.subject, found.base_builds))
    wrong = sorted((found for found in findings if found.status == "wrong"), key=_harm, reverse=True)
    rest = [found for status in ("right", "unchecked") for found in findings if found.status == status]
    return (*wrong, *rest)
