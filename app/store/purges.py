"""Runs whose data has been deleted, and which still hold samples of it.

They are listed in the transaction that deletes the data, so a process that dies amid a purge leaves it to the next.
"""

import json
from typing import NamedTuple

from app.store.database import Connection, sql

AT_ONCE = 1_000


class Due(NamedTuple):
    run: str
    owner: str
    whole: int  # 1 if its result is to go too


def add(connection: Connection, runs: list[str], *, whole: bool) -> None:
    statement = """INSERT INTO purges SELECT id, owner, :whole FROM runs WHERE id = :run
        ON CONFLICT (run) DO UPDATE SET whole = purges.whole | :whole"""
    for run in runs:
        sql(connection, statement, run=run, whole=int(whole))


def due(connection: Connection, dataset: str | None) -> list[Due]:
    """Some of those on one data set, or on any."""
    on_it = "WHERE (SELECT dataset FROM runs WHERE id = run) = :dataset" if dataset else ""
    statement = f"SELECT run, owner, whole FROM purges {on_it} LIMIT :limit"
    return [Due(*row) for row in sql(connection, statement, dataset=dataset, limit=AT_ONCE)]


def forms(connection: Connection, run: str) -> dict[str, str]:
    """The run as JSON, by the table that has it."""
    found = {
        table: sql(connection, f"SELECT body FROM {table} WHERE run = :run", run=run).scalar()
        for table in ("results", "briefs")
    }
    return {table: body for table, body in found.items() if body}


def replace(connection: Connection, run: str, bodies: dict[str, str]) -> None:
    for table, body in bodies.items():
        sql(connection, f"UPDATE {table} SET body = :body WHERE run = :run", run=run, body=body)


def drop_reasons(connection: Connection, run: str) -> None:
    """From the run's analysis, as it would be saved. Version 1 of that format has them."""
    if text := sql(connection, "SELECT analysis FROM results WHERE run = :run", run=run).scalar():
        analysis = json.dumps(json.loads(text) | {"reasons": []}, ensure_ascii=False)
        sql(connection, "UPDATE results SET analysis = :analysis WHERE run = :run", run=run, analysis=analysis)


def finish(connection: Connection, done: Due) -> None:
    sql(connection, "DELETE FROM purges WHERE run = :run AND whole = :whole", run=done.run, whole=done.whole)
