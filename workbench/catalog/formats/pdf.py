"""PDF: the text of every page, and its tables. A table that runs over pages is one."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pdfplumber
import pypdfium2

from workbench.catalog.formats.paged import Fragment, joined_grids
from workbench.catalog.formats.pdf_tables import page_fragments
from workbench.catalog.pieces import Piece, Text
from workbench.catalog.schema import Note, ReadOptions
from workbench.errors import InputError
from workbench.limits import Limits
from workbench.messages.message import listed, message

_SCAN_CHARS = 25  # a page with a picture and less text than this, such as a page number, is a scan


def read(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    texts, scans = _texts(path)
    if len(scans) == len(texts) or not any(texts):
        raise InputError("document-scan", total=len(texts))
    yield Text("\n\n".join(f"## Page {number}\n{text}" for number, text in enumerate(texts, 1) if text))
    if scans:
        yield Note(message("document-scanned-pages", pages=listed(map(str, scans)), total=len(texts)), doubt=True)
    if len(texts) > limits.pdf_table_pages:
        yield Note(message("document-too-many-pages", most=limits.pdf_table_pages), doubt=True)
    yield from joined_grids(_fragments(path, min(len(texts), limits.pdf_table_pages)), texts, limits)


def _fragments(path: Path, pages: int) -> Iterator[Fragment]:
    with pdfplumber.open(path, pages=list(range(1, pages + 1))) as document:
        for page in document.pages:
            yield from page_fragments(page)
            page.close()


def _texts(path: Path) -> tuple[list[str], list[int]]:
    """The text of each page, and the numbers of the pages that are scans."""
    try:
        document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error):
            raise InputError("document-password") from error
        raise InputError("document-damaged-pdf") from error
    texts, scans = [], []
    with closing(document):
        for number, page in enumerate(document, 1):
            with closing(page):
                text = page.get_textpage().get_text_bounded().replace("\r\n", "\n").strip()
                if len(text) < _SCAN_CHARS and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                    scans.append(number)
                texts.append(text)
    return texts, scans
