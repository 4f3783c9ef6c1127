"""The files that a command writes. None of them ever replaces one of its inputs."""

import contextlib
import functools
import hashlib
import itertools
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from app.settings import Settings
from app.store import disk
from app.store.home import make_home
from workbench.address import Place, paths_among
from workbench.errors import InputError
from workbench.messages.message import Message, message

Identity = tuple[int, int]  # the same under every name and link of a file


class Outputs:
    """An input is a file that was named, or any file in a folder that was, under whatever name it is reached.

    The one exception lets `ask … . --out out` be run twice: a file in such a folder that a command wrote there, that
    nobody has changed since, and that the script did not read.
    """

    def __init__(self, settings: Settings, *inputs: Place | None) -> None:
        self.notes: list[Message] = []  # on files that were given another name
        self._settings = settings
        self._files = _identities(paths_among(inputs))
        self._folders = [path.resolve() for path in paths_among(inputs) if path.is_dir()]

    def protect(self, files: Iterable[Path]) -> None:
        """These were read, whoever wrote them."""
        self._files |= _identities(files)

    def check(self, *files: Path | None, folder: Path | None = None) -> None:
        """Refuse, before any work is done, a file that must have this very name and cannot."""
        for path in filter(None, files):
            if path.is_dir() or self.is_input(path):
                raise InputError("cli-output-is-input", path=str(path))
            _check_writable(path if path.exists() else _made(path.parent))
        if folder:
            _check_writable(_made(folder))

    def is_input(self, path: Path) -> bool:
        if not path.is_file():
            return False
        if _identity(path) in self._files:
            return True
        return self._is_in_a_folder(path) and not self._is_as_we_left_it(path)

    def free(self, path: Path) -> Path:
        """`path`, unless that is an input: then a name beside it, and a note that says so."""
        others = (path.with_suffix(f".new{number if number > 1 else ''}{path.suffix}") for number in itertools.count(1))
        place = next(each for each in itertools.chain([path], others) if not self.is_input(each))
        if place != path:
            self.notes.append(message("cli-output-renamed", name=path.name, instead=place.name))
        return place

    @contextlib.contextmanager
    def writing(self, path: Path) -> Iterator[Path]:
        """The `free` path, for the caller to write."""
        place = self.free(path)
        _made(place.parent)
        try:
            yield place
        finally:
            if place.is_file() and self._is_in_a_folder(place):
                make_home(self._settings)
                disk.write_whole(self._receipt(place), _state(place), synced=False)

    def write(self, path: Path, text: str) -> Path:
        with self.writing(path) as place:
            place.write_text(text, "utf-8")
        return place

    def copy(self, source: Path, path: Path) -> Path:
        with self.writing(path) as place:
            shutil.copyfile(source, place)
        return place

    def _is_in_a_folder(self, path: Path) -> bool:
        return any(map(path.resolve().is_relative_to, self._folders)) or _identity(path) in self._in_folders

    @functools.cached_property
    def _in_folders(self) -> set[Identity]:
        """A link or a second name in a folder can lead out of it. Links to folders are not followed, as in reading."""
        walks = itertools.chain.from_iterable(map(os.walk, self._folders))
        files = (Path(folder, name) for folder, _, names in walks for name in names)
        return _identities(files)

    def _is_as_we_left_it(self, path: Path) -> bool:
        receipt = self._receipt(path)
        return receipt.exists() and receipt.read_text() == _state(path)

    def _receipt(self, path: Path) -> Path:
        return self._settings.home / "written" / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()


def _identity(path: Path) -> Identity:
    status = path.stat()
    return status.st_dev, status.st_ino


def _identities(paths: Iterable[Path]) -> set[Identity]:
    return {_identity(path) for path in paths if os.path.isfile(path)}


def _state(path: Path) -> str:
    status = path.stat()
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _made(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _check_writable(path: Path) -> None:
    if not os.access(path, os.W_OK):
        raise InputError("cli-output-not-writable", path=str(path))
