"""From whatever a caller gives as data to files, folders and addresses."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from dsstar import frames
from dsstar.errors import InputError
from dsstar.words import say

_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+_]+://")


class Frame(Protocol):
    """A table of pandas, Polars, Arrow, or any other library that can hand its rows to Arrow."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


class Columns(Protocol):
    """A pandas frame as type checkers know it, or a lazy frame of Polars."""

    @property
    def dtypes(self) -> Any: ...


@dataclass(frozen=True)
class Input:
    place: Path | str = field(repr=False)  # an absolute path; or an address, which may hold a password
    name: str | None = None  # where it is not the file's own
    snapshot: frames.Snapshot | None = None  # whose file `place` is, and which lasts as long as this does


One: TypeAlias = str | os.PathLike[str] | Frame | Columns | Input
Data: TypeAlias = One | Sequence[One] | Mapping[str, One]


def inputs_of(data: Data | None) -> list[Input]:
    """A frame is written out as it is now, so this may take a while."""
    if data is None:
        return []
    if isinstance(data, Mapping):
        return [_input(each, _file_name(str(name)), is_named=True) for name, each in data.items()]
    if isinstance(data, list | tuple):
        names = (f"data_{number}" if len(data) > 1 else "data" for number in range(1, len(data) + 1))
        return [_input(each, name) for each, name in zip(data, names, strict=True)]
    return [_input(data, "data")]


def _input(given: Any, name: str, *, is_named: bool = False) -> Input:
    if isinstance(given, Input):
        return given
    if isinstance(given, str) and _ADDRESS.match(given):
        return Input(given)
    if not isinstance(given, str | os.PathLike):
        snapshot = frames.snapshot(given, name)
        return Input(snapshot.path, snapshot=snapshot)
    if not os.fspath(given) or not os.path.exists(path := Path(given).expanduser().absolute()):
        raise InputError(say("python-no-file", path=os.fspath(given)[:200]))
    if is_named and path.is_file():
        ending = (
            ".tar.gz" if path.name.endswith(".tar.gz") else "".join(path.suffixes[-2 if path.suffix == ".gz" else -1 :])
        )
        return Input(path, name.removesuffix(ending) + ending)
    return Input(path)


def _file_name(name: str) -> str:
    return re.sub(r'[\x00-\x1f\\/:*?"<>|\ud800-\udfff]|^[.~]', "_", name)[:60] or "data"


def uploads_of(inputs: Sequence[Input]) -> tuple[list[tuple[str, Path]], list[str]]:
    """Each file's name and path; and the names of what stays here: hidden files, and links that leave their folder."""
    files, skipped = [], []
    for each in inputs:
        if isinstance(each.place, str):
            raise InputError(say("python-address-to-server"))
        if not each.place.is_dir():
            files.append((each.name or each.place.name, each.place))
            continue
        found = dict(_walk(each.place.resolve(), each.place.resolve()))
        if not any(found.values()):
            raise InputError(say("python-empty-folder", path=each.place))
        # A name with a folder in it tells the server that an unreadable file is only to be reported.
        files += [(f"./{name}", path) for name, path in found.items() if path]
        skipped += [name for name, path in found.items() if not path]
    return files, skipped


def _walk(root: Path, folder: Path) -> Iterator[tuple[str, Path | None]]:
    for path in sorted(folder.iterdir()):
        name = path.relative_to(root).as_posix()
        if path.name.startswith((".", "~$")) or not Path(os.path.realpath(path)).is_relative_to(root):
            yield name, None
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(root, path)
        else:
            yield name, path if path.is_file() else None
