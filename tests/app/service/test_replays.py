"""Parameters and the cache of replays, over HTTP."""

import csv
import io
from concurrent.futures import ThreadPoolExecutor

import psycopg

from tests.conftest import SALES

BY_REGION = """\
region = param("region", "East")
least = param("least", 0)
rows = df[(df["region"] == region) & (df["units"] >= least)]
rows.to_csv("rows.csv", index=False)
result = {"total": int(rows["units"].sum()), "by product": rows.groupby("product")["units"].sum()}"""


def saved(team, caller, dataset, code=BY_REGION):
    team.model.script(code)
    run = caller.ask("How many units were sold in East?", dataset=dataset, memory=False).json()
    assert run["status"] == "verified", run["reasons"]
    return run, f"/v1/analyses/{caller.post('/v1/analyses', json={'run': run['id']}).json()['id']}"


def test_a_filter_is_replayed_once_until_the_data_changes(team, alice, bob):
    dataset = alice.upload(("january.csv", SALES)).json()["id"]
    run, analysis = saved(team, alice, dataset)
    assert run["parameters"] == {"region": "East", "least": 0}
    again = alice.post("/v1/analyses", json={"run": run["id"]})
    assert (again.status_code, again.headers["Location"]) == (200, analysis)
    assert alice.patch(analysis, json={"name": "売上 / units"}).json()["name"] == "売上 / units"
    region, least = alice.get(analysis).json()["parameters"]
    assert (region["type"], region["default"], region["choices"]) == ("text", "East", ["East", "North", "West"])
    assert (least["type"], least["column"], least["choices"]) == ("integer", "units", None)

    west = f"{analysis}/replay?param.region=West"
    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(lambda _: alice.get(west), range(40)))
    assert len({each.json()["id"] for each in answers}) == 1
    first, tag = answers[0].json(), answers[0].headers["ETag"]
    assert (first["status"], first["value"]["total"], first["parameters"]["region"]) == ("verified", 5, "West")
    assert alice.get(west, headers={"If-None-Match": tag}).status_code == 304
    assert alice.get(f"{west}&format=csv", headers={"If-None-Match": tag}).status_code == 200
    assert alice.get(f"{west}&param.least=0").json()["id"] == first["id"]
    assert bob.get(west).status_code == 404

    table = alice.get(f"{west}&format=csv")
    assert list(csv.reader(io.StringIO(table.text))) == [
        ["part", "total", "product", "units"],
        ["", "5", "", ""],
        ["by product", "", "Ink", "1"],
        ["by product", "", "Pen", "4"],
    ]
    assert table.headers["Content-Disposition"].endswith("%E5%A3%B2%E4%B8%8A%20units.csv")
    assert alice.get(f"{west}&table=1&sort=1&descending=true&limit=1").json()["rows"] == [["Pen", 4]]
    assert "West,Ink,1" in alice.get(f"{west}&artifact=rows.csv").text

    assert "Mars" in alice.get(f"{analysis}/replay?param.region=Mars").json()["corrections"][0]
    assert "No row matches" in alice.get(f"{west}&param.least=8").json()["answer"]
    for query, cause in (
        ("param.town=x", "region, least"),
        ("param.least=many", "whole number"),
        ("region=x", "region"),
    ):
        refused = alice.get(f"{analysis}/replay?{query}")
        assert refused.status_code == 422 and cause in refused.json()["detail"]

    alice.upload(("february.csv", SALES + "West,Pad,20,3.0\n"), to=f"/v1/datasets/{dataset}/versions")
    newer = alice.get(west, headers={"If-None-Match": tag}).json()
    assert (newer["value"]["total"], newer["version"], newer["files"]) == (25, 2, ["february.csv"])
    assert newer["as_of"] > first["as_of"]
    assert alice.get(f"{west}&result={answers[0].headers['X-DSStar-Result']}").json() == first

    cache = team.home / "owners" / "alice" / "read" / f"replays-{dataset}"
    assert list(cache.glob("*/*/run.json"))
    assert alice.delete(f"/v1/datasets/{dataset}").status_code == 204
    assert not cache.exists() and alice.get(west).status_code == 404
    alice.delete(analysis)
    gone = alice.post("/v1/analyses", json={"run": run["id"]})
    assert gone.status_code == 409 and "has been deleted" in gone.json()["detail"]


def test_a_folder_is_never_shown_as_it_was(team, alice):
    _, analysis = saved(team, alice, "private")
    file = team.folder / "private" / "sales.csv"
    before = alice.get(f"{analysis}/replay").json()
    assert alice.get(f"{analysis}/replay").json()["id"] == before["id"]
    try:
        file.write_text(SALES.replace("East,Ink,3", "East,Ink,4"))
        assert alice.get(f"{analysis}/replay").json()["value"]["total"] == before["value"]["total"] + 1
    finally:
        file.write_text(SALES)
    alice.delete(analysis)
    assert not list(team.home.glob(f"owners/*/read/*/{analysis.rpartition('/')[2]}"))


def test_a_database_is_asked_every_time(start, environment, postgres, model):
    with psycopg.connect(address := postgres.new_database(), autocommit=True) as database:
        database.execute("CREATE TABLE sales AS VALUES ('East', 1), ('O''Hare', 20)")
        database.execute("ALTER TABLE sales RENAME column1 TO region; ALTER TABLE sales RENAME column2 TO units")
        environment["DSSTAR_DATABASES"] = f"shop={address}"
        server = start("serve")
        server.model, caller = model, server.caller()
        total = "select coalesce(sum(units), 0) from sales where region = :region"
        _, analysis = saved(
            server, caller, "shop", f'result = query("{total}", region=param("region", "East")).iloc[0, 0]'
        )
        assert caller.get(f"{analysis}/parameters").json()[0]["choices"] == ["East", "O'Hare"]
        replay = f"{analysis}/replay?param.region=O'Hare"
        first = caller.get(replay)
        known = {"If-None-Match": first.headers["ETag"]}
        assert (first.json()["value"], caller.get(replay, headers=known).status_code) == (20, 304)
        database.execute("INSERT INTO sales VALUES ('O''Hare', 30)")
        second = caller.get(replay, headers=known).json()
        assert second["value"] == 50 and second["as_of"] > first.json()["as_of"]
        assert "Mars" in caller.get(f"{analysis}/replay?param.region=Mars").json()["answer"]
        assert "by time" in caller.post(f"{analysis}/schedules", json={"on_change": True}).json()["detail"]
