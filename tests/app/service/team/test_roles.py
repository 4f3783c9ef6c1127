"""Every route of the OpenAPI document, against every role. A new route fails here until it is given its rule."""

import re

from tests.app.service.team.conftest import HIDDEN, SALES, answered, made, share

# The outsider is an editor of the conversation, the analysis and the board, but may not see their data set.
OWNER = {"owner"}
EDITORS = OWNER | {"editor"}
VIEWERS = EDITORS | {"viewer"}
MEMBERS = VIEWERS | {"outsider"}
PEOPLE = MEMBERS | {"former", "stranger", "admin"}
EVERYONE = PEOPLE | {"analysis token", "board token", "nobody"}

RULES = [
    (EVERYONE, "GET /healthz, GET /readyz"),
    (PEOPLE, "GET me, GET people, GET conversations, POST forecasts, GET alert-targets"),
    *((PEOPLE, f"GET {x}, POST {x}") for x in ("runs", "datasets", "analyses", "boards", "reports", "models")),
    ({"admin"}, "GET audit, GET usage, PUT people/*/budget, DELETE people/*/access"),
    # Data sets
    (VIEWERS, "GET datasets/*, GET datasets/*/rows, GET datasets/*/preview, GET datasets/*/cells"),
    (VIEWERS, "GET datasets/*/recipe, GET datasets/*/suggestions, GET datasets/*/members"),
    (VIEWERS, "GET datasets/*/versions, GET datasets/*/versions/*/warnings"),
    (VIEWERS, "GET datasets/*/memory, POST datasets/*/memory, DELETE datasets/*/memory, DELETE datasets/*/memory/*"),
    (VIEWERS, "GET datasets/*/definitions, GET datasets/*/definitions/history, GET datasets/*/definitions/file"),
    (EDITORS, "PATCH datasets/*, PUT datasets/*/recipe, POST datasets/*/versions, POST datasets/*/versions/*/restore"),
    (EDITORS, "POST datasets/*/definitions, PUT datasets/*/definitions/file"),
    (EDITORS, "PATCH datasets/*/definitions/*, DELETE datasets/*/definitions/*"),
    (OWNER, "DELETE datasets/*, DELETE datasets/*/versions/*"),
    *((OWNER, f"PUT {x}/*/members/*, DELETE {x}/*/members/*") for x in ("datasets", "conversations")),
    # Conversations and their runs
    (MEMBERS, "GET conversations/*, GET conversations/*/members, GET runs/*/conversation"),
    (VIEWERS, "GET runs/*, GET runs/*/events, GET runs/*/artifacts/*, GET runs/*/tables/*"),
    (VIEWERS, "GET runs/*/notebook, GET runs/*/program, GET runs/*/analysis"),
    (VIEWERS, "GET reports/*, GET models/*, GET models/*/report, GET models/*/folder, POST models/*/predictions"),
    (EDITORS, "POST runs/*/again"),
    (OWNER, "POST runs/*/cancel, DELETE runs/*, DELETE reports/*, DELETE models/*, DELETE conversations/*"),
    *((OWNER, f"GET {x}/*/publication, PUT {x}/*/publication, DELETE {x}/*/publication") for x in ("runs", "analyses")),
    # Saved analyses and boards
    (VIEWERS | {"analysis token"}, "GET analyses/*/replay, GET analyses/*/parameters"),
    (VIEWERS, "GET analyses/*, GET analyses/*/file, POST analyses/*/replay, GET analyses/*/members"),
    (EDITORS, "PATCH analyses/*"),
    (VIEWERS, "GET analyses/*/schedules, GET analyses/*/schedules/*, GET analyses/*/schedules/*/firings"),
    (OWNER, "POST analyses/*/schedules, PATCH analyses/*/schedules/*, DELETE analyses/*/schedules/*"),
    (OWNER, "POST analyses/*/schedules/*/firings"),
    (MEMBERS | {"board token"}, "GET boards/*, GET boards/*/filters"),
    (VIEWERS | {"board token"}, "GET boards/*/tiles/*/replay"),
    (MEMBERS, "GET boards/*/members"),
    (EDITORS | {"outsider"}, "PATCH boards/*, POST boards/*/tiles, PATCH boards/*/tiles/*, DELETE boards/*/tiles/*"),
    *((OWNER, f"DELETE {x}/*, PUT {x}/*/members/*, DELETE {x}/*/members/*") for x in ("analyses", "boards")),
    *((OWNER, f"GET {x}/*/tokens, POST {x}/*/tokens, DELETE {x}/*/tokens/*") for x in ("analyses", "boards")),
]
ALLOWED = {route: callers for callers, routes in RULES for route in routes.split(", ")}
UNKNOWN = re.compile(r"There is no such (data set|run|conversation|saved analysis|board)\.")
NOTHING = "0" * 32
# Each is removed before what it needs.
REMOVED = ["boards/*", "analyses/*", "reports/*", "models/*", "conversations/*", "datasets/*", "runs/*"]


def is_refusal(response):
    return response.status_code in (401, 403) or bool(response.status_code == 404 and UNKNOWN.search(response.text))


def test_every_route_against_every_role(company, keys):
    owner = keys.owner
    dataset = made(owner.upload(SALES))
    run, analysis, board = answered(owner, dataset)
    schedule = made(owner.post(f"/v1/analyses/{analysis}/schedules", json={"cron": "0 0 1 1 *"}))
    report = made(owner.post("/v1/reports?wait=false", json={"query": "What sells?", "dataset": dataset}))
    model = made(owner.post("/v1/models?wait=false", json={"target": "units", "dataset": dataset}))
    for unfinished in (report, model):
        owner.post(f"/v1/runs/{unfinished}/cancel")
    things = [f"analyses/{analysis}", f"boards/{board}", *(f"conversations/{each}" for each in (run, report, model))]
    for thing in (f"datasets/{dataset}", *things):
        share(owner, thing, "editor", "editor")
        share(owner, thing, "viewer")
        share(owner, thing, "former", "editor")
        assert owner.delete(f"/v1/{thing}/members/former").status_code == 204
    for thing in things:
        share(owner, thing, "outsider", "editor")
    callers = {name: caller for name, caller in vars(keys).items() if name != "owner"} | {"nobody": company.caller()}
    for kind, thing in (("analysis", things[0]), ("board", things[1])):
        callers[f"{kind} token"] = company.caller(owner.post(f"/v1/{thing}/tokens").json()["token"])

    routes = {
        f"{method.upper()} {re.sub(r'{[^}]+}', '*', path.removeprefix('/v1/'))}": (method.upper(), path)
        for path, methods in owner.get("/openapi.json").json()["paths"].items()
        for method in methods
    }
    assert routes.keys() == ALLOWED.keys()
    last = [f"DELETE {thing}" for thing in REMOVED]
    real = {"dataset_id": dataset, "run_id": run, "conversation_id": run, "analysis_id": analysis, "board_id": board}
    real |= {"report_id": report, "model_id": model, "number": "0", "version": "1"}

    wrong = []
    for name, caller in [*callers.items(), ("owner", owner)]:
        for route in [*(route for route in routes if route not in last), *last]:
            method, path = routes[route]
            # Only a GET names a part that is there, and no body is valid, so that little is changed.
            values = real | (
                {"name": "out.csv", "tile_id": analysis, "schedule_id": schedule} if method == "GET" else {}
            )
            if (name, route) == ("owner", "DELETE runs/*"):  # its conversation has gone
                values["run_id"] = made(owner.ask("Which units did North sell?", SALES))
            address = re.sub(r"{(\w+)}", lambda found, values=values: values.get(found[1], NOTHING), path)
            body = {"json": {"role": "viewer"} if "/members/" in route else {"no such field": 1}}
            response = caller.request(method, address, **(body if method in ("POST", "PUT", "PATCH") else {}))
            if name not in ALLOWED[route]:
                is_right = is_refusal(response) and (name == "nobody") == (response.status_code == 401)
            elif method == "GET":
                is_right = response.status_code == (409 if route.startswith("GET models/*/") else 200)
            else:
                is_right = not is_refusal(response) and response.status_code < 500
            if name in ("stranger", "former") and "_id}" in path:  # they do not learn that it is there
                is_right &= response.status_code == 404
            if not is_right or (name not in VIEWERS and HIDDEN in response.text):
                wrong.append((name, route, response.status_code, response.text[:200]))
    assert not wrong, "\n".join(map(str, wrong))
