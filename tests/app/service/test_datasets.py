import uuid

from tests.conftest import SALES

QUESTION = "How many units were sold?"
MORE = SALES + "South,Pen,5,1.5\n"


def test_upload_once_and_ask_each_version(alice, sales):
    response = alice.upload(sales, ("broken.xlsx", b"PK\x03\x04"), name="Sales")
    dataset = response.json()
    assert (response.status_code, dataset["name"], dataset["version"]) == (201, "Sales", 1)
    assert [(file["name"], bool(file["error"])) for file in dataset["files"]] == [
        ("broken.xlsx", True),
        ("sales.csv", False),
    ]
    address = f"/v1/datasets/{dataset['id']}"
    assert alice.upload(("empty.csv", ""), to=f"{address}/versions").status_code == 422
    assert alice.upload(("sales.csv", MORE), to=f"{address}/versions").json()["versions"] == [1, 2]
    assert alice.ask(QUESTION, dataset=dataset["id"]).json()["value"] == 30
    assert alice.ask(QUESTION, dataset=dataset["id"], version=1).json()["value"] == 25
    assert alice.get("/v1/datasets").json()["items"][0]["version"] == 2
    assert [alice.delete(f"{address}/versions/{number}").status_code for number in (2, 1, 1)] == [409, 204, 404]


def test_a_run_keeps_the_version_that_it_was_asked_on(alice, team, sales, hold):
    planner = team.model.replies["planner"] = hold("Compute it.")
    dataset = alice.upload(sales).json()["id"]
    run = alice.start(QUESTION, dataset=dataset)
    alice.upload(("sales.csv", MORE), to=f"/v1/datasets/{dataset}/versions")
    assert alice.delete(f"/v1/datasets/{dataset}/versions/1").status_code == 409
    planner.released.set()
    assert alice.finished(run)["value"] == 25


def test_deleting_a_data_set_removes_its_files_and_memory_and_stops_its_runs(alice, team, hold):
    secret = uuid.uuid4().hex
    dataset = alice.upload(("a.csv", f"who,units\nx{secret},1\n")).json()["id"]
    alice.post(f"/v1/datasets/{dataset}/memory", json={"text": secret})
    team.model.replies["planner"] = hold("Compute it.")
    run = alice.start(QUESTION, dataset=dataset)
    assert alice.delete(f"/v1/datasets/{dataset}").status_code == 204
    assert alice.finished(run)["status"] == "cancelled"
    assert alice.ask(QUESTION, dataset=dataset).status_code == 404
    assert not [
        path for path in team.home.glob("owners/**/*") if path.is_file() and secret.encode() in path.read_bytes()
    ]


def test_a_server_folder_is_read_in_place_and_no_link_leaves_it(alice, bob, team):
    (team.folder / "private" / "sales.csv").write_text(MORE)
    (team.folder / "private" / "link.csv").symlink_to(team.folder / "shared" / "sales.csv")
    assert alice.ask(QUESTION, dataset="private").json()["value"] == 30
    assert [file["name"] for file in alice.get("/v1/datasets/private").json()["files"]] == ["sales.csv"]
    (team.folder / "private" / "link.csv").unlink()  # other tests share this server
    (team.folder / "private" / "sales.csv").write_text(SALES)
    assert (bob.ask(QUESTION, dataset="shared").json()["value"], bob.get("/v1/datasets/private").status_code) == (
        25,
        404,
    )
    assert [each["id"] for each in bob.get("/v1/datasets").json()["items"] if each["kind"] == "folder"] == ["shared"]
    assert alice.delete("/v1/datasets/shared").status_code == 409


def test_memory_serves_later_questions_and_outlives_a_version(alice, team, sales):
    dataset = alice.upload(sales).json()["id"]
    memory = f"/v1/datasets/{dataset}/memory"
    note = alice.post(memory, json={"text": "Returns do not count."}).json()
    first = alice.ask(QUESTION, dataset=dataset).json()
    assert [(each["kind"], each["id"]) for each in alice.get(memory).json()["items"]] == [
        ("note", note["id"]),
        ("script", first["id"]),
    ]

    def asked(**fields):
        run = alice.ask("How many units were sold in all?", dataset=dataset, **fields).json()
        alice.delete(f"/v1/runs/{run['id']}")
        prompt = team.model.prompts("coder")[-1]
        return (
            "Returns do not count." in prompt,
            first["code"] in prompt,
            sum("Memory" in note for note in run["notes"]),
        )

    alice.upload(("sales.csv", MORE), to=f"/v1/datasets/{dataset}/versions")
    assert asked() == (True, True, 2)
    assert first["code"] not in team.model.prompts("checker")[-1]
    assert asked(memory=False) == (False, False, 0)
    alice.delete(f"/v1/runs/{first['id']}")
    assert asked() == (True, False, 1)
    assert [alice.delete(f"{memory}/{note['id']}").status_code for _ in range(2)] == [204, 404]
    assert (asked(), alice.get(memory).json()) == ((False, False, 0), {"items": []})


def test_files_sent_with_a_question_have_no_memory(alice, sales):
    assert [alice.ask(QUESTION, sales).json()["notes"] for _ in range(2)] == [[], []]


def test_a_dashboard_polls_a_saved_analysis_with_no_model(alice, team, sales):
    team.model.script("result = df.groupby('region')['units'].sum().reset_index()")
    dataset = alice.upload(sales).json()["id"]
    run = alice.ask("What are the units by region?", dataset=dataset).json()
    address = alice.post("/v1/analyses", json={"run": run["id"]}).headers["location"]
    team.model.script()
    assert alice.get(f"{address}/replay").json()["value"] == run["value"]
    alice.upload(("may.csv", "region,units\n=1+1,-2\nEast,3\n"), to=f"/v1/datasets/{dataset}/versions")
    for table in (
        alice.get(f"{address}/replay?format=csv"),
        alice.get(f"{address}/replay", headers={"Accept": "text/csv"}),
    ):
        assert (table.text, table.headers["x-dsstar-status"]) == ("region,units\r\n'=1+1,-2\r\nEast,3\r\n", "verified")
    unfit = alice.upload(("june.csv", "region,count\nEast,1\n"), to=f"{address}/replay")
    assert (unfit.status_code, "no column 'units'" in unfit.json()["detail"]) == (422, True)
    assert (team.model.requests, list(team.home.glob("owners/alice/data/*/june.csv"))) == ([], [])
    assert [alice.delete(address).status_code, alice.get(address).status_code] == [204, 404]


def test_a_saved_file_goes_up_and_its_artifact_comes_down(alice, bob, team, sales):
    team.model.script("df[['units']].head(1).to_csv('first.csv', index=False)\nresult = len(df)")
    file = alice.get(f"/v1/runs/{alice.ask('How many rows?', sales).json()['id']}/analysis").text
    address = bob.upload(("rows.yaml", file), to="/v1/analyses", dataset="shared").headers["location"]
    assert bob.get(f"{address}/file").text == file
    assert bob.get(f"{address}/replay?artifact=first.csv").text == "units\n10\n"
    team.model.script(planner=400)
    assert alice.post("/v1/analyses", json={"run": alice.ask(QUESTION, sales).json()["id"]}).status_code == 409


def test_a_reading_is_corrected_without_a_new_upload_and_settings_outlive_a_version(alice, bob, team):
    team.model.script("result = int(df.loc[df['day'].dt.month == 1, 'units'].sum())")
    days = ("days.csv", "day,units\n01/02/2024,1\n02/01/2024,20\n")
    dataset = alice.upload(days, date_order="mdy", hide_columns="units").json()["id"]
    address = f"/v1/datasets/{dataset}"
    assert alice.ask(QUESTION, dataset=dataset).json()["value"] == 1

    renamed = alice.patch(address, json={"name": "Days", "show_columns": ["day"]}).json()
    assert (renamed["name"], renamed["versions"], renamed["reading"]["date_order"]) == ("Days", [1], "mdy")
    corrected = alice.patch(address, json={"date_order": "dmy", "recipe": {"version": 1, "tables": [{}]}}).json()
    assert (corrected["version"], alice.ask(QUESTION, dataset=dataset).json()["value"]) == (2, 20)
    later = alice.upload(days, to=f"{address}/versions").json()
    assert (later["reading"], later["name"]) == (corrected["reading"], "Days")
    assert (later["hide_columns"], later["show_columns"]) == (["units"], ["day"])
    assert later["recipe"]["tables"][0]["file"] == "days.csv"

    for wrong in ({"encoding": "no-such"}, {"date_order": "x"}, {"recipe": {"version": 9}}, {"nme": "x"}):
        assert alice.patch(address, json=wrong).status_code == 422
    cleared = alice.patch(address, json=dict.fromkeys(("date_order", "recipe", "hide_columns"))).json()
    assert (set(cleared["reading"].values()), cleared["hide_columns"], cleared["version"]) == ({None}, [], 4)
    assert [bob.patch(each, json={"name": "x"}).status_code for each in (address, "/v1/datasets/shared")] == [404, 409]
