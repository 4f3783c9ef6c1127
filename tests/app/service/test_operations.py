import asyncio
import sqlite3
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from app.service.sweep import ABANDONED_SECONDS, sweep
from app.settings import Settings
from app.store import cache, datasets, health, ids
from app.store.database import Database
from app.store.files import Files
from app.store.schema import MIGRATIONS
from app.store.uploads import Upload
from tests.app.service.conftest import BOARD, UNITS
from tests.servers import free_port, until
from workbench.errors import SettingsError


@pytest.fixture
def collector():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.received.append((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def settings(tmp_path):
    return Settings(_env_file=None, dsstar_home=tmp_path / "home")


def test_with_no_keys_only_this_machine_is_served_and_the_cache_is_bounded(start, model, environment):
    environment |= {"DSSTAR_ALLOWED_ORIGINS": BOARD, "DSSTAR_CACHE_MB": "1"}
    model.script(UNITS)
    server = start("serve")
    caller = server.caller()
    for headers, status in [
        ({}, 200),
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Origin": server.url}, 200),
        ({"Origin": BOARD}, 200),
        ({"Host": "rebound.example.com"}, 403),
        ({"Host": "127.0.0.1.example.com"}, 403),
        ({"Origin": "https://other.example.com"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ]:
        assert caller.get("/v1/runs", headers=headers).status_code == status, headers

    datasets = [caller.upload(("a.csv", "units\n" + f"{n}\n" * 50_000)).json()["id"] for n in range(1, 5)]
    until(lambda: len(list(server.home.glob("owners/local/read/[!.]*"))) == 2)
    assert caller.ask(dataset=datasets[0]).json()["value"] == 50_000


def test_traces_and_metrics_hold_no_user_data(start, model, environment, collector):
    environment["OTEL_EXPORTER_OTLP_ENDPOINT"] = f"http://127.0.0.1:{collector.server_port}"
    model.script("result = df['name'].tolist()")
    server, trace_id = start("serve"), "ab" * 16
    parent = {"traceparent": f"00-{trace_id}-{'cd' * 8}-01"}
    run = server.caller().ask("Who is Ottoline?", ("payroll.csv", "name\nBarnaby\n"), headers=parent).json()
    assert server.terminate() == 0
    traces = [ExportTraceServiceRequest.FromString(body) for path, body in collector.received if path == "/v1/traces"]
    spans = [span for each in traces for of in each.resource_spans for scope in of.scope_spans for span in scope.spans]
    nodes = ["chat stand-in" if event["kind"] == "agent" else event["node"] for event in run["trace"]]
    assert sorted(span.name for span in spans) == sorted(["POST /v1/runs", "invoke_agent dsstar", *nodes])
    assert {span.trace_id.hex() for span in spans} == {trace_id}
    sent = b"".join(body for _, body in collector.received).decode("latin-1")
    assert all(text in sent for text in (run["id"], "dsstar.run.duration", "dsstar.tokens"))
    assert not any(text in sent for text in ("Ottoline", "Barnaby", "payroll", "tolist"))


def test_a_cache_in_use_is_never_dropped(tmp_path):
    folders = [tmp_path / name for name in "abc"]
    for folder in folders:
        with cache.in_use(folder):
            (folder / "table").write_bytes(bytes(100))
    with cache.in_use(folders[0]):
        assert cache.trim(folders, 0) == 100
    assert list(tmp_path.iterdir()) == folders[:1]


def test_the_sweep_removes_only_what_was_abandoned(settings):
    async def upload_and_sweep():
        database = Database(settings)
        files = Files(settings.home, database)
        for name, holder in (("old", ids.earliest_id(time.time() - ABANDONED_SECONDS - 1)), ("new", ids.new_id())):
            upload = Upload(files.incoming, settings.limits)
            upload.begin(name), upload.end()
            await files.keep("local", holder, upload)
        files.memory("local", ids.new_id()).mkdir(parents=True)  # of no data set
        files.memory("local", "folder-sales").mkdir()
        await sweep(database, files, settings.home)
        database.close()

    asyncio.run(upload_and_sweep())
    assert [path.name for path in settings.home.glob("owners/local/data/*/*")] == ["new"]
    assert [path.name for path in settings.home.glob("owners/local/memory/*")] == ["folder-sales"]


def test_the_schema_migrates_forward_and_a_newer_one_is_refused(settings, monkeypatch):
    assert str(health.check(settings)).startswith(f"SQLite, schema {len(MIGRATIONS)};")
    with monkeypatch.context() as newer:
        newer.setattr("app.store.database.MIGRATIONS", [*MIGRATIONS, ["ALTER TABLE runs ADD COLUMN parent TEXT"]])
        assert str(health.check(settings)).startswith(f"SQLite, schema {len(MIGRATIONS) + 1};")
    with sqlite3.connect(settings.home / "dsstar.sqlite") as connection:
        assert connection.execute("SELECT parent FROM runs").fetchall() == []
    with pytest.raises(SettingsError, match="newer dsstar"):
        health.check(settings)


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_data_set_of_schema_2_opens_with_no_marks(kind, request, tmp_path, monkeypatch):
    url = request.getfixturevalue("postgres").new_database() if kind == "postgres" else None
    settings, dataset = Settings(_env_file=None, dsstar_home=tmp_path, dsstar_database_url=url), ids.new_id()
    with monkeypatch.context() as released:
        released.setattr("app.store.database.MIGRATIONS", MIGRATIONS[:2])
        with closing(Database(settings)) as database, database.engine.begin() as connection:
            connection.exec_driver_sql(f"INSERT INTO datasets VALUES ('{dataset}', 'alice', 'Sales')")
            connection.exec_driver_sql(f"INSERT INTO versions VALUES ('v', '{dataset}', 1, 'source')")
    with closing(Database(settings)) as database, database.engine.connect() as connection:
        assert datasets.find(connection, "alice", dataset) == ("v", dataset, "Sales", 1, "source", "{}", "alice")


def test_a_database_that_is_away_is_named_without_its_password(tmp_path):
    url = f"postgresql://dsstar:hunter22@127.0.0.1:{free_port()}/dsstar"
    with pytest.raises(SettingsError, match="Check DSSTAR_DATABASE_URL") as raised:
        health.check(Settings(_env_file=None, dsstar_home=tmp_path, dsstar_database_url=url))
    assert "hunter22" not in str(raised.value)
