"""An analysis that is saved over HTTP has the facts of its run's files."""

from tests.conftest import SALES


def test_a_replay_notices_a_version_that_has_its_rows_twice(alice):
    dataset = alice.upload(("sales.csv", SALES)).json()["id"]
    run = alice.ask(dataset=dataset).json()["id"]
    alice.upload(("sales.csv", SALES + SALES.partition("\n")[2]), to=f"/v1/datasets/{dataset}/versions")
    analysis = alice.post("/v1/analyses", json={"run": run}).json()["id"]
    replays = [alice.get(f"/v1/analyses/{analysis}/replay", params=query).json() for query in ({"version": 1}, {})]
    assert [(each["version"], each["status"]) for each in replays] == [(1, "verified"), (2, "unverified")]
    assert "5 of 10 rows repeat" in replays[1]["reasons"][0]
