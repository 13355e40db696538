"""A validation run as JUnit XML: one test case per game, red exactly where the game fails the run."""

from collections.abc import Iterator

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from sc2harness.dataset.verdict import Judged, Run
from sc2harness.reports.findings import change_line, explanation
from sc2harness.reports.terminal import safe

_SUITE = "sc2harness.validate"


def _case(game: Judged) -> TestCase:
    result = game.row.result
    case = TestCase(safe(result.file), _SUITE)
    changes = game.comparison.changes if game.comparison else ()
    message = next((change_line(change) for change in changes if change.worse), result.reason)
    outcome: Error | Failure | Skipped
    if game.fails:
        outcome = (Error if result.status == "unreadable" else Failure)(safe(message or result.status))
    elif result.status != "passed":
        known = "" if result.status == "skipped" else f"{result.status}, but no worse than the baseline: "
        outcome = Skipped(safe(known + (message or "")))
    else:
        return _with_notes(case, game)
    outcome.text = "\n".join([*map(change_line, changes), *explanation(result)])
    case.result = [outcome]
    return _with_notes(case, game)


def _with_notes(case: TestCase, game: Judged) -> TestCase:
    table, original = game.row.result.table, game.row.duplicate_of
    notes = [table.note if table else None, original and f"the same game as {original}"]
    if any(notes):
        case.system_out = "\n".join(safe(note) for note in notes if note)
    return case


def junit_report(run: Run) -> Iterator[str]:
    cases = [_case(game) for game in run]
    for file in run.baseline.missing if run.baseline else ():
        cases.append(TestCase(safe(file), _SUITE))
        cases[-1].result = [Skipped("in the baseline, but not in this run")]
    # A CI server that reads only this file must not show such a run as green.
    if run.failures or run.verdict in ("nothing checked", "interrupted"):
        cases.append(TestCase("the run as a whole", _SUITE))
        outcome = Failure("; ".join(run.failures)) if run.failures else Error(run.verdict)
        outcome.text = run.unchecked or ""
        cases[-1].result = [outcome]
    suite = TestSuite(_SUITE)
    if run.summary.not_checked:
        suite.add_property("not checked", ", ".join(run.summary.not_checked))
    suite.add_testcases(cases)
    return junit_document(suite)


def junit_document(suite: TestSuite) -> Iterator[str]:
    document = JUnitXml("sc2harness")
    document.add_testsuite(suite)
    document.update_statistics()
    yield '<?xml version="1.0" encoding="utf-8"?>\n'
    yield document.tostring().decode() + "\n"
