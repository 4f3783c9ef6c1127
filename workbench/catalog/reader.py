"""Runs in the sandbox: hands a file to its format's reader, and stores and describes what that yields."""

import pkgutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from workbench.catalog.formats import format_of
from workbench.catalog.jobs import Batch, Job, table_file, text_file
from workbench.catalog.layout import find_tables
from workbench.catalog.schema import File, ReadOptions
from workbench.catalog.source import Grid, Note, Outline, Piece, Reader, Text, Typed
from workbench.catalog.store import store
from workbench.errors import InputError
from workbench.limits import Limits


def read_batch(payload: Any) -> Any:
    """A `Batch` in, a `File` for each job out, both as JSON. Tables and text are left in the working folder."""
    batch = msgspec.convert(payload, Batch)
    return msgspec.to_builtins([read_file(job, batch.options, batch.limits) for job in batch.jobs])


def read_file(job: Job, options: ReadOptions, limits: Limits) -> File:
    file = File(name="", path="", kind="", digest="", size=0)
    try:
        found = format_of(job.name)
        if found is None:
            return file
        file.kind = found.kind
        reader: Reader = pkgutil.resolve_name(found.reader)
        _collect(reader(Path(job.path), options, limits), file, job.key, options)
    except InputError as error:
        file.error = str(error)
    except MemoryError:
        raise  # the sandbox reports it, and the files after this one get a fresh process
    except Exception as error:  # parsers raise anything at a damaged file, and one file must not fail the rest
        cause = f"{type(error).__name__}: {error}"[:300]
        file.error = f"It could not be read as {file.kind} ({cause}). Check that it opens, and save it again."
    return file


def _collect(pieces: Iterator[Piece], file: File, key: str, options: ReadOptions) -> None:
    for piece in pieces:
        match piece:
            case Grid():
                _collect(find_tables(piece), file, key, options)
            case Typed():
                table, notes = store(piece, Path(table_file(key, len(file.tables))), options)
                file.tables.append(table)
                file.notes += notes
            case Text():
                with open(text_file(key), "a" if file.text_path else "w", encoding="utf-8", errors="replace") as text:
                    text.write(piece.text)
                file.text_path = text_file(key)
            case Outline():
                file.outline = piece.text
            case Note():
                file.notes.append(piece.text)
