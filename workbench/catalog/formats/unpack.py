"""Runs in the sandbox: expands a zip, tar or gzip file, and the archives in it, within one allowance.

Members are written under numbers, never under their own names, and links are never made. So nothing that an
archive says can choose where a byte goes.
"""

import gzip
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import msgspec

from workbench.catalog.archives import Contents, Member, Request, archive_kind
from workbench.catalog.encoding import decode
from workbench.catalog.inputs import check_count, is_clutter
from workbench.errors import InputError
from workbench.limits import MB, Limits
from workbench.messages.message import Message, message

_Entry = tuple[str, Callable[[], IO[bytes] | gzip.GzipFile | None] | None]  # a link has no way to open it
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError)
_ALWAYS_ALLOWED = 64 * MB  # whatever the ratio: small, regular files compress very well
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1  # flags of a zip entry
_LONGEST_NAME = 200  # bytes in one step of a path; file systems allow 255


def allowed_bytes(packed: int, limits: Limits) -> int:
    """How much a file of `packed` bytes may expand to."""
    return min(limits.max_archive_mb * MB, max(_ALWAYS_ALLOWED, packed * limits.max_archive_ratio))


def too_large(allowed: int) -> InputError:
    return InputError("archive-too-large", most=allowed // MB)


def unpack(payload: Any) -> Any:
    """A `Request` in and `Contents` out, both as JSON. The members are left in the working folder."""
    request = msgspec.convert(payload, Request)
    expansion = _Expansion(request)
    try:
        expansion.expand(Path(request.path), request.name, depth=1)
        contents = Contents(expansion.members, expansion.skipped)
        if not contents.members:
            contents.error = message("archive-empty")
    except InputError as error:
        contents = Contents(error=error.message)
    except _DAMAGE as error:
        contents = Contents(error=_damaged(error))
    return msgspec.to_builtins(contents)


def _damaged(error: Exception) -> Message:
    return message("archive-damaged", cause=str(error)[:100])


class _Expansion:
    def __init__(self, request: Request) -> None:
        self.members: list[Member] = []
        self._request = request
        self._limits = request.limits
        self._allowed = allowed_bytes(Path(request.path).stat().st_size, request.limits)
        self._written = self._entries = 0
        self.skipped: list[str] = []

    def expand(self, path: Path, name: str, depth: int) -> None:
        if depth > self._limits.max_archive_depth:
            raise InputError("archive-too-deep", most=self._limits.max_archive_depth)
        kind = archive_kind(name)
        if kind == "gzip":
            self._add(name[: -len(".gz")], partial(gzip.open, path), depth)
            return
        for inner, opener in self._zip_entries(path) if kind == "zip" else _tar_entries(path):
            self._entries += 1
            check_count(self._entries, self._limits)
            steps = [step for step in re.split(r"[/\\]", inner) if step not in ("", ".")]
            if opener and steps and all(map(_is_plain, steps)) and len(steps) < 50:
                self._add("/".join([name, *steps]), opener, depth)
            elif "__MACOSX" not in steps:
                self.skipped.append(inner[-100:])

    def _add(self, name: str, opener: Callable[[], Any], depth: int) -> None:
        """One damaged or locked member does not fail the others."""
        suffix = PurePosixPath(name).suffix
        member = Member(name, f"{self._entries}-{depth}{suffix if suffix[1:].isalnum() else ''}")
        path = Path(member.file)
        try:
            with path.open("wb") as target, opener() as source:
                while chunk := source.read(MB):
                    self._written += len(chunk)
                    self._check_size(0)
                    target.write(chunk)
            if archive_kind(name):
                self.expand(path, name, depth + 1)
                path.unlink()
                return
        except _DAMAGE as error:
            member.error = _damaged(error)
        except _Locked:
            member.error = message("archive-password")
        except NotImplementedError:
            member.error = message("archive-compression")
        self.members.append(member)

    def _check_size(self, coming: int) -> None:
        if self._written + coming > self._allowed:
            raise too_large(self._allowed)

    def _zip_entries(self, path: Path) -> Iterator[_Entry]:
        with zipfile.ZipFile(path) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            check_count(len(entries), self._limits)
            self._check_size(sum(entry.file_size for entry in entries))
            for entry, name in zip(entries, self._zip_names(entries), strict=True):
                is_link = stat.S_ISLNK(entry.external_attr >> 16)
                yield name, None if is_link else partial(_open_entry, archive, entry)

    def _zip_names(self, entries: list[zipfile.ZipInfo]) -> list[str]:
        """Names not marked as UTF-8 are in the packer's code page. All together tell it better than each alone."""
        names = [entry.filename for entry in entries]
        unmarked = [at for at, entry in enumerate(entries) if not entry.flag_bits & _UTF8_NAME]
        # The raw name, since `zipfile` has read it as CP437, and a second byte of CP932 may be a backslash.
        raw = {at: entries[at].orig_filename.encode("cp437").replace(b"\n", b" ") for at in unmarked}
        raw = {at: name for at, name in raw.items() if not name.isascii()}
        if raw:
            options = msgspec.structs.replace(self._request.options, encoding=None)
            try:
                decoded = decode(b"\n".join(raw.values()), options)[0].split("\n")
            except InputError:
                return names
            for at, name in zip(raw, decoded, strict=False):
                names[at] = name
        return names


class _Locked(Exception):
    """A member is encrypted."""


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise _Locked
    return archive.open(entry)


def _tar_entries(path: Path) -> Iterator[_Entry]:
    with tarfile.open(path, errors="replace") as archive:
        for entry in archive:
            if not entry.isdir():
                yield entry.name, partial(archive.extractfile, entry) if entry.isfile() else None


def _is_plain(step: str) -> bool:
    """`..` counts as a hidden name."""
    return not is_clutter(step) and "\0" not in step and len(step.encode()) <= _LONGEST_NAME
