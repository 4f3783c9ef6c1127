"""Whole runs on a database, through each way in."""

import asyncio
import contextlib
import json
import re
import subprocess
import sys

import pandas as pd

from app.data.workspaces import Workspaces
from app.settings import Settings
from tests.databases import PASSWORD, SHOP
from tests.pool import StandInPool
from tests.servers import Server, until
from tests.standin import look, python
from workbench.address import Address
from workbench.databases import lookup
from workbench.databases.statement import literal
from workbench.export.databases import query_function

REVENUE = """\
status = param("status", "paid")
total = query("SELECT sum(total) AS total FROM orders WHERE status = :status", status=status)["total"][0]
result = total / len(load("customers"))"""


def written(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_ask_save_export_and_replay(dsstar, model, pg, tmp_path, environment):
    url = pg.login("orders", "customers")
    user = url.partition("//")[2].partition(":")[0]

    def late_checker(prompt):
        pg.run("INSERT INTO orders VALUES (4, 2, 9.5, 'paid', '2024-03-01')")
        return python(REVENUE)

    model.script(REVENUE, checker=late_checker)
    asked = dsstar("ask", "Paid revenue per customer?", url, "--json", "--save", "saved.yaml", "--out", "out")
    run = json.loads(asked.stdout)
    assert (run["status"], run["value"], run["tables"]) == ("verified", 15.25, ["customers", "orders"]) and run["as_of"]
    assert "`query(" in model.prompts("coder")[0] and "PostgreSQL" in model.prompts("coder")[0]

    program = [sys.executable, tmp_path / "out" / "program.py"]
    assert "Set DATABASE_URL" in subprocess.run(program, capture_output=True, text=True, env=environment).stderr
    exported = subprocess.run(program, capture_output=True, text=True, env=environment | {"DATABASE_URL": pg.url})
    assert exported.stdout == "20.0\n", exported.stderr

    replayed = json.loads(dsstar("replay", "saved.yaml", url, "--json").stdout)
    assert (replayed["status"], replayed["value"]) == ("verified", 20) and replayed["as_of"] > run["as_of"]
    pg.run("UPDATE orders SET status = 'Paid' WHERE id = 1")
    assert "'Paid'" in dsstar("replay", "saved.yaml", url).stdout.replace('"', "'")
    pg.run("ALTER TABLE orders DROP COLUMN total CASCADE")
    dropped = dsstar("replay", "saved.yaml", url)
    assert dropped.returncode == 2 and "total" in dropped.stderr and not dropped.stdout
    pg.run(f"REVOKE SELECT ON orders FROM {user}")
    assert "no table orders that this login has permission" in dsstar("replay", "saved.yaml", url).stderr

    everything = written(tmp_path) + f"{asked.stdout}{asked.stderr}{model.requests}".encode()
    assert b"s3cr" not in everything


def test_an_exported_query_gives_the_values_that_a_run_does(pg, session, monkeypatch):
    cells = "(-1234.5)::numeric::money, 'ab'::char(5), '{\"a\": 1}'::jsonb, md5('a')::uuid, 9007199254740993"
    statement = f"SELECT {cells} UNION ALL SELECT NULL, NULL, NULL, NULL, NULL"
    run, program = session(pg.url), {"pd": pd}
    monkeypatch.setenv("DATABASE_URL", pg.url)
    exec(query_function(asyncio.run(run.source.files())), program)
    assert [program["query"](statement).iloc[0].tolist()] == list(map(list, run.rows(statement)[:1]))


def test_what_a_query_returns_is_masked_and_stand_ins_are_restored(ask, model, shop, monkeypatch):
    monkeypatch.setattr(lookup, "MOST_ROWS", 1050)
    people = ", ".join(f"({n}, 'Filler {n}', NULL, 'East')" for n in range(3, 1100))
    name = literal("Zed O'Qu\\ux", "postgres" if shop.is_postgres else "mysql")
    shop.run(f"INSERT INTO customers VALUES {people}, (5000, {name}, NULL, 'Far')")

    def planner(prompt):
        hidden = re.search(r"who +(HIDDEN_\w+)", prompt)
        if not hidden:
            return look(snippet)
        statement = f"SELECT id FROM customers WHERE name = '{hidden[1]}'"
        return "Look it up.\n" + python(f'result = query("{statement}")["id"][0]')

    far = "FROM (SELECT name AS n, region FROM customers) c WHERE region = 'Far'"
    snippet = f'print(query("SELECT n AS who, upper(n), region {far}").iloc[0].to_string())'
    listed = "string_agg(name, ',')" if shop.is_postgres else "group_concat(name)"
    snippet += f"""\nprint(query("SELECT {listed} FROM customers WHERE id > 1090").iat[0, 0].split(","))"""
    model.script(planner=planner)
    run = ask("Which ID is far?", Address(shop.url), hide_columns=["customers.name"], effort="fast")
    assert (run.status, run.value) == ("verified", 5000)
    sent = str(model.requests)
    assert not re.search(r"(?i)zed|hara|filler|ann@", sent) and "Far" in sent

    model.script("result = query('SELECT count(*) AS n FROM customers')['n'][0]")
    shop.run("INSERT INTO customers VALUES (76543, 'Yu D''Arc', NULL, 'Far'), (76544, '山田太郎', NULL, 'Far')")
    typed = "How many are like Zed O'Qu\\ux, YU D'ARC, 山田太郎さん, Filler 1040 or number 76,543?"
    assert ask(typed, Address(shop.url), hide_columns=["name", "customers.id"], effort="fast").value == 1102
    assert not re.search("Zed|ARC|山田|Filler|543", str(model.requests))


def test_a_named_database_is_a_data_set(model, pg, environment, tmp_path):
    url = pg.login("orders", "customers")
    databases = f"shop={url}?tables=orders,customers, broken={url.replace(PASSWORD, 'wr0ng')}"
    server = Server(environment | {"DSSTAR_DATABASES": databases}, tmp_path)
    try:
        with server.caller() as caller:
            assert caller.get("/v1/datasets/shop").json()["kind"] == "database"
            [file] = caller.get("/v1/datasets/shop").json()["files"]
            assert (file["name"], [table["name"] for table in file["tables"]]) == ("shop", ["customers", "orders"])
            assert caller.get("/v1/datasets/shop/rows?table=orders&limit=1").json()["rows"][0][:3] == [1, 1, 10.5]

            model.script(REVENUE.replace("status=status", "'shop', status=status"))
            run = caller.ask("Paid revenue per customer?", dataset="shop").json()
            assert (run["status"], run["value"]) == ("verified", 15.25) and run["as_of"]
            analysis = caller.post("/v1/analyses", json={"run": run["id"]}).json()["id"]
            for value in 15.25, 10.0:  # never from a cache
                assert caller.get(f"/v1/analyses/{analysis}/replay").json()["value"] == value
                pg.run("DELETE FROM items WHERE order_id = 1; DELETE FROM orders WHERE id = 1")

            model.script("result = query('SELECT * FROM customers').notna().sum().sum()")
            cells = caller.post("/v1/analyses", json={"run": caller.ask("Cells?", dataset="shop").json()["id"]})
            pg.run("ALTER TABLE customers DROP COLUMN region")
            assert "no column 'region'" in caller.get(f"/v1/analyses/{cells.json()['id']}/replay").json()["detail"]

            refused = caller.ask(dataset="broken")
            assert refused.status_code == 503
            assert "refused the user name or password" in refused.text and "127.0.0.1" not in refused.text
            assert caller.ask(dataset=pg.url).status_code in (404, 422)
        open_sessions = (
            "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'dsstar' AND datname = current_database()"
        )
        until(lambda: pg.run(open_sessions) == [(0,)])
    finally:
        server.terminate()
    assert not re.search(rb"s3cr|wr0ng", written(tmp_path))


def test_a_recovered_run_mixes_no_two_snapshots(model, pg, environment, tmp_path):
    settings = environment | {"DSSTAR_DATABASES": f"shop={pg.url}", "DSSTAR_WORKER_TIMEOUT": "1"}
    server = Server(settings, tmp_path)

    def verifier(prompt):
        if server.process.poll() is None and model.calls["verifier"] == 1:
            pg.run("DELETE FROM items WHERE order_id = 1")
            server.kill()
        return "Yes"

    model.script("result = len(load('items'))", verifier=verifier)
    try:
        run_id = server.caller().start("How many items?", dataset="shop")
        server.process.wait(60)
        server = Server(settings, tmp_path)
        run = server.caller().finished(run_id)
    finally:
        server.kill()
    assert (run["status"], run["value"], run["trace"][-1]["node"]) == ("verified", 2, "finalize")


def test_a_model_is_trained_on_a_table_and_predicts_for_one(dsstar, pg, tmp_path):
    pg.run(
        "CREATE TABLE visits AS SELECT n % 17 AS age, (n % 17 * 2.5 + n % 23)::numeric(6, 1) AS spend"
        " FROM generate_series(1, 1200) n"
    )
    trained = dsstar("train", pg.url, "--target", "spend", "--budget", "2", "--no-llm", "--out", "model", "--json")
    assert trained.returncode in (0, 3), trained.stderr
    predicted = dsstar("predict", "model", pg.url, "--table", "visits", "--out", "predicted.csv")
    assert len((tmp_path / "predicted.csv").read_text().splitlines()) == 1201, predicted.stderr


def test_a_suite_is_scored_by_its_reference_queries(dsstar, model, tmp_path):
    (tmp_path / "shop.sql").write_text(SHOP)
    months = "SELECT date_trunc('month', placed), sum(total) FROM orders GROUP BY 1"
    scripts = {
        "Sales by month?": "o = load('orders')\nresult = o.groupby(o.placed.dt.strftime('%Y-%m')).total.sum()[::-1]",
        "Mean by month?": "o = load('orders')\nresult = o.groupby(o.placed.dt.strftime('%Y-%m')).total.mean()",
        "Who is tallest?": "cannot_answer('There are no heights.')",
        "Who is oldest?": "result = load('customers').name[0]",
    }
    tasks = [
        {"id": n, "database": "shop", "question": text, "knowledge": "Use totals.", "queries": [months][: n < 2]}
        for n, text in enumerate(scripts)
    ]
    (tmp_path / "tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)))
    model.script(coder=lambda prompt: python(next(code for text, code in scripts.items() if text in prompt)))
    scored = json.loads(dsstar("eval", tmp_path, "--effort", "fast", "--json").stdout)["tasks"]
    assert [task["right"] for task in scored] == [True, False, True, False]
    assert "Use totals." in model.prompts("coder")[0]


def test_a_query_travels_in_the_replies_of_an_azure_session(pg, tmp_path, monkeypatch):
    with contextlib.closing(StandInPool()) as pool:
        for name, value in pool.identity.items():
            monkeypatch.setenv(name, value)
        sent = []
        pool.forwarding = sent.append
        named = {name.lower(): value for name, value in pool.settings.items()}
        with contextlib.closing(Workspaces(Settings(_env_file=None, dsstar_home=tmp_path, **named))) as workspaces:
            workspace = workspaces.open([Address(pg.url)])
            execution = asyncio.run(workspace.runner.execute(workspace.source, REVENUE))
    assert (execution.error, execution.value) == (None, "15.25")
    assert sent and b"pg-password" not in b"".join(sent)
