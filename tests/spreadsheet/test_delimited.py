import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cartlib import delimited

TABLE = [["姓名", "ID", "分数"], ["张三, 同学", "007", "1,5"], ["李四同学", "008", ""]]


def written(rows, separator=",", ending="\r\n", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending, **options).writerows(rows)
    return text.getvalue()


def read(tmp_path, data):
    (tmp_path / "table.csv").write_bytes(data)
    return delimited.read_delimited(tmp_path / "table.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("above", [[], [["成绩"], []], [["成绩", "", ""], ["", "", ""]]])
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, encoding, separator, above):
    data = written([*above, *TABLE[:2], [], TABLE[2], ["", "", ""]], separator).encode(encoding)
    table = read(tmp_path, data)
    assert [table.names, *table.records.values()] == TABLE
    assert (table.header, table.separator) == (len(above), separator)
    assert table.to_bytes({}) == data


def test_one_column_and_a_nameless_index_keep_their_headers(tmp_path):
    assert read(tmp_path, b"y\n1\n2\n").names == ["y"]
    assert read(tmp_path, b",x,y\n0,1,2\n1,3,4\n").names == ["", "x", "y"]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "answer", ["| a | b |\n|---|---|\n" + "| 1 | 2 |\n" * 30, "First, this; then, that.\n" * 300]
)
def test_tables_and_prose_in_cells_do_not_mislead(tmp_path, separator, answer):
    rows = [["id", "answer", "mark"], *([id, answer.strip(), ""] for id in "abc")]
    assert read(tmp_path, written(rows, separator).encode()).rows == rows


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("王芳", "gbk"), ("刘伟", "gbk"), ("陈静", "gbk"), ("José Müller", "cp1252")],
)
def test_one_name_in_an_english_sheet_tells_the_encoding(tmp_path, name, encoding):
    rows = [["Student", "Section"], *[["An Example", "Machine Learning"]] * 60, [name, "Trees"]]
    assert read(tmp_path, written(rows).encode(encoding)).rows == rows


def test_a_change_touches_only_its_cell(tmp_path):
    table = read(tmp_path, b'"a", b ,c\r\n"x ""1"",\n2", 007 ,\nshort')
    assert table.to_bytes({(1, 2): "1,5", (2, 2): "3"}) == (
        b'"a", b ,c\r\n"x ""1"",\n2", 007 ,"1,5"\nshort,,3'
    )


CELLS = st.text('ab,;" \n', max_size=5)


@settings(derandomize=True, max_examples=100)
@given(st.lists(CELLS, min_size=2, max_size=4), st.integers(0, 1), CELLS)
def test_a_changed_row_reads_back_through_the_csv_module(row, column, text):
    line = delimited.with_cell(written([row]), column, text, ",")
    row[column] = text
    assert list(csv.reader(io.StringIO(line, newline=""))) == [row]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'a,b\n"1,2\n3,4\n', "quote"),
        (b"", "empty"),
        (b",,\n\n", "empty"),
        (b"PK\x03\x04" + bytes(range(256)), "Save it as CSV"),
    ],
)
def test_what_is_not_a_table_is_refused(tmp_path, data, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, data)
