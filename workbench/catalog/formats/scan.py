"""Pictures, and what Azure AI Document Intelligence read in a picture or a scanned PDF."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image

from workbench.catalog.formats.paged import Fragment, joined_grids
from workbench.catalog.formats.spans import Span
from workbench.catalog.pieces import Piece, Text
from workbench.catalog.schema import Note, ReadOptions
from workbench.errors import InputError
from workbench.limits import Limits
from workbench.messages.message import listed, message

_CHECKBOX = re.compile(r":(un)?selected:")  # the service sees them in empty cells and in stray marks
_SURE = 0.8  # the least confidence in a figure


def read_image(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    try:
        with Image.open(path, formats=["TIFF"]) as image:
            pages = getattr(image, "n_frames", 1)
    except OSError:  # any other kind of picture is one page
        pages = 1
    raise InputError("document-picture", total=pages)


def read_result(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    """Reads the service's `analyzeResult`."""
    result = json.loads(path.read_bytes())
    if not result["content"].strip() and not result["tables"]:
        raise InputError("document-ocr-blank")
    yield Note(message("document-ocr", pages=len(result["pages"])))
    words = (word for page in result["pages"] for word in page.get("words", []))
    unsure = [word["content"] for word in words if word.get("confidence", 1) < _SURE]
    if figures := [text for text in unsure if Span(text).is_number]:
        yield Note(message("document-ocr-unsure", figures=listed(figures)), doubt=True)
    yield Text(result["content"].replace(":unselected:", ""))
    yield from joined_grids(map(_fragment, result["tables"]), [], limits)


def _fragment(table: dict[str, Any]) -> Fragment:
    return Fragment(
        page=next((region["pageNumber"] for region in table.get("boundingRegions", [])), 0),
        rows=_rows(table),
        columns=[(left, left + 1) for left in range(table["columnCount"])],
        headed=any(cell.get("kind") == "columnHeader" for cell in table["cells"]),
        above=[table["caption"]["content"]] if table.get("caption") else [],
    )


def _words(content: str) -> str:
    """A tick counts only where it is all that its cell holds."""
    return " ".join(_CHECKBOX.sub("", content).split()) or ("☒" if ":selected:" in content else "")


def _rows(table: dict[str, Any]) -> list[list[Span]]:
    places: list[dict[int, Span | None]] = [{} for _ in range(table["rowCount"])]  # None under a spanning cell
    for cell in table["cells"]:
        top, left = cell["rowIndex"], cell["columnIndex"]
        span = Span(_words(cell["content"]), cell.get("rowSpan", 1), cell.get("columnSpan", 1))
        for row in places[top : top + span.rows]:
            row.update(dict.fromkeys(range(left, left + span.columns)))
        places[top][left] = span
    return [list(filter(None, (row.get(left, Span("")) for left in range(table["columnCount"])))) for row in places]
