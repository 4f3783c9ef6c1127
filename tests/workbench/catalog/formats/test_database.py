import sqlite3
from contextlib import closing
from datetime import timedelta

import duckdb

SCHEMA = """
    CREATE TABLE shops (id INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE "売上 ""A\"\"" (shop INTEGER REFERENCES shops (id), amount DOUBLE);
    CREATE TABLE unused (a INTEGER);
    INSERT INTO shops VALUES (1, 'North'), (2, NULL);
    INSERT INTO "売上 ""A\"\"" VALUES (1, 2.5);
    CREATE VIEW named AS SELECT name FROM shops WHERE id = 1;
    CREATE VIEW endless AS WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r;
"""


def test_tables_views_and_keys_of_both_engines(read_all, rows, folder):
    with closing(sqlite3.connect(folder / "a #1?.db")) as db:
        db.executescript(SCHEMA)
    with duckdb.connect(folder / "b.duckdb") as db:
        db.execute(SCHEMA)
    files = read_all(view_timeout=0.2)
    assert len(files) == 2
    for file in files.values():
        assert rows(file) == {
            "shops": [{"id": 1, "name": "North"}, {"id": 2, "name": None}],
            '売上 "A"': [{"shop": 1, "amount": 2.5}],
            "unused": [],
            "named": [{"name": "North"}],
        }
        assert "shop refers to shops.id" in file.outline
        assert any("endless" in note and "DSSTAR_VIEW_TIMEOUT" in note for note in file.notes)


def test_cells_of_mixed_types_all_survive(read_all, rows, folder):
    with closing(sqlite3.connect(folder / "a.sqlite")) as db:
        db.executescript("CREATE TABLE t (a, b); INSERT INTO t VALUES (1, 1), ('one', 2.5), ('two', NULL);")
    assert rows(read_all()["a.sqlite"])["t"] == [{"a": "1", "b": 1}, {"a": "one", "b": 2.5}, {"a": "two", "b": None}]


def test_changes_still_in_the_log_are_not_missed(read_all, rows, folder):
    with closing(sqlite3.connect(folder / "a.sqlite")) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (a); INSERT INTO t VALUES (1);")
        assert "a.sqlite-wal" in read_all()["a.sqlite"].error
    assert rows(read_all()["a.sqlite"]) == {"t": [{"a": 1}]}


def test_another_kind_of_db_file_is_refused(read):
    assert "not an SQLite or DuckDB" in read("a.db", b"\1\2" * 100).error


def test_an_interval_is_a_duration(read_all, cells, folder):
    with duckdb.connect(folder / "a.duckdb") as db:
        db.execute("CREATE TABLE t (n SMALLINT, wait INTERVAL); INSERT INTO t VALUES (1, '1 month 2 hours'), (2, NULL)")
    file = read_all()["a.duckdb"]
    assert cells(file)["wait"] == [timedelta(days=30, hours=2), None]
    assert file.notes == ["Intervals were read as durations, with 30 days to a month, in wait."]
