"""Keeps caches within a bound. A cache is a folder that is dropped whole, and never while a process is using it."""

import contextlib
import fcntl
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from app.store import disk

_LOCK = "in-use"  # its time of modification is the time of last use


@contextlib.contextmanager
def in_use(folder: Path) -> Iterator[None]:
    """Make the cache if it is missing, and keep `trim` away from it."""
    while True:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            descriptor = os.open(folder / _LOCK, os.O_RDWR | os.O_CREAT, 0o600)
        except FileNotFoundError:  # dropped just now
            continue
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH)
            if os.fstat(descriptor).st_nlink:
                os.utime(descriptor)
                yield
                return
        finally:
            os.close(descriptor)


def trim(folders: Iterable[Path], most_bytes: int) -> int:
    """Drop the caches that were unused the longest, until the rest fit or are all in use. Returns their size."""
    sizes = {folder: _size(folder) for folder in folders}
    total = sum(sizes.values())
    for folder in sorted(sizes, key=_last_use) if total > most_bytes else []:
        if total > most_bytes and drop(folder):
            total -= sizes[folder]
    return total


def drop_unused(folders: Iterable[Path], since: float) -> None:
    for folder in folders:
        if 0 < _last_use(folder) < since:
            drop(folder)


def sweep(folder: Path) -> None:
    """Remove what killed readers left half made, unless the cache is in use: then it may be a live reader's."""
    patterns = ("tables/scratch-*", "tables/*.draft", "tables/.removed-*", "artifacts/.*")
    if not (found := [path for pattern in patterns for path in folder.glob(pattern)]):
        return
    with contextlib.suppress(BlockingIOError, FileNotFoundError):
        with open(folder / _LOCK, "ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            left = [disk.set_aside(path) for path in found]
        disk.remove(*left)


def drop(folder: Path) -> bool:
    """False if it is in use, or gone."""
    try:
        with open(folder / _LOCK, "ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            dropped = disk.set_aside(folder)
            (dropped / _LOCK).unlink()  # which tells a process that is waiting for the lock to start afresh
    except (BlockingIOError, FileNotFoundError):
        return False
    disk.remove(dropped)
    return True


def _last_use(folder: Path) -> float:
    try:
        return (folder / _LOCK).stat().st_mtime
    except FileNotFoundError:
        return 0


def _size(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(FileNotFoundError):
                info = os.lstat(os.path.join(parent, name))
                size += info.st_size // max(1, info.st_nlink)  # a bucket's object has several names
    return size
