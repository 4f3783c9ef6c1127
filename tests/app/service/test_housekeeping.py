"""Backups, and the retention, with real servers on SQLite and PostgreSQL."""

import json
import os
import time
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from app.settings import Settings
from app.store import database, datasets, expiry, ids
from app.store.backup.restoring import restore
from app.store.backup.saving import save
from app.store.database import Database, sql
from app.store.schema import MIGRATIONS
from tests.app.service.conftest import UNITS
from workbench.errors import InputError

WRITES = f"df.to_csv('all.csv', index=False)\n{UNITS}"


def opened(home, url=None, **options):
    return closing(Database(Settings(_env_file=None, dsstar_home=home, dsstar_database_url=url), **options))


def test_a_backup_moves_a_running_store_to_postgresql_and_back(
    start, environment, dsstar, model, hold, sales, postgres, tmp_path
):
    model.script(WRITES)
    first, file = start("serve"), tmp_path / "backup.zip"
    with first.caller() as caller:
        dataset = caller.upload(sales).json()["id"]
        caller.post(f"/v1/datasets/{dataset}/definitions", json={"text": "Units are pieces."}).raise_for_status()
        run = caller.ask(dataset=dataset).json()
        analysis = caller.post("/v1/analyses", json={"run": run["id"], "name": "Units"}).json()["id"]
        model.script(UNITS, verifier=(held := hold("Yes")))
        unfinished = caller.start("What is the total price?", sales)
        held.wait()
        saved = dsstar("backup", file, "--json")
        assert (saved.returncode, json.loads(saved.stdout)["runs"]) == (0, 2), saved.stderr
        assert file.stat().st_mode & 0o077 == 0
        assert not [name for name in zipfile.ZipFile(file).namelist() if "/read/" in name]
        held.released.set()
        model.script(UNITS)

        def has_all(caller):
            assert caller.get(f"/v1/runs/{run['id']}").json() == run
            assert caller.get(f"/v1/runs/{run['id']}/artifacts/all.csv").text.startswith("region,")
            assert "Units are pieces." in caller.get(f"/v1/datasets/{dataset}/definitions").text
            assert caller.get(f"/v1/analyses/{analysis}/replay").json()["value"] == 25
            assert caller.get(f"/v1/runs/{unfinished}").json()["status"] == "cancelled"
            assert caller.ask("How many units in all?", dataset=dataset).json()["value"] == 25

        home = environment["DSSTAR_HOME"]
        environment.update(DSSTAR_HOME=str(tmp_path / "new"), DSSTAR_DATABASE_URL=postgres.new_database())
        with start("serve").caller() as other:
            assert "unfinished then are now cancelled: 1" in dsstar("restore", file).stdout
            has_all(other)
        assert dsstar("backup", file).returncode == 0
        assert "not the one that goes with it" in dsstar("backup", file, DSSTAR_DATABASE_URL="").stderr

        caller.delete(f"/v1/datasets/{dataset}?results=delete").raise_for_status()
        later = caller.upload(("later.csv", b"a,b\n1,2\n")).json()["id"]
        here = {"DSSTAR_HOME": home, "DSSTAR_DATABASE_URL": ""}
        refused = dsstar("restore", file, **here)
        assert (refused.returncode, "--replace" in refused.stderr) == (2, True)
        assert caller.get(f"/v1/datasets/{later}").status_code == 200
        assert dsstar("restore", file, "--replace", **here).returncode == 0
        has_all(caller)
        assert caller.get(f"/v1/datasets/{later}").status_code == 404
        assert not list(Path(home).rglob("later.csv"))


def test_an_older_store_is_saved_as_it_is_and_new_tables_come_along(tmp_path, monkeypatch):
    file, newer = tmp_path / "backup.zip", [["CREATE TABLE novel (id TEXT PRIMARY KEY)"], ["ALTER TABLE novel ADD n"]]
    monkeypatch.setattr(database, "MIGRATIONS", MIGRATIONS + newer[:1])
    with opened(tmp_path / "old") as old, old.transaction() as connection:
        sql(connection, "INSERT INTO novel VALUES ('kept')")
    monkeypatch.setattr(database, "MIGRATIONS", MIGRATIONS + newer)
    with opened(tmp_path / "old", upgrade=False) as old:
        save(old, tmp_path / "old", file)
        with old.snapshot() as connection:
            assert sql(connection, "SELECT * FROM novel").all() == [("kept",)]
    with opened(tmp_path / "new") as new:
        restore(new, tmp_path / "new", file, replace=False)
        whole = file.read_bytes()
        middle = zipfile.ZipFile(file).getinfo("rows.sqlite").compress_size // 2
        for damaged in (whole[:-30], whole[:middle] + bytes(20) + whole[middle + 20 :], b"a,b\n"):
            file.write_bytes(damaged)
            with pytest.raises(InputError, match="damaged"):
                restore(new, tmp_path / "new", file, replace=True)
        with new.snapshot() as connection:
            assert sql(connection, "SELECT * FROM novel").all() == [("kept", None)]


def test_a_backup_replaces_no_other_file_and_is_not_of_nothing(dsstar, sales):
    assert "is not a backup" in dsstar("backup", sales).stderr
    assert "There is no store" in dsstar("backup", "new.zip").stderr


def days_ago(days):
    return ids.earliest_id(time.time() - days * 86_400) + os.urandom(9).hex()


def store_version(connection, home, dataset, number):
    version, digest = days_ago(50 - number), f"{number:064}"
    source = json.dumps({"digest": digest})
    if number == 1:
        datasets.create(connection, "local", dataset, "Sales", version, source)
    else:
        datasets.add_version(connection, "local", dataset, version, source)
    sql(connection, "INSERT INTO holds VALUES (:version, 'local', :digest)", version=version, digest=digest)
    (home / "owners/local/data" / digest).mkdir(parents=True)


def store_run(connection, home, days, kind="analysis", dataset=None, version=None):
    run, source = days_ago(days), json.dumps({"number": version})
    statement = """INSERT INTO runs (id, owner, kind, status, query, effort, dataset, source)
        VALUES (:run, 'local', :kind, 'verified', '?', 'standard', :dataset, :source)"""
    sql(connection, statement, run=run, kind=kind, dataset=dataset, source=source)
    sql(connection, "INSERT INTO results VALUES (:run, NULL, :body)", run=run, body=os.urandom(50_000).hex())
    (home / "owners/local/artifacts" / run).mkdir(parents=True)
    return run


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_what_is_past_the_retention_goes_and_gives_its_room_back(kind, request, start, environment):
    url = request.getfixturevalue("postgres").new_database() if kind == "postgres" else None
    environment.update(DSSTAR_DATABASE_URL=url or "", DSSTAR_RETENTION_DAYS="30")
    home, dataset = Path(environment["DSSTAR_HOME"]), days_ago(50)

    def size(connection):
        if url:
            return sql(connection, "SELECT pg_total_relation_size('results')").scalar()
        return sum(path.stat().st_size for path in home.glob("dsstar.sqlite*"))

    with opened(home, url) as store:
        with store.transaction() as connection:
            for number in (1, 2, 3):
                store_version(connection, home, dataset, number)
            for _ in range(expiry.AT_ONCE + 10):
                store_run(connection, home, 31)
            kept = {store_run(connection, home, 31, "model"), store_run(connection, home, 29, "analysis", dataset, 2)}
            before = size(connection)
        start("serve").wait_for("Deleted what had expired")
        with store.snapshot() as connection:
            assert set(sql(connection, "SELECT id FROM runs").scalars()) == kept
            assert size(connection) < before / 4
    assert {path.name for path in home.glob("owners/local/artifacts/*")} == kept
    assert sorted(int(path.name) for path in home.glob("owners/local/data/*")) == [2, 3]
