"""Changes to files that a crash cannot leave half made."""

import contextlib
import os
import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path


def write_whole(path: Path, text: str, *, synced: bool = True) -> None:
    """Replace `path` at once: a failure leaves what was there before."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            file.write(text)
            if synced:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync([path.parent] if synced and os.name == "posix" else [])  # Windows, where only the client runs, cannot


def sync(paths: Iterable[Path]) -> None:
    """Wait until these files, and the entries of these folders, are on the disk."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def set_aside(folder: Path) -> Path:
    """Free the folder's name at once, and return the name under which it can be removed at leisure."""
    aside = folder.with_name(f".removed-{uuid.uuid4().hex}")
    with contextlib.suppress(FileNotFoundError):
        folder.rename(aside)
    return aside


def remove(*paths: Path) -> None:
    """Files or folders, as far as they are there and can be removed."""
    for path in paths:
        shutil.rmtree(path, ignore_errors=True)
        with contextlib.suppress(OSError):
            path.unlink()
