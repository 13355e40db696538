import csv
import json
from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from rich.text import Text

from sc2harness.reports.data import csv_lines, json_lines, json_text
from sc2harness.reports.terminal import safe, table

ANY_TEXT = st.text(st.characters(exclude_categories=()))


def test_what_steers_a_terminal_is_shown_and_names_are_not_touched():
    assert safe("a\x1b[2J\r\n\x9b\u202eb\udcff") == r"a\x1b[2J\r\n\x9b\u202eb\udcff"
    assert safe("저그\u3000Ünï [b]") == "저그\u3000Ünï [b]"


@given(ANY_TEXT)
@example("\uffff\x00")
def test_safe_text_is_one_line_that_xml_can_carry(text):
    element = ElementTree.Element("a", name=safe(text))
    assert ElementTree.fromstring(ElementTree.tostring(element, "utf-8")).get("name") == safe(text)
    assert len(safe(text).splitlines()) <= 1


@pytest.mark.parametrize("terminal", [True, False])
def test_a_table_keeps_each_row_whole_and_shows_markup_as_text(terminal, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: terminal)
    long = "x" * 300
    drawn = table(["name", "n"], [["[red]저그:smile:", 10], [long, None]], ["n"])
    assert (Text.from_ansi(drawn).plain if terminal else drawn).splitlines() == [
        "name".ljust(300) + "   n",
        "[red]저그:smile:".ljust(298) + "  10",
        long + "   -",
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "  =1", "\uff1d1"])
def test_csv_text_is_never_a_formula(text):
    assert list(csv.reader(csv_lines(["a"], [[text]])))[1] == [f"'{text}"]


def test_csv_cells():
    row = [-1, -0.5, None, True, (1, 2), 'a,"b"', "\t=1\n"]
    assert list(csv_lines(["h"], [row])) == ["h\n", '-1,-0.5,,true,1 2,"a,""b""",\\t=1\\n\n']


@given(st.text(st.characters(exclude_categories=("Cs",))))
def test_json_is_ascii_and_loses_nothing(text):
    assert json_text([text]).isascii()
    assert [json.loads(line) for line in json_lines([{"a": text}, 1])] == [{"a": text}, 1]
