"""Listing in a large company, against a real `dsstar serve`. Usage: python -m benchmarks.listing

One person, signed in with a bearer token, lists each kind of thing in a store of 10 people, and again once it has 1,000
people and 100,000 runs. Each person has 100 runs in 50 conversations, is in 3 of the teams of 30, and shares 5
conversations, a data set, an analysis and a board with a team. Rows are written straight into the database.
"""

import argparse
import http.client
import json
import os
import random
import tempfile
from pathlib import Path

import psutil

from app.service.people import People
from app.settings import Settings
from app.store import audit, conversations, datasets, ids, people, sharing
from app.store.database import Database, sql
from benchmarks.service import median_ms, report
from tests.provider import CLIENT, Entra, guid
from tests.servers import Server

LISTS = ("runs", "runs?status=failed", "conversations", "datasets", "analyses", "boards", "audit", "me")
PAGE, FEW_PEOPLE = 10, 10  # every list fills such a page in both stores


def teams_of(number):
    return [f"team-{number // 30}-{kind}" for kind in "abc"]


def populate(connection, known, numbers):
    chance = random.Random(numbers[0])
    for number in numbers:
        person, dataset = known.id_of_subject(guid(str(number))), ids.new_id()
        teams = [f"group:{team}" for team in teams_of(number)]
        people.remember(connection, people.Person(person, guid(str(number)), f"{number}", None, 0), frozenset(teams))
        datasets.create(connection, person, dataset, "sales", ids.new_id(), "{}")
        analysis, board = ids.new_id(), ids.new_id()
        statement = "INSERT INTO analyses (id, owner, name, dataset, body) VALUES (:id, :owner, 'A', :dataset, '{}')"
        sql(connection, statement, id=analysis, owner=person, dataset=dataset)
        statement = "INSERT INTO boards (id, owner, name, filters) VALUES (:id, :owner, 'Sales', '{}')"
        sql(connection, statement, id=board, owner=person)
        shared = [("dataset", dataset), ("analysis", analysis), ("board", board)]
        shared += [("conversation", conversation(connection, person, dataset)) for _ in range(50)][:5]
        for kind, thing in shared:
            team = chance.choice(teams)
            sharing.share(connection, kind, thing, sharing.Member(team, team, "viewer"))


def conversation(connection, person, dataset):
    first = ids.new_id()
    for run, status in ((first, "verified"), (ids.new_id(), "failed")):
        statement = """INSERT INTO runs (id, owner, kind, status, dataset, query, effort, conversation)
            VALUES (:run, :person, 'analysis', :status, :dataset, 'What are the sales?', 'standard', :first)"""
        sql(connection, statement, run=run, person=person, status=status, dataset=dataset, first=first)
        conversations.add(connection, first, run, person)
        audit.record_question(connection, audit.Entry(run, person, "ask", dataset, {"query": "What are the sales?"}))
    return first


def timed(server, token, repeats):
    """For each list, the median of its wall-clock time and the mean of the server's processor time, in ms."""
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"))
    process = psutil.Process(server.process.pid)

    def fetch(name):
        limit = "" if name == "me" else f"{'&' if '?' in name else '?'}limit={PAGE}"
        connection.request("GET", f"/v1/{name}{limit}", headers={"Authorization": f"Bearer {token}"})
        answer = json.loads(connection.getresponse().read())
        assert "display" in answer if name == "me" else len(answer["items"]) == PAGE, answer

    times = {}
    for name in LISTS * 30:  # so that the server's start is not charged to the small store
        fetch(name)
    for name in LISTS:
        before = sum(process.cpu_times()[:2])
        wall = median_ms(lambda name=name: fetch(name), repeats)
        times[name] = wall, (sum(process.cpu_times()[:2]) - before) * 1000 / (repeats + 1)
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=1_000)
    parser.add_argument("--repeats", type=int, default=200)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="dsstar-benchmark-") as folder:
        entra = Entra()
        given = {"dsstar_home": f"{folder}/home", "dsstar_admins": guid("0"), "openai_model": "never-called"}
        given |= {"dsstar_oidc_issuer": entra.issuer, "dsstar_oidc_audience": CLIENT, "openai_base_url": entra.url}
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("DSSTAR_", "AZURE_"))}
        server = Server(environment | {name.upper(): value for name, value in given.items()}, Path(folder))
        try:
            settings = Settings(_env_file=None, dsstar_database_url=None, **given)
            database, times = Database(settings), []
            for numbers in (range(FEW_PEOPLE), range(FEW_PEOPLE, args.people)):
                for start in range(0, len(numbers), FEW_PEOPLE):
                    with database.engine.begin() as connection:
                        populate(connection, People(settings), numbers[start : start + FEW_PEOPLE])
                times.append(timed(server, entra.token("0", groups=teams_of(0)), args.repeats))
            database.close()
        finally:
            server.terminate()
            entra.close()
    print(f"With {FEW_PEOPLE} and {args.people:,} people, who have 100 runs each:")
    for name in LISTS:
        (few, few_cpu), (many, many_cpu) = times[0][name], times[1][name]
        figure = f"{few:.1f}, {many:.1f} ms; CPU {few_cpu:.1f}, {many_cpu:.1f}"
        report(f"GET /v1/{name}", figure, "CPU within 25%", many_cpu <= 1.25 * few_cpu)


if __name__ == "__main__":
    main()
