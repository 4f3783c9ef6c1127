"""Files that a script wrote, moved to storage by content hash. A failure, such as a full disk, leaves none behind."""

import contextlib
import errno
import hashlib
import os
import shutil
import stat
import uuid
from collections.abc import Iterator
from pathlib import Path

from workbench.sandbox.script import Artifact


def collect(folder: Path, store: Path) -> list[Artifact]:
    """Move each plain file under `folder` to `store/<digest>`. Links are not followed; hidden files are left."""
    if not (paths := list(_plain_files(folder))):
        return []
    artifacts = []
    with _drafts(store) as drafts:
        # A copy that cannot fit would fill the disk, for everyone, until it failed.
        is_copy = folder.stat().st_dev != store.stat().st_dev
        if is_copy and sum(path.stat().st_size for path in paths) > shutil.disk_usage(store).free:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        for path in paths:
            path.chmod(0o600)
            with path.open("rb") as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()
            name = os.fsencode(path.relative_to(folder)).decode(errors="replace")
            artifacts.append(Artifact(name, digest, path.stat().st_size))
            shutil.move(path, drafts / digest)
    return artifacts


def keep(name: str, content: bytes, store: Path) -> Artifact:
    """Store a file that our own code made, such as a report."""
    digest = hashlib.sha256(content).hexdigest()
    with _drafts(store) as drafts:
        (drafts / digest).write_bytes(content)
    return Artifact(name, digest, len(content))


def _plain_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if stat.S_ISREG(path.lstat().st_mode))


@contextlib.contextmanager
def _drafts(store: Path) -> Iterator[Path]:
    """A folder whose files enter the store only once all are whole."""
    drafts = store / f".{uuid.uuid4().hex}"
    drafts.mkdir(parents=True)
    try:
        yield drafts
        for draft in drafts.iterdir():
            draft.replace(store / draft.name)
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
