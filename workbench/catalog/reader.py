"""Runs in the sandbox: hands a file to its format's reader, and stores and describes what that yields."""

import gc
import pkgutil
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.abc import MetaPathFinder
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from workbench.catalog.formats import format_of
from workbench.catalog.jobs import Batch, Job, table_file, text_file
from workbench.catalog.layout.aside import store_totals
from workbench.catalog.layout.probe import hidden_totals
from workbench.catalog.layout.tables import find_tables
from workbench.catalog.pieces import Grid, Outline, Piece, Reader, Text, Typed
from workbench.catalog.recipe import TableRecipe
from workbench.catalog.schema import File, Note, ReadOptions, Table
from workbench.catalog.sniff import true_format
from workbench.catalog.store import store
from workbench.errors import InputError
from workbench.limits import Limits
from workbench.messages.message import message


class _NoPandas(MetaPathFinder):
    """Arrow imports pandas if it can, which takes longer than reading most files. No reader needs it."""

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> None:
        if fullname == "pandas":
            raise ModuleNotFoundError("Readers do without pandas.", name=fullname)


def read_batch(payload: Any) -> Any:
    """A `Batch` in, a `File` for each job out, both as JSON. Tables and text are left in the working folder."""
    sys.meta_path.insert(0, _NoPandas())
    gc.set_threshold(100_000)  # readers make many objects and few cycles
    batch = msgspec.convert(payload, Batch)
    return msgspec.to_builtins([read_file(job, batch.options.of_file(job.name), batch.limits) for job in batch.jobs])


def read_file(job: Job, options: ReadOptions, limits: Limits) -> File:
    file = File(name="", path="", kind="", digest="", size=0)
    try:
        found, claimed = true_format(Path(job.path), job.name, options), format_of(job.name)
        if found is None:
            return file
        file.kind = found.kind
        if claimed and claimed.reader != found.reader:
            file.notes.append(Note(message("layout-misnamed", kind=found.kind)))
        reader: Reader = pkgutil.resolve_name(found.reader)
        about_tables: dict[Note, list[int]] = defaultdict(list)
        _collect(reader(Path(job.path), options, limits), file, about_tables, job.key, options)
        file.notes += _table_notes(file, about_tables)
    except InputError as error:
        file.error = error.message
    except MemoryError:
        raise  # the sandbox reports it, and the files after this one get a fresh process
    except Exception as error:  # parsers raise anything at a damaged file, and one file must not fail the rest
        cause = f"{type(error).__name__}: {error}"[:300]
        file.error = message("layout-unreadable", kind=file.kind, cause=cause)
    return file


def _collect(
    pieces: Iterator[Piece], file: File, about_tables: dict[Note, list[int]], key: str, options: ReadOptions
) -> None:
    for piece in pieces:
        match piece:
            case Grid():
                first = len(file.tables)
                _collect(find_tables(piece, options.recipe), file, about_tables, key, options)
                entries = options.recipe.of_sheet(piece.sheet).values() if options.recipe else ()
                for about_grid in piece.notes:
                    if about_grid.message.code == "workbook-hidden-rows" and any(e.hidden_rows_count for e in entries):
                        about_grid = msgspec.structs.replace(about_grid, doubt=False)
                    about_tables[about_grid] += range(first, len(file.tables))
            case Typed():
                table, notes = _store(piece, Path(table_file(key, len(file.tables))), options)
                for note in notes:
                    about_tables[note].append(len(file.tables))
                file.tables.append(table)
            case Text():
                with open(text_file(key), "a" if file.text_path else "w", encoding="utf-8", errors="replace") as text:
                    text.write(piece.text)
                file.text_path = text_file(key)
            case Outline():
                file.outline = piece.text
            case Note():
                file.notes.append(piece)


def _store(piece: Typed, path: Path, options: ReadOptions) -> tuple[Table, Sequence[Note]]:
    entry = options.recipe.of_sheet(piece.sheet).get(1) if options.recipe else None
    if entry and not piece.layout:
        piece.columns |= {column.name: column for column in entry.columns}
    table, notes = store(piece, path, options)
    if piece.review and (again := piece.review(_mapped(path), table.columns)):
        path.unlink()  # it is still mapped
        return _store(again, path, options)
    if not piece.layout:
        notes += hidden_totals(_mapped(path), table.columns, entry or TableRecipe())
    table.layout, table.excerpt = piece.layout, list(piece.excerpt)
    if piece.totals:
        table.totals = store_totals(piece.totals, table, pa.ipc.open_file(str(path)).schema)
    return table, notes


def _mapped(path: Path) -> pa.Table:
    return pa.ipc.open_file(pa.memory_map(str(path))).read_all()


def _table_notes(file: File, about_tables: dict[Note, list[int]]) -> Iterator[Note]:
    """Each note once, saying which tables it is about unless it is about all."""
    for note, tables in about_tables.items():
        yield note if len(tables) == len(file.tables) else msgspec.structs.replace(note, tables=tuple(tables))
