"""A backup is a ZIP file: a manifest, our tables as a SQLite database, and files by their paths in the home folder."""

import contextlib
import zipfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path, PurePosixPath

import msgspec
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from app.store import disk, ids
from app.store.database import Connection, migrate
from workbench.errors import InputError

VERSION = 1
MANIFEST, ROWS, FILES = "dsstar-backup.json", "rows.sqlite", "home"
_ROWS_AT_ONCE = 50  # a result may take tens of megabytes
# Of the processes and browsers of one moment. A sign-in that has ended must not come back.
_PASSING = ("dsstar_migrations", "workers", "sessions")
_CACHES = ("read", "cache")


class Manifest(msgspec.Struct):
    version: int
    created: datetime


class _Versioned(msgspec.Struct):
    version: int


def read_manifest(path: Path) -> Manifest:
    """Raises `InputError` for any other file."""
    try:
        with zipfile.ZipFile(path) as archive:
            text = archive.read(MANIFEST)
        if (version := msgspec.json.decode(text, type=_Versioned).version) > VERSION:
            raise InputError("backup-newer", version=version)
        return msgspec.json.decode(text, type=Manifest)
    except (zipfile.BadZipFile, KeyError, msgspec.DecodeError):
        raise InputError("backup-damaged", path=str(path)) from None


@contextlib.contextmanager
def staging(home: Path) -> Iterator[Path]:
    """A folder on the home's own disk. A server's sweep removes one that a killed command left."""
    (folder := home / "incoming" / ids.new_id()).mkdir(parents=True)
    try:
        yield folder
    finally:
        disk.remove(folder)


@contextlib.contextmanager
def rows_file(path: Path, schema: int | None = None) -> Iterator[Connection]:
    """The database at `path`, made or migrated up to `schema`, or to the newest."""
    engine = sa.create_engine(sa.URL.create("sqlite", database=str(path)), poolclass=sa.NullPool, hide_parameters=True)
    with engine.begin() as connection:
        migrate(connection, schema)
        yield connection


def tables(rows: Connection) -> list[sa.TableClause]:
    """All that the migrations have made, each after those that it refers to. So none has to be listed."""
    made = sa.MetaData()
    made.reflect(rows)
    return [
        sa.table(table.name, *(sa.column(column.name) for column in table.columns))
        for table in made.sorted_tables
        if table.name not in _PASSING
    ]


def copy_rows(table: sa.TableClause, source: Connection, target: Connection) -> None:
    """A row that the target has already stays as it is."""
    insert = postgresql.insert if target.dialect.name == "postgresql" else sqlite.insert
    for rows in source.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
        target.execute(insert(table).on_conflict_do_nothing(), [dict(row) for row in rows])


def parts(home: Path) -> list[PurePosixPath]:
    """What is kept in a home folder, in the pieces that are stored and deleted whole. Caches can be made again."""
    found = [*home.glob("owners/*/*/[!.]*"), *home.glob("evaluations/[!.]*"), *home.glob("*.key")]
    names = [PurePosixPath(path.relative_to(home)) for path in found]
    return [name for name in names if name.parts[0] != "owners" or name.parts[2] not in _CACHES]


def is_by_rows(part: PurePosixPath) -> bool:
    """Whether it is an upload or a run's files, which are wanted only while rows name them."""
    return part.parts[0] == "owners" and part.parts[2] in ("data", "artifacts")


def named_by_rows(connection: Connection) -> set[PurePosixPath]:
    uploads = connection.exec_driver_sql("SELECT owner, 'data', digest FROM holds").all()
    runs = connection.exec_driver_sql("SELECT owner, 'artifacts', id FROM runs").all()
    return {PurePosixPath("owners", *row) for row in (*uploads, *runs)}
