"""What is older than the operator's retention, and giving back the room that it took. `before` is an ID."""

import json

from app.store.database import Connection, Database, sql

AT_ONCE = 100
FREED_PAGES = 2_000  # of SQLite's in one transaction, so that writers wait no more than a moment
INCREMENTAL = 2
_LARGE_TABLES = "runs, results, briefs"


def old_runs(connection: Connection, before: str) -> list[tuple[str, str]]:
    """The owners and IDs of some that have ended. A prediction model is in use for as long as it exists."""
    statement = """SELECT owner, id FROM runs WHERE id < :before AND kind <> 'model'
        AND status NOT IN ('queued', 'running') ORDER BY id LIMIT :limit"""
    return [(owner, run) for owner, run in sql(connection, statement, before=before, limit=AT_ONCE)]


def old_versions(connection: Connection, before: str) -> list[tuple[str, str, int]]:
    """Those that had been replaced by then, and have had no run since: each one's owner, data set and number."""
    statement = """SELECT owner, dataset, number FROM versions JOIN datasets ON dataset = datasets.id WHERE EXISTS (
        SELECT 1 FROM versions AS later
        WHERE later.dataset = versions.dataset AND later.number > versions.number AND later.id < :before)"""
    replaced = sql(connection, statement, before=before).all()
    statement = "SELECT DISTINCT source FROM runs WHERE dataset = :dataset AND id >= :before"
    used = {
        (dataset, json.loads(source or "{}").get("number"))
        for dataset in {row.dataset for row in replaced}
        for source in sql(connection, statement, dataset=dataset, before=before).scalars()
    }
    return [(owner, dataset, number) for owner, dataset, number in replaced if (dataset, number) not in used]


def forget_firings(connection: Connection, before: str) -> int:
    """A schedule's last stays, since the next is compared with it."""
    statement = "DELETE FROM firings WHERE id < :before AND id NOT IN (SELECT max(id) FROM firings GROUP BY schedule)"
    return sql(connection, statement, before=before).rowcount


def shrink(database: Database, removed_runs: int) -> None:
    """Deleting rows frees room within the database's files. This hands it to the disk."""
    with database.engine.connect() as connection:
        if database.shared:
            # A rewrite keeps callers waiting, and is worth that only if most of a table has gone.
            rewrite = removed_runs > sql(connection, "SELECT count(*) FROM runs").scalar_one()
            connection.rollback()
            connection.execution_options(isolation_level="AUTOCOMMIT")
            connection.exec_driver_sql(f"VACUUM (FULL {rewrite}, SKIP_LOCKED) {_LARGE_TABLES}")
            return
        if connection.exec_driver_sql("PRAGMA auto_vacuum").scalar() != INCREMENTAL:  # one rewrite makes it so
            connection.exec_driver_sql(f"PRAGMA auto_vacuum={INCREMENTAL}")
            connection.exec_driver_sql("VACUUM")
        pages = connection.exec_driver_sql("PRAGMA freelist_count").scalar_one()
        sqlite = connection.connection.driver_connection
        assert sqlite
        for _ in range(0, pages, FREED_PAGES):
            sqlite.executescript(f"PRAGMA incremental_vacuum({FREED_PAGES})")  # `execute` would free one page
