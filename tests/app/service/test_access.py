import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.app.service.conftest import BOARD, KEYS, PROVIDER_KEY
from tests.standin import look

QUESTION = "How many units were sold?"


def calls(caller):
    """Every call of the API."""
    for path, methods in caller.get("/openapi.json").json()["paths"].items():
        if path.startswith("/v1"):
            for method in methods:
                yield method, re.sub(r"\{\w+}", "1", path)


@pytest.mark.parametrize("key", [None, "wrong", "alice", f"alice:{KEYS['alice']}"])
def test_every_call_needs_a_key(team, key):
    with team.caller(key) as stranger:
        responses = [stranger.request(method, address) for method, address in calls(stranger)]
        assert {(each.status_code, each.headers["www-authenticate"]) for each in responses} == {(401, "Bearer")}
        assert [stranger.get(path).status_code for path in ("/healthz", "/readyz", "/docs")] == [200] * 3


def test_anothers_id_is_not_found_in_a_body_or_a_list(alice, bob, team, sales):
    team.model.script("df.to_csv('out.csv')\nresult = len(df)")
    dataset = alice.upload(sales).json()["id"]
    run = alice.ask("How many rows?", dataset=dataset).json()
    analysis = alice.post("/v1/analyses", json={"run": run["id"]}).json()["id"]
    assert bob.ask(QUESTION, dataset=dataset).status_code == 404
    assert bob.post("/v1/analyses", json={"run": run["id"]}).status_code == 404
    listed = "".join(bob.get(f"/v1/{kind}").text for kind in ("runs", "datasets", "analyses"))
    assert not [each for each in (run["id"], dataset, analysis) if each in listed]
    assert alice.get(f"/v1/runs/{run['id']}").json() == run


def test_owners_share_a_folders_cache_but_neither_notes_nor_looks(alice, bob, team):
    alice.post("/v1/datasets/shared/memory", json={"text": "Alice's rule."})
    team.model.replies["planner"] = [look("print('Ms ' + 'Suspect', 'region' in df)"), "Compute it."]
    for person in (alice, bob, alice):
        person.ask(QUESTION, dataset="shared")
    assert ["Alice's rule." in prompt for prompt in team.model.prompts("coder")] == [True, False, True]
    assert ["Ms Suspect" in prompt for prompt in team.model.prompts("planner")[-2:]] == [False, True]
    assert {path.parts[-3] for path in team.home.glob("owners/*/read/folder-shared")} == {"+all"}


def test_only_an_allowed_origin_is_answered_for_a_browser(alice):
    def allowed(origin):
        asks = {
            "Access-Control-Request-Method": "POST",
            "Access-Control-Request-Headers": "authorization,idempotency-key",
        }
        before = alice.options("/v1/runs", headers={"Origin": origin, **asks})
        error = alice.get("/v1/runs/none", headers={"Origin": origin})
        return before.status_code, error.headers.get("access-control-allow-origin")

    assert [allowed(BOARD), allowed("https://other.example.com")] == [(200, BOARD), (400, None)]


def test_logs_have_the_run_id_and_nothing_private(alice, team):
    team.model.script(planner=401)
    response = alice.ask("Who is Ottoline?", ("payroll.csv", "name\nBarnaby\n"))
    alice.get(f"/v1/runs/{response.json()['id']}/artifacts/Ottoline.csv?key={KEYS['alice']}")
    about = [line["message"] for line in team.log() if line.get("run_id") == response.json()["id"]]
    assert {"Run accepted", "Run started", "Run ended", "Request"} == set(about)
    for private in (*KEYS.values(), PROVIDER_KEY, "Ottoline", "Barnaby", "payroll"):
        assert private not in team.log_path.read_text()
    assert PROVIDER_KEY not in response.text


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["serve", "--host", "0.0.0.0"], {}, "Set DSSTAR_API_KEYS"),
        (["serve"], {"DSSTAR_API_KEYS": "../up:hunter22"}, "Entry 1 of DSSTAR_API_KEYS"),
        (
            ["serve", "--port", "0"],
            {"DSSTAR_DATABASE_URL": "mysql://a:hunter22@127.0.0.1/b"},
            "not a PostgreSQL address",
        ),
        (["worker"], {}, "Set DSSTAR_DATABASE_URL"),
    ],
)
def test_unsafe_or_wrong_settings_refuse_to_start(dsstar, arguments, settings, cause):
    done = dsstar(*arguments, **settings)
    assert (done.returncode, cause in done.stderr, "hunter22" in done.stderr) == (2, True, False), done.stderr


def test_schemathesis_finds_no_server_error(team, bob, sales, tmp_path):
    dataset = bob.upload(sales).json()["id"]
    run = bob.ask(QUESTION, dataset=dataset).json()["id"]
    analysis = bob.post("/v1/analyses", json={"run": run}).json()["id"]
    real = {"path.run_id": run, "path.dataset_id": dataset, "path.analysis_id": analysis}
    # With real IDs it gets past the 404s, so nothing may be deleted until the end.
    (tmp_path / "schemathesis.toml").write_text("[parameters]\n" + "".join(f'"{k}" = "{v}"\n' for k, v in real.items()))
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{team.url}/openapi.json", "--seed=1"]
    command += ["--checks=not_a_server_error,status_code_conformance,response_schema_conformance", "--max-examples=5"]
    command += ["--phases=examples,fuzzing", "--header", f"Authorization: Bearer {KEYS['bob']}"]
    for methods in ("--exclude-method=DELETE", "--include-method=DELETE"):
        done = subprocess.run([*command, methods], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
    assert not [line for line in team.log() if line["level"] == "error"]


def test_every_route_refuses_a_query_field_that_it_does_not_know(alice):
    for path, methods in alice.get("/openapi.json").json()["paths"].items():
        for method, operation in methods.items():
            known = sorted(field["name"] for field in operation["parameters"] if field["in"] == "query")
            response = alice.request(method, re.sub(r"\{\w+\}", "1", path), params={"region": "North"})
            detail = f"The query field `region` is not known here. This address takes: {', '.join(known)}."
            assert (response.status_code, response.json()["detail"]) == (422, detail), (method, path)
    assert "`limit` was sent twice" in alice.get("/v1/runs?limit=1&limit=2").json()["detail"]


def test_a_problem_is_in_the_callers_language_with_a_step_for_its_way_in(alice, team):
    def detail(query="", **headers):
        return alice.get(f"/v1/runs/none{query}", headers=headers).json()["detail"]

    assert detail() == "There is no such run. GET /v1/runs lists yours."
    assert detail("?language=ja") == detail(**{"Accept-Language": "ja,en;q=0.8"}) != detail()
    assert detail("?language=ja", **{"X-DSStar-Way": "page"}).endswith("一覧から選んでください。")
    assert team.caller().get("/v1/runs?language=ja").json()["detail"].startswith("キーがありません。")


def test_no_route_reads_a_body_from_a_stranger_or_past_the_limit(team, alice, sales):
    run = alice.ask(QUESTION, dataset=alice.upload(sales).json()["id"]).json()
    analysis = alice.post("/v1/analyses", json={"run": run["id"]}).json()["id"]
    sent = {"content": b"[" * 5 * 2**20, "headers": {"Content-Type": "application/json"}}
    for method, path in (("PATCH", f"/v1/analyses/{analysis}"), ("POST", f"/v1/analyses/{analysis}/schedules")):
        assert alice.request(method, path, **sent).status_code == 413
    with team.caller() as stranger:
        for path, methods in alice.get("/openapi.json").json()["paths"].items():
            for method in (method for method, operation in methods.items() if "requestBody" in operation):
                garbled = stranger.request(method, re.sub(r"\{\w+\}", "1", path), content=b"{", headers=sent["headers"])
                assert garbled.status_code == 401, path
    alice.delete(f"/v1/analyses/{analysis}")
