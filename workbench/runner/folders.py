"""The folders in which confined code works. Each is locked while it is in use, so that `sweep` knows the rest."""

import fcntl
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from workbench.catalog.schema import File

PREFIX = "dsstar-work-"


@contextmanager
def empty(parent: Path | None) -> Iterator[Path]:
    """A new folder that lasts as long as the context. With no `parent`, it is among the system's temporary files."""
    while True:
        root = Path(tempfile.mkdtemp(prefix=PREFIX, dir=parent))
        with _claim(root) as claimed:
            if claimed:  # else a sweep came between its making and its locking
                try:
                    yield root
                finally:
                    _remove(root)
                return


def sweep(parent: Path) -> None:
    """Remove the folders that this user's killed processes left."""
    for root in parent.glob(f"{PREFIX}*"):
        with suppress(OSError), _claim(root) as claimed:
            if claimed and root.lstat().st_uid == os.geteuid():
                _remove(root)


@contextmanager
def with_inputs(files: list[File], parent: Path | None) -> Iterator[tuple[Path, Path]]:
    """A folder of links to the inputs, and an empty working folder whose `data` leads to it."""
    with empty(parent) as root:
        data, work = root / "data", root / "work"
        for folder in (work, *{(data / file.name).parent for file in files}):
            folder.mkdir(parents=True, exist_ok=True)
        for file in files:
            (data / file.name).symlink_to(Path(file.path).absolute())
        (work / "data").symlink_to(data)
        yield data, work


@contextmanager
def _claim(root: Path) -> Iterator[bool]:
    """Whether the folder is there, and nobody else is using it."""
    with ExitStack() as stack:
        try:
            descriptor = os.open(root, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            claimed = root.exists()
        except (FileNotFoundError, BlockingIOError):
            claimed = False
        yield claimed


def _remove(root: Path) -> None:
    try:
        shutil.rmtree(root)
    except (OSError, RecursionError):  # a script may make folders that cannot be entered, or thousands deep
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, root.absolute()], capture_output=True)
