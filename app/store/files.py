"""The service's files, in the home folder that all machines share.

| Under `owners/<owner>/` | Holds | Goes when |
|---|---|---|
| `data/<digest>/` | An upload, by the hash of its names and contents | nothing holds it |
| `read/<digest>/` | What was read from it | it goes, or the cache is past its bound |
| `read/result-<run>/` | A result's tables, for paging | the run is deleted, or the cache is past its bound |
| `artifacts/<run>/<digest>` | What a run's scripts wrote | the run is deleted |
| `memory/<data set>/` | Notes and verified scripts | the data set is deleted |

A hold is taken before an upload is placed, and the last is dropped under the lock that taking one needs. So one
request can never remove files that another has just found to be there.
"""

import asyncio
import errno
import os
from pathlib import Path

from app.store import disk
from app.store.database import Connection, Database, lock, sql
from app.store.uploads import Upload

_UNNEEDED = """NOT EXISTS (SELECT 1 FROM runs WHERE id = holder)
    AND NOT EXISTS (SELECT 1 FROM versions WHERE id = holder)"""


class Files:
    def __init__(self, home: Path, database: Database) -> None:
        self.home = home
        self.incoming = home / "incoming"
        self._database = database

    def data(self, owner: str, digest: str) -> Path:
        return self.home / "owners" / owner / "data" / digest

    def cache(self, owner: str, name: str) -> Path:
        return self.home / "owners" / owner / "read" / name

    def artifacts(self, owner: str, run: str) -> Path:
        return self.home / "owners" / owner / "artifacts" / run

    def tables(self, owner: str, run: str) -> Path:
        return self.cache(owner, f"result-{run}")

    def memory(self, owner: str, dataset: str) -> Path:
        return self.home / "owners" / owner / "memory" / dataset

    def caches(self) -> list[Path]:
        return list(self.home.glob("owners/*/read/[!.]*"))

    async def hold(self, owner: str, holder: str, digest: str) -> None:
        await self._database.write(_hold, owner, holder, digest)

    async def keep(self, owner: str, holder: str, upload: Upload) -> None:
        """Store the upload, on the disk, until `holder` is released."""
        await self.hold(owner, holder, upload.digest)
        if not (target := self.data(owner, upload.digest)).exists():
            await asyncio.to_thread(_place, upload.folder, target)

    async def release(self, *holders: str) -> None:
        """Drop these holds, but not those of runs and versions that exist, and remove what nothing holds any more."""
        for holder in holders:
            if unheld := await self._database.write(self._release, holder):
                await asyncio.to_thread(disk.remove, *unheld)

    def _release(self, connection: Connection, holder: str) -> list[Path]:
        statement = f"DELETE FROM holds WHERE holder = :holder AND {_UNNEEDED} RETURNING owner, digest"
        for owner, digest in sql(connection, statement, holder=holder).all():
            lock(connection, owner)
            statement = "SELECT 1 FROM holds WHERE owner = :owner AND digest = :digest LIMIT 1"
            if not sql(connection, statement, owner=owner, digest=digest).first():
                return [disk.set_aside(self.data(owner, digest)), disk.set_aside(self.cache(owner, digest))]
        return []


def idle_holders(connection: Connection, before: str) -> list[str]:
    """Of holds that no run or version needs, and that were taken before this ID."""
    statement = f"SELECT holder FROM holds WHERE holder < :before AND {_UNNEEDED}"
    return list(sql(connection, statement, before=before).scalars())


def _hold(connection: Connection, owner: str, holder: str, digest: str) -> None:
    lock(connection, owner)
    statement = "INSERT INTO holds VALUES (:holder, :owner, :digest) ON CONFLICT DO NOTHING"
    sql(connection, statement, holder=holder, owner=owner, digest=digest)


def _place(upload: Path, target: Path) -> None:
    disk.sync(Path(parent, name) for parent, _, names in os.walk(upload) for name in (*names, "."))
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        upload.rename(target)
    except OSError as error:
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):  # those say that the same files got there first
            raise
    disk.sync(target.parents[:3])
