"""Running a job away from its files: in a session of Azure's, or on copies where Landlock cannot cover the originals.

The job's paths are laid out again under a new root. Its payload is told of that, and its outcome is not.
"""

import os
import shutil
import stat
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from workbench.sandbox.job import Outcome


class Layout(msgspec.Struct):
    """All that a job may read, and the folder that it may write, by absolute path."""

    folder: str
    trees: list[str] = []  # the folders that it may read whole
    folders: list[str] = []
    files: list[str] = []
    links: dict[str, str] = {}

    def is_written(self, path: str) -> bool:
        return path.startswith(f"{self.folder}/")


def survey(reads: Sequence[Path], folder: Path) -> Layout:
    """What does not exist, or may not be read, is left out: the job finds that out for itself."""
    layout, files = Layout(os.path.abspath(folder)), set()
    for path in map(os.path.abspath, filter(lambda path: path.name, reads)):
        if os.path.isdir(path):
            layout.trees.append(path)
        else:
            files.add(path)
    for tree in (layout.folder, *layout.trees):
        for parent, folders, names in os.walk(tree):
            layout.folders.append(parent)
            for path in (os.path.join(parent, name) for name in folders + names):
                if os.path.islink(path):
                    layout.links[path] = os.path.abspath(os.path.join(parent, os.readlink(path)))
                else:
                    files.add(path)
    layout.files = sorted(path for path in files if os.path.isfile(path) and os.access(path, os.R_OK))
    return layout


class Relocated:
    """A layout under `root`, an empty folder. `contents` has the file that stands for each of the layout's."""

    def __init__(self, layout: Layout, contents: Mapping[str, Path], root: Path) -> None:
        self._layout, self._root = layout, str(root)
        self._files = set(layout.files)
        self._trees = tuple(f"{tree}/" for tree in (layout.folder, *layout.trees))
        self.folder = Path(self._root + layout.folder)
        self.reads = [Path(self._root + tree) for tree in layout.trees]
        for folder in {*layout.folders, *map(os.path.dirname, layout.files)}:
            os.makedirs(self._root + folder, exist_ok=True)
        for path in layout.files:
            if layout.is_written(path):
                shutil.copyfile(contents[path], self._root + path)
            else:
                os.symlink(contents[path], self._root + path)
                self.reads.append(contents[path])
        for path, target in layout.links.items():
            if path not in self._files:
                os.symlink(self._root + target, self._root + path)

    def payload(self, value: Any) -> Any:
        """`value`, which is JSON's kinds alone, with the new paths."""
        if isinstance(value, str):
            return self._root + value if value in self._files or f"{value}/".startswith(self._trees) else value
        if isinstance(value, dict):
            return {self.payload(key): self.payload(item) for key, item in value.items()}
        return list(map(self.payload, value)) if isinstance(value, list) else value

    def outcome(self, outcome: Outcome) -> bytes:
        """As JSON, with the old paths."""
        return msgspec.json.encode(outcome).replace(msgspec.json.encode(self._root)[1:-1], b"")

    def written(self) -> Iterator[tuple[str, Path]]:
        """Each plain file that is now in the job's folder, by its name within it."""
        for parent, _, names in os.walk(self.folder):
            for path in (Path(parent, name) for name in names):
                if stat.S_ISREG(path.lstat().st_mode):
                    path.chmod(0o600)
                    yield os.fsencode(path.relative_to(self.folder)).decode(errors="replace"), path


def landing(folder: Path, name: str) -> Path:
    """Where in `folder` to put a file that the job wrote. Raises `ValueError` for a name that leads out of it.

    What stands in its way is removed, as the job must have removed it; so no link is followed to an input.
    """
    steps = PurePosixPath(name).parts
    if not steps or steps[0].startswith("/") or ".." in steps:
        raise ValueError(name)
    for step in steps[:-1]:
        folder /= step
        if folder.is_symlink() or folder.is_file():
            folder.unlink()
        folder.mkdir(exist_ok=True)
    path = folder / steps[-1]
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
    return path
