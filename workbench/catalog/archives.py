"""Replaces each archive among the inputs by its members. They are expanded in the sandbox, once.

A member of `a.zip` is named `a.zip/inner/path`, and the content of `a.csv.gz` is named `a.csv`. The archive itself
stays among the inputs only where it is refused, so that no name is both a file and a folder.
"""

import asyncio
import stat
import tempfile
from pathlib import Path, PurePosixPath

import msgspec
from msgspec import Struct

from workbench.catalog.cache import Cache, key_of
from workbench.catalog.inputs import Input, check_count, note_skipped
from workbench.catalog.schema import Note, ReadOptions, unique
from workbench.limits import MB, Limits
from workbench.messages.message import Message, message
from workbench.sandbox.client import Budget
from workbench.sandbox.seam import AnySandbox

_KINDS = {".zip": "zip", ".tar": "tar", ".tgz": "tar", ".tar.gz": "tar", ".gz": "gzip"}
_VERSION = 2  # part of the cache key


class Request(Struct):
    path: str
    name: str
    options: ReadOptions
    limits: Limits


class Member(Struct):
    name: str  # starts with the archive's own
    file: str  # as the child named it
    error: Message | None = None


class Contents(Struct):
    members: list[Member] = []
    skipped: list[str] = []
    error: Message | None = None


def archive_kind(name: str) -> str | None:
    return next((kind for suffix, kind in _KINDS.items() if name.lower().endswith(suffix)), None)


async def expand_archives(
    inputs: list[Input], options: ReadOptions, cache: Cache, sandbox: AnySandbox, limits: Limits
) -> list[Input]:
    """`inputs` in order, with members in place of archives. Raises `InputError` where there are then too many."""
    if not any(archive_kind(found.name) for found in inputs):
        return inputs
    expanded: list[Input] = []
    members: list[Input] = []
    for found in inputs:
        inside = await _members(found, options, cache, sandbox, limits) if archive_kind(found.name) else []
        members += inside
        expanded += inside or [found]
        check_count(len(expanded), limits)
    _set_apart(members, expanded)
    return expanded


async def _members(
    archive: Input, options: ReadOptions, cache: Cache, sandbox: AnySandbox, limits: Limits
) -> list[Input]:
    """No members, and the archive's `error` set, where it is refused."""
    outer = PurePosixPath(archive.name)
    try:
        if archive.path.stat().st_size > limits.max_file_mb * MB:
            return []  # the catalog says so, as it does for any file
        digest, _ = await asyncio.to_thread(cache.digest, archive.path)
    except OSError:
        return []  # likewise
    key = f"archive-{key_of(_VERSION, digest, outer.name, options.encodings)}"
    contents = await asyncio.to_thread(cache.load, key, Contents)
    if contents is None:
        contents = await _expand(Request(str(archive.path), outer.name, options, limits), key, cache, sandbox)
    archive.error = contents.error
    members = [
        Input(str(outer.parent / member.name), cache.folder / f"{key}-{member.file}", error=member.error)
        for member in contents.members
    ]
    if members:
        members[0].notes += archive.notes
        note_skipped(members, contents.skipped, "archive-skipped")
    return members


async def _expand(request: Request, key: str, cache: Cache, sandbox: AnySandbox) -> Contents:
    limits = request.limits
    cache.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=cache.folder) as folder:
        scratch = Path(folder)
        outcome = await sandbox.call(
            "workbench.catalog.formats.unpack:unpack",
            msgspec.to_builtins(request),
            reads=[Path(request.path)],
            folder=scratch,
            budget=Budget(limits.read_timeout, limits.read_memory_mb, limits.max_archive_mb + 1, limits.max_files + 1),
        )
        if outcome.fault:
            return Contents(error=message("archive-stopped", cause=outcome.message or ""))
        contents = msgspec.convert(outcome.value, Contents)
        if not all(_stays_inside(member, scratch) for member in contents.members):
            return Contents(error=message("archive-leads-out"))
        if not contents.error:
            for member in contents.members:
                cache.take(scratch / member.file, f"{key}-{member.file}")
            cache.save(key, contents, [f"{key}-{member.file}" for member in contents.members])
    return contents


def _stays_inside(member: Member, scratch: Path) -> bool:
    """The child has read hostile bytes, so its word is checked."""
    name = PurePosixPath(member.name)
    if name.is_absolute() or ".." in name.parts or "/" in member.file:
        return False
    return stat.S_ISREG((scratch / member.file).lstat().st_mode)


def _set_apart(members: list[Input], everything: list[Input]) -> None:
    """Renames members whose name another file, or a folder, already has."""
    renamable = {id(member) for member in members}
    taken = {found.name for found in everything if id(found) not in renamable}
    taken |= {str(folder) for found in everything for folder in PurePosixPath(found.name).parents}
    for member in members:
        name, suffix = member.name, PurePosixPath(member.name).suffix
        member.name = unique(name.removesuffix(suffix), taken, suffix)
        if member.name != name:
            member.notes.append(Note(message("archive-renamed", name=name)))
