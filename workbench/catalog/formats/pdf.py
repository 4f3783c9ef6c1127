"""PDF: the text of every page, and its tables. A table that runs over pages is one."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pdfplumber
import pypdfium2

from workbench.catalog.formats.pdf_tables import Fragment, page_fragments
from workbench.catalog.formats.spans import Span, spanned_grid
from workbench.catalog.ocr import NEEDS_OCR
from workbench.catalog.pieces import Piece, Text
from workbench.catalog.schema import Note, ReadOptions
from workbench.errors import InputError
from workbench.limits import Limits
from workbench.messages.message import Message

_SCAN_CHARS = 25  # a page with a picture and less text than this, such as a page number, is a scan
_PAGE_NUMBER = re.compile(r"(?i)(?:page|p\.)\s*\d+(?:\s*(?:of|/)\s*\d+)?|^\W*\d{1,3}(?:\s*/\s*\d+)?\W*$|\d+\s*ページ")
_CONTINUED = re.compile(r"(?i)\bcont(?:inued|'d|\.)|続き|つづき")


def read(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    texts, scans = _texts(path)
    if len(scans) == len(texts) or not any(texts):
        raise InputError(f"It is a scan, with no text in it. {NEEDS_OCR}")
    yield Text("\n\n".join(f"## Page {number}\n{text}" for number, text in enumerate(texts, 1) if text))
    if scans:
        yield Note(Message(f"Pages that are scans were not read: {', '.join(map(str, scans))}. {NEEDS_OCR}"))
    if len(texts) > limits.pdf_table_pages:
        yield Note(
            Message(f"Tables were sought on the first {limits.pdf_table_pages} pages only (DSSTAR_PDF_TABLE_PAGES).")
        )
    repeats = Counter(line for text in texts for line in {_unnumbered(line) for line in text.splitlines()})
    tables: list[list[Fragment]] = []
    with pdfplumber.open(path, pages=list(range(1, min(len(texts), limits.pdf_table_pages) + 1))) as document:
        for page in document.pages:
            for fragment in page_fragments(page):
                if tables and _continues(tables[-1], fragment, repeats):
                    tables[-1].append(fragment)
                else:
                    tables.append([fragment])
            page.close()
    for number, fragments in enumerate(tables, 1):
        first, last = fragments[0], fragments[-1]
        rows = first.rows + [row for later in fragments[1:] for row in later.rows[_repeated_rows(first, later) :]]
        if len(rows) < 2:
            continue
        yield spanned_grid(rows, str(number), first.above[-2:], limits)
        if last is not first:
            yield Note(Message(f"Table {number} was joined from pages {first.page} to {last.page}."))
        if not first.ruled:
            yield Note(
                Message(f"Table {number} on page {first.page} has no rules: its columns were told from their spacing.")
            )


def _texts(path: Path) -> tuple[list[str], list[int]]:
    """The text of each page, and the numbers of the pages that are scans."""
    try:
        document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error):
            raise InputError("It has a password. Save a copy with none.") from error
        raise InputError("It is not a whole PDF file. Download or export it again.") from error
    texts, scans = [], []
    with closing(document):
        for number, page in enumerate(document, 1):
            with closing(page):
                text = page.get_textpage().get_text_bounded().replace("\r\n", "\n").strip()
                if len(text) < _SCAN_CHARS and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                    scans.append(number)
                texts.append(text)
    return texts, scans


def _unnumbered(line: str) -> str:
    return "".join(_PAGE_NUMBER.sub("", line).split())


def _repeated_rows(first: Fragment, later: Fragment) -> int:
    """How many rows at the top of `later` repeat the header."""
    pairs = zip(first.rows[:3], later.rows, strict=False)
    same = [[cell.text for cell in one] == [cell.text for cell in other] for one, other in pairs]
    count = [*same, False].index(False)
    # Rows after the first that hold numbers are data that happen to be equal.
    return next((place for place in range(1, count) if _numeric_places(later.rows[place])), count)


def _numeric_places(row: list[Span]) -> set[int]:
    return {place for place, cell in enumerate(row) if cell.is_number}


def _continues(table: list[Fragment], fragment: Fragment, repeats: Counter[str]) -> bool:
    """Whether `fragment` opens the next page, under no new title, with the table's columns and no new header."""
    last = table[-1]
    if fragment.page != last.page + 1 or fragment.width != last.width:
        return False
    titles = [line for line in fragment.above if _unnumbered(line) and repeats[_unnumbered(line)] < 2]
    if titles and not any(_CONTINUED.search(line) for line in titles):
        return False
    if _repeated_rows(table[0], fragment):
        return True
    aligned = all(a[0] < b[1] and b[0] < a[1] for a, b in zip(last.columns, fragment.columns, strict=True))
    numbers_above = _numeric_places(last.rows[-1])
    return aligned and (not numbers_above or bool(numbers_above & _numeric_places(fragment.rows[0])))
