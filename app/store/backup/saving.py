"""Making a backup: the rows of one moment, and the files that they name."""

import contextlib
import os
import zipfile
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec

from app.store import disk, ids
from app.store.backup import format
from app.store.database import Database, schema_version, sql
from workbench.buckets.copies import link_or_copy
from workbench.errors import InputError
from workbench.messages.message import message, sentences

TRIES = 3


class Saved(NamedTuple):
    runs: int
    datasets: int
    lost: int  # uploads that rows name, and that the home folder lacks


def save(database: Database, home: Path, path: Path) -> Saved:
    """`path` is replaced only by a whole backup.

    Files are linked aside both before and after the rows are read. So what the rows name is there, whether it is
    deleted just after that moment or was added just before.
    """
    _check_pair(database, home)
    with format.staging(home) as folder:
        rows, files = folder / format.ROWS, folder / format.FILES
        _link_aside(filter(format.is_by_rows, format.parts(home)), home, files)
        for _ in range(TRIES):
            created = datetime.now(UTC).replace(microsecond=0)
            named, needed, counts = _copy_rows(database, rows)
            _link_aside(format.parts(home), home, files)
            if not (lost := sum(not (files / part).exists() for part in needed)):  # else it came and went meanwhile
                break
        if lost and path.exists():
            raise InputError(sentences(message("backup-lost", count=lost), message("backup-earlier-kept")))
        kept = [part for part in format.parts(files) if part in named or not format.is_by_rows(part)]
        members = [rows, *(file for part in kept for file in _files(files / part))]
        _write(path, format.Manifest(format.VERSION, created), members, folder)
    return Saved(counts[0], counts[1], lost)


def _check_pair(database: Database, home: Path) -> None:
    """Under other settings than the server's, a backup of nothing would replace last night's."""
    with database.snapshot() as connection:
        if (home / "workers").exists() and not sql(connection, "SELECT 1 FROM workers").first():
            raise InputError("backup-no-store", home=str(home))


def _copy_rows(database: Database, path: Path) -> tuple[set[PurePosixPath], set[PurePosixPath], list[int]]:
    """Returns the parts that the rows name, the uploads of their runs and data sets, and how many those are."""
    path.unlink(missing_ok=True)
    with database.snapshot() as source, format.rows_file(path, schema_version(source)) as rows:
        for table in format.tables(rows):
            format.copy_rows(table, source, rows)
        # Other holds are those of requests that were under way.
        sql(rows, "DELETE FROM holds WHERE holder NOT IN (SELECT id FROM runs UNION SELECT id FROM versions)")
        named = format.named_by_rows(rows)
        counts = [sql(rows, f"SELECT count(*) FROM {table}").scalar_one() for table in ("runs", "datasets")]
    return named, {part for part in named if part.parts[2] == "data"}, counts


def _link_aside(parts: Iterable[PurePosixPath], home: Path, aside: Path) -> None:
    for part in parts:
        for file in _files(home / part):
            if not (link := aside / file.relative_to(home)).exists():
                link.parent.mkdir(parents=True, exist_ok=True)
                with contextlib.suppress(FileNotFoundError):  # deleted just now
                    link_or_copy(file, link)


def _files(part: Path) -> list[Path]:
    """An upload's hidden files are its own; elsewhere they are drafts."""
    if part.is_file():
        return [part]
    found = [Path(parent, name) for parent, _, names in os.walk(part) for name in names]
    return found if part.parent.name == "data" else [file for file in found if "/." not in f"/{file.relative_to(part)}"]


def _write(path: Path, manifest: format.Manifest, members: list[Path], folder: Path) -> None:
    draft = path.with_name(f".{ids.new_id()}")
    try:
        draft.touch(0o600)  # it holds everybody's data
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.writestr(format.MANIFEST, msgspec.json.encode(manifest))
            for member in members:
                archive.write(member, member.relative_to(folder))
        disk.sync([draft])
        draft.replace(path)
        disk.sync([path.parent])
    finally:
        draft.unlink(missing_ok=True)
