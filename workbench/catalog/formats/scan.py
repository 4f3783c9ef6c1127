"""Pictures, and what Azure AI Document Intelligence read in a picture or a scanned PDF."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from workbench.catalog.formats.spans import Span, spanned_grid
from workbench.catalog.ocr import NEEDS_OCR
from workbench.catalog.pieces import Piece, Text
from workbench.catalog.schema import Note, ReadOptions
from workbench.errors import InputError
from workbench.limits import Limits
from workbench.messages.message import Message


def read_image(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    raise InputError(f"It is a picture. {NEEDS_OCR}")


def read_result(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    """Reads the service's `analyzeResult`. Tables on successive pages that have the same header are one."""
    result = json.loads(path.read_bytes())
    if not result.get("content", "").strip() and not result.get("tables"):
        raise InputError("Document Intelligence found no text in it. Scan it again, more sharply.")
    pages = len(result.get("pages", []))
    yield Note(
        Message(f"Read by OCR (pages: {pages}), which can mistake characters: check key figures against the original.")
    )
    yield Text(result.get("content", ""))
    tables: list[tuple[list[list[Span]], list[str]]] = []
    last_page = 0
    for table in result.get("tables", []):
        rows = _rows(table)
        page = next((region["pageNumber"] for region in table.get("boundingRegions", [])), 0)
        caption = [table["caption"]["content"]] if table.get("caption") else []
        if tables and page == last_page + 1 and not caption and rows[:1] == tables[-1][0][:1]:
            tables[-1][0].extend(rows[1:])
        else:
            tables.append((rows, caption))
        last_page = page
    for number, (rows, caption) in enumerate(tables, 1):
        yield spanned_grid(rows, str(number), caption, limits)


def _rows(table: dict[str, Any]) -> list[list[Span]]:
    places: list[dict[int, Span | None]] = [{} for _ in range(table["rowCount"])]  # None under a spanning cell
    for cell in table["cells"]:
        top, left = cell["rowIndex"], cell["columnIndex"]
        span = Span(" ".join(cell["content"].split()), cell.get("rowSpan", 1), cell.get("columnSpan", 1))
        for row in places[top : top + span.rows]:
            row.update(dict.fromkeys(range(left, left + span.columns)))
        places[top][left] = span
    return [list(filter(None, (row.get(left, Span("")) for left in range(table["columnCount"])))) for row in places]
