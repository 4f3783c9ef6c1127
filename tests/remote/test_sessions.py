"""Describing and querying, with real scripts and no model."""

import asyncio
import json
import sqlite3
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.databases import PASSWORD
from tests.servers import free_port, until
from workbench.address import Address
from workbench.databases.target import Target
from workbench.errors import DSStarError, InputError, SettingsError

NUMBERS = "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 999)"
ENDLESS = f"{NUMBERS} SELECT count(*) AS endless FROM t a, t b, t c, t d"


def test_a_script_queries_loads_and_joins_a_file_in_one_snapshot(shop, session, tmp_path):
    (tmp_path / "orders.csv").write_text("region,target\nEast,100\nWest,50\n")
    run = session(shop.url, tmp_path / "orders.csv")
    code = f"""
sold = query("SELECT c.region, sum(total) AS total FROM orders o JOIN customers c ON c.id = o.customer_id"
    " WHERE placed >= :since GROUP BY 1", since=pd.Timestamp("2024-01-01"))
sold.loc[0, "total"] += 0
whole = load("{shop.name}/orders")
result = {{
    "short": sql("SELECT target - total FROM sold JOIN orders USING (region) ORDER BY 1").iloc[:, 0].tolist(),
    "types": [dtype.kind for dtype in whole.dtypes], "rows": len(whole),
    "units": sql("SELECT sum(units) FROM items").iat[0, 0]
}}"""
    expected = {"short": [44.75, 69.5], "types": list("iifOM"), "rows": 3, "units": 10}
    execution = run.execute(code)
    assert (execution.error, json.loads(execution.value), execution.findings) == (None, expected, [])
    assert execution.loaded == ["customers", "items", "orders", f"{shop.name}/orders"]

    shop.run("INSERT INTO orders VALUES (4, 2, 1, 'paid', '2024-03-01')", "ALTER TABLE customers ADD note text")
    assert "no such column" in str(run.execute("query('SELECT nothing FROM orders')").error)
    assert run.value(code) == expected
    later = session(shop.url)
    assert later.rows("SELECT count(*) FROM orders") == [(4,)]
    assert later.source.as_of > run.source.as_of and asyncio.run(later.source.version()) is None

    shop.run("TRUNCATE items")  # to the snapshot, it would seem always to have been empty
    with pytest.raises(SettingsError, match="emptied, replaced or rebuilt"):
        run.execute("result = query('SELECT count(*) FROM items')")


def test_values_arrive_as_they_are_meant(pg, my, session):
    pg.run(f"CREATE TYPE mood AS ENUM ('ok'); ALTER DATABASE {pg.name} SET TimeZone = 'Asia/Tokyo'")
    cells = {
        "1.25::money": 1.25,
        "9007199254740993::numeric": 9007199254740993,
        "123456789012345678901234::numeric": "123456789012345678901234",
        "1.1::real": 1.1,
        "NULL::numeric": None,
        "'ok'::mood": "ok",
        "'10.0.0.1'::inet": "10.0.0.1",
        "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid": "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
        "'{\"a\": 1}'::jsonb": '{"a": 1}',
        "(1, 'a')": "(1,a)",
        "'ab'::char(5)": "ab",
        "ARRAY['2024-01-02'::date]": ["2024-01-02"],
        "ARRAY[1.5]": [1.5],
        "'infinity'::date": "9999-12-31 00:00:00",
        "'2024-01-01 00:00+00'::timestamptz": "2024-01-01 09:00:00+09:00",
        "interval '36 hours'": "1 day, 12:00:00",
    }
    [row] = session(pg.url).rows(f"SELECT {', '.join(cells)}")
    assert json.loads(json.dumps(row, default=str)) == list(cells.values())

    pg.run("CREATE TABLE visits AS SELECT '2024-01-01 00:00+00'::timestamptz AS at")
    for_training = "result = str(load('visits')['at'][0])  # training_table() compares it with a plain cut-off"
    assert session(pg.url).value(for_training) == "2024-01-01 09:00:00"

    my.run("CREATE TABLE odd (d date, n bigint unsigned, t text, b bit(1) DEFAULT 1)", "SET sql_mode = ''")
    my.run("INSERT INTO odd (d, n, t) VALUES ('0000-00-00', 18446744073709551615, '売売売'), ('2024-01-02', 1, NULL)")
    rows = json.loads(json.dumps(session(my.url).rows("SELECT * FROM odd"), default=str))
    assert rows == [[None, "18446744073709551615", "売売売", 1], ["2024-01-02 00:00:00", "1", None, 1]]


def test_limits_are_errors_and_a_cancelled_run_stops_its_query(shop, session):
    patient = session(shop.url, max_query_rows=3)
    assert patient.value("result = len(load('orders'))") == 3
    assert "over 3 rows" in str(patient.execute("result = len(load('items'))").error)
    with pytest.raises(InputError, match="over 3 rows"):
        patient.rows(ENDLESS.replace("count(*)", "a.n"))

    run = session(shop.url, query_timeout=0.5)
    with pytest.raises(InputError, match=r"over 0\.5 seconds"):
        run.rows(ENDLESS)
    assert not shop.running("endless") and run.rows("SELECT 1") == [(1,)]

    async def cancelled():
        running = asyncio.create_task(patient.runner.execute(patient.source, f"query({ENDLESS!r})"))
        await asyncio.to_thread(until, lambda: shop.running("endless"))
        running.cancel()
        await asyncio.wait([running])

    asyncio.run(cancelled())
    assert not shop.running("endless") and patient.rows("SELECT 1") == [(1,)]


def test_the_fixed_checks_follow_a_query(shop, session):
    run = session(shop.url)

    def checked(statement, question=""):
        execution = run.execute(f"result = query({statement!r})", question)
        assert not execution.error, str(execution.error)
        return [str(each.message) for each in execution.findings], execution

    [said], _ = checked("SELECT count(*) FROM orders WHERE status = 'canceled'")
    assert "'cancelled'" in said
    findings, execution = checked("SELECT count(*) FROM customers WHERE region IN ('North')", "How many in North?")
    assert not findings and [(each.column, each.value) for each in execution.absent] == [("region", "North")]

    east = "SELECT count(*) FROM customers WHERE region = 'East'"
    [said], _ = checked(east, "How many customers?")
    assert "which the question does not mention" in said and not checked(east, "How many in the east?")[0]

    joined = "FROM orders o JOIN items i ON i.order_id = o.id"
    for statement in f"SELECT sum(total) {joined}", f"WITH j AS (SELECT o.total {joined}) SELECT sum(total) FROM j":
        [said], _ = checked(statement)
        assert "counted 3 rows as 4" in said
    findings, execution = checked(f"SELECT product, sum(total), sum(units) {joined} WHERE status = 'paid' GROUP BY 1")
    assert not findings and list(map(str, execution.flow)) == [
        "Line 1: a join matched 3 of 3 rows on the left and 4 of 4 on the right, in 4 pairs.",
        "Line 1: WHERE kept 3 of 4 rows.",
        "Line 1: rows from the query: 2.",
    ]
    [said], _ = checked("SELECT 42")
    assert "never read its inputs" in said


def test_the_description_comes_from_the_catalogue_and_a_cached_sample(shop, session):
    if shop.is_postgres:
        shop.run("COMMENT ON TABLE orders IS 'One per checkout'; COMMENT ON COLUMN orders.total IS 'With tax'")
        shop.run("CREATE TABLE events AS SELECT n, 'kind ' || n % 2 AS kind FROM generate_series(1, 30000) n; ANALYZE")
    else:
        shop.run("ALTER TABLE orders COMMENT 'One per checkout', MODIFY total numeric(8, 2) COMMENT 'With tax'")
        shop.run("CREATE TABLE events AS SELECT seq AS n, concat('kind ', seq % 2) AS kind FROM seq_1_to_30000")
    first = session(shop.url)
    told = first.description()
    for words in (
        f"Table orders in \"{shop.name}\": 3 rows, one per 'id'\nComment: One per checkout",
        "row by row 10.5, 20, 5.25. Comment: With tax",
        "'customer_id' refers to customers (id)",
        "View paid",
        "'kind': text, seen: 'kind ",
    ):
        assert words in told
    [events] = [table for table in first.source.read.files[0].tables if table.name == "events"]
    assert events.remote.sampled <= 1001 and not events.remote.is_counted

    [sample] = [path for path in first.source.learnt.folder.parent.rglob("*.sample") if b"kind 1" in path.read_bytes()]
    sample.write_bytes(sample.read_bytes().replace(b"kind 1", b"kept 1"))
    shop.run("ALTER TABLE items DROP COLUMN product")
    again = session(shop.url).description()
    assert "'kept 1'" in again and "'product'" not in again


def test_of_many_tables_only_those_near_the_question_are_sampled(pg, session):
    pg.run("CREATE SCHEMA hr", "".join(f"CREATE TABLE hr.t{n} (id int, v{n} int);" for n in range(300)))
    pg.run("COMMENT ON COLUMN hr.t250.v250 IS 'Overtime hours'; INSERT INTO hr.t250 VALUES (1, 77)")
    run = session(pg.url)
    told = run.description("How much overtime was there?")
    assert told.split("\n\n")[1].startswith("Table hr.t250") and "77" in told
    assert len(run.source.places.databases.described[0].samples) <= 20

    limited = session(f"{pg.url}?schemas=public&tables=orders,items")
    assert list(asyncio.run(limited.source.lake()).tables) == ["items", "orders"]
    assert "customers" not in limited.description()
    for table in "customers", "hr.t1":
        with pytest.raises(InputError, match="has no table"):
            limited.rows(f"SELECT * FROM {table}")


def test_each_failure_names_its_cause_and_no_password(shop, session):
    url = shop.login("orders")
    host = url.rpartition("@")[2].partition("/")[0]
    for address, cause in (
        (url.replace(host, f"127.0.0.1:{free_port()}"), "cannot be reached"),
        (url.replace(PASSWORD, f"{PASSWORD}x"), "refused the user name or password"),
        (f"{shop.url}_gone", "no database of that name"),
        (shop.login(), "permission"),
        (url.replace(host, "127.0.0.1:port"), "not the address of a database"),
        (f"nosuch://a:{PASSWORD}@127.0.0.1/b", "No driver for nosuch"),
    ):
        with pytest.raises(DSStarError, match=cause) as raised:
            session(address).description()
        assert "s3cr" not in repr(raised.value.message)

    run = session(url)
    assert run.rows("SELECT count(*) FROM orders") == [(3,)]
    with pytest.raises(InputError, match=r"(?i)permission"):
        run.rows("SELECT * FROM items")
    if shop.is_postgres:
        with pytest.raises(InputError, match="for type integer: …"):  # it may be private
            run.rows("SELECT status::int FROM orders")
        user = Target.of(Address(url)).user
        shop.run(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = '{user}'")
    else:
        shop.run(f"KILL USER {Target.of(Address(url)).user}")
    with pytest.raises(SettingsError, match="cannot be reached"):
        run.execute("result = query('SELECT count(*) FROM orders')")


def test_entra_gives_the_password(shop, session, monkeypatch):
    asked = []

    class Identity(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"access_token": PASSWORD, "expires_on": int(time.time()) + 3600}).encode())

    with HTTPServer(("127.0.0.1", 0), Identity) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        # With these, the credential tries this server and nothing else.
        monkeypatch.setenv("AZURE_TOKEN_CREDENTIALS", "ManagedIdentityCredential")
        monkeypatch.setenv("IDENTITY_ENDPOINT", f"http://127.0.0.1:{server.server_port}/token")
        monkeypatch.setenv("IDENTITY_HEADER", "header")
        url = shop.login("orders").replace(f":{PASSWORD}", "") + "?authentication=entra"
        with pytest.raises(SettingsError, match=r"(?i)ssl"):  # a token is not sent in the clear
            session(url).description()
        plain = "&sslmode=disable" if shop.is_postgres else "&ssl_disabled=true"
        assert session(url + plain).rows("SELECT count(*) FROM orders") == [(3,)]
        server.shutdown()
    assert "ossrdbms-aad.database.windows.net" in asked[0]
    assert Target.of(Address("mssql://shop.database.windows.net/shop")).entra
    assert not Target.of(Address("postgresql://ann:secret@shop.postgres.database.azure.com/shop")).entra


def test_another_dialect_works_through_sqlalchemy(session, tmp_path):
    with sqlite3.connect(path := tmp_path / "shop.db") as connection:
        connection.executescript(
            "CREATE TABLE a (id INTEGER PRIMARY KEY, x REAL); CREATE TABLE b (a_id INTEGER REFERENCES a (id), y);"
            "CREATE VIEW v AS SELECT x FROM a; INSERT INTO a VALUES (1, 1.5); INSERT INTO b VALUES (1, 'z'), (1, 2)"
        )
    run = session(f"sqlite:///{path}")
    assert "'a_id' refers to a (id)" in run.description()
    assert run.value("result = query('SELECT sum(x) AS x FROM v WHERE x > :x', x=1).x[0] + len(load('b'))") == 3.5
    for statement in "SELECT load_extension('a')", "SELECT 1 IN sqlite_master", "PRAGMA query_only = OFF":
        with pytest.raises(InputError, match=r"query\(\)"):
            run.rows(statement)
    with pytest.raises(SettingsError, match="cannot be reached"):
        session(f"sqlite:///{tmp_path}/mistyped.db").description()
    assert not (tmp_path / "mistyped.db").exists()
