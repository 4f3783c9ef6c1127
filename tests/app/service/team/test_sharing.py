import base64
import threading
import time
from contextlib import closing

from app.settings import Settings
from app.store import conversations
from app.store.backup.restoring import restore
from app.store.backup.saving import save
from app.store.database import Database, sql
from tests.app.service.team.conftest import HIDDEN, SALES, SCRIPT, answered, made, share
from tests.servers import ENDED, until
from tests.standin import python

QUESTION = "Which units did North sell?"
NORTH = [{"region": "North", "units": 3}]


def listed(caller, kind, thing):
    return next((each for each in caller.get(f"/v1/{kind}").json()["items"] if each["id"] == thing), None)


def test_a_viewer_asks_and_an_editor_changes_but_notes_and_runs_stay_each_ones_own(company, keys):
    owner, editor, viewer = keys.owner, keys.editor, keys.viewer
    dataset = made(owner.upload(SALES))
    assert listed(viewer, "datasets", dataset) is None
    share(owner, f"datasets/{dataset}", "viewer")
    share(owner, f"datasets/{dataset}", "editor", "editor")
    assert [listed(viewer, "datasets", dataset)[field] for field in ("role", "owner")] == ["viewer", "owner"]
    for person, name in ((owner, "Owner"), (viewer, "Viewer")):
        person.post(f"/v1/datasets/{dataset}/memory", json={"text": f"{name}'s rule."})
    editor.post(f"/v1/datasets/{dataset}/definitions", json={"text": "The team's rule."})

    run = viewer.ask(QUESTION, dataset=dataset).json()
    prompt = company.model.prompts("coder")[0]
    assert (run["status"], run["value"]) == ("verified", NORTH)
    assert [f"{whose}'s rule." in prompt for whose in ("Viewer", "The team", "Owner")] == [True, True, False]
    assert owner.get(f"/v1/runs/{run['id']}").status_code == 404
    assert viewer.get(f"/v1/runs/{run['id']}/program").status_code == 200

    added = editor.upload(("sales.csv", SALES[1].replace("3", "5")), to=f"/v1/datasets/{dataset}/versions").json()
    assert (added["version"], added["role"]) == (2, "editor")
    assert viewer.post(f"/v1/runs/{run['id']}/again").json()["value"] == [{"region": "North", "units": 5}]

    assert owner.delete(f"/v1/datasets/{dataset}").status_code == 204
    kept = viewer.get(f"/v1/runs/{run['id']}")
    assert (kept.json()["value"], HIDDEN in kept.text, HIDDEN in str(run)) == (NORTH, False, True)
    assert list(company.home.glob(f"owners/*/memory/{dataset}")) == []


def test_a_wrong_member_is_refused_with_its_cause(company, keys):
    members = f"/v1/datasets/{made(keys.owner.upload(SALES))}/members"

    def refusal(response):
        return response.status_code, response.json()["detail"].partition(".")[0]

    assert refusal(keys.owner.put(f"{members}/vewer", json={"role": "viewer"})) == (
        422,
        "Nobody has signed in as vewer yet",
    )
    assert keys.owner.put(f"{members}/viewer", json={"role": "owner"}).status_code == 422
    assert keys.owner.put(f"{members}/owner", json={"role": "viewer"}).status_code == 409
    assert refusal(keys.owner.delete(f"{members}/viewer")) == (404, "It is not shared with `viewer` by that name")
    keys.owner.put(f"{members}/viewer", json={"role": "viewer"})
    assert [keys.viewer.delete(f"{members}/viewer").status_code, keys.viewer.get(members).status_code] == [204, 404]


def test_a_shared_answer_needs_its_data_set_or_to_be_published(company, keys):
    owner, outsider = keys.owner, keys.outsider
    dataset, other = made(owner.upload(SALES)), made(owner.upload(SALES))
    run, analysis, board = answered(owner, dataset)
    later = made(owner.ask("And on the other data?", parent=run, dataset=other))
    share(owner, f"conversations/{run}", "outsider", "editor")
    share(owner, f"boards/{board}", "outsider")
    share(owner, f"datasets/{other}", "outsider")
    tile = f"/v1/boards/{board}/tiles/{analysis}/replay"
    assert listed(outsider, "conversations", run)["count"] == 2
    # The follow-up is on data that they may see, but quotes the script of the first.
    assert [outsider.get(each).status_code for each in (f"/v1/runs/{run}", f"/v1/runs/{later}", tile)] == [403] * 3
    assert all(turn["withheld"] for turn in outsider.get(f"/v1/conversations/{run}").json()["runs"])

    for thing in (f"runs/{run}", f"analyses/{analysis}"):
        assert owner.put(f"/v1/{thing}/publication").status_code == 200
    seen = [outsider.get(each) for each in (f"/v1/runs/{run}", tile)]
    assert [(each.json()["value"], each.json()["code"], HIDDEN in each.text) for each in seen] == [
        (NORTH, "", False)
    ] * 2
    assert [(number, event["trace"]) for number, event in outsider.events(run)] == [("end", [])]
    assert outsider.get(f"/v1/runs/{run}/artifacts/out.csv").status_code == 200
    refused = [outsider.get(f"/v1/runs/{run}/{part}") for part in ("program", "notebook", "analysis")]
    refused += [outsider.ask("And South?", parent=run), outsider.post("/v1/analyses", json={"run": run})]
    assert {each.status_code for each in refused} == {403}
    assert keys.stranger.get(f"/v1/runs/{run}").status_code == 404
    for now_on, status in ((dataset, 200), ("payroll", 403)):
        owner.patch(f"/v1/analyses/{analysis}", json={"dataset": now_on})
        assert outsider.get(tile).status_code == status
    owner.patch(f"/v1/analyses/{analysis}", json={"dataset": dataset})
    owner.delete(f"/v1/runs/{run}/publication")
    assert outsider.get(f"/v1/runs/{run}").status_code == 403

    share(owner, f"datasets/{dataset}", "outsider")
    assert outsider.ask("And South?", parent=run).status_code == 200
    turns = owner.get(f"/v1/runs/{later}/conversation").json()["runs"]
    assert [(turn["asker"], turn["withheld"]) for turn in turns] == [(None, None), (None, None), ("outsider", None)]
    owner.delete(f"/v1/runs/{run}")
    found = outsider.get("/v1/conversations", params={"q": "and ｓouth", "dataset": other}).json()["items"]
    assert [(each["id"], each["query"]) for each in found] == [(run, "And on the other data?")]


def test_ending_a_share_ends_runs_streams_caches_schedules_and_tokens_at_once(company, keys, hold):
    owner, former = keys.owner, keys.former
    dataset = made(owner.upload(SALES))
    share(owner, f"datasets/{dataset}", "former")
    run, analysis, board = answered(former, dataset)
    replay, tile = f"/v1/analyses/{analysis}/replay", f"/v1/boards/{board}/tiles/{analysis}/replay"
    token = former.post(f"/v1/analyses/{analysis}/tokens").json()["token"]
    board_token = former.post(f"/v1/boards/{board}/tokens").json()["token"]
    schedules = f"/v1/analyses/{analysis}/schedules"
    firings = f"{schedules}/{made(former.post(schedules, json={'cron': '0 0 1 1 *'}))}/firings"

    def fired():
        former.post(firings)
        return until(lambda: (newest := former.get(firings).json()["items"][0])["status"] in ENDED and newest)["value"]

    assert fired() == NORTH
    cached = former.get(replay)
    calls = [
        lambda: former.get(replay, params={"result": cached.headers["x-dsstar-result"]}),
        lambda: former.get(replay, headers={"If-None-Match": cached.headers["etag"]}),
        lambda: company.caller(token).get(replay),
        lambda: company.caller(board_token).get(tile),
        lambda: former.get(f"/v1/runs/{run}/program"),
    ]
    assert [call().status_code for call in calls] == [200, 304, 200, 200, 200]

    company.model.script(SCRIPT, coder=(held := hold(python(SCRIPT))))
    going, watched = (person.start("What did North sell?", dataset=dataset) for person in (former, owner))
    share(owner, f"conversations/{watched}", "former")
    held.wait()
    events, began = [], threading.Event()
    watching = threading.Thread(target=lambda: [(events.append(each), began.set()) for each in former.events(watched)])
    watching.start()
    assert began.wait(60)

    assert owner.delete(f"/v1/datasets/{dataset}/members/former").status_code == 204
    assert former.get(f"/v1/runs/{going}").json()["status"] == "cancelled"
    held.released.set()
    watching.join(60)
    assert owner.finished(watched)["status"] == "verified"
    assert not [event for number, event in events if number == "end" or event["node"] == "coder"]
    assert [call().status_code for call in calls] == [404, 404, 403, 403, 403]
    assert [former.ask("And?", parent=run).status_code, former.post(f"/v1/runs/{run}/again").status_code] == [404] * 2
    assert former.ask("And?", parent=run, dataset="all").status_code == 404
    assert fired() is None
    own = former.get(f"/v1/runs/{run}")
    assert (own.json()["value"], HIDDEN in own.text) == (NORTH, False)


def test_a_token_reads_one_analysis_in_three_ways_until_it_is_revoked_and_is_kept_nowhere(company, keys):
    owner, tool = keys.owner, company.caller()
    dataset = made(owner.upload(SALES))
    (_, analysis, _), (_, other, _) = answered(owner, dataset), answered(owner, dataset)
    tokens, replay = f"/v1/analyses/{analysis}/tokens", f"/v1/analyses/{analysis}/replay"
    new = owner.post(tokens, json={"name": "Power BI", "days": 30}).json()
    token, wanted = new.pop("token"), {"format": "csv", "param.region": "South"}
    basic = "Basic " + base64.b64encode(f"any:{token}".encode()).decode()
    ways = [{"params": wanted, "headers": {"Authorization": each}} for each in (f"Bearer {token}", basic)]
    ways.append({"params": wanted | {"token": token}})
    assert [tool.get(replay, **way).text.split() for way in ways] == [["region,units", "South,4"]] * 3
    assert owner.get(tokens).json()["items"] == [new]
    assert tool.get(f"/v1/analyses/{other}/replay", params={"token": token}).status_code == 403
    assert tool.get(replay, params={"token": token, "dataset": "payroll"}).status_code == 403
    assert tool.get(replay, params={"token": "owner-secret"}).status_code == 401  # a key is never taken there
    stored = [path for path in (company.log_path, *company.home.glob("dsstar.sqlite*")) if path.is_file()]
    assert [path for path in stored if token.encode() in path.read_bytes()] == []

    assert [owner.delete(f"{tokens}/{new['id']}").status_code for _ in range(2)] == [204, 404]
    brief = owner.post(tokens, json={"days": 1e-9}).json()["token"]
    assert [tool.get(replay, params={"token": each}).status_code for each in (token, brief)] == [401, 401]


def test_the_servers_data_sets_have_roles_too(company, keys):
    def defines(person, dataset):
        return person.post(f"/v1/datasets/{dataset}/definitions", json={"text": "Units are pieces."}).status_code

    assert (defines(keys.stranger, "all"), defines(keys.stranger, "payroll")) == (201, 404)
    assert keys.stranger.put("/v1/datasets/all/members/stranger", json={"role": "editor"}).status_code == 403
    share(keys.admin, "datasets/all", "editor", "editor")
    assert (defines(keys.stranger, "all"), listed(keys.stranger, "datasets", "all")["role"]) == (403, "viewer")
    assert listed(keys.editor, "datasets", "all")["role"] == "editor"

    share(keys.owner, "datasets/payroll", "viewer")
    assert keys.viewer.ask(QUESTION, dataset="payroll").json()["value"] == NORTH
    assert (defines(keys.viewer, "payroll"), listed(keys.admin, "datasets", "payroll")) == (403, None)


def test_a_restore_brings_back_no_share_group_or_token_that_was_ended(company, keys, tmp_path):
    owner, kim = keys.owner, company.caller(company.entra.token("kim", groups=["Sales"]))
    kim.get("/v1/me")
    ended, stays, deleted, both = datasets = [made(owner.upload(SALES)) for _ in range(4)]
    for dataset in (*datasets, "payroll"):
        share(owner, f"datasets/{dataset}", "former")
    share(owner, f"datasets/{stays}", "group:Sales")
    board = f"/v1/boards/{made(owner.post('/v1/boards', json={'name': 'Sales'}))}"
    revoked, valid = (owner.post(f"{board}/tokens").json() for _ in range(2))
    with closing(Database(Settings(dsstar_home=company.home, dsstar_database_url=company.database))) as database:
        save(database, company.home, tmp_path / "backup.zip")
        for dataset in (ended, both, "payroll"):
            owner.delete(f"/v1/datasets/{dataset}/members/former")
        for dataset in (deleted, both):
            owner.delete(f"/v1/datasets/{dataset}")
        owner.delete(f"{board}/tokens/{revoked['id']}")
        company.caller(company.entra.token("kim", iat=int(time.time()) + 1)).get("/v1/me")  # she has left the group
        restore(database, company.home, tmp_path / "backup.zip", replace=True)
    reached = [dataset for dataset in (*datasets, "payroll") if keys.former.get(f"/v1/datasets/{dataset}").is_success]
    assert reached == [stays, deleted]
    assert (owner.get(f"/v1/datasets/{both}").status_code, kim.get(f"/v1/datasets/{stays}").status_code) == (200, 404)
    assert [company.caller(each["token"]).get(board).status_code for each in (revoked, valid)] == [401, 200]


def test_runs_of_an_earlier_release_are_put_into_conversations(company, keys):
    first = made(keys.editor.ask('Is "parent":null a cell?', dataset="all"))
    second = made(keys.editor.ask("And North?", parent=first))
    third = made(keys.editor.ask("And again?", parent=second))
    database = Database(Settings(dsstar_home=company.home, dsstar_database_url=company.database))
    with database.engine.begin() as connection:
        sql(connection, "UPDATE runs SET conversation = NULL WHERE conversation = :id", id=first)
        sql(connection, "DELETE FROM conversations WHERE id = :id", id=first)
        assert [conversations.adopt(connection), conversations.adopt(connection)] == [True, False]
    database.close()
    assert [run["id"] for run in keys.editor.get(f"/v1/conversations/{first}").json()["runs"]] == [first, second, third]
