"""What was read, kept on disk by content.

Every file arrives by an atomic rename, and an entry's record arrives last, so any number of processes may share
the folder. Two that read the same content write the same entry.
"""

import contextlib
import hashlib
import os
import stat
import time
import uuid
from pathlib import Path

import msgspec

from workbench.catalog.jobs import table_file, text_file
from workbench.catalog.schema import File

_HASHED_AT_ONCE = 64 * 1024  # up to this size, hashing costs less than looking the hash up
_SLOW_TO_HASH = 32 * 1024 * 1024


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self._decoder = msgspec.json.Decoder(File)

    def digest(self, path: Path) -> tuple[str, int]:
        """The file's SHA-256 and its size. A large file is hashed again only when it has changed."""
        with path.open("rb", buffering=0) as file:
            info = os.fstat(file.fileno())
            if info.st_size <= _HASHED_AT_ONCE:
                return hashlib.sha256(file.read()).hexdigest(), info.st_size
            memo = self._memo(info)
            if memo.exists() and (digest := memo.read_text()):
                return digest, info.st_size
            settled = _settled(info)
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        if settled:
            self.write(memo, digest.encode())
        return digest, info.st_size

    def has_digest(self, path: Path) -> bool:
        """Whether `digest` would return at once."""
        with contextlib.suppress(OSError):
            return (info := path.stat()).st_size <= _SLOW_TO_HASH or self._memo(info).exists()
        return True

    def _memo(self, info: os.stat_result) -> Path:
        return self.folder / f"{info.st_dev}-{info.st_ino}-{info.st_size}-{info.st_mtime_ns}-{info.st_ctime_ns}"

    def get(self, key: str) -> File | None:
        """The entry, with the paths of its stored tables and text, or None where there is no whole one."""
        try:
            file = self._decoder.decode((self.folder / f"{key}.json").read_bytes())
        except (FileNotFoundError, msgspec.DecodeError):
            return None
        return file if all(map(os.path.exists, self._locate(key, file))) else None

    def put(self, key: str, file: File, scratch: Path) -> File:
        """Moves what a reader left in `scratch` into the cache. The paths that the reader gave are ignored."""
        for path in self._locate(key, file):
            made = scratch / os.path.basename(path)
            if not stat.S_ISREG(made.lstat().st_mode):
                raise OSError(f"{made.name} is not a regular file")
            made.replace(path)
        self.write(self.folder / f"{key}.json", msgspec.json.encode(file))
        return file

    def _locate(self, key: str, file: File) -> list[str]:
        for index, table in enumerate(file.tables):
            table.path = f"{self.folder}/{table_file(key, index)}"
        paths = [table.path for table in file.tables]
        if file.text_path is not None:
            file.text_path = f"{self.folder}/{text_file(key)}"
            paths.append(file.text_path)
        return paths

    def write(self, path: Path, content: bytes) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self.folder / f"{uuid.uuid4().hex}.draft"
        draft.write_bytes(content)
        draft.replace(path)


def _settled(info: os.stat_result) -> bool:
    """Whether a further change would show in the file's times, which advance in ticks of up to two seconds."""
    tick = 0.02 if info.st_ctime_ns % 10**9 else 2
    return time.time() - info.st_ctime > tick
