"""CSV and its relatives. A small file is searched for tables as a whole; a large one by its ends, and streamed."""

from collections.abc import Iterator
from pathlib import Path

from workbench.catalog.dialect import detect, mend_header, unwrap
from workbench.catalog.encoding import decode, encoding_notes, encoding_of
from workbench.catalog.large_csv import LargeCsv
from workbench.catalog.pieces import Grid, Piece
from workbench.catalog.schema import ReadOptions
from workbench.errors import InputError
from workbench.limits import MB, Limits

_SMALL = MB // 2


def read(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    size = path.stat().st_size
    if size > _SMALL:
        encoding = encoding_of(path, options)
        large = LargeCsv(path, encoding, options.recipe)
        may_search = size <= limits.max_searched_mb * MB
        if large.frame and not (may_search and large.needs_whole(large.frame)):
            yield from encoding_notes(encoding, path, options)
            yield from large.pieces(large.frame)
            return
        if not may_search:
            raise InputError("csv-several-tables", most=limits.max_searched_mb)
    text, encoding = decode(path, options)
    text, declared = unwrap(text)
    if not text.strip(",;\t\r\n "):
        raise InputError("csv-no-data")
    dialect, _ = detect(text, declared)
    rows = dialect.split(text)
    yield from encoding_notes(encoding, path, options)
    yield from mend_header(rows)
    yield Grid(rows, recipe=dialect.recipe(encoding), stray_quotes=dialect.stray_quotes)
