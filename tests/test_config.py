import re

import pytest

from sc2harness.errors import ConfigError
from sc2harness.validation.config import configured, format_until, layered, parse_limit, parse_until
from sc2harness.validation.tolerances import DEFAULT_TOLERANCES, Tolerance, in_force

CONFIG = """
[[tool.sc2harness.tolerances]]
race = "Zerg"
unit_error = 3

[[tool.sc2harness.tolerances]]
unit_error = 2.5
gas_error = "off"

[[tool.sc2harness.tolerances]]
until = "3:00"
unit_error = 0.5
"""
SET = [
    Tolerance("unit_error", 3, race="Zerg"),
    Tolerance("unit_error", 2.5),
    Tolerance("gas_error", float("inf")),
    Tolerance("unit_error", 0.5, until=4032),
]


def limits(tolerances, measure, race):
    return {t.until: t.limit for t in in_force(tolerances, race) if t.measure == measure}


def read(tmp_path, content):
    (tmp_path / "c.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return configured(tmp_path / "c.toml")


@pytest.mark.parametrize(
    "content",
    [
        CONFIG,
        CONFIG.replace("tool.sc2harness.", ""),
        CONFIG.replace("\n", "\r\n").encode("utf-8-sig"),
        CONFIG.replace("Zerg", "zerg"),
    ],
    ids=["pyproject", "own file", "notepad", "lower case"],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == SET


def test_one_entry_may_be_a_plain_table(tmp_path):
    assert read(tmp_path, "[tolerances]\ntype_error = 1") == [Tolerance("type_error", 1)]


def test_the_nearest_pyproject_with_our_section_counts_up_to_the_repository_root(tmp_path):
    (tmp_path / "pyproject.toml").write_text(CONFIG)
    inner = tmp_path / "a" / "b"
    inner.mkdir(parents=True)
    (inner / "pyproject.toml").write_text("[tool.ruff]\n")
    assert configured(None, inner) == SET
    (inner.parent / ".git").mkdir()
    assert configured(None, inner) == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[[tolerances]]\nunit_eror = 1", "unknown key 'unit_eror'; did you mean 'unit_error'?"),
        ("[[tolerances]]\nunit-error = 1", "did you mean 'unit_error'?"),
        ("[[tolerance]]\nunit_error = 1", "did you mean 'tolerances'?"),
        ("[tool.sc2harness]\nunit_error = 1", "the keys here are tolerances"),
        ("[[tool.sc2harnes.tolerances]]\nunit_error = 1", "did you mean [tool.sc2harness]?"),
        ("[tool.sc2harness]\n[[tolerances]]\nunit_error = 1", "outside the section"),
        ("[tool.ruff]", "neither [tool.sc2harness] nor"),
        ("", "neither [tool.sc2harness] nor"),
        ("tolerances = 3", "expected a table"),
        ("[[tolerances]]\nrace = 'Zerg'", "sets no measure"),
        ("[[tolerances]]\nunit_error = 1\nrace = 'Elf'", "'Elf' is not a race"),
        ("[[tolerances]]\nunit_error = 1\nuntil = 180", 'in quotes, as in "5:00"'),
        ("[[tolerances]]\nunit_error = 1\nuntil = '0:00'", "nothing to check"),
        ("[[tolerances]]\nunit_error = -1", "a number from 0 up"),
        ("[[tolerances]]\nunit_error = nan", "a number from 0 up"),
        ("[[tolerances]]\nunit_error = true", "a number from 0 up"),
        ("[[tolerances]]\nunit_error = '1,5'", "a number from 0 up"),
        ("[[tolerances]]\nbirths_matched = 90", "a share from 0 to 1"),
        ("[[tolerances]]\nunit_error = 1\n[[tolerances]]\nunit_error = 2", "two limits"),
        ("[[tolerances]]\nunit_error = 1,5", "not valid TOML"),
        (CONFIG.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_mistake_names_the_file_and_its_cause(tmp_path, content, message):
    with pytest.raises(ConfigError, match=rf"c\.toml: .*{re.escape(message)}"):
        read(tmp_path, content)


def test_without_layers_the_defaults_stand():
    for race in ("Terran", "Protoss", "Zerg"):
        given, defaults = (
            {(t.measure, t.until, t.limit) for t in in_force(tolerances, race)}
            for tolerances in (layered(), DEFAULT_TOLERANCES)
        )
        assert given == defaults


def test_a_race_beats_all_races_wherever_it_stands_in_the_file():
    assert limits(layered(SET), "unit_error", "Zerg") == {None: 3, 4032: 0.5}
    assert limits(layered(SET), "unit_error", "Terran") == {None: 2.5, 4032: 0.5}
    assert limits(layered(SET), "gas_error", "Terran") == {}


def test_an_option_without_a_time_replaces_all_lower_limits_on_its_measure():
    assert limits(layered(SET, [parse_limit("unit_error", "9")]), "unit_error", "Zerg") == {None: 9}
    only_terran = layered(SET, [parse_limit("unit_error", "9@T")])
    assert limits(only_terran, "unit_error", "Terran") == {None: 9}
    assert limits(only_terran, "unit_error", "Zerg") == {None: 3, 4032: 0.5}


def test_an_option_with_a_time_replaces_only_that_window():
    assert limits(layered(SET, [parse_limit("unit_error", "1@3:00")]), "unit_error", "Zerg") == {
        None: 3,
        4032: 1,
    }


@pytest.mark.parametrize("text", ["", "x", "nan", "-1", "1@", "1@3", "1@1:00@2:00", "1@Z@T"])
def test_a_bad_option_is_refused(text):
    with pytest.raises(ConfigError):
        parse_limit("unit_error", text)


def test_a_window_is_shown_as_it_was_written():
    times = [f"2:{second:02}" for second in range(60)]
    assert [format_until(parse_until(time)) for time in times] == times
