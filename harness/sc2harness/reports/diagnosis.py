"""A diagnosis as sentences, and as JUnit XML."""

from collections import Counter
from collections.abc import Iterator

from sc2harness.clock import format_time
from sc2harness.diagnosis import Diagnosis, Finding
from sc2harness.reports.terminal import listing, safe

_CLAIMS = {
    "time": "{subject} takes {value} loops",
    "warp_in": "A {subject} warp-in takes {value} loops",
    "mineral_price": "{subject} costs {value} minerals",
    "gas_price": "{subject} costs {value} gas",
    "supply": "{subject} takes {value} supply",
    "supply_cap": "{subject} provides {value} supply",
    "income": "{race} mines {value} {subject} a minute",
    "mule": "A MULE brings {value} minerals",
    "chrono speed": "Chrono boost makes work {value} times as fast",
    "chrono duration": "Chrono boost lasts {value} loops",
    "larva": "A Hatchery spawns {value} larvae a minute",
    "inject larvae": "An inject gives {value} larvae",
    "speed": "{subject} flies {value} cells a second",
    "inject time": "An inject takes {value} loops",
}


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}" + "s" * (count != 1)


def _builds(rule: Finding) -> str:
    first, last = rule.base_builds[0], rule.base_builds[-1]
    return f"build {first}" if first == last else f"builds {first}-{last}"


def _name(rule: Finding, diagnosis: Diagnosis) -> tuple[str, str]:
    """The rule's name, and its builds if the games differ in it."""
    same = sum((r.kind, r.subject, r.race) == (rule.kind, rule.subject, rule.race) for r in diagnosis.rules)
    return f"{rule.race} {rule.kind} {rule.subject}", f" on {_builds(rule)}" if same > 1 else ""


def sentence(rule: Finding, diagnosis: Diagnosis) -> str:
    """What the emulator does and what is true, for a rule that has cases."""
    claim = _CLAIMS.get(f"{rule.kind} {rule.subject}") or _CLAIMS[rule.kind]
    text = claim.format(subject=rule.subject, race=rule.race, value=rule.emulated) + _name(rule, diagnosis)[1]
    text += f"; {'our table says' if rule.true_from == 'table' else 'the replays say'} {rule.true}"
    wrong = [band for band in rule.by_saturation if band.status == "wrong"]
    if len(wrong) == 1 < len(rule.by_saturation):
        text += f"; with {wrong[0].saturation}, {wrong[0].emulated} for {wrong[0].true}"
    first = rule.example and f"; first at {format_time(rule.example.loop)} in {rule.example.file}"
    return safe(f"{text} ({_counted(rule.cases, 'case')}{first or ''})")


def counts(diagnosis: Diagnosis) -> Iterator[str]:
    """How many rules are wrong, right and unchecked, and why they are unchecked."""
    rules, games = (Counter(item.status for item in items) for items in (diagnosis.rules, diagnosis.games))
    yield (
        f"{_counted(len(diagnosis.rules), 'rule')} in {_counted(games['used'], 'game')}: "
        f"{rules['wrong']} wrong, {rules['right']} right, {rules['unchecked']} unchecked."
    )
    for reason, count in Counter(rule.reason for rule in diagnosis.rules if rule.reason).most_common():
        yield f"  {count} unchecked: {reason}"
    skipped = Counter(game.reason or "" for game in diagnosis.games if game.status == "skipped")
    for reason, count in skipped.most_common():
        yield f"  {_counted(count, 'game')} skipped: {safe(reason)}"


def text_report(diagnosis: Diagnosis, every_rule: bool = False) -> Iterator[str]:
    problems = [sentence(rule, diagnosis) for rule in diagnosis.wrong]
    for game in diagnosis.games:
        if game.status in ("failed", "unreadable"):
            problems += map(safe, f"{game.file}: {game.status}: {game.reason}".splitlines())
    yield from (f"{line}\n" for line in [*problems, *[""] * bool(problems)])
    if every_rule:
        rows = (
            (
                r.race,
                r.kind,
                r.subject,
                _builds(r),
                r.true,
                r.true_from,
                r.emulated,
                r.cases,
                r.status,
                r.reason or "",
            )
            for r in diagnosis.rules
        )
        headers = ("race", "kind", "subject", "games of", "true", "from", "emulated", "cases", "status", "")
        yield from (*listing(headers, rows, ("true", "emulated", "cases")), "\n")
    yield from (f"{line}\n" for line in counts(diagnosis))
    yield f"Verdict: {diagnosis.verdict}.\n"


def junit_report(diagnosis: Diagnosis) -> Iterator[str]:
    """A test case for each rule, and for each game that could not be used."""
    from junitparser import Error, Failure, Skipped, TestCase, TestSuite

    from sc2harness.reports.junit import junit_document

    suite, cases = "sc2harness.diagnose", []
    for rule in diagnosis.rules:
        cases.append(case := TestCase(safe("".join(_name(rule, diagnosis))), suite))
        if rule.status != "right":
            case.result = [
                Failure(sentence(rule, diagnosis)) if rule.status == "wrong" else Skipped(rule.reason)
            ]
    for game in diagnosis.games:
        if game.status != "used":
            cases.append(case := TestCase(safe(game.file), suite))
            case.result = [(Skipped if game.status == "skipped" else Error)(safe(game.reason or ""))]
    if diagnosis.verdict == "nothing checked":
        cases.append(case := TestCase("the run as a whole", suite))
        case.result = [Error(diagnosis.verdict)]
    whole = TestSuite(suite)
    whole.add_testcases(cases)
    return junit_document(whole)
