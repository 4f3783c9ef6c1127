import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from executors.record import Run
from tests.conftest import SALES
from tests.servers import until
from tests.standin import python
from tests.workflows.test_analysis import END, ROUND, START

QUESTION = "How many units were sold?"
FILE = ("sales.csv", SALES)
SHORTEST_PATH = START + ROUND + END


def refusal(response):
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == response.status_code
    return response.status_code, response.json()["detail"]


def stored(server, text):
    return [path for path in server.home.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def scripts_of(server):
    return [script for each in psutil.Process(server.process.pid).children() for script in each.children()]


def test_a_question_with_a_file_gives_the_whole_run(alice):
    response = alice.ask(QUESTION, FILE)
    run = response.json()
    assert (response.status_code, run["status"], run["value"], run["execution_path"]) == (
        200,
        "verified",
        25,
        SHORTEST_PATH,
    )
    assert (run["usage"]["calls"], run["usage"]["cost"]) == (4, 0.4)
    assert run.keys() == Run.model_fields.keys()
    assert alice.get(response.headers["location"]).json() == run


def test_fields_reach_the_reader_and_the_model(alice, team):
    team.model.script("result = f\"{df['日'].dt.month[0]} {df['額'].sum()}\"")
    table = ("売上.csv", "日;額\n03/04/2024;1.250\n05/06/2024;2.000\n".encode("cp932"))
    fields = {"encoding": "cp932", "date_order": "dmy", "decimal": ",", "effort": "fast", "knowledge": "額 is yen."}
    run = alice.ask("最初の月と合計は？", table, **fields).json()
    assert (run["value"], run["effort"], run["files"]) == ("4 3250", "fast", ["売上.csv"])
    assert "額 is yen." in team.model.prompts("coder")[0]


def test_no_name_leaves_the_upload_or_replaces_another(alice, team):
    names = [
        "../../up.csv",
        "/tmp/abs.csv",
        "a\\b.csv",
        "a.csv",
        "a.csv",
        "a.csv/c.csv",
        "月/売上.csv",
        "x" * 300 + ".csv",
    ]
    dataset = alice.upload(*((name, f"n\n{number}\n") for number, name in enumerate(names))).json()
    assert {file["name"]: file["tables"][0]["sample"] for file in dataset["files"]} == {
        "up.csv": [["0"]],
        "tmp/abs.csv": [["1"]],
        "a/b.csv": [["2"]],
        "a.csv": [["3"]],
        "a_2.csv": [["4"]],
        "a.csv_2/c.csv": [["5"]],
        "月/売上.csv": [["6"]],
        "x" * 236 + ".csv": [["7"]],
    }
    assert [path.parent.parent.name for path in team.folder.rglob("up.csv")] == ["data"]


@pytest.mark.parametrize(
    ("query", "files", "fields", "status", "cause"),
    [
        (" ", [FILE], {}, 422, "question is empty"),
        ("x" * 20_001, [FILE], {}, 422, "over 20,000 characters"),
        ("a\0b", [FILE], {}, 422, "not valid text"),
        (QUESTION, [], {}, 422, "Send either `files`"),
        (QUESTION, [FILE], {"dataset": "shared"}, 422, "Send either `files`"),
        (QUESTION, [FILE, ("empty.csv", "")], {}, 422, "empty.csv: The file is empty"),
        (QUESTION, [("book.xlsx", b"PK\x03\x04broken")], {}, 422, "book.xlsx"),
        (QUESTION, [("./.hidden.csv", SALES)], {}, 422, "holds no files"),
        (QUESTION, [("..", SALES)], {}, 422, "has no name"),
        (QUESTION, [FILE], {"effort": "huge"}, 422, "`effort`"),
        (QUESTION, [FILE], {"efort": "fast"}, 422, "`efort`"),
        (QUESTION, [FILE], {"encoding": "klingon"}, 422, "not a known encoding"),
        (QUESTION, [], {"dataset": "/etc"}, 404, "no such data set"),
        (QUESTION, [], {"dataset": "shared/../private"}, 404, "no such data set"),
        (QUESTION, [("big.csv", "n\n" * 3_000_000)], {}, 413, "DSSTAR_MAX_UPLOAD_MB"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_input_is_refused_before_it_is_a_run(alice, team, query, files, fields, status, cause):
    before = alice.get("/v1/runs").json(), set(team.home.glob("owners/alice/data/*"))
    found, detail = refusal(alice.ask(query, *files, wait=False, **fields))
    assert (found, cause in detail, str(team.folder) in detail) == (status, True, False), detail
    assert (alice.get("/v1/runs").json(), set(team.home.glob("owners/alice/data/*"))) == before
    assert (team.model.requests, list(team.home.glob("incoming/*"))) == ([], [])


def test_a_body_that_is_cut_short_or_endless_is_refused(alice):
    form = {"Content-Type": "multipart/form-data; boundary=b"}
    start = b'--b\r\nContent-Disposition: form-data; name="files"; filename="a.csv"\r\n\r\nn\n1\n'
    assert refusal(alice.post("/v1/datasets", content=start, headers=form))[0] == 400
    assert refusal(alice.post("/v1/datasets", content=iter([start, *[b"1\n" * 2**19] * 6]), headers=form))[0] == 413
    assert refusal(alice.post("/v1/runs", content="{", headers={"Content-Type": "application/json"}))[0] == 422
    assert refusal(alice.post("/v1/runs", content="a", headers={"Content-Type": "text/plain"}))[0] == 415


@pytest.mark.parametrize(
    ("replies", "fault"),
    [
        ({"planner": 400}, "model"),
        ({"planner": 401}, "settings"),
        ({"debugger": python("raise SystemExit(3)")}, "script"),
    ],
)
def test_a_failed_run_is_an_answer_and_the_server_goes_on(alice, team, replies, fault):
    team.model.script("raise SystemExit(3)", **replies, router="Step 1")
    response = alice.ask(QUESTION, FILE, effort="fast")
    assert (response.status_code, response.json()["status"], response.json()["fault"]) == (200, "failed", fault)
    assert alice.get("/readyz").status_code == 200


def test_an_error_shows_no_path_of_the_server(alice, team):
    code = "import os\nraise ValueError(os.path.realpath('data/sales.csv'))"
    team.model.script(code, debugger=python(code), router="Step 1")
    for run in (alice.ask(QUESTION, FILE).json(), alice.ask(QUESTION, dataset="shared").json()):
        assert "sales.csv" in run["reasons"][0]
        assert str(team.folder) not in json.dumps([run["answer"], run["reasons"], run["notes"]])


def test_events_are_live_and_resume_where_they_stopped(alice, team, hold):
    verifier = team.model.replies["verifier"] = hold("Yes")
    run_id = alice.start(QUESTION, FILE)
    early = []
    for number, event in alice.events(run_id):
        early.append((number, event))
        if event["node"] == "verify":
            break
    running = alice.get(f"/v1/runs/{run_id}").json()
    assert (running["status"], running["execution_path"]) == ("running", SHORTEST_PATH[:7])
    verifier.released.set()
    *late, (last, run) = alice.events(run_id, after=len(early))
    assert (last, run["status"]) == ("end", "verified")
    assert early + late == list(enumerate(run["trace"], 1))


def test_cancel_stops_the_model_call(alice, team, hold):
    coder = team.model.replies["coder"] = team.model.replies["checker"] = hold(python("result = 1"))
    run_id = alice.start(QUESTION, FILE)
    until(lambda: team.model.calls["coder"] and team.model.calls["checker"])

    def connections():
        peers = [each.raddr.port for each in psutil.Process(team.process.pid).net_connections() if each.raddr]
        return peers.count(team.model.server_port)

    before = connections()
    assert alice.post(f"/v1/runs/{run_id}/cancel").json()["status"] == "cancelled"
    until(lambda: connections() <= before - 2)
    coder.released.set()
    assert list(alice.events(run_id))[-1][1]["status"] == "cancelled"
    assert team.model.calls["verifier"] == 0


def test_cancel_stops_the_script_and_frees_the_caller(alice, team):
    team.model.script("import time\ntime.sleep(100)")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(alice.ask, QUESTION, FILE)
        until(lambda: team.model.calls["coder"] and len(scripts_of(team)) == 2)
        [running] = alice.get("/v1/runs?status=running").json()["items"]
        alice.post(f"/v1/runs/{running['id']}/cancel")
        assert waiting.result().json()["status"] == "cancelled"
    until(lambda: not scripts_of(team), 20)


def test_cancelling_a_finished_run_changes_nothing(alice):
    run = alice.ask(QUESTION, FILE).json()
    assert alice.post(f"/v1/runs/{run['id']}/cancel").json() == run


def test_delete_removes_every_trace_of_the_data(alice, team):
    team.model.script("df.to_csv('copy.csv')\nresult = df['who'].tolist()")
    secret = uuid.uuid4().hex
    first, second = (alice.ask(f"List {secret}", ("who.csv", f"who\nx{secret}\n")).json() for _ in range(2))
    assert alice.delete(f"/v1/runs/{first['id']}").status_code == 204
    assert refusal(alice.get(f"/v1/runs/{first['id']}"))[0] == 404
    assert secret in alice.get(f"/v1/runs/{second['id']}/artifacts/copy.csv").text
    assert len(list(team.home.glob("owners/alice/data/*/who.csv"))) == 1
    alice.delete(f"/v1/runs/{second['id']}")
    assert stored(team, secret) == []


def test_deleting_an_unfinished_run_stops_it(alice, team, hold):
    planner = team.model.replies["planner"] = hold("Compute it.")
    secret = uuid.uuid4().hex
    run_id = alice.start(QUESTION, ("who.csv", f"who\nx{secret}\n"))
    planner.wait()
    assert alice.delete(f"/v1/runs/{run_id}").status_code == 204
    assert (stored(team, secret), alice.get(f"/v1/runs/{run_id}").status_code) == ([], 404)


def test_an_idempotency_key_gives_one_run(alice, bob, team):
    key = {"Idempotency-Key": uuid.uuid4().hex}
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: alice.ask(QUESTION, FILE, headers=key).json(), range(4)))
    assert runs == [runs[0]] * 4
    assert (alice.start(QUESTION, FILE, headers=key), team.model.calls["planner"]) == (runs[0]["id"], 1)
    assert "Idempotency-Key" in refusal(alice.ask(QUESTION, ("sales.csv", SALES + "East,Pen,1,1\n"), headers=key))[1]
    assert bob.ask(QUESTION, FILE, headers=key).json()["id"] != runs[0]["id"]


def test_a_full_queue_refuses_only_its_owner(alice, bob, team, hold):
    planner = team.model.replies["planner"] = hold("Compute it.")
    runs = [alice.start(QUESTION, FILE) for _ in range(8)]
    refused = alice.ask(QUESTION, FILE)
    assert (refusal(refused)[0], refused.headers["retry-after"]) == (429, "5")
    others = bob.start(QUESTION, FILE)
    planner.released.set()
    assert {alice.finished(run)["value"] for run in runs} == {bob.finished(others)["value"]} == {25}


@pytest.mark.parametrize("budget", [{"max_tokens": 300}, {"max_cost": 0.25}, {"max_seconds": 2}])
def test_a_spent_budget_ends_the_run_with_what_it_has(alice, team, hold, budget):
    team.model.replies["verifier"] = hold("Yes")
    run = alice.ask(QUESTION, FILE, **budget).json()
    assert (run["status"], run["fault"], run["value"], run["usage"]["calls"]) == ("unverified", "limit", 25, 3)


def test_pages_hold_each_run_once_while_more_arrive(alice, sales):
    dataset = alice.upload(sales).json()["id"]
    runs = [alice.ask(QUESTION, dataset=dataset, effort="fast").json()["id"] for _ in range(4)]
    first = alice.get("/v1/runs", params={"dataset": dataset, "limit": 2}).json()
    alice.ask(QUESTION, dataset=dataset, effort="fast")
    second = alice.get("/v1/runs", params={"dataset": dataset, "limit": 2, "cursor": first["next"]}).json()
    assert ([run["id"] for run in first["items"] + second["items"]], second["next"]) == (runs[::-1], None)


def test_an_artifact_cannot_run_as_our_page(alice, team):
    names = ["page.html", '図 "1".svg', "in/table.csv"]
    team.model.script(
        f"import os\nos.mkdir('in')\nfor n in {names}:\n    open(n, 'w').write('<script>')\nresult = len(df)"
    )
    run = alice.ask(QUESTION, FILE).json()
    responses = [alice.get(f"/v1/runs/{run['id']}/artifacts/{name}") for name in names]
    assert [each.headers["content-type"] for each in responses] == [*["application/octet-stream"] * 2, "text/csv"]
    for each in responses:
        assert (each.text, each.headers["x-content-type-options"]) == ("<script>", "nosniff")
        assert each.headers["content-security-policy"].startswith("sandbox")
    disposition = "attachment; filename=\"___1_.svg\"; filename*=UTF-8''%E5%9B%B3%20%221%22.svg"
    assert responses[1].headers["content-disposition"] == disposition
    assert alice.get(f"/v1/runs/{run['id']}/artifacts/..%2F..%2F..%2F..%2Fdsstar.sqlite").status_code == 404
