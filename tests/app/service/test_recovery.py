"""Real processes that are killed, stalled, stopped and starved, on SQLite and on PostgreSQL."""

import io
import json
import os
import re
import signal
import sqlite3
import subprocess
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import psycopg
import pytest

from tests import standin
from tests.app.service.conftest import UNITS
from tests.servers import require, until
from tests.standin import python

ROLES = ["analyzer", "planner", "coder", "checker", "debugger", "verifier", "router", "finalizer"]
# The calls that a run has stored once the branch beside the stopped one has gone as far as it can.
BESIDE = {"planner": 2, "coder": 3, "debugger": 4, "checker": 10}


def numbered(number):
    return f"How many units were sold? (case {number})", ("sales.csv", f"units\n{number}\n1000\n")


def case_of(prompt):
    return re.search(r"\(case (\w+)\)", prompt)[1]


class LongRun:
    """A run through every node. Each case stops once, at the role that it is named after."""

    def __init__(self, model):
        self.stopped, self.go_on, self.model = set(), threading.Event(), model
        replies = {
            "analyzer": lambda _: python("print('Raw bytes.')"),
            "planner": lambda prompt: "Check it twice." if "Add it up." in prompt else "Add it up.",
            "coder": lambda _: python("result = 1 / 0"),
            "checker": lambda _: python(UNITS),
            "debugger": lambda _: python(UNITS),
            "verifier": lambda prompt: "Yes" if "Check it twice." in prompt else "No",
            "router": lambda _: "Add Step",
            "finalizer": lambda _: "The units were added up.",
        }
        model.script(**{role: self._stopping(role, reply) for role, reply in replies.items()})

    def _stopping(self, role, reply):
        def answer(prompt):
            if case_of(prompt) == role:
                self.stopped.add(role)
                self.go_on.wait(120)
            return reply(prompt)

        return answer

    def start(self, caller, case, units):
        files = ("sales.csv", f"units\n{units}\n1000\n"), ("blob.xyz", b"\0\1\2\3" * 50)
        return caller.start(f"Explain why so many units were sold (case {case})", *files)

    def calls(self, case):
        return Counter(role for role, prompt in self.model.requests if case_of(prompt) == case)


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, environment):
    if request.param == "postgres":
        environment["DSSTAR_DATABASE_URL"] = request.getfixturevalue("postgres").new_database()


@pytest.fixture
def cluster(postgres, environment, model):
    environment["DSSTAR_DATABASE_URL"] = postgres.new_database()
    environment["DSSTAR_WORKER_TIMEOUT"] = "3"
    model.script(UNITS)
    return postgres


def test_kill_at_each_node_repeats_only_the_calls_in_flight(database, start, model, environment, tmp_path):
    """Between two calls nothing is stored, so a kill at each call and in a script covers every node."""
    (folder := tmp_path / "gated").mkdir()
    (folder / "gate.txt").write_text("closed")
    environment["DSSTAR_DATA_FOLDERS"] = f"gated={folder}"
    server, long_run = start("serve"), LongRun(model)
    caller = server.caller()
    whole = caller.finished(long_run.start(caller, "whole", 0))
    assert (whole["status"], set(long_run.calls("whole"))) == ("verified", set(ROLES))
    runs = {role: long_run.start(caller, role, units) for units, role in enumerate(ROLES, 1)}
    until(lambda: long_run.stopped == set(ROLES))
    for role, calls in BESIDE.items():
        until(lambda role=role, calls=calls: caller.get(f"/v1/runs/{runs[role]}").json()["usage"]["calls"] == calls)

    waits = "import time\ngate = lambda: open('data/gate.txt').read()\n"
    waits += "while gate() != 'open':\n    time.sleep(0.05)\nresult = gate()"
    usual = dict(model.replies)
    model.replies |= {"coder": python(waits), "planner": "Check it twice."}
    in_script = caller.start("What does it say? (case script)", dataset="gated", effort="fast")
    until(lambda: caller.get(f"/v1/runs/{in_script}").json()["usage"]["calls"] == 2)
    scripts = until(lambda: [s for each in psutil.Process(server.process.pid).children() for s in each.children()])
    model.replies = usual
    seen = {role: caller.get(f"/v1/runs/{run}").json()["trace"] for role, run in runs.items()}

    server.kill()
    until(lambda: not any(script.is_running() and script.status() != "zombie" for script in scripts))
    long_run.go_on.set()
    (folder / "gate.txt").write_text("open")
    caller = start("serve").caller()
    for units, (role, run_id) in enumerate(runs.items(), 1):
        *events, (_, run) = caller.events(run_id, after=len(seen[role]))
        assert (run["status"], run["value"], run["execution_path"]) == (
            "verified",
            1000 + units,
            whole["execution_path"],
        )
        assert long_run.calls(role) == long_run.calls("whole") + Counter([role])
        assert [*enumerate(seen[role], 1), *events] == list(enumerate(run["trace"], 1))
        assert Counter(event["node"] for event in run["trace"]) == Counter(event["node"] for event in whole["trace"])
    assert caller.finished(in_script)["value"] == "open"
    assert long_run.calls("script") == {"planner": 1, "coder": 1, "verifier": 1}


def test_survivors_take_over_from_a_killed_and_a_stalled_worker(cluster, start, model, hold):
    caller, doomed = start("serve", "--api-only").caller(), start("worker")
    model.replies["verifier"] = hold("No")
    runs = [caller.start(*numbered(number)) for number in range(3)]
    until(lambda: model.calls["verifier"] == 3)
    stalled = start("worker")
    doomed.kill()
    until(lambda: model.calls["verifier"] == 6)

    stalled.process.send_signal(signal.SIGSTOP)
    late, model.replies["verifier"] = model.replies["verifier"], "Yes"
    survivor = start("worker")
    finished = [caller.finished(run) for run in runs]
    assert [(run["status"], run["value"]) for run in finished] == [("verified", 1000 + number) for number in range(3)]
    late.released.set()
    stalled.process.send_signal(signal.SIGCONT)
    until(lambda: sum(line["message"] == "Run was stopped" for line in stalled.log()) == 3)
    assert [caller.finished(run) for run in runs] == finished
    assert model.calls == {"planner": 3, "coder": 3, "checker": 3, "verifier": 9}

    # A cancel reaches a run on another machine.
    model.replies["planner"] = planner = hold("Compute it.")
    run = caller.start(*numbered(9))
    planner.wait()
    caller.post(f"/v1/runs/{run}/cancel")
    until(lambda: [line for line in stalled.log() + survivor.log() if line.get("status") == "cancelled"])


def test_runs_and_their_callers_outlive_a_database_restart(cluster, start, model, hold, environment):
    server = start("serve")
    caller = server.caller()
    model.replies["planner"] = planner = hold("Compute it.")
    with ThreadPoolExecutor() as pool:
        waiting = [pool.submit(caller.ask, *numbered(number)) for number in range(3)]
        until(lambda: model.calls["planner"] == 3)
        cluster.crash()
        try:
            planner.released.set()
            refused = caller.ask(*numbered(9))
            assert (refused.status_code, refused.headers["retry-after"]) == (503, "5")
            assert [caller.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
        finally:
            cluster.start()
        assert [each.result().json()["value"] for each in waiting] == [1000, 1001, 1002]
    assert model.calls == {"planner": 3, "coder": 3, "checker": 3, "verifier": 3}
    assert "pg-password" not in server.log_path.read_text() + refused.text

    # The rest of the store's SQL, which the other tests run on SQLite.
    dataset = caller.upload(numbered(1)[1]).json()["id"]
    caller.upload(numbered(2)[1], to=f"/v1/datasets/{dataset}/versions", name="Sales")
    run, again = (caller.ask(dataset=dataset, headers={"Idempotency-Key": "k"}).json() for _ in range(2))
    analysis = caller.post("/v1/analyses", json={"run": run["id"]}).json()["id"]
    assert (run, caller.get(f"/v1/analyses/{analysis}/replay").json()["value"]) == (again, 1002)
    for kind, newest in (("analyses", analysis), ("runs", run["id"]), ("datasets", dataset)):
        assert caller.get(f"/v1/{kind}?limit=1&cursor={'f' * 32}").json()["items"][0]["id"] == newest
        assert caller.delete(f"/v1/{kind}/{newest}").status_code == 204
    with psycopg.connect(environment["DSSTAR_DATABASE_URL"]) as connection:
        assert connection.execute("SELECT DISTINCT serialization FROM dbos.workflow_status").fetchall() == [
            ("portable_json",)
        ]


@pytest.fixture
def small_disk(tmp_path):
    """The home folder as a file system of 16 MB: a command that starts a server on it, and its path from here."""
    namespaces = subprocess.run("unshare --map-root-user --mount true", shell=True).returncode == 0
    require(namespaces, "unshare and user namespaces")
    (home := tmp_path / "home").mkdir()
    mount = f'mount -t tmpfs -o size=16m none "{home}" && echo && exec cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        enter = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        yield enter, Path(f"/proc/{holder.pid}/root{home}")


def fill(home):
    with pytest.raises(OSError, match="No space"), (home / "filler").open("ab") as filler:
        filler.write(bytes(17 * 2**20))


def test_on_a_full_disk_callers_can_cancel_and_delete_and_the_server_restarts(small_disk, start, model):
    prefix, home = small_disk
    server = start("serve", prefix=prefix)
    caller = server.caller()
    model.script(UNITS)
    dataset = caller.upload(numbered(1)[1]).json()["id"]
    ended = caller.ask(dataset=dataset).json()["id"]
    model.script(f"open('large.bin', 'wb').write(bytes(20 * 2**20))\n{UNITS}")
    waiting = caller.start(*numbered(2), effort="fast")
    server.wait_for("Waiting for room")
    assert [path for path in home.glob("owners/*/artifacts/**/*") if path.is_file()] == []
    assert caller.get("/readyz").status_code == 200

    fill(home)
    assert (caller.get("/readyz").status_code, "disk is full" in caller.get("/readyz").text) == (503, True)
    server.kill()
    caller = start("serve", prefix=prefix).caller()
    assert caller.post(f"/v1/runs/{waiting}/cancel").json()["status"] == "cancelled"
    for address in (f"/v1/datasets/{dataset}", f"/v1/runs/{ended}"):
        fill(home)
        assert caller.delete(address).status_code == 204
    (home / "filler").unlink()
    assert caller.get("/readyz").status_code == 200


def test_a_killed_scripts_folder_is_swept(start, model, environment, tmp_path, dsstar, sales):
    (scratch := tmp_path / "scratch").mkdir()
    environment["TMPDIR"] = str(scratch)
    model.script("import time\ndf.to_csv('copy.csv')\ntime.sleep(100)")
    server = start("serve")
    run = server.caller().start(*numbered(1), effort="fast")
    [copy] = until(lambda: list(scratch.glob("*/work/copy.csv")))
    assert dsstar("describe", sales).returncode == 0 and copy.exists()  # it is in use
    server.caller().post(f"/v1/runs/{run}/cancel")
    assert not copy.exists()

    server.caller().start(*numbered(2), effort="fast")
    [copy] = until(lambda: list(scratch.glob("*/work/copy.csv")))
    server.kill()
    assert dsstar("describe", sales).returncode == 0 and not copy.exists()

    [tables, *_] = server.home.glob("owners/local/read/*/tables")
    left = [scratch / "dsstar-work-1", tables / "scratch-1", tables.parents[1] / ("0" * 64)]
    for folder in left:
        (folder / "part").mkdir(parents=True)
    start("serve")
    until(lambda: not any(folder.exists() for folder in left))


def test_a_full_disk_loses_no_accepted_run(database, small_disk, start, model, hold):
    prefix, home = small_disk
    server = start("serve", prefix=prefix)
    caller, filler = server.caller(), home / "filler"
    model.script(coder=hold(python(f"df.to_csv('out.csv')\n{UNITS}")))
    run = caller.start(*numbered(1), effort="fast")
    model.replies["coder"].wait()
    fill(home)
    refused = caller.ask(*numbered(2))
    assert (refused.status_code, "disk is full" in refused.json()["detail"]) == (507, True)
    model.replies["coder"].released.set()
    server.wait_for("Waiting for")
    assert caller.get(f"/v1/runs/{run}").json()["status"] == "running"
    filler.unlink()
    assert (caller.finished(run)["status"], caller.get(f"/v1/runs/{run}/artifacts/out.csv").status_code) == (
        "verified",
        200,
    )
    assert model.calls == {"planner": 1, "coder": 1, "verifier": 1}
    assert [each["id"] for each in caller.get("/v1/runs").json()["items"]] == [run]


def test_half_characters_nul_and_deep_nesting_are_stored_and_served(database, start, model):
    caller, odd = start("serve").caller(), "a\ud83db\0"
    deep = "result = len(df)\nfor _ in range(250):\n    result = [result]"
    for code, plan in (
        (UNITS, odd),
        (f"raise ValueError({odd!a})", "Fail."),
        (f"result = [{odd!a}]", "Odd."),
        (deep, "Nest."),
    ):
        model.script(code, planner=plan, debugger=python(code))
        answer = caller.ask(*numbered(1), effort="fast")
        assert answer.status_code == 200 and "server failed" not in answer.json()["answer"], code
        for part in ("", "?brief=true", "/events?brief=true", "/tables/0"):
            assert caller.get(answer.headers["location"] + part).status_code in (200, 404), (code, part)
    model.script("result = ['東京', len(df)]")
    address = caller.ask(*numbered(1), effort="fast").headers["location"]
    assert caller.get(f"{address}/tables/0").json()["rows"] == [["東京"], [2]]


def test_sigterm_finishes_what_it_can_and_keeps_the_rest(start, model, hold, environment):
    environment["DSSTAR_SHUTDOWN_TIMEOUT"] = "4"
    quick, slow = hold("Yes"), hold("Yes")
    model.script(UNITS, verifier=lambda prompt: (quick if case_of(prompt) == "1" else slow)(prompt))
    server = start("serve")
    caller = server.caller()
    with ThreadPoolExecutor() as pool:
        first, second = (pool.submit(caller.ask, *numbered(number)) for number in (1, 2))
        quick.wait(), slow.wait()
        server.process.terminate()
        until(lambda: caller.get("/readyz").status_code == 503)
        assert caller.ask(*numbered(3)).status_code == 503
        quick.released.set()
        assert (first.result().json()["value"], second.result().status_code) == (1001, 503)
    assert server.process.wait(60) == 0
    assert not [line for line in server.log() if line["level"] == "error"]
    slow.released.set()
    assert start("serve").caller().finished(second.result().headers["location"].split("/")[-1])["value"] == 1002
    assert model.calls["coder"] == 2
    with sqlite3.connect(os.path.join(environment["DSSTAR_HOME"], "dsstar.sqlite")) as connection:
        assert connection.execute("SELECT count(*) FROM steps").fetchall() == [(0,)]


def test_a_model_that_stumbles_mixes_no_runs(alice, team, monkeypatch):
    """Each run meets a 429, a 500 and half a reply."""
    stumbled, whole_reply = set(), standin._Handler.do_POST

    def first_time(role, prompt):
        return (role, prompt) not in stumbled and not stumbled.add((role, prompt))

    def half_a_reply(handler):
        stream, request = handler.rfile, handler.rfile.read(int(handler.headers["Content-Length"]))
        if handler.headers["X-DSStar-Role"] != "verifier" or not first_time("verifier", request):
            handler.rfile = io.BytesIO(request)
            whole_reply(handler)
            handler.rfile = stream
            return
        body = json.dumps({"choices": [{"message": {"content": "No"}}]}).encode()
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body[:20]))
        handler.close_connection = True

    monkeypatch.setattr(standin._Handler, "do_POST", half_a_reply)
    team.model.replies["planner"] = lambda prompt: 429 if first_time("planner", prompt) else "Compute it."
    team.model.replies["coder"] = lambda prompt: 500 if first_time("coder", prompt) else python(UNITS)
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda number: alice.ask(*numbered(number)).json(), range(5)))
    assert [(run["status"], run["value"]) for run in runs] == [("verified", 1000 + number) for number in range(5)]
    assert {role for role, _ in stumbled} == {"planner", "coder", "verifier"}
