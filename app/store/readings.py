"""How each of the server's own data sets is to be read. An uploaded one has that in each of its versions."""

from app.store.database import Connection, sql


def find(connection: Connection, scope: str) -> str:
    """JSON."""
    return sql(connection, "SELECT body FROM readings WHERE scope = :scope", scope=scope).scalar() or "{}"


def keep(connection: Connection, scope: str, body: str) -> None:
    statement = "INSERT INTO readings VALUES (:scope, :body) ON CONFLICT (scope) DO UPDATE SET body = :body"
    sql(connection, statement, scope=scope, body=body)
