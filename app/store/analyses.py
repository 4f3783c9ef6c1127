"""Saved analyses in the database."""

from typing import NamedTuple

from app.store import ids
from app.store.database import Connection, sql
from app.store.errors import NotFound


class Kept(NamedTuple):
    id: str
    owner: str
    name: str
    dataset: str | None  # what it replays on, unless other data is given
    body: str  # JSON


def insert(connection: Connection, kept: Kept) -> None:
    statement = "INSERT INTO analyses VALUES (:id, :owner, :name, :dataset, :body) ON CONFLICT DO NOTHING"
    sql(connection, statement, **kept._asdict())


def find(connection: Connection, owner: str, analysis: str) -> Kept:
    statement = "SELECT id, owner, name, dataset, body FROM analyses WHERE id = :analysis AND owner = :owner"
    row = sql(connection, statement, analysis=analysis, owner=owner).first() if ids.is_id(analysis) else None
    if row is None:
        raise NotFound("missing-analysis")
    return Kept(*row)


def page(connection: Connection, owner: str, before: str | None, limit: int) -> list[Kept]:
    statement = f"""SELECT id, owner, name, dataset, body FROM analyses
        WHERE owner = :owner {"AND id < :before" if before else ""} ORDER BY id DESC LIMIT :limit"""
    return [Kept(*row) for row in sql(connection, statement, owner=owner, before=before, limit=limit)]


def delete(connection: Connection, owner: str, analysis: str) -> None:
    sql(connection, "DELETE FROM analyses WHERE id = :analysis", analysis=find(connection, owner, analysis).id)
