"""Workbooks and Parquet."""

import re
import zipfile
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from workbench.catalog.export import export

TABLES = 'xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"'


def workbook(merged=(), **sheets):
    def save(path):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
            for cells in merged:
                sheet.merge_cells(cells)
        book.save(path)

    return save


def test_each_sheet_is_a_table_with_its_stored_types(read, cells):
    rows = [["n", "x", "day", "at", "ok", "id"], [1, 1.5, date(2024, 3, 14), time(9, 30), True, "007"]]
    rows.append([2, None, datetime(2024, 3, 15, 12), time(10), False, 12])
    file = read(workbook(first=rows, blank=[], second=[["a"], [1]]), "book.xlsx")
    assert [(table.name, table.sheet) for table in file.tables] == [("book/first", "first"), ("book/second", "second")]
    assert cells(file.tables[0]) == {
        "n": [1, 2],
        "x": [1.5, None],
        "day": [datetime(2024, 3, 14), datetime(2024, 3, 15, 12)],
        "at": [time(9, 30), time(10)],
        "ok": [True, False],
        "id": ["007", "12"],
    }
    assert "Empty sheets: blank." in file.notes


def test_merged_titles_headers_and_labels(read, cells):
    rows = [["Sales by shop"], ["area", "shop", "sales"], [None, None, 2023, 2024]]
    rows += [["North", "A", 1, 2], [None, "B", 3, 5], ["South", "C", 7, 9]]
    file = read(workbook(["A1:D1", "A2:A3", "B2:B3", "C2:D2", "A4:A5"], s=rows), "book.xlsx")
    assert cells(file) == {
        "area": ["North", "North", "South"],
        "shop": ["A", "B", "C"],
        "sales 2023": [1, 3, 7],
        "sales 2024": [2, 5, 9],
    }


def test_a_stored_number_keeps_its_value_among_decimal_commas(read, cells):
    file = read(workbook(s=[["k", "x"], ["a", 1.234], ["b", "1.234,5"]]), "book.xlsx")
    assert cells(file)["x"] == [1.234, 1234.5]


def test_dates_that_lost_their_format(read, cells):
    file = read(workbook(s=[["k", "date"], ["a", 45365], ["b", 45365.5]]), "book.xlsx")
    assert cells(file)["date"] == [datetime(2024, 3, 14), datetime(2024, 3, 14, 12)]


def test_errors_and_formulas_with_no_result(read, cells):
    file = read(workbook(s=[["k", "x"], ["a", 1], ["b", "#DIV/0!"], ["c", "=B2*2"], ["d", 4]]), "book.xlsx")
    assert cells(file)["x"] == [1, None, 2, 4]
    assert all(any(said in note for note in file.notes) for said in ("no stored result", "B4", "#DIV/0!"))
    assert file.doubts == []


def with_results(rows, result):
    """As a program that stores one result for every formula saves it."""

    def save(path):
        workbook(s=rows)(path)
        with zipfile.ZipFile(path) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in parts.items():
                archive.writestr(name, re.sub(rb"</f><v ?/>|</f><v></v>", b"</f><v>%d</v>" % result, content))

    return save


def test_a_placeholder_result_is_calculated_and_a_real_one_is_kept(read, cells):
    rows = [["k", "n", "x"], ["a", 2, "=B2*50"], ["b", 4, "=B3*50"]]
    assert cells(read(with_results(rows, 0), "book.xlsx"))["x"] == [100, 200]
    assert cells(read(with_results(rows, 7), "book.xlsx"))["x"] == [7, 7]


@pytest.mark.parametrize("formula", ["=NOSUCH(1)", "=IFERROR(NOSUCH(1),5)", "=[1]Sheet1!A1"])
def test_a_formula_that_cannot_be_calculated_is_missing_and_a_doubt(read, cells, formula):
    file = read(with_results([["k", "n", "x"], ["a", 2, formula], ["b", 4, 3]], 0), "book.xlsx")
    assert cells(file)["x"] == [None, 3]
    assert "C2" in file.doubts[0]


@pytest.mark.parametrize(("row", "level", "doubted"), [(3, 0, True), (3, 1, False), (9, 0, False)])
def test_a_hidden_row_is_a_doubt_unless_it_is_empty_or_folded_up(read, cells, row, level, doubted):
    def save(path):
        workbook(s=[["k", "x"], ["a", 1], ["b", 900], ["c", 5]], other=[["y"], [1]])(path)
        book = openpyxl.load_workbook(path)
        book["s"].row_dimensions[row].hidden, book["s"].row_dimensions[row].outlineLevel = True, level
        book.save(path)

    file = read(save, "book.xlsx")
    assert cells(file.tables[0])["x"] == [1, 900, 5]
    assert [doubt.startswith("Table s:") and "row 3." in doubt for doubt in file.doubts] == ([True] if doubted else [])


def test_a_hidden_row_of_an_old_workbook(read, cells):
    file = read(Path(__file__).with_name("hidden_row.xls").read_bytes(), "book.xls")  # written with xlwt
    assert cells(file)["x"] == [1, 900, 5]
    assert "row 3." in file.doubts[0]


def test_stored_dates_and_numbers_are_typed_as_text_is(read, cells):
    source = pa.table({"ends": [date(9999, 12, 31), date(2024, 3, 14)], "order_date": [20240314, None]})
    assert cells(read(lambda path: pq.write_table(source, path), "data.parquet")) == {
        "ends": [None, datetime(2024, 3, 14)],
        "order_date": [datetime(2024, 3, 14), None],
        "ends_text": ["9999-12-31", None],
    }


def test_a_long_sheet_is_read_by_its_ends(read, cells):
    rows = [["Orders"], ["item", "n"], *([f"i{n}", n] for n in range(21_000)), ["Total", sum(range(21_000))]]
    assert cells(read(workbook(s=rows), "book.xlsx"))["n"] == list(range(21_000))


def test_opendocument(read, cells):
    def save(path):
        text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
        number = '<table:table-cell office:value-type="float" office:value="2.5"/>'
        rows = "".join(
            f'<table:table-row table:visibility="filter">{row}</table:table-row>'
            for row in (text("k") + text("x"), text("a") + number)
        )
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
            archive.writestr(
                "content.xml", f'<office:body {TABLES}><table:table table:name="s">{rows}</table:table></office:body>'
            )

    file = read(save, "book.ods")
    assert cells(file) == {"k": ["a"], "x": [2.5]}
    assert "row 1, 2." in file.doubts[0]


def test_a_workbook_under_another_name(read, cells):
    for name in ("book.csv", "book.xls"):
        assert cells(read(workbook(s=[["a", "b"], [1, 2]]), name)) == {"a": [1], "b": [2]}


def test_a_sheet_past_the_limit_is_refused(read):
    file = read(workbook(s=[["a", "b"], [1, 2]]), "book.xlsx", limits={"max_sheet_cells": 3})
    assert "DSSTAR_MAX_SHEET_CELLS" in file.error


def test_parquet_types_are_made_safe_for_arithmetic(read, cells, tmp_path):
    source = pa.table(
        {
            "small": pa.array([200, None], pa.uint8()),
            "huge": pa.array([2**64 - 1, 1], pa.uint64()),
            "single": pa.array([0.1, float("inf")], pa.float32()),
            "money": [Decimal("1.10"), Decimal("2.25")],
            "kind": pa.array(["a", "b"]).dictionary_encode(),
            "price": ["$1,200", "$3"],
            "day": [date(2024, 3, 14), None],
            "at": pa.array([10**9, None], pa.timestamp("ns")),
            "tags": [["x"], []],
            "nested": [{"a": 1}, None],
        }
    )
    file = read(lambda path: pq.write_table(source, path), "data.parquet")
    assert cells(file) == source.to_pydict() | {
        "huge": [str(2**64 - 1), "1"],
        "single": [0.1, float("inf")],
        "money": [1.1, 2.25],
        "price": [1200, 3],
        "day": [datetime(2024, 3, 14), None],
    }
    [table] = file.tables
    assert " ".join(c.type for c in table.columns) == "number text number number text number date date list object"
    export(table, tmp_path / "out" / "data.parquet")
    exported = pq.read_table(tmp_path / "out" / "data.parquet")
    assert exported.to_pydict() == cells(file)
    assert exported.schema.types[:5] == [pa.int64(), pa.large_string(), pa.float64(), pa.float64(), pa.large_string()]


def test_parquet_with_no_rows(read, cells):
    empty = pa.table({"a": pa.array([], pa.int32()), "b": pa.array([], pa.string())})
    assert cells(read(lambda path: pq.write_table(empty, path), "data.parquet")) == {"a": [], "b": []}
