"""Data sets and their versions in the database."""

from typing import NamedTuple

from app.store import ids, runs
from app.store.database import Connection, lock, sql
from app.store.errors import Conflict, NotFound


class Version(NamedTuple):
    id: str  # holds its files
    dataset: str
    name: str  # of the data set
    number: int
    source: str  # JSON: which files, and how to read them


_VERSIONS = """SELECT versions.id, dataset, name, number, source FROM datasets JOIN versions ON dataset = datasets.id
    WHERE owner = :owner"""


def create(connection: Connection, owner: str, dataset: str, name: str, version: str, source: str) -> None:
    statement = "INSERT INTO datasets VALUES (:dataset, :owner, :name) ON CONFLICT DO NOTHING"
    sql(connection, statement, dataset=dataset, owner=owner, name=name)
    _insert(connection, version, dataset, 1, source)


def add_version(connection: Connection, owner: str, dataset: str, version: str, source: str, name: str | None) -> None:
    lock(connection, owner)
    _insert(connection, version, dataset, find(connection, owner, dataset).number + 1, source)
    if name:
        sql(connection, "UPDATE datasets SET name = :name WHERE id = :dataset", dataset=dataset, name=name)


def versions(connection: Connection, owner: str, dataset: str) -> list[Version]:
    """The oldest first."""
    statement = f"{_VERSIONS} AND dataset = :dataset ORDER BY number"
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


def page(connection: Connection, owner: str, before: str | None, limit: int) -> list[Version]:
    """The newest version of each data set, the newest data set first."""
    statement = f"""{_VERSIONS} {"AND datasets.id < :before" if before else ""}
        AND number = (SELECT max(number) FROM versions WHERE dataset = datasets.id)
        ORDER BY datasets.id DESC LIMIT :limit"""
    return [Version(*row) for row in sql(connection, statement, owner=owner, before=before, limit=limit)]


def delete(connection: Connection, owner: str, dataset: str) -> tuple[list[str], list[str]]:
    """Returns the IDs of its versions, and of its unfinished runs, which are cancelled."""
    lock(connection, owner)
    held = [version.id for version in versions(connection, owner, dataset)]
    cancelled = runs.unfinished(connection, owner, dataset)
    for run in cancelled:
        runs.cancel(connection, owner, run)
    sql(connection, "DELETE FROM versions WHERE dataset = :dataset", dataset=dataset)
    sql(connection, "DELETE FROM datasets WHERE id = :dataset", dataset=dataset)
    return held, cancelled


def delete_version(connection: Connection, owner: str, dataset: str, number: int) -> str:
    lock(connection, owner)
    version = find(connection, owner, dataset, number)
    if version == find(connection, owner, dataset):
        raise Conflict("dataset-newest-version")
    if runs.unfinished(connection, owner, dataset):
        raise Conflict("dataset-in-use")
    sql(connection, "DELETE FROM versions WHERE id = :version", version=version.id)
    return version.id


def _insert(connection: Connection, version: str, dataset: str, number: int, source: str) -> None:
    statement = "INSERT INTO versions VALUES (:version, :dataset, :number, :source) ON CONFLICT DO NOTHING"
    sql(connection, statement, version=version, dataset=dataset, number=number, source=source)
