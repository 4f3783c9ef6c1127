"""The copies of one prefix in the cache.

`objects/` has each version of an object once. `sets/` has a folder for each listing, whose files are hard links to
those. A set appears whole and never changes, and whoever reads it holds a lock that keeps it there.
"""

import fcntl
import hashlib
import os
import shutil
import uuid
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from workbench.buckets.remote import Object

NAME_BYTES, PATH_BYTES = 255, 2_048  # of one step, and of all; the cache's own path comes before them
_LOCK = ".in-use"


class Copies:
    def __init__(self, folder: Path) -> None:
        self._objects, self._sets = folder / "objects", folder / "sets"
        for made in (self._objects, self._sets):
            made.mkdir(parents=True, exist_ok=True)

    def lock(self) -> BinaryIO | None:
        """The right to add and remove copies, for as long as the file is open. None if another has it."""
        return _locked(self._objects.parent / _LOCK, fcntl.LOCK_EX)

    def hold(self, version: str) -> BinaryIO | None:
        """Keep that set for as long as the file is open. None if there is no such set."""
        return _locked(self._sets / version / _LOCK, fcntl.LOCK_SH)

    def folder(self, version: str) -> Path:
        return self._sets / version / "files"

    def path(self, listed: "Object") -> Path:
        return self._objects / listed.identity

    def has(self, listed: "Object") -> bool:
        return _has_size(self.path(listed), listed.size)

    def is_whole(self, version: str, objects: Sequence["Object"]) -> bool:
        """A crash of the machine, or a tool that cleans disks, may have cut a file short or removed it."""
        folder, named = self.folder(version), zip(objects, file_names(objects), strict=True)
        return all(_has_size(folder / name, listed.size) for listed, name in named if listed.is_wanted)

    def make(self, version: str, objects: Sequence["Object"]) -> None:
        """Make the set of these objects, which have been fetched, and drop what nobody needs any more."""
        draft = self._sets / f"draft-{uuid.uuid4().hex}"
        for listed, name in zip(objects, file_names(objects), strict=True):
            (path := draft / "files" / name).parent.mkdir(parents=True, exist_ok=True)
            if listed.is_wanted:
                link_or_copy(self.path(listed), path)
            else:
                path.touch()
        (draft / _LOCK).touch()
        shutil.rmtree(self._sets / version, ignore_errors=True)
        made = draft.rename(self._sets / version)
        for other in set(self._sets.iterdir()) - {made}:
            _drop_unless_held(other)
        for path in set(self._objects.iterdir()) - set(map(self.path, objects)):
            path.unlink()


def file_names(objects: Sequence["Object"]) -> list[str]:
    """Each object's name as a file. A key may be too long for one, be a folder's too, or differ only in its case."""
    names = [_shortened(listed.name) for listed in objects]
    taken = {str(folder).casefold() for name in names for folder in PurePosixPath(name).parents}
    for index, name in enumerate(names):
        if name.casefold() in taken:
            folder, slash, step = name.rpartition("/")
            names[index] = name = folder + slash + _marked(step, name)
        taken.add(name.casefold())
    return names


def _shortened(name: str) -> str:
    steps = [step if len(step.encode()) <= NAME_BYTES else _marked(step, step) for step in name.split("/")]
    return "/".join(steps) if len(name.encode()) <= PATH_BYTES else _marked(steps[-1], name)


def _marked(step: str, whole: str) -> str:
    """The start of `step` and its extension, with a mark between them that only `whole` has."""
    suffix = "".join(PurePosixPath(step).suffixes[-2:])[-12:]
    start = step.removesuffix(suffix).encode()[:180].decode(errors="ignore")
    return f"{start}~{hashlib.sha256(whole.encode()).hexdigest()[:8]}{suffix}"


def _has_size(path: Path, size: int) -> bool:
    try:
        return path.stat().st_size == size
    except FileNotFoundError:
        return False


def link_or_copy(source: Path, path: Path) -> None:
    try:
        os.link(source, path)
    except OSError:  # as on an SMB share, which has no hard links
        shutil.copyfile(source, path)


def _locked(path: Path, kind: int) -> BinaryIO | None:
    try:
        file = path.open("ab+")
    except FileNotFoundError:
        return None
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
        if os.fstat(file.fileno()).st_nlink:  # else it was dropped just now
            return file
    except BlockingIOError:
        pass
    file.close()
    return None


def _drop_unless_held(folder: Path) -> None:
    if lock := _locked(folder / _LOCK, fcntl.LOCK_EX):
        with lock:
            dropped = folder.rename(folder.with_name(f"dropped-{uuid.uuid4().hex}"))
            shutil.rmtree(dropped, ignore_errors=True)
