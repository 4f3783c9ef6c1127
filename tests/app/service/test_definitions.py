"""Definitions belong to the data set, and reach everyone who asks about it."""

import json

import psycopg
import pytest

from app.definitions import file
from app.definitions.content import Content
from prompts.replies import definitions_used, verdict
from tests.conftest import SALES
from tests.standin import python
from workbench.errors import InputError
from workbench.limits import Limits

QUESTION = "How many units were sold?"
RULE = "Units of Pad are samples, and never count as sold."
BY_RULE = "result = int(df[df['product'] != 'Pad']['units'].sum())"


def test_one_keys_definition_reaches_another_and_the_verifier_holds_the_script_to_it(team, alice, bob):
    url = "/v1/datasets/shared/definitions"
    alice.post("/v1/datasets/shared/memory", json={"text": "A note of her own."})
    unrelated = alice.post(url, json={"fiscal_year_starts": 4}).json()
    rule = alice.post(url, json={"text": RULE}).json()
    try:
        team.model.script(
            BY_RULE,
            coder=python("result = int(df['units'].sum())"),
            verifier=[f"No. It counts Pad.\nStep 1: Leave it out.\n{python(BY_RULE)}\nUses: D2", "Yes\nUses: D2"],
        )
        run = bob.ask(QUESTION, dataset="shared", memory=False).json()
        assert (run["status"], run["value"]) == ("verified", 18)
        assert run["definitions"] == [{"id": rule["id"], "kind": "rule", "text": RULE}]
        assert f"Definition used: {RULE}" in run["notes"]
        for role in ("planner", "checker", "verifier"):
            prompt = team.model.prompts(role)[0]
            assert f"D2. {RULE}" in prompt and "FY2020 is April 2020 to March 2021" in prompt
            assert "of her own" not in prompt
        team.model.script(BY_RULE)  # a verifier that does not say which
        assert len(bob.ask(QUESTION, dataset="shared", memory=False).json()["definitions"]) == 2
        assert bob.get("/v1/datasets/private/definitions").status_code == 404
    finally:
        alice.delete("/v1/datasets/shared/memory")
        for each in (rule, unrelated):
            assert bob.delete(f"{url}/{each['id']}").status_code == 204
    changes = alice.get(f"{url}/history").json()["items"][:4]
    assert [(each["author"], each["action"]) for each in changes] == [("bob", "removed")] * 2 + [("alice", "added")] * 2
    assert changes[1]["before"]["text"] == RULE


def test_an_approved_analysis_answers_its_question_with_no_model_until_a_definition_changes(team, alice):
    dataset = alice.upload(("january.csv", SALES)).json()["id"]
    url = f"/v1/datasets/{dataset}/definitions"
    first = alice.ask(QUESTION, dataset=dataset).json()
    approved = alice.post(url, json={"run": first["id"]}).json()
    assert (approved["kind"], approved["text"], approved["outdated"]) == ("analysis", QUESTION, False)
    assert alice.post("/v1/datasets/private/definitions", json={"run": first["id"]}).status_code == 409

    alice.upload(("february.csv", SALES + "East,Pen,5,1.5\n"), to=f"/v1/datasets/{dataset}/versions")
    team.model.script()
    run = alice.ask("ｈow many  units were sold", dataset=dataset).json()
    assert (run["status"], run["value"], run["usage"]["calls"], team.model.requests) == ("verified", 30, 0, [])
    assert (run["files"], run["definitions"][0]["id"]) == (["february.csv"], approved["id"])
    assert "february.csv" in alice.get(f"/v1/runs/{run['id']}/program").text
    assert alice.post("/v1/analyses", json={"run": run["id"]}).status_code == 201

    alice.post(url, json={"text": RULE})
    assert [each["outdated"] for each in alice.get(url).json()["items"]] == [True, False]
    team.model.script(BY_RULE)
    run = alice.ask(QUESTION, dataset=dataset).json()
    assert run["value"] == 23 and any("approved before the definitions last changed" in note for note in run["notes"])
    assert first["code"] in team.model.prompts("planner")[0] and first["code"] not in team.model.prompts("checker")[0]

    assert alice.post(url, json={"run": run["id"]}).json()["id"] == approved["id"]
    team.model.script()
    assert alice.ask(QUESTION, dataset=dataset).json()["value"] == 23

    alice.upload(("march.csv", "region,count\nEast,3\n"), to=f"/v1/datasets/{dataset}/versions")
    team.model.script("result = int(df['count'].sum())")
    run = alice.ask(QUESTION, dataset=dataset).json()
    assert run["value"] == 3 and any("no longer fits the data" in note for note in run["notes"])


def test_they_go_to_git_and_back_as_one_file(team, alice, dsstar, model, sales, tmp_path):
    dataset = alice.upload(sales).json()["id"]
    url = f"/v1/datasets/{dataset}/definitions"
    term = alice.post(url, json={"term": "純売上", "text": "売上から返品を引いたもの。\n税抜き。"}).json()
    alice.post(url, json={"column": "units", "text": "In boxes."})
    alice.post(url, json={"run": alice.ask(QUESTION, dataset=dataset).json()["id"]})
    rival = alice.post(url, json={"term": "純売上", "text": "Something else."})
    assert rival.status_code == 409 and term["id"] in rival.json()["detail"]
    assert "needs text" in alice.post(url, json={"text": " "}).json()["detail"]
    assert "has no term" in alice.patch(f"{url}/{term['id']}", json={"column": "price"}).json()["detail"]

    text, before = alice.get(f"{url}/file").text, alice.get(url).json()
    assert "- term: 純売上\n  text: |-\n    売上から返品を引いたもの。\n    税抜き。\n" in text
    as_notepad_saves = text.replace("\n", "\r\n").encode("utf-8-sig")
    assert alice.put(f"{url}/file", content=as_notepad_saves).json() == before
    assert alice.put(f"{url}/file", content=text + "- text: [").status_code == 422
    assert len(alice.get(f"{url}/history").json()["items"]) == 3

    (tmp_path / "definitions.yaml").write_bytes(as_notepad_saves)
    done = dsstar("ask", QUESTION, sales, "--definitions", "definitions.yaml", "--json")
    assert (json.loads(done.stdout)["value"], model.requests) == (25, [])

    items = alice.put(f"{url}/file", content=text.replace("In boxes.", "In pieces.")).json()["items"]
    assert [each["id"] for each in items] == [each["id"] for each in before["items"]]
    assert (items[1]["text"], items[2]["outdated"]) == ("In pieces.", True)


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ("- term: a\n  text: b\n  term: c\n  text: d", "near line 3"),
        ("- {term: Net, text: b}\n- {term: net, text: c}", "about the same thing"),
        ("- text: a\n- {txt: b}", "definitions.2.txt"),
        ("- fiscal_year_starts: 13", "less than or equal to 12"),
    ],
)
def test_a_fault_in_the_file_is_named(entries, cause):
    with pytest.raises(InputError, match=cause):
        file.parsed(f"version: 1\ndefinitions:\n{entries}".encode(), Limits())


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"fiscal_year_starts": 1, "named_by": "end"}, "January 2020 to December 2020, and its Q1 is January to March"),
        ({"fiscal_year_starts": 11, "named_by": "end"}, "November 2019 to October 2020, and its Q1 is November to Jan"),
    ],
)
def test_the_fiscal_year_is_spelt_out(fields, said):
    assert said in Content(**fields).statement


@pytest.mark.parametrize(
    ("reply", "used"),
    [("Yes. Uses: D1 and D12.", [1, 12]), ("**Yes**\n\n`Uses: none`", []), ("Yes, it uses: the right column", None)],
)
def test_the_verifier_names_those_that_bear_on_the_question(reply, used):
    named, rest = definitions_used(reply)
    assert (named, verdict(rest)[0]) == (used, True)


def test_a_rule_that_finds_no_room_keeps_the_run_from_verified(ask, model, sales):
    model.script("result = int(df['units'].sum())")

    def run(kind):
        many = [{"id": str(n), "kind": kind, "text": f"Account {n} is kept in ledger {n % 7}."} for n in range(300)]
        near = {"id": "near", "kind": "term", "text": "Units are boxes."}
        return ask(QUESTION, sales, definitions=[*many, near], settings={"dsstar_context_tokens": 8000})

    assert run("term").status == "verified" and "Units are boxes." in model.prompts("planner")[0]
    assert "did not fit in the model's context" in run("rule").reasons[0]


def test_a_databases_comments_come_in_by_themselves(postgres, environment, start, model):
    with psycopg.connect(address := postgres.new_database()) as connection:
        connection.execute("CREATE TABLE sales (qty int, fee int); INSERT INTO sales VALUES (2, 1), (3, 1)")
        connection.execute("COMMENT ON COLUMN sales.qty IS 'In boxes.'; COMMENT ON COLUMN sales.fee IS 'In yen.'")
    environment["DSSTAR_DATABASES"] = f"shop={address}"
    model.script("result = int(query('SELECT sum(qty) AS boxes FROM sales').iloc[0, 0])")
    with start("serve").caller() as caller:
        listed = caller.get("/v1/datasets/shop/definitions").json()["items"]
        run = caller.ask("How many boxes were sold?", dataset="shop").json()
    assert [(each["column"], each["text"], each["author"]) for each in listed] == [
        ("qty", "In boxes.", None),
        ("fee", "In yen.", None),
    ]
    assert (run["value"], [each["text"] for each in run["definitions"]]) == (5, ["`sales.qty`: In boxes."])
    assert "In boxes." in model.prompts("verifier")[0]
