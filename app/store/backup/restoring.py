"""Putting a backup in place of the store. All of it is unpacked and checked before anything changes."""

import os
import zipfile
import zlib
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import sqlalchemy as sa

from app.store import cache, disk, runs
from app.store.backup import access, format
from app.store.database import Connection, Database, sql
from workbench.errors import InputError

# What has been done and spent stays so, whatever is restored.
_ONLY_ADDED_TO = ("audit", "spending")


class Restored(NamedTuple):
    created: datetime
    runs: int
    datasets: int
    cancelled: int  # runs that were unfinished


def restore(database: Database, home: Path, path: Path, *, replace: bool) -> Restored:
    """Without `replace`, only into an empty store. Servers see the old rows until they see all the new."""
    manifest = format.read_manifest(path)
    with format.staging(home) as folder:
        _unpack(path, folder)
        earlier = format.parts(home)
        with format.rows_file(folder / format.ROWS) as rows:  # which migrates that of an older dsstar
            cancelled = _cancel_unfinished(rows)
            counts = [sql(rows, f"SELECT count(*) FROM {table}").scalar_one() for table in ("runs", "datasets")]
            with database.transaction() as connection:
                tables = format.tables(rows)
                if database.shared:
                    sql(connection, f"LOCK TABLE {', '.join(table.name for table in tables)} IN EXCLUSIVE MODE")
                if not replace and _has_anything(connection, tables, earlier):
                    raise InputError("backup-not-empty", home=str(home))
                access.carry_over(connection, rows, tables)
                _replace_rows(tables, rows, connection)
        restored = _place(folder / format.FILES, home)
    with database.engine.connect() as connection:
        wanted = restored | format.named_by_rows(connection)  # a server may have stored more by now
    disk.remove(*(home / part for part in earlier if part not in wanted and part.parts[0] == "owners"))
    for folder in home.glob("owners/*/read/[!.]*"):
        cache.drop(folder)
    return Restored(manifest.created, counts[0], counts[1], cancelled)


def _unpack(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            archive.getinfo(format.ROWS)
            archive.extractall(folder)  # it checks each member, and keeps each within the folder
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError):
        raise InputError("backup-damaged", path=str(path)) from None
    for key in folder.glob(f"{format.FILES}/*.key"):
        key.chmod(0o600)
    disk.sync(Path(parent, name) for parent, _, names in os.walk(folder) for name in (*names, "."))


def _cancel_unfinished(rows: Connection) -> int:
    """The queue is not in a backup, and nobody is waiting for these any longer."""
    unfinished = sql(rows, "SELECT owner, id FROM runs WHERE status IN :states", states=runs.UNFINISHED).all()
    for owner, run in unfinished:
        runs.cancel(rows, owner, run)
    return len(unfinished)


def _has_anything(connection: Connection, tables: list[sa.TableClause], parts: list[PurePosixPath]) -> bool:
    replaced = [table for table in tables if table.name not in _ONLY_ADDED_TO]
    has_rows = any(sql(connection, f"SELECT 1 FROM {table.name} LIMIT 1").first() for table in replaced)
    return has_rows or any(part.parts[0] == "owners" for part in parts)


def _replace_rows(tables: list[sa.TableClause], rows: Connection, connection: Connection) -> None:
    sql(connection, "DELETE FROM sessions")
    for table in reversed(tables):
        if table.name not in _ONLY_ADDED_TO:
            connection.execute(table.delete())
    for table in tables:
        format.copy_rows(table, rows, connection)


def _place(files: Path, home: Path) -> set[PurePosixPath]:
    """After the rows, or a server's sweep would take them for leftovers."""
    parts = format.parts(files)
    for part in parts:
        (target := home / part).parent.mkdir(parents=True, exist_ok=True)
        replaced = disk.set_aside(target)
        (files / part).rename(target)
        disk.remove(replaced)
    disk.sync({home / folder for part in parts for folder in part.parents})
    return set(parts)
