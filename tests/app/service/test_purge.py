"""What is left of a data set once it is deleted."""

import json
import sqlite3
import uuid
from contextlib import closing

import psycopg
import pytest

from app.service.purge import without_samples
from executors.record import Event, Run
from tests.app.service.conftest import KEYS, UNITS
from tests.servers import until
from tests.standin import python
from workbench.sandbox import artifacts


def planted():
    """Letters alone, so that it is not taken for a secret and masked."""
    return "Q" + uuid.uuid4().hex[:12].translate(str.maketrans("0123456789", "ghijklmnop"))


def holding(home, text):
    return [path for path in home.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def sales_with(cell):
    return "sales.csv", f"Prepared for {cell}\n\nwho,units\n{cell},20\nother,5\n"


def test_no_byte_of_a_cell_or_a_note_is_left_and_results_stay(alice, team, hold):
    cell, note = planted(), planted()
    dataset = alice.upload(sales_with(cell)).json()["id"]
    alice.post(f"/v1/datasets/{dataset}/memory", json={"text": f"{note} means units."})
    team.model.script(
        coder=python(f"print(df)\nopen('total.txt', 'w').write('25')\n{UNITS}"),
        checker=python(f"df.to_csv('all.csv')\n{UNITS}"),
    )
    answered = alice.ask(dataset=dataset).json()
    assert cell in json.dumps(answered["trace"]) and note in json.dumps(answered["notes"])
    failed = alice.ask(dataset=dataset, script="result = float(df['who'][0])").json()
    team.model.script(UNITS, verifier=f"No. {cell} is left out, and {note} means units.")
    rejected = alice.ask(dataset=dataset, script=UNITS).json()
    assert rejected["status"] == "unverified" and cell in rejected["reasons"][0]
    assert cell not in alice.get(f"/v1/runs/{rejected['id']}/analysis").text
    with closing(sqlite3.connect(team.home / "dsstar.sqlite")) as database, database:  # as version 1 had it
        statement = "UPDATE results SET analysis = json_set(analysis, '$.reasons', json_array(?)) WHERE run = ?"
        database.execute(statement, (cell, rejected["id"]))
    team.model.script("result = pd.DataFrame({'n': np.arange(200_000) + len(df)})")
    large = alice.ask("List the numbers.", dataset=dataset, effort="fast").json()["id"]
    team.model.script(UNITS, splitter="1. How many units were sold?", reviewer="None", writer="- [1] It sold.")
    report = alice.post("/v1/reports", json={"query": "How is business?", "dataset": dataset}).json()
    team.model.script(UNITS, verifier=hold("Yes"))
    unfinished = alice.start(dataset=dataset)
    team.model.replies["verifier"].wait()

    assert alice.delete(f"/v1/datasets/{dataset}").status_code == 204
    assert holding(team.home, cell) == holding(team.home, note) == []
    kept = alice.get(f"/v1/runs/{answered['id']}").json()
    assert {name for name in answered if kept[name] != answered[name]} <= {"trace", "notes", "checks"}
    assert [event["node"] for event in kept["trace"]] == [event["node"] for event in answered["trace"]]
    assert alice.get(f"/v1/runs/{answered['id']}/artifacts/total.txt").text == "25"
    assert alice.get(f"/v1/runs/{large}?brief=true").json()["sheets"][0]["total"] == 200_000
    assert alice.get(f"/v1/runs/{report['id']}/artifacts/runs/1/run.json").json()["value"] == 25
    assert [alice.finished(run)["status"] for run in (failed["id"], unfinished)] == ["failed", "cancelled"]


def test_a_version_takes_only_its_own_runs_with_it(alice, team):
    cells = [planted(), planted()]
    address = alice.upload(sales_with(cells[0])).headers["location"]
    dataset = address.rpartition("/")[2]
    alice.upload(sales_with(cells[1]), to=f"{address}/versions")
    alice.patch(address, json={"decimal": "."})  # the third has the files of the second
    runs = [alice.ask(dataset=dataset, version=number).json() for number in (1, 2, 3)]
    analysis = alice.post("/v1/analyses", json={"run": runs[2]["id"]}).headers["location"]

    assert alice.delete(f"{address}/versions/1").status_code == 204
    assert alice.delete(f"{address}/versions/2?results=delete").status_code == 204
    first, second, third = (alice.get(f"/v1/runs/{run['id']}") for run in runs)
    assert (first.json()["value"], second.status_code, third.json()) == (25, 404, runs[2])
    assert holding(team.home, cells[0]) == []

    assert alice.delete(f"{address}?results=delete").status_code == 204
    assert (alice.get(f"/v1/runs?dataset={dataset}").json()["items"], alice.get(analysis).status_code) == ([], 404)
    assert holding(team.home, cells[1]) == []


def test_the_traces_among_an_earlier_releases_report_files_go_too(tmp_path):
    event = Event(node="coder", kind="agent", attempt="main", started=0, seconds=1, input={"prompt": "a cell"})
    finding = Run(query="How many?", status="verified", value=25, trace=[event])
    file = artifacts.keep("runs/1/run.json", finding.model_dump_json(indent=2).encode(), tmp_path)
    listed = [{"name": file.name, "digest": file.digest, "size": file.size}]
    report = Run(kind="report", query="How is business?", status="verified", artifacts=listed)
    [kept] = Run.model_validate_json(without_samples(report.model_dump_json(), tmp_path)).artifacts
    purged = Run.model_validate_json((tmp_path / kept.digest).read_text())
    assert (purged.value, purged.trace) == (25, [event.model_copy(update={"input": {}})])


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_purge_that_was_cut_short_is_finished_at_the_next_start(kind, start, model, environment, request):
    if kind == "postgres":
        environment["DSSTAR_DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    environment["DSSTAR_API_KEYS"] = f"alice:{KEYS['alice']}"
    model.script(UNITS)
    cell, server = planted(), start("serve")
    caller = server.caller(KEYS["alice"])
    run = caller.ask(dataset=caller.upload(sales_with(cell)).json()["id"]).json()["id"]
    server.kill()
    url = environment.get("DSSTAR_DATABASE_URL")
    with closing(psycopg.connect(url) if url else sqlite3.connect(server.home / "dsstar.sqlite")) as connection:
        connection.execute(f"INSERT INTO purges VALUES ('{run}', 'alice', 0)")
        connection.commit()
    caller = start("serve").caller(KEYS["alice"])
    until(lambda: cell not in caller.get(f"/v1/runs/{run}").text)
    assert caller.get(f"/v1/runs/{run}").json()["value"] == 25
