"""The folders in which confined code works."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench.catalog.schema import File


@contextmanager
def empty(parent: Path | None) -> Iterator[Path]:
    """A new folder that lasts as long as the context. With no `parent`, it is among the system's temporary files."""
    root = Path(tempfile.mkdtemp(prefix="dsstar-", dir=parent))
    try:
        yield root
    finally:
        shutil.rmtree(root, ignore_errors=True)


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
