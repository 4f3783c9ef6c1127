"""Encodings, dialects and large files."""

import csv
import io
import unicodedata
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.catalog.dialect import Dialect
from workbench.catalog.encoding import encoding_notes, encoding_of
from workbench.catalog.schema import ReadOptions

CLEAN = "id,city,price\n1,Köln,1.5\n2,Málaga,2.25\n3,Zürich,3\n"
CITIES = {"id": [1, 2, 3], "city": ["Köln", "Málaga", "Zürich"], "price": [1.5, 2.25, 3]}

SAVINGS = {
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.encode("cp1252"),
    "separate accents": unicodedata.normalize("NFD", CLEAN),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "space after separators": CLEAN.replace(",", ", ").replace("Köln", '"Köln"'),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "single quotes": "".join("'" + line.replace(",", "','") + "'\n" for line in CLEAN.splitlines()),
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("content", SAVINGS.values(), ids=SAVINGS)
def test_each_saving_gives_the_clean_result(read, cells, content):
    assert cells(read(content)) == CITIES


def test_shift_jis_is_found_and_stated(read, cells):
    file = read("都市,人口\n東京,1400\n大阪,880\n".encode("cp932"))
    assert cells(file) == {"都市": ["東京", "大阪"], "人口": [1400, 880]}
    assert "cp932" in file.notes[0]
    units = read(("month,sales\n" + '2021年1月,"1,237円"\n' * 40).encode("cp932"))
    assert "cp932" in units.notes[0] and cells(units)["sales"][0] == 1237


def test_the_user_names_an_encoding(read, cells):
    content = "город,n\nОмск,1\n".encode("cp1251")
    assert cells(read(content, encoding="cp1251")) == {"город": ["Омск"], "n": [1]}
    assert "--encoding" in read(content, encoding="utf-8").error


def test_one_column_is_not_cut_at_its_commas(read, cells):
    assert cells(read("price\n1,5\n2,25\n")) == {"price": [1.5, 2.25]}
    assert cells(read("name\nAnn Lee\nLee, Bob\nCy Young\n")) == {"name": ["Ann Lee", "Lee, Bob", "Cy Young"]}


def test_a_stray_quote_swallows_no_rows(read, cells):
    file = read('id,item,n\n1,"open,2\n2,5" disk,3\n3,"a, b",4\n')
    assert cells(file) == {"id": [1, 2, 3], "item": ['"open', '5" disk', "a, b"], "n": [2, 3, 4]}
    assert "row 2" in file.doubts[0]


def test_backslashes_may_escape_quotes(read, cells):
    assert cells(read('id,say\n1,"a \\"b\\", c"\n2,"d"\n'))["say"] == ['a "b", c', "d"]


def test_ragged_rows_are_kept_and_named(read):
    file = read("id,name,n\n1,Ann,2\n2,Lee, Bob,3\n3,Cy,4\n4,Di\n5,Ed,6\n")
    assert file.tables[0].rows == 5
    assert [note[-6:] for note in file.doubts[:2]] == ["row 3.", "row 5."]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.text('ab,;"\n\r\t', max_size=5), min_size=2, max_size=4)), st.sampled_from(",;\t"))
def test_splitting_undoes_writing(rows, delimiter):
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=delimiter).writerows(rows)
    assert Dialect(delimiter).split(text.getvalue()) == rows


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.txt", CLEAN.replace(",", "\t"), "csv"),
        ("a.dat", "1.5 2.5 3\n4.5 5.5 6\n7.5 8.5 9\n", "csv"),
        ("a.xls", CLEAN.replace(",", "\t"), "csv"),
        ("a.xls", "<html><table><tr><th>a<th>b<tr><td>1<td>2<tr><td>3<td>4</table></html>", "html"),
        ("a.txt", "Dear all, hello.\nWe met, and we talked.\nThen, at 5, we left.\n", "text"),
        ("a.dat", b"\x00\x01\x02\xff" * 50, "unknown"),
    ],
)
def test_content_decides_where_a_name_is_vague_or_wrong(read, name, content, kind):
    file = read(content, name)
    assert (file.kind, file.error, len(file.tables)) == (kind, None, int(kind in ("csv", "html")))


ROWS = 40_000
STREAMED = {"limits": {"max_searched_mb": 0}}


def large(**replaced):
    lines = [f"{n},item {n % 7},{n % 100},01/02/2024\n" for n in range(ROWS)]
    for at, line in replaced.items():
        lines[int(at[1:])] = line
    return "id,item,amount,day\n" + "".join(lines)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_streamed_file_loses_its_title_and_total_and_no_row(read, cells, ending):
    text = "Orders\n\n" + large() + "Total,,1980000,\nSource: the shop\n"
    file = read(text.replace("\n", ending), **STREAMED)
    assert cells(file)["id"] == list(range(ROWS))
    assert file.tables[0].context == ["Orders", "Total | 1980000", "Source: the shop"]


def test_oddities_deep_in_a_streamed_file(read, cells):
    text = large(
        _10000='10000,"two\nlines",1,01/02/2024\n\n',
        _15000='15000,"open,1,01/02/2024\nid,item,amount,day\n',
        _20000="20000,東京の倉庫,NA,01/02/2024\n",
        _25000="25000,short\n",
    )
    file = read(text.encode("cp932"), **STREAMED)
    columns = cells(file)
    assert columns["id"] == list(range(ROWS))
    assert [columns["item"][at] for at in (10000, 15000, 20000, 25000)] == [
        "two\nlines",
        '"open',
        "東京の倉庫",
        "short",
    ]
    assert all(any(said in note for note in file.notes) for said in ("stray quote", "fewer cells", '"NA"', "Repeated"))


def test_the_last_batch_can_change_a_columns_type(read, cells):
    padding = "x" * 200
    rows = "".join(f"{n},{n},01/02/2024,{padding}\n" for n in range(90_000))
    file = read("amount,code,day,pad\n" + rows + f"0.5,007,13/02/2024,{padding}\n")
    columns = cells(file)
    assert [columns[name][1] for name in ("amount", "code", "day")] == [1.0, "1", datetime(2024, 2, 1)]
    assert [columns[name][-1] for name in ("amount", "code")] == [0.5, "007"]
    assert [(column.distinct, column.max) for column in file.tables[0].columns[2:]] == [(2, "2024-02-13"), (1, None)]


def test_a_second_table_deep_in_a_large_file(read):
    text = large(_20000="\nname,role,desk,floor\n")
    assert [table.rows for table in read(text).tables] == [20_000, 19_999]


def test_a_wide_file_fits_in_the_readers_memory(read):
    rows = (",".join(f"{(row * 7 + column) % 1000}.5" for column in range(1500)) for row in range(650))
    [table] = read("\n".join([",".join(f"gene{n}" for n in range(1500)), *rows])).tables
    assert (table.rows, len(table.columns)) == (650, 1500)


def test_euc_jp_needs_no_option(read, cells):
    assert cells(read("品名,数量\n鉛筆,1\n消しゴム,2\n".encode("euc_jp"))) == {
        "品名": ["鉛筆", "消しゴム"],
        "数量": [1, 2],
    }


def test_apostrophes_that_could_be_kanji_are_doubted(tmp_path):
    (path := tmp_path / "names.csv").write_bytes("name\nO’Neil\nO’Brien\nD’Arcy\nit’s\n".encode("cp1252"))
    encoding = encoding_of(path, ReadOptions())
    assert (encoding, [note.doubt for note in encoding_notes(encoding, path, ReadOptions())]) == ("cp1252", [True])
