"""Copies of files that jobs read, kept for the next job."""

import contextlib
import time
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path


class Shelf:
    """A copy that no job has used for `seconds` is dropped when the next job ends."""

    def __init__(self, folder: Path, seconds: float) -> None:
        self.folder, self._seconds = folder, seconds
        self._stamps: dict[str, tuple[int, int, int]] = {}
        self._used: dict[str, float] = {}
        self._users: Counter[str] = Counter()

    def get(self, key: str) -> Path | None:
        """The copy, unless something has touched it since it was put here."""
        with contextlib.suppress(FileNotFoundError):
            if key in self._stamps and self._stamps[key] == _stamp(self.folder / key):
                self._used[key] = time.monotonic()
                return self.folder / key
        return None

    def draft(self) -> Path:
        return self.folder / f"{uuid.uuid4().hex}.draft"

    def put(self, key: str, draft: Path) -> Path:
        """A copy that is there stays, since a job may be reading it."""
        if path := self.get(key):
            draft.unlink()
            return path
        draft.chmod(0o400)
        path = draft.replace(self.folder / key)
        self._stamps[key], self._used[key] = _stamp(path), time.monotonic()
        return path

    @contextlib.contextmanager
    def using(self, keys: Iterable[str]) -> Iterator[None]:
        used = Counter(keys)
        self._users += used
        try:
            yield
        finally:
            self._users -= used
            now = time.monotonic()
            for key, last in list(self._used.items()):
                if key in used or key in self._users:
                    self._used[key] = now
                elif now - last > self._seconds:
                    del self._used[key], self._stamps[key]
                    (self.folder / key).unlink(missing_ok=True)


def _stamp(path: Path) -> tuple[int, int, int]:
    info = path.lstat()
    return info.st_ino, info.st_size, info.st_ctime_ns
