"""The catalog: files in, described and typed tables out, each parsed once.

This runs in the main process and imports no parser. All parsing happens in the sandbox.
"""

import asyncio
import codecs
import contextlib
import errno
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from weakref import WeakValueDictionary

import msgspec

from workbench.catalog.archives import archive_kind, expand_archives
from workbench.catalog.cache import Cache, key_of
from workbench.catalog.formats import format_of
from workbench.catalog.inputs import Input, gather
from workbench.catalog.jobs import Batch, Job
from workbench.catalog.journal import pending_changes
from workbench.catalog.ocr import Ocr, pages_to_read, recognise
from workbench.catalog.schema import File, Note, ReadOptions, Table, table_labels, unique
from workbench.errors import InputError
from workbench.limits import MB, Limits, cores
from workbench.messages.message import message
from workbench.sandbox.client import Budget
from workbench.sandbox.seam import AnySandbox

READER_VERSION = 29  # part of every cache key: raise it when a reader's results change
READER_PRELOAD = ("workbench.catalog.reader", "workbench.catalog.delimited", "workbench.catalog.workbook")

# Small files share a child, since starting one costs more than reading one.
_BATCH_FILES = 200
_BATCH_BYTES = 8 * MB
_JOINED_BYTES = 32 * MB  # joining the batches of a smaller table takes a script no time
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT)  # no fault of the file's
_DEFAULT_OPTIONS = ReadOptions()
# By table, for all of a process's catalogs: a second copy would replace the one that a script has been allowed to read.
_JOINING: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


class Catalog:
    def __init__(self, cache: Path, sandbox: AnySandbox, limits: Limits, ocr: Ocr | None = None) -> None:
        self._cache = Cache(cache)
        self.sandbox = sandbox
        self._limits = limits
        self._ocr = ocr

    async def read(self, paths: Sequence[Path], options: ReadOptions = _DEFAULT_OPTIONS) -> list[File]:
        """Describes each file, and each file in each folder, in order.

        A file that cannot be read has `error` set. Raises `InputError` for a missing path, an empty folder,
        too many files or an unknown encoding.
        """
        _check(options)
        inputs = await asyncio.to_thread(gather, paths, self._limits)
        inputs = await expand_archives(inputs, options, self._cache, self.sandbox, self._limits)
        options = options.for_files([found.name for found in inputs])
        files = await self._describe(inputs, options)
        if self._ocr:
            files = [await self._read_scan(file, self._ocr, options) if pages_to_read(file) else file for file in files]
        _name_tables(files)
        return files

    async def version(self, paths: Sequence[Path]) -> str:
        """Changes with the name or content of any file, and with the readers. Raises `InputError` as `read` does."""

        def content(found: Input) -> str | None:
            with contextlib.suppress(OSError):  # reading it reports that
                if found.path.stat().st_size <= self._limits.max_file_mb * MB:
                    return self._cache.digest(found.path)[0]
            return None

        def states() -> list[object]:
            return [(found.name, content(found), found.notes) for found in gather(paths, self._limits)]

        return key_of(READER_VERSION, await asyncio.to_thread(states))

    async def contiguous(self, table: Table) -> str:
        """The path of `table` in one batch, if it is large and fits in memory; else its own path.

        A table is stored as it streams in, and pandas would join its batches anew in every script. So the first
        script that needs it has that done once.
        """
        limits, whole = self._limits, f"{Path(table.path).name}.whole"
        if not _JOINED_BYTES < table.bytes <= limits.loadable_bytes:
            return table.path
        async with _JOINING.setdefault(table.path, asyncio.Lock()):
            if not self._cache.load(whole, bool):
                with tempfile.TemporaryDirectory(prefix="scratch-", dir=self._cache.folder) as scratch:
                    made = Path(scratch, whole)
                    outcome = await self.sandbox.call(
                        "workbench.catalog.contiguous:rewrite",
                        [table.path, str(made)],
                        reads=[Path(table.path)],
                        folder=made.parent,
                        budget=Budget(limits.read_timeout, limits.read_memory_mb, limits.read_disk_mb, 1),
                    )
                    if outcome.fault:  # such as a full disk; the batches serve as well, only more slowly
                        return table.path
                    self._cache.take(made, whole)
                    self._cache.save(whole, True, [whole])
        return str(self._cache.folder / whole)

    async def _read_scan(self, file: File, ocr: Ocr, options: ReadOptions) -> File:
        """The file as OCR reads it. Where that fails, the pages that have text of their own still stand."""
        [read] = await self._describe(
            [await recognise(file, ocr, self._cache, self._limits)], options.of_file(file.name)
        )
        if read.error and not file.error:
            return msgspec.structs.replace(file, notes=[*file.notes, Note(read.error, doubt=True)])
        return _labelled(msgspec.structs.replace(read, kind=file.kind), file)

    async def _describe(self, inputs: Sequence[Input], options: ReadOptions) -> list[File]:
        if len(inputs) == 1 and not self._cache.has_digest(inputs[0].path):
            self.sandbox.start()  # it imports its parsers while a large, new file is hashed
        looked_up = await asyncio.to_thread(lambda: [self._look_up(found, options) for found in inputs])
        jobs = {job.key: job for _, job in looked_up if job}
        parsed = await self._parse_all(list(jobs.values()), options)
        files = []
        for found, (file, job) in zip(inputs, looked_up, strict=True):
            if job:
                file = _labelled(parsed[job.key], file)
            file.notes = [*file.notes, *found.notes]
            files.append(file)
        return files

    def _look_up(self, found: Input, options: ReadOptions) -> tuple[File, Job | None]:
        """All that is known of a file without parsing it, and the job that will tell the rest."""
        claimed = format_of(found.name)
        kind = claimed.kind if claimed else archive_kind(found.name) or "unknown"
        file = File(found.name, str(found.path), kind, digest="", size=0)
        file.error = found.error or pending_changes(found.path, kind)
        if file.error:
            return file, None
        try:
            file.size = found.path.stat().st_size
            if file.size > self._limits.max_file_mb * MB:
                file.error = message("file-too-large", most=self._limits.max_file_mb)
                return file, None
            file.digest, file.size = self._cache.digest(found.path)
        except OSError as error:
            if error.errno in _DISK_FULL:
                raise
            file.error = message("file-unopened", cause=str(error.strerror))
            return file, None
        if not file.size:
            file.error = message("file-empty")
            return file, None
        key = key_of(READER_VERSION, file.digest, PurePosixPath(found.name).suffix.lower(), options.of_file(found.name))
        if cached := self._cache.get(key):
            return _labelled(cached, file), None
        return file, Job(key, file.path, file.name, file.size)

    async def _parse_all(self, jobs: list[Job], options: ReadOptions) -> dict[str, File]:
        parsed: dict[str, File] = {}
        if not jobs:
            return parsed
        batches = _batches(jobs, cores())

        async def work() -> None:
            for batch in batches:
                parsed.update(await self._parse(batch, options))

        workers = [asyncio.create_task(work()) for _ in range(min(cores(), len(jobs)))]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
        return parsed

    async def _parse(self, jobs: list[Job], options: ReadOptions) -> dict[str, File]:
        """Reads the files in one child. Where it dies, halving the batch finds the file that killed it."""
        limits = self._limits
        self._cache.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="scratch-", dir=self._cache.folder) as scratch:
            outcome = await self.sandbox.call(
                "workbench.catalog.reader:read_batch",
                msgspec.to_builtins(Batch(jobs, options, limits)),
                reads=[Path(job.path) for job in jobs],
                folder=Path(scratch),
                budget=Budget(limits.read_timeout, limits.read_memory_mb, limits.read_disk_mb, limits.max_files),
            )
            problem = outcome.message
            if not outcome.fault:
                try:
                    return await asyncio.to_thread(self._keep, jobs, outcome.value, Path(scratch))
                except (ValueError, OSError) as error:
                    if isinstance(error, OSError) and error.errno in _DISK_FULL:
                        raise
                    problem = message("file-not-stored", cause=str(error))
        if len(jobs) > 1:
            half = len(jobs) // 2
            return await self._parse(jobs[:half], options) | await self._parse(jobs[half:], options)
        return {jobs[0].key: File("", "", "", "", 0, error=message("file-stopped", cause=problem or ""))}

    def _keep(self, jobs: list[Job], value: object, scratch: Path) -> dict[str, File]:
        """Caches what a child returned. An error is not cached: a raised limit or a new library may cure it."""
        return {
            job.key: File("", "", file.kind, "", 0, error=file.error)
            if file.error
            else self._cache.put(job.key, file, scratch)
            for job, file in zip(jobs, msgspec.convert(value, list[File]), strict=True)
        }


def _check(options: ReadOptions) -> None:
    for encoding in (options.encoding,) if options.encoding else options.encodings:
        try:
            "a".encode(codecs.lookup(encoding).name)
        except (LookupError, ValueError) as error:
            raise InputError("file-unknown-encoding", encoding=encoding) from error


def _batches(jobs: list[Job], cores: int) -> Iterator[list[Job]]:
    """The largest files first and alone, so that the cores finish together."""
    most = min(_BATCH_FILES, -(-len(jobs) // cores))
    batch: list[Job] = []
    size = 0
    for job in sorted(jobs, key=lambda job: -job.size):
        batch.append(job)
        size += job.size
        if len(batch) >= most or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _labelled(content: File, file: File) -> File:
    """What was read from some content, as the description of one file that has that content."""
    return msgspec.structs.replace(
        content,
        name=file.name,
        path=file.path,
        kind=content.kind or file.kind,
        digest=file.digest,
        size=file.size,
        tables=[msgspec.structs.replace(table) for table in content.tables],
    )


def _name_tables(files: list[File]) -> None:
    """Names each table by its file's stem, or by as much more of the file's name as sets it apart."""
    files = [file for file in files if file.tables]
    names = [PurePosixPath(file.name) for file in files]
    spellings = [(name.stem, str(name.parent / name.stem), str(name)) for name in names]
    uses = Counter(spelling for choices in spellings for spelling in set(choices))
    taken: set[str] = set()
    for file, choices in zip(files, spellings, strict=True):
        base = next((spelling for spelling in choices if uses[spelling] == 1), file.name)
        for table, label in zip(file.tables, table_labels(file.tables), strict=True):
            table.name = unique(base if len(file.tables) == 1 else f"{base}/{label}", taken)
