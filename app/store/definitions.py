"""Data sets' definitions in the database, and every change that was made to them."""

from typing import NamedTuple

from app.store import ids
from app.store.database import Connection, sql


class Stored(NamedTuple):
    id: str
    change: str  # the ID of its latest change
    author: str  # of that change
    body: str  # JSON


class Change(NamedTuple):
    id: str
    definition: str
    author: str
    earlier: str | None  # JSON; None where it was added
    later: str | None  # None where it was removed


def of(connection: Connection, scope: str) -> list[Stored]:
    statement = "SELECT id, latest, author, body FROM definitions WHERE scope = :scope ORDER BY id"
    return [Stored(*row) for row in sql(connection, statement, scope=scope)]


def put(connection: Connection, scope: str, author: str, earlier: Stored | None, body: str | None) -> str:
    """Add, change or, with no `body`, remove one. Returns its ID."""
    change = ids.new_id()
    definition = earlier.id if earlier else change
    if earlier and earlier.body == body:
        return definition
    values = {"id": definition, "scope": scope, "change": change, "author": author, "body": body}
    sql(connection, "DELETE FROM definitions WHERE scope = :scope AND id = :id", scope=scope, id=definition)
    if body is not None:
        sql(connection, "INSERT INTO definitions VALUES (:scope, :id, :change, :author, :body)", **values)
    statement = "INSERT INTO definition_changes VALUES (:scope, :change, :id, :author, :earlier, :body)"
    sql(connection, statement, earlier=earlier.body if earlier else None, **values)
    return definition


def history(connection: Connection, scope: str, before: str | None, limit: int) -> list[Change]:
    statement = f"""SELECT id, definition, author, earlier, later FROM definition_changes
        WHERE scope = :scope {"AND id < :before" if before else ""} ORDER BY id DESC LIMIT :limit"""
    return [Change(*row) for row in sql(connection, statement, scope=scope, before=before, limit=limit)]


def forget(connection: Connection, scope: str) -> None:
    for table in ("definitions", "definition_changes"):
        sql(connection, f"DELETE FROM {table} WHERE scope = :scope", scope=scope)
