"""Files on their way in: written to a folder of their own as they arrive, and hashed meanwhile."""

import hashlib
import json
import re
import shutil
from collections import Counter
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from app.store import disk, ids
from workbench.catalog.inputs import check_count
from workbench.catalog.schema import unique
from workbench.errors import InputError
from workbench.limits import Limits

MOST_NAME_BYTES = 240  # of one part of a path; file systems allow 255, and a repeated name gains a number
MOST_PATH_BYTES = 1_024
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f]")


class Upload:
    def __init__(self, incoming: Path, limits: Limits) -> None:
        self.folder = incoming / ids.new_id()
        self.names: list[str] = []
        self.is_folder = False  # a name carried a folder, so one unreadable file among them is only reported
        self._limits = limits
        self._taken: set[str] = set()  # names of files and folders
        self._uses: Counter[tuple[str, str]] = Counter()
        self._folders: dict[tuple[str, ...], str] = {}
        self._manifest: list[tuple[str, str]] = []
        self._file: BinaryIO | None = None
        self._hash = hashlib.sha256()

    @property
    def digest(self) -> str:
        """Of all names and contents."""
        return hashlib.sha256(json.dumps(sorted(self._manifest)).encode()).hexdigest()

    def begin(self, given_name: str) -> None:
        """Start a file. Whatever its name says, it stays inside the upload and replaces no other."""
        check_count(len(self.names) + 1, self._limits)
        *folders, last = _parts(given_name)
        self.is_folder |= "/" in given_name
        suffix = ".tar.gz" if last.endswith(".tar.gz") else PurePosixPath(last).suffix
        stem = self._folder_for(tuple(folders)) + last.removesuffix(suffix)
        self._uses[stem, suffix] += 1
        number = self._uses[stem, suffix]  # or thousands of files with one name would each try every number
        name = unique(stem if number == 1 else f"{stem}_{number}", self._taken, suffix)
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        self.names.append(name)
        self._file, self._hash = (self.folder / name).open("xb"), hashlib.sha256()

    def write(self, data: bytes | memoryview) -> None:
        assert self._file
        self._file.write(data)
        self._hash.update(data)

    def end(self) -> None:
        assert self._file
        file, self._file = self._file, None
        file.close()
        self._manifest.append((self.names[-1], self._hash.hexdigest()))

    def adopt(self, name: str, stored: Path) -> None:
        """Add a file that is already in the store. Stored files never change, so the two may share their content."""
        check_count(len(self.names) + 1, self._limits)
        target = self._free(name)
        self.names.append(name)
        try:
            target.hardlink_to(stored)
        except OSError:  # some shared file systems have no links
            shutil.copyfile(stored, target)
        with target.open("rb") as file:
            self._manifest.append((name, hashlib.file_digest(file, "sha256").hexdigest()))

    def rename(self, name: str, new: str) -> None:
        (self.folder / name).rename(self._free(new))
        place = self.names.index(name)
        self.names[place], self._manifest[place] = new, (new, self._manifest[place][1])

    def discard(self) -> None:
        """Remove whatever was not moved into the store."""
        try:
            if self._file:
                self._file.close()
        finally:
            disk.remove(self.folder)

    def _free(self, name: str) -> Path:
        """The path for `name`, unless the upload has a folder in its place or a file in that of its folder."""
        target = self.folder / name
        if target.exists() or any((self.folder / parent).is_file() for parent in PurePosixPath(name).parents):
            raise InputError("version-name-taken", file=name)
        target.parent.mkdir(parents=True, exist_ok=True)
        return target

    def _folder_for(self, parts: tuple[str, ...]) -> str:
        """The prefix of names in this folder, which is renamed if a file already has its name."""
        if parts and parts not in self._folders:
            self._folders[parts] = unique(self._folder_for(parts[:-1]) + parts[-1], self._taken) + "/"
        return self._folders.get(parts, "")


def _parts(name: str) -> list[str]:
    parts = [part for part in re.split(r"[/\\]", _UNPRINTABLE.sub("_", name)) if part.strip() not in ("", ".", "..")]
    if not parts:
        raise InputError("http-nameless-file")
    if len("/".join(parts).encode()) > MOST_PATH_BYTES or len(parts) > 32:
        raise InputError("http-long-name", name=parts[-1][:40])
    return [_shortened(part) for part in parts]


def _shortened(part: str) -> str:
    if len(part.encode()) <= MOST_NAME_BYTES:
        return part
    suffix = PurePosixPath(part).suffix[:10]
    return part.encode()[: MOST_NAME_BYTES - len(suffix.encode())].decode(errors="ignore") + suffix
