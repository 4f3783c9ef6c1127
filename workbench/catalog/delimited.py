"""CSV and its relatives. A small file is searched for tables as a whole; a large one by its ends, and streamed."""

from collections.abc import Iterator
from pathlib import Path

from workbench.catalog.dialect import detect, unwrap, width_notes
from workbench.catalog.encoding import decode, encoding_notes, encoding_of
from workbench.catalog.large_csv import LargeCsv
from workbench.catalog.layout.tables import find_tables
from workbench.catalog.pieces import Grid, Piece
from workbench.catalog.schema import Note, ReadOptions
from workbench.errors import InputError
from workbench.limits import MB, Limits
from workbench.messages.message import Message

_SMALL = MB // 2


def read(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    size = path.stat().st_size
    if size > _SMALL:
        encoding = encoding_of(path, options)
        large = LargeCsv(path, encoding)
        may_search = size <= limits.max_searched_mb * MB
        if large.table and not (may_search and (large.table.uneven or large.is_uneven())):
            yield from encoding_notes(encoding)
            yield from large.pieces(large.table)
            if not may_search:
                yield Note(
                    Message(
                        f"It is over {limits.max_searched_mb} MB (DSSTAR_MAX_SEARCHED_MB), so total rows were sought "
                        "only at its two ends; any between them were kept."
                    )
                )
            return
        if not may_search:
            raise InputError(
                f"It is over {limits.max_searched_mb} MB and holds more than one table. "
                "Save each table as a file of its own, or raise DSSTAR_MAX_SEARCHED_MB."
            )
    text, encoding = decode(path, options)
    text, declared = unwrap(text)
    if not text.strip(",;\t\r\n "):
        raise InputError("The file has no data, only blank lines or separators. Export it again.")
    dialect, _ = detect(text, declared)
    rows = dialect.split(text)
    yield from encoding_notes(encoding)
    yield from dialect.notes()
    yield from width_notes(rows)
    yield from find_tables(Grid(rows), dialect.recipe(encoding))
