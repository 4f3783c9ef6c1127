"""Signs of life from the processes that do runs. Each counts its beats, so no two clocks have to agree."""

from app.store.database import Connection, sql

RETIRED = -1


def beat(connection: Connection, name: str) -> dict[str, int]:
    """Count a beat of this worker, and return the counts of all others."""
    statement = "INSERT INTO workers VALUES (:name, 1) ON CONFLICT (name) DO UPDATE SET beats = workers.beats + 1"
    sql(connection, statement, name=name)
    others = sql(connection, "SELECT name, beats FROM workers WHERE name <> :name", name=name)
    return {other.name: other.beats for other in others}


def retire(connection: Connection, name: str) -> None:
    """Tell the others to take this worker's runs at once."""
    sql(connection, "UPDATE workers SET beats = :retired WHERE name = :name", name=name, retired=RETIRED)


def forget(connection: Connection, name: str, beats: int) -> None:
    sql(connection, "DELETE FROM workers WHERE name = :name AND beats = :beats", name=name, beats=beats)
