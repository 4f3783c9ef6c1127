"""A run keeps its request, and follow-ups and second tries start from it."""

import json
import sqlite3

import pytest

from app.service.jobs import Job
from app.store.database import SQLITE_FILE
from app.store.runs import Lease
from tests.app.cli.test_requests import DATES, JANUARY
from tests.app.service.conftest import KEYS, UNITS
from tests.conftest import SALES
from tests.tables import customers

FILES = [("files", ("days.csv", DATES))]
QUERY = "January's amount?"


@pytest.fixture(autouse=True)
def january(team):
    team.model.script(JANUARY)


def upload(caller, path="/v1/datasets", **reading):
    return caller.post(path, data=reading, files=FILES).json()["id"]


def ask(caller, query=QUERY, **fields):
    return caller.post("/v1/runs", json={"query": query, **fields}).json()


def again(caller, run):
    return caller.post(f"/v1/runs/{run['id']}/again").json()


def as_an_earlier_release_stored_it(team, run):
    body = json.dumps({name: value for name, value in run.items() if name not in ("request", "version")})
    with sqlite3.connect(team.folder / "home" / SQLITE_FILE, timeout=30) as database:
        assert database.execute("UPDATE results SET body = ? WHERE run = ?", (body, run["id"])).rowcount
    database.close()


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize(
    ("uploaded", "own", "corrected"),
    [
        ({"date_order": "mdy"}, {}, {"date_order": "dmy"}),
        ({}, {"date_order": "mdy"}, {"date_order": "dmy"}),
        ({"date_order": "mdy"}, {"date_order": "dmy"}, {}),
    ],
)
def test_the_latest_word_on_the_reading_holds(alice, team, uploaded, own, corrected, released):
    dataset = upload(alice, **uploaded)
    first = ask(alice, dataset=dataset, **own)
    assert (first["value"], first["version"]) == (100 if corrected else 4020, 1)
    if released:
        as_an_earlier_release_stored_it(team, first)
    upload(alice, f"/v1/datasets/{dataset}/versions", **corrected)
    later, repeated = ask(alice, "once more", parent=first["id"]), again(alice, first)
    assert [(run["value"], run["version"]) for run in (later, repeated)] == [(4020, 2), (4020, 2)]
    assert later["notes"][0] == "This ran on version 2 of the data set. The run that it follows had version 1."


def test_a_reading_that_is_corrected_in_place_reaches_a_follow_up(alice):
    dataset = upload(alice)
    first = ask(alice, dataset=dataset, date_order="mdy")
    assert alice.patch(f"/v1/datasets/{dataset}", json={"date_order": "dmy"}).is_success
    assert (first["value"], ask(alice, "once more", parent=first["id"])["value"]) == (100, 4020)


def test_a_named_version_is_asked_again(alice):
    dataset = upload(alice, date_order="mdy")
    upload(alice, f"/v1/datasets/{dataset}/versions", date_order="dmy")
    repeated = again(alice, ask(alice, dataset=dataset, version=1))
    assert (repeated["value"], repeated["version"]) == (100, 1)


def test_a_run_has_its_request_however_it_ends_and_is_asked_again_from_it(alice, bob, team, hold):
    given = {"date_order": "dmy", "knowledge": "In yen.", "format": "an integer", "max_tokens": 90_000}
    first = alice.post("/v1/runs", data={"query": QUERY, **given}, files=FILES).json()
    script = f"{JANUARY}  # edited"
    team.model.script(JANUARY, verifier=(verifier := hold("Yes")))
    queued = alice.post("/v1/runs?wait=false", json={"query": QUERY, "parent": first["id"], "script": script}).json()
    verifier.wait()
    cancelled = alice.post(f"/v1/runs/{queued['id']}/cancel").json()
    team.model.script(JANUARY, verifier=401, checker=401)
    stopped = again(alice, cancelled)
    team.model.script(JANUARY)
    alice.delete(f"/v1/runs/{first['id']}")
    run = again(alice, stopped)

    assert (cancelled["status"], stopped["fault"]) == ("cancelled", "settings")
    assert (run["status"], run["value"], run["code"], run["parent"]) == ("verified", 4020, script, first["id"])
    assert queued["request"] == cancelled["request"] == stopped["request"] == run["request"]
    assert {name: (run["request"] | run["request"]["reading"])[name] for name in given} == given
    assert bob.post(f"/v1/runs/{run['id']}/again").status_code == 404


def test_an_edited_script_of_an_earlier_release_is_asked_again(alice, team):
    first = ask(alice, dataset=upload(alice), date_order="dmy")
    edited = ask(alice, parent=first["id"], script=f"{JANUARY}  # edited", format="an integer")
    as_an_earlier_release_stored_it(team, edited)
    run = again(alice, edited)
    assert (run["value"], run["code"], run["parent"]) == (4020, edited["code"], first["id"])
    assert run["request"]["format"] == "an integer"


def test_a_recipe_stays_with_the_request(alice, team):
    recipe = {"version": 1, "tables": [{"columns": [{"name": "day", "date_order": "dmy"}]}]}
    first = alice.post("/v1/runs", data={"query": QUERY, "recipe": json.dumps(recipe)}, files=FILES).json()
    later = ask(alice, "once more", parent=first["id"])
    assert (later["value"], later["request"]["reading"]["recipe"]) == (4020, recipe)
    assert alice.post("/v1/runs", json={"query": QUERY, "dataset": "shared", "recipe": {"v": 1}}).status_code == 422


def test_marks_on_columns_reach_a_follow_up(alice, team):
    team.model.script(UNITS)
    dataset = alice.post("/v1/datasets", files=[("files", ("sales.csv", SALES))]).json()["id"]
    first = ask(alice, "How many units?", dataset=dataset, hide_columns=["region"])
    assert "Pad" in team.model.prompts("planner")[0]
    alice.patch(f"/v1/datasets/{dataset}", json={"hide_columns": ["product"]})
    team.model.script(UNITS)
    assert ask(alice, "once more", parent=first["id"])["value"] == 25
    assert [word for word in ("North", "Pad") for _, prompt in team.model.requests if word in prompt] == []


def test_a_report_is_written_again(alice, team):
    team.model.script(UNITS, splitter="1. How many units?", writer="- [1] Units were sold.", reviewer="None")
    first = alice.post("/v1/reports", json={"query": "Why?", "dataset": "shared", "knowledge": "In yen."}).json()
    run = again(alice, first)
    assert (run["kind"], run["knowledge"], run["request"]) == ("report", "In yen.", first["request"])


def test_a_training_is_asked_again_and_starts_when_the_other_ends(alice, team, hold):
    team.model.script(engineer=(engineer := hold("")), writer="")
    files = [("files", ("customers.csv", customers().to_csv(index=False)))]
    first = alice.post("/v1/models?wait=false", data={"target": "left", "budget": 2}, files=files).json()
    engineer.wait()
    second = alice.post(f"/v1/runs/{first['id']}/again?wait=false").json()
    assert second["request"]["training"]["budget"] == 2
    assert alice.get(f"/v1/runs/{second['id']}").json()["trace"] == []
    alice.post(f"/v1/runs/{first['id']}/cancel")
    engineer.released.set()
    assert "event: end" in alice.get(f"/v1/runs/{second['id']}/events").text
    assert alice.get(f"/v1/models/{second['id']}/report").is_success


def test_a_job_of_version_1_is_read_without_what_it_had_recalled():
    job = {
        "version": 1,
        "source": {"version": 1, "digest": "d", "names": [], "folder": None, "reading": {"date_order": "dmy"}},
        "budget": {"seconds": 60.0, "tokens": 500, "cost": None},
        "traceparent": None,
        "question": {"query": QUERY, "effort": "fast", "knowledge": "Mine.\n\nA note.", "script": "result = 1"},
        "knowledge": "Mine.",
        "memory": "shared",
        "notes": ["Memory: used the note"],
    }
    request = Job.of(Lease("id", 1, "alice", "analysis", QUERY, "shared", 0, json.dumps(job), {}, [])).request
    assert (request.knowledge, request.memory, request.effort, request.script) == ("Mine.", True, "fast", "result = 1")
    assert (request.whole_reading.date_order, request.max_seconds, request.max_tokens) == ("dmy", 60, 500)


def test_the_command_sends_its_whole_request_and_gets_its_own_next_steps(dsstar, team, tmp_path):
    (tmp_path / "days.csv").write_text(DATES)
    recipe = {"version": 1, "tables": [{"columns": [{"name": "day", "date_order": "dmy"}]}]}
    (tmp_path / "recipe.json").write_text(json.dumps(recipe))

    def send(*arguments):
        done = dsstar("ask", *arguments, "--server", team.url, "--json", DSSTAR_API_KEY=KEYS["alice"])
        return json.loads(done.stdout)

    first = send(QUERY, "days.csv", "--recipe", "recipe.json", "--no-memory", "--effort", "fast", "--out", "first")
    later = send("once more", "days.csv", "--parent", "first")
    assert (later["value"], later["parent"], later["effort"]) == (4020, first["id"], "fast")
    assert (later["request"]["way"], later["request"]["memory"]) == ("cli", False)
    team.model.script("result = int(df['amount'].sum())")
    assert "--date-order" in " ".join(send("The amount?", "days.csv")["notes"])
