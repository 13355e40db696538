"""Another project's selections or ability table beside ours, as text and JSON."""

from collections import Counter
from collections.abc import Iterator

from sc2harness.clock import format_time
from sc2harness.discovery.other_table import Entry
from sc2harness.model import ACTIVE_SELECTION, Tags
from sc2harness.reports.data import json_text
from sc2harness.reports.terminal import listing
from sc2harness.validation.other_tracker import SelectionComparison, SelectionDifference

_TAGS_SHOWN = 8
_SUPPORT = {
    "ours": "the replay supports our lists",
    "theirs": "the replay supports their lists",
    "neither": "the replay's checks cannot tell which side is right",
}


def _tags(tags: Tags) -> str:
    more = f" and {len(tags) - _TAGS_SHOWN} more" if len(tags) > _TAGS_SHOWN else ""
    return " ".join(map(str, tags[:_TAGS_SHOWN])) + more or "nothing"


def _first_difference(found: SelectionDifference) -> Iterator[str]:
    row = "a missing row" if found.row is None else f"row {found.row}"
    group = "the active selection" if found.group == ACTIVE_SELECTION else f"group {found.group}"
    time = f"loop {found.loop} ({format_time(found.loop)})"
    yield f"first difference: {row}, {time}, player {found.player_id}, {group}\n"
    yield f"  kind:        {found.kind}\n"
    mask = f", positions {_tags(found.mask)}" if found.mask else ""
    yield f"  event:       {found.event}{mask}" + (
        f", adding {_tags(found.added)}\n" if found.added else "\n"
    )
    lists = {"before": found.before, "ours": found.ours, "theirs": found.theirs}
    for name, own, other in (("ours", found.ours, found.theirs), ("theirs", found.theirs, found.ours)):
        if only := Counter(own) - Counter(other):
            lists[f"only {name}"] = tuple(only.elements())
    yield from (f"  {name + ':':12} {_tags(tags)}\n" for name, tags in lists.items())


def comparison_text(compared: SelectionComparison) -> Iterator[str]:
    differences = compared.differences
    if not differences:
        yield f"{compared.rows} rows agree with ours at all {compared.events} selection events\n"
        return
    yield from _first_difference(differences[0])
    yield "\n"
    for player_id, supported in sorted({(found.player_id, found.supported) for found in differences}):
        ours, theirs = compared.our_checks[player_id], compared.their_checks[player_id]
        counts = f"ours {ours.violations}, theirs {theirs.violations}"
        yield f"player {player_id}: {_SUPPORT[supported]} (violations: {counts})\n"
        for violation in theirs.findings[:1]:
            yield f"  their first: {violation.check}, loop {violation.loop}\n"
    kinds: dict[tuple[str, str], list[SelectionDifference]] = {}
    for found in differences:
        kinds.setdefault((found.kind, found.event), []).append(found)
    rows = [(len(found), *kind, found[0].loop, found[0].row) for kind, found in kinds.items()]
    headers = ("differences", "kind", "event", "first loop", "row")
    yield "\n"
    yield from listing(headers, sorted(rows, key=lambda row: -row[0]), right=(headers[0], *headers[3:]))
    yield f"\nthese leave a list wrong after {compared.differing} of {compared.events} selection events\n"


def entries_json(entries: list[Entry], left_out: list[dict[str, str]]) -> str:
    return json_text({"format": 1, "entries": entries, "left_out": left_out})


def entries_text(entries: list[Entry]) -> Iterator[str]:
    """For each table, the entries that players used and that do not agree, then the counts."""
    for number, table in enumerate(dict.fromkeys(entry.table for entry in entries)):
        own = [entry for entry in entries if entry.table == table]
        shown = sorted(
            (entry for entry in own if entry.status != "agrees" and entry.ours),
            key=lambda entry: (entry.status, -entry.commands),
        )
        yield "\n" if number else ""
        if shown:
            headers = ("status", "link", "index", "theirs", "ours", "commands", "reason")
            rows = ([getattr(entry, name) for name in headers] for entry in shown)
            yield from listing(headers, rows, right=("link", "index", "commands"))
        count = Counter(entry.status for entry in own)
        unused = sum(not entry.commands for entry in own)
        yield (
            f"games of {table}: agrees {count['agrees']}, conflict {count['conflict']}, "
            f"missing {count['missing']}, unjudged {count['unjudged']} ({unused} never used)\n"
        )
