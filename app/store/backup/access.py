"""Who may see what is not rolled back by a restore, so a share or a token that was ended stays ended."""

import json

import sqlalchemy as sa

from app.store.database import Connection, sql

_GRANTS = ("members", "publications", "tokens")  # each has the column `thing`
_SHARED = ("runs", "conversations", "datasets", "analyses", "boards")
_THINGS = " UNION ".join(f"SELECT id FROM {table}" for table in _SHARED)
_CHANGES = ["share", "unshare", "unpublish", "revoke-token", "shut-out"]


def carry_over(store: Connection, rows: Connection, tables: list[sa.TableClause]) -> None:
    """Put the store's grants, people and groups in place of those in `rows`, which are a backup's.

    The backup's stay only for what the store knows nothing later about: it may be a new store.
    """
    by_name = {table.name: table for table in tables}
    present = set(sql(store, _THINGS).scalars())
    dropped = present - set(sql(rows, _THINGS).scalars())
    changed, anyone_shut_out = _changed_since(store, rows)

    def is_settled(thing: str) -> bool:
        name = thing.rpartition("/")[2]  # the trail names a data set of the server without its owner
        return anyone_shut_out or thing in present or name in changed

    for table in (by_name[name] for name in _GRANTS):
        kept = [row for row in _all(rows, table) if not is_settled(row["thing"])]
        now = [row for row in _all(store, table) if is_settled(row["thing"]) and row["thing"] not in dropped]
        _put(rows, table, [*kept, *now])

    known = set(sql(store, "SELECT id FROM people").scalars())
    for table, column in ((by_name["people"], "id"), (by_name["memberships"], "person")):
        _put(rows, table, [*(row for row in _all(rows, table) if row[column] not in known), *_all(store, table)])


def _changed_since(store: Connection, rows: Connection) -> tuple[set[str], bool]:
    """The things whose grants the store's trail shows to have changed after the backup; whether anyone was shut out."""
    latest = sql(rows, "SELECT max(id) FROM audit").scalar() or ""
    statement = "SELECT action, body FROM audit WHERE action IN :actions AND id > :latest"
    entries = sql(store, statement, actions=_CHANGES, latest=latest).all()
    things = {json.loads(entry.body).get("thing", "") for entry in entries}
    return things, any(entry.action == "shut-out" for entry in entries)


def _all(connection: Connection, table: sa.TableClause) -> list[sa.RowMapping]:
    return list(connection.execute(table.select()).mappings())


def _put(rows: Connection, table: sa.TableClause, new: list[sa.RowMapping]) -> None:
    rows.execute(table.delete())
    if new:
        rows.execute(table.insert(), [dict(row) for row in new])
