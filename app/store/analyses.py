"""Saved analyses in the database."""

from typing import NamedTuple

from app.store import ids, sharing
from app.store.database import Connection, lock, sql
from app.store.errors import NotFound

_ANALYSES = "SELECT id, owner, name, dataset, body, run FROM analyses"


class Kept(NamedTuple):
    id: str
    owner: str
    name: str
    dataset: str | None  # what it replays on, unless other data is given
    body: str  # JSON
    run: str | None = None  # that it was saved from


def insert(connection: Connection, kept: Kept, *, rename: bool = False) -> Kept:
    """Where its owner has saved that run for that data set before, this returns the earlier analysis instead."""
    lock(connection, kept.owner)
    rows = sql(connection, f"{_ANALYSES} WHERE owner = :owner AND run = :run", owner=kept.owner, run=kept.run)
    for earlier in [Kept(*row) for row in rows if row.dataset == kept.dataset]:
        return change(connection, kept.owner, earlier.id, name=kept.name) if rename else earlier
    statement = """INSERT INTO analyses (id, owner, name, dataset, body, run)
        VALUES (:id, :owner, :name, :dataset, :body, :run) ON CONFLICT DO NOTHING"""
    sql(connection, statement, **kept._asdict())
    return kept


def find(connection: Connection, owner: str, analysis: str) -> Kept:
    statement = f"{_ANALYSES} WHERE id = :analysis AND owner = :owner"
    row = sql(connection, statement, analysis=analysis, owner=owner).first() if ids.is_id(analysis) else None
    if row is None:
        raise NotFound("missing-analysis")
    return Kept(*row)


def change(
    connection: Connection, owner: str, analysis: str, *, name: str | None = None, dataset: str | None = None
) -> Kept:
    """What is not given stays. What was published was its result on its present data, so other data ends that."""
    if dataset not in (None, find(connection, owner, analysis).dataset):
        sharing.unpublish(connection, analysis)
    statement = """UPDATE analyses SET name = coalesce(:name, name), dataset = coalesce(:dataset, dataset)
        WHERE id = :analysis AND owner = :owner"""
    sql(connection, statement, analysis=analysis, owner=owner, name=name, dataset=dataset)
    return find(connection, owner, analysis)


def page(connection: Connection, person: str, before: str | None, limit: int) -> list[Kept]:
    """Their own, and those that are shared with them."""
    shared = f"SELECT thing FROM members WHERE kind = 'analysis' AND member IN {sharing.AS_MEMBER}"
    statement = f"""{_ANALYSES} WHERE (owner = :person OR id IN ({shared}))
        {"AND id < :before" if before else ""} ORDER BY id DESC LIMIT :limit"""
    return [Kept(*row) for row in sql(connection, statement, person=person, before=before, limit=limit)]


def gone(connection: Connection, analyses: list[str]) -> set[str]:
    """Those of these IDs that name none."""
    found = sql(connection, "SELECT id FROM analyses WHERE id IN :ids", ids=analyses).scalars() if analyses else ()
    return set(analyses) - set(found)


def delete(connection: Connection, owner: str, analysis: str) -> None:
    sql(connection, "DELETE FROM analyses WHERE id = :analysis", analysis=find(connection, owner, analysis).id)
    sharing.forget(connection, "analysis", analysis)
