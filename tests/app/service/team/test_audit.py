from tests.app.service.team.conftest import HIDDEN, SALES, SCRIPT, answered, made, share
from tests.provider import guid

QUESTION = "Which units did North sell?"


def spender(admin, person):
    return next(each for each in admin.get("/v1/usage").json()["items"] if each["person"] == person)


def test_the_trail_tells_who_did_what_and_outlasts_it(company, keys):
    gil = company.caller(company.entra.token("gil"))
    dataset = made(gil.upload(SALES))
    run, analysis, board = answered(gil, dataset)
    usage = gil.get(f"/v1/runs/{run}").json()["usage"]
    share(gil, f"datasets/{dataset}", "viewer")
    share(gil, f"conversations/{run}", "viewer")
    token = gil.post(f"/v1/analyses/{analysis}/tokens").json()
    for _ in range(2):
        keys.viewer.get(f"/v1/runs/{run}/artifacts/out.csv")
        company.caller(token["token"]).get(f"/v1/analyses/{analysis}/replay?param.region={HIDDEN}")
    gil.get(f"/v1/boards/{board}/tiles/{analysis}/replay?format=csv")
    gil.post(f"/v1/analyses/{analysis}/replay", json={"dataset": "all"})
    assert keys.admin.get("/v1/audit", params={"dataset": "all"}).json()["items"][0]["thing"] == analysis
    gil.delete(f"/v1/datasets/{dataset}/members/viewer")
    gil.delete(f"/v1/datasets/{dataset}?results=delete")

    trail = keys.admin.get("/v1/audit", params={"dataset": dataset})
    entries = trail.json()["items"][::-1]
    assert [(each["display"], each["action"], each["query"] or each["member"] or each["file"]) for each in entries] == [
        ("Gil", "create", None),
        ("Gil", "ask", QUESTION),
        ("Gil", "create", None),  # the analysis
        ("Gil", "share", "viewer"),
        ("Gil", "share", "viewer"),  # the conversation
        ("Gil", "make-token", None),
        ("viewer", "download", "out.csv"),
        ("Gil", "view", None),
        ("viewer", "download", "out.csv"),
        ("Gil", "download", None),  # the tile
        ("Gil", "unshare", "viewer"),
        ("Gil", "delete", None),
    ]
    assert (entries[7]["token"], HIDDEN in trail.text, token["token"] in trail.text) == (token["id"], False, False)
    spent = {name: usage[name] for name in ("input_tokens", "output_tokens", "cost")}
    assert spent["cost"] > 0 and spent.items() <= entries[1].items()
    assert (spent | {"runs": 1}).items() <= spender(keys.admin, guid("gil")).items()
    asked = keys.admin.get("/v1/audit", params={"person": "gil@example.com", "action": "ask"}).json()["items"]
    assert [each["thing"] for each in asked] == [run]


def test_a_budget_stops_a_run_refuses_the_next_and_spares_replays(company, keys, hold):
    hal, budget = company.caller(company.entra.token("hal")), f"/v1/people/{guid('hal')}/budget"
    dataset = made(hal.upload(SALES))
    run, analysis, _ = answered(hal, dataset)
    company.model.script(SCRIPT, verifier=(held := hold("Yes")))
    cancelled = hal.start("What did North sell?", dataset=dataset, effort="fast")
    held.wait()
    hal.post(f"/v1/runs/{cancelled}/cancel")
    spent = hal.get("/v1/me").json()["today"]["tokens"]
    assert spent == 110 * (4 + 2)  # planner, coder, checker and verifier; then planner and coder

    company.model.script(SCRIPT)
    assert keys.admin.put(budget, json={"monthly_tokens": spent + 1}).json()["daily_tokens"] == 1_000_000
    repeatable = {"dataset": dataset, "effort": "fast", "headers": {"Idempotency-Key": "once"}}
    stopped = hal.ask("What was sold?", **repeatable).json()
    assert (stopped["fault"], stopped["usage"]["calls"]) == ("limit", 1)
    refused = hal.ask(QUESTION, dataset=dataset)
    assert (refused.status_code, int(refused.headers["retry-after"]) > 0) == (429, True)
    assert refused.json()["detail"].startswith("You have used up your monthly budget of 661 tokens. It is renewed at")
    assert hal.ask("What was sold?", **repeatable).json()["id"] == stopped["id"]
    assert hal.get(f"/v1/analyses/{analysis}/replay").status_code == 200
    approved = made(hal.post(f"/v1/datasets/{dataset}/definitions", json={"run": run}))
    assert hal.ask(QUESTION, dataset=dataset).json()["status"] == "verified"
    hal.delete(f"/v1/datasets/{dataset}/definitions/{approved}")
    assert keys.owner.ask(QUESTION, dataset="all").status_code == 200

    keys.admin.put(budget, json={"daily_cost": 0.5})
    assert "daily budget of 0.5 in cost" in hal.ask(QUESTION, dataset=dataset).json()["detail"]
    keys.admin.put(budget, json={})
    assert hal.ask(QUESTION, dataset=dataset).json()["status"] == "verified"


def test_an_administrator_shuts_someone_out(company, keys):
    ivy = company.caller(company.entra.token("ivy", groups=["Finance"]))
    _, analysis, _ = answered(ivy, "all")
    token = ivy.post(f"/v1/analyses/{analysis}/tokens").json()["token"]
    datasets = [made(keys.owner.upload(SALES)) for _ in range(2)]
    for dataset, name in zip(datasets, ("ivy@example.com", "group:Finance"), strict=True):
        share(keys.owner, f"datasets/{dataset}", name)

    def reaches():
        replay = company.caller(token).get(f"/v1/analyses/{analysis}/replay")
        return [replay.status_code, *(ivy.get(f"/v1/datasets/{dataset}").status_code for dataset in datasets)]

    assert reaches() == [200] * 3
    assert keys.admin.delete("/v1/people/ivy@example.com/access").status_code == 204
    assert reaches() == [401, 404, 404]
