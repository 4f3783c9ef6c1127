"""From the paths that a user gives to named files."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from workbench.catalog.formats import format_of
from workbench.catalog.schema import Note, unique
from workbench.errors import InputError
from workbench.limits import Limits
from workbench.messages.message import Message, listed, message

_CLUTTER = {"Thumbs.db", "desktop.ini", "__MACOSX", "__pycache__"}
_TABLE_KINDS = {"csv", "tsv", "xlsx", "xlsb", "xls", "ods", "parquet", "jsonl"}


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


def note_skipped(inputs: list[Input], skipped: list[str], code: str) -> None:
    """Says what a folder or archive held beside `inputs`. Files of the kind of one that may be data get a doubt."""
    if not skipped:
        return
    inputs[0].notes.append(Note(message(code, names=listed(skipped))))
    lost: dict[str, list[str]] = defaultdict(list)
    for name in filter(_may_be_data, skipped):
        whole = name.endswith(("/", ".zip", ".tar", ".gz", ".tgz"))
        lost["any" if whole else PurePosixPath(name).suffix.lower()].append(name)
    notes = {kind: Note(message("file-skipped-data", names=listed(names)), doubt=True) for kind, names in lost.items()}
    for found in inputs:
        found.notes += [notes[kind] for kind in ("any", PurePosixPath(found.name).suffix.lower()) if kind in notes]


def _may_be_data(name: str) -> bool:
    """Programs hide their settings, locks and copies. A hidden table is someone's own."""
    *folders, last = [step for step in PurePosixPath(name).parts if step != ".."] or [""]
    if any(map(is_clutter, folders)) or last.startswith(("._", ".~", "~$")):
        return False
    claimed = format_of(last)
    return not is_clutter(last) or (claimed is not None and claimed.kind in _TABLE_KINDS)


def check_count(files: int, limits: Limits) -> None:
    if files > limits.max_files:
        raise InputError("file-too-many", most=limits.max_files)


def _file(path: Path) -> Input:
    if not os.path.exists(path):
        raise InputError("file-absent", path=_printable(str(path)))
    if not os.path.isfile(path):
        raise InputError("file-not-regular", path=_printable(str(path)))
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
        raise InputError("file-empty-folder", folder=str(folder))
    note_skipped(inputs, skipped, "file-skipped-in-folder")
    _doubt_logged_tables(inputs)
    return inputs


def _doubt_logged_tables(inputs: list[Input]) -> None:
    """Delta Lake and Iceberg keep the files of replaced rows, and only their logs tell which those are."""
    logs = (re.match(r"(.*/|)(_delta_log/|metadata/[^/]+\.metadata\.json$)", found.name) for found in inputs)
    tables = tuple({log[1] for log in logs if log})
    for found in inputs:
        if found.name.startswith(tables) and found.name.endswith(".parquet"):
            found.notes.append(Note(message("bucket-logged-table"), doubt=True))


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
        if is_clutter(entry.name):
            yield name, None
        elif entry.is_dir(follow_symlinks=False):
            yield from _walk(root, path, name + "/")
        elif not path.is_relative_to(root):
            yield name + "/" if os.path.isdir(path) else name, None
        else:  # a linked folder is read under its own name
            yield name, path if os.path.isfile(path) else None


def _printable(name: str) -> str:
    """A name that is not valid UTF-8 could not be written as JSON."""
    return os.fsencode(name).decode(errors="replace")
