"""Users' row files give the same values however they were saved, or an error that says where to look."""

import pytest

from sc2harness.errors import ConfigError
from sc2harness.reading import rows

COLUMNS = {"loop": rows.whole, "x": rows.number, "seen": rows.flag, "unit_tags": rows.wholes}
HEADER = "loop,x,seen,unit_tags\n"
PLAIN = HEADER + "4,1.5,true,7 8\n1200,2,,\n"


def read(tmp_path, content):
    path = tmp_path / "rows.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return rows.read_rows(path, COLUMNS, optional={"seen"})


SAVED = {
    "plain": PLAIN,
    "byte order mark and CRLF": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "tabs": PLAIN.replace(",", "\t"),
    "semicolons and decimal commas": "sep=;\nloop;x;seen;unit_tags\n4;1,5;TRUE;7 8\n1200,00;2;;\n",
    "title and empty rows": 'My tracker,,,\n,,,\n Loop ,X,Seen,Unit Tags\n4, 1.5,1, "7, 8"\n,,,\n1200,2\n\n',
    "pandas": ',unit_tags,loop,x,seen\n0,"[7, 8]",4.0,1.5,True\n1,[],1200.0,2.0,\n',
    "a name in a code page": b"name,loop,x,seen,unit_tags\nJos\xe9,4,1.5,yes,7 8\n,1200,2,,\n",
    "numbers as text": '{"loop": "4", "x": "1.5", "seen": "true", "unit_tags": ["7", "8"]}\n'
    '{"loop": "1200", "x": "2", "unit_tags": ""}',
    "JSON Lines": '{"loop": 4, "x": 1.5, "seen": true, "unit_tags": [7, 8], "more": {}}\r\n\n'
    '{"loop": 1200, "x": 2, "unit_tags": []}',
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_every_way_of_saving_gives_the_same_values(tmp_path, content):
    assert [values for _, values in read(tmp_path, content)] == [
        {"loop": 4, "x": 1.5, "seen": True, "unit_tags": (7, 8)},
        {"loop": 1200, "x": 2, "seen": None, "unit_tags": ()},
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (HEADER + ",,,\n", "has no rows"),
        (PLAIN.encode("utf-16"), "is not UTF-8"),
        ("loop,x,tags\n1,2,3\n", "has no column unit_tags"),
        ("loop,x,x,unit_tags\n", "row 1, column x: the header has it twice"),
        ("title\n\n" + PLAIN + "soon,1,,\n", "row 6, column loop: 'soon' is not a whole number"),
        (HEADER + "1.000,1,,\n", "row 2, column loop: '1.000'"),
        (HEADER + "-1,1,,\n", "row 2, column loop: '-1'"),
        (HEADER + "1,nan,,\n", "row 2, column x: 'nan' is not a number"),
        (HEADER + "1,1,maybe,\n", "row 2, column seen: 'maybe'"),
        (HEADER + "1,1,,2.31E+08\n", "row 2, column unit_tags: '2.31E+08'"),
        (HEADER + '1,1,,"262,145"\n', "row 2, column unit_tags: '262,145' may be one number or several"),
        (HEADER + "1,1,,7,8\n", "row 2: more cells than the header"),
        (HEADER + '1,1,,"7\n2,1,,8\n', "row 2: not valid CSV"),
        ('{"loop": 1, "x": 1, "unit_tags": []}\n{"loop": 2, "x"', "row 2: JSON Lines needs"),
        ('[{"loop": 1, "x": 1, "unit_tags": []}]', "row 1: JSON Lines needs"),
        ('{"loop": 1, "x": 1}', "row 1, column unit_tags: it is missing"),
        ('{"loop": true, "x": 1, "unit_tags": []}', "row 1, column loop: 'True'"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_cause(tmp_path, content, message):
    with pytest.raises(ConfigError) as error:
        read(tmp_path, content)
    assert message in str(error.value)


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "MOST_BYTES", len(PLAIN) - 1)
    with pytest.raises(ConfigError, match="larger than the limit"):
        read(tmp_path, PLAIN)
