"""Cached replays. Each data set has a cache of them: `<analysis>/<result>/` holds a run and its files."""

import contextlib
import errno
import os
from pathlib import Path
from typing import Literal

import msgspec

from app.store import disk

PREFIX = "replays-"  # of a cache's name, before the data set's
RUN, BRIEF, LABEL, FILES = "run.json", "brief.json", "label.json", "files"


class Label(msgspec.Struct):
    """What is known of a result without reading it."""

    status: str
    etag: str
    reasons: list[str]
    artifacts: dict[str, str]  # digests by name
    size: int
    until: float | None  # when another replay may do better than this one, which failed
    version: Literal[1] = 1


def write(folder: Path, label: Label, run: bytes, brief: bytes) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in ((RUN, run), (BRIEF, brief), (LABEL, msgspec.json.encode(label))):
        (folder / name).write_bytes(content)


def read(folder: Path) -> tuple[Label, bytes] | None:
    """Its label and its brief form, if it is there and whole. This counts as a use."""
    try:
        label, brief = msgspec.json.decode((folder / LABEL).read_bytes(), type=Label), (folder / BRIEF).read_bytes()
        sizes = [(folder / RUN).stat(), *((folder / FILES / digest).stat() for digest in label.artifacts.values())]
        os.utime(folder)
    except (FileNotFoundError, msgspec.DecodeError):
        return None
    return (label, brief) if len(brief) + sum(each.st_size for each in sizes) == label.size else None


def place(draft: Path, folder: Path) -> None:
    """Where the same result is there already, it is replaced."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    old = disk.set_aside(folder)
    try:
        draft.rename(folder)
    except OSError as error:
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):  # those say that another server got there first
            raise
    disk.remove(old)


def prune(analysis: Path, most: int, most_bytes: int) -> None:
    """Drop the results that were unused the longest. The last stays, whatever its size."""
    found = []
    for folder in analysis.glob("[!.]*"):
        with contextlib.suppress(FileNotFoundError, msgspec.DecodeError):
            size = msgspec.json.decode((folder / LABEL).read_bytes(), type=Label).size
            found.append((folder.stat().st_mtime_ns, size, folder))
    total = 0
    for count, (_, size, folder) in enumerate(sorted(found, reverse=True)):
        total += size
        if count and (count >= most or total > most_bytes):
            disk.remove(disk.set_aside(folder))


def sweep(cache: Path, before: str) -> None:
    """Remove the drafts that were begun before this ID, and what a killed process had set aside."""
    disk.remove(*(draft for draft in cache.glob("*/.*") if draft.name[1:] < before), *cache.glob("**/.removed-*"))


def forget_dataset(home: Path, dataset: str) -> None:
    disk.remove(*map(disk.set_aside, list(home.glob(f"owners/*/read/{PREFIX}{dataset}"))))


def forget_analysis(home: Path, analysis: str) -> None:
    disk.remove(*map(disk.set_aside, list(home.glob(f"owners/*/read/{PREFIX}*/{analysis}"))))
