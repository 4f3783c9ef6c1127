"""Room that is set aside on the home folder's disk, since cancelling, deleting and starting all write before they free.

The reserve is a file. Those who spend it hold a shared lock, so that no process takes the room back from under them.
"""

import contextlib
import fcntl
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from workbench.limits import MB, Limits

LEAST_FREE_BYTES = MB  # with less, the disk counts as full
SLACK_MB = 16
MOST_SHARE = 8  # it takes at most an eighth of a small disk


class Reserve:
    def __init__(self, home: Path, limits: Limits) -> None:
        self._home = home
        # SQLite overwrites a result as it deletes it, and all of that goes through its log.
        self._size = min((limits.script_result_mb + SLACK_MB) * MB, shutil.disk_usage(home).total // MOST_SHARE)

    @property
    def disk_is_full(self) -> bool:
        return self._free() < LEAST_FREE_BYTES

    @contextlib.contextmanager
    def spent(self) -> Iterator[None]:
        """Where room is short, free the reserve for as long as this lasts."""
        try:
            with self._file() as descriptor:
                fcntl.flock(descriptor, fcntl.LOCK_SH)
                if self._free() < self._size:
                    os.ftruncate(descriptor, 0)
                yield
        finally:
            self.refill()

    def refill(self) -> None:
        """Take back as much as there is room for, unless someone is spending it."""
        with contextlib.suppress(OSError), self._file() as descriptor:
            if (held := os.fstat(descriptor).st_size) < self._size:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                os.posix_fallocate(descriptor, 0, min(self._size, held + self._free()))

    def _free(self) -> int:
        return shutil.disk_usage(self._home).free

    @contextlib.contextmanager
    def _file(self) -> Iterator[int]:
        descriptor = os.open(self._home / "reserve", os.O_RDWR | os.O_CREAT, 0o600)
        try:
            yield descriptor
        finally:
            os.close(descriptor)
