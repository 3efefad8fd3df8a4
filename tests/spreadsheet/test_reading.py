"""A table gives the same frame however it was saved, or a message that names the cause."""

import io
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import cartlib
from cartlib import datasets, spreadsheet
from cartlib.spreadsheet import looks_like_id, overview, read_table

CLEAN = """\
city,moved in,rent,kind
Zürich,2024-01-31,1250.5,flat
Málaga,2024-02-03,,house
Zürich,,-980,flat
"""
EXPECTED = {
    "city": ["Zürich", "Málaga", "Zürich"],
    "moved in": [pd.Timestamp("2024-01-31"), pd.Timestamp("2024-02-03"), None],
    "rent": [1250.5, None, -980],
    "kind": ["flat", "house", "flat"],
}
SHORT = ["25/12/58", "24/01/15", "1.2.10", "7月16日"]


def values(column):
    return [None if pd.isna(value) else value for value in column]


@pytest.fixture
def read(tmp_path):
    def read(content, *target, encoding="utf-8", **options):
        (tmp_path / "table.csv").write_bytes(content.encode(encoding))
        return read_table(tmp_path / "table.csv", *target, **options)

    return read


@pytest.fixture
def column(read):
    """Read some cells as one column of a file with semicolons."""

    def column(cells, **options):
        rows = "".join(f"row;{cell}\n" for cell in cells)
        return values(read(f"label;a\n{rows}", **options)["a"])

    return column


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("1250.5", "1.250,50"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n") + ",,,,\n",
        CLEAN.replace(",,", ",n/a,"),
        CLEAN.replace(",,", ",#DIV/0!,"),
        CLEAN.replace("2024-01-31", "31/01/2024").replace("2024-02-03", "3/2/2024"),
        CLEAN.replace("1250.5", '"$1,250.50"').replace("-980", "($980)"),
        CLEAN.replace("ü", "u\u0308", 1),
        CLEAN.replace("rent", "RENT "),
        CLEAN.replace("kind\n", "kind\n\n,, ,\n"),
        f"Rents of 2024\n\n{CLEAN}\nTotal,,270.5,\n",
    ],
)
def test_a_table_is_the_same_however_it_is_typed(read, content):
    assert {name: values(cells) for name, cells in read(content, "rent").items()} == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_chinese_table_is_the_same_in_any_encoding(read, encoding):
    rows = "北京,2024年1月31日,５２００\n上海,2024年2月3日,缺失\n广州,,3100\n"
    frame = read(f"城市,入住日期,租金（元）\n{rows}", encoding=encoding)
    assert values(frame["城市"]) == ["北京", "上海", "广州"]
    assert values(frame["入住日期"]) == EXPECTED["moved in"]
    assert values(frame["租金（元）"]) == [5200, None, 3100]


@pytest.mark.parametrize("name", ["penguins", "abalone", "loan", "wine"])
def test_a_clean_file_reads_as_in_pandas(name):
    path = datasets.DATA / f"{name}.csv"
    pd.testing.assert_frame_equal(read_table(path).reset_index(drop=True), pd.read_csv(path))


def test_a_column_of_gaps_is_kept_as_numbers(read):
    assert read("a,b\n1,\n2,n/a\n")["b"].dtype == float


def test_the_index_is_the_row_number_in_a_spreadsheet(read):
    assert read("A title\n\na,b\n1,2\n\n3,4\n").index.tolist() == [4, 6]


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1,234", "5,5"], {}, [1.234, 5.5]),
        (["1,234", "1,234,567"], {}, [1234, 1234567]),
        (["1.234", "0.5"], {}, [1.234, 0.5]),
        (["1 234,5", "1'000"], {}, [1234.5, 1000]),
        (["1.234", "2.500"], {"decimal": ","}, [1234, 2500]),
        (["1.234", "2.500"], {"decimal": "."}, [1.234, 2.5]),
        (["12 %", "−3%", "0.7%"], {}, [0.12, -0.03, 0.007]),
        (["4-", "1E3", ".5"], {}, [-4, 1000, 0.5]),
        (["3205元", "980 元", "75"], {}, [3205, 980, 75]),
        (["85㎡", "120.5㎡"], {}, [85, 120.5]),
        (["3元5", "4元"], {}, ["3元5", "4元"]),
        (["$5", "€5"], {}, ["$5", "€5"]),
        (["1.2万", "3000"], {}, ["1.2万", "3000"]),
        (["31/01/2024", "01/31/2024"], {}, ["31/01/2024", "01/31/2024"]),
        (["+", "-", "+"], {}, ["+", "-", "+"]),
        (["US", "NA", "DE"], {}, ["US", "NA", "DE"]),
        (["male", "NA", "female"], {}, ["male", None, "female"]),
        (["AaBb", "AABB", "aabb"], {}, ["AaBb", "AABB", "aabb"]),
        (["10²", "10³"], {}, ["10²", "10³"]),
        (["yes", "no", "Yes", "Yes"], {"merge": "a"}, ["Yes", "no", "Yes", "Yes"]),
        (["7.5", "-999.0"], {"missing": [-999]}, [7.5, None]),
        (["7", "-999"], {"missing": [-999]}, [7, None]),
        (["7", "8"], {"text": "A"}, ["7", "8"]),
        (["007", "012"], {}, ["007", "012"]),
        (["110101199003070011"], {}, ["110101199003070011"]),
        (["0", "1", "2", "3+"], {}, ["0", "1", "2", "3+"]),
        (["Aa", "AA", "aa"], {}, ["Aa", "AA", "aa"]),
        (["None", "Some"], {}, ["None", "Some"]),
        (["1-2", "10-20", "May"], {}, ["1-2", "10-20", "May"]),
    ],
)
def test_numbers_are_told_from_codes_and_words(column, cells, options, expected):
    assert column(cells, **options) == expected


@pytest.mark.parametrize(
    ("cell", "options"),
    [
        *[(cell, {}) for cell in ("2024/2/3", "3.2.2024", "3 Feb 2024", "February 3, 2024")],
        *[(cell, {}) for cell in ("03-Feb-2024", "2024年2月3日", "2024-02-03T01:00:00+01:00")],
        ("03/02/2024", {"day_first": True}),
        ("2024-02-03", {"day_first": True}),
        ("24/02/03", {"short_dates": ("%y/%m/%d", 2000)}),
        ("03-Feb-24", {"short_dates": ("%d-%b-%y", 1950)}),
        ("2月3日", {"short_dates": ("%m月%d日", 2024)}),
        ("2/3/2024 0:00", {"day_first": False}),
    ],
)
def test_a_date_is_read_in_any_spelling(column, cell, options):
    assert column([cell], **options) == [pd.Timestamp("2024-02-03")]


def test_one_column_settles_what_another_leaves_open(read):
    frame = read("a;b;c;d\n1.234;0,5;01/02/2024;31/12/2024\n")
    assert (frame.loc[2, "a"], frame.loc[2, "c"]) == (1234, pd.Timestamp("2024-02-01"))


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), max_examples=40)
@given(st.lists(st.integers(-(10**12), 10**12), min_size=1), st.sampled_from([",.", ".,", " ,"]))
def test_any_amount_of_money_comes_back(column, cents, marks):
    cells = [f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks)) for amount in cents]
    assert column(cells) == [amount / 100 for amount in cents]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a;y\n1.234;1\n2.500;2\n", "Row 2 of column 'a' holds '1.234'.*decimal="),
        ('a,y\n"1,234",1\n7,2\n', "Row 2 of column 'a' holds '1,234'.*decimal="),
        ("a,y\n01/01/2024,1\n01/02/2024,2\n", "Row 3 .*day_first="),
        *[(f"a,y\n{cell},1\n{cell},2\n", "Row 2 .*short_dates=.*text=") for cell in SHORT],
        ("5.1,3.5,setosa\n4.9,3,setosa\n", "Row 1 holds '5.1'.*header=0"),
        ("sunny,no\nrainy,yes\nsunny,no\n", "Row 1 holds 'sunny'.*header=0"),
        ("a,y\n1,5,6\n2,7,8\n", "Row 2 holds '1'.*header="),
        ('"a","y"\n"1",5,6\n"1",7,8\n', "Row 2 holds '1'.*header="),
        ("a,y\nu,1\nu,2\nu,3\nu,4\nu,about 5\n", r"Row 6 .*missing=.*\['about 5'\].*text=\['y'\]"),
        ("a,y\n1,2\n3,4\n5,6,7\n", "Row 4 has more cells"),
        ("a,a,y\n1,2,3\n", "Two columns are called 'a'"),
        ("a,b\n1,2\n", "called 'y'. The columns are: a, b"),
        ("a,y\n", "no rows"),
        ("a,y\n1,\n2,\n", "two different numbers or classes"),
        ("a,y\n1,2024-01-01\n2,2024-01-02\n", "two different numbers or classes"),
        ("PK\x03\x04 a workbook", "Save it as CSV"),
    ],
)
def test_a_file_that_cannot_be_trusted_gets_its_cause(read, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content, "y")


@pytest.mark.parametrize("separator", [" ", "\t", ",", ";"])
@pytest.mark.parametrize("names", [("1", "2"), ("Mazda RX4", "Fiat 128")])
def test_the_row_names_of_write_table_are_a_column_as_those_of_write_csv_are(
    read, separator, names, capsys
):
    content = '"a"|"y"\n"{}"|5|"u v"\n"{}"|NA|"w"\n'.format(*names).replace("|", separator)
    table = read(content, "y")
    assert "row names" in capsys.readouterr().err
    by_pandas = pd.read_csv(io.StringIO(content), sep=separator).reset_index(names="column 1")
    pd.testing.assert_frame_equal(table, by_pandas.set_axis([2, 3]), check_dtype=False)
    assert table.equals(read(f'""{separator}{content}', "y"))


@pytest.mark.parametrize(
    "content", ['"Flats"\n"a","y"\n"u",1\n"v",2\n', '"a","y"\n"u",1,\n"v",2,\n']
)
def test_a_title_or_a_last_separator_is_not_taken_for_row_names(read, content, capsys):
    assert read(content, "y").to_dict("list") == {"a": ["u", "v"], "y": [1, 2]}
    assert "row names" not in capsys.readouterr().err


def test_text_keeps_a_column_exactly(column, capsys):
    cells = ["NA", "-", "Yes", "yes", "１０²", "a  b ", "1,50", "25/12/58"]
    assert column(cells, text="a") == cells
    assert capsys.readouterr().err == ""


def test_the_earliest_year_gives_the_century(column):
    days = column(["25/12/58", "01/02/03"], short_dates=("%d/%m/%y", 1950))
    assert days == [pd.Timestamp("1958-12-25"), pd.Timestamp("2003-02-01")]


@pytest.mark.parametrize("word", ["unknown", "/", "无"])
def test_one_word_among_many_ratings_is_asked_about(column, word):
    cells = [*"123" * 100, word]
    with pytest.raises(ValueError, match=rf"Row 302 .*missing=.*'a': \['{word}'\].*skip=\[302\]"):
        column(cells)
    assert column(cells, missing=[word]) == [*[1, 2, 3] * 100, None]
    assert column(cells, skip=[302]) == [1, 2, 3] * 100


def test_a_word_can_be_a_gap_in_one_column_alone(read):
    frame = read("rooms,lift\n2,有\n无,无\n", missing={"rooms": ["无"]})
    assert (values(frame["rooms"]), values(frame["lift"])) == ([2, None], ["有", "无"])


@pytest.mark.parametrize("missing", [["暂无"], {"area": ["暂无"]}])
def test_the_advice_on_gaps_keeps_those_already_given(read, missing):
    content = "city,area,rent\n" + "a,1,2\nb,3,4\n" * 5 + ",暂无,2\nb,3,面议\n"
    advised = {"area": ["暂无"], "rent": ["面议"]}
    with pytest.raises(ValueError, match=re.escape(f"missing={advised}")):
        read(content, missing=missing)
    assert read(content, missing=advised).isna().sum().tolist() == [1, 1, 1]


def test_the_chinese_penguins_are_the_translated_table():
    cartlib.set_language("zh")
    expected = datasets.penguins(complete=False).translated().frame
    pd.testing.assert_frame_equal(pd.read_csv(datasets.DATA / "penguins_zh.csv"), expected)


def test_the_header_can_be_named(read):
    assert read("1,2\n3,4\n", header=0).to_dict("list") == {"column 1": [1, 3], "column 2": [2, 4]}
    assert list(read("land,1990\na,1\nb,2\n", header=1)) == ["land", "1990"]
    assert list(read("land,1990\na,1\nb,2\n", "1990")) == ["land", "1990"]


SALES = "shop,sold,price\na,10,1.5\nb,20,2\nc,61,4\n"


@pytest.mark.parametrize(
    ("below", "rows"),
    [
        ("合 计,91,7.5", [5]),
        ("汇总,91,", [5]),
        ("Average,30.3,2.5", [5]),
        ("Total:,91,\n平均值,30.33,2.50\n\nSource: made up", ["5, 6", 8]),
        ("\nSource: made up", [6]),
    ],
)
def test_totals_and_notes_are_left_out_and_named(read, capsys, below, rows):
    assert read(SALES + below)["sold"].tolist() == [10, 20, 61]
    said = capsys.readouterr().err
    assert all(f"Left out row {row}:" in said for row in rows)


def test_a_last_row_of_data_with_many_gaps_is_no_note(read):
    assert read(f"{SALES}a,,\n")["shop"].tolist() == list("abca")


@pytest.mark.parametrize("word", ["total", "sum"])
def test_a_row_that_does_not_add_up_is_data(read, capsys, word):
    assert read(f"{SALES}{word},17,3\n")["sold"].tolist() == [10, 20, 61, 17]
    said = capsys.readouterr().err
    assert "Kept row 5" in said
    assert "skip=[5]" in said


def test_each_change_is_said_and_a_clean_file_is_quiet(read, capsys):
    read(CLEAN)
    assert capsys.readouterr().err == ""
    read("Rents\na;b;c\nYes;1,5 €;n/a\n\nyes;2;3\nYes;2;4\n", merge=["a"])
    assert capsys.readouterr().err.splitlines() == [
        "Left out row 1: above the header.",
        "Left out row 4: empty.",
        "Column 'a': read 'yes' → Yes",
        "Column 'b': read '1,5 €' → 1.5",
        "Column 'c': took 'n/a' for a gap.",
    ]


def test_an_encoding_is_told_from_a_few_words_or_given(read):
    names = "编号,日期,气温,湿度,风速,销量"
    rows = "".join(f"{k},2024-01-01,{k % 30},{k % 90},{k % 9},{13 * k}\n" for k in range(366))
    assert list(read(f"{names}\n{rows}", encoding="gbk")) == names.split(",")
    rents = "Stadt;Zimmer;Miete\n" + "Bonn;2;548,50 €\n" * 200
    assert set(read(rents, encoding="cp1252")["Miete"]) == {548.5}


def test_a_given_encoding_overrules(tmp_path):
    (tmp_path / "t.csv").write_bytes("도시,n\n서울,1\n".encode("cp949"))
    assert read_table(tmp_path / "t.csv", encoding="cp949").loc[2, "도시"] == "서울"
    with pytest.raises(ValueError, match="cannot be read as utf-8"):
        read_table(tmp_path / "t.csv", encoding="utf-8")


def workbook(path, **sheets):
    """An OpenDocument workbook, which is the shortest kind to write."""

    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string" office:string-value="{value}"/>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    def table(name, rows):
        lines = (f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{"".join(lines)}</table:table>'

    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", "".join(table(*sheet) for sheet in sheets.items()))
    return path


def test_a_workbook_is_read_and_its_numbers_need_no_decimal_mark(tmp_path):
    rows = [["Rents"], ["code", "size", "rent"], ["NA", 1.234, "1,5"], ["US", 2.125, "2,5"]]
    expected = {"code": ["NA", "US"], "size": [1.234, 2.125], "rent": [1.5, 2.5]}
    assert read_table(workbook(tmp_path / "one.ods", a=rows)).to_dict("list") == expected
    path = workbook(tmp_path / "two.ods", a=[["notes"]], b=rows)
    with pytest.raises(ValueError, match=r"sheet=.*'a', 'b'"):
        read_table(path)
    assert read_table(path, sheet="b", decimal=",").to_dict("list") == expected


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(spreadsheet.files, "MAX_MEGABYTES", 0)
    with pytest.raises(ValueError, match="larger than"):
        read(CLEAN)


def test_the_overview_counts_gaps_and_values(read):
    facts = overview(read(CLEAN)).to_numpy().tolist()
    assert facts == [["text", 0, 2], ["dates", 1, 2], ["numbers", 1, 2], ["text", 0, 2]]


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        *[
            (name, [5, 5, 9], True)
            for name in ("ID", "customer_id", "PassengerId", "学号", "房源ID", "订单号")
        ],
        *[(name, [5, 5, 9], False) for name in ("paid", "ACID", "idle", "型号")],
        ("row", range(1, 31), True),
        ("name", [f"Example {k}" for k in range(30)], True),
        ("city", list("abc") * 10, False),
        ("year", range(1990, 2020), False),
        ("price", np.arange(30) ** 2, False),
        ("day", pd.date_range("2024-01-01", periods=30), False),
    ],
)
def test_an_id_is_told_from_a_feature_that_never_repeats(name, cells, expected):
    assert looks_like_id(pd.Series(cells, name=name)) == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"decimal": ";"}, "decimal must be"), ({"short_dates": ("%d/%m/%y", 1950)}, "does not fit")],
)
def test_an_argument_that_does_not_fit_is_refused(tmp_path, options, cause):
    (tmp_path / "t.csv").write_text("day,n\n25/12/58,1\n12/25/58,2\n", encoding="utf-8")
    with pytest.raises(ValueError, match=cause):
        read_table(tmp_path / "t.csv", **options)


def test_an_empty_workbook_says_so(tmp_path):
    workbook(tmp_path / "book.ods", one=[])
    with pytest.raises(ValueError, match="is empty"):
        read_table(tmp_path / "book.ods")


def test_sparse_rows_at_the_end_are_data(read):
    frame = read("name,legs,mass,tail,wings\ncat,four,4,yes,no\neel,none,,,\nbee,six,,,\nfly,,,,\n")
    assert frame["name"].tolist() == ["cat", "eel", "bee", "fly"]


SHOPS = "shop,sold,price\n" + "".join(f"s{k},{k},{2 * k - 2}\n" for k in range(1, 11))


@pytest.mark.parametrize("label", ["", "合计金额", "總計", "Summe"])
def test_a_total_is_found_by_arithmetic(read, capsys, label):
    assert len(read(f"{SHOPS}{label},55,90\n")) == 10
    assert "Left out row 12: a total" in capsys.readouterr().err
    assert len(read(f"{SHOPS}{label},55,90\n", keep=[12])) == 11


@pytest.mark.parametrize("below", ["Summe,91,7.5", "Source: made up", "\neel"])
def test_a_row_in_doubt_gets_a_question_with_both_answers(read, below):
    row = 5 + below.count("\n")
    with pytest.raises(ValueError, match=rf"skip=\[{row}\].*keep=\[{row}\]"):
        read(SALES + below)
    assert len(read(SALES + below, skip=[row])) == 3
    assert len(read(SALES + below, keep=[row])) == 4


def test_subtotals_and_their_total_are_left_out(read):
    group = SHOPS.partition("\n")[2] + "Zwischensumme,55,90\n"
    assert read(f"shop,sold,price\n{group * 30}Summe,1650,2700\n")["sold"].sum() == 1650


def test_a_total_may_be_labelled_in_a_column_of_numbers(read):
    assert read("year,sold\n2021,5\n2022,7\nTotal,12\n")["year"].tolist() == [2021, 2022]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2024-03-01 13:00 GMT+8", pd.Timestamp("2024-03-01 05:00")),
        ("2024-03-01 13:00:00+08", pd.Timestamp("2024-03-01 05:00")),
        ("2024-03-01T09:00-10:00", pd.Timestamp("2024-03-01 19:00")),
        ("2024-03-01 09:00:00-10:00", pd.Timestamp("2024-03-01 19:00")),
        ("2024-03-01 09:00 UTC", pd.Timestamp("2024-03-01 09:00")),
        ("2024-03-01 09:00-10:00", "2024-03-01 09:00-10:00"),
        ("2024-03-01 09:00 CST", "2024-03-01 09:00 CST"),
        ("2024年3月1日 星期五", pd.Timestamp("2024-03-01")),
        ("2024/3/1 下午3:00", pd.Timestamp("2024-03-01 15:00")),
        ("Friday, March 1st, 2024 3:00 PM", pd.Timestamp("2024-03-01 15:00")),
        ("下午3:00", pd.Timedelta(hours=15)),
        ("12000元/平方米", 12000),
        ("1,23,456.5", 123456.5),
    ],
)
def test_a_cell_is_read_for_what_it_means_or_left_as_written(column, cell, expected):
    assert column([cell]) == [expected]


@pytest.mark.parametrize("cells", [["7.5", "-999.00"], ["7,5", "-999,0"], ["7.5", "-999"]])
@pytest.mark.parametrize("mark", [-999, "-999", -999.0])
def test_a_number_that_marks_a_gap_does_so_in_any_spelling(column, cells, mark):
    assert column(cells, missing=[mark]) == [7.5, None]


@pytest.mark.parametrize(
    ("cells", "merged"), [(["2024.1", "2024.10"], [2024.1] * 2), (["Yes", "yes."], ["Yes"] * 2)]
)
def test_different_cells_become_one_value_only_when_asked(column, cells, merged):
    with pytest.raises(ValueError, match=r"merge=\['a'\].*text=\['a'\]"):
        column(cells)
    assert column(cells, merge=["a"]) == merged
    assert column(cells, text=["a"]) == cells


def test_prices_are_no_months(column):
    assert column(["2.5", "2.50", "3.05"]) == [2.5, 2.5, 3.05]


def test_a_workbooks_text_is_read_apart_from_its_numbers(tmp_path, capsys):
    path = workbook(tmp_path / "t.ods", a=[["rent"], ["1.200"], ["54,5"], [2.125]])
    assert read_table(path)["rent"].tolist() == [1200, 54.5, 2.125]
    assert "'1.200' → 1200" in capsys.readouterr().err


def test_a_merged_cell_gives_its_value_to_its_rows(tmp_path, capsys):
    book = openpyxl.Workbook()
    for row in [["Rents"], ["city", "rent"], ["Bonn", 5], [None, 6], ["Ulm", 8]]:
        book.active.append(row)
    book.active.merge_cells("A1:B1")
    book.active.merge_cells("A3:A4")
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx")["city"].tolist() == ["Bonn", "Bonn", "Ulm"]
    assert "merged cells" in capsys.readouterr().err


@pytest.mark.parametrize(
    "top", [",maths,,art,\nname,score,rank,score,rank", "name,maths,,art,\n,score,rank,score,rank"]
)
def test_a_header_of_two_rows_is_named_and_can_be_joined(read, top):
    content = f"{top}\nann,1,2,3,4\nbob,5,6,7,8\n"
    with pytest.raises(ValueError, match=r"two rows.*header=\[1, 2\]"):
        read(content)
    names = ["name", "maths score", "maths rank", "art score", "art rank"]
    assert list(read(content, header=[1, 2])) == names


def test_spaces_part_columns(read):
    content = '  x     y  kind\n 1.5   20  "a b" \n12.25   3  c\n'
    expected = {"x": [1.5, 12.25], "y": [20, 3], "kind": ["a b", "c"]}
    assert read(content).to_dict("list") == expected
    names = "full name\nAn Example\nAnother Example\n"
    with pytest.raises(ValueError, match="separator="):
        read(names)
    assert (read(names, separator=",").shape, read(names, separator=" ").shape) == ((2, 1), (2, 2))
    with pytest.raises(ValueError, match="one character"):
        read(names, separator="tab")


def test_an_encoding_in_doubt_is_asked_for(read, tmp_path):
    content = "商品,价格\n" + "苹果,￥10\n" * 40
    try:
        assert list(read(content, encoding="gbk")) == ["商品", "价格"]
    except ValueError as question:
        assert "encoding='GB18030' (商品)" in str(question)
    assert set(read_table(tmp_path / "table.csv", encoding="GB18030")["价格"]) == {10}


def test_a_missing_file_gets_the_files_that_are_there(tmp_path):
    (tmp_path / "flats.csv").touch()
    with pytest.raises(FileNotFoundError, match=r"no file .*flat\.csv.* are: flats\.csv"):
        read_table(tmp_path / "data" / "flat.csv")


def test_a_row_of_means_is_asked_about_whatever_its_label(read):
    with pytest.raises(ValueError, match="sums or the means"):
        read("shop,sold,price\na,10,150\nb,20,200\nc,61,420\nMittel,30.33,256.67\n")
