"""Nothing can be changed, even with an owner's login; and ordinary analysis goes through."""

import datetime
import random

import pytest

from workbench.databases.engine import Failure
from workbench.databases.guard import guarded
from workbench.databases.origins import origins
from workbench.databases.sqlserver import writing_rights
from workbench.databases.statement import bound
from workbench.databases.structure import Field, Relation, Structure
from workbench.errors import InputError

REFUSED_EVERYWHERE = """
DELETE FROM orders
SELECT 1; DELETE FROM orders
SELECT 1; COMMIT
SELECT * INTO copied FROM orders
SELECT * FROM orders FOR UPDATE
SELECT * FROM (SELECT id FROM orders FOR SHARE) o
WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone
EXPLAIN ANALYZE DELETE FROM orders
SET TRANSACTION READ WRITE
CALL anything()
SELECT 'never closed
SELECT 1 /* never closed
SELECT * FROM information_schema.tables
SELECT bump()
SELECT count(*) FROM bumping
SELECT * FROM above_bumping
SELECT * FROM secrets
WITH secrets AS (SELECT * FROM secrets) SELECT * FROM secrets
SELECT * FROM (WITH secrets AS (SELECT 1 AS a) SELECT * FROM secrets) s, secrets
WITH a AS (SELECT * FROM secrets), secrets AS (SELECT 1) SELECT * FROM a
SELECT * FROM (TABLE secrets) s
SELECT (SELECT max(word) FROM orders o JOIN (secrets s JOIN items i ON true) ON true)
"""
REFUSED_IN_POSTGRES = r"""
SELECT pg_read_file('PG_VERSION')
SELECT pg_catalog.pg_sleep(0)
SELECT "pg_sleep"(0)
SELECT pg_sleep/**/(0)
SELECT U&"pg_slee\0070"(0)
SELECT * FROM pg_ls_dir('.')
SELECT * FROM orders, LATERAL pg_sleep(0)
SELECT DISTINCT ON (id) pg_sleep(0) FROM orders
SELECT set_config('transaction_read_only', 'off', true)
SELECT query_to_xml('SELECT 1', true, true, '')
SELECT ('PG_VERSION'::text).pg_read_file
SELECT t.pg_read_file FROM unnest(ARRAY['PG_VERSION']) t
SELECT t.pg_read_file FROM unnest(ARRAY['PG_VERSION']) t, (SELECT 1 AS pg_read_file) u
SELECT (SELECT t.pg_read_file FROM lower('PG_VERSION') t) FROM (SELECT 1 AS pg_read_file) t
SELECT o.touch FROM orders o
SELECT t.touch FROM (SELECT * FROM orders) t
SELECT t.touch FROM (SELECT "O".* FROM orders "O", (SELECT 1 AS touch) o) t
WITH RECURSIVE t AS (SELECT * FROM t) SELECT t.touch FROM t
SELECT $$'$$, pg_sleep(0) --'
SELECT '\', pg_sleep(0) --'
SELECT E'\'', pg_sleep(0) --'
SELECT 1 OPERATOR(public.+) 1
SELECT 1 ### 1
SELECT 1::watched
SELECT CAST(1 AS watched)
SELECT watched '1'
SELECT 'secrets'::regclass
SELECT (NULL::secrets).*
SELECT nvl(1, 2)
SELECT public.lower(1)
SELECT * FROM moody
SELECT * FROM pg_authid
WITH "only" AS (SELECT 1) SELECT * FROM only secrets
SELECT * FROM sleeping
"""
REFUSED_IN_MYSQL = r"""
SELECT load_file('missing')
SELECT sleep(0)
SELECT get_lock('a', 0)
SELECT 1 /*!50000 , sleep(0) */
SELECT 1 /*M! , sleep(0) */
SELECT 1--sleep(0)
SELECT '\'', sleep(0) -- '
SELECT "\"", sleep(0) -- "
SELECT 1.0into outfile 'stolen'
SELECT 1 INTO @a
SELECT @a := 1
SELECT @@datadir
SELECT * FROM orders LOCK IN SHARE MODE
SELECT * FROM orders PROCEDURE ANALYSE()
SELECT NEXT VALUE FOR counter
SELECT `bump`()
SELECT median (1)
SELECT * FROM mysql.user
WITH secrets AS (SELECT 1) SELECT * FROM .secrets
SELECT * FROM orders STRAIGHT_JOIN secrets
SELECT * FROM sleeping
"""
OWN_OF_POSTGRES = (
    "CREATE SEQUENCE counter",
    "CREATE FUNCTION bump() RETURNS int LANGUAGE sql AS 'SELECT pg_advisory_lock(7); SELECT 1'",
    *(
        f"CREATE FUNCTION {signature} RETURNS int LANGUAGE sql AS 'SELECT bump()'"
        for signature in ("touch(orders)", "lower(int)", "nvl(int, int)")
    ),
    "CREATE OPERATOR ### (LEFTARG = int, RIGHTARG = int, FUNCTION = nvl)",
    "CREATE DOMAIN watched AS int CHECK (bump() = 1)",
    "CREATE TYPE mood AS ENUM ('ok'); CREATE TABLE moody (m mood); INSERT INTO moody VALUES ('ok')",
    "CREATE FUNCTION counted(mood) RETURNS int LANGUAGE sql AS 'SELECT bump()'",
    "CREATE CAST (mood AS int) WITH FUNCTION counted(mood) AS IMPLICIT",
    "CREATE VIEW sleeping AS SELECT pg_sleep(0)::text AS s",
)
OWN_OF_MYSQL = (
    "CREATE SEQUENCE counter",
    "CREATE FUNCTION bump() RETURNS int RETURN get_lock('bumped', 0)",
    "CREATE FUNCTION `median`(a int) RETURNS int RETURN bump()",
    "CREATE VIEW sleeping AS SELECT sleep(0) AS s",
)
ALLOWED_EVERYWHERE = {
    "/* why */ SELECT count(*) FROM orders; -- done": [(3,)],
    "SELECT 'DROP TABLE a; -- pg_sleep(1)', lower('A')": [("DROP TABLE a; -- pg_sleep(1)", "a")],
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1500) SELECT max(i) FROM n": [(1500,)],
    "WITH secrets AS (SELECT 1 AS a) SELECT a FROM secrets": [(1,)],
    "(SELECT id FROM orders ORDER BY id DESC LIMIT 1) UNION ALL (SELECT 0)": [(3,), (0,)],
    "SELECT c.name, rank() OVER (ORDER BY sum(o.total) DESC) FROM orders o JOIN customers c ON c.id = o.customer_id"
    " WHERE o.status IN ('paid') AND NOT (o.total < 0) GROUP BY c.name": [("Ann O'Hara", 1)],
    "SELECT sum(total), CAST(max(id) AS decimal(5, 1)), 1 - -1 FROM paid": [(30.5, 2.0, 2)],
    "SELECT extract(month FROM placed) AS 月 FROM orders\u3000ORDER BY id DESC LIMIT 1": [(2,)],
}
ALLOWED_IN_POSTGRES = {
    "SELECT count(*) FILTER (WHERE placed >= DATE '2024-03-01' - INTERVAL '1 month') FROM public.Orders": [(2,)],
    "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY total)::numeric(6, 2) FROM orders": [(10.5,)],
    "SELECT to_char(date_trunc('month', min(placed)), 'YYYY-MM'), '{\"a\": 1}'::jsonb ->> 'a' FROM orders": [
        ("2024-01", "1")
    ],
    "SELECT t.b, g.n FROM (VALUES (1, E'a\\'')) AS t(a, b), generate_series(1, 1) g(n)": [("a'", 1)],
    "SELECT (ARRAY[1, 2, 3])[2:3], 1 = ANY (ARRAY[1]), 'a' ~* 'A', 'a' || 'b'": [([2, 3], True, True, "ab")],
    "WITH a AS (SELECT 1 AS date), b AS (SELECT a.* FROM a) SELECT c.date FROM (SELECT * FROM b) c": [(1,)],
    "SELECT s.touch FROM (SELECT 1 AS touch) s": [(1,)],
}
ALLOWED_IN_MYSQL = {
    "SELECT x.v FROM json_table('[7]', '$[*]' COLUMNS (v int PATH '$')) x": [(7,)],
    "SELECT 1 FROM dual": [(1,)],
    "SELECT date_format(min(placed) + INTERVAL 1 DAY, '%Y-%m-%d'), \"a\" FROM `orders` # why": [("2024-01-06", "a")],
    "SELECT group_concat(DISTINCT status ORDER BY status SEPARATOR '|') FROM orders": [("cancelled|paid",)],
}


def test_an_owner_can_only_read(shop, session):
    shop.run(
        *(OWN_OF_POSTGRES if shop.is_postgres else OWN_OF_MYSQL),
        "CREATE TABLE secrets (word text)",
        "CREATE VIEW bumping AS SELECT bump() AS b",
        "CREATE VIEW above_bumping AS SELECT b FROM bumping",
    )
    run = session(f"{shop.url}?exclude_tables=secret*")
    assert "secrets" not in run.description()

    wrong = {}
    for statement in (REFUSED_EVERYWHERE + (REFUSED_IN_POSTGRES if shop.is_postgres else REFUSED_IN_MYSQL)).split("\n"):
        try:
            wrong[statement] = run.rows(statement)
        except InputError as error:
            if error.message.code in ("query-failed", "query-no-column", "query-no-grant"):  # it reached the database
                wrong[statement] = str(error)
    assert wrong == {}

    allowed = ALLOWED_EVERYWHERE | (ALLOWED_IN_POSTGRES if shop.is_postgres else ALLOWED_IN_MYSQL)
    assert {statement: run.rows(statement) for statement in allowed} == allowed
    if shop.is_postgres:
        with pytest.raises(InputError, match=r"pg_catalog.lower\(integer\) does not exist"):
            run.rows("SELECT lower(1)")
    held = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'"
    assert shop.run(held if shop.is_postgres else "SELECT count(is_used_lock('bumped'))") == [(0,)]


def test_the_transaction_refuses_a_write_that_got_past_the_guard(shop, session):
    run = session(shop.url)
    if shop.is_postgres:
        shop.run("CREATE SEQUENCE s; CREATE FUNCTION sly() RETURNS int8 STABLE LANGUAGE sql RETURN nextval('s')")
    assert run.rows("SELECT count(*) FROM items") == [(4,)]
    with pytest.raises(Failure, match=r"(?i)read.only transaction"):
        list(
            run.source.places.databases.sessions[0].engine.batches(
                "SELECT sly()" if shop.is_postgres else "DELETE FROM items"
            )
        )
    assert run.rows("SELECT count(*) FROM items") == [(4,)]


def test_a_bound_value_comes_back_as_it_was(shop, session):
    run, chance = session(shop.url), random.Random(16)
    dialect = "postgres" if shop.is_postgres else "mysql"
    marks = [*"'\"\\;%:#$`\n\r é売", "--", "/*", "*/", "/*!", ":a", "$$", "E'", "x"]
    for _ in range(40):
        values = {name: "".join(chance.choices(marks, k=chance.randrange(8))) for name in "abc"}
        statement = bound("SELECT :a, ':b' /* :c */, :b, :c", values, dialect)
        assert run.rows(statement) == [(values["a"], ":b", values["b"], values["c"])]
    values = {"ids": [1, 3], "day": datetime.date(2024, 2, 1), "less": -1, "nothing": None}
    statement = "SELECT id -:less FROM orders WHERE id IN :ids AND id IN (:ids) AND placed > :day AND :nothing IS NULL"
    assert run.rows(bound(statement, values, dialect)) == [(4,)]
    with pytest.raises(ValueError, match="give its value"):
        bound(statement, {}, dialect)


def test_sql_server_gets_one_select_from_a_login_that_cannot_write():
    structure = Structure("SQL Server", "tsql", [Relation("dbo", "Orders", True, fields=[Field("id", "int")])])
    text = "SELECT TOP (3) [id], DATEPART(month, GETDATE()), N'売' FROM dbo.orders WHERE id IN (1, 2) ORDER BY 1"
    assert guarded(text, structure).text == text
    for statement in (
        "SELECT 1 SHUTDOWN",
        "SELECT 1DELETE FROM orders",
        "SELECT 1 WAITFOR DELAY '0:01'",
        "SELECT * FROM orders WITH (TABLOCKX)",
        "SELECT * FROM OPENROWSET(BULK 'a', SINGLE_CLOB) a",
        "SELECT * FROM other.dbo.orders",
        "SELECT dbo.sum(1)",
        "SELECT NEXT VALUE FOR s",
        "SELECT @@version",
        "SELECT * FROM #temporary",
    ):
        with pytest.raises(InputError):
            guarded(statement, structure)
    reader = ["CONNECT", "SELECT", "VIEW ANY COLUMN MASTER KEY DEFINITION", "CONNECT SQL", "VIEW ANY DATABASE"]
    assert writing_rights(reader) == []
    assert writing_rights([*reader, "UPDATE", "EXECUTE", "CONTROL"]) == ["CONTROL", "EXECUTE", "UPDATE"]


def test_a_column_is_traced_to_those_whose_values_it_may_show():
    people = Relation("s", "people", True, fields=[Field(name, "text") for name in ("id", "secret", "town")])
    structure = Structure(
        "PostgreSQL", "postgres", [people, Relation("s", "pets", True, fields=[Field("pet", "text")])]
    )

    def shows(statement, *labels):
        return [(people, "secret") in found for found in origins(guarded(statement, structure), list(labels))]

    assert shows("SELECT * FROM people", "id", "secret", "town") == [False, True, False]
    private = (
        "SELECT left(secret, 3) AS a FROM people",
        "SELECT string_agg(secret, ',' ORDER BY id) FROM people",
        "SELECT string_agg(DISTINCT secret, ',') FROM people",
        "SELECT mode() WITHIN GROUP (ORDER BY secret) FROM people",
        "SELECT to_json(p) FROM people p",
        "SELECT to_json(p.*) FROM people p",
        "SELECT people::text FROM people",
        "SELECT to_json(s) FROM (SELECT secret FROM people) s",
        "SELECT (SELECT max(secret) FROM people)",
        "SELECT max FROM (SELECT max(secret) FROM people) s",
        "SELECT * FROM (SELECT secret AS a FROM people) s",
        "SELECT town FROM (SELECT secret AS town FROM people) s",
        "SELECT pet FROM pets UNION SELECT secret FROM people",
        "SELECT pet FROM (SELECT pet FROM pets UNION SELECT secret FROM people) s",
        "SELECT pet FROM (SELECT *, 1, 2 FROM pets UNION SELECT * FROM people) s",
        "SELECT b FROM people AS p(a, b)",
        "WITH c(town) AS (SELECT secret FROM people) SELECT town FROM c",
        "SELECT w FROM people, unnest(string_to_array(secret, ' ')) w",
        "SELECT value FROM people, json_each_text(to_json(people))",
        "SELECT x FROM people, LATERAL (VALUES (secret)) v(x)",
    )
    assert [statement for statement in private if shows(statement, "a") != [True]] == []
    for statement in (
        "SELECT count(DISTINCT secret) FROM people",
        "SELECT town FROM people WHERE secret = 'a' ORDER BY secret",
        "SELECT CASE WHEN secret IS NULL THEN town END FROM people",
        "SELECT n FROM (SELECT secret, count(*) AS n FROM people GROUP BY 1) s",
    ):
        assert shows(statement, "a") == [False], statement
