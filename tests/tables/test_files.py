import shutil
from pathlib import Path

import pytest

from sc2harness.errors import TableError
from sc2harness.tables import constants_for, load_tables, table_files, write_tables
from sc2harness.tables.files import MAX_BYTES, read_table, table_text

STORED = Path(__file__).with_name("format-1.json")


def constants(base_build):
    tables = load_tables()
    return constants_for(base_build, min(tables, key=lambda table: table.distance(base_build)), tables)


def test_a_table_of_format_1_opens_whole():
    table = read_table(STORED)
    assert (table.base_builds, table.abilities[175, 0].product, table.unit_links[81]) == (
        (75689,),
        "Probe",
        "Nexus",
    )
    assert table_text(table).replace(".0]", "]").replace(".0,", ",") == STORED.read_text(encoding="utf-8")


def test_a_table_saved_by_a_windows_editor_is_the_same(tmp_path):
    (tmp_path / "A.JSON").write_text(STORED.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert table_text(load_tables(tmp_path)[0]) == table_text(read_table(STORED))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text.replace('"format": 1', '"format": 2').encode(), "has format 2"),
        (lambda text: text[:500].encode(), "truncated"),
        (lambda text: text.encode("utf-16"), "UTF-8"),
        (lambda text: text.replace('"games"', '"gmaes"').encode(), "gmaes"),
        (lambda text: text.replace('"caster"', '"castor"').encode(), "columns"),
        (lambda text: text.replace("[175,0,", "[155,0,").encode(), "155/0 is listed twice"),
        (lambda text: text.replace('"train","Probe"', '"train",null').encode(), "175/0 needs"),
        (lambda text: text.replace("[272]", "[0]").encode(), "too small"),
        (lambda text: b" " * (MAX_BYTES + 1), "larger than"),
    ],
)
def test_a_bad_table_is_refused_with_its_name_and_the_cause(tmp_path, spoil, cause):
    (tmp_path / "mine.json").write_bytes(spoil(STORED.read_text(encoding="utf-8")))
    with pytest.raises(TableError, match=rf"mine\.json.*{cause}"):
        load_tables(tmp_path)


def test_a_folder_without_tables_is_an_error(tmp_path):
    with pytest.raises(TableError, match="holds no ability table"):
        load_tables(tmp_path)


def test_a_rebuild_removes_only_the_tables_that_it_covers(tmp_path):
    shutil.copy(STORED, tmp_path / "old.json")
    shutil.copy(table_files()[0], tmp_path / "other.json")
    (tmp_path / "notes.json").write_text("[]")
    write_tables([read_table(STORED)], tmp_path, replace_covered=True)
    assert sorted(path.stem for path in tmp_path.iterdir()) == ["format-1", "notes", "other"]


def test_constants_follow_the_patch():
    assert [constants(build).prices["Queen"] for build in (76052, 75689, 93333)] == [
        (150, 0),
        (175, 0),
        (175, 0),
    ]
    assert [constants(build).loops["TrainObserver"] for build in (76052, 93333)] == [480, 400]
    assert [constants(build).rules["starting_workers"] for build in (96883, 97563, 99999)] == [12, 8, 8]
    assert [constants(build).rules["larva_loops"] for build in (76052, 97364, 97563)] == [240, 213, 222]
    assert (constants(76052).supply["Disruptor"], constants(97563).loops["TrainAdept"]) == (3, 736)


def test_everything_that_a_table_makes_has_a_time_and_a_price():
    for table in load_tables():
        known = constants_for(table.base_builds[0], table, load_tables())
        made = [ability for ability in table.abilities.values() if ability.product]
        untimed = [a.name for a in made if a.kind not in ("warp_in", "build") and a.name not in known.loops]
        assert made and untimed == [], table.name
        assert [a.product for a in made if a.product not in known.prices] == [], table.name


def test_the_units_of_one_link_are_trained_by_one_building():
    """The emulator refuses every order whose caster is wrong."""
    for table in load_tables():
        trained = {(a.link, a.caster) for a in table.abilities.values() if a.kind == "train"}
        assert len(trained) == len(dict(trained)) > 0, table.name
