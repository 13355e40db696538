"""The scores of movement as text."""

from sc2harness.reports.terminal import table
from sc2harness.validation.movement_scores import MISSING_CELLS, MovementScores

_HEADERS = ("", "samples", "emulated", "stays at birthplace", "at last target")


def movement_text(scores: MovementScores) -> str:
    rows = []
    for layer in ("air", "ground"):
        each = [getattr(errors, layer) for errors in (scores, scores.birthplace, scores.last_target)]
        cells = (errors and f"{errors.median:.1f}/{errors.p90:.1f}" for errors in each)
        rows.append((layer, each[0].samples if each[0] else 0, *cells))
    precision = "-" if scores.precision is None else f"{scores.precision:.2f}"
    missing = f"{scores.missing} samples have no row, and count as {MISSING_CELLS} cells off.\n"
    return (
        "Error of positions in cells, as median/90th percentile:\n"
        + table(_HEADERS, rows, _HEADERS[1:])
        + f"Who fought: precision {precision}, recall {scores.recall:.2f}, F1 {scores.f1:.2f}.\n"
        + missing * bool(scores.missing)
    )
