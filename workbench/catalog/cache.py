"""What was read, kept on disk by content.

Every file arrives by an atomic rename, and an entry's record arrives last, so any number of processes may share
the folder. A record carries its own checksum and the stamps of its files. An entry that was cut short, overwritten
or partly deleted is therefore no entry, and is made again; telling so reads none of its files.
"""

import contextlib
import hashlib
import os
import shutil
import stat
import tempfile
import time
import uuid
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import msgspec

from workbench.catalog.jobs import table_file, text_file
from workbench.catalog.schema import File

Value = TypeVar("Value")
Stamp = tuple[int, int, int, int]

_HASHED_AT_ONCE = 64 * 1024  # up to this size, hashing costs less than looking the hash up
_HASHED_BLOCK = 16 * 1024 * 1024  # after each, this thread may wait milliseconds for one that imports
_SLOW_TO_HASH = 32 * 1024 * 1024
_RECORD = msgspec.json.Decoder(tuple[int, msgspec.Raw])
_ENTRY = msgspec.json.Decoder(tuple[dict[str, Stamp], msgspec.Raw])


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()

    def load(self, key: str, kind: type[Value]) -> Value | None:
        """What was saved under `key`, unless it or one of its files has changed since."""
        try:
            checksum, entry = _RECORD.decode((self.folder / f"{key}.json").read_bytes())
            if checksum != zlib.crc32(entry):
                return None
            stamps, value = _ENTRY.decode(entry)
            if any(self._stamp(name) != stamp for name, stamp in stamps.items()):
                return None
            return msgspec.json.decode(value, type=kind)
        except (OSError, ValueError):
            return None

    def save(self, key: str, value: object, files: Iterable[str] = ()) -> None:
        """Records `value`, which holds for as long as `files`, named within the cache, stay as they are."""
        entry = msgspec.json.encode(({name: self._stamp(name) for name in files}, value))
        self.write(f"{key}.json", msgspec.json.encode((zlib.crc32(entry), msgspec.Raw(entry))))

    def _stamp(self, name: str) -> Stamp:
        """No program can write to a file and keep its time of change."""
        info = os.stat(f"{self.folder}/{name}")
        return info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns

    def write(self, name: str, content: bytes) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self.folder / f"{uuid.uuid4().hex}.draft"
        try:
            draft.write_bytes(content)
            draft.replace(self.folder / name)
        finally:
            draft.unlink(missing_ok=True)

    def take(self, made: Path, name: str) -> None:
        """Moves in a file that a confined child made."""
        if not stat.S_ISREG(made.lstat().st_mode):
            raise OSError(f"{made.name} is not a regular file")
        made.replace(self.folder / name)

    def digest(self, path: Path) -> tuple[str, int]:
        """The file's SHA-256 and its size. A large file is hashed again only when it has changed."""
        with path.open("rb", buffering=0) as file:
            info = os.fstat(file.fileno())
            if info.st_size <= _HASHED_AT_ONCE:
                return hashlib.sha256(file.read()).hexdigest(), info.st_size
            if digest := self.load(_version(info), str):
                return digest, info.st_size
            settled = _settled(info)
            hashed = hashlib.sha256()
            while block := file.read(_HASHED_BLOCK):
                hashed.update(block)
            digest = hashed.hexdigest()
        if settled:
            self.save(_version(info), digest)
        return digest, info.st_size

    def has_digest(self, path: Path) -> bool:
        """Whether `digest` would return at once."""
        with contextlib.suppress(OSError):
            return (info := path.stat()).st_size <= _SLOW_TO_HASH or bool(self.load(_version(info), str))
        return True

    def get(self, key: str) -> File | None:
        """A file as it was read, with the paths of its stored tables and text."""
        if file := self.load(key, File):
            self._locate(key, file)
        return file

    def put(self, key: str, file: File, scratch: Path) -> File:
        """Moves what a reader left in `scratch` into the cache. The paths that the reader gave are ignored."""
        names = self._locate(key, file)
        for name in names:
            self.take(scratch / name, name)
        self.save(key, file, names)
        return file

    def adopt(self, file: File) -> None:
        """Copies another cache's entry for `file`, if it is still whole. A link would change the other's stamps."""
        if not (stored := file.tables[0].path if file.tables else file.text_path):
            return
        other, key = Cache(Path(stored).parent), Path(stored).stem.partition("-")[0]
        if not self.get(key) and (entry := other.get(key)):
            self.folder.mkdir(parents=True, exist_ok=True)
            trimmed_meanwhile = contextlib.suppress(FileNotFoundError)  # it is then parsed again
            with tempfile.TemporaryDirectory(prefix="scratch-", dir=self.folder) as scratch, trimmed_meanwhile:
                for name in other._locate(key, entry):
                    shutil.copyfile(other.folder / name, Path(scratch, name))
                self.put(key, entry, Path(scratch))

    def _locate(self, key: str, file: File) -> list[str]:
        """Sets the file's paths, and returns their names."""
        names = [table_file(key, index) for index in range(len(file.tables))]
        for table, name in zip(file.tables, names, strict=True):
            table.path = f"{self.folder}/{name}"
        names += [Path(table.totals_path).name for table in file.tables if table.totals]
        if file.text_path is not None:
            names.append(text_file(key))
            file.text_path = f"{self.folder}/{text_file(key)}"
        return names


def key_of(*identity: object) -> str:
    return hashlib.sha256(msgspec.json.encode(identity)).hexdigest()[:40]


def _version(info: os.stat_result) -> str:
    return f"{info.st_dev}-{info.st_ino}-{info.st_size}-{info.st_mtime_ns}-{info.st_ctime_ns}"


def _settled(info: os.stat_result) -> bool:
    """Whether a further change would show in the file's times, which advance in ticks of up to two seconds."""
    tick = 0.02 if info.st_ctime_ns % 10**9 else 2
    return time.time() - info.st_ctime > tick
