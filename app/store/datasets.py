"""Data sets and their versions in the database."""

import json
from typing import Any, NamedTuple

from app.store import definitions, ids, purges, runs, sharing
from app.store.database import Connection, lock, sql
from app.store.errors import Conflict, NotFound


class Version(NamedTuple):
    id: str  # holds its files
    dataset: str
    name: str  # of the data set
    number: int
    source: str  # JSON: which files, and how to read them
    marks: str  # JSON, of the data set
    owner: str


_VERSIONS = """SELECT versions.id, dataset, name, number, source, marks, owner
    FROM datasets JOIN versions ON dataset = datasets.id"""


def create(connection: Connection, owner: str, dataset: str, name: str, version: str, source: str) -> None:
    statement = "INSERT INTO datasets (id, owner, name) VALUES (:dataset, :owner, :name) ON CONFLICT DO NOTHING"
    sql(connection, statement, dataset=dataset, owner=owner, name=name)
    _insert(connection, version, dataset, 1, source)


def add_version(
    connection: Connection, owner: str, dataset: str, version: str, source: str, *, after: int | None = None
) -> None:
    """With `after`, only if that is still the newest."""
    lock(connection, owner)
    newest = find(connection, owner, dataset)
    if after not in (None, newest.number) and newest.id != version:
        raise Conflict("dataset-changed")
    _insert(connection, version, dataset, newest.number + 1, source)


def change(connection: Connection, owner: str, dataset: str, name: str | None, marks: dict[str, list[str]]) -> None:
    """What is not given stays."""
    lock(connection, owner)
    before = find(connection, owner, dataset)
    statement = "UPDATE datasets SET name = :name, marks = :marks WHERE id = :dataset"
    sql(
        connection,
        statement,
        dataset=dataset,
        name=name or before.name,
        marks=json.dumps(json.loads(before.marks) | marks),
    )


def versions(connection: Connection, owner: str, dataset: str) -> list[Version]:
    """The oldest first."""
    statement = f"{_VERSIONS} WHERE owner = :owner AND dataset = :dataset ORDER BY number"
    rows = sql(connection, statement, owner=owner, dataset=dataset).all() if ids.is_id(dataset) else []
    if not rows:
        raise NotFound("missing-dataset")
    return [Version(*row) for row in rows]


def find(connection: Connection, owner: str, dataset: str, number: int | None = None) -> Version:
    """The newest version, unless a number is given."""
    found = [version for version in versions(connection, owner, dataset) if number in (None, version.number)]
    if not found:
        raise NotFound("missing-version")
    return found[-1]


def names(connection: Connection, datasets: list[str]) -> dict[str, str]:
    rows = sql(connection, "SELECT id, name FROM datasets WHERE id IN :ids", ids=datasets).all() if datasets else []
    return {row.id: row.name for row in rows}


def exists(connection: Connection, dataset: str) -> bool:
    return sql(connection, "SELECT 1 FROM datasets WHERE id = :dataset", dataset=dataset).first() is not None


def page(connection: Connection, person: str, before: str | None, limit: int) -> list[Version]:
    """The newest version of each data set that is the person's or is shared with them, the newest data set first."""
    statement = f"""WITH own AS (
            SELECT id FROM datasets WHERE owner = :person AND id < :before ORDER BY id DESC LIMIT :limit
        ), shared AS (
            SELECT thing FROM members WHERE kind = 'dataset' AND member IN {sharing.AS_MEMBER} AND thing < :before
        ) {_VERSIONS} WHERE datasets.id IN (SELECT id FROM own UNION SELECT thing FROM shared)
        AND number = (SELECT max(number) FROM versions WHERE dataset = datasets.id)
        ORDER BY datasets.id DESC LIMIT :limit"""
    return [Version(*row) for row in sql(connection, statement, person=person, before=before or ids.LAST, limit=limit)]


def delete(connection: Connection, owner: str, dataset: str, *, results: bool) -> tuple[list[str], list[str]]:
    """Returns the IDs of its versions, and of its unfinished runs, which are cancelled.

    All runs on it, whoever asked, become due to be purged, or with `results` deleted.
    """
    lock(connection, owner)
    held = [version.id for version in versions(connection, owner, dataset)]
    cancelled = runs.unfinished(connection, dataset)
    for run, (asker, _) in cancelled.items():
        runs.cancel(connection, asker, run)
    purges.add(connection, list(_sources_of_runs(connection, dataset)), whole=results)
    if results:
        statement = "DELETE FROM analyses WHERE dataset = :dataset RETURNING id"
        for analysis in sql(connection, statement, dataset=dataset).scalars().all():
            sharing.forget(connection, "analysis", analysis)
    sharing.forget(connection, "dataset", dataset)
    sql(connection, "DELETE FROM versions WHERE dataset = :dataset", dataset=dataset)
    sql(connection, "DELETE FROM datasets WHERE id = :dataset", dataset=dataset)
    definitions.forget(connection, dataset)
    return held, list(cancelled)


def delete_version(connection: Connection, owner: str, dataset: str, number: int, *, results: bool) -> str:
    """Returns its ID. The runs on it become due to be purged, or with `results` deleted."""
    lock(connection, owner)
    version = find(connection, owner, dataset, number)
    if version == find(connection, owner, dataset):
        raise Conflict("dataset-newest-version")
    if runs.unfinished(connection, dataset):
        raise Conflict("dataset-in-use")
    sql(connection, "DELETE FROM versions WHERE id = :version", version=version.id)
    # Runs from before schema 3 name their files but no version. They go with the last version that has those files.
    remaining = {json.loads(each.source)["digest"] for each in versions(connection, owner, dataset)}
    gone = {json.loads(version.source)["digest"]} - remaining
    sources = _sources_of_runs(connection, dataset)
    on_it = [
        run
        for run, of in sources.items()
        if of.get("number") == number or ("number" not in of and of.get("digest") in gone)
    ]
    purges.add(connection, on_it, whole=results)
    return version.id


def _sources_of_runs(connection: Connection, dataset: str) -> dict[str, dict[str, Any]]:
    statement = "SELECT id, source FROM runs WHERE dataset = :dataset"
    return {row.id: json.loads(row.source or "{}") for row in sql(connection, statement, dataset=dataset)}


def _insert(connection: Connection, version: str, dataset: str, number: int, source: str) -> None:
    statement = "INSERT INTO versions VALUES (:version, :dataset, :number, :source) ON CONFLICT DO NOTHING"
    sql(connection, statement, version=version, dataset=dataset, number=number, source=source)
