import io
import json
import zipfile

from tests.tables import customers


def test_a_model_is_built_used_and_removed(alice, bob):
    table = ("c.csv", customers().to_csv(index=False).encode())
    wrong = alice.upload(table, to="/v1/models", target="lef")
    assert wrong.status_code == 422 and "Did you mean 'left'?" in wrong.json()["detail"]
    run = alice.upload(table, to="/v1/models", target="left", budget="3", llm="false", drop=["shoe", "fee"]).json()
    assert (run["kind"], run["status"], list(run["value"]["inputs"])) == ("model", "verified", ["months", "plan"])
    assert run["execution_path"][2] == "seal_test_set" and alice.get("/v1/models").json()["items"][0]["id"] == run["id"]

    address = f"/v1/models/{run['id']}"
    rows = [{"months": 2, "plan": "basic"}, {"months": 58, "plan": "gold"}, {"months": None, "plan": None}]
    told = alice.post(f"{address}/predictions", json={"rows": rows}).json()
    assert [row["prediction"] for row in told["predictions"]][:2] == ["yes", "no"] and "'gold'" in told["notes"][0]
    assert [{name: row[name] for name in rows[0]} for row in told["predictions"]] == rows
    assert (
        alice.post(f"{address}/predictions", json={"rows": rows[:1]}).json()["predictions"] == told["predictions"][:1]
    )
    for lacking in ([{"plan": "basic"}], [rows[0], {"plan": "basic"}]):
        response = alice.post(f"{address}/predictions", json={"rows": lacking})
        assert response.status_code == 422 and "'months'" in response.json()["detail"]
    as_csv = alice.upload(table, to=f"{address}/predictions?format=csv")
    assert [line.split(",", 3)[3] for line in as_csv.text.splitlines()] == table[1].decode().splitlines()
    assert len(as_csv.text.splitlines()) == 401 and isinstance(json.loads(as_csv.headers["X-DSStar-Notes"]), list)

    assert "Leaderboard" in alice.get(f"{address}/report").text
    assert "model.json" in zipfile.ZipFile(io.BytesIO(alice.get(f"{address}/folder").content)).namelist()
    assert bob.post(f"{address}/predictions", json={"rows": rows}).status_code == bob.get(address).status_code == 404
    assert (alice.delete(address).status_code, alice.get(address).status_code) == (204, 404)


def test_a_training_survives_a_crash_and_repeats_no_finished_step(start, model, hold):
    writer = hold("It helps.")
    model.script(engineer="", writer=writer)
    server = start("serve")
    table = ("c.csv", customers().to_csv(index=False).encode())
    run_id = server.caller().upload(table, to="/v1/models?wait=false", target="left", budget="3").json()["id"]
    writer.wait()
    before = server.caller().get(f"/v1/runs/{run_id}").json()["trace"]
    server.kill()
    writer.released.set()
    caller = start("serve").caller()
    run = caller.finished(run_id)
    [scored] = [event for event in run["trace"] if event["node"] == "test_and_refit"]
    assert run["answer"].startswith(scored["output"]["value"]) and run["trace"][: len(before)] == before
    assert (
        model.calls["engineer"] == 1 and caller.upload(table, to=f"/v1/models/{run_id}/predictions").status_code == 200
    )
