"""Files that a script wrote, moved to storage by content hash."""

import hashlib
import os
import shutil
import stat
import uuid
from pathlib import Path

from workbench.sandbox.script import Artifact


def collect(folder: Path, store: Path) -> list[Artifact]:
    """Move each plain file under `folder` to `store/<digest>`. Links are not followed; hidden files are left."""
    artifacts = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            status = path.lstat()
            if not stat.S_ISREG(status.st_mode):
                continue
            path.chmod(0o600)
            with path.open("rb") as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()
            store.mkdir(parents=True, exist_ok=True)
            os.replace(shutil.move(path, store / f".{uuid.uuid4().hex}"), store / digest)
            name = os.fsencode(path.relative_to(folder)).decode(errors="replace")
            artifacts.append(Artifact(name, digest, status.st_size))
    return artifacts


def keep(name: str, content: bytes, store: Path) -> Artifact:
    """Store a file that our own code made, such as a report."""
    digest, draft = hashlib.sha256(content).hexdigest(), store / f".{uuid.uuid4().hex}"
    store.mkdir(parents=True, exist_ok=True)
    draft.write_bytes(content)
    draft.replace(store / digest)
    return Artifact(name, digest, len(content))
