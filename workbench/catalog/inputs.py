"""From the paths that a user gives to named files."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from workbench.catalog.schema import Note, unique
from workbench.errors import InputError
from workbench.limits import Limits
from workbench.messages.message import Message

_CLUTTER = {"Thumbs.db", "desktop.ini", "__MACOSX", "__pycache__"}


@dataclass
class Input:
    name: str
    path: Path  # absolute, with links resolved
    notes: list[Note] = field(default_factory=list)
    error: Message | None = None  # why it cannot be read, where that is already known


def gather(paths: Sequence[Path], limits: Limits) -> list[Input]:
    """Every file under `paths`, once, each under a name of its own."""
    inputs: dict[tuple[str, Path], Input] = {}
    for path in paths:
        for found in _folder(path, limits) if os.path.isdir(path) else [_file(path)]:
            inputs.setdefault((found.name, found.path), found)
        check_count(len(inputs), limits)
    taken: set[str] = set()
    for found in inputs.values():
        if found.name in taken:
            found.name = f"{found.path.parent.name or 'root'}/{found.name}"
        name = PurePosixPath(found.name)
        found.name = unique(found.name.removesuffix(name.suffix), taken, name.suffix)
    return list(inputs.values())


def is_clutter(name: str) -> bool:
    """Whether a file or folder is hidden, an office program's lock, or the operating system's own."""
    return name.startswith((".", "~$")) or name in _CLUTTER


def check_count(files: int, limits: Limits) -> None:
    if files > limits.max_files:
        raise InputError(f"There are more than {limits.max_files:,} files. Give fewer, or raise DSSTAR_MAX_FILES.")


def _file(path: Path) -> Input:
    if not os.path.exists(path):
        raise InputError(f"{_printable(str(path))} does not exist. Check the path.")
    if not os.path.isfile(path):
        raise InputError(f"{_printable(str(path))} is a pipe or a device. Save its content as a file and give that.")
    return Input(_printable(path.name), path.resolve())


def _folder(folder: Path, limits: Limits) -> list[Input]:
    root = folder.resolve()
    inputs, skipped = [], []
    for name, path in _walk(root, root, ""):
        if path is None:
            skipped.append(name)
        else:
            inputs.append(Input(name, path))
            check_count(len(inputs), limits)
    if not inputs:
        but = " that are not hidden, unreadable or links out of it" if skipped else ""
        raise InputError(f"The folder {folder} is empty: it holds no files{but}. Give a folder with data in it.")
    if skipped:
        names = ", ".join(skipped[:5]) + (f" and {len(skipped) - 5} more" if len(skipped) > 5 else "")
        inputs[0].notes.append(
            Note(Message(f"Skipped in its folder, as hidden, lock, unreadable or linked entries: {names}."))
        )
    return inputs


def _walk(root: Path, folder: Path, prefix: str) -> Iterator[tuple[str, Path | None]]:
    """Each entry's name and real path, in order. The path is None for one that is skipped."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield prefix or "./", None
        return
    for entry in entries:
        name = prefix + _printable(entry.name)
        path = Path(os.path.realpath(entry) if entry.is_symlink() else entry)
        if is_clutter(entry.name) or (entry.is_symlink() and not path.is_relative_to(root)):
            yield name, None
        elif entry.is_dir(follow_symlinks=False):
            yield from _walk(root, path, name + "/")
        else:
            yield name, path if os.path.isfile(path) else None


def _printable(name: str) -> str:
    """A name that is not valid UTF-8 could not be written as JSON."""
    return os.fsencode(name).decode(errors="replace")
