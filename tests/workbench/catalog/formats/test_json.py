import json
from pathlib import Path

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.catalog.formats import json_file
from workbench.catalog.formats.tree import list_pieces
from workbench.catalog.pieces import Typed
from workbench.catalog.schema import ReadOptions
from workbench.errors import InputError
from workbench.limits import Limits

RECORDS = [{"city": "Oslo", "n": 1}, {"city": "東京", "n": 2}]
LINES = "\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS)
SPELLINGS = {
    "list.json": json.dumps(RECORDS),
    "lines.jsonl": LINES + "\n\n",
    "pasted.json": f"```json\n// export\n{json.dumps(RECORDS)}\n```",
    "lines.json": LINES,
    "lines.log": LINES,
    "list.jsonl": json.dumps(RECORDS, indent=2),
    "documents.json": "".join(json.dumps(record, indent=1) for record in RECORDS),
    "pages.json": json.dumps([RECORDS[:1], RECORDS[1:]]),
    "bom.json": LINES.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf16.json": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "wrapped.json": json.dumps({"status": "ok", "result": {"items": RECORDS}}),
    "columns.json": '{"city": ["Oslo", "東京"], "n": [1, 2]}',
    "pandas.json": '{"city": {"0": "Oslo", "1": "東京"}, "n": {"0": 1, "1": 2}}',
    "split.json": '{"columns": ["city", "n"], "index": [0, 1], "data": [["Oslo", 1], ["東京", 2]]}',
    "rows.json": '[["city", "n"],\n["Oslo", 1],\n["東京", 2]]',
    "rows.jsonl": '["city", "n"]\n["Oslo", 1]\n["東京", 2]\n',
}


def test_every_spelling_gives_the_same_table(read_all, rows):
    tables = {name: list(rows(file).values()) for name, file in read_all(SPELLINGS).items()}
    assert tables == {name: [RECORDS] for name in SPELLINGS}


def test_nested_records_become_columns_and_linked_tables(read, rows):
    orders = [
        {"id": 7, "buyer": {"name": "Ann"}, "tags": ["a", "b"], "items": [{"sku": "x"}, {"sku": "y"}]},
        {"id": 8, "buyer": None, "tags": [], "items": {"sku": "z"}, "rush": True},
    ]
    file = read("orders.json", json.dumps(orders))
    assert rows(file) == {
        None: [
            {"id": 7, "buyer.name": "Ann", "tags": ["a", "b"], "rush": None},
            {"id": 8, "buyer.name": None, "tags": [], "rush": True},
        ],
        "items": [
            {"sku": "x", "parent.id": 7, "parent_row": 0},
            {"sku": "y", "parent.id": 7, "parent_row": 0},
            {"sku": "z", "parent.id": 8, "parent_row": 1},
        ],
    }
    assert "buyer: {name: text}" in file.outline
    assert "Ann" not in file.outline


def test_keys_that_are_data_become_a_column(read, rows):
    file = read("staff.json", '{"ann": {"age": 30}, "bob": {"age": 41}}')
    assert rows(file) == {None: [{"key": "ann", "age": 30}, {"key": "bob", "age": 41}]}
    assert "ann" not in file.outline


def test_what_is_in_no_table_is_kept_as_text(read):
    file = read("a.json", json.dumps({"currency": "NOK", "data": RECORDS}))
    assert json.loads(Path(file.text_path).read_text()) == {"currency": "NOK"}


def test_long_integers_stay_exact(read, rows):
    assert rows(read("a.json", '[{"n": 9007199254740993}, {"n": 1}]'))[None] == [{"n": 9007199254740993}, {"n": 1}]


def test_lines_and_keys_that_are_left_out_are_named(read, rows):
    file = read("a.jsonl", LINES + '\n{"city": "x", "city": "Rome", "n": 3}\n{"city": "Par')
    assert rows(file)[None] == [*RECORDS, {"city": "Rome", "n": 3}]
    assert any("not valid JSON" in note and ": 4." in note for note in file.doubts)
    assert any("repeats" in note and "city" in note for note in file.doubts)


def test_bad_json_names_its_cause(read_all):
    files = read_all(
        {
            "cut.json": '[\n{"a": 1},\n{"a": 2}',
            "comma.json": '[\n{"a": 1}\n{"a": 2, "b":\n3}\n]',
            "deep.json": "[" * 200 + "]" * 200,
            "deeper.json": '{"a":' * 100_000 + "1" + "}" * 100_000,
            "none.json": "[]",
        }
    )
    assert "line 3: the file ends too early" in files["cut.json"].error
    assert "line 3" in files["comma.json"].error
    assert "DSSTAR_MAX_NESTING" in files["deep.json"].error
    assert "DSSTAR_MAX_NESTING" in files["deeper.json"].error
    assert "no records" in files["none.json"].error


def tables(pieces):
    return [pa.Table.from_batches(list(piece.data())) for piece in pieces if isinstance(piece, Typed)]


@pytest.mark.parametrize("chunk", [1, 7, 50])
def test_streaming_gives_the_same_rows_wherever_a_chunk_ends(tmp_path, monkeypatch, chunk):
    records = [{"n": 10**power + 0.5, "s": 'é"\\' * power, "b": None} for power in range(12)]
    (tmp_path / "a.json").write_text(json.dumps(records, indent=1))
    monkeypatch.setattr(json_file, "_CHUNK_CHARS", chunk)
    monkeypatch.setattr(json_file, "_PARSED_ONCE_BYTES", 0)
    [table] = tables(json_file.read(tmp_path / "a.json", ReadOptions(), Limits()))
    assert table.to_pylist() == records


VALUES = st.recursive(
    st.none() | st.integers(1000, 9999) | st.integers(1000, 9999).map(str),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "b", "a.b"]), inner),
    max_leaves=10,
)


def leaves(value):
    if isinstance(value, dict | list):
        return [leaf for inner in (value.values() if isinstance(value, dict) else value) for leaf in leaves(inner)]
    return [] if value is None else [str(value)]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.dictionaries(st.sampled_from("abc"), VALUES, min_size=1), min_size=1, max_size=4))
def test_no_value_is_lost_whatever_the_nesting(records):
    try:
        stored = str([table.to_pylist() for table in tables(list_pieces(records.__iter__, Limits()))])
    except InputError:
        stored = ""
    assert all(leaf in stored for leaf in leaves(records))


@pytest.mark.parametrize(
    "text",
    [
        '[{"n": 1},\n{"n": 2},\n{"n": 3},\n{"n": 1000}]',
        '{"n": 1},\n{"n": 2},\n{"n": 3},\n{"n": 1000},\n',
        '{"n": 1}\n{"n": 2}\n{"n": 3}\n{\n"n": 1000}\n',
        '{"n": 1}\n{"n": 2}\n{"n": 3}{"n": 1000}\n',
        '[{"page": 1, "pages": 1}, [{"n": 1}, {"n": 2}], [{"n": 3}], {"n": 1000}]',
    ],
)
def test_no_record_is_lost_to_its_line_or_page(read, rows, text):
    file = read("a.jsonl", text + '\n{"n": 0}\n' * 3)
    assert (rows(file)[None], file.doubts) == ([{"n": n} for n in (1, 2, 3, 1000, 0, 0, 0)], [])


@pytest.mark.parametrize(
    "document",
    [
        {
            "metricHeaders": [{"name": "n", "type": "INTEGER"}],
            "dimensionHeaders": [{"name": "city"}],
            "rows": [{"dimensionValues": [{"value": "Oslo"}], "metricValues": [{"value": "10"}]}],
        },
        {"schema": {"fields": [{"name": "city"}, {"name": "n"}]}, "rows": [{"f": [{"v": "Oslo"}, {"v": "10"}]}]},
    ],
)
def test_cells_by_position_get_their_headers_names(read, rows, document):
    assert rows(read("a.json", json.dumps(document))) == {"rows": [{"city": "Oslo", "n": 10}]}
