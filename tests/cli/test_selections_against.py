"""`selections --against`, on right trackers and on trackers with one planted fault."""

import csv
import json
from dataclasses import asdict

import pytest
from typer.testing import CliRunner

from sc2harness import compare_selections
from sc2harness.cli import app
from sc2harness.errors import ConfigError
from sc2harness.model import GroupAction, GroupUpdate
from tests.support.corpus import public
from tests.support.script import Script
from tests.support.writers import write

A, B, C = 30 << 18 | 1, 31 << 18 | 1, 32 << 18 | 1
RIGHT = [
    (10, 1, 10, [A, B, C]),
    (20, 1, 1, [A, B, C]),
    (30, 1, 10, [A, C]),  # B is deselected.
    (40, 1, 2, [A, C]),  # They are stolen into group 2,
    (40, 1, 10, [A, B, C]),
    (40, 1, 10, [B]),
    (40, 1, 1, [B]),  # which leaves B in group 1.
    (40, 1, 10, [A, C]),
    (50, 1, 10, [A]),  # C dies.
    (400, 1, 10, [B]),
    (410, 1, 10, [A]),  # Group 2 is recalled, without its dead.
]


@pytest.fixture(scope="module")
def replay():
    zerg = Script().player("Zerg", user_ids=[3])
    assert [zerg.birth(0, "Roach") for _ in range(5)][2:] == [A, B, C]
    zerg.select(10, A, B, C)
    zerg.set_group(20, 1)
    zerg.change_selection(30, remove=[B])
    zerg.script.game_events.append(GroupUpdate(40, 3, 2, GroupAction.STEAL_SET, None))
    zerg.groups[2] = [A, C]
    zerg.recall(40, 1)
    zerg.change_selection(40, remove=[A, C])
    zerg.set_group(40, 1)
    zerg.select(40, A, C)
    zerg.death(50, C)
    zerg.change_selection(50, remove=[C])
    zerg.recall(400, 1)
    zerg.recall(405, 1)
    zerg.recall(410, 2)
    return zerg.script.replay(500)


@pytest.fixture
def save(tmp_path):
    def save(rows):
        with (tmp_path / "rows.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("loop", "player_id", "group", "unit_tags"), *rows])
        return tmp_path / "rows.csv"

    return save


def run(game, *options):
    return CliRunner().invoke(app, ["selections", str(game), *map(str, options)], catch_exceptions=False)


def every_list_after_every_row():
    lists = dict.fromkeys(range(11), ())
    for loop, player_id, group, tags in RIGHT:
        lists[group] = tags
        yield from ((loop, player_id, *held) for held in lists.items())


FORMS = {
    "each change": RIGHT,
    "each event": [*RIGHT[:-1], (405, 1, 10, [B]), RIGHT[-1]],
    "each loop": list({(row[0], row[2]): row for row in RIGHT}.values()),
    "every list": list(every_list_after_every_row()),
    "sorted by group, tags descending": sorted(
        ((*row[:3], row[3][::-1]) for row in RIGHT), key=lambda r: r[2]
    ),
}


@pytest.mark.parametrize("rows", FORMS.values(), ids=FORMS)
def test_a_right_tracker_passes_however_often_it_writes(replay, save, rows):
    compared = compare_selections(replay, save(rows))
    assert (compared.differences, compared.events, compared.differing) == ([], 12, 0)


@pytest.mark.parametrize("at", range(len(RIGHT)))
def test_any_one_wrong_or_missing_row_is_found(replay, save, at):
    loop, player_id, group, tags = RIGHT[at]
    wrong = [*RIGHT[:at], (loop, player_id, group, [*tags, tags[-1]]), *RIGHT[at + 1 :]]
    first = compare_selections(replay, save(wrong)).differences[0]
    assert (first.row, first.loop, first.group, first.ours) == (at + 2, loop, group, tuple(tags))
    first = compare_selections(replay, save(RIGHT[:at] + RIGHT[at + 1 :])).differences[0]
    assert (first.loop, first.group) == (loop, group)


FAULTS = {
    "a steal empties other groups": (
        [*RIGHT[:4], (40, 1, 1, []), (40, 1, 10, []), *RIGHT[7:9], (400, 1, 10, []), RIGHT[10]],
        "after a steal",
    ),
    "the dead are removed": ([*RIGHT[:9], (50, 1, 2, [A]), *RIGHT[9:]], "dead units dropped"),
    "a recall prunes": ([*RIGHT, (410, 1, 2, [A])], "a recall changed its group"),
    "a list from nowhere": ([*RIGHT, (450, 1, 7, [A])], "change without an event"),
    "a mask is ignored": ([*RIGHT[:-1], (410, 1, 10, [A, C])], "deselection by mask"),
    "the file is cut short": (RIGHT[:-2], "after the last row"),
}


@pytest.mark.parametrize(("rows", "kind"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_named(replay, save, rows, kind):
    assert {found.kind for found in compare_selections(replay, save(rows)).differences} == {kind}


def test_what_only_carries_a_difference_on_is_not_blamed(replay, save):
    rows = [*RIGHT[:2], (30, 1, 10, [B, C]), (40, 1, 2, [B, C]), *RIGHT[4:-1], (410, 1, 10, [B])]
    compared = compare_selections(replay, save(rows))
    assert ([found.loop for found in compared.differences], compared.differing) == ([30], 3)


def test_the_replay_takes_a_side_only_where_it_has_evidence(replay, save):
    def supported(fault):
        return compare_selections(replay, save(FAULTS[fault][0])).differences[0].supported

    assert (supported("a mask is ignored"), supported("a recall prunes")) == ("ours", "neither")


def test_the_command_shows_the_event_and_both_lists(replay, save, tmp_path):
    game, rows = write(replay, tmp_path / "game.SC2Replay"), save(FAULTS["a mask is ignored"][0])
    result = run(game, "--against", rows)
    assert result.exit_code == 1
    assert result.stdout.splitlines()[:10] == [
        "first difference: row 12, loop 410 (0:18), player 1, the active selection",
        "  kind:        deselection by mask",
        "  event:       recall with Mask, positions 1",
        f"  before:      {B}",
        f"  ours:        {A}",
        f"  theirs:      {A} {C}",
        f"  only theirs: {C}",
        "",
        "player 1: the replay supports our lists (violations: ours 0, theirs 1)",
        "  their first: dead unit selected, loop 410",
    ]
    (found,) = compare_selections(replay, rows).differences
    assert run(game, "--against", rows, "--format", "jsonl").stdout == json.dumps(asdict(found)) + "\n"
    assert "\n12,410,1,3,10,deselection by mask," in run(game, "--against", rows, "--format", "csv").stdout
    assert run(game, "--against", save([])).exit_code == 2
    assert run(game, "--against", save(RIGHT), "--living").exit_code == 2


@pytest.mark.parametrize(
    ("row", "column"), [((501, 1, 1, ""), "loop"), ((1, 0, 1, ""), "player_id"), ((1, 1, 11, ""), "group")]
)
def test_a_row_that_cannot_be_of_this_game_is_refused(replay, save, row, column):
    with pytest.raises(ConfigError, match=f"row 3, column {column}: "):
        compare_selections(replay, save([RIGHT[0], row]))


def test_every_player_needs_rows_and_archon_mode_its_users(save):
    script = Script()
    terran, archon = script.player("Terran"), script.player("Zerg", user_ids=[1, 2])
    with pytest.raises(ConfigError, match="holds no selection"):
        compare_selections(script.replay(50), save([(5, 1, 10, "")]))
    terran.select(5, terran.town_hall)
    archon.select(6, archon.town_hall)
    replay, rows = script.replay(50), save([(5, 1, 10, terran.town_hall)])
    assert [found.kind for found in compare_selections(replay, rows).differences] == [
        "no rows for the player"
    ]
    assert compare_selections(replay, rows, player_id=1).differences == []
    with pytest.raises(ConfigError, match="row 2, column user_id"):
        compare_selections(replay, save([(6, 2, 10, archon.town_hall)]))


@pytest.mark.corpus
@pytest.mark.parametrize("output_format", ["csv", "jsonl"])
def test_our_own_rows_of_a_real_game_pass(tmp_path, output_format):
    game, rows = public("pro/93333-36bf9bb3.SC2Replay"), tmp_path / "rows"
    rows.write_text(run(game, "--format", output_format).stdout, encoding="utf-8")
    result = run(game, "--against", rows)
    assert result.exit_code == 0
    assert result.stdout == "3973 rows agree with ours at all 4387 selection events\n"
